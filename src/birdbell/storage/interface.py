"""What the live service asks of storage: a table with conditional commits, photos, backgrounds and models."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

MOST_CHANGES = 100  # in one commit; DynamoDB's limit


class ConflictError(Exception):
    """Someone else wrote first. Read again and decide again."""


class Key(NamedTuple):
    partition: str
    sort: str


class Item(NamedTuple):
    key: Key
    body: str
    revision: str  # random, so that a deleted and rewritten item is never taken for the old one
    expires_at: float | None = None  # storage may drop it any time after this


class Change(NamedTuple):
    key: Key
    expected: str | None  # the revision that must still be stored; None where nothing may be
    item: Item | None  # None deletes


class Table(Protocol):
    """Every read sees every commit that finished before it."""

    def get(self, keys: Sequence[Key]) -> dict[Key, Item]: ...

    def query(
        self, partition: str, first: str, last: str, limit: int | None, backwards: bool
    ) -> Iterator[Item]:
        """Items whose sort key lies from `first` to `last`, both included."""

    def commit(self, changes: Sequence[Change]) -> None:
        """Apply all or none. Raises ConflictError."""


class Stamp(NamedTuple):
    """What the uploader knew about a photo."""

    at: float  # when it was taken, by the server's clock
    age_s: float  # how old it was when it was offered
    reduced: bool = False  # a downsized copy


class StoredPhoto(NamedTuple):
    data: bytes
    stamp: Stamp


class StoredBackground(NamedTuple):
    data: bytes
    revision: str


class Objects(Protocol):
    def read_photo(self, key: str) -> StoredPhoto | None:
        """None if it is not there. Raises BadPhotoError for one past the size limit, without loading it."""

    def has_photo(self, key: str) -> bool: ...

    def release_photos(self, keys: Sequence[str]) -> None:
        """Stop holding these: delete uploaded copies, and only forget files in a user's own folder."""

    def model_file(self, key: str) -> AbstractContextManager[Path]:
        """A classifier's graph, as a file on this machine until the block ends."""

    def read_background(self, camera: str) -> StoredBackground | None: ...

    def write_background(self, camera: str, data: bytes, expected: str | None) -> None:
        """Raises ConflictError unless `expected` is the stored revision, or None and there is none."""
