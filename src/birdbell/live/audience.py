"""Who gets the messages, and when they may ring."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from birdbell.naming.records import Classifier
from birdbell.storage.store import Record, Transaction

RINGS_AN_HOUR = 20
HOUR_S = 3600
HELD_UP_RINGS_APART_S = 300.0


class Household(Record, frozen=True):
    """The one record of what all chats and cameras share."""

    kind = "household"
    time_zone: str = "UTC"
    quiet_hours: tuple[time, time] | None = None
    digest_time: time | None = time(20)
    digested_until: float = 0.0
    bot_username: str = ""
    webhook_secret_hash: str = ""
    pairing_hash: str = ""
    pairing_ends_at: float = 0.0
    digested_visits: dict[str, int] | None = None  # how many each camera had opened at the last digest
    classifier: Classifier | None = None

    @property
    def address(self) -> tuple[str]:
        return ("settings",)

    def local(self, at: float) -> datetime:
        return datetime.fromtimestamp(at, ZoneInfo(self.time_zone))

    def latest(self, clock_time: time, at: float) -> float:
        """The last moment, up to `at`, when the local clock showed `clock_time`."""
        local = self.local(at)
        today = datetime.combine(local.date(), clock_time, local.tzinfo)
        return (today if today.timestamp() <= at else today - timedelta(days=1)).timestamp()

    def is_quiet(self, at: float) -> bool:
        if not self.quiet_hours:
            return False
        begin, end = self.quiet_hours
        return self.latest(begin, at) > self.latest(end, at)


class Chat(Record, frozen=True):
    kind = "chat"
    id: int
    title: str
    paired_at: float
    former_id: int | None = None  # before Telegram turned the group into a supergroup
    muted_until: float = 0.0
    next_send_at: float = 0.0
    rang_at: tuple[float, ...] = ()
    trouble: str = ""  # why Telegram last refused to deliver here
    slots: tuple[float, ...] = ()  # when its last few messages and edits went out

    @property
    def address(self) -> tuple[str]:
        return (str(self.id),)

    def may_ring(self, household: Household, now: float, held_up: bool = False) -> bool:
        """What an outage held up rings once for all, and so leaves the hour's rings to live birds."""
        busy = sum(now - at < HOUR_S for at in self.rang_at) >= RINGS_AN_HOUR
        if held_up and any(now - at < HELD_UP_RINGS_APART_S for at in self.rang_at):
            return False
        return not busy and now >= self.muted_until and not household.is_quiet(now)


def household_in(transaction: Transaction) -> Household:
    return transaction.get(Household, "settings") or Household()


def migrate_chat(transaction: Transaction, old_id: int, new_id: int) -> None:
    if old := transaction.get(Chat, str(old_id)):
        transaction.delete(old)
        if not transaction.get(Chat, str(new_id)):
            transaction.put(
                Chat(new_id, old.title, old.paired_at, old_id, old.muted_until, rang_at=old.rang_at)
            )
