"""Independent events, and the two duplicate flags."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from birdbell.survey.records import Event, Photo


def events_in(photos: Sequence[Photo], window_s: float) -> list[Event]:
    """By camera, then by time. A photo without a time is an event of its own, and a copy is in none."""
    with_birds = [photo for photo in photos if photo.birds and not photo.copy_of]
    with_birds.sort(key=lambda photo: (photo.camera, photo.taken_at or datetime.max, photo.file))
    events: list[Event] = []
    latest: dict[tuple[str, int | None], Event] = {}  # the live service's visits may overlap
    for photo in with_birds:
        event = latest.get((photo.camera, photo.visit))
        if event and (photo.visit is not None or _is_within(window_s, event.first, photo)):
            event.photos.append(photo)
        else:
            events.append(Event([photo]))
            latest[photo.camera, photo.visit] = events[-1]
    return events


def with_duplicate_flags(photos: Sequence[Photo], window_s: float) -> list[Photo]:
    """A copy of a bird photo has both flags, so that either one leaves it out."""
    events = events_in(photos, window_s)
    alike = defaultdict[object, list[str]](list)
    for photo in (photo for event in events for photo in event.photos):
        if moment := photo.taken_at:
            alike[photo.camera, moment.date(), moment.hour, moment.minute, photo.counts].append(photo.file)
    suspects = {file for files in alike.values() for file in files[math.ceil(len(files) / 3) :]}
    firsts = {event.first.file for event in events}

    def flagged(photo: Photo) -> Photo:
        has_birds = bool(photo.birds)
        return replace(
            photo,
            is_duplicate=has_birds and photo.file not in firsts,
            is_suspected_duplicate=has_birds and (photo.file in suspects or bool(photo.copy_of)),
        )

    return [
        flagged(photo) if photo.birds or photo.is_duplicate or photo.is_suspected_duplicate else photo
        for photo in photos
    ]


def _is_within(window_s: float, first: Photo, photo: Photo) -> bool:
    start, moment = first.taken_at, photo.taken_at
    return bool(start and moment and (moment - start).total_seconds() <= window_s)
