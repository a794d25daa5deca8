"""Spans of time, as people type them to the bot and into spreadsheets."""

import re
from datetime import timedelta

_UNITS_S = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_UNIT = "d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?"
_PART = rf"([0-9]{{1,9}}(?:[.,][0-9]{{1,2}})?)\s*({_UNIT}),?\s*"
_SPAN = re.compile(rf"([+-]?)\s*((?:{_PART})*)(?P<clock>[0-9]{{1,6}}:[0-5][0-9](?::[0-5][0-9])?)?")
LONGEST_SPAN_S = 200 * 365 * 86_400


def span(text: str) -> timedelta:
    """A signed span such as -1h, +00:30 or 9657d 02:10:00. A bare number has no unit, so only 0 is taken."""
    text = text.lower().replace("\u2212", "-").replace("\u2013", "-")
    if text == "0":
        return timedelta()
    match = _SPAN.fullmatch(text)
    if not match or not (match[2] or match["clock"]):
        raise ValueError("is not a span of time such as -1h, +00:30 or 9657d 2h")
    seconds = sum(
        float(amount.replace(",", ".")) * _UNITS_S[unit[0]] for amount, unit in re.findall(_PART, match[2])
    )
    seconds += sum(
        int(part) * unit
        for part, unit in zip((match["clock"] or "0").split(":"), (3600, 60, 1), strict=False)
    )
    if seconds > LONGEST_SPAN_S:
        raise ValueError("is longer than 200 years")
    return timedelta(seconds=round(-seconds if match[1] == "-" else seconds))
