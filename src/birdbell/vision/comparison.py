"""Bring a frame and the background into one geometry and one light, and weigh their difference."""

from collections.abc import Callable

import cv2
import msgspec
import numpy as np

from birdbell.photos.decode import Pixels
from birdbell.vision.align import UNMOVED, Motion, covered, find_motion, moved_back
from birdbell.vision.background import FINE, Background, following
from birdbell.vision.blobs import mask_of
from birdbell.vision.evidence import UPHEAVAL, Evidence, shows_through, weigh
from birdbell.vision.planes import (
    Mask,
    Picture,
    blurred,
    halved,
    lightness,
    quantile,
    to_picture,
    working_size,
)
from birdbell.vision.relight import relit, sharply_relit

_NOVICE_PHOTOS = 6
_NOVICE_MARGIN = 1.5
# Wide and capped, or a large animal would pass for a restless part of the scene.
_NEIGHBOURHOOD_PX, _MOST_NOVICE_SPREAD = 31, 0.15
_WIDESPREAD = 0.08  # of the frame
_STIRRED_UNREST = 2.0
_COARSE_PX, _NEW_VIEW_DIFFERENCE = 2.0, 0.06


class Comparison(msgspec.Struct, frozen=True):
    background: Background  # slid after the camera, if that was bumped
    motion: Motion
    seen: Mask  # where the frame has pixels
    evidence: Evidence


def compare(background: Background, pixels: Pixels) -> Comparison | None:
    """None if the frame shows another view altogether."""
    if not _is_same_shape(background, pixels):
        return None
    picture = to_picture(pixels, background.size)
    found = find_motion(FINE.unpack(lightness(background.mean)), lightness(picture))
    background, motion = following(background, UNMOVED if found is None else found, picture)
    seen, aligned = covered(background.size, motion), moved_back(picture, motion)
    evidence = _weighed(background, aligned, seen, relit)
    is_widespread = evidence.changed.mean() > _WIDESPREAD and shows_through(evidence, evidence.changed)
    if is_widespread or (evidence.unrest > _STIRRED_UNREST and shows_through(evidence, seen)):
        evidence = _weighed(background, aligned, seen, sharply_relit)
    # Fog and open water cannot be aligned either, but look as expected.
    if found is None and _is_unexpected(evidence, background):
        return None
    return Comparison(background, motion, seen, evidence)


def _weighed(
    background: Background, aligned: Picture, seen: Mask, relight: Callable[[Picture, Picture, Mask], Picture]
) -> Evidence:
    occupied = mask_of((trace.box for trace in background.traces), background.size)
    expected = relight(FINE.unpack(background.mean), aligned, seen & ~occupied)
    frame = cv2.copyTo(aligned, seen.view(np.uint8), expected.copy())
    spread = FINE.unpack(background.spread)
    if background.photos < _NOVICE_PHOTOS:
        spread = np.maximum(spread, neighbourhood_spread(frame - expected))
    return weigh(frame, expected, spread)


def _is_unexpected(evidence: Evidence, background: Background) -> bool:
    if evidence.unrest > UPHEAVAL:
        return not shows_through(evidence, np.ones_like(evidence.changed))
    # A novice allows for any difference, so it asks whether this one outlasts a blur, as ripples do not.
    coarse = np.abs(blurred(lightness(evidence.difference), _COARSE_PX))
    return background.photos < _NOVICE_PHOTOS and quantile(coarse, 0.75) > _NEW_VIEW_DIFFERENCE


def neighbourhood_spread(difference: Picture) -> Picture:
    """Until each place's own spread is known, that of its surroundings in this very frame stands in."""
    levels = cv2.convertScaleAbs(halved(np.abs(difference)), alpha=500)
    spread = cv2.medianBlur(levels, _NEIGHBOURHOOD_PX).astype(np.float32) * (_NOVICE_MARGIN / 500)
    return np.asarray(np.minimum(spread, _MOST_NOVICE_SPREAD))


def _is_same_shape(background: Background, pixels: Pixels) -> bool:
    """A downsized copy's sides are rounded, so its shape may be a little off."""
    return all(abs(new - old) <= 2 for new, old in zip(working_size(pixels), background.size, strict=True))
