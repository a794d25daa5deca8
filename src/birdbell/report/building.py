"""From a survey's folder to its report's numbers, with corrections and changed settings applied."""

import os
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import msgspec

from birdbell.errors import BirdbellError
from birdbell.report import corrections as reviewing
from birdbell.report.accuracy import Accuracy, measure
from birdbell.report.figures import Confidences, Tally, confidence_pairs, confidences, tallies
from birdbell.report.words import Words, words_for
from birdbell.survey.deployments import Deployment, deployed, find_deployments, read_deployments
from birdbell.survey.duplicates import events_in, with_duplicate_flags
from birdbell.survey.journal import is_unfinished
from birdbell.survey.manifest import Manifest, read_manifest
from birdbell.survey.notices import notices
from birdbell.survey.pictures import blank_sample
from birdbell.survey.records import Event, Photo
from birdbell.survey.recurring import with_recurring_flags
from birdbell.survey.settings import EVENT_WINDOW_S, CountingSettings
from birdbell.survey.tables.reading import read_photos
from birdbell.survey.tables.writing import FAINT, PHOTOS
from birdbell.survey.thresholds import with_thresholds
from birdbell.wording import count

FORMAT = 1
_FINISH = "wait for it, or if it was stopped, run it again with --resume"


class Summary(msgspec.Struct, frozen=True):
    """report.json."""

    format: int
    birdbell: str
    settings: CountingSettings
    survey: Manifest | None
    deployments: list[dict[str, object]]
    words: Words
    copies: int  # photos with the same bytes as one that is counted
    overall: Tally
    cameras: list[Tally]
    confidences: Confidences
    accuracy: Accuracy
    corrections: int
    flags: dict[str, int]
    notices: list[str]


class Report(NamedTuple):
    out: Path
    summary: Summary
    uncorrected: list[Photo]
    photos: list[Photo]
    events: list[Event]
    corrections: reviewing.Corrections
    photos_folder: Path | None
    counted: list[Photo]  # `photos`, less the copies
    blanks: list[Photo]  # the sample for review
    unmatched: list[reviewing.Correction]


def build_report(
    out: str | os.PathLike[str],
    settings: CountingSettings | None = None,
    deployments: Path | None = None,
    photos_folder: Path | None = None,
) -> Report:
    """Reads, and writes nothing."""
    out, given = Path(out), settings or CountingSettings()
    manifest = read_manifest(out)
    settings = given.over(manifest.counting if manifest else CountingSettings(event_window_s=EVENT_WINDOW_S))
    photos_folder = photos_folder or (Path(manifest.photos_folder) if manifest else None)
    window_s = settings.event_window_s or 0.0

    if is_unfinished(out):
        if not (out / PHOTOS).exists():
            raise BirdbellError(f"The survey in {out} has not finished: {_FINISH}")
        given = settings  # the tables are from an earlier run than survey.json
    elif not (out / PHOTOS).exists():
        raise BirdbellError(f"{out} has no {PHOTOS}. Name a folder that `birdbell survey` or `export` wrote")

    said = reviewing.read_corrections(path) if (path := out / reviewing.FILE_NAME).exists() else []
    # Faint boxes matter only to another threshold, and to what a review says of the blanks.
    uncorrected = read_photos(out, settings.date_order, with_faint=given.threshold is not None or bool(said))
    if (given.threshold, given.hummingbird_threshold) != (None, None):
        uncorrected = [with_thresholds(photo, given) for photo in uncorrected]
    table = deployments or find_deployments(out, manifest.deployments if manifest else None, photos_folder)
    rows = read_deployments(table, settings.date_order) if table else []
    uncorrected = deployed(uncorrected, rows) if table else uncorrected
    words = words_for(uncorrected, window_s)
    if not words.is_garden:  # the live detector sees only what moves
        uncorrected = with_recurring_flags(uncorrected)
    corrections, unmatched = reviewing.matched(said, uncorrected)
    photos = [reviewing.corrected(photo, corrections) for photo in uncorrected] if said else uncorrected
    photos = with_duplicate_flags(photos, window_s)
    counted, events = [photo for photo in photos if not photo.copy_of], events_in(photos, window_s)

    blanks = blank_sample(uncorrected)
    overall, *cameras = tallies(counted, events, rows, words.is_garden)
    summary = Summary(
        FORMAT,
        version("birdbell"),
        settings,
        manifest,
        [_as_record(row) for row in rows],
        words,
        len(photos) - len(counted),
        overall,
        cameras,
        confidences(confidence_pairs(counted)),
        measure(uncorrected, blanks, corrections),
        sum(map(len, corrections.values())),
        dict(Counter(flag for photo in counted for flag in photo.flags).most_common()),
        [
            *(_about_the_tables(out, manifest, len(photos), table, settings.threshold) if manifest else []),
            *notices(photos, rows),
            *(
                f"{each.camera} has no readable photo with a time in a running period, so it has no rates."
                for each in cameras
                if each.photos and not each.camera_days
            ),
            *_about_corrections(out, photos, unmatched),
        ],
    )
    return Report(
        out, summary, uncorrected, photos, events, corrections, photos_folder, counted, blanks, unmatched
    )


def _as_record(row: Deployment) -> dict[str, object]:
    period = {"start": row.start, "until": row.end, "clock_offset_s": int(row.offset.total_seconds())}
    return {"camera": row.folder, "name": row.name, "site": row.site, **period}


def _about_the_tables(
    out: Path, manifest: Manifest, photos: int, table: Path | None, threshold: float | None
) -> Iterator[str]:
    if is_unfinished(out):
        yield f"The survey has not finished, and these are an earlier run's photos: {_FINISH}."
    elif manifest.photos not in (None, photos):
        yield f"The survey found {manifest.photos:,} photos, but {PHOTOS} lists {photos:,}."
    if manifest.deployments and not table:
        yield f"{manifest.deployments} is not there, so running periods are inferred: give --deployments."
    lowest = (
        manifest.detection.get("min_confidence") if (out / FAINT).exists() else manifest.counting.threshold
    )
    if isinstance(lowest, float) and threshold is not None and threshold < lowest:
        yield f"The tables hold no box below {lowest:g}, so a threshold of {threshold:g} acts as {lowest:g}."


def _about_corrections(out: Path, photos: list[Photo], unmatched: list[reviewing.Correction]) -> list[str]:
    files = {each.file for each in unmatched}
    reused = {photo.file for photo in photos if photo.file in files} if files else set()
    said = [
        f"Corrections for {count(len(each), 'file')}, such as {min(each)}, {why}."
        for each, why in (
            (files - reused, "match no photo"),
            (reused, "were made for another photo of the same name, and are not applied"),
        )
        if each
    ]
    strays = [*out.glob("corrections?*.csv"), *out.glob("report/corrections*.csv")]
    return said + [f"{path} is not read: only {out / reviewing.FILE_NAME} is." for path in sorted(strays)]
