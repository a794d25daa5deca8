"""Read a survey's tables back, also after a spreadsheet has saved them."""

from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables import cells, dates
from birdbell.survey.tables.sheet import Row, TableError, read_rows
from birdbell.survey.tables.writing import BIRDS, BOX, EPOCH, FAINT, PHOTOS


def read_photos(out: Path, date_order: dates.DateOrder | None = None) -> list[Photo]:
    """In file order, without the duplicate flags, which are worked out anew."""
    photos: dict[str, Photo] = {}
    unsettled: list[Row] = []
    rows = read_rows(out / PHOTOS, ["file", "camera", "taken_at", "status"])
    birds, faint = _birds_in(out / BIRDS), _birds_in(out / FAINT) if (out / FAINT).exists() else {}
    for row in rows:
        if (file := row.need("file", str)) in photos:
            raise row.error("file", f"{file!r} is listed twice")
        photos[file] = _photo(row, tuple(birds.pop(file, ())), tuple(faint.get(file, ())))
        if row.text("taken_at") and not photos[file].clock_time:
            unsettled.append(row)
    if birds:
        raise TableError(f"{out / BIRDS} has birds in {next(iter(birds))!r}, which {PHOTOS} does not list")
    order = dates.order_of(((row, "taken_at") for row in unsettled), date_order)
    for row in unsettled:
        if not dates.has_time(row.text("taken_at")):
            raise row.error("taken_at", f"{row.text('taken_at')!r} has lost its time of day")
        if row.text("time_source") == "exif" and not dates.has_seconds(row.text("taken_at")):
            lost = "has lost its seconds, which events depend on, and camera_clock_s does not restore them"
            raise row.error("taken_at", f"{row.text('taken_at')!r} {lost}")
        photo, taken_at = photos[row.text("file")], dates.readings(row.text("taken_at"))[order]
        photos[photo.file] = replace(photo, clock_time=taken_at - timedelta(seconds=photo.clock_offset_s))
    return [photos[file] for file in sorted(photos)]


def box_in(row: Row) -> Box | None:
    return Box(*(row.need(column, cells.fraction) for column in BOX)) if any(map(row.text, BOX)) else None


def _birds_in(path: Path) -> dict[str, list[Bird]]:
    birds = defaultdict[str, list[Bird]](list)
    for row in read_rows(
        path, ["file", *BOX, "detection_confidence", "hummingbird_confidence", "is_hummingbird"]
    ):
        confidences = (
            row.get("detection_confidence", cells.fraction),
            row.get("hummingbird_confidence", cells.fraction),
        )
        birds[row.need("file", str)].append(
            Bird(box_in(row), *confidences, row.need("is_hummingbird", cells.truth), row.text("kind"))
        )
    return birds


def _photo(row: Row, birds: tuple[Bird, ...], faint: tuple[Bird, ...]) -> Photo:
    status, camera = row.need("status", str.lower), row.need("camera", str)
    if status not in ("bird", "blank", "failed"):
        raise row.error("status", f"{status!r} is not bird, blank or failed")
    if bool(birds) != (status == "bird"):
        raise _disagreement(row, "status", f"{len(birds)} rows")
    offset_s = row.get("clock_offset_s", cells.whole) or 0
    photo = Photo(
        row.text("file"),
        row.text("folder") or camera,
        camera,
        _exact_clock_time(row, timedelta(seconds=offset_s)),
        offset_s,
        row.text("time_source"),
        row.get("temperature_c", cells.number),
        row.text("error") if status == "failed" else None,
        birds,
        faint,
        row.text("site"),
        row.text("strip_name"),
        tuple(row.text("flags").split()),
        row.text("copy_of"),
        visit=row.get("visit", cells.whole),
    )
    for column, number in zip(("num_hummingbirds", "num_other"), photo.counts, strict=True):
        if row.text(column) != str(number) and row.get(column, cells.whole) not in (None, number):
            raise _disagreement(row, column, str(number))
    return photo


def _disagreement(row: Row, column: str, found: str) -> TableError:
    mismatch = f"it says {row.text(column)}, but {BIRDS} has {found} for this photo"
    return row.error(column, f"{mismatch}. Make changes on the report's page, not in one table")


def _exact_clock_time(row: Row, offset: timedelta) -> datetime | None:
    """A spreadsheet may drop the seconds and reorder the date; the plain number beside it restores both.

    None where the two disagree, as when someone has changed the date on purpose.
    """
    try:
        clock_time = EPOCH + timedelta(seconds=cells.whole(row.text("camera_clock_s")))
        taken_at = clock_time + offset
    except (ValueError, OverflowError):
        return None
    if row.text("taken_at") == taken_at.isoformat():
        return clock_time
    written = set((row.get("taken_at", dates.readings) or {}).values())
    shortened = {taken_at, taken_at.replace(second=0), taken_at.replace(hour=0, minute=0, second=0)}
    return clock_time if written & shortened else None
