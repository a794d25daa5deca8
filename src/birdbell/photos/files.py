"""Which files in a folder are photos. Needs no imaging library."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

import msgspec

from birdbell.errors import BadPhotoError, BirdbellError
from birdbell.photos.limits import MAX_BYTES

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".mpo", ".png"})
_RAW_KINDS = "3fr arw cr2 cr3 dng iiq nef nrw orf pef raf rw2 rwl srw"
RAW_SUFFIXES = frozenset(f".{kind}" for kind in _RAW_KINDS.split())
# In a folder of Birdbell's own pictures, so that they are never taken for photos.
OUTPUT_MARKER = ".birdbell-output"
_SYSTEM_FOLDERS = frozenset({"System Volume Information", "$RECYCLE.BIN", "@eaDir", "__MACOSX", "lost+found"})


class Listing(msgspec.Struct, frozen=True):
    photos: list[Path]
    skipped: Counter[str]  # by kind: "hidden", or a suffix such as ".avi"


def kind_skipped(name: str, suffixes: Collection[str] = PHOTO_SUFFIXES) -> str | None:
    """Why a file of this name is not a photo to read, or None if it is one."""
    if name.startswith("."):
        return "hidden"
    suffix = os.path.splitext(name)[1].lower()  # noqa: PTH122 - five times faster, and called for every file
    return None if suffix in suffixes else suffix or "no suffix"


def is_searched(folder: Path) -> bool:
    """Whether to look for photos in a subfolder."""
    return not _is_hidden(folder) and not is_output(folder)


def mark_as_output(folder: Path) -> None:
    """Make a folder for Birdbell's own pictures. No later search looks into it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / OUTPUT_MARKER).touch()


def is_output(folder: Path) -> bool:
    return (folder / OUTPUT_MARKER).exists()


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


def shot_of(path: Path) -> str:
    """What the files of one press of the shutter have in common."""
    return str(path.with_name(path.stem.lower()))


def list_photos(folder: Path, suffixes: Collection[str] = PHOTO_SUFFIXES | RAW_SUFFIXES) -> Listing:
    """Every photo under `folder`, by path, and a count of the files passed over.

    A RAW file is passed over when its JPEG lies beside it.
    """
    if not folder.is_dir():
        raise BirdbellError(f"{folder} is not a folder")
    photos, skipped = [], Counter[str]()
    for entry in _walk(folder, skipped, set()):
        if kind := kind_skipped(entry.name, suffixes):
            skipped[kind] += 1
        else:
            photos.append(Path(entry.path))
    developed = {shot_of(path) for path in photos if not is_raw(path)} if any(map(is_raw, photos)) else set()
    twins = {path for path in photos if is_raw(path) and shot_of(path) in developed}
    skipped.update("RAW beside its JPEG" for _ in twins)
    return Listing(sorted(set(photos) - twins), skipped)


def _walk(folder: Path, skipped: Counter[str], seen: set[Path]) -> Iterator[os.DirEntry[str]]:
    """Links to folders are followed, and no folder is listed twice."""
    seen.add(folder.resolve())
    with os.scandir(folder) as listed:
        entries = sorted(listed, key=lambda entry: (entry.is_symlink(), entry.name))
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.is_dir() and (path := Path(entry.path)).resolve() not in seen:
            if is_searched(path):
                yield from _walk(path, skipped, seen)
            elif _is_hidden(path):
                skipped["hidden folder"] += 1


def _is_hidden(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name in _SYSTEM_FOLDERS


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadPhotoError(f"the file is {size / 2**20:.0f} MB, past the limit of {MAX_BYTES // 2**20} MB")


def read_photo(path: Path) -> bytes:
    """The file's bytes, or for a RAW file those of its preview."""
    try:
        if is_raw(path):
            from birdbell.photos.raw import preview_of  # the live path has no rawpy, and lists no RAW file

            return preview_of(path)
        check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise BadPhotoError(f"the file cannot be read: {error.strerror}") from error
