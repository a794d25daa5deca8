"""Messages that the passing of time causes: a shoot has stopped, a backlog is in, the day is over."""

from datetime import timedelta

from msgspec.structs import replace

from birdbell.alerts import captions
from birdbell.live.audience import HOUR_S, Household, household_in
from birdbell.live.cameras import real_cameras
from birdbell.live.ledger import LATE_AFTER_S, interval_of, latest_arrivals
from birdbell.live.outbox import Letter, post_alert
from birdbell.live.recording import activity_of
from birdbell.live.records import Activity, Camera, Sighting, sortable
from birdbell.live.summaries import sheet_of, tally_sheet, visits_between, visits_numbered
from birdbell.storage.store import Transaction

SILENCE_S, SILENT_INTERVALS = 300.0, 5
SHORTEST_RINGING_SHOOT_S = 600.0  # a motion-triggered camera stops after every burst; that is no news
BACKLOG_SETTLES_S = 45.0
LONGEST_BACKLOG_WAIT_S = 900.0


def end_silent_shoot(transaction: Transaction, camera: Camera, now: float) -> None:
    activity = activity_of(transaction, camera.id)
    if (began_at := activity.shoot_began_at) is None:
        return
    arrivals = latest_arrivals(transaction, camera.id)
    last_at = max(began_at, arrivals[0].offered_at) if arrivals else began_at
    ended_at = last_at + max(SILENCE_S, SILENT_INTERVALS * interval_of(arrivals))
    if now < ended_at:
        return
    earliest = began_at - LATE_AFTER_S  # the first photo to be judged need not be the first one taken
    household, visits = household_in(transaction), visits_between(transaction, camera.id, earliest, now)
    html = captions.shoot_ended(camera.name, *_moments(household, now, began_at, last_at), len(visits))
    is_news = now - ended_at < HOUR_S  # not so when `watch` is started again the next morning
    sheet = sheet_of(html, visits, ring=is_news and last_at - began_at >= SHORTEST_RINGING_SHOOT_S)
    transaction.put(replace(activity, shoot_began_at=None))
    transaction.put(Letter(f"ended/{camera.id}/{sortable(now)}", sheet, now))


def summarise_backlog(transaction: Transaction, camera: Camera, now: float) -> None:
    activity = activity_of(transaction, camera.id)
    if not activity.backlog:
        return
    transaction.prefetch(Sighting.key_of(camera.id, visit) for visit in activity.backlog)
    sightings = list(
        filter(None, (transaction.get(Sighting, camera.id, visit) for visit in activity.backlog))
    )
    arrivals = latest_arrivals(transaction, camera.id)
    signs_of_more = [each.offered_at for each in arrivals if each.offered_at - each.at > LATE_AFTER_S]
    signs_of_more += [each.updated_at for each in sightings if each.late]
    settled = now - max(signs_of_more, default=0.0) >= BACKLOG_SETTLES_S
    if not settled and now - activity.backlog_since < LONGEST_BACKLOG_WAIT_S:
        return
    transaction.put(replace(activity, backlog=()))
    untold = [each for each in sightings if each.late and each.counts]
    if len(untold) == 1:
        post_alert(transaction, replace(untold[0], late=False), now)
    elif untold:
        span = min(each.visit.first_at for each in untold), max(each.visit.last_at for each in untold)
        html = captions.backlog(camera.name, *_moments(household_in(transaction), now, *span), len(untold))
        transaction.put(
            Letter(f"backlog/{camera.id}/{sortable(now)}", sheet_of(html, untold, ring=True), now)
        )


def post_digest(transaction: Transaction, now: float) -> None:
    """It counts the visits that have come in since the last one, so that each is in exactly one."""
    household = household_in(transaction)
    if (
        not household.digest_time
        or (end := household.latest(household.digest_time, now)) <= household.digested_until
    ):
        return
    cameras, digested = real_cameras(transaction), household.digested_visits
    transaction.prefetch(Activity.key_of(camera.id) for camera in cameras)
    opened = {camera.id: activity_of(transaction, camera.id).visits_opened for camera in cameras}
    if not household.digested_until:  # nothing was watched before this
        transaction.put(replace(household, digested_until=end, digested_visits={}))
        return
    transaction.put(replace(household, digested_until=end, digested_visits=(digested or {}) | opened))
    begin = max(household.digested_until, (household.local(end) - timedelta(days=2)).timestamp())
    visits = {}
    for camera in cameras:
        if digested is None:  # the digest has been off, or has not yet kept count
            found = visits_between(transaction, camera.id, begin, now)
        else:
            found = visits_numbered(transaction, camera.id, digested.get(camera.id, 0), opened[camera.id])
        if found or any(each.offered_at >= begin for each in latest_arrivals(transaction, camera.id, 1)):
            visits[camera.name] = found
    sheet = tally_sheet(f"{household.local(end):%A}'s digest", visits)
    if sheet.visits or (visits and now - end < LONGEST_BACKLOG_WAIT_S):
        transaction.put(Letter(f"digest/{sortable(end)}", sheet, now))


def _moments(household: Household, now: float, first: float, last: float) -> tuple[str, str]:
    today = household.local(now)
    return captions.moment(household.local(first), today), captions.moment(household.local(last), today)
