import csv
import json
import os
import subprocess
import sys
from datetime import date, datetime

import pytest

from birdbell.report.building import build_report
from birdbell.report.figures import Kinds, confidences
from birdbell.survey.settings import CountingSettings
from birdbell.survey.tables.sheet import TableError
from tests.survey.cards import put, rows, survey, two_cameras


@pytest.fixture
def out(tmp_path):
    survey(two_cameras(tmp_path / "cards"), tmp_path / "out").run()
    return tmp_path / "out"


def resave(path, change=lambda column, cell: cell, without=(), **dialect):
    table = [
        {column: change(column, cell) for column, cell in row.items() if column not in without}
        for row in rows(path)
    ]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, table[0], **dialect)
        writer.writeheader()
        writer.writerows(table)


def as_a_german_spreadsheet(column, cell):
    if column == "taken_at" and cell:
        return f"{datetime.fromisoformat(cell):%d.%m.%Y %H:%M}"
    if column in ("file", "error"):
        return cell.removeprefix("'")
    return {"TRUE": "WAHR", "FALSE": "FALSCH"}.get(cell, cell.replace(".", ","))


def correct(out, *said):
    """Each is a row number in birds.csv, or a file, and the truth about it."""
    birds = rows(out / "birds.csv")
    with (out / "corrections.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["file", "x1", "y1", "x2", "y2", "truth"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(
            (birds[which] if isinstance(which, int) else {"file": which}) | {"truth": truth}
            for which, truth in said
        )


def test_the_counts_match_what_the_cards_hold(out):
    summary = build_report(out).summary
    overall, (south, north) = summary.overall, summary.cameras
    assert (overall.photos, overall.bird_photos, overall.blank_photos, overall.failed_photos) == (9, 5, 3, 1)
    assert (south.camera, south.efficiency, north.efficiency) == ("=South, 2", 0.5, 0.666667)
    assert (north.events, north.events_by_kind, north.duplicate_rate) == (3, Kinds(2, 2), 0.25)
    assert (overall.by_hour[7], overall.by_hour[8]) == (Kinds(3, 1), Kinds(0, 1))
    assert (north.camera_days, north.events_per_100_days, north.period_stated) == (2, 150, False)
    assert (summary.confidences.birds, summary.confidences.pearson_r) == (7, 1.0)


def test_a_day_without_birds_differs_from_a_day_without_a_camera(out):
    periods = "North,2026-06-13,2026-06-14\nNorth,2026-06-17,2026-06-18\nWest,2026-06-01,2026-06-10\n"
    (out / "deployments.csv").write_text("camera,start,end\n" + periods)
    summary = build_report(out).summary
    _, north, west = summary.cameras
    assert (north.by_day[date(2026, 6, 13)], date(2026, 6, 16) in north.by_day) == (Kinds(0, 0), False)
    assert (north.camera_days, north.events_per_100_days) == (4, 50)  # the event on the 15th is outside
    assert (north.events, north.events_in_periods) == (3, 2)
    assert (west.camera_days, west.events_per_100_days) == (10, 0)
    assert any("West" in notice for notice in summary.notices)


def test_a_clock_reset_adds_no_years_of_effort_and_an_offset_mends_it(tmp_path):
    for number in range(8):
        put(
            tmp_path / "cards",
            f"A/{number}.JPG",
            "h",
            60 * number,
            datetime(2026, 6, 14) if number < 4 else datetime(2000, 1, 1),
        )
    survey(tmp_path / "cards", out := tmp_path / "out").run()
    summary = build_report(out).summary
    assert (summary.overall.camera_days, "clock_jump" in summary.flags) == (2, True)
    (out / "deployments.csv").write_text("camera,start,end,clock_offset\nA,2026-06-14,2026-06-15,9662d\n")
    assert build_report(out).summary.overall.by_day == {
        date(2026, 6, 14): Kinds(4, 0),
        date(2026, 6, 15): Kinds(4, 0),
    }
    assert (len(summary.notices), build_report(out).summary.notices) == (1, [])


def test_a_camera_whose_photos_have_no_times_has_no_rate_and_does_not_thin_the_others(tmp_path):
    put(tmp_path / "cards", "A/1.JPG", "h")
    put(tmp_path / "cards", "B/1.JPG", "h", start=None)
    survey(tmp_path / "cards", out := tmp_path / "out").run()
    (out / "deployments.csv").write_text("camera,start,end\nA,2026-06-11,2026-06-20\nB,2026-06-11,2026-06-20")
    summary = build_report(out).summary
    assert [each.events_per_100_days for each in (summary.overall, *summary.cameras)] == [10, 10, None]
    assert summary.notices[-1].startswith("B has no readable photo")


@pytest.mark.parametrize(
    "change", [as_a_german_spreadsheet, lambda _, cell: cell or "NA"], ids=["spreadsheet", "R"]
)
def test_tables_that_another_program_has_saved_again_give_the_same_report(out, change):
    before = build_report(out).summary
    for name in ("photos.csv", "birds.csv", "faint_boxes.csv"):
        resave(out / name, change, delimiter=";")
    assert build_report(out).summary == before


def test_the_two_main_tables_are_enough(out):
    before = build_report(out).summary.overall
    for name in ("survey.json", "faint_boxes.csv", "findings.jsonl"):
        (out / name).unlink()
    resave(out / "photos.csv", without=("camera_clock_s", "folder", "clock_offset_s", "visit", "photo_id"))
    resave(out / "birds.csv", without=("kind", "recurring_group"))
    assert build_report(out).summary.overall == before


@pytest.mark.parametrize(
    ("name", "column", "cell", "cause"),
    [
        ("photos.csv", "taken_at", "03/04/2026 07:00", "column taken_at.*day or month first"),
        ("photos.csv", "taken_at", "########", "column taken_at.*not a date"),
        ("photos.csv", "taken_at", "14/06/2026 09:30", "column taken_at.*lost its seconds"),
        ("photos.csv", "num_hummingbirds", "3", "column num_hummingbirds.*birds.csv has 1"),
        ("birds.csv", "is_hummingbird", "FALSE", "column num_hummingbirds.*birds.csv has 0"),
        ("photos.csv", "status", "blank", "column status.*birds.csv has 1 rows"),
        ("birds.csv", "detection_confidence", "9.000", "column detection_confidence.*between 0 and 1"),
        ("birds.csv", "x1", "inf", "column x1.*not a number"),
        ("birds.csv", "y2", "", "column y2.*empty"),
        ("photos.csv", "status", "good", "column status.*not bird, blank or failed"),
        ("birds.csv", "is_hummingbird", "maybe", "column is_hummingbird"),
    ],
)
def test_a_bad_column_is_named(out, name, column, cell, cause):
    resave(out / name, lambda each, old: cell if each == column else old)
    with pytest.raises(TableError, match=cause):
        build_report(out)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (CountingSettings(), (5, 2, 4)),
        (CountingSettings(threshold=0.05), (6, 2, 5)),
        (CountingSettings(threshold=0.8), (5, 0, 3)),
        (CountingSettings(hummingbird_threshold=0.85), (0, 7, 4)),
        (CountingSettings(event_window_s=60), (5, 2, 3)),
    ],
)
def test_thresholds_and_the_window_change_from_the_tables_alone(out, settings, expected):
    overall = build_report(out, settings).summary.overall
    assert (overall.hummingbirds, overall.other_birds, overall.events) == expected


def test_corrections_drive_the_counts_measure_the_models_and_outlast_a_rerun(out):
    blanks = ("North/DCIM/100RECNX/IMG_0003.JPG", "other"), ("North/DCIM/100RECNX/IMG_0004.JPG", "none")
    correct(out, (0, "none"), (1, "hummingbird"), (2, "other"), (6, "hummingbird"), *blanks)
    survey(out.parent / "cards", out, resume=True).run()
    summary = build_report(out).summary
    assert (summary.overall.hummingbirds, summary.overall.other_birds, summary.overall.bird_photos) == (
        4,
        3,
        5,
    )
    accuracy = summary.accuracy
    assert (accuracy.precision.value, accuracy.missed_in_blanks.value) == (0.75, 0.5)
    assert (accuracy.precision.low, accuracy.precision.high) == pytest.approx((0.3006, 0.9544), abs=0.001)
    assert accuracy.recall.value == pytest.approx(3.75 / (3.75 + 1.5), abs=0.001)
    assert (accuracy.hummingbird_precision.value, accuracy.hummingbird_recall.value) == (0.3333, 0.5)


def test_a_confirmed_bird_stays_when_the_threshold_rises_past_it(out):
    correct(out, (6, "other"))
    assert build_report(out, CountingSettings(threshold=0.95)).summary.overall.other_birds == 1


@pytest.mark.parametrize(
    ("number", "truth", "counts"),
    [
        (1, "none", (0, 0)),
        (1, "hummingbird", (2, 0)),
        (1, "other", (2, 1)),
        (3, "other", (0, 1)),
        (4, "none", (0, 0)),
        (4, "other", (0, 1)),
        (5, "hummingbird", (1, 0)),
    ],
)
def test_a_correction_without_a_box_speaks_of_the_whole_photo_at_any_threshold(out, number, truth, counts):
    correct(out, (file := f"North/DCIM/100RECNX/IMG_{number:04}.JPG", truth))
    for threshold in (0.05, 0.3):
        photos = build_report(out, CountingSettings(threshold=threshold)).photos
        assert [photo.counts for photo in photos if photo.file == file] == [counts]


def test_a_reviewed_bird_that_a_higher_threshold_loses_is_one_miss_and_no_sample_of_the_blanks(out):
    reviewed, stricter = [(0, "hummingbird"), (6, "other")], CountingSettings(threshold=0.8)
    correct(out, *reviewed)
    assert build_report(out, stricter).summary.accuracy.recall is None
    correct(out, *reviewed, ("North/DCIM/100RECNX/IMG_0003.JPG", "none"))
    assert build_report(out, stricter).summary.accuracy.recall.value == 4 / 5


def test_rows_that_were_deleted_from_the_table_are_missed(out):
    lines = (out / "photos.csv").read_bytes().splitlines(keepends=True)
    (out / "photos.csv").write_bytes(b"".join(line for line in lines if b",blank," not in line))
    assert "found 9 photos, but photos.csv lists 6" in build_report(out).summary.notices[0]


def test_a_threshold_below_every_box_that_was_kept_is_pointed_out(out):
    assert "acts as 0.05" in build_report(out, CountingSettings(threshold=0.01)).summary.notices[0]
    (out / "faint_boxes.csv").unlink()
    assert "acts as 0.3" in build_report(out, CountingSettings(threshold=0.1)).summary.notices[0]


def test_the_report_prints_when_windows_redirects_it_to_a_file(out):
    printed = subprocess.run(
        [sys.executable, "-m", "birdbell", "report", out],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=False,  # without the ml extra, it stops before the plots
    )
    assert "█" in printed.stdout.decode()


def test_the_correlation_is_left_out_where_it_has_no_meaning():
    assert [
        confidences(pairs).pearson_r for pairs in ([], [(0.5, 0.1)], [(0.1, 0.1), (0.1, 0.9), (0.1, 0.3)])
    ] == [None] * 3


def test_the_hourly_counts_are_the_same_in_any_machine_zone_across_a_clock_change(tmp_path):
    for hour in range(5):
        put(tmp_path / "cards", f"A/{hour}.JPG", "h", 3600 * hour, datetime(2026, 3, 8, 0, 30))
    for zone in ("America/New_York", "Asia/Tokyo"):
        how = {"env": os.environ | {"TZ": zone}, "check": True, "capture_output": True}
        subprocess.run(
            [sys.executable, "-m", "tests.survey.cards", tmp_path / "cards", tmp_path / zone, "0"], **how
        )
        printed = subprocess.run(
            [sys.executable, "-m", "birdbell", "report", tmp_path / zone, "--json"], **how
        ).stdout
        assert [hour["hummingbird"] for hour in json.loads(printed)["overall"]["by_hour"]] == [1] * 5 + [
            0
        ] * 19
