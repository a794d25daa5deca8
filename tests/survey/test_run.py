import json
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from birdbell.cli import main
from birdbell.errors import BirdbellError, SettingsError
from birdbell.progress import silently
from birdbell.survey.cameras import camera_folder
from birdbell.survey.finding.settings import FindingSettings
from birdbell.survey.pictures import save_crops
from birdbell.survey.settings import CountingSettings, SurveySettings
from birdbell.survey.strip.reading import Reading
from birdbell.survey.tools import Tools
from tests.bad_photos import unreadable
from tests.survey.cards import ColourFinder, NoStrip, files_in, put, rows, survey


@pytest.mark.parametrize(
    ("root", "file", "camera"),
    [
        ("/cards", "North/DCIM/100RECNX/a.jpg", "North"),
        ("/cards", "North/June/a.jpg", "North"),
        ("/cards", "DCIM/100_BTCF/a.jpg", "cards"),
        ("/cards/North/DCIM", "101ek113/a.jpg", "North"),
        ("/cards", "20260614/a.jpg", "20260614"),
        ("/cards", "101North/a.jpg", "101North"),
        ("/", "DCIM/100MEDIA/a.jpg", "camera"),
    ],
)
def test_a_camera_is_the_first_folder_that_a_person_named(root, file, camera):
    assert camera_folder(file, Path(root)) == camera


def test_the_tables_have_a_row_for_each_photo_bird_and_event(root, out):
    before = files_in(root)
    survey(root, out).run()
    photos, birds, events = (rows(out / f"{name}.csv") for name in ("photos", "birds", "events"))
    assert [row["status"] for row in photos] == [
        "bird",
        "blank",
        "failed",
        *["bird"] * 3,
        "blank",
        "blank",
        "bird",
    ]
    assert photos[0]["camera"] == "'=South, 2"
    assert photos[5].items() >= {
        "file": "North/DCIM/100RECNX/IMG_0002.JPG", "camera": "North", "taken_at": "2026-06-14T07:00:19",
        "time_source": "exif", "temperature_c": "-1.5", "num_hummingbirds": "1", "num_other": "1",
        "mean_detection_confidence": "0.8", "max_hummingbird_confidence": "0.8", "is_duplicate": "FALSE",
    }.items()  # fmt: skip
    assert [row["is_hummingbird"] for row in birds] == ["TRUE"] * 5 + ["FALSE"] * 2
    assert [(row["photos"], row["max_birds"]) for row in events] == [
        ("1", "1"),
        ("2", "2"),
        ("1", "2"),
        ("1", "1"),
    ]
    assert files_in(root) == before
    assert not list(out.glob("*.partial*"))


def test_damaged_files_fail_with_their_cause_and_other_files_are_counted(root, out):
    for name, (data, _) in unreadable().items():
        (root / "North" / f"{name}.jpg").write_bytes(data)
    for name in ("North/._IMG_0001.JPG", "North/clip.AVI", ".Trashes/old.jpg"):
        put(root, name)
    run = survey(root, out)
    photos = {photo.file: photo for photo in run.run()}
    assert all(cause in photos[f"North/{name}.jpg"].error for name, (_, cause) in unreadable().items())
    assert (len(photos), run.skipped[".avi"]) == (9 + len(unreadable()), 1)


def test_a_missing_model_stops_the_run_and_any_other_error_fails_one_photo(root, out, monkeypatch):
    def raising(error):
        def find(*_):
            raise error

        monkeypatch.setattr(ColourFinder, "find", find)

    raising(BirdbellError("run birdbell models"))
    with pytest.raises(BirdbellError, match="birdbell models"):
        survey(root, out).run()
    raising(MemoryError("too big"))
    assert {photo.status for photo in survey(root, out, resume=True).run()} == {"failed"}


@pytest.mark.parametrize("torn_bytes", [0, 1, 40])
def test_a_run_resumed_after_kill_9_gives_the_same_files(root, out, tmp_path, torn_bytes):
    survey(root, tmp_path / "unbroken").run()
    killed = subprocess.run([sys.executable, "-m", "tests.survey.cards", root, out, "6"], check=False)
    written = (partial := out / "photos.partial.csv").read_bytes()
    assert (killed.returncode, written.count(b"\n")) == (-9, 6)
    partial.write_bytes(written[: len(written) - torn_bytes])
    survey(root, out, finder=(finder := ColourFinder()), resume=True).run()
    assert finder.searched == (4 if torn_bytes > 2 else 3)
    assert files_in(out) == files_in(tmp_path / "unbroken")


def test_adding_a_card_searches_only_its_photos_and_a_second_copy_is_noticed(root, out):
    survey(root, out).run()
    put(root, "East/IMG_0001.JPG", "o")
    shutil.copytree(root / "North", root / "North copy")
    photos = survey(root, out, finder=(finder := ColourFinder()), resume=True).run()
    assert (finder.searched, sum(bool(photo.copy_of) for photo in photos)) == (1, 6)


def test_a_card_that_is_unplugged_for_one_run_is_not_searched_again(root, out, tmp_path):
    survey(root, out).run()
    (root / "North").rename(tmp_path / "away")
    assert len(survey(root, out, resume=True).run()) == 3
    (tmp_path / "away").rename(root / "North")
    assert len(survey(root, out, finder=(finder := ColourFinder()), resume=True).run()) == 9
    assert finder.searched == 0


def test_an_earlier_survey_is_never_overwritten_or_mixed_with_other_settings(root, out):
    survey(root, out).run()
    before = files_in(out)
    with pytest.raises(SettingsError, match="--resume"):
        survey(root, out)
    with pytest.raises(SettingsError, match="slice_size was 1280, and is now off"):
        survey(root, out, SurveySettings(finding=FindingSettings(slice_size="off")), resume=True)
    with pytest.raises(SettingsError, match="detector was colour 1"):
        survey(root, out, finder=ColourFinder(weights="2"), resume=True).run()
    assert files_in(out) == before


def test_thresholds_and_clock_corrections_change_without_searching_again(root, out):
    survey(root, out).run()
    (root / "Deployments.csv").write_text("camera,clock_offset\nnorth,-1h\n")
    settings = SurveySettings(counting=CountingSettings(threshold=0.05))
    faint = survey(root, out, settings, finder := ColourFinder(), resume=True).run()[7]
    assert (finder.searched, faint.counts, faint.taken_at) == (0, (1, 0), datetime(2026, 6, 14, 6, 0, 40))


def test_a_strip_date_that_nothing_settles_waits_for_the_users_word(tmp_path, out, monkeypatch):
    readings = datetime(2025, 3, 4), datetime(2025, 4, 3)
    monkeypatch.setattr(NoStrip, "read", lambda *_: Reading(times=readings))
    put(root := tmp_path / "cards", "A/1.JPG", start=None)
    (before,) = survey(root, out).run()
    settings = SurveySettings(counting=CountingSettings(date_order="day-first"))
    (after,) = survey(root, out, settings, resume=True).run()
    assert (before.taken_at, before.flags, after.taken_at) == (None, ("ambiguous_date",), readings[1])


def test_twelve_cameras_with_one_file_name_in_one_minute_are_independent(tmp_path, out):
    for camera in range(12):
        put(tmp_path / "cards", f"cam{camera}/IMG_0001.JPG", "h")
    photos = survey(tmp_path / "cards", out).run()
    assert len(rows(out / "events.csv")) == 12
    assert not any(photo.is_duplicate or photo.is_suspected_duplicate for photo in photos)


def test_megadetector_json_tells_failed_from_blank_and_has_corner_and_size_boxes(root, out):
    survey(root, out).run()
    bird, blank, failed = json.loads((out / "megadetector.json").read_text())["images"][:3]
    assert bird["detections"][0]["bbox"] == pytest.approx([0.1, 1 / 3, 0.2, 32 / 120], abs=0.015)
    assert (blank["detections"], failed["detections"], "JPEG" in failed["failure"]) == ([], None, True)


def test_crops_are_saved_by_kind_and_those_the_user_has_sorted_stay_put(root):
    photos = survey(root, out := root / "results").run()
    save_crops(root, out, photos, silently)
    first, *others = sorted((out / "crops/hummingbird").iterdir())
    assert (len(others), Image.open(first).size) == (4, pytest.approx((32, 32), abs=3))
    first.rename(out / "crops/other" / first.name)
    save_crops(root, out, photos, silently)
    assert not first.exists()
    assert len(survey(root, out, resume=True).run()) == 9  # its own pictures are not taken for photos


def test_the_command_lists_cameras_and_the_expected_time_before_it_searches(root, out, monkeypatch):
    monkeypatch.setattr(Tools, "finder", ColourFinder())
    monkeypatch.setattr(Tools, "reader", NoStrip())
    monkeypatch.setattr(sys.modules["birdbell.cli.survey"], "usable_cores", lambda: 2)
    planned = CliRunner().invoke(main, ["survey", str(root), "--out", str(out), "--estimate"]).output
    assert "North           6  2026-06-14 07:00  2026-06-15 08:00" in planned
    assert "=South, 2: too few photos" in planned
    tiled = CliRunner().invoke(main, ["survey", str(root), "--estimate", "--search", "tiles"]).output
    assert "on 2 cores: 4 s to 2 min" in tiled
    assert not out.exists()
    done = CliRunner().invoke(main, ["survey", str(root), "--out", str(out), "--slice-size", "640", "--json"])
    printed = {photo["file"]: photo for photo in map(json.loads, done.stdout.splitlines())}
    mixed = printed["North/DCIM/100RECNX/IMG_0002.JPG"]
    assert (len(printed), mixed["status"], len(mixed["boxes"]), mixed["hummingbirds"]) == (9, "bird", 2, 1)
    assert "9 photos: 5 with a bird (4 with a hummingbird), 3 blank, 1 failed" in done.output
    assert json.loads((out / "survey.json").read_text())["detection"]["slice_size"] == 640
