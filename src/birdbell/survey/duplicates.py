"""Independent events, and the two duplicate flags."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from birdbell.survey.records import Event, Photo


def events_in(photos: Sequence[Photo], window_s: float) -> list[Event]:
    """By camera, then by time. A photo without a time is an event of its own."""
    events: list[Event] = []
    for photo in _bird_photos_in_order(photos):
        if events and _is_same_event(events[-1].first, photo, window_s):
            events[-1].photos.append(photo)
        else:
            events.append(Event([photo]))
    return events


def with_duplicate_flags(photos: Sequence[Photo], window_s: float) -> list[Photo]:
    duplicates = {photo.file for event in events_in(photos, window_s) for photo in event.photos[1:]}
    alike = defaultdict[object, list[str]](list)
    for photo in _bird_photos_in_order(photos):
        if taken_at := photo.taken_at:
            alike[photo.camera, taken_at.replace(second=0, microsecond=0), photo.counts].append(photo.file)
    suspects = {file for files in alike.values() for file in files[math.ceil(len(files) / 3) :]}
    return [
        replace(photo, is_duplicate=photo.file in duplicates, is_suspected_duplicate=photo.file in suspects)
        for photo in photos
    ]


def _bird_photos_in_order(photos: Sequence[Photo]) -> list[Photo]:
    with_birds = (photo for photo in photos if photo.birds)
    return sorted(with_birds, key=lambda photo: (photo.camera, photo.taken_at or datetime.max, photo.file))


def _is_same_event(first: Photo, photo: Photo, window_s: float) -> bool:
    if first.camera != photo.camera or first.visit != photo.visit:
        return False
    if photo.visit is not None:
        return True
    start, moment = first.taken_at, photo.taken_at
    return bool(start and moment and (moment - start).total_seconds() <= window_s)
