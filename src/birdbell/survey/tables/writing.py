"""photos.csv, birds.csv and events.csv."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from math import fsum
from pathlib import Path

import msgspec

from birdbell.spreadsheets import Columns, write_columns
from birdbell.survey.records import Bird, Event, Photo

PHOTOS, BIRDS, FAINT, EVENTS = "photos.csv", "birds.csv", "faint_boxes.csv", "events.csv"
EPOCH, SECOND = datetime(1970, 1, 1), timedelta(seconds=1)
BOX = ("x1", "y1", "x2", "y2")


def write_tables(out: Path, photos: Sequence[Photo], events: Sequence[Event]) -> None:
    write_columns(out / FAINT, ((photo, bird) for photo in photos for bird in photo.faint), _bird_columns)
    write_counted(out, photos, events)


def write_counted(out: Path, photos: Sequence[Photo], events: Sequence[Event]) -> None:
    """All but the faint boxes."""
    write_columns(out / BIRDS, ((photo, bird) for photo in photos for bird in photo.birds), _bird_columns)
    write_columns(out / EVENTS, events, _event_columns)
    write_columns(out / PHOTOS, photos, _photo_columns)


def _photo_columns(photos: list[Photo]) -> Columns:
    counts = [(None, None) if photo.error is not None else photo.counts for photo in photos]
    return {
        **_where_and_when(photos),
        "time_source": [photo.time_source for photo in photos],
        "temperature_c": [photo.temperature_c for photo in photos],
        "status": [photo.status for photo in photos],
        "error": [photo.error or "" for photo in photos],
        "num_hummingbirds": [pair[0] for pair in counts],
        "num_other": [pair[1] for pair in counts],
        **_mean_and_max("detection_confidence", photos, lambda bird: bird.confidence),
        **_mean_and_max("hummingbird_confidence", photos, lambda bird: bird.hummingbird),
        **_duplicate_flags(photos),
        "site": [photo.site for photo in photos],
        "flags": [" ".join(photo.flags) for photo in photos],
        "copy_of": [photo.copy_of for photo in photos],
        "strip_name": [photo.strip_name for photo in photos],
        "folder": [photo.folder for photo in photos],
        "clock_offset_s": [photo.clock_offset_s for photo in photos],
        "camera_clock_s": [photo.clock_time and (photo.clock_time - EPOCH) // SECOND for photo in photos],
        "visit": [photo.visit for photo in photos],
        "photo_id": [photo.photo_id for photo in photos],
    }


def _bird_columns(found: list[tuple[Photo, Bird]]) -> Columns:
    photos, birds = [photo for photo, _ in found], [bird for _, bird in found]
    return {
        **_where_and_when(photos),
        "temperature_c": [photo.temperature_c for photo in photos],
        **{name: [bird.box and bird.box[place] for bird in birds] for place, name in enumerate(BOX)},
        "detection_confidence": [bird.confidence for bird in birds],
        "hummingbird_confidence": [bird.hummingbird for bird in birds],
        "is_hummingbird": _words(bird.is_hummingbird for bird in birds),
        **_duplicate_flags(photos),
        "kind": [bird.kind for bird in birds],
        "recurring_group": [bird.recurring_group for bird in birds],
    }


def _event_columns(events: list[Event]) -> Columns:
    firsts, most = [event.first for event in events], [event.most for event in events]
    return {
        "camera": [photo.camera for photo in firsts],
        "site": [photo.site for photo in firsts],
        "start": _times(firsts),
        "end": _times(event.photos[-1] for event in events),
        "photos": [len(event.photos) for event in events],
        "max_birds": [max(len(photo.birds) for photo in event.photos) for event in events],
        "max_hummingbirds": [pair[0] for pair in most],
        "max_other": [pair[1] for pair in most],
        "first_file": [photo.file for photo in firsts],
    }


def _where_and_when(photos: list[Photo]) -> Columns:
    return {
        "file": [photo.file for photo in photos],
        "camera": [photo.camera for photo in photos],
        "taken_at": _times(photos),
    }


def _duplicate_flags(photos: list[Photo]) -> Columns:
    return {
        "is_duplicate": _words(photo.is_duplicate for photo in photos),
        "is_suspected_duplicate": _words(photo.is_suspected_duplicate for photo in photos),
    }


def _mean_and_max(name: str, photos: list[Photo], of: Callable[[Bird], float | None]) -> Columns:
    known = [
        [each for each in map(of, photo.birds) if each is not None] if photo.birds else None
        for photo in photos
    ]
    return {
        f"mean_{name}": [round(fsum(each) / len(each), 4) if each else None for each in known],
        f"max_{name}": [max(each) if each else None for each in known],
    }


def _times(photos: Iterable[Photo]) -> list[str]:
    """In ISO's form, to the second. msgspec spells them ten times as fast as `isoformat`."""
    return [text[:19] if text else "" for text in msgspec.to_builtins([photo.taken_at for photo in photos])]


def _words(truths: Iterable[bool]) -> list[str]:
    """As R, pandas and spreadsheets all read them."""
    return ["TRUE" if each else "FALSE" for each in truths]
