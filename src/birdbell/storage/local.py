"""The table and the backgrounds in one SQLite file. Photos stay where the user keeps them."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from birdbell.photos.files import read_photo
from birdbell.storage.interface import Change, ConflictError, Item, Key, Stamp, StoredBackground, StoredPhoto
from birdbell.storage.sqlite import Database

VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS items (
    partition TEXT, sort TEXT, body TEXT, revision TEXT, expires_at REAL, PRIMARY KEY (partition, sort)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS items_by_expiry ON items (expires_at) WHERE expires_at IS NOT NULL;
CREATE TABLE IF NOT EXISTS photos (key TEXT PRIMARY KEY, path BLOB, size INTEGER, at REAL, age_s REAL);
CREATE TABLE IF NOT EXISTS backgrounds (camera TEXT PRIMARY KEY, data BLOB, revision TEXT)
"""


def open_local(path: Path) -> tuple["LocalTable", "LocalObjects"]:
    database = Database(path, SCHEMA, VERSION)
    return LocalTable(database), LocalObjects(database)


class LocalTable:
    def __init__(self, database: Database) -> None:
        self.database = database

    def get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        return {key: item for key in keys for item in self.query(*key, key.sort, 1, False)}

    def query(
        self, partition: str, first: str, last: str, limit: int | None, backwards: bool
    ) -> Iterator[Item]:
        rows = self.database.run(
            "SELECT sort, body, revision, expires_at FROM items WHERE partition = ? AND sort BETWEEN ? AND ?"
            f" ORDER BY sort {'DESC' if backwards else 'ASC'} LIMIT ?",
            (partition, first, last, -1 if limit is None else limit),
        )
        return (Item(Key(partition, sort), *rest) for sort, *rest in rows)

    def commit(self, changes: Sequence[Change]) -> None:
        with self.database.transaction():
            for key, expected, item in changes:
                stored = self.get([key]).get(key)
                if (stored.revision if stored else None) != expected:
                    raise ConflictError
                if item:
                    self.database.run("REPLACE INTO items VALUES (?, ?, ?, ?, ?)", (*key, *item[1:]))
                else:
                    self.database.run("DELETE FROM items WHERE partition = ? AND sort = ?", key)

    def drop_expired(self, now: float) -> None:
        self.database.run("DELETE FROM items WHERE expires_at < ?", (now,))


class LocalObjects:
    def __init__(self, database: Database) -> None:
        self.database = database

    def link_photo(self, key: str, path: Path, size: int, stamp: Stamp) -> None:
        """The local counterpart of an upload: the first stamp stands."""
        values = (key, os.fsencode(path), size, stamp.at, stamp.age_s)
        self.database.run("INSERT OR IGNORE INTO photos VALUES (?, ?, ?, ?, ?)", values)

    def read_photo(self, key: str) -> StoredPhoto | None:
        linked = self._linked(key)
        return StoredPhoto(read_photo(linked[0]), linked[1]) if linked else None

    def has_photo(self, key: str) -> bool:
        return self._linked(key) is not None

    def release_photos(self, keys: Sequence[str]) -> None:
        with self.database.transaction():
            for key in keys:
                self.database.run("DELETE FROM photos WHERE key = ?", (key,))

    def model_file(self, key: str) -> AbstractContextManager[Path]:
        return nullcontext(Path(key))

    def read_background(self, camera: str) -> StoredBackground | None:
        rows = self.database.run("SELECT data, revision FROM backgrounds WHERE camera = ?", (camera,))
        return StoredBackground(*rows[0]) if rows else None

    def write_background(self, camera: str, data: bytes, expected: str | None) -> None:
        with self.database.transaction():
            rows = self.database.run("SELECT revision FROM backgrounds WHERE camera = ?", (camera,))
            if (rows[0][0] if rows else None) != expected:
                raise ConflictError
            self.database.run(
                "REPLACE INTO backgrounds VALUES (?, ?, ?)", (camera, data, secrets.token_hex(6))
            )

    def _linked(self, key: str) -> tuple[Path, Stamp] | None:
        """None also when the user has moved the file, or another photo has taken its name."""
        for name, size, at, age_s in self.database.run(
            "SELECT path, size, at, age_s FROM photos WHERE key = ?", (key,)
        ):
            path = Path(os.fsdecode(name))
            if path.is_file() and path.stat().st_size == size:
                return path, Stamp(at, age_s)
        return None
