"""Put the keepers and their RAW files in one folder. Nothing is ever replaced or removed."""

import errno
import filecmp
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from birdbell.errors import BirdbellError
from birdbell.outputs import replacing
from birdbell.photos.files import is_output, is_raw, list_photos, mark_as_output
from birdbell.progress import Progress
from birdbell.sift.run import Sift
from birdbell.sift.siblings import RawFinder
from birdbell.sift.sidecars import existing, rate, sidecars_of

Way = Literal["copy", "link"]
_CANNOT_LINK = (errno.EXDEV, errno.EPERM, errno.EOPNOTSUPP, errno.EINVAL)


class Gathered(msgspec.Struct):
    files: set[Path] = set()  # in the folder of keepers
    in_the_way: list[Path] = []  # other files under the names that keepers would have had
    without_raw: int = 0
    rated: int = 0
    left_over: int = 0  # from earlier runs


def check_target(target: Path) -> None:
    """The marker hides a folder from every later search, so it must not land among the user's own photos."""
    if target.exists() and not is_output(target) and any(target.iterdir()):
        raise BirdbellError(f"{target} holds files that Birdbell did not put there: choose another --out")


def gather(
    sift: Sift, target: Path, way: Way, raw_dir: Path | None, stars: int | None, progress: Progress
) -> Gathered:
    check_target(target)
    mark_as_output(target)
    gathered, raws = Gathered(), RawFinder(sift.folder, raw_dir, progress)
    for keeper in progress(sift.keepers, "Copying" if way == "copy" else "Linking"):
        sources = [keeper.path, *raws.of(keeper.path)]
        gathered.without_raw += not any(map(is_raw, sources))
        for source in sources:
            place = target / keeper.path.parent.relative_to(sift.folder) / source.name
            if not _put(source, place, way):
                gathered.in_the_way.append(place)
            elif place not in gathered.files:
                gathered.files.add(place)
                for sidecar, beside in _sidecars(source, place):
                    _put(sidecar, beside, "copy")  # editors rewrite them, which a link would pass back
                gathered.rated += bool(stars and rate(place, stars))
    gathered.left_over = len(set(list_photos(target).photos) - gathered.files - set(gathered.in_the_way))
    return gathered


def _sidecars(source: Path, place: Path) -> Iterator[tuple[Path, Path]]:
    for sidecar in filter(None, map(existing, sidecars_of(source))):
        yield sidecar, place.with_name(sidecar.name)


def _put(source: Path, place: Path, way: Way) -> bool:
    """Whether `place` now holds the same file as `source`."""
    if place.exists() or place.is_symlink():
        return place.exists() and filecmp.cmp(source, place)
    with replacing(place) as scratch:
        if way == "copy":
            shutil.copy2(source, scratch)
            return True
        try:
            scratch.hardlink_to(source.resolve())
        except OSError as error:
            if error.errno not in _CANNOT_LINK:
                raise
            raise BirdbellError(
                f"Cannot link {source}: --out must be on the same drive, and memory cards have no hard links."
                " Use --copy."
            ) from None
    return True
