"""Read a survey's tables back, also after a spreadsheet has saved them."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import repeat
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.copies import with_originals_chosen
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables import cells, dates
from birdbell.survey.tables.sheet import Block, Row, TableError, read_blocks
from birdbell.survey.tables.writing import BIRDS, BOX, EPOCH, FAINT, PHOTOS

BirdsByFile = dict[str, tuple[Bird, ...]]
_CONFIDENCES = ("detection_confidence", "hummingbird_confidence")


def read_photos(
    out: Path, date_order: dates.DateOrder | None = None, *, with_faint: bool = True
) -> list[Photo]:
    """In file order, without the duplicate flags and recurring groups, which are worked out anew."""
    birds = _birds_in(out / BIRDS)
    faint = _birds_in(out / FAINT) if with_faint and (out / FAINT).exists() else {}
    photos: list[Photo] = []
    listed: set[str] = set()
    unsettled: dict[int, Row] = {}
    for block in read_blocks(out / PHOTOS, ["file", "camera", "taken_at", "status"]):
        some = _photos_in(block, _new_files(block, listed), birds, faint)
        for place, photo in enumerate(some):
            if not photo.clock_time and (row := block.row(place, "taken_at")).text("taken_at"):
                unsettled[len(photos) + place] = row
        photos += some
    if birds:
        raise TableError(f"{out / BIRDS} has birds in {next(iter(birds))!r}, which {PHOTOS} does not list")
    order = dates.order_of(((row, "taken_at") for row in unsettled.values()), date_order)
    for place, row in unsettled.items():
        photos[place] = _timed_as_written(photos[place], row, order)
    photos.sort(key=lambda photo: photo.file)
    # A copy counts after all if its original's row has been deleted.
    return with_originals_chosen(photos) if {photo.copy_of for photo in photos} - listed - {""} else photos


def box_in(row: Row) -> Box | None:
    return Box(*(row.need(column, cells.fraction) for column in BOX)) if any(map(row.text, BOX)) else None


def _boxes_in(block: Block) -> Iterable[Box | None]:
    columns = [block.fractions(name) for name in BOX]
    if any(None in column for column in columns):
        return map(box_in, block.rows())
    return map(Box._make, zip(*columns, strict=True))


def _files_in(block: Block) -> list[str]:
    if "" in (files := block.texts("file")):
        raise block.row(files.index("")).error("file", "the cell is empty")
    return files


def _birds_in(path: Path) -> BirdsByFile:
    birds: BirdsByFile = {}
    for block in read_blocks(path, ["file", *BOX, *_CONFIDENCES, "is_hummingbird"]):
        detection, hummingbird = (block.fractions(column) for column in _CONFIDENCES)
        verdicts, kinds = block.need("is_hummingbird", cells.truth), block.words("kind")
        found = map(Bird, _boxes_in(block), detection, hummingbird, verdicts, kinds)
        for file, bird in zip(_files_in(block), found, strict=True):
            birds[file] = (*birds.get(file, ()), bird)
    return birds


def _new_files(block: Block, listed: set[str]) -> list[str]:
    for place, file in enumerate(files := _files_in(block)):
        if file in listed:
            raise block.row(place).error("file", f"{file!r} is listed twice")
        listed.add(file)
    return files


def _photos_in(block: Block, files: list[str], birds: BirdsByFile, faint: BirdsByFile) -> list[Photo]:
    """Takes their boxes out of `birds` and `faint`."""
    statuses, cameras = block.need("status", _status), block.need("camera", str)
    offsets_s = [each or 0 for each in block.get("clock_offset_s", cells.whole)]
    errors = zip(statuses, block.words("error"), strict=True)
    photos = list(
        map(
            Photo,  # in the order of its fields
            files,
            [folder or camera for folder, camera in zip(block.words("folder"), cameras, strict=True)],
            cameras,
            _exact_clock_times(block, offsets_s),
            offsets_s,
            block.words("time_source"),
            block.get("temperature_c", cells.number),
            [error if status == "failed" else None for status, error in errors],
            map(birds.pop, files, repeat(())),
            map(faint.pop, files, repeat(())),
            block.words("site"),
            block.words("strip_name"),
            [flags or () for flags in block.get("flags", _flags)],
            block.texts("copy_of"),
            repeat(False),
            repeat(False),
            block.get("visit", cells.whole),
            block.texts("photo_id"),
        )
    )
    _check_against_birds(block, photos, statuses)
    return photos


def _status(text: str) -> str:
    if (status := text.lower()) not in ("bird", "blank", "failed"):
        raise ValueError("is not bird, blank or failed")
    return status


def _flags(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _check_against_birds(block: Block, photos: list[Photo], statuses: list[str]) -> None:
    columns = "num_hummingbirds", "num_other"
    rows = zip(photos, statuses, *(block.get(column, cells.whole) for column in columns), strict=True)
    for place, (photo, status, hummingbirds, others) in enumerate(rows):
        if not (photo.birds or hummingbirds or others or status == "bird"):
            continue
        if bool(photo.birds) != (status == "bird"):
            raise _disagreement(block.row(place), "status", f"{len(photo.birds)} rows")
        for column, said, found in zip(columns, (hummingbirds, others), photo.counts, strict=True):
            if said not in (None, found):
                raise _disagreement(block.row(place), column, str(found))


def _disagreement(row: Row, column: str, found: str) -> TableError:
    mismatch = f"it says {row.text(column)}, but {BIRDS} has {found} for this photo"
    return row.error(column, f"{mismatch}. Make changes on the report's page, not in one table")


def _exact_clock_times(block: Block, offsets_s: list[int]) -> list[datetime | None]:
    """A spreadsheet may drop the seconds and reorder the date; the plain number beside it restores both.

    None where the two disagree, as when someone has changed the date on purpose.
    """
    texts, numbers = block.texts("taken_at"), block.texts("camera_clock_s")
    with suppress(ValueError, OverflowError):  # all at once, where they are as the survey wrote them
        clock_times = np.array(list(map(int, numbers)), "datetime64[s]")
        if msgspec.to_builtins((clock_times + offsets_s).tolist()) == texts:
            return list(clock_times.tolist())
    return list(map(_exact_clock_time, texts, numbers, offsets_s))


def _exact_clock_time(text: str, number: str, offset_s: int) -> datetime | None:
    try:
        clock_time = EPOCH + timedelta(0, cells.whole(number))
        taken_at = clock_time + timedelta(0, offset_s)
        if text == taken_at.isoformat():
            return clock_time
        written = dates.readings(text).values()
    except (ValueError, OverflowError):  # a date that cannot be read is named later
        return None
    minute = taken_at.replace(second=0)
    is_shortened = minute in written or taken_at in written or minute.replace(hour=0, minute=0) in written
    return clock_time if is_shortened else None


def _timed_as_written(photo: Photo, row: Row, order: dates.DateOrder) -> Photo:
    text = row.text("taken_at")
    if not dates.has_time(text):
        raise row.error("taken_at", f"{text!r} has lost its time of day")
    if photo.time_source == "exif" and not dates.has_seconds(text):
        lost = "has lost its seconds, which events depend on, and camera_clock_s does not restore them"
        raise row.error("taken_at", f"{text!r} {lost}")
    return replace(photo, clock_time=dates.readings(text)[order] - timedelta(seconds=photo.clock_offset_s))
