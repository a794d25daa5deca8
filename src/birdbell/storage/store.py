"""Typed records on top of a table, changed in optimistic transactions."""

import logging
import random
import secrets
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, TypeVar

import msgspec

from birdbell.clock import Clock
from birdbell.errors import BirdbellError
from birdbell.formats import check_version
from birdbell.storage.interface import Change, ConflictError, Item, Key, Objects, Table

FORMAT = 1
MOST_TRIES = 16
_LOWEST, _HIGHEST = " ", "~"  # every sort key is printable ASCII between these

log = logging.getLogger(__name__)


class UnreadableRecordError(BirdbellError):
    """A record that is damaged, or was written by a newer Birdbell."""


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: ClassVar[str]

    @property
    def address(self) -> tuple[str, ...]:
        """Its scope within the kind, if it has one, then its sort key."""
        raise NotImplementedError

    @property
    def expires_at(self) -> float | None:
        return None

    @classmethod
    def key_of(cls, *address: str) -> Key:
        return Key("#".join((cls.kind, *address[:-1])), address[-1])


R = TypeVar("R", bound=Record)
Result = TypeVar("Result")


class Transaction:
    """Remembers the revision of all that it reads; the commit fails if any that it changes has moved on."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._read: dict[Key, Item | None] = {}
        self._changes: dict[Key, Change] = {}

    def prefetch(self, keys: Iterable[Key]) -> None:
        """Read in one request what later calls to `get` will ask for."""
        if missing := [key for key in keys if key not in self._read]:
            found = self._table.get(missing)
            self._read.update((key, found.get(key)) for key in missing)

    def get(self, kind: type[R], *address: str) -> R | None:
        key = kind.key_of(*address)
        self.prefetch([key])
        item = self._changes[key].item if key in self._changes else self._read[key]
        return _decode(kind, item) if item else None

    def query(
        self,
        kind: type[R],
        *scope: str,
        first: str = _LOWEST,
        last: str = _HIGHEST,
        limit: int | None = None,
        backwards: bool = False,
    ) -> Iterator[R]:
        for item in self._table.query(kind.key_of(*scope, "").partition, first, last, limit, backwards):
            self._read.setdefault(item.key, item)
            try:
                yield _decode(kind, item)
            except UnreadableRecordError as error:  # one bad record must not block the others
                log.error("Passing over a record: %s", error)

    def put(self, record: Record) -> None:
        """Replace what this transaction read at that address; if it read nothing, there must be nothing."""
        key = record.key_of(*record.address)
        body = msgspec.json.encode((FORMAT, record)).decode()
        self._change(key, Item(key, body, secrets.token_hex(6), record.expires_at))

    def delete(self, record: Record) -> None:
        self._change(record.key_of(*record.address), None)

    def commit(self) -> None:
        if self._changes:
            self._table.commit(list(self._changes.values()))

    def _change(self, key: Key, item: Item | None) -> None:
        read = self._read.get(key)
        self._changes[key] = Change(key, read.revision if read else None, item)


class Records:
    def __init__(self, table: Table, clock: Clock) -> None:
        self.table, self.clock = table, clock

    def read(self) -> Transaction:
        return Transaction(self.table)

    def transact(self, work: Callable[[Transaction], Result], begun: Transaction | None = None) -> Result:
        """Run `work` and commit its changes, starting over on fresh reads whenever another writer wins.

        The first try reuses the reads of `begun`.
        """
        for tries in range(1, MOST_TRIES + 1):
            transaction, begun = begun or self.read(), None
            result = work(transaction)
            try:
                transaction.commit()
            except ConflictError:
                self.clock.sleep(random.uniform(0, min(1.0, 0.015 * 2**tries)))
            else:
                return result
        raise ConflictError(f"lost to other writers {MOST_TRIES} times")

    def update(self, record: R, change: Callable[[R], R]) -> R | None:
        """Apply `change` to the latest version of a record, unless it has been deleted."""

        def work(transaction: Transaction) -> R | None:
            if latest := transaction.get(type(record), *record.address):
                transaction.put(latest := change(latest))
            return latest

        return self.transact(work)


class Store(Records):
    """The records, with the photos and backgrounds that they speak of."""

    def __init__(self, table: Table, objects: Objects, clock: Clock) -> None:
        super().__init__(table, clock)
        self.objects = objects


def _decode(kind: type[R], item: Item) -> R:
    try:
        version, body = msgspec.json.decode(item.body, type=tuple[int, msgspec.Raw])
        check_version(version, FORMAT, "/".join(item.key), UnreadableRecordError)
        return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError as error:
        raise UnreadableRecordError(f"{'/'.join(item.key)} is damaged: {error}") from error
