"""The report's numbers. The terminal, the JSON, the plots and the page all show these."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from statistics import correlation
from typing import NamedTuple

import msgspec

from birdbell.report.effort import Effort, effort_of
from birdbell.report.words import HUMMINGBIRD, OTHER_BIRD, UNNAMED, kind_of
from birdbell.survey.deployments import OUTSIDE, Deployment, spelled_plainly
from birdbell.survey.records import Bird, Event, Photo

BINS = 20


class Kinds(msgspec.Struct, frozen=True):
    """Events with a hummingbird, and events with another bird. One with both is in both."""

    hummingbird: int
    other: int


class Activity(msgspec.Struct, frozen=True):
    """The events in which one kind was seen."""

    events: int
    events_per_100_days: float | None
    by_hour: list[int]
    by_day: dict[date, int]  # the days that have any


class Tally(msgspec.Struct, frozen=True):
    """For one camera, or for all. Copies of photos are in none of it."""

    camera: str
    sites: list[str]
    photos: int
    bird_photos: int
    blank_photos: int
    failed_photos: int
    efficiency: float | None  # bird photos over the photos that could be read
    hummingbirds: int
    other_birds: int | None  # None in a garden, where not every visitor is a bird
    duplicates: int
    duplicate_rate: float | None  # over bird photos
    suspected_duplicates: int
    suspected_duplicate_rate: float | None
    events: int
    events_by_kind: Kinds
    undated_events: int
    events_in_periods: int  # those that the rates count
    camera_days: float
    period_stated: bool
    events_per_100_days: float | None
    hummingbird_events_per_100_days: float | None
    other_events_per_100_days: float | None
    by_hour: list[Kinds]
    by_day: dict[date, Kinds]  # the days on which it was running, or has events
    by_kind: dict[str, Activity]  # in a garden, by the names in the alerts, commonest first


class Confidences(msgspec.Struct, frozen=True):
    birds: int
    detection: list[int]  # in equal bins from 0 to 1
    hummingbird: list[int]
    pearson_r: float | None


def tallies(
    photos: Sequence[Photo], events: Sequence[Event], deployments: Sequence[Deployment], is_garden: bool
) -> list[Tally]:
    """All cameras together, then each by name."""
    photos_of, events_of = defaultdict[str, list[Photo]](list), defaultdict[str, list[Event]](list)
    rows_of = defaultdict[str, list[Deployment]](list)
    for photo in photos:
        photos_of[photo.camera].append(photo)
    for event in events:
        events_of[event.first.camera].append(event)
    folders = {spelled_plainly(folder): folder for folder in {photo.folder for photo in photos}}
    for row in deployments:
        rows_of[row.name or folders.get(spelled_plainly(row.folder), row.folder)].append(row)
    efforts = {
        camera: _effort(rows_of[camera], photos_of[camera]) for camera in sorted({*photos_of, *rows_of})
    }
    each = [
        _tally(camera, photos_of[camera], events_of[camera], {camera: efforts[camera]}, is_garden)
        for camera in efforts
    ]
    return [_tally("All cameras", photos, events, efforts, is_garden), *each]


def confidence_pairs(photos: Sequence[Photo]) -> list[tuple[float, float]]:
    birds = (bird for photo in photos for bird in photo.birds)
    return [
        (bird.confidence, bird.hummingbird)
        for bird in birds
        if bird.confidence is not None and bird.hummingbird is not None
    ]


def confidences(pairs: Sequence[tuple[float, float]]) -> Confidences:
    detection, hummingbird = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    both_vary = len(set(detection)) > 1 and len(set(hummingbird)) > 1
    pearson_r = round(correlation(detection, hummingbird), 4) if both_vary else None
    return Confidences(len(pairs), _histogram(detection), _histogram(hummingbird), pearson_r)


def _effort(rows: Sequence[Deployment], photos: Sequence[Photo]) -> Effort:
    effort = effort_of(rows, filter(None, [photo.taken_at for photo in photos if OUTSIDE not in photo.flags]))
    # With no photo that could have counted, the rate is unknown, and these days must not thin the others'.
    countable = (photo.clock_time and photo.error is None and OUTSIDE not in photo.flags for photo in photos)
    return effort._replace(periods=[]) if photos and not any(countable) else effort


def _tally(
    camera: str, photos: Sequence[Photo], events: Sequence[Event], efforts: dict[str, Effort], is_garden: bool
) -> Tally:
    with_birds = [photo for photo in photos if photo.birds]
    failed = len([photo for photo in photos if photo.error is not None])
    duplicates = sum(photo.is_duplicate for photo in with_birds)
    suspects = sum(photo.is_suspected_duplicate for photo in with_birds)
    birds = [bird.is_hummingbird for photo in with_birds for bird in photo.birds]
    camera_days = sum(effort.camera_days for effort in efforts.values())
    seen = [_Seen.of(event, efforts[event.first.camera]) for event in events]
    everyone = _activity(seen, camera_days)
    hummingbird, other = (
        _activity(
            [each for each in seen if any(bird.is_hummingbird == which for bird in each.birds)], camera_days
        )
        for which in (True, False)
    )
    days = {day for effort in efforts.values() for day in effort.days()} | everyone.by_day.keys()
    return Tally(
        camera=camera,
        sites=sorted({photo.site for photo in photos} - {""}),
        photos=len(photos),
        bird_photos=len(with_birds),
        blank_photos=len(photos) - len(with_birds) - failed,
        failed_photos=failed,
        efficiency=_ratio(len(with_birds), len(photos) - failed),
        hummingbirds=sum(birds),
        other_birds=None if is_garden else len(birds) - sum(birds),
        duplicates=duplicates,
        duplicate_rate=_ratio(duplicates, len(with_birds)),
        suspected_duplicates=suspects,
        suspected_duplicate_rate=_ratio(suspects, len(with_birds)),
        events=len(events),
        events_by_kind=Kinds(hummingbird.events, other.events),
        undated_events=len(events) - sum(everyone.by_hour),
        events_in_periods=sum(each.is_in_period for each in seen),
        camera_days=round(camera_days, 2),
        period_stated=all(effort.stated for effort in efforts.values()),
        events_per_100_days=everyone.events_per_100_days,
        hummingbird_events_per_100_days=hummingbird.events_per_100_days,
        other_events_per_100_days=other.events_per_100_days,
        by_hour=list(map(Kinds, hummingbird.by_hour, other.by_hour)),
        by_day={day: Kinds(hummingbird.by_day.get(day, 0), other.by_day.get(day, 0)) for day in sorted(days)},
        by_kind=_by_name(seen, camera_days) if is_garden else {HUMMINGBIRD: hummingbird, OTHER_BIRD: other},
    )


class _Seen(NamedTuple):
    """An event, as the figures count it."""

    moment: datetime | None
    is_in_period: bool
    birds: list[Bird]

    @classmethod
    def of(cls, event: Event, effort: Effort) -> "_Seen":
        moment = event.first.taken_at
        is_in_period = bool(moment and OUTSIDE not in event.first.flags and effort.covers(moment))
        return cls(moment, is_in_period, [bird for photo in event.photos for bird in photo.birds])


def _activity(seen: Sequence[_Seen], camera_days: float) -> Activity:
    moments = [each.moment for each in seen if each.moment]
    hours, days = Counter(each.hour for each in moments), Counter(each.date() for each in moments)
    rate = _ratio(100 * sum(each.is_in_period for each in seen), camera_days)
    return Activity(len(seen), rate, [hours[hour] for hour in range(24)], dict(sorted(days.items())))


def _by_name(seen: Sequence[_Seen], camera_days: float) -> dict[str, Activity]:
    """A visit is unnamed only if none of its photos is named."""
    visits = defaultdict[str, list[_Seen]](list)
    for each in seen:
        for kind in set(map(kind_of, each.birds)) - {UNNAMED} or {UNNAMED}:
            visits[kind].append(each)
    in_order = sorted(visits, key=lambda kind: (kind == UNNAMED, -len(visits[kind]), kind))
    return {kind: _activity(visits[kind], camera_days) for kind in in_order}


def _ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 6) if whole else None


def _histogram(values: Sequence[float]) -> list[int]:
    bins = Counter([min(BINS - 1, int(value * BINS + 1e-6)) for value in values])
    return [bins[index] for index in range(BINS)]
