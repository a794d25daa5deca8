"""photos.csv, birds.csv and events.csv."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean

from birdbell.spreadsheets import write_csv
from birdbell.survey.records import Bird, Event, Photo

PHOTOS, BIRDS, FAINT, EVENTS = "photos.csv", "birds.csv", "faint_boxes.csv", "events.csv"
EPOCH = datetime(1970, 1, 1)
BOX = ("x1", "y1", "x2", "y2")
_FLAGS = ("is_duplicate", "is_suspected_duplicate")
PHOTO_COLUMNS = (
    *("file", "camera", "taken_at", "time_source", "temperature_c", "status", "error"),
    *("num_hummingbirds", "num_other", "mean_detection_confidence", "max_detection_confidence"),
    *("mean_hummingbird_confidence", "max_hummingbird_confidence", *_FLAGS),
    *("site", "flags", "copy_of", "strip_name", "folder", "clock_offset_s", "camera_clock_s", "visit"),
)
BIRD_COLUMNS = (
    *("file", "camera", "taken_at", "temperature_c", *BOX),
    *("detection_confidence", "hummingbird_confidence", "is_hummingbird", *_FLAGS, "kind"),
)
EVENT_COLUMNS = (
    "camera",
    "site",
    "start",
    "end",
    "photos",
    "max_birds",
    "max_hummingbirds",
    "max_other",
    "first_file",
)


def write_tables(out: Path, photos: Sequence[Photo], events: Sequence[Event]) -> None:
    write_csv(out / BIRDS, BIRD_COLUMNS, (_bird_row(photo, bird) for photo in photos for bird in photo.birds))
    write_csv(out / FAINT, BIRD_COLUMNS, (_bird_row(photo, bird) for photo in photos for bird in photo.faint))
    write_csv(out / EVENTS, EVENT_COLUMNS, map(_event_row, events))
    write_csv(out / PHOTOS, PHOTO_COLUMNS, map(_photo_row, photos))


def _photo_row(photo: Photo) -> Sequence[object]:
    return (
        *(photo.file, photo.camera, _iso(photo.taken_at), photo.time_source, photo.temperature_c),
        *(photo.status, photo.error, *((None, None) if photo.status == "failed" else photo.counts)),
        *_mean_and_max(bird.confidence for bird in photo.birds),
        *_mean_and_max(bird.hummingbird for bird in photo.birds),
        *_words(photo.is_duplicate, photo.is_suspected_duplicate),
        *(
            photo.site,
            " ".join(photo.flags),
            photo.copy_of,
            photo.strip_name,
            photo.folder,
            photo.clock_offset_s,
        ),
        (photo.clock_time - EPOCH) // timedelta(seconds=1) if photo.clock_time else None,
        photo.visit,
    )


def _bird_row(photo: Photo, bird: Bird) -> Sequence[object]:
    return (
        *(photo.file, photo.camera, _iso(photo.taken_at), photo.temperature_c, *(bird.box or (None,) * 4)),
        *(bird.confidence, bird.hummingbird),
        *_words(bird.is_hummingbird, photo.is_duplicate, photo.is_suspected_duplicate),
        bird.kind,
    )


def _event_row(event: Event) -> Sequence[object]:
    first, most = event.first, max(len(photo.birds) for photo in event.photos)
    span = _iso(first.taken_at), _iso(event.photos[-1].taken_at)
    return first.camera, first.site, *span, len(event.photos), most, *event.most, first.file


def _mean_and_max(values: Iterable[float | None]) -> tuple[float | None, float | None]:
    known = [value for value in values if value is not None]
    return (round(fmean(known), 4), max(known)) if known else (None, None)


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None


def _words(*truths: bool) -> Iterator[str]:
    """As R, pandas and spreadsheets all read them."""
    return ("TRUE" if each else "FALSE" for each in truths)
