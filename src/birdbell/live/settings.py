"""The settings that are stored with each camera."""

import msgspec

from birdbell.alerts.settings import VisitSettings
from birdbell.naming.settings import NameSettings
from birdbell.validated import Validated
from birdbell.vision.settings import DetectorSettings


class CameraSettings(Validated, frozen=True):
    detector: DetectorSettings = msgspec.field(default_factory=DetectorSettings)
    visits: VisitSettings = msgspec.field(default_factory=VisitSettings)
    names: NameSettings = msgspec.field(default_factory=NameSettings)
