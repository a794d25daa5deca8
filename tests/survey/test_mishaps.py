"""What befalls a run of days: cards pulled and swapped, a second run, a table open in Excel."""

import os
import shutil
from pathlib import Path

import pytest

from birdbell.errors import BirdbellError
from birdbell.report.building import build_report
from birdbell.survey.settings import CountingSettings, SurveySettings
from tests.survey.cards import ColourFinder, before_photo, put, rows, survey


def test_a_card_that_is_pulled_stops_the_run_instead_of_failing_its_photos(root, out, tmp_path):
    with pytest.raises(BirdbellError, match="Put the card back"):
        survey(root, out).run(before_photo(6, lambda: root.rename(tmp_path / "away")))
    with pytest.raises(BirdbellError, match="has not finished"):
        build_report(out)
    (tmp_path / "away").rename(root)
    photos = survey(root, out, finder=(finder := ColourFinder()), resume=True).run()
    assert (finder.searched, sum(photo.status == "failed" for photo in photos)) == (2, 1)


def test_a_card_with_the_same_file_names_is_noticed_and_costs_the_first_no_work(tmp_path, out):
    drive = tmp_path / "E"
    put(drive, "DCIM/IMG_0001.JPG", "h")
    survey(drive, out).run()
    drive.rename(first := tmp_path / "first")
    os.utime(put(drive, "DCIM/IMG_0001.JPG", "oo"), (0, 0))
    (run := survey(drive, out, resume=True)).run()
    assert run.replaced == ["DCIM/IMG_0001.JPG"]
    shutil.copytree(first, drive / "June")
    photos = survey(drive, out, finder=(finder := ColourFinder()), resume=True).run()
    assert (finder.searched, [photo.counts for photo in photos]) == (0, [(0, 2), (1, 0)])


def test_a_second_run_into_the_folder_is_refused_while_the_first_works(root, out):
    def second_run():
        with pytest.raises(BirdbellError, match="Another survey is writing"):
            survey(root, out, resume=True).run()

    assert len(survey(root, out).run(before_photo(3, second_run))) == 9


def test_a_run_does_not_overwrite_one_that_finished_while_it_was_planning(root, out):
    late = survey(root, out)
    survey(root, out).run()
    with pytest.raises(BirdbellError, match="holds a survey already"):
        late.run()


def test_a_table_that_a_killed_run_was_writing_is_cleared_away(root, out):
    survey(root, out).run()
    (scratch := out / ".photos.csv.1.partial").touch()
    survey(root, out, resume=True).run()
    assert not scratch.exists()


def test_a_table_that_excel_holds_is_named_and_no_work_is_lost(root, out, monkeypatch):
    def replace(scratch, path):
        if path.name == "events.csv":
            raise PermissionError(13, "Access is denied", str(scratch), None, str(path))
        os.replace(scratch, path)  # noqa: PTH105

    with monkeypatch.context() as excel:
        excel.setattr(Path, "replace", replace)
        with pytest.raises(BirdbellError, match=r"events\.csv cannot be written.*Excel.*--resume"):
            survey(root, out).run()
    survey(root, out, finder=(finder := ColourFinder()), resume=True).run()
    assert (finder.searched, len(rows(out / "photos.csv"))) == (0, 9)


def test_a_report_during_a_later_run_says_so_and_counts_by_the_threshold_it_states(root, out):
    survey(root, out).run()
    put(root, "East/1.JPG")
    seen = []
    stricter = SurveySettings(counting=CountingSettings(threshold=0.8))
    survey(root, out, stricter, resume=True).run(before_photo(1, lambda: seen.append(build_report(out))))
    summary = seen[0].summary
    assert (summary.settings.threshold, summary.overall.other_birds) == (0.8, 0)
    assert "has not finished" in summary.notices[0]


def test_a_deployments_table_that_was_given_once_is_remembered_and_missed(root, out, tmp_path):
    (table := tmp_path / "sites.csv").write_text(
        "camera,start,end,clock_offset\nNorth,2026-06-01,2026-06-20,-1h"
    )
    survey(root, out, deployments=table).run()
    assert survey(root, out, resume=True).run()[-1].clock_offset_s == -3600
    summary = build_report(out).summary
    assert (summary.cameras[1].camera_days, summary.deployments[0]["clock_offset_s"]) == (20, -3600)
    table.unlink()
    assert "sites.csv is not there" in build_report(out).summary.notices[0]
