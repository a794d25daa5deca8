"""Put a folder's photos in the order they were taken."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from birdbell.errors import BadPhotoError
from birdbell.photos.files import is_raw, read_photo
from birdbell.photos.header import Header, header_of, open_photo


class Dated(msgspec.Struct, frozen=True):
    path: Path
    taken_at: datetime  # wall-clock time, without a zone

    @property
    def at(self) -> float:
        """Seconds on a scale that neither the machine's zone nor daylight saving bends."""
        return self.taken_at.replace(tzinfo=UTC).timestamp()


def in_capture_order(paths: Iterable[Path]) -> list[Dated]:
    """By EXIF time, else the file's time; photos of one instant go by name."""
    return sorted(
        (Dated(path, exif_time(path) or _file_time(path)) for path in paths),
        key=lambda dated: (dated.taken_at, dated.path),
    )


def exif_time(path: Path) -> datetime | None:
    header = header_at(path)
    return header.taken_at if header else None


def header_at(path: Path) -> Header | None:
    try:
        with io.BytesIO(read_photo(path)) if is_raw(path) else path.open("rb") as file:
            return header_of(open_photo(file))
    except (BadPhotoError, OSError):
        return None  # decoding it will report the cause


def _file_time(path: Path) -> datetime:
    try:
        modified = path.stat().st_mtime
    except OSError:
        modified = 0.0
    return datetime.fromtimestamp(max(modified, 86400.0))  # Windows has no local time near the epoch
