from datetime import timedelta

from birdbell.photos.boxes import Box
from birdbell.survey.duplicates import events_in
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables.reading import read_photos
from birdbell.survey.tables.writing import write_tables
from tests.survey.cards import JUNE, rows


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
        for number, (kind, visit) in enumerate([("Squirrel", 0)] * 3 + [("=Tit", 1), ("", 2)])
    ]
    write_tables(tmp_path, photos, events_in(photos, 18))
    assert read_photos(tmp_path) == photos
    assert [row["photos"] for row in rows(tmp_path / "events.csv")] == ["3", "1", "1"]
