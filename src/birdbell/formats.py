"""Stored formats carry a version, and one from a newer Birdbell is refused by name."""

from pathlib import Path
from typing import TypeVar

import msgspec

from birdbell.errors import BirdbellError

Record = TypeVar("Record")


class _Versioned(msgspec.Struct):
    format: int


def check_version(found: int, newest: int, what: object, error: type[BirdbellError] = BirdbellError) -> None:
    if found > newest:
        raise error(f"{what} was written by a newer Birdbell: upgrade to read it")


def read_versioned(path: Path, kind: type[Record], newest: int) -> Record:
    """A JSON file with a `format`, which is checked first: a newer one may differ in everything else."""
    data = path.read_bytes()
    check_version(msgspec.json.decode(data, type=_Versioned).format, newest, path)
    return msgspec.json.decode(data, type=kind)
