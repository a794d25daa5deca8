"""deployments.csv: cameras' names, sites, running periods and clock corrections."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from birdbell.spans import span
from birdbell.survey.copies import with_originals_chosen
from birdbell.survey.records import Photo
from birdbell.survey.tables import dates
from birdbell.survey.tables.sheet import Row, read_rows

FILE_NAME = "deployments.csv"
COLUMNS = ("camera", "name", "site", "start", "end", "clock_offset")
OUTSIDE = "outside_deployment"


class Deployment(NamedTuple):
    folder: str
    name: str
    site: str
    start: datetime | None  # in true time
    end: datetime | None  # not included
    offset: timedelta


class _Period(NamedTuple):
    """What a row gives the photos that were taken between two times on the camera's own clock."""

    start: datetime
    end: datetime
    name: str
    site: str
    offset_s: int


def find_deployments(out: Path, used_before: str | None, cards: Path | None) -> Path | None:
    """The first that exists: in the output folder, where the survey last read it, or beside the cards."""
    earlier = Path(used_before) if used_before and Path(used_before).is_file() else None
    return _table_in(out) or earlier or _table_in(cards)


def _table_in(folder: Path | None) -> Path | None:
    found = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    return next((path for path in found if path.name.lower() == FILE_NAME), None)


def read_deployments(path: Path, date_order: dates.DateOrder | None = None) -> list[Deployment]:
    rows = list(read_rows(path, ["camera"], COLUMNS))
    order = dates.order_of(((row, column) for row in rows for column in ("start", "end")), date_order)
    deployments = [_deployment(row, order) for row in rows]
    # A name typed on one of a camera's rows is the camera's.
    names = {spelled_plainly(each.folder): each.name for each in reversed(deployments) if each.name}
    return [
        each._replace(name=each.name or names.get(spelled_plainly(each.folder), "")) for each in deployments
    ]


def deployed(photos: Sequence[Photo], deployments: Sequence[Deployment]) -> list[Photo]:
    """The photos with their cameras' names, sites and clock corrections. Any earlier ones are replaced."""
    by_folder = defaultdict[str, list[Deployment]](list)
    for deployment in deployments:
        by_folder[spelled_plainly(deployment.folder)].append(deployment)
    rows = {folder: by_folder[spelled_plainly(folder)] for folder in {photo.folder for photo in photos}}
    periods = {folder: _periods(each) for folder, each in rows.items()}
    placed = [_placed(photo, periods[photo.folder]) for photo in photos]
    return with_originals_chosen(placed, {folder for folder, each in rows.items() if each})


def without_photos(deployments: Iterable[Deployment], folders: Iterable[str]) -> list[str]:
    """Cameras that match no folder: each caught nothing, or is misspelt."""
    known = set(map(spelled_plainly, folders))
    return sorted({each.folder for each in deployments if spelled_plainly(each.folder) not in known})


def spelled_plainly(folder: str) -> str:
    """A spreadsheet turns 01 into 1, and macOS stores accents apart from their letters."""
    return (
        str(int(folder)) if folder.isdecimal() else unicodedata.normalize("NFKC", folder).casefold().strip()
    )


def _deployment(row: Row, order: dates.DateOrder) -> Deployment:
    start, end = (row.get(column, lambda text: dates.readings(text)[order]) for column in ("start", "end"))
    if end and not dates.has_time(row.text("end")):
        end += timedelta(days=1)
    if start and end and end <= start:
        raise row.error("end", f"{row.text('end')!r} is not after the start")
    offset = row.get("clock_offset", span) or timedelta()
    return Deployment(row.need("camera", str), row.text("name"), row.text("site"), start, end, offset)


def _periods(rows: Sequence[Deployment]) -> list[_Period]:
    """In the order to try them. The last is for photos that fit no row: only what all rows agree on."""
    if not rows:
        return [_Period(datetime.min, datetime.max, "", "", 0)]
    periods = [
        _Period(
            row.start - row.offset if row.start else datetime.min,
            row.end - row.offset if row.end else datetime.max,
            *(row.name, row.site, int(row.offset.total_seconds())),
        )
        for row in rows
    ]
    # An offset longer than the whole period mends a clock that was reset; these photos are from before that.
    before_resets = [
        _Period(row.start, row.end, row.name, row.site, 0)
        for row in rows
        if row.start and row.end and abs(row.offset) > row.end - row.start
    ]
    first = periods[0]
    site = first.site if all(each.site == first.site for each in periods) else ""
    offset_s = first.offset_s if all(each.offset_s == first.offset_s for each in periods) else 0
    return [*periods, *before_resets, _Period(datetime.max, datetime.max, first.name, site, offset_s)]


def _placed(photo: Photo, periods: Sequence[_Period]) -> Photo:
    flags = photo.flags and tuple(flag for flag in photo.flags if flag != OUTSIDE)
    period = periods[-1]
    if moment := photo.clock_time:
        for period in periods:
            if period.start <= moment < period.end:
                break
        else:
            flags = (*flags, OUTSIDE)
    camera, site, offset_s = period.name or photo.folder, period.site, period.offset_s
    if (camera, site, offset_s, flags) == (photo.camera, photo.site, photo.clock_offset_s, photo.flags):
        return photo
    return replace(photo, camera=camera, site=site, clock_offset_s=offset_s, flags=flags)
