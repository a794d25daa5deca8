"""Dates as spreadsheets rewrite them. Day or month first is settled by the whole table, never guessed."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal

from dateutil import parser

from birdbell.survey.tables.sheet import Row

DateOrder = Literal["day-first", "month-first"]
_EXAMPLE = "is not a date such as 2026-06-14 or 2026-06-14T07:05:00"
_NUMERIC = re.compile(r"([0-9]{1,2})[./-]\s?([0-9]{1,2})[./-]\s?(?:[0-9]{4}|[0-9]{2})(?![0-9])")
_SERIAL = re.compile(r"[3-7][0-9]{4}(?:[.,][0-9]+)?")  # a spreadsheet's own count of days, 1982 to 2119
_DAY_AND_CLOCK = re.compile(
    r"([0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{1,4})"
    r" ([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?(?: ([AP])M)?"
)
_SERIAL_ZERO = datetime(1899, 12, 30)


def readings(text: str) -> dict[DateOrder, datetime]:
    """What the text says under each order of day and month that it can be read in."""
    # A table has many times but few days, and a day takes fifty times as long to read.
    if (parts := _DAY_AND_CLOCK.fullmatch(text)) and not (parts[5] and int(parts[2]) > 12):
        hour = int(parts[2]) % 12 + 12 * (parts[5] == "P") if parts[5] else int(parts[2])
        clock = timedelta(0, 3600 * hour + 60 * int(parts[3]) + int(parts[4] or 0))
        return {order: day + clock for order, day in _readings(parts[1]).items()}
    return _readings(text)


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[DateOrder, datetime]:
    if not (numeric := _NUMERIC.match(text)):
        return dict.fromkeys(("day-first", "month-first"), _parse(text, False))
    possible: dict[DateOrder, bool] = {
        "day-first": int(numeric[2]) <= 12,
        "month-first": int(numeric[1]) <= 12,
    }
    if not any(possible.values()):
        raise ValueError(_EXAMPLE)
    return {order: _parse(text, order == "day-first") for order, fits in possible.items() if fits}


def has_time(text: str) -> bool:
    return (
        bool(re.search(r"[0-9]:[0-9]|[0-9]\s*[ap]m", text.lower()))
        or _parse(text, False).time() != datetime.min.time()
    )


def has_seconds(text: str) -> bool:
    return bool(re.search(r"[0-9]:[0-9]{2}:[0-9]", text) or _SERIAL.fullmatch(text))


def order_of(cells: Iterable[tuple[Row, str]], given: DateOrder | None) -> DateOrder:
    """The one order in which all these cells (a row and a column each) can be read."""
    orders: set[DateOrder] = {given} if given else {"day-first", "month-first"}
    doubtful = None
    for row, column in cells:
        if not (read := row.get(column, readings)):
            continue
        if not orders & read.keys():
            raise row.error(column, f"{row.text(column)!r} is not {orders.pop()}, as other dates here are")
        orders &= read.keys()
        if not doubtful and len(set(read.values())) > 1:
            doubtful = row, column
    if doubtful and len(orders) > 1:
        row, column = doubtful
        advice = "write dates as 2026-06-14, or pass --date-order"
        raise row.error(column, f"{row.text(column)!r} could be day or month first: {advice}")
    return min(orders)


def _parse(text: str, day_first: bool) -> datetime:
    """The clock's own reading: any zone is dropped, never applied."""
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        try:
            exif_mended = re.sub(r"^([0-9]{4}):([0-9]{2}):", r"\1-\2-", text)
            defaults = datetime(2000, 1, 1), datetime(2004, 3, 2)
            moment, other = (
                parser.parse(exif_mended, default=each, dayfirst=day_first, ignoretz=True)
                for each in defaults
            )
        except (ValueError, OverflowError):
            raise ValueError(_EXAMPLE) from None
        if moment != other:
            raise ValueError("lacks its year, month or day") from None
    if not 1900 <= moment.year <= 2200:
        raise ValueError(_EXAMPLE)
    return moment.replace(tzinfo=None, microsecond=0)
