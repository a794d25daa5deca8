import csv
import io
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from birdbell.photos.boxes import Box
from birdbell.spreadsheets import as_text, write_csv
from birdbell.survey.duplicates import events_in
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables import sheet
from birdbell.survey.tables.reading import read_photos
from birdbell.survey.tables.writing import write_tables
from tests.survey.cards import JUNE, rows

TEXT = st.text('a1 ,;"\r\n=-é', max_size=4)


def test_the_live_services_kinds_and_visits_survive_the_tables(tmp_path):
    photos = [
        Photo(
            f"{number}.jpg",
            "bath",
            "bath",
            JUNE + timedelta(seconds=15 * number),
            birds=(Bird(Box(0.1, 0.2, 0.3, 0.4), None, None, False, kind),),
            visit=visit,
        )
        for number, (kind, visit) in enumerate(
            [("Squirrel", 0)] * 2 + [("=Tit", 1), ("Squirrel", 0), ("", 2)]
        )
    ]
    write_tables(tmp_path, photos, events_in(photos, 18))
    assert read_photos(tmp_path) == photos
    assert [row["photos"] for row in rows(tmp_path / "events.csv")] == ["3", "1", "1"]


@given(st.lists(st.tuples(TEXT, st.none() | st.integers() | st.sampled_from([-1.5, 0.25]), TEXT | st.none())))
def test_a_table_is_written_as_pythons_csv_module_would_write_it(tmp_path_factory, table):
    write_csv(path := tmp_path_factory.getbasetemp() / "written.csv", "abc", table)
    csv.writer(expected := io.StringIO()).writerows(["abc", *([*map(as_text, row)] for row in table)])
    assert path.read_bytes().decode("utf-8-sig") == expected.getvalue()


@given(
    st.lists(st.lists(TEXT | st.just("x"), max_size=3) | st.just(["x", "y", "z"]), max_size=8),
    st.sampled_from(",;"),
)
def test_rows_and_their_lines_are_read_as_pythons_csv_module_reads_them(tmp_path_factory, table, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(["abc", *table])
    (path := tmp_path_factory.getbasetemp() / "read.csv").write_bytes(text.getvalue().encode())
    reader = csv.reader(io.StringIO(text.getvalue(), newline=""), delimiter=separator)
    expected = [(reader.line_num, [cell.strip() for cell in [*cells, "", "", ""][:3]]) for cells in reader]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet, "_ROWS_AT_ONCE", 2)
        read = [(row.line, [*map(row.text, "abc")]) for row in sheet.read_rows(path, "abc")]
    assert read == [(line, cells) for line, cells in expected[1:] if any(cells)]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("0599.jpg", "0001.jpg", "line 601, column file: '0001.jpg' is listed twice"),
        ("0599.jpg", "", "line 601, column file: the cell is empty"),
        (",599.5,", ",warm,", "line 601, column temperature_c: 'warm' is not a number"),
        (",599.5,", ",599,5,,", "line 601: more cells than columns"),
    ],
)
def test_a_fault_far_down_a_table_is_named_by_its_line(tmp_path, before, after, cause):
    photos = [Photo(f"{n:04}.jpg", "A", "A", JUNE, temperature_c=n + 0.5, photo_id="p1") for n in range(700)]
    write_tables(tmp_path, photos, [])
    (table := tmp_path / "photos.csv").write_bytes(
        table.read_bytes().replace(before.encode(), after.encode())
    )
    with pytest.raises(sheet.TableError, match=cause):
        read_photos(tmp_path)
