"""Numbers and truth values, in the spellings that spreadsheets and people give them."""

import math
import re

_TRUE = {"true", "1", "yes", "y", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
_FALSE = {"false", "0", "no", "n", "falsch", "faux", "falso", "onwaar"}


def number(text: str) -> float:
    """For quantities below a thousand, where a comma can only be a decimal mark."""
    try:
        value = float(text.replace(",", ".").replace("\u2212", "-").removesuffix("%"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("is not a number")
    return value / 100 if text.endswith("%") else value


def fraction(text: str) -> float:
    if not 0 <= (value := number(text)) <= 1:
        raise ValueError("is not between 0 and 1")
    return value


def whole(text: str) -> int:
    """With or without thousands marks, or zeros after the decimal mark."""
    if text.isdecimal():
        return int(text)
    match = re.fullmatch(
        r"([+-]?(?:[0-9]+|[1-9][0-9]{0,2}(?:[,.'\s][0-9]{3})+))(?:[.,]00?)?", text.replace("\u2212", "-")
    )
    if not match:
        raise ValueError("is not a whole number")
    return int(re.sub(r"[^0-9+-]", "", match[1]))


def truth(text: str) -> bool:
    if (word := text.lower()) not in _TRUE | _FALSE:
        raise ValueError("is neither true nor false")
    return word in _TRUE
