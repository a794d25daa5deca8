"""survey.json: how a survey's tables were made."""

from pathlib import Path

import msgspec

from birdbell.errors import BirdbellError
from birdbell.formats import read_versioned
from birdbell.outputs import write_json
from birdbell.survey.settings import CountingSettings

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
