"""Cards that were copied twice, moved or swapped."""

import os
import shutil

import pytest

from birdbell.report.building import build_report
from tests.survey.cards import put, rows, survey, two_cameras

FIRST = "DCIM/100RECNX/IMG_0000.JPG"


@pytest.fixture
def root(tmp_path):
    survey(root := two_cameras(tmp_path / "cards"), tmp_path / "out").run()
    return root


def again(root):
    survey(root, out := root.parent / "out", resume=True).run()
    return build_report(out)


def say_none(out, file, with_id=True):
    (photo_id,) = (row["photo_id"] for row in rows(out / "photos.csv") if row["file"] == file)
    (out / "corrections.csv").write_text(f"file,truth,photo_id\n{file},none,{photo_id * with_id}\n")


@pytest.mark.parametrize("copy", ["North copy", "Copy of North", "North/again"])
def test_a_card_copied_twice_keeps_its_rows_and_counts_once(root, tmp_path, copy):
    before = again(root).summary
    shutil.copytree(root / "North/DCIM", root / copy / "DCIM")
    after = again(root).summary
    assert (after.overall, after.cameras, after.confidences) == (
        before.overall,
        before.cameras,
        before.confidences,
    )
    assert (after.copies, len(rows(tmp_path / "out/photos.csv"))) == (6, 15)
    assert len(rows(tmp_path / "out/events.csv")) == before.overall.events


def test_of_two_copies_the_one_in_the_deployments_table_counts(root, tmp_path):
    shutil.copytree(root / "North", root / "B")
    again(root)
    (tmp_path / "out/deployments.csv").write_text("camera,site\nNorth,Creek\n")
    north = build_report(tmp_path / "out").summary.cameras[-1]
    assert (north.camera, north.sites, north.events) == ("North", ["Creek"], 3)


def test_a_copy_counts_once_its_originals_row_is_deleted(root, tmp_path):
    shutil.copytree(root / "North", root / "North copy")
    again(root)
    for table in (tmp_path / "out/photos.csv", tmp_path / "out/birds.csv"):
        lines = table.read_bytes().splitlines(keepends=True)
        table.write_bytes(b"".join(line for line in lines if not line.startswith(b"North/")))
    assert build_report(tmp_path / "out").summary.overall.events == 4


def test_a_correction_to_a_copy_holds_for_its_original(root, tmp_path):
    shutil.copytree(root / "North", root / "North copy")
    again(root)
    say_none(tmp_path / "out", f"North copy/{FIRST}", with_id=False)
    assert [photo.status for photo in again(root).photos if photo.file.endswith(FIRST)] == ["blank"] * 2


def test_a_correction_stays_with_its_photo_when_another_card_takes_the_name(root, tmp_path):
    say_none(tmp_path / "out", file := f"North/{FIRST}")
    (root / file).rename(tmp_path / "away.JPG")
    os.utime(put(root, file, "h", 1), (0, 0))
    swapped = again(root)
    assert (swapped.summary.overall.bird_photos, swapped.summary.corrections) == (5, 0)
    assert "another photo of the same name" in swapped.summary.notices[-1]
    (tmp_path / "away.JPG").rename(root / "North/June.JPG")
    statuses = {photo.file: photo.status for photo in again(root).photos}
    assert (statuses[file], statuses["North/June.JPG"]) == ("bird", "blank")
