"""Which camera each photo on the cards came from, and what the cards hold."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from birdbell.photos.timeline import header_at
from birdbell.wording import printable

# A camera's own folders: 100 to 999, then five capitals, digits or underscores. 20260614 is a date.
_CAMERA_MADE = re.compile(r"(?i:dcim)|[1-9][0-9]{2}(?![0-9]{5})[A-Z0-9_]{5}")
_UNDER_DCIM = re.compile(r"[1-9][0-9]{2}\w{0,5}")


class CameraSummary(NamedTuple):
    folder: str
    photos: int
    first: datetime | None
    last: datetime | None


class Listed(msgspec.Struct, frozen=True, gc=False):
    name: str  # the path below the surveyed folder, as the system spells it
    camera: str
    size: int = 0
    modified: float = 0.0
    taken_at: datetime | None = None
    frame_wh: tuple[int, int] | None = None

    @property
    def file(self) -> str:
        return printable(self.name)


def camera_folder(file: str, root: Path) -> str:
    """The first folder of a relative path that a person named, or else the nearest such folder above."""
    return _camera_of(file.rpartition("/")[0], root)


@lru_cache(maxsize=64)  # asked for every photo, and they come folder by folder
def _camera_of(folder: str, root: Path) -> str:
    below = _named_by_people(PurePosixPath(folder).parts, root.name)
    above = _named_by_people(root.parts[1:], "")
    return below[0] if below else above[-1] if above else "camera"


def listed(root: Path, name: str) -> Listed:
    """From the header alone, so that a card takes seconds."""
    camera, path = sys.intern(camera_folder(printable(name), root)), root / name
    try:
        status = path.stat()
    except OSError:
        return Listed(name, camera)  # reading it will record the cause
    header = header_at(path)
    about = (header.taken_at, _shared(header.width, header.height)) if header else ()
    return Listed(name, camera, status.st_size, status.st_mtime, *about)


def summarise(photos: Iterable[Listed]) -> list[CameraSummary]:
    times = defaultdict[str, list[datetime | None]](list)
    for photo in photos:
        times[photo.camera].append(photo.taken_at)
    return [
        CameraSummary(camera, len(each), *(end(filter(None, each), default=None) for end in (min, max)))
        for camera, each in sorted(times.items())
    ]


@lru_cache(maxsize=64)
def _shared(width: int, height: int) -> tuple[int, int]:
    return width, height


def _named_by_people(parts: tuple[str, ...], parent: str) -> list[str]:
    return [
        part
        for above, part in zip((parent, *parts), parts, strict=False)
        if not _CAMERA_MADE.fullmatch(part) and not (above.upper() == "DCIM" and _UNDER_DCIM.fullmatch(part))
    ]
