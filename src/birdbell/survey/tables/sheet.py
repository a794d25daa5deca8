"""Read a CSV file as people and spreadsheets save it, and name the line and column of anything wrong."""

import csv
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from birdbell.errors import BirdbellError
from birdbell.survey.tables.cells import fraction

LINES_ABOVE_HEADER = 30
_ROWS_AT_ONCE = 250  # so few that they stay in the processor's cache
_MISSING = frozenset({"NA", "N/A", "n/a", "NaN", "nan"})  # as R and pandas write an empty cell
Value = TypeVar("Value")


class TableError(BirdbellError):
    """A table that cannot be read without guessing."""


class Row(NamedTuple):
    path: Path
    line: int
    cells: Mapping[str, str]

    def text(self, column: str) -> str:
        return _text(column, self.cells.get(column, ""))

    def get(self, column: str, parse: Callable[[str], Value]) -> Value | None:
        """None for an empty cell. `parse` raises ValueError with what the cell should be."""
        if not (text := self.text(column)):
            return None
        try:
            return parse(text)
        except ValueError as error:
            raise self.error(column, f"{text!r} {error}") from None

    def need(self, column: str, parse: Callable[[str], Value]) -> Value:
        if (value := self.get(column, parse)) is None:
            raise self.error(column, "the cell is empty")
        return value

    def error(self, column: str, problem: str) -> TableError:
        return TableError(f"{self.path}, line {self.line}, column {column}: {problem}")


class _Parsed(dict[str, Any]):
    """A table repeats itself, so each spelling is parsed once, and its value stored once."""

    def __init__(self, column: str, parse: Callable[[str], object]) -> None:
        self._column, self._parse = column, parse

    def __missing__(self, cell: str) -> object:
        self[cell] = value = self._parse(text) if (text := _text(self._column, cell)) else None
        return value


class Block(NamedTuple):
    """Some rows, read a column at a time. Each method gives what `Row`'s would for every row."""

    path: Path
    lines: Sequence[int]
    cells: Mapping[str, Sequence[str]]
    parsed: dict[tuple[str, object], _Parsed]  # shared by the table's blocks

    def texts(self, column: str) -> list[str]:
        """For a column whose cells seldom repeat."""
        texts = list(map(str.strip, self._cells(column)))
        is_plain = "'" not in "".join(texts) and _MISSING.isdisjoint(texts)
        return texts if is_plain else list(map(partial(_text, column), texts))

    def words(self, column: str) -> list[str]:
        """As `texts`, for a column whose cells often repeat."""
        return [word or "" for word in self.get(column, str)]

    def get(self, column: str, parse: Callable[[str], Value]) -> list[Value | None]:
        parsed = self.parsed.setdefault((column, parse), _Parsed(column, parse))
        cells = self._cells(column)
        try:
            if cells[0] == cells[-1] and cells.count(cells[0]) == len(cells):
                return [parsed[cells[0]]] * len(cells)
            return list(map(parsed.__getitem__, cells))
        except ValueError:
            return [row.get(column, parse) for row in self.rows()]  # which names the line

    def fractions(self, column: str) -> Sequence[float | None]:
        """These seldom repeat, and are nearly always written plainly."""
        with suppress(ValueError):
            values = list(map(float, self._cells(column)))
            if min(values) >= 0 and max(values) <= 1 and not math.isnan(sum(values)):
                return values
        return self.get(column, fraction)

    def need(self, column: str, parse: Callable[[str], Value]) -> list[Value]:
        if None in (values := self.get(column, parse)):
            self.row(values.index(None)).need(column, parse)
        return cast(list[Value], values)

    def row(self, place: int, *only: str) -> Row:
        names = [name for name in only or self.cells if name in self.cells]
        return Row(self.path, self.lines[place], {name: self.cells[name][place] for name in names})

    def rows(self) -> Iterator[Row]:
        return map(self.row, range(len(self.lines)))

    def _cells(self, column: str) -> Sequence[str]:
        return self.cells.get(column) or [""] * len(self.lines)


def read_rows(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    return (row for block in read_blocks(path, required, optional) for row in block.rows())


def read_blocks(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Block]:
    """Rows below the header, less empty ones. Column names are lower-case, with underscores.

    Give `optional` for a table that people type, where a misspelt column would otherwise be ignored.
    """
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            skipped, separator, columns = _find_header(path, list(islice(file, LINES_ABOVE_HEADER)), required)
            _check_names(path, columns, optional)
            file.seek(0)
            below, line = islice(file, skipped, None), skipped
            parsed: dict[tuple[str, object], _Parsed] = {}
            while some := list(islice(below, _ROWS_AT_ONCE)):
                numbers: Sequence[int] = range(line + 1, line + len(some) + 1)
                if cells := _plain_columns(some, separator, len(columns)):
                    line += len(some)
                else:
                    rows, line = _rows_of(path, some, below, line, separator, len(columns))
                    numbers, cells = list(rows), list(zip(*rows.values(), strict=True))
                if cells:
                    yield Block(path, numbers, dict(zip(columns, cells, strict=True)), parsed)
    except FileNotFoundError:
        raise TableError(f"{path} does not exist") from None
    except UnicodeDecodeError:
        raise TableError(f'{path} is not UTF-8 text: save it as "CSV UTF-8"') from None
    except csv.Error as error:
        raise TableError(f"{path} is not a CSV file: {error}") from None


def _plain_columns(lines: list[str], separator: str, width: int) -> Sequence[Sequence[str]]:
    """Full rows without quotes split three times as fast as they parse. Nothing, if any row is otherwise."""
    text = separator.join(lines)
    if '"' in text or {line.count(separator) for line in lines} != {width - 1}:
        return []
    cells = text.split(separator)  # a row's last cell keeps its line end, which goes when it is stripped
    columns = [cells[place::width] for place in range(width)]
    return columns if all(map(str.strip, columns[0])) else []


def _rows_of(
    path: Path, lines: list[str], more: Iterator[str], before: int, separator: str, width: int
) -> tuple[dict[int, list[str]], int]:
    """By line number, with a cell for every column, and the last line read: a quoted cell may run on."""
    reader, rows = csv.reader(chain(lines, more), delimiter=separator, skipinitialspace=True), {}
    while reader.line_num < len(lines):
        cells, line = next(reader), before + reader.line_num
        if len(cells) > width and "".join(cells[width:]).strip():
            advice = f"quote any that hold {separator!r}"
            raise TableError(f"{path}, line {line}: more cells than columns; {advice}")
        if "".join(cells).strip():
            rows[line] = cells if len(cells) == width else (cells + [""] * width)[:width]
    return rows, before + reader.line_num


def _text(column: str, cell: str) -> str:
    if (cell := cell.strip()) in _MISSING and column not in ("camera", "folder"):
        return ""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _find_header(path: Path, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The lines up to and with the header, the separator and the columns."""
    missing = list(required)
    for number, line in enumerate(lines, 1):
        for separator in sorted(",;\t|", key=line.count, reverse=True):
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            columns = [re.sub(r"[\s_-]+", "_", name.strip().lower()) for name in names]
            if not (absent := [name for name in required if name not in columns]):
                return number, separator, columns
            missing = min(missing, absent, key=len)
    raise TableError(f"{path} has no column named {', '.join(missing)}")


def _check_names(path: Path, columns: list[str], optional: Sequence[str]) -> None:
    for name in filter(None, columns):
        if columns.count(name) > 1:
            raise TableError(f"{path} has two columns named {name}")
        absent = [each for each in optional if each not in columns]
        meant = [each for each in absent if each in name.split("_")] or get_close_matches(
            name, absent, 1, 0.55
        )
        if name not in optional and meant:
            raise TableError(f"{path} has a column named {name}: if it is {meant[0]}, call it that")
