"""Find the files in a folder that are new or have changed, with as little listing as will do."""

# Plain strings, since these calls are made for every file in a large folder.
# ruff: noqa: PTH112, PTH113, PTH114, PTH116, PTH118, PTH120, PTH208

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from birdbell.photos.files import is_searched, kind_skipped
from birdbell.photos.numbering import next_numbered

State = tuple[int, float]  # a file's size and modified time

COARSEST_FILE_TIME_S = 2.0  # FAT
FINE_FILE_TIME_S = 0.02  # where times have fractions of a second
MANY_PHOTOS = 3000  # past this, sweeps grow rarer and the camera's counter stands in for listings
NUMBERED_WITHIN_S = 4.0  # while the counter finds photos this often, their folder is not listed


class Lookout:
    def __init__(self, root: Path, known: Mapping[str, State]) -> None:
        """The caller keeps `known` and `newest` up to date."""
        self.skipped = Counter[str]()
        self.newest = ""
        self._root, self._known = str(root), known
        self._others: set[str] = set()
        self._folders: dict[str, float] = {}  # with the modified time at which each was last listed
        self._settled: dict[str, set[str]] = {}  # the names in each that needed no second look then
        self._numbered_at = 0.0

    def unknown_files(self, sweep: bool, now: float) -> list[str]:
        """Between sweeps, look only in folders whose own time has changed, and only at new names."""
        unknown = self._numbered_files(now)
        folders = [self._root] if sweep else list(self._folders)
        if sweep:
            self._folders, self._settled = dict.fromkeys(folders, -1.0), {}
        elif len(self._known) > MANY_PHOTOS and 0 <= now - self._numbered_at < NUMBERED_WITHIN_S:
            folders = [folder for folder in folders if folder != os.path.dirname(self.newest)]
        for folder in folders:
            try:
                modified = os.stat(folder).st_mtime
                if modified == self._folders[folder]:
                    continue
                unknown += self._unknown_in(folder, folders)
                # Until its clock has ticked on, the folder can gain a file and keep its time.
                tick_s = FINE_FILE_TIME_S if modified % 1 else COARSEST_FILE_TIME_S
                self._folders[folder] = modified if abs(now - modified) > tick_s else -1.0
            except OSError:  # a card was pulled out; its photos are picked up when it is back
                continue
        return unknown

    def look_again(self, path: str) -> None:
        """At the next scan, for a name that may now be another photo's."""
        folder, name = os.path.split(path)
        if folder in self._settled:
            self._settled[folder].discard(name)
            self._folders[folder] = -1.0

    def _numbered_files(self, now: float) -> list[str]:
        numbered: list[str] = []
        path = next_numbered(self.newest)
        while path and len(numbered) < MANY_PHOTOS and state_of(path) not in (None, self._known.get(path)):
            numbered.append(path)
            path, self._numbered_at = next_numbered(path), now
        return numbered

    def _unknown_in(self, folder: str, folders: list[str]) -> list[str]:
        """A name that has come back is looked at too: counters start again once the folder is emptied."""
        names, prefix = set(os.listdir(folder)), os.path.join(folder, "")
        unsure = sorted(names - self._settled.get(folder, set()))
        unknown = [name for name in unsure if self._is_unknown(prefix + name, name, folders)]
        names.difference_update(unknown)
        self._settled[folder] = names
        return [prefix + name for name in unknown]

    def _is_unknown(self, path: str, name: str, folders: list[str]) -> bool:
        if path in self._known:
            return state_of(path) != self._known[path]
        if path in self._others or path in self._folders:
            return False
        is_file = os.path.isfile(path)
        if not is_file and os.path.isdir(path) and not os.path.islink(path):
            if is_searched(Path(path)):
                self._folders[path] = -1.0
                folders.append(path)
            return False
        if kind := kind_skipped(name):
            self._others.add(path)
            self.skipped[kind] += 1
        return is_file and not kind


def state_of(path: str) -> State | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime
