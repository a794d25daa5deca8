"""Spans and times of day, as people type them."""

import re
from datetime import time

from birdbell.spans import span

LONGEST_MUTE_S = 30 * 86_400
_CLOCK = r"([0-9]{1,2})(?:[:.h]?([0-9]{2})|h)?\s*(?:([ap])\.?m\.?)?"


def span_in(text: str) -> float | None:
    """Seconds in "2h", "90 min" or "1h 30m". A bare number is ambiguous and gives None, as does "7:30"."""
    try:
        seconds = 0.0 if ":" in text else span(text.strip()).total_seconds()
    except ValueError:
        return None
    return seconds if 0 < seconds <= LONGEST_MUTE_S else None


def time_in(text: str) -> time | None:
    """The time of day in "20", "20:30", "8pm" or "8.30 pm"."""
    if not (match := re.fullmatch(_CLOCK, text.strip().lower())):
        return None
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    if minute > 59 or not (1 <= hour <= 12 if half else hour < 24 or (hour, minute) == (24, 0)):
        return None
    return time(hour % 12 + 12 * (half == "p") if half else hour % 24, minute)


def hours_in(text: str) -> tuple[time, time] | None:
    """The two ends of "22-7" or "10pm to 6:30am"."""
    match [time_in(part) for part in re.split(r"-|\u2013|\u2014|\bto\b", text.lower())]:
        case [time() as begin, time() as end] if begin != end:
            return begin, end
    return None
