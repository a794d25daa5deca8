"""Numbers, spans of time and file names as people read them."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun_for(number, noun)}"


def noun_for(number: int, noun: str) -> str:
    return noun if number == 1 else f"{noun}s"


def either(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24} days"
    if hours:
        return f"{hours} h {minutes} min" if minutes else f"{hours} h"
    if minutes:
        return f"{minutes} min {rest} s" if rest else f"{minutes} min"
    return f"{rest} s"


def printable(text: str) -> str:
    """A file name may hold bytes that are not text; no encoder accepts those."""
    return text.encode(errors="replace").decode()
