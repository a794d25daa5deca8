"""The default detector: an EMA background, aligned and relit to each frame, and scored regions of change."""

import cv2
import msgspec
import numpy as np
from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.vision.align import box_in_frame
from birdbell.vision.appearance import look_of
from birdbell.vision.background import Background, from_bytes, resumed, started_from, to_bytes
from birdbell.vision.blobs import mask_of
from birdbell.vision.captions import is_caption
from birdbell.vision.changes import OWN_OUTLINE, Change, Kind, named, with_seats_limited
from birdbell.vision.comparison import Comparison, compare
from birdbell.vision.detector import Explanation, Frame, Mark
from birdbell.vision.evidence import Evidence
from birdbell.vision.learning import learn
from birdbell.vision.planes import size_of, to_picture, to_pixels, working_size
from birdbell.vision.regions import Region, Survey, survey
from birdbell.vision.scratch import keep_scratch_memory
from birdbell.vision.settings import DetectorSettings
from birdbell.vision.verdict import Find, Verdict

LEAST_STRENGTH = {"low": 30.0, "normal": 8.0, "high": 3.0}
MOST_FINDS = 5
PAUSE_S = 1800.0
_NOVICE_CAUTION = 10  # the bar is twice as high after this many photos, and falls from there
_OUTLINED_SCORE, _STRIKING_SCORE = 3.0, 12.0


class Inspection(msgspec.Struct, frozen=True):
    """Everything that goes into one verdict."""

    comparison: Comparison
    survey: Survey
    changes: list[Change]  # best first


class AdaptiveDetector:
    decode_side_px = 440
    hit_score = 1.0

    def __init__(self, settings: DetectorSettings) -> None:
        self.settings = settings
        keep_scratch_memory()

    def step(self, background: Background | None, frame: Frame) -> tuple[Background, Verdict]:
        inspection = self.inspect(background, frame) if background else None
        if inspection is None:
            why = "the whole view changed" if background else "the first photo"
            picture = to_picture(frame.pixels, working_size(frame.pixels))
            return started_from(picture, frame.at), Verdict("warming", f"learning the scene: {why}")
        learnt = learn(inspection.comparison, inspection.survey, inspection.changes)
        return replace(learnt, last_at=frame.at), _verdict(inspection)

    def inspect(self, background: Background, frame: Frame) -> Inspection | None:
        """Judge a frame without learning from it. None if it shows another view altogether."""
        after_pause = abs(frame.at - background.last_at) > PAUSE_S
        comparison = compare(resumed(background) if after_pause else background, frame.pixels)
        if comparison is None:
            return None
        background, evidence = comparison.background, self._within_zones(comparison.evidence)
        comparison = replace(comparison, evidence=evidence)
        least = LEAST_STRENGTH[self.settings.sensitivity] * (1 + _NOVICE_CAUTION / background.photos)
        surveyed = survey(evidence, background, frame.at, least)
        changes = [
            Change(Kind.CAPTION, region)
            if is_caption(frame.pixels, _box(comparison, region))
            else named(region, evidence, background, after_pause)
            for region in surveyed.regions
        ]
        return Inspection(comparison, surveyed, with_seats_limited(changes, background))

    def explain(self, background: Background, frame: Frame) -> Explanation | None:
        if (inspection := self.inspect(background, frame)) is None:
            return None
        comparison, evidence = inspection.comparison, inspection.comparison.evidence
        marks = (
            Mark(_box(comparison, each.region), _score(each.region), each.kind.value, each.is_animal)
            for each in inspection.changes
        )
        return Explanation(
            to_pixels(evidence.expected),
            np.asarray(cv2.convertScaleAbs(evidence.sigmas, alpha=32)),
            np.asarray(cv2.convertScaleAbs(evidence.excess, alpha=128)),
            tuple(marks),
        )

    def dump(self, background: Background) -> bytes:
        return to_bytes(background)

    def load(self, data: bytes) -> Background:
        return from_bytes(data)

    def _within_zones(self, evidence: Evidence) -> Evidence:
        """An animal that reaches into a watch zone keeps its whole box."""
        size, ignore, watch = size_of(evidence.sigmas), self.settings.ignore, self.settings.watch
        if ignore:
            heeded = ~mask_of(map(Box._make, ignore), size)
            evidence = replace(evidence, sigmas=evidence.sigmas * heeded, excess=evidence.excess * heeded)
        if watch:
            evidence = replace(evidence, excess=evidence.excess * mask_of(map(Box._make, watch), size))
        return evidence


def _verdict(inspection: Inspection) -> Verdict:
    if not inspection.changes:
        return Verdict("blank", "nothing differs from the background")
    animals = [change for change in inspection.changes if change.is_animal][:MOST_FINDS]
    main = (animals or inspection.changes)[0]
    finds = tuple(_find(inspection.comparison, change) for change in animals)
    return Verdict("hit" if finds else "blank", main.kind.value, _score(main.region), finds)


def _find(comparison: Comparison, change: Change) -> Find:
    """Only a sure find is given a look, so only a sure one can ring as a newcomer."""
    region = change.region
    is_outlined = region.outline > OWN_OUTLINE and region.score >= _OUTLINED_SCORE
    is_striking = change.kind is Kind.MOVING and region.score >= _STRIKING_SCORE
    look = look_of(comparison.evidence, region.mask) if is_outlined or is_striking else ()
    return Find(_box(comparison, region), _score(region), look)


def _box(comparison: Comparison, region: Region) -> Box:
    return box_in_frame(region.trace.box, comparison.background.size, comparison.motion)


def _score(region: Region) -> float:
    return max(round(region.score, 2), 0.01)
