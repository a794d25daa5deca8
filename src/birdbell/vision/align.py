"""Undo a shaken or bumped camera."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from birdbell.photos.boxes import Box
from birdbell.vision.planes import Mask, Picture, Plane, Size, averaged, halved, size_of

Motion = NDArray[Any]  # 2 x 3: from a place in the reference to the same place in the frame
UNMOVED: Motion = np.eye(2, 3)

_GRID = np.stack(np.meshgrid(np.linspace(0.08, 0.92, 8), np.linspace(0.1, 0.9, 5)), -1).reshape(-1, 2)
_LEAST_AGREEING = 10
_AGREEMENT_PX = 0.5


def find_motion(reference: Plane, frame: Plane) -> Motion | None:
    """The shift, turn and zoom between two lightness planes, or None if too little of them matches."""
    before, after = _detail(reference), _detail(frame)
    motion, agreeing = _tracked(before, after, (0.0, 0.0))
    if agreeing < len(_GRID) / 2:  # perhaps it moved further than a patch can be followed
        (across, down), _ = cv2.phaseCorrelate(
            *(halved(each).astype(np.float32) - 128 for each in (before, after))
        )
        if max(abs(across), abs(down)) > 1:
            far, far_agreeing = _tracked(before, after, (2 * across, 2 * down))
            if far_agreeing > agreeing:
                motion, agreeing = far, far_agreeing
    return motion if agreeing >= _LEAST_AGREEING else None


def furthest_shift(motion: Motion, plane: Plane) -> float:
    """How far the corner that moves most moves, as a share of the longer side."""
    width, height = size_of(plane)
    corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    return float(np.abs((motion - UNMOVED) @ corners).max()) / max(width, height)


def moved_back(frame: Picture, motion: Motion) -> Picture:
    """The frame as the reference's camera would have seen it."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(frame, motion, size_of(frame), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def covered(size: Size, motion: Motion) -> Mask:
    """Where `moved_back` has real pixels, less the outermost, which cameras and codecs often spoil."""
    inside = np.zeros(size[::-1], np.uint8)
    inside[1:-1, 1:-1] = 1
    return cv2.warpAffine(inside, motion, size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP).view(bool)


def box_in_frame(box: Box, size: Size, motion: Motion) -> Box:
    corners = (np.reshape(box, (2, 2)) * size @ motion[:, :2].T + motion[:, 2]) / size
    return Box(*corners.ravel()).trimmed()


def _detail(plane: Plane) -> NDArray[Any]:
    """Fine structure at even contrast, which a change of light leaves alone."""
    fine = plane - averaged(plane, 9)
    evened = fine / (averaged(np.abs(fine), 15) + 0.02)
    return np.asarray(cv2.convertScaleAbs(evened, alpha=40, beta=128))


def _tracked(before: NDArray[Any], after: NDArray[Any], guess: tuple[float, float]) -> tuple[Motion, int]:
    """Follow a grid of patches. Animals, leaves and ripples are outvoted by what stands still."""
    starts = (_GRID * size_of(before)).astype(np.float32)
    ends, followed, _ = cv2.calcOpticalFlowPyrLK(
        before,
        after,
        starts,
        starts + np.array(guess, np.float32),
        winSize=(16, 16),
        maxLevel=1,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 6, 0.03),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    kept = followed.ravel() > 0
    if kept.sum() < _LEAST_AGREEING:
        return UNMOVED, 0
    motion, agreeing = cv2.estimateAffinePartial2D(
        starts[kept], ends[kept], ransacReprojThreshold=_AGREEMENT_PX, maxIters=100
    )
    return (UNMOVED, 0) if motion is None else (motion, int(agreeing.sum()))
