"""Messages waiting to go out. A letter is written in the same commit as the change that it tells of."""

import msgspec
from msgspec.structs import replace

from birdbell.alerts.visits import Shot
from birdbell.live.ledger import LATE_AFTER_S
from birdbell.live.records import REMEMBERED_S, Sighting
from birdbell.storage.store import Record, Transaction


class Subject(msgspec.Struct, frozen=True, tag_field="about"):
    pass


class VisitAlert(Subject, frozen=True, tag="visit"):
    """Make every chat show this visit as it now stands: one message, then edits."""

    camera: str
    visit: str


class Note(Subject, frozen=True, tag="note"):
    html: str
    ring: bool = False


class Snapshot(Subject, frozen=True, tag="snapshot"):
    """A whole frame."""

    photo: str
    html: str


class Sheet(Subject, frozen=True, tag="sheet"):
    """A contact sheet of visits, each given by camera and id."""

    html: str
    visits: tuple[tuple[str, str], ...]
    ring: bool = False


class Original(Subject, frozen=True, tag="original"):
    photo: str
    reply_to: int


class Inspection(Subject, frozen=True, tag="inspection"):
    """No message, but work for the classifier: shots that joined a silent visit, or a late visit to name."""

    camera: str
    visit: str
    shots: tuple[Shot, ...] = ()


AnySubject = VisitAlert | Note | Snapshot | Sheet | Original


class Letter(Record, frozen=True):
    kind = "outbox"  # the table's stream is filtered on this
    id: str
    subject: AnySubject | Inspection
    posted_at: float
    chat: int | None = None  # None is every paired chat
    due_at: float = 0.0
    leased_until: float = 0.0
    failing_since: float = 0.0
    crashes: int = 0  # leases in a row that ran out
    shown: bool = False  # it has reached someone, so it gives way to those that have not
    error: str = ""
    owed: bool = False  # some chat could not take it yet, and must not wait for a name as well
    awaits_turn: bool = False  # its edit is due in a moment

    @property
    def address(self) -> tuple[str]:
        return (self.id,)

    def is_held_up(self, now: float) -> bool:
        return now - self.posted_at > LATE_AFTER_S


class Undelivered(Record, frozen=True):
    """A letter that failed for good. `birdbell retry` posts it again."""

    kind = "undelivered"
    letter: Letter
    failed_at: float

    @property
    def address(self) -> tuple[str]:
        return (self.letter.id,)

    @property
    def expires_at(self) -> float:
        return self.failed_at + REMEMBERED_S


class Receipt(Record, frozen=True):
    """What one chat was last shown of one letter."""

    kind = "receipt"
    letter: str
    chat: int
    message_id: int
    sent_at: float
    html: str
    picture: str = ""  # what it was made from; empty where the message is text alone
    lasting: bool = False  # an alert's buttons can ask for an edit at any time

    @property
    def address(self) -> tuple[str, str]:
        return self.letter, str(self.chat)

    @property
    def expires_at(self) -> float | None:
        return None if self.lasting else self.sent_at + REMEMBERED_S


def alert_id(camera: str, visit: str) -> str:
    return f"visit/{camera}/{visit}"


def post_alert(transaction: Transaction, sighting: Sighting, now: float) -> None:
    """Store the visit, and see that a letter will show it."""
    if not sighting.posted:
        subject = VisitAlert(sighting.camera, sighting.visit.id)
        transaction.put(Letter(alert_id(subject.camera, subject.visit), subject, now))
    transaction.put(replace(sighting, posted=True))
