"""Where a photo is unlike all its neighbours, by more than that place usually changes."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from birdbell.photos.boxes import Box
from birdbell.survey.guiding.restlessness import restlessness
from birdbell.survey.guiding.sketches import Band, Bands
from birdbell.vision.blobs import mask_of
from birdbell.vision.planes import Plane, blurred, size_of, summed

FAINTEST = 3.5  # times the usual change
_FRINGE = 1.6
_BEFORE_SHARE, _ENOUGH_BEFORE = 2 / 3, 2
_SURROUND_PX, _SURROUND_SHARE = 21, 0.4
_SMALLEST_BAND_PX = 12
_POINT_PX = 7
_WHOLE_AREA, _WHOLE_STRENGTH = 2.5, 0.6  # times its parts'
_MOST_A_SCALE = 64


class Change(NamedTuple):
    box: Box
    strength: float


def changes_in(
    photo: Bands, before: Sequence[Bands], after: Sequence[Bands], witnesses: Sequence[Bands], area: Box
) -> list[Change]:
    """Strongest first. A place that holds a large animal comes before the animal's parts."""
    found: list[tuple[Change, bool]] = []
    for scale, band in enumerate(photo):
        if min(size_of(band)) >= _SMALLEST_BAND_PX:
            novelty = _novelty(band, *([each[scale] for each in side] for side in (before, after, witnesses)))
            found += _peaks(novelty * mask_of([area], size_of(band)))
    places: list[Change] = []
    for change, has_extent in sorted(found, key=lambda each: -each[0].strength):
        same = [place for place in places if place.box.covers(change.box)]
        if not same:
            places.append(change)
        elif has_extent and _is_whole_of(change, same):
            places.insert(places.index(same[0]), Change(change.box, same[0].strength))
    return places


def distances_at(place: Box, photo: Bands, others: Sequence[Bands]) -> list[float]:
    """In levels, at the finest scale."""
    left, top, right, bottom = place.in_pixels(*size_of(photo[0]))
    part = np.s_[top:bottom, left:right]
    return [float(cv2.absdiff(photo[0][part], each[0][part]).mean()) for each in others]


def _novelty(band: Band, before: list[Band], after: list[Band], witnesses: list[Band]) -> Plane:
    """Each pixel is set against whichever neighbour it is most like, so a leaf may sway to and fro."""
    weights = 1 / restlessness(witnesses)

    def distance(others: list[Band]) -> Plane:
        steps = (cv2.multiply(cv2.absdiff(band, other), weights, dtype=cv2.CV_32F) for other in others)
        squares = (blurred(summed(cv2.multiply(each, each)), 1.0) for each in steps)
        return np.asarray(np.sqrt(reduce(cv2.min, squares) / 3))

    if before and after:
        since, until = distance(before), distance(after)
        # A bird that lands and stays is new only to the photos before. Just one or two also show what sways.
        share = _BEFORE_SHARE * min(1.0, (len(before) + 2) / (_ENOUGH_BEFORE + 2))
        novelty = share * since + (1 - share) * np.minimum(since, until)
    else:
        novelty = distance(before or after)
    surround = cv2.blur(np.minimum(novelty, 4), (_SURROUND_PX, _SURROUND_PX))  # a gust stirs a whole bush
    return np.asarray(novelty / (_SURROUND_SHARE * surround + (1 - _SURROUND_SHARE)))


def _peaks(novelty: Plane) -> Iterator[tuple[Change, bool]]:
    """With whether each is larger than a point, which this scale would blur to some size too."""
    count, labels, extents, _ = cv2.connectedComponentsWithStats((novelty > _FRINGE).view(np.uint8))
    strong, peaks = novelty >= FAINTEST, np.zeros(count, np.float32)
    np.maximum.at(peaks, labels[strong].astype(np.intp), novelty[strong])
    for label in np.argsort(-peaks, kind="stable")[: min(_MOST_A_SCALE, np.count_nonzero(peaks))]:
        left, top, width, height = extents[label, :4].tolist()
        region = np.s_[top : top + height, left : left + width]
        core = (labels[region] == label) & (novelty[region] > peaks[label] / 4)  # less the blur's halo
        across, down, width, height = cv2.boundingRect(core.view(np.uint8))
        box = Box.from_pixels(left + across, top + down, width, height, size_of(novelty))
        yield Change(box, float(peaks[label])), max(width, height) > _POINT_PX


def _is_whole_of(change: Change, parts: Sequence[Change]) -> bool:
    is_broader = all(change.box.area >= _WHOLE_AREA * part.box.area for part in parts)
    return is_broader and change.strength >= _WHOLE_STRENGTH * parts[0].strength
