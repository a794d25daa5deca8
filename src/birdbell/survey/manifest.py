"""survey.json: how a survey's tables were made."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from birdbell.errors import BirdbellError, SettingsError
from birdbell.formats import read_versioned
from birdbell.outputs import write_json
from birdbell.survey.settings import CountingSettings, SurveySettings

FILE_NAME = "survey.json"
FORMAT = 1


class Manifest(msgspec.Struct, frozen=True):
    format: int
    birdbell: str
    photos_folder: str
    detection: dict[str, object]  # every setting that changes what is found
    models: dict[str, str]
    counting: CountingSettings
    skipped: dict[str, int]
    photos: int | None = None
    deployments: str | None = None  # the table that was used, if it lies outside this folder


def read_manifest(out: Path) -> Manifest | None:
    if not (path := out / FILE_NAME).exists():
        return None
    try:
        return read_versioned(path, Manifest, FORMAT)
    except msgspec.DecodeError as error:
        raise BirdbellError(f"{path} is damaged: {error}") from None


def write_manifest(out: Path, manifest: Manifest) -> None:
    write_json(out / FILE_NAME, manifest)


def detection_of(settings: SurveySettings, earlier: Manifest | None) -> dict[str, object]:
    """As it will be stored."""
    named = msgspec.structs.asdict(settings.finding) | {"margin_px": settings.margin_px}
    del named["models_folder"]  # the models themselves are compared
    if earlier and "search" not in earlier.detection:
        del named["search"]  # begun by tiles before there was a choice, and free to go on by either
    return msgspec.json.decode(msgspec.json.encode(named), type=dict[str, object])


def refuse_changes(what: str, before: Mapping[str, object], now: Mapping[str, object]) -> None:
    if changes := [
        f"{name} was {before[name]}, and is now {now[name]}"
        for name in now
        if before.get(name, now[name]) != now[name]
    ]:
        advice = "Resume with the same ones, or choose another --out"
        raise SettingsError(f"This survey began with other {what}: {'; '.join(changes)}. {advice}")
