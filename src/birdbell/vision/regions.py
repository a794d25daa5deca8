"""Score the regions that changed, against a bar that rises when the scene is busy."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from birdbell.vision.appearance import brightening, outline_in_frame
from birdbell.vision.background import ROUGH, Background
from birdbell.vision.blobs import Blobs, box_of, mask_of
from birdbell.vision.evidence import Evidence, share_of, unlike
from birdbell.vision.planes import Mask, Plane, ramp, summed, surroundings
from birdbell.vision.traces import Trace

PerBlob = NDArray[np.float64]

NOTICED = 0.5  # of the bar: from here a change is named, and counts if the next photo bears it out
_ARRIVED_SHARE, _STIRRED_SHARE = 0.5, 0.1
_MOST_REGIONS = 8
_WIDTH_RAMP_PX, _LEAST_SOLIDITY = (0.7, 1.5), 0.08
_BRIGHT_WEIGHT = 0.5
_OUTLINE_RAMP, _OUTLINE_WEIGHTS = (0.35, 0.65), (0.4, 1.0)
_CRUMB_STRENGTH = 30.0
_USUAL_CLUTTER_WEIGHT, _SUDDEN_CLUTTER_WEIGHT = 0.15, 0.5
_WAKE_WEIGHT, _MOST_WAKE_BARS = 0.04, 5


class Region(msgspec.Struct, frozen=True):
    mask: Mask
    trace: Trace
    strength: float  # its summed excess, weighted by shape
    new_share: float  # how much of it was not so in the last photo
    outline: float
    is_bright: bool

    @property
    def score(self) -> float:
        """In bars: a new animal needs 1."""
        return self.trace.score

    @property
    def has_arrived(self) -> bool:
        return self.new_share >= _ARRIVED_SHARE

    @property
    def has_moved(self) -> bool:
        """Whether the part of it that is new would pass the bar by itself."""
        return self.new_share >= _STIRRED_SHARE and self.new_share * self.score >= 1


class Survey(msgspec.Struct, frozen=True):
    regions: list[Region]  # best first
    settled: Plane  # 1 where the frame differs from the background just as the last one did
    clutter: float


def survey(evidence: Evidence, background: Background, at: float, least_strength: float) -> Survey:
    if evidence.unrest == 1 and not evidence.changed.any():
        return Survey([], np.zeros_like(evidence.sigmas), 0.0)
    blobs = Blobs(evidence.changed)
    excess, bright = blobs.totals(evidence.excess), only_brighter(blobs, evidence)
    strengths = excess * solidity(blobs, evidence.excess) * np.where(bright, _BRIGHT_WEIGHT, 1)
    clutter = float(np.sort(excess[strengths < _CRUMB_STRENGTH])[:-1].sum())  # the best may be a small bird
    bar = least_strength + clutter_allowance(clutter, background) + wake_allowance(background, least_strength)
    fresh = unlike(evidence, ROUGH.unpack(background.previous))
    regions = []
    for number in _worth_a_look(blobs, strengths / bar, background):
        mask, strength = blobs.mask([number]), float(strengths[number])
        near = surroundings(mask, 0)
        mass = float(summed(evidence.difference[near] ** 2)[mask[near]].sum())
        outline = outline_in_frame(evidence, mask)
        trace = Trace("passer", box_of(mask), mass, strength / bar * outline_weight(outline), at)
        new_share = share_of(evidence, mask, fresh)
        regions.append(Region(mask, trace, strength, new_share, outline, bool(bright[number])))
    differs = np.maximum(evidence.changed, np.float32(1 - 1 / evidence.unrest))
    return Survey(sorted(regions, key=lambda region: -region.score), differs * (1 - fresh), clutter)


def solidity(blobs: Blobs, excess: Plane) -> PerBlob:
    """Near 0 for a speck or a line (a ripple, a streak of rain, a strayed edge); 1 for a body."""
    return np.maximum(ramp(blobs.widths_px(excess), *_WIDTH_RAMP_PX), _LEAST_SOLIDITY)


def only_brighter(blobs: Blobs, evidence: Evidence) -> NDArray[np.bool]:
    """Sun, rain and insects add plain light. Most animals have a dark or a coloured part."""
    brighter, near = np.zeros_like(evidence.sigmas), surroundings(evidence.changed, 1)
    brighter[near] = brightening(evidence.difference[near])
    return blobs.totals(brighter) > 0


def outline_weight(outline: float) -> float:
    return float(np.interp(outline, _OUTLINE_RAMP, _OUTLINE_WEIGHTS))


def clutter_allowance(clutter: float, background: Background) -> float:
    """Among many slight changes one is bound to look like something, above all when they are new."""
    sudden = max(0.0, clutter - 2 * background.clutter)
    return _USUAL_CLUTTER_WEIGHT * background.clutter + _SUDDEN_CLUTTER_WEIGHT * sudden


def wake_allowance(background: Background, least_strength: float) -> float:
    """A large animal brings small changes with it: its shadow, a swaying perch, the camera's exposure."""
    return min(_WAKE_WEIGHT * background.wake, _MOST_WAKE_BARS * least_strength)


def _worth_a_look(blobs: Blobs, scores: PerBlob, background: Background) -> list[int]:
    """The best regions, and each sitter's, however faint rain or shade has made it for now."""
    chosen = set(np.flatnonzero(scores >= NOTICED).tolist())
    for trace in background.traces:
        if trace.role == "sitter":
            overlaps = blobs.totals(mask_of([trace.box], background.size))
            chosen.update([int(overlaps.argmax())] if overlaps.any() else [])
    return sorted(chosen, key=lambda number: (-scores[number], number))[:_MOST_REGIONS]
