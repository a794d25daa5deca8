"""The search of one photo: the direct pass, tiles, and second looks."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Protocol

from msgspec.structs import replace
from PIL import Image

from birdbell.models.squares import SIDE_PX
from birdbell.photos.ahead import map_ahead
from birdbell.photos.boxes import Box
from birdbell.photos.views import Views
from birdbell.survey.finding.classifier import Judgement
from birdbell.survey.finding.merging import merged
from birdbell.survey.finding.records import Bird, Sighting
from birdbell.survey.finding.settings import BIRD_THRESHOLD, FindingSettings
from birdbell.survey.finding.windows import close_up, tiles

CLOSE_UP_SHRINK = 2  # a close-up is shown at this much less than the detector's usual size
DOUBTED = 0.2  # still recorded, so that a lower threshold brings the box back
_SURE, _NO_SIGN = 0.5, 0.1
_MOST_SECOND_LOOKS = 8  # a pass
_SAME_IOU = 0.3


class Detector(Protocol):
    batch: int  # how many pictures it is best given at once

    def detect(self, pictures: Sequence[Image.Image]) -> list[list[Sighting]]:
        """For pictures of one size: boxes in fractions of each."""

    def describe(self) -> dict[str, str]: ...


class Classifier(Protocol):
    def judge(self, crop: Image.Image) -> Judgement: ...


class Search:
    def __init__(
        self, data: bytes, area: Box, detector: Detector, classifier: Classifier, settings: FindingSettings
    ) -> None:
        self.views, self.area, self.settings = Views(data), area, settings
        self.frame_wh = self.views.frame_wh
        self._detector, self._classifier = detector, classifier
        self._sightings: list[Sighting] = []
        self._judgements: dict[Box, Judgement] = {}

    def run(self) -> list[Bird]:
        self.look_in([self.area])
        if self.settings.both_passes or not self.found():
            self.look_in(tiles(self.area, self.frame_wh, self.settings))
        return self.birds()

    def look_in(self, windows: Sequence[Box]) -> None:
        self.weigh(self.seen_in(windows, self.settings.input_px))

    def seen_in(self, windows: Sequence[Box], side_px: int) -> list[Sighting]:
        """What the detector takes for a bird or another creature, with several windows on every core."""

        def detect(batch: list[tuple[Box, Image.Image]]) -> list[Sighting]:
            found = zip(batch, self._detector.detect([picture for _, picture in batch]), strict=True)
            return [each.placed_in(window) for (window, _), sightings in found for each in sightings]

        batches = self._batches(windows, side_px)
        seen = map_ahead(detect, batches) if len(windows) > 1 else map(detect, batches)
        return [each for batch in seen for each in batch if each.box.area and self._is_candidate(each)]

    def weigh(self, seen: Iterable[Sighting]) -> None:
        """Take second looks at one pass's sightings, and record them."""
        sightings = merged(seen, self.area)
        if self.settings.second_look:
            sightings = self._looked_at_again(sightings)
        self.record(sightings)

    def record(self, sightings: Iterable[Sighting]) -> None:
        """Merge them with those of earlier passes."""
        birds = [each for each in sightings if each.bird >= self.settings.min_confidence]
        self._sightings = merged([*self._sightings, *birds], self.area)

    def found(self) -> list[Box]:
        """The boxes so far that count as birds."""
        return [each.box for each in self._sightings if each.bird >= BIRD_THRESHOLD]

    def birds(self) -> list[Bird]:
        """Surest first."""
        return [
            Bird(each.box, each.bird, self.judge(each.box).hummingbird)
            for each in sorted(self._sightings, key=lambda each: -each.bird)
        ]

    def _batches(self, windows: Sequence[Box], side_px: int) -> Iterator[list[tuple[Box, Image.Image]]]:
        shown = ((window, self.views.of(window, side_px)) for window in windows)
        for _, alike in groupby(shown, key=lambda each: each[1].size):
            while batch := list(islice(alike, self._detector.batch)):
                yield batch

    def _is_candidate(self, sighting: Sighting) -> bool:
        return sighting.bird >= self.settings.min_confidence or sighting.creature >= BIRD_THRESHOLD

    def _looked_at_again(self, seen: list[Sighting]) -> list[Sighting]:
        faint = (each for each in seen if each.bird < _SURE)
        chosen = heapq.nlargest(_MOST_SECOND_LOOKS, faint, key=lambda each: each.bird + each.creature)
        chosen += [each for each in seen if each.bird >= BIRD_THRESHOLD]
        looked = [self._second_look(each) if each in chosen else each for each in seen]
        if _has_bird(seen) and not _has_bird([*self._sightings, *looked]):
            looked[0] = replace(looked[0], bird=BIRD_THRESHOLD)  # doubt never makes a photo a blank
        return looked

    def _second_look(self, sighting: Sighting) -> Sighting:
        """Either model can raise a confidence. Only both together can lower one."""
        recognised = self.judge(sighting.box).bird
        best = replace(sighting, bird=max(sighting.bird, sighting.creature * recognised))
        in_doubt = recognised < _NO_SIGN
        if best.bird >= _SURE and not in_doubt:
            return best
        window = close_up(sighting.box, self.area, self.frame_wh)
        closer = self.seen_in([window], self.settings.input_px // CLOSE_UP_SHRINK)
        same = [each for each in closer if each.box.iou(sighting.box) >= _SAME_IOU]
        if in_doubt and all(each.bird < _NO_SIGN for each in same):
            return replace(best, bird=min(best.bird, DOUBTED))
        return max([best, *same], key=lambda each: each.bird)

    def judge(self, box: Box) -> Judgement:
        if box not in self._judgements:
            self._judgements[box] = self._classifier.judge(self.views.of(box, SIDE_PX))
        return self._judgements[box]


def _has_bird(sightings: Iterable[Sighting]) -> bool:
    return any(each.bird >= BIRD_THRESHOLD for each in sightings)
