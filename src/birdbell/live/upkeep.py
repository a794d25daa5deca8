"""Chores that follow each camera's ledger: chase photos that have no verdict, and let blanks expire."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from msgspec.structs import replace

from birdbell.live.ledger import judgements_of
from birdbell.live.recording import Outcome, record
from birdbell.live.records import DAY_S, Abandoned, Arrival, Bookmark, Camera, Overdue
from birdbell.storage.interface import MOST_CHANGES
from birdbell.storage.store import Store, Transaction
from birdbell.vision.verdict import Verdict

BLANKS_KEPT_S = 2 * DAY_S
OVERDUE_CHORE = "overdue"
OVERDUE_AFTER_S = 60.0
NEVER_CAME_AFTER_S = 7200.0  # far longer than the slowest upload that a URL could begin
MOST_REQUEUES = 7  # over about two hours
LINES_A_STEP = MOST_CHANGES - 1
STEPS_A_TICK = 10  # several times what the rate limit lets in between ticks
CHASED_A_TICK = 200


def notice_overdue(store: Store, camera: Camera) -> None:
    def note(transaction: Transaction, arrivals: list[Arrival]) -> None:
        judged = judgements_of(transaction, camera.id, [each.photo for each in arrivals])
        unjudged = [
            Overdue(camera.id, each.photo, each.at, each.offered_at)
            for each, judgement in zip(arrivals, judged, strict=True)
            if not judgement
        ]
        transaction.prefetch(Overdue.key_of(*each.address) for each in unjudged)
        for overdue in unjudged:
            transaction.put(overdue)

    _follow_ledger(store, camera, OVERDUE_CHORE, OVERDUE_AFTER_S, note)


def expire_blanks(store: Store, camera: Camera) -> None:
    """Only a photo whose recorded verdict is blank is ever let go."""

    def release(transaction: Transaction, arrivals: list[Arrival]) -> None:
        judged = judgements_of(transaction, camera.id, list({each.photo for each in arrivals}))
        store.objects.release_photos([each.photo for each in judged if each and each.status == "blank"])

    _follow_ledger(store, camera, "expiry", BLANKS_KEPT_S, release)


def overdue_now(store: Store) -> Iterator[Overdue]:
    now = store.clock.now()
    due = sorted(
        (each for each in store.read().query(Overdue) if each.due_at <= now), key=lambda each: each.at
    )
    return iter(due[:CHASED_A_TICK])


def chase(store: Store, overdue: Overdue, requeue: Callable[[str], None]) -> None:
    """Offer the photo to the detector again, at growing intervals, or close the case."""

    def work(transaction: Transaction) -> bool:
        now = store.clock.now()
        if transaction.get(Overdue, *overdue.address) != overdue:
            return False
        if judgements_of(transaction, overdue.camera, [overdue.photo])[0]:
            transaction.delete(overdue)
        elif not store.objects.has_photo(overdue.photo):
            waited_s = now - overdue.offered_at
            transaction.put(replace(overdue, due_at=now + waited_s))
            if waited_s > NEVER_CAME_AFTER_S:
                transaction.delete(overdue)
        elif overdue.tries >= MOST_REQUEUES:
            _abandon(transaction, overdue, now)
        else:
            transaction.put(replace(overdue, tries=overdue.tries + 1, due_at=now + 55 * 2**overdue.tries))
            return True
        return False

    if store.transact(work):
        requeue(overdue.photo)


def unread_lines(
    transaction: Transaction, camera: Camera, chore: str, limit: int | None = None
) -> Iterator[Arrival]:
    """The ledger's lines beyond the chore's bookmark."""
    bookmark = Bookmark(camera.id, chore)
    bookmark = transaction.get(Bookmark, *bookmark.address) or bookmark
    return transaction.query(Arrival, camera.id, first=f"{bookmark.number + 1:016d}", limit=limit)


def _abandon(transaction: Transaction, overdue: Overdue, now: float) -> None:
    abandoned = Abandoned(overdue.camera, overdue.photo, overdue.at, overdue.offered_at)
    transaction.delete(overdue)
    transaction.get(Abandoned, *abandoned.address)
    transaction.put(abandoned)
    if camera := transaction.get(Camera, overdue.camera):
        verdict = Verdict(
            "failed", f"the detector did not finish it in {MOST_REQUEUES} tries (see birdbell doctor)"
        )
        record(transaction, camera, Outcome(overdue.photo, overdue.at, verdict), now)


def _follow_ledger(
    store: Store, camera: Camera, chore: str, age_s: float, work: Callable[[Transaction, list[Arrival]], None]
) -> None:
    """Give `work` the ledger's lines once they are `age_s` old. The bookmark moves in the same commit."""

    def step(transaction: Transaction) -> bool:
        lines = unread_lines(transaction, camera, chore, LINES_A_STEP)
        ripe = list(takewhile(lambda line: line.offered_at <= store.clock.now() - age_s, lines))
        if ripe:
            work(transaction, ripe)
            transaction.put(Bookmark(camera.id, chore, ripe[-1].number))
        return len(ripe) == LINES_A_STEP

    for _ in range(STEPS_A_TICK):
        if not store.transact(step):
            return
