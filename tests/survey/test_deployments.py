from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from birdbell.spans import span as span_of
from birdbell.survey.deployments import deployed, read_deployments
from birdbell.survey.records import Photo
from birdbell.survey.tables import dates
from birdbell.survey.tables.sheet import TableError

CLEAN = "camera,name,site,start,end,clock_offset\n01,North,Creek,2026-06-03,2026-06-20,-1h\n"


@pytest.fixture
def read(tmp_path):
    def read(text, order=None, encoding="utf-8"):
        (tmp_path / "deployments.csv").write_text(text, encoding=encoding)
        return read_deployments(tmp_path / "deployments.csv", order)

    return read


def placed(rows, *clock_times):
    return deployed([Photo(str(each), "01", "01", each) for each in clock_times], rows)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffCamera;Name;Site;Start;End;Clock Offset;Latitude;Notes\r\n"
        "1;North;Creek;03.06.2026;20.06.2026;-01:00\r\n;;;;;\r\n",
        "Cameras, 2026\n\ncamera\tname\tsite\tstart\tend\tclock_offset\n"
        "01\tNorth\tCreek\t6/3/26\t6/20/26\t-60 min\n",
        "camera, name, site, start, end, clock_offset,\n"
        '01, "North", Creek , 3 June 2026, "Jun 20, 2026", \'-1 hour,\n',
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, text):
    moments = datetime(2026, 6, 3, 1), datetime(2026, 6, 21, 0, 59), datetime(2026, 6, 21, 1)
    assert placed(read(text), *moments) == placed(read(CLEAN), *moments)
    assert [(each.camera, each.site, each.flags) for each in placed(read(CLEAN), *moments)] == [
        ("North", "Creek", ()), ("North", "Creek", ()), ("North", "Creek", ("outside_deployment",)),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("camera,start\nA,03/04/2026\n", "line 2, column start.*day or month first"),
        ("camera,start,end\nA,13/04/2026,04/20/2026\n", "column end.*not day-first"),
        ("camera,start\nA,June 3\n", "lacks its year"),
        ("camera,clock_offset\nA,5\n", "column clock_offset.*span of time"),
        ("camera,ofset\nA,5h\n", "named ofset: if it is clock_offset"),
        ("camera,Start date\nA,2026-06-03\n", "if it is start"),
        ("camera,start,end\nA,2026-06-03,2026-06-01\n", "not after the start"),
        ("camera,site\nA,Creek, upper\n", "more cells than columns"),
        ("name\nA\n", "no column named camera"),
    ],
)
def test_what_cannot_be_read_without_guessing_is_named(read, text, cause):
    with pytest.raises(TableError, match=cause):
        read(text)


def test_an_ambiguous_date_is_read_in_the_order_given(read):
    assert read("camera,start\nA,03/04/2026\n", "month-first")[0].start == datetime(2026, 3, 4)


def test_a_table_in_another_encoding_says_how_to_save_it(read):
    with pytest.raises(TableError, match="CSV UTF-8"):
        read("camera\nÉtang\n", encoding="cp1252")


def test_an_offset_mends_a_clock_reset_and_leaves_the_photos_before_it_alone(read):
    rows = read("camera,start,end,clock_offset\n01,2026-06-01,2026-06-30,9661d 07:00\n")
    before, after = placed(rows, datetime(2026, 6, 5, 12), datetime(2000, 1, 1, 0, 30))
    assert (before.taken_at, after.taken_at) == (datetime(2026, 6, 5, 12), datetime(2026, 6, 14, 7, 30))


def test_a_camera_that_was_moved_has_a_row_for_each_site(read):
    rows = read("camera,name,site,start,end\n01,North,Creek,,2026-06-09\n01,,Ridge,2026-06-10,\n")
    photos = placed(rows, datetime(2026, 6, 9, 23), datetime(2026, 6, 10, 1))
    assert [(each.camera, each.site) for each in photos] == [("North", "Creek"), ("North", "Ridge")]


def test_a_photo_that_fits_no_row_gets_only_what_the_rows_agree_on(read):
    rows = read(
        "camera,name,site,start,end,clock_offset\n"
        "01,,Creek,2026-06-01,2026-06-09,-1h\n1,North,Ridge,2026-06-20,2026-06-30,-1h\n"
    )
    assert [
        (each.camera, each.site, each.clock_offset_s) for each in placed(rows, datetime(2026, 6, 15), None)
    ] == [("North", "", -3600)] * 2


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)).map(
        lambda each: each.replace(microsecond=0, fold=0)
    )
)
def test_a_time_is_among_the_readings_of_its_usual_spellings(moment):
    for spelling in (
        "%Y-%m-%dT%H:%M:%S+02:00",
        "%Y/%m/%d %H:%M:%S",
        "%Y:%m:%d %H:%M:%S",
        "%d %b %Y %H:%M:%S",
    ):
        assert set(dates.readings(moment.strftime(spelling)).values()) == {moment}
    assert dates.readings(f"{moment:%d.%m.%Y %H:%M:%S}")["day-first"] == moment
    assert dates.readings(f"{moment:%m/%d/%Y %I:%M:%S %p}")["month-first"] == moment


@given(st.integers(0, 20_000 * 86_400), st.sampled_from("+-"))
def test_a_span_is_read_with_its_sign_over_all_its_parts(seconds, sign):
    span = timedelta(seconds=seconds)
    assert (
        span_of(f"{sign}{span}")
        == span_of(f"{sign}{seconds // 60}m {seconds % 60}s")
        == int(f"{sign}1") * span
    )
