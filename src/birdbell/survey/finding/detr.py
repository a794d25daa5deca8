"""A DETR from Hugging Face as the detector."""

from collections.abc import Sequence

from PIL import Image

from birdbell.models.installed import Installed
from birdbell.models.runtime import Floats, as_batch, open_network, softmax
from birdbell.photos.boxes import Box
from birdbell.survey.finding.labels import classes_of
from birdbell.survey.finding.records import Sighting
from birdbell.survey.finding.settings import FindingSettings


class DetrDetector:
    def __init__(self, model: Installed, settings: FindingSettings) -> None:
        self._classes = classes_of(model.manifest.labels, settings.bird_labels)
        self._model, self._network, self._faintest = model, open_network(model), settings.min_confidence
        self.batch = self._network.batch

    def detect(self, pictures: Sequence[Image.Image]) -> list[list[Sighting]]:
        return list(map(self._sightings, *self._network.run(as_batch(pictures))))

    def _sightings(self, logits: Floats, boxes: Floats) -> list[Sighting]:
        shares = softmax(logits)
        birds, creatures = (
            shares[:, classes].sum(axis=1).clip(0, 1).tolist()
            for classes in (self._classes.birds, self._classes.creatures)
        )
        return [
            Sighting(Box(x - wide / 2, y - high / 2, x + wide / 2, y + high / 2), bird, creature)
            for (x, y, wide, high), bird, creature in zip(boxes.tolist(), birds, creatures, strict=True)
            if creature >= self._faintest
        ]

    def describe(self) -> dict[str, str]:
        return {"detector": self._model.describe(), "detector_engine": self._network.engine}
