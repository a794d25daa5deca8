"""The settings that all commands share, from a TOML file and from `name=value` overrides."""

import codecs
import io
import tomllib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from birdbell.errors import SettingsError
from birdbell.live.settings import CameraSettings
from birdbell.sift.settings import SiftSettings
from birdbell.survey.settings import SurveySettings
from birdbell.train.settings import TrainSettings
from birdbell.validated import settings_from


class Config(CameraSettings, frozen=True):
    sift: SiftSettings = msgspec.field(default_factory=SiftSettings)
    survey: SurveySettings = msgspec.field(default_factory=SurveySettings)
    train: TrainSettings = msgspec.field(default_factory=TrainSettings)

    @property
    def for_camera(self) -> CameraSettings:
        """Without the offline commands' sections, which a deployed stack need never be able to read."""
        return CameraSettings(self.detector, self.visits, self.names)


def load_config(file: Path | None = None, overrides: Mapping[str, object] | None = None) -> Config:
    """Read `file`, then apply overrides named by dotted path, such as `detector.method`."""
    data = file.read_bytes() if file else b""
    # UTF-16 is what `birdbell camera show > file` writes in Windows PowerShell.
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        tree = tomllib.loads(io.TextIOWrapper(io.BytesIO(data), encoding).read())
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SettingsError(f"{file} is not valid UTF-8 TOML: {error}") from None
    return settings_from(Config, tree, overrides or {})
