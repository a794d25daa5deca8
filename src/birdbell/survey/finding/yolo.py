"""Any Ultralytics model as the detector. The library is AGPL, so it has an extra of its own."""

import math
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from birdbell.errors import BirdbellError
from birdbell.extras import needs_extra
from birdbell.models.installed import sha256_of
from birdbell.models.privacy import turn_off_telemetry
from birdbell.photos.boxes import Box
from birdbell.survey.finding.labels import classes_of
from birdbell.survey.finding.records import Sighting
from birdbell.survey.finding.settings import FindingSettings

SUFFIXES = frozenset({".pt", ".onnx", ".engine", ".torchscript"})
_STRIDE_PX = 32


class YoloDetector:
    def __init__(self, weights: Path, settings: FindingSettings) -> None:
        if not weights.is_file():  # given only a name, the library would go and look for it on GitHub
            raise BirdbellError(f"The detector's file {weights} does not exist. Give its path, or yolo11n")
        library = import_ultralytics()
        try:
            self._model = library.YOLO(weights.resolve())
            labels = [name for _, name in sorted(self._model.names.items())]
        except Exception as error:  # each format has its own errors for a bad file
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            raise BirdbellError(
                f"Ultralytics cannot load {weights} ({cause}). Fetch the file again"
            ) from error
        if self._model.task not in ("detect", "segment", "pose"):
            raise BirdbellError(f"{weights} gives no upright boxes (its task is {self._model.task})")
        self._classes = classes_of(labels, settings.bird_labels)
        self._faintest = settings.min_confidence
        self.batch = 8 if weights.suffix.lower() == ".pt" else 1  # an export takes a fixed number
        self._turn = threading.Lock()  # the model keeps each call's options, and uses every core itself
        self._description = {
            "detector": f"Ultralytics model, sha256 {sha256_of(weights)[:12]}",
            "detector_engine": f"ultralytics {library.__version__}",
        }

    def detect(self, pictures: Sequence[Image.Image]) -> list[list[Sighting]]:
        side_px = _STRIDE_PX * math.ceil(max(pictures[0].size) / _STRIDE_PX)
        options = {"imgsz": side_px, "conf": self._faintest, "classes": self._classes.creatures}
        with self._turn:
            return list(map(self._sightings, self._model.predict(list(pictures), verbose=False, **options)))

    def _sightings(self, result: Any) -> list[Sighting]:
        found = zip(*(getattr(result.boxes, name).tolist() for name in ("xyxyn", "conf", "cls")), strict=True)
        return [
            Sighting(Box(*corners), confidence if label in self._classes.birds else 0.0, confidence)
            for corners, confidence, label in found
        ]

    def describe(self) -> dict[str, str]:
        return self._description


def import_ultralytics() -> Any:
    turn_off_telemetry()
    os.environ.setdefault("YOLO_VERBOSE", "false")  # it writes to standard output, which is kept for results
    with needs_extra("yolo"):
        import torch  # noqa: F401 - first, or Ultralytics limits it to one thread
        import ultralytics

    return ultralytics
