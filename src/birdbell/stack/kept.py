"""The photos that never expire: finding them by date, and deleting old ones."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from birdbell.errors import BirdbellError
from birdbell.live.cameras import camera_id_for
from birdbell.live.ledger import judgements_of
from birdbell.live.records import Arrival, Camera, Kept, Overdue, sortable
from birdbell.live.upkeep import OVERDUE_CHORE, unread_lines
from birdbell.stack.deleting import delete_records
from birdbell.storage.store import R, Store, Transaction


class Days(NamedTuple):
    """From the first day to the last, both included, in the user's time zone. None leaves an end open."""

    time_zone: str
    first: date | None = None
    last: date | None = None

    def records(self, reads: Transaction, kind: type[R], camera: Camera) -> Iterator[R]:
        """For kinds whose sort key is a time and then more, so that `last` leaves out midnight itself."""
        bounds = {"first": self.first, "last": self.last and self.last + timedelta(days=1)}
        keys = {end: sortable(self._midnight(day)) for end, day in bounds.items() if day}
        return reads.query(kind, camera.id, first=keys.get("first", "0"), last=keys.get("last", "~"))

    def covers(self, at: float) -> bool:
        day = datetime.fromtimestamp(at, ZoneInfo(self.time_zone)).date()
        return (self.first or day) <= day <= (self.last or day)

    def _midnight(self, day: date) -> float:
        return datetime.combine(day, time(0), ZoneInfo(self.time_zone)).timestamp()


def cameras_with_photos(reads: Transaction, name: str | None = None) -> list[Camera]:
    """The one named, or all. A removed camera's photos are still kept."""
    cameras = [camera for camera in reads.query(Camera) if not camera.test]
    named = [camera for camera in cameras if name is None or camera.id == camera_id_for(name)]
    if name is not None and not named:
        known = ", ".join(camera.name for camera in cameras) or "none yet"
        raise BirdbellError(f"There has been no camera named {name!r}. Cameras: {known}")
    return named


def kept_photos(reads: Transaction, cameras: Sequence[Camera], days: Days) -> list[Kept]:
    return [kept for camera in cameras for kept in days.records(reads, Kept, camera)]


def unjudged_photos(store: Store, cameras: Sequence[Camera], days: Days) -> Iterator[Kept]:
    """Those in the bucket that the detector has not got through. Any of them may show a bird."""
    reads = store.read()
    for camera in cameras:
        lines: list[Arrival | Overdue] = list(unread_lines(reads, camera, OVERDUE_CHORE))
        lines += [each for each in reads.query(Overdue) if each.camera == camera.id]
        offered = [Kept(camera.id, each.photo, each.at) for each in lines if days.covers(each.at)]
        judged = judgements_of(reads, camera.id, [each.photo for each in offered])
        for each, judgement in zip(offered, judged, strict=True):
            if not judgement and store.objects.has_photo(each.photo):
                yield each


def delete_photos(store: Store, photos: Sequence[Kept]) -> None:
    """Their verdicts and visits stay. The index goes last, so that an interrupted run can be repeated."""
    store.objects.release_photos([kept.photo for kept in photos])
    delete_records(store, photos)
