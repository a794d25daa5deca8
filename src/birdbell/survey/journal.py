"""What was found in each photo, saved as it comes, so that no photo is searched twice."""

import csv
import hashlib
import os
import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import chain
from pathlib import Path

import msgspec

from birdbell.outputs import replacing
from birdbell.photos.boxes import Box
from birdbell.spreadsheets import as_text
from birdbell.survey.strip.reading import Reading

FINISHED, PARTIAL = "findings.jsonl", "photos.partial.csv"


class Finding(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Before any threshold or clock correction. Its format's version is in survey.json."""

    file: str
    size: int = 0
    modified: float = 0.0
    digest: str = ""
    exif_time: datetime | None = None
    strip: Reading = msgspec.field(default_factory=Reading)
    boxes: tuple[tuple[Box, float, float], ...] = ()  # with the detection and hummingbird confidences
    error: str | None = None


_DECODER = msgspec.json.Decoder(Finding)


class Findings:
    """Each file's latest finding, and every photo that was ever searched: cards reuse their file names.

    They lie in a temporary database, so that memory does not grow with the survey.
    """

    def __init__(self) -> None:
        self._database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE files (file TEXT PRIMARY KEY, digest TEXT, record BLOB);
            CREATE TABLE photos (digest TEXT PRIMARY KEY, size INTEGER, record BLOB);
            CREATE INDEX sizes ON photos (size);
            BEGIN;
        """)

    def add(self, finding: Finding) -> None:
        record, digest = msgspec.json.encode(finding), "" if finding.error else finding.digest
        self._database.execute("REPLACE INTO files VALUES (?, ?, ?)", (finding.file, digest, record))
        if digest:
            self._database.execute("REPLACE INTO photos VALUES (?, ?, ?)", (digest, finding.size, record))

    def of(self, file: str) -> Finding | None:
        return self._one("SELECT record FROM files WHERE file = ?", file)

    def with_digest(self, digest: str) -> Finding | None:
        return self._one("SELECT record FROM photos WHERE digest = ?", digest)

    def has_size(self, size: int) -> bool:
        return bool(self._one("SELECT record FROM photos WHERE size = ? LIMIT 1", size))

    def files(self) -> Iterator[str]:
        return (file for (file,) in self._database.execute("SELECT file FROM files ORDER BY file"))

    def records(self) -> Iterator[bytes]:
        """In such an order that adding them again gives the same."""
        for query in (
            "SELECT record FROM photos WHERE digest NOT IN (SELECT digest FROM files) ORDER BY digest",
            "SELECT record FROM files ORDER BY file",
        ):
            yield from (record for (record,) in self._database.execute(query))

    def _one(self, query: str, key: str | int) -> Finding | None:
        row = self._database.execute(query, (key,)).fetchone()
        return _DECODER.decode(row[0]) if row else None


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def load_findings(out: Path) -> Findings:
    """A row that a crash cut short is passed over, and its photo done again."""
    journalled = (cells[-1] for line in _lines(out / PARTIAL) for cells in csv.reader([line]) if cells)
    findings = Findings()
    for record in chain(_lines(out / FINISHED), journalled):
        with suppress(msgspec.DecodeError):
            findings.add(_DECODER.decode(record))
    return findings


def save_findings(out: Path, findings: Findings) -> None:
    with replacing(out / FINISHED) as scratch, scratch.open("wb") as file:
        file.writelines(record + b"\n" for record in findings.records())
        file.flush()
        os.fsync(file.fileno())  # days of work, and its other copy is about to go


def is_unfinished(out: Path) -> bool:
    """The journal goes last, once every table is written."""
    return (out / PARTIAL).exists()


@contextmanager
def journal(out: Path) -> Iterator[Callable[[Finding], None]]:
    """Yields a function that adds one row and hands it to the system at once."""
    with (out / PARTIAL).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["file", "best_confidence", "error", "record"])

        def add(finding: Finding) -> None:
            best = max((confidence for _, confidence, _ in finding.boxes), default=None)
            name, error = (as_text(" ".join(text.split())) for text in (finding.file, finding.error or ""))
            writer.writerow([name, best, error, msgspec.json.encode(finding).decode()])
            file.flush()

        yield add


def _lines(path: Path) -> Iterator[str]:
    if path.exists():
        with path.open(encoding="utf-8", errors="replace") as file:
            yield from (line.replace("\0", "") for line in file)  # a power cut can leave zeros
