"""Notice the photos that appear in a folder, once each is whole, across restarts."""

import os
from bisect import bisect_left, insort
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from birdbell.clock import Clock
from birdbell.errors import BadPhotoError, BirdbellError
from birdbell.photos.decode import decode_image
from birdbell.photos.files import read_photo
from birdbell.photos.lookout import COARSEST_FILE_TIME_S, MANY_PHOTOS, Lookout, State, state_of
from birdbell.storage.sqlite import Database

VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, size INTEGER, modified REAL, waiting_at REAL);
CREATE INDEX IF NOT EXISTS files_by_time ON files (modified);
CREATE TABLE IF NOT EXISTS scans (id INTEGER PRIMARY KEY, at REAL)
"""
SETTLE_S = 0.2  # unchanged for this long, a file that decodes is finished
STALLED_S = 30.0  # unchanged for this long, a file that does not decode never will
SWEEP_EVERY_S = 30.0
FRESH_S = 60.0  # on a first start, photos this new belong to the shoot in progress


class Found(NamedTuple):
    path: Path
    size: int
    modified: float
    at: float  # when it was taken, as far as this machine can tell without trusting the camera's clock


class _Growing(NamedTuple):
    found: Found
    changed_at: float
    broken: bool = False


class Feed:
    """Call `scan` often, deal with what is `waiting`, and mark each photo `done`."""

    def __init__(self, folder: Path, state: Path, clock: Clock, existing: bool = False) -> None:
        """With `existing`, photos that were in the folder before its first scan count as new too."""
        if not folder.is_dir():
            raise BirdbellError(f"{folder} is not a folder")
        self.folder, self._clock = folder.resolve(), clock
        self.waiting: dict[Path, Found] = {}  # in the order they were found
        self.left_alone = 0
        self._database = Database(state, SCHEMA, VERSION)
        self._known: dict[str, State] = {}
        self._growing: dict[str, _Growing] = {}
        self._oldest_first: list[Found] = []  # the same photos as `waiting`
        self._lookout = Lookout(self.folder, self._known)
        self.skipped = self._lookout.skipped
        self._swept_at = self._scanned_at = 0.0
        self._restore(existing)

    @property
    def settling(self) -> bool:
        """Whether some file is still being written."""
        return bool(self._growing)

    def waiting_since(self, at: float) -> Iterator[Found]:
        """The waiting photos taken then or later, oldest first. A long backlog costs nothing to pass over."""
        first = bisect_left(self._oldest_first, at, key=lambda found: found.at)
        return (self._oldest_first[place] for place in range(first, len(self._oldest_first)))

    def scan(self) -> None:
        now = self._clock.now()
        sweep = not 0 <= now - self._swept_at < SWEEP_EVERY_S * max(1, len(self._known) / MANY_PHOTOS)
        for path in self._lookout.unknown_files(sweep, now):
            self._notice(path, now)
        finished = [found for path in list(self._growing) if (found := self._finished(path, now))]
        if finished or sweep:
            with self._database.transaction():
                for found in sorted(finished, key=_in_order):
                    self._keep(found, waiting=True)
                    self._lookout.newest = str(found.path)
                self._database.run("REPLACE INTO scans VALUES (1, ?)", (now,))
        self._scanned_at, self._swept_at = now, now if sweep else self._swept_at

    def done(self, found: Found) -> None:
        if self.waiting.get(found.path) == found:
            self._keep(found, waiting=False)

    def close(self) -> None:
        self._database.close()

    def _restore(self, existing: bool) -> None:
        if existing:
            self._database.run("DELETE FROM files WHERE waiting_at = 0")
        for name, size, modified, at in self._database.run("SELECT * FROM files ORDER BY waiting_at"):
            path = os.fsdecode(name)
            self._known[path] = (size, modified)
            if at:
                self.waiting[Path(path)] = Found(Path(path), size, modified, at)
        self._oldest_first = sorted(self.waiting.values(), key=_in_order)
        scans = self._database.run("SELECT at FROM scans")
        if not existing:
            self._scanned_at = scans[0][0] if scans else self._leave_old_photos_alone()

    def _leave_old_photos_alone(self) -> float:
        now = self._clock.now()
        with self._database.transaction():
            for path in self._lookout.unknown_files(True, now):
                if (state := state_of(path)) and abs(now - state[1]) > FRESH_S:
                    self._known[path] = state
                    self._database.run("REPLACE INTO files VALUES (?, ?, ?, 0)", (os.fsencode(path), *state))
                    self.left_alone += 1
            self._database.run("REPLACE INTO scans VALUES (1, ?)", (now - FRESH_S,))
        return now - FRESH_S

    def _notice(self, path: str, now: float) -> None:
        if path not in self._growing and (state := state_of(path)):
            # A time from before the last scan, which did not see the file, or from the future, is a camera's.
            believable = self._scanned_at - COARSEST_FILE_TIME_S <= state[1] <= now
            if believable or not self._follow_move(path, state):
                found = Found(Path(path), *state, state[1] if believable else now)
                self._growing[path] = _Growing(found, now)

    def _follow_move(self, path: str, state: State) -> bool:
        """Whether this is a photo that was dealt with under another name. If so, its row goes with it."""
        settled = "SELECT path FROM files WHERE size = ? AND modified = ? AND NOT IFNULL(waiting_at, 0)"
        for (former,) in self._database.run(settled, state):
            if state_of(os.fsdecode(former)) != state:
                move = "UPDATE OR REPLACE files SET path = ? WHERE path = ?"
                self._database.run(move, (os.fsencode(path), former))
                self._known[path] = self._known.pop(os.fsdecode(former), state)
                self._lookout.look_again(os.fsdecode(former))
                return True
        return False

    def _finished(self, path: str, now: float) -> Found | None:
        found, changed_at, broken = self._growing.pop(path)
        if not (state := state_of(path)):
            return None
        if state != (found.size, found.modified):
            self._growing[path] = _Growing(Found(found.path, *state, found.at), now)
            return None
        still_s = now - changed_at
        if still_s >= SETTLE_S and not broken:
            long_untouched = found.at == found.modified and now - found.modified >= STALLED_S
            if long_untouched or _decodes(found.path):
                return found
            broken = True
        if still_s >= STALLED_S:
            return found
        self._growing[path] = _Growing(found, changed_at, broken)
        return None

    def _keep(self, found: Found, waiting: bool) -> None:
        """In `waiting_at`, NULL is done, 0 is left alone, and a time is waiting."""
        self._known[str(found.path)] = (found.size, found.modified)
        row = (os.fsencode(found.path), found.size, found.modified, max(found.at, 1.0) if waiting else None)
        self._database.run("REPLACE INTO files VALUES (?, ?, ?, ?)", row)
        if former := self.waiting.pop(found.path, None):
            del self._oldest_first[bisect_left(self._oldest_first, _in_order(former), key=_in_order)]
        if waiting:
            self.waiting[found.path] = found
            insort(self._oldest_first, found, key=_in_order)


def _in_order(found: Found) -> tuple[float, float, str]:
    return found.at, found.modified, str(found.path)


def _decodes(path: Path) -> bool:
    """A writer may pause, or reserve the whole size first, so a steady size proves nothing."""
    try:
        decode_image(read_photo(path), 64)
    except BadPhotoError:
        return False
    return True
