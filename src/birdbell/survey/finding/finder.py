"""The models that a survey's settings name, ready to search photos."""

from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from birdbell.errors import SettingsError
from birdbell.models.catalogue import YOLO, model_named
from birdbell.models.store import ModelStore
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.survey.finding import yolo
from birdbell.survey.finding.classifier import BirdClassifier
from birdbell.survey.finding.detr import DetrDetector
from birdbell.survey.finding.guided import Guide, search_guided
from birdbell.survey.finding.pace import Pace, Seconds, measure_pace
from birdbell.survey.finding.records import Bird
from birdbell.survey.finding.search import Detector, Search
from birdbell.survey.finding.settings import FindingSettings


class BirdFinder:
    """Building one loads the models, and on first use downloads and converts them."""

    def __init__(self, settings: FindingSettings | None = None) -> None:
        self.settings = settings or FindingSettings()
        store = ModelStore(self.settings.models_folder)
        self.detector = _open_detector(self.settings, store)
        self.classifier = BirdClassifier(self.settings.classifier, store)

    def find(self, data: bytes, area: Box = WHOLE_FRAME, guide: Guide | None = None) -> list[Bird]:
        """Every box in `area` from `min_confidence` up, surest first, in fractions of the upright frame.

        Without a guide, the photo is searched by the direct pass and tiles.

        Raises:
            BadPhotoError: The data is not a whole JPEG or PNG within the limits.
        """
        search = Search(data, area, self.detector, self.classifier, self.settings)
        return search_guided(search, guide) if guide else search.run()

    def seconds_for(self, width: int, height: int) -> Seconds:
        return self._pace.seconds_for(width, height, self.settings)

    def describe(self) -> dict[str, str]:
        """`detector` and `classifier` change with the weights alone; the rest says what runs them."""
        libraries = {name: version(name) for name in ("numpy", "pillow")}
        return self.detector.describe() | self.classifier.describe() | libraries

    @cached_property
    def _pace(self) -> Pace:
        return measure_pace(self.detector, self.classifier, self.settings.input_px)


def _open_detector(settings: FindingSettings, store: ModelStore) -> Detector:
    path = Path(settings.detector).expanduser()
    if path.suffix.lower() in yolo.SUFFIXES and (path.exists() or settings.detector != YOLO.source):
        return yolo.YoloDetector(path, settings)
    model = model_named(settings.detector)
    if model.kind != "detector":
        raise SettingsError(f"{model.name} is a {model.kind}, not a detector")
    if not model.is_ultralytics:
        return DetrDetector(store.open(model), settings)
    yolo.import_ultralytics()  # so that a missing extra is reported before anything is downloaded
    store.install(model)
    return yolo.YoloDetector(store.folder_of(model) / model.source, settings)
