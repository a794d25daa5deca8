"""From distances to evidence of an animal: something that came, was unlike the scene, and went.

Evidence is a multiple of what is usual for that cell, so an empty scene stays near 1 in any weather.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from birdbell.photos.boxes import Box
from birdbell.sift.neighbours import AFTER, BEFORE, REACHES, blocks
from birdbell.vision.blobs import Blobs, box_of
from birdbell.vision.planes import Plane, blurred

Planes = NDArray[Any]  # float32, photo x height x width

_USUAL_QUANTILE = 0.4  # below the median, for a perch that is taken half the time
_LEAST_USUAL = 0.9  # in a still, clean scene, a change too faint to see must not count as a large one
_FEWEST_SAMPLES = 5
_MOST_UPHEAVAL = 4.0  # an animal that fills the frame must not excuse itself
_CARRIED_OVER = 0.85  # a bird that hops off and straight back has not gone
_HABIT_PHOTOS = 60
_FEWEST_HABIT_SPELLS = 4
_CALM_PEAK = 1.6
_ANIMAL_PEAK = 8.0
_QUIET_QUANTILE = 0.2
_MOST_RESTLESSNESS = 1.6  # the quietest photos may hold an animal too
_FAINTEST_COMPANY = 1.8
_MOST_FROM_COMPANY = 1.0
_MOST_BOXES = 3


def evidence_from(distances: Sequence[NDArray[np.float16]]) -> Planes:
    """From `Neighbours.distances` of consecutive photos."""
    return _with_company(_less_restlessness(_less_habits(_came_and_went(distances))))


def peak_and_boxes(evidence: Plane) -> tuple[float, tuple[Box, ...]]:
    smooth = blurred(evidence, 0.5)
    peak = float(smooth.max())
    blobs = Blobs(smooth >= min(peak, 0.55 + 0.45 * peak, 2 + 0.1 * peak))
    strengths = blobs.totals(smooth**4)
    best = [each for each in np.argsort(-strengths)[:_MOST_BOXES] if strengths[each] >= strengths.max() / 16]
    return peak, tuple(box_of(blobs.mask([each])) for each in best)


def _came_and_went(distances: Sequence[NDArray[np.float16]]) -> Planes:
    unlike = np.zeros((len(distances), *distances[0].shape[2:]), np.float32)
    before, after = np.empty_like(unlike), np.empty_like(unlike)
    for column, reach in reversed(list(enumerate(REACHES))):  # ending on the steps from photo to photo
        for place, row in enumerate(distances):
            before[place], after[place] = row[column, BEFORE], row[column, AFTER]
        _divide_by_usual(before, after, reach)
        np.fmax(unlike, _less_upheaval(np.fmin(before, after)), out=unlike)
    came = _following(_less_upheaval(before), unlike)
    went = _following(_less_upheaval(after)[::-1], unlike[::-1])[::-1]
    np.minimum(came, went, out=came)
    came *= _fading_at_edges(unlike[0])
    return came


def _divide_by_usual(before: Planes, after: Planes, reach: int) -> None:
    nearest = np.fmin(before, after)
    known = np.flatnonzero(~np.isnan(nearest[:, 0, 0]))
    for block in blocks(len(nearest)):
        around = known[np.abs(known - np.mean(block)) <= max(100, 3 * reach)]
        usual: Plane | float = np.nan
        if len(around) >= _FEWEST_SAMPLES:
            samples = np.sort(nearest[around[:: 1 + len(around) // 56]], axis=0)
            cells = blurred(samples[int(_USUAL_QUANTILE * len(samples))], 1.0)
            usual = np.hypot((cells + 2 * np.median(cells)) / 3, _LEAST_USUAL)
        before[block.start : block.stop] /= usual
        after[block.start : block.stop] /= usual


def _less_upheaval(planes: Planes) -> Planes:
    """Rain, a gust or a sudden change of light raises most of a photo at once. Works in place."""
    cells = planes.reshape(len(planes), -1)[:, ::3]
    rank = 3 * cells.shape[1] // 4
    level = np.partition(cells, rank, axis=1)[:, rank]
    planes /= np.clip(level, 1, _MOST_UPHEAVAL)[:, None, None]
    return planes


def _following(steps: Planes, unlike: Planes) -> Planes:
    """As much of `unlike` as has lasted since a sudden step. A creeping shadow makes none.

    It is written over `steps`.
    """
    followed, carried = steps, np.zeros_like(unlike[0])
    for place, step in enumerate(steps):
        support = np.maximum(step, cv2.dilate(carried, np.ones((3, 3), np.uint8)))
        followed[place] = np.fmin(unlike[place], support)  # with no photo to step from, all of it
        carried = np.maximum(followed[place], _CARRIED_OVER * carried)
    return followed


def _fading_at_edges(plane: Plane) -> Plane:
    """Alignment makes up the border, twigs nod in over it, and a sliver of a bird is no keeper."""
    return cv2.blur(np.ones_like(plane), (5, 5), borderType=cv2.BORDER_CONSTANT)


def _less_habits(evidence: Planes) -> Planes:
    """Discount cells that flicker mildly in most spells, like a leaf that a breeze lifts now and then."""
    spells = len(evidence) // _HABIT_PHOTOS
    if spells < _FEWEST_HABIT_SPELLS:
        return evidence
    peaks = np.stack([spell.max(axis=0) for spell in np.array_split(evidence, spells)])
    for peak in peaks:  # a busy perch is no habit
        peak[cv2.dilate(peak, np.ones((5, 5), np.uint8)) > _ANIMAL_PEAK] = 1
    return np.asarray(evidence / np.maximum(1, np.median(peaks, axis=0) / _CALM_PEAK))


def _less_restlessness(evidence: Planes) -> Planes:
    """Among ripples or in wind even the quietest photos peak high."""
    quiet_peak = np.quantile(evidence.max(axis=(1, 2)), _QUIET_QUANTILE)
    return np.asarray(evidence / np.clip(quiet_peak / _CALM_PEAK, 1, _MOST_RESTLESSNESS), np.float32)


def _with_company(evidence: Planes) -> Planes:
    """A faint change counts for more when the photo before or after has one close by."""
    raised = np.empty_like(evidence)
    for place, plane in enumerate(evidence):
        beside = [evidence[other] for other in (place - 1, place + 1) if 0 <= other < len(evidence)]
        shared = np.minimum(plane, cv2.dilate(np.max(beside, axis=0), np.ones((9, 9), np.uint8)))
        raised[place] = plane + np.clip(shared - _FAINTEST_COMPANY, 0, _MOST_FROM_COMPANY)
    return raised
