"""What the live service keeps about cameras, photos and visits."""

import msgspec

from birdbell.alerts.visits import Visit
from birdbell.live.photo_keys import digest_of
from birdbell.live.settings import CameraSettings
from birdbell.naming.records import Name, Reading
from birdbell.photos.boxes import Box
from birdbell.storage.store import Record, Transaction
from birdbell.vision.verdict import Status

DAY_S = 86_400
REMEMBERED_S = 30 * DAY_S
DAILY_CAP_BYTES = 200 * 10**9  # a 4.5 MB photo every second for twelve hours


def sortable(at: float) -> str:
    return f"{max(0, round(at * 1000)):013d}"


class Camera(Record, frozen=True):
    kind = "camera"
    id: str
    name: str
    token_hash: str = ""
    daily_cap_bytes: int = DAILY_CAP_BYTES
    config: CameraSettings = msgspec.field(default_factory=CameraSettings)
    test: bool = False  # `doctor`'s: it alerts, and is left out of everything else
    removed: bool = False  # its visits can still be exported, and its blanks still expire

    @property
    def address(self) -> tuple[str]:
        return (self.id,)


class Arrival(Record, frozen=True):
    """A line in a camera's ledger of the photos it offered, in the order it offered them."""

    kind = "arrival"
    camera: str
    number: int
    photo: str
    at: float
    offered_at: float
    day_bytes: int  # the running totals of the daily cap and the rate limit
    burst: float
    size: int = 0  # what the cap has counted for this photo

    @property
    def address(self) -> tuple[str, str]:
        return self.camera, f"{self.number:016d}"

    @property
    def expires_at(self) -> float:
        return self.offered_at + REMEMBERED_S


class Judgement(Record, frozen=True):
    """A photo's verdict, and why it did or did not alert."""

    kind = "judgement"
    camera: str
    photo: str
    at: float
    judged_at: float
    status: Status
    reason: str
    score: float = 0.0
    boxes: tuple[Box, ...] = ()
    visit: str | None = None
    alert: bool = False

    @property
    def address(self) -> tuple[str, str]:
        return self.camera, digest_of(self.photo)

    @property
    def expires_at(self) -> float | None:
        return self.judged_at + REMEMBERED_S if self.status == "blank" else None


class Kept(Record, frozen=True):
    """An index, by time, of the photos that never expire."""

    kind = "kept"
    camera: str
    photo: str
    at: float

    @property
    def address(self) -> tuple[str, str]:
        return self.camera, f"{sortable(self.at)}-{digest_of(self.photo)}"


class Sighting(Record, frozen=True):
    """A visit, and where it stands with the user."""

    kind = "visit"
    camera: str
    visit: Visit
    number: int  # the order in which the camera's visits were opened
    gap_s: float
    updated_at: float
    late: bool = False  # seen only in a backlog, so it goes into a summary
    posted: bool = False  # the outbox holds a letter that will show its latest state
    dismissed: bool = False  # "Not an animal"
    merged_into: str | None = None
    name: Name | None = None
    named_by: str = ""  # the shot that was the best when it was named
    readings: dict[str, Reading] = msgspec.field(default_factory=dict)  # of its best shots
    # Whether its kind kept its alert from ringing, so that its further shots need inspecting. None until
    # the alert goes out, and for a camera that silences no kind.
    hushed: bool | None = None

    @property
    def address(self) -> tuple[str, str]:
        return self.camera, self.visit.id

    @property
    def counts(self) -> bool:
        return not self.dismissed and not self.merged_into

    @property
    def closes_at(self) -> float:
        return self.updated_at + self.gap_s


def whole_of(transaction: Transaction, camera: str, visit: str) -> Sighting | None:
    """The visit, or the one that it has proved to be a part of."""
    sighting = transaction.get(Sighting, camera, visit)
    while sighting and sighting.merged_into:
        sighting = transaction.get(Sighting, camera, sighting.merged_into)
    return sighting


class Activity(Record, frozen=True):
    """What a camera is doing. Every hit rewrites it, so that simultaneous hits take turns."""

    kind = "activity"
    camera: str
    visits_opened: int = 0
    shoot_began_at: float | None = None
    failure_told_at: float = 0.0
    backlog: tuple[str, ...] = ()  # late visits that wait for their summary
    backlog_since: float = 0.0

    @property
    def address(self) -> tuple[str]:
        return (self.camera,)


class Bookmark(Record, frozen=True):
    """How far a chore has read in a camera's ledger."""

    kind = "bookmark"
    camera: str
    chore: str
    number: int = 0

    @property
    def address(self) -> tuple[str]:
        return (f"{self.camera}/{self.chore}",)


class Overdue(Record, frozen=True):
    """A photo that was offered a while ago and has no verdict."""

    kind = "overdue"
    camera: str
    photo: str
    at: float
    offered_at: float
    due_at: float = 0.0
    tries: int = 0

    @property
    def address(self) -> tuple[str]:
        return (digest_of(self.photo),)


class Abandoned(Overdue, frozen=True):
    """A photo that the detector never got through. `birdbell retry` offers it again."""

    kind = "abandoned"
