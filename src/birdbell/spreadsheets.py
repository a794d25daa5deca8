"""CSV that spreadsheets open as written. It is made by columns, which is four times as fast as by rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from birdbell.outputs import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_QUOTED = (",", '"', "\r", "\n")
_ROWS_AT_ONCE = 1000
Item = TypeVar("Item")
Columns = Mapping[str, Sequence[Any]]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_columns(path, rows, lambda some: {name: [row[n] for row in some] for n, name in enumerate(columns)})


def write_columns(path: Path, items: Iterable[Item], columns_of: Callable[[list[Item]], Columns]) -> None:
    """A row for each item. `columns_of` gives each column's name, and its cells for a few of the items."""
    left = iter(items)
    # Excel takes a file without a byte-order mark for its local code page.
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        file.write(",".join(map(_cell, columns_of([]))) + "\r\n")
        while some := list(islice(left, _ROWS_AT_ONCE)):
            rows = zip(*map(_cells, columns_of(some).values()), strict=True)
            file.write("\r\n".join(map(",".join, rows)) + "\r\n")


def as_text(cell: object) -> object:
    """A leading apostrophe keeps a file named `=1+1.jpg` from running as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _cells(column: Sequence[Any]) -> Iterable[str]:
    try:
        text = "\0" + "\0".join(column)
    except TypeError:
        if set(map(type, column)) <= {int, float, type(None)}:  # JSON spells them five times as fast as `str`
            return msgspec.json.encode(column)[1:-1].decode().replace("null", "").split(",")
        return map(_cell, column)
    is_formula = any(start in text and f"\0{start}" in text for start in _FORMULA_STARTS)
    return map(_cell, column) if is_formula or any(mark in text for mark in _QUOTED) else column


def _cell(value: object) -> str:
    text = "" if value is None else str(as_text(value))
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in _QUOTED) else text
