"""An export's photos as a survey's tables, so that `birdbell report` draws the garden's activity."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec

from birdbell.live.records import Judgement, Sighting
from birdbell.outputs import replacing, write_json
from birdbell.stack.placing import md5_of, place
from birdbell.survey.duplicates import events_in, with_duplicate_flags
from birdbell.survey.manifest import FORMAT, Manifest, write_manifest
from birdbell.survey.records import Bird, Photo
from birdbell.survey.settings import EVENT_WINDOW_S, CountingSettings
from birdbell.survey.tables.writing import write_tables

WRITTEN = ".birdbell-tables.json"  # the checksums of the last export's tables


def bird_in(photo: str, sighting: Sighting, judgement: Judgement | None) -> Bird:
    """The live detector's score is no probability, so it has no confidences."""
    visit, name = sighting.visit, sighting.name
    boxes = [shot.box for shot in (visit.opening, *visit.best_shots) if shot.photo == photo]
    box = next(iter(boxes or (judgement.boxes if judgement else ())), None)
    return Bird(box, None, None, bool(name and name.sure and name.is_hummingbird), name.text if name else "")


def error_of(judgement: Judgement | None) -> str | None:
    """A photo that nobody has looked at is no blank."""
    if not judgement:
        return "it has no verdict yet"
    return None if judgement.status in ("hit", "blank") else judgement.reason


def write_survey(out: Path, photos: Sequence[Photo]) -> list[Path]:
    """`report` reads them by name, so they replace the last export's. Returns where edited ones went."""
    photos = with_duplicate_flags(sorted(photos, key=lambda photo: photo.file), EVENT_WINDOW_S)
    counting = CountingSettings(event_window_s=EVENT_WINDOW_S)
    manifest = Manifest(FORMAT, version("birdbell"), str(out.resolve()), {}, {}, counting, {}, len(photos))
    with tempfile.TemporaryDirectory() as scratch:
        write_tables(Path(scratch), photos, events_in(photos, EVENT_WINDOW_S))
        write_manifest(Path(scratch), manifest)
        tables = {path.name: path.read_bytes() for path in sorted(Path(scratch).iterdir())}
    written, set_aside = _last_written(out), []
    for name, data in tables.items():
        path = out / name
        if path.exists() and md5_of(old := path.read_bytes()) not in (written.get(name), md5_of(data)):
            set_aside.append(place(path.with_stem(f"{path.stem} (earlier)"), old))
        with replacing(path) as partial:
            partial.write_bytes(data)
    write_json(out / WRITTEN, {name: md5_of(data) for name, data in tables.items()})
    return set_aside


def _last_written(out: Path) -> dict[str, str]:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode((out / WRITTEN).read_bytes(), type=dict[str, str])
    return {}
