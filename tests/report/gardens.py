"""Tables as the live service's export writes them."""

from datetime import timedelta

from birdbell.photos.boxes import Box
from birdbell.survey.duplicates import events_in
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables.writing import write_tables
from tests.survey.cards import JUNE


def garden(out, *visits):
    """An hour apart. Each is the kinds in its photos, which are a minute apart."""
    photos = [
        Photo(
            f"bath/{visit:04}-{minute}.jpg",
            "bath",
            "bath",
            JUNE + timedelta(hours=visit, minutes=minute),
            birds=(Bird(Box(0.1, 0.2, 0.3, 0.4), None, None, kind == "Hummingbird", kind),),
            visit=visit,
        )
        for visit, kinds in enumerate(visits)
        for minute, kind in enumerate(kinds)
    ]
    write_tables(out, photos, events_in(photos, 18))
    return out
