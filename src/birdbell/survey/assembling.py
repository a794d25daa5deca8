"""From what was found in each photo to rows, with what only a camera's other photos can settle."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from birdbell.survey.cameras import camera_folder
from birdbell.survey.copies import with_originals_chosen
from birdbell.survey.journal import Finding
from birdbell.survey.records import Bird, Photo, photo_id
from birdbell.survey.strip.reading import Reading
from birdbell.survey.strip.timing import settle_times
from birdbell.survey.tables.dates import DateOrder

_ORDER_ALONE = {order: Reading(day_first=order) for order in (None, True, False)}


def photos_from(findings: Iterable[Finding], root: Path, date_order: DateOrder | None = None) -> list[Photo]:
    """In file order. Every box is a bird until thresholds are applied. No finding is held on to."""
    by_camera = defaultdict[str, list[tuple[Photo, Reading]]](list)
    for finding in findings:
        folder = sys.intern(camera_folder(finding.file, root))
        by_camera[folder].append((_unsettled(finding, folder), _dates_on(finding.strip, finding.exif_time)))
    photos: list[Photo] = []
    while by_camera:
        photos += _settled(by_camera.popitem()[1], date_order)
    photos.sort(key=lambda photo: photo.file)
    return _with_copies_marked(photos)


def _unsettled(finding: Finding, folder: str) -> Photo:
    return Photo(
        finding.file,
        folder,
        folder,
        finding.exif_time,
        temperature_c=_shared(finding.strip.temperature_c),
        error=finding.error,
        birds=tuple([Bird(*box, is_hummingbird=False) for box in finding.boxes]),
        strip_name=sys.intern(finding.strip.camera_name),
        photo_id=photo_id(finding.digest),
    )


@cache
def _shared(temperature_c: float | None) -> float | None:
    return temperature_c


def _dates_on(strip: Reading, exif_time: datetime | None) -> Reading:
    """As little as settles the time. Most strips only repeat the EXIF time."""
    if strip.times in ((), (exif_time,)):
        return _ORDER_ALONE[strip.day_first]
    return Reading(times=strip.times, day_first=strip.day_first)


def _settled(found: list[tuple[Photo, Reading]], date_order: DateOrder | None) -> list[Photo]:
    found.sort(key=lambda each: each[0].file)
    day_first = date_order == "day-first" if date_order else None
    timings = settle_times([(photo.clock_time, strip) for photo, strip in found], day_first)
    photos = []
    while found:  # from the end, so that each is let go as its successor is made
        photo, timing = found.pop()[0], timings.pop()
        moment = timing.taken_at
        moment = moment.replace(microsecond=0) if moment and moment.microsecond else moment
        photos.append(replace(photo, clock_time=moment, time_source=timing.source, flags=timing.flags))
    return photos


def _with_copies_marked(photos: list[Photo]) -> list[Photo]:
    first_with: dict[str, str] = {}
    for place, photo in enumerate(photos):
        if photo.error is None and photo.photo_id:
            first = first_with.setdefault(photo.photo_id, photo.file)
            photos[place] = photo if first == photo.file else replace(photo, copy_of=first)
    return with_originals_chosen(photos)
