"""The one sender: takes letters from the outbox under a lease, and decides what becomes of each."""

import logging
from collections.abc import Callable
from functools import cache, partial

from msgspec.structs import replace

from birdbell.alerts.messenger import Messenger
from birdbell.live.audience import HOUR_S, Household, household_in
from birdbell.live.bridging import BURST_S, may_be_bridged
from birdbell.live.delivery import LEASE_S, Delivery, LeaseLostError, Result
from birdbell.live.drafts import Draft, alert_draft, close_up, draft
from birdbell.live.namer import Namer
from birdbell.live.naming import Named, Naming
from birdbell.live.outbox import Inspection, Letter, Undelivered, VisitAlert
from birdbell.live.records import Camera, Sighting
from birdbell.storage.store import Store, Transaction, UnreadableRecordError

GIVE_UP_AFTER_S = 6 * HOUR_S
LONGEST_BACKOFF_S = 60.0
PATIENCE_S = 4.0  # a letter due this soon is waited for, rather than left to the next tick
LOOK_EVERY_S = 0.1  # meanwhile, for new letters: the stream brings none until this invocation ends
HOLD_S = 1.0
CRASHES_WITH_PICTURE, MOST_CRASHES = 2, 8
PASSING_ERROR_S = 120.0  # a dropped connection is not worth an email
AWAITING_NAME = Result(reached=True, retry_at=0.0, awaits="name")

log = logging.getLogger(__name__)


class Sender:
    def __init__(
        self, store: Store, messenger: Messenger, on_trouble: Callable[[str], None] = lambda _: None
    ) -> None:
        """`on_trouble` is told when messages are not getting out."""
        self.store, self.messenger, self.on_trouble = store, messenger, on_trouble
        self.namer = Namer(store)

    def prepare_names(self) -> None:
        """Load the classifier, or let go of one that has been removed. It can take seconds."""
        self.namer.prepare(household_in(self.store.read()).classifier)

    def drain(self, budget_s: float = 25.0, patient: bool = True) -> None:
        """Deliver what is due, new alerts first. No letter is begun after `budget_s`."""
        clock = self.store.clock
        deadline = clock.now() + budget_s
        while (now := clock.now()) < deadline:
            free = [letter for letter in self.store.read().query(Letter) if letter.leased_until <= now]
            if due := [letter for letter in free if letter.due_at <= now]:
                self.deliver(min(due, key=partial(_urgency, now=now)).id)
            elif patient and (soon := [each.due_at for each in free if _is_worth_waiting_for(each, now)]):
                clock.sleep(min(LOOK_EVERY_S, min(soon) - now + 0.001))
            else:
                return

    def deliver(self, letter_id: str) -> None:
        """Safe to call at any time, from any number of places at once."""
        letter = self.store.transact(lambda transaction: self._claim(transaction, letter_id))
        if not letter:
            return
        reads, shown = self.store.read(), None
        delivery = Delivery(self.store, self.messenger, letter)
        try:
            result, shown = self._attempt(reads, delivery)
        except LeaseLostError:
            return
        except Exception as error:  # one letter's trouble must not hold up the rest
            log.exception("Letter %s failed", letter.id)
            result = Result(letter.shown, retry_at=0.0, error=f"{type(error).__name__}: {error}")
        if result.error:
            self._report(letter, result)
        self.store.transact(lambda transaction: self._settle(transaction, delivery.letter, result, shown))

    def _report(self, letter: Letter, result: Result) -> None:
        if result.error != letter.error:
            log.warning("Letter %s was not delivered: %s", letter.id, result.error)
        now = self.store.clock.now()
        if result.retry_at is None or now - (letter.failing_since or now) > PASSING_ERROR_S:
            self.on_trouble(result.error)

    def _claim(self, transaction: Transaction, letter_id: str) -> Letter | None:
        letter, now = transaction.get(Letter, letter_id), self.store.clock.now()
        if not letter or max(letter.due_at, letter.leased_until) > now:
            return None
        letter = replace(
            letter, leased_until=now + LEASE_S, crashes=letter.crashes + bool(letter.leased_until)
        )
        transaction.put(letter)
        return letter

    def _attempt(self, reads: Transaction, delivery: Delivery) -> tuple[Result, Sighting | None]:
        """Also gives an alert's visit as it was shown."""
        letter, subject = delivery.letter, delivery.letter.subject
        sighting = _sighting_in(reads, letter)
        if sighting and sighting.merged_into:
            return Result(reached=True), sighting
        if letter.crashes >= MOST_CRASHES:
            error = f"Sending it was cut short {MOST_CRASHES} times in a row"
            return Result(letter.shown, error=error), sighting
        if isinstance(subject, Inspection):
            is_done = Naming(self.store, self.namer, reads, subject.camera).inspect(reads, subject)
            return Result(reached=True) if is_done else AWAITING_NAME, None
        if not isinstance(subject, VisitAlert):
            return _send(reads, delivery, draft(self.store, reads, subject)), None
        if not (sighting := reads.get(Sighting, subject.camera, subject.visit)):
            raise LookupError(f"visit {subject.visit} of {subject.camera} is not in the table")
        return self._alert(reads, delivery, sighting)

    def _alert(self, reads: Transaction, delivery: Delivery, sighting: Sighting) -> tuple[Result, Sighting]:
        """A name that is not ready in time follows in an edit, which gives way to new alerts meanwhile."""
        letter, now = delivery.letter, self.store.clock.now()
        if not letter.shown and now < letter.posted_at + BURST_S and may_be_bridged(reads, sighting):
            return Result(reached=False, retry_at=now + HOLD_S), sighting
        naming = Naming(self.store, self.namer, reads, sighting.camera)
        shown = cache(partial(close_up, self.store, sighting.visit.best))
        if letter.crashes >= CRASHES_WITH_PICTURE:
            named = Named(sighting)  # it gets no picture, so its photo is not opened
        elif letter.owed or not letter.shown:
            named = naming.for_first_alert(sighting, shown)
        elif not (named := naming.for_edit(sighting)).is_final:
            return AWAITING_NAME, sighting
        result = _send(reads, delivery, alert_draft(reads, named.sighting, shown, now))
        if result.reached and result.retry_at is None and not named.is_final:
            result = AWAITING_NAME
        return result, named.sighting

    def _settle(self, transaction: Transaction, held: Letter, result: Result, shown: Sighting | None) -> None:
        if transaction.get(Letter, held.id) != held:
            return  # the lease ran out, and another sender has it
        now, sighting = self.store.clock.now(), _sighting_in(transaction, held)
        letter = replace(
            held, leased_until=0.0, crashes=0, shown=held.shown or result.reached, error=result.error
        )
        owed = result.retry_at is not None and not result.awaits
        letter = replace(letter, owed=owed, awaits_turn=result.awaits == "turn")
        if result.retry_at is not None and result.error:
            since = letter.failing_since or now
            letter = replace(letter, failing_since=since)
            backoff_s = min(LONGEST_BACKOFF_S, max(1.0, now - since))
            due_at = max(result.retry_at, now + backoff_s) if now - since < GIVE_UP_AFTER_S else None
        elif result.retry_at is not None:
            due_at = result.retry_at
        else:
            letter, due_at = replace(letter, failing_since=0.0), _next_look(sighting, shown, now)
        if due_at is not None:
            transaction.put(replace(letter, due_at=due_at))
            return
        transaction.delete(letter)
        if sighting:
            transaction.put(replace(sighting, posted=False))
        if result.retry_at is not None or not result.reached:
            transaction.get(Undelivered, letter.id)
            transaction.put(Undelivered(letter, now))


def _send(reads: Transaction, delivery: Delivery, drafted: Draft) -> Result:
    if delivery.letter.crashes >= CRASHES_WITH_PICTURE:  # perhaps drawing it is what kills the process
        drafted = drafted._replace(picture=lambda: None)
    return delivery.to_everyone(reads, drafted)


def _is_worth_waiting_for(letter: Letter, now: float) -> bool:
    return letter.awaits_turn or (not letter.shown and letter.due_at <= now + PATIENCE_S)


def _urgency(letter: Letter, now: float) -> tuple[bool, bool, float, str]:
    """A bird that is there now goes before contact sheets, and before all that an outage held up."""
    is_live = isinstance(letter.subject, VisitAlert) and not letter.is_held_up(now)
    return letter.shown, not is_live, letter.posted_at, letter.id


def _sighting_in(transaction: Transaction, letter: Letter) -> Sighting | None:
    if not isinstance(subject := letter.subject, VisitAlert):
        return None
    address = (subject.camera, subject.visit)
    transaction.prefetch(
        [Sighting.key_of(*address), Camera.key_of(subject.camera), Household.key_of("settings")]
    )
    try:
        return transaction.get(Sighting, *address)
    except UnreadableRecordError:  # drafting will report it; the letter must still be settled
        return None


def _next_look(sighting: Sighting | None, shown: Sighting | None, now: float) -> float | None:
    """An alert's letter stays until its visit is over and the chats show how it ended."""
    if not sighting or sighting.merged_into:
        return None
    if now < sighting.closes_at:
        return sighting.closes_at
    return None if sighting == shown else now
