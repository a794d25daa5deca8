"""The words of every message, as Telegram HTML. Whatever a user named is escaped here."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from html import escape

from birdbell.alerts.visits import Visit
from birdbell.naming.records import BIRD, MAMMAL, Name
from birdbell.wording import count, duration

LONGEST_FILE_NAME = 120
MOST_CAMERAS_LISTED, MOST_KINDS_LISTED = 8, 8  # a caption holds 1,024 characters


def bold(text: str) -> str:
    return f"<b>{escape(text, quote=False)}</b>"


def code(text: str) -> str:
    """Telegram makes no link, command or mention out of what is in code."""
    half = LONGEST_FILE_NAME // 2
    shown = text if len(text) <= LONGEST_FILE_NAME else f"{text[:half]}…{text[-half:]}"
    return f"<code>{escape(shown, quote=False)}</code>"


def moment(local: datetime, today: datetime, seconds: bool = False) -> str:
    time = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    return time if local.date() == today.date() else f"{local.day} {local:%b} {time}"


def visit(
    camera: str, began: str, seen: Visit, file_name: str, dismissed: bool, name: Name | None, silent: bool
) -> str:
    lines = [f"{'Not an animal' if dismissed else _visitor(name)} at {bold(camera)}, {began}"]
    if seen.photos > 1:
        lines.append(f"Stayed {duration(seen.last_at - seen.first_at)} · {count(seen.photos, 'photo')}")
    if silent and not dismissed:
        lines.append("🔕 This kind is silenced")
    return "\n".join([*lines, code(file_name)])


def user_text(text: str) -> str:
    """Plain, unless Telegram could make a link, a command or a mention of it."""
    return code(text) if any(mark in text for mark in "./@#$") else escape(text, quote=False)


def shoot_began(camera: str, file_name: str) -> str:
    return f"{bold(camera)} has started. This is its view.\n{code(file_name)}"


def shoot_ended(camera: str, began: str, ended: str, visits: int) -> str:
    return f"{bold(camera)} has stopped: its last photo came at {ended}.\n{_visits(visits)} since {began}."


def backlog(camera: str, began: str, ended: str, visits: int) -> str:
    return f"Late photos from {bold(camera)} show {count(visits, 'visit')}, {began} to {ended}."


def tally(heading: str, visits_by_camera: Mapping[str, int], names: Iterable[Name | None]) -> str:
    lines = [f"{bold(heading)}: {_visits(sum(visits_by_camera.values())).lower()}", *_kinds(names)]
    if len(visits_by_camera) > 1:
        busiest = sorted(visits_by_camera.items(), key=lambda pair: -pair[1])[:MOST_CAMERAS_LISTED]
        lines += [f"{bold(name)}: {number:,}" for name, number in busiest]
    return "\n".join(lines)


def photo_failed(camera: str, file_name: str, reason: str) -> str:
    return (
        f"A photo from {bold(camera)} could not be checked for animals: {escape(reason[:300], quote=False)}."
        f"\n{code(file_name)}"
    )


def original(file_name: str, reduced: bool, too_large: bool) -> str:
    if too_large:
        return f"{code(file_name)} is too large for Telegram (over 50 MB). {code('birdbell export')} gets it."
    if reduced:
        return (
            f"{code(file_name)} was uploaded as a reduced copy. The full photo is on the phone or the card."
        )
    return code(file_name)


def photo_gone(file_name: str) -> str:
    return f"{code(file_name)} has been moved or deleted."


def _visitor(name: Name | None) -> str:
    if not name:
        return "🐦 Visitor"
    has_article = name.sure and (name.group == MAMMAL or (name.group, name.kind) == (BIRD, BIRD))
    article = "An" if name.kind[0].lower() in "aeiou" else "A"
    words = f"{article} {user_text(name.kind)}" if has_article else user_text(name.text)
    return f"{'🐾' if name.group == MAMMAL else '🐦'} {words}"


def _kinds(names: Iterable[Name | None]) -> list[str]:
    """One line, or none if no visit has a name."""
    kinds = Counter(name.text if name else "" for name in names)
    unnamed, listed = kinds.pop("", 0), kinds.most_common(MOST_KINDS_LISTED)
    rest = {"other kinds": kinds.total() - sum(number for _, number in listed), "not named": unnamed}
    parts = [f"{user_text(kind)} {number:,}" for kind, number in [*listed, *rest.items()] if number]
    return [" · ".join(parts)] if kinds else []


def _visits(number: int) -> str:
    return count(number, "visit") if number else "No visits"
