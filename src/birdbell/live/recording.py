"""Write down a verdict with all that follows from it, in one commit: the visit, the shoot, the letters."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from birdbell.alerts import captions
from birdbell.alerts.visits import Joined, Shot, join
from birdbell.live.audience import HOUR_S, household_in
from birdbell.live.ledger import interval_of, latest_arrivals
from birdbell.live.outbox import Inspection, Letter, Note, Snapshot, post_alert
from birdbell.live.photo_keys import digest_of, name_of
from birdbell.live.records import Activity, Camera, Judgement, Kept, Sighting, sortable
from birdbell.live.settings import CameraSettings
from birdbell.storage.store import Transaction
from birdbell.vision.verdict import Verdict

VISITS_BEFORE, VISITS_AFTER = 24, 6  # how many neighbours in time a hit might belong to
FAILURES_TOLD_EVERY_S = 6 * HOUR_S


class Outcome(NamedTuple):
    photo: str
    at: float
    verdict: Verdict
    shots: Sequence[Shot] = ()
    late: bool = False


def record(transaction: Transaction, camera: Camera, outcome: Outcome, now: float) -> Judgement | None:
    """None if the photo has a verdict already."""
    photo, verdict = outcome.photo, outcome.verdict
    if transaction.get(Judgement, camera.id, digest_of(photo)):
        return None
    boxes = tuple(find.box for find in verdict.finds)
    judgement = Judgement(
        camera.id, photo, outcome.at, now, verdict.status, verdict.reason, verdict.score, boxes
    )
    if verdict.status == "failed":
        _tell_of_failure(transaction, camera, judgement)
    elif not outcome.late and not camera.test:
        _begin_shoot(transaction, camera, judgement)
    if outcome.shots:
        # From the ledger, which misses no photo; a burst or lost events would stretch the detector's view.
        interval_s = interval_of(latest_arrivals(transaction, camera.id))
        judgement = _place_hit(transaction, judgement, outcome, camera.config, interval_s)
    if verdict.status != "blank":
        transaction.put(Kept(camera.id, photo, outcome.at))
    transaction.put(judgement)
    return judgement


def activity_of(transaction: Transaction, camera: str) -> Activity:
    return transaction.get(Activity, camera) or Activity(camera)


def visits_around(transaction: Transaction, camera: str, at: float) -> list[Sighting]:
    """The visits that opened nearest to `at`, in the order they were opened."""
    before = transaction.query(Sighting, camera, last=sortable(at), limit=VISITS_BEFORE, backwards=True)
    after = transaction.query(Sighting, camera, first=sortable(at), limit=VISITS_AFTER)
    return sorted((each for each in (*before, *after) if not each.merged_into), key=lambda each: each.number)


def _begin_shoot(transaction: Transaction, camera: Camera, judgement: Judgement) -> None:
    activity = activity_of(transaction, camera.id)
    if activity.shoot_began_at is None:
        transaction.put(replace(activity, shoot_began_at=judgement.at))
        subject = Snapshot(judgement.photo, captions.shoot_began(camera.name, name_of(judgement.photo)))
        transaction.put(Letter(f"began/{digest_of(judgement.photo)}", subject, judgement.judged_at))


def _tell_of_failure(transaction: Transaction, camera: Camera, judgement: Judgement) -> None:
    """A camera set to HEIC would otherwise look like a day without birds."""
    activity, now = activity_of(transaction, camera.id), judgement.judged_at
    if now - activity.failure_told_at > FAILURES_TOLD_EVERY_S:
        transaction.put(replace(activity, failure_told_at=now))
        note = Note(captions.photo_failed(camera.name, name_of(judgement.photo), judgement.reason))
        transaction.put(Letter(f"failed/{digest_of(judgement.photo)}/{sortable(now)}", note, now))


def _place_hit(
    transaction: Transaction,
    judgement: Judgement,
    outcome: Outcome,
    config: CameraSettings,
    interval_s: float,
) -> Judgement:
    camera, now, gap_s = judgement.camera, judgement.judged_at, config.visits.gap_at(interval_s)
    activity = activity_of(transaction, camera)
    nearby = {each.visit.id: each for each in visits_around(transaction, camera, outcome.at)}
    new_id = f"{sortable(outcome.at)}-{digest_of(outcome.photo)[:6]}"
    joined = join([each.visit for each in nearby.values()], outcome.shots, gap_s, new_id)
    visit_id = joined.visit.id

    if joined.opened:
        activity = replace(activity, visits_opened=activity.visits_opened + 1)
        nearby[visit_id] = Sighting(camera, joined.visit, activity.visits_opened, gap_s, now, late=True)
    was_late = nearby[visit_id].late
    told = any(not nearby[part].late for part in joined.absorbed)
    for part in joined.absorbed:
        transaction.put(replace(nearby[part], merged_into=visit_id))
    for visit in (joined.visit, *joined.others):
        sighting = replace(nearby[visit.id], visit=visit, gap_s=gap_s, updated_at=now)
        if sighting.late and outcome.late and not (told and visit is joined.visit):
            transaction.put(replace(sighting, hushed=False))
            if visit.best.photo == outcome.photo and household_in(transaction).classifier:
                _post_inspection(transaction, judgement, visit.id)
        else:
            post_alert(transaction, replace(sighting, late=False), now)
            may_hide = config.names.silent if sighting.hushed is None else sighting.hushed
            if may_hide and (shots := _unseen_shots(joined, visit.id, nearby)):
                _post_inspection(transaction, judgement, visit.id, shots)
    if joined.opened and outcome.late:
        since = activity.backlog_since if activity.backlog else now
        activity = replace(activity, backlog=(*activity.backlog, visit_id), backlog_since=since)
    transaction.put(activity)

    alert = was_late and not outcome.late
    if alert:
        sequel = "it raised an alert"
    elif was_late:
        sequel = "it came late, so its visit goes into a summary"
    else:
        sequel = "its visit has an alert already"
    return replace(judgement, reason=f"{judgement.reason}; {sequel}", visit=visit_id, alert=alert)


def _unseen_shots(joined: Joined, visit: str, nearby: Mapping[str, Sighting]) -> Sequence[Shot]:
    """What has just come into a visit, without the shot that its own alert will be named by."""
    shots = joined.shots[visit]
    if visit != joined.visit.id:
        return shots
    return shots[1:] if joined.opened else [*shots, *(nearby[part].visit.best for part in joined.absorbed)]


def _post_inspection(
    transaction: Transaction, judgement: Judgement, visit: str, shots: Sequence[Shot] = ()
) -> None:
    subject = Inspection(judgement.camera, visit, tuple(shots))
    letter_id = f"inspection/{digest_of(judgement.photo)}/{visit}"
    transaction.put(Letter(letter_id, subject, judgement.judged_at, shown=True))
