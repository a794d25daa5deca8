"""The bot's commands. Each changes records in the transaction it is given, and returns its replies."""

from collections.abc import Callable
from datetime import time
from html import escape
from typing import get_args
from zoneinfo import available_timezones

from msgspec.structs import replace

from birdbell.alerts.captions import bold, code
from birdbell.bot.phrases import hours_in, span_in, time_in
from birdbell.bot.requests import CAMERAS_A_MESSAGE, Replies, Request, UsageError
from birdbell.bot.silencing import ring, silence
from birdbell.live.cameras import real_cameras
from birdbell.live.ledger import interval_of, judgements_of, latest_arrivals
from birdbell.live.outbox import AnySubject, Note, Snapshot
from birdbell.live.photo_keys import name_of
from birdbell.live.records import Camera
from birdbell.live.summaries import tally_sheet, visits_between
from birdbell.validated import override
from birdbell.vision.settings import Sensitivity
from birdbell.wording import duration

DEFAULT_MUTE_S = 3600
VERDICTS = {"hit": "an animal", "blank": "no animal", "warming": "not judged", "failed": "unreadable"}


def status(request: Request) -> Replies:
    parts = [_status_of(request, camera) for camera in request.cameras(request.words)]
    if request.chat.muted_until > request.now:
        parts.append(f"Muted until {request.moment(request.chat.muted_until)}.")
    starts = range(0, len(parts), CAMERAS_A_MESSAGE)
    return [Note("\n\n".join(parts[start : start + CAMERAS_A_MESSAGE])) for start in starts]


def snap(request: Request) -> Replies:
    return [_snapshot_of(request, camera) for camera in request.cameras(request.words)]


def today(request: Request) -> Replies:
    cameras = request.cameras(request.words) if request.words else real_cameras(request.transaction)
    midnight = request.household.latest(time(0), request.now)
    visits = {
        each.name: visits_between(request.transaction, each.id, midnight, request.now + 1) for each in cameras
    }
    return [tally_sheet("Today", visits)]


def mute(request: Request) -> Replies:
    if not (span_s := span_in(request.words) if request.words else DEFAULT_MUTE_S):
        raise UsageError("Say for how long, up to 30 days: /mute 2h or /mute 45m")
    request.transaction.put(replace(request.chat, muted_until=request.now + span_s))
    return [
        Note(
            f"Alerts arrive without ringing until {request.moment(request.now + span_s)}. /unmute ends that."
        )
    ]


def unmute(request: Request) -> Replies:
    request.transaction.put(replace(request.chat, muted_until=0.0))
    quiet = request.household.is_quiet(request.now)
    return [Note("Unmuted, but these are your /quiet hours." if quiet else "Alerts ring again.")]


def sensitivity(request: Request) -> Replies:
    level, _, name = request.words.partition(" ")
    if level.lower() not in get_args(Sensitivity):
        levels = [f"{bold(each.name)}: {each.config.detector.sensitivity}" for each in request.cameras()]
        how = "/sensitivity low, normal or high changes it. Add a camera's name to change only that one."
        return [Note("\n".join([*levels, how]))]
    cameras = request.cameras(name)
    for camera in cameras:
        request.transaction.put(
            replace(camera, config=override(camera.config, {"detector.sensitivity": level.lower()}))
        )
    return [Note(f"Sensitivity is now {level.lower()} for {', '.join(bold(each.name) for each in cameras)}.")]


def quiet(request: Request) -> Replies:
    hours = request.household.quiet_hours
    if request.words:
        if not (hours := hours_in(request.words)) and request.words.lower() != "off":
            raise UsageError("Give two times of day, or off: /quiet 22-7 or /quiet 9:30pm to 6am")
        request.transaction.put(replace(request.household, quiet_hours=hours))
    if not hours:
        return [Note("There are no quiet hours. /quiet 22-7 sets some.")]
    return [Note(f"Nothing rings from {hours[0]:%H:%M} to {hours[1]:%H:%M}. /quiet off ends that.")]


def digest(request: Request) -> Replies:
    clock_time = request.household.digest_time
    if request.words:
        if not (clock_time := time_in(request.words)) and request.words.lower() != "off":
            raise UsageError("Give a time of day, or off: /digest 20:00 or /digest 8pm")
        digested = request.household.digested_visits if clock_time else None
        request.transaction.put(replace(request.household, digest_time=clock_time, digested_visits=digested))
    if not clock_time:
        return [Note("There is no digest. /digest 20:00 starts it.")]
    return [Note(f"The digest comes at {clock_time:%H:%M} on days with photos. /digest off stops it.")]


def timezone(request: Request) -> Replies:
    household = request.household
    if typed := "_".join(request.words.lower().split()):
        zones = sorted(
            zone for zone in available_timezones() if typed in (zone.lower(), zone.lower().split("/")[-1])
        )
        if not zones:
            raise UsageError("Name a zone or its city: /timezone Europe/Paris or /timezone New York")
        if len({replace(household, time_zone=zone).local(request.now).utcoffset() for zone in zones}) > 1:
            raise UsageError(f"Which one? {', '.join(map(code, zones))}")
        request.transaction.put(household := replace(household, time_zone=zones[0]))
    return [
        Note(
            f"The time zone is {code(household.time_zone)}, where it is {household.local(request.now):%H:%M}."
        )
    ]


def help_(_: Request) -> Replies:
    return [Note("\n".join(f"/{name}: {about}" for name, (_, about) in COMMANDS.items()))]


COMMANDS: dict[str, tuple[Callable[[Request], Replies], str]] = {
    "status": (status, "Each camera's last photo, rate and verdict"),
    "snap": (snap, "The latest photo"),
    "today": (today, "Today's visits on one sheet"),
    "mute": (mute, "Stop ringing for a while, as in /mute 2h"),
    "unmute": (unmute, "Ring again"),
    "silence": (silence, "A kind that does not ring, as in /silence squirrel"),
    "ring": (ring, "Let a kind ring again"),
    "sensitivity": (sensitivity, "Low, normal or high"),
    "quiet": (quiet, "Hours without ringing, as in /quiet 22-7"),
    "digest": (digest, "When the evening digest comes"),
    "timezone": (timezone, "The zone that times are given in"),
    "help": (help_, "This list"),
}
MENU = [{"command": name, "description": about} for name, (_, about) in COMMANDS.items()]  # for setMyCommands


def _status_of(request: Request, camera: Camera) -> str:
    if not (arrivals := latest_arrivals(request.transaction, camera.id)):
        return f"{bold(camera.name)}\nNo photos in the last 30 days."
    last_at, interval_s = arrivals[0].offered_at, interval_of(arrivals)
    lines = [
        bold(camera.name),
        f"Last photo {duration(request.now - last_at)} ago, at {request.moment(last_at)}",
    ]
    if interval_s:
        lines.append(f"One every {duration(interval_s)}" if interval_s >= 0.75 else "Several a second")
    judged = judgements_of(request.transaction, camera.id, [each.photo for each in arrivals])
    if latest := next(filter(None, judged), None):
        reason = escape(latest.reason[:300], quote=False)
        lines.append(f"{code(name_of(latest.photo))}: {VERDICTS[latest.status]} ({reason})")
    else:
        lines.append("No verdict yet")
    return "\n".join(lines)


def _snapshot_of(request: Request, camera: Camera) -> AnySubject:
    arrivals = latest_arrivals(request.transaction, camera.id)
    judged = judgements_of(request.transaction, camera.id, [each.photo for each in arrivals])
    if not (readable := [each for each in judged if each and each.status != "failed"]):
        return Note(f"{bold(camera.name)} has no recent photo to show.")
    latest = max(readable, key=lambda each: each.at)
    return Snapshot(
        latest.photo, f"{bold(camera.name)}, {request.moment(latest.at)}\n{code(name_of(latest.photo))}"
    )
