"""Which photos were taken from the same place, in light alike enough to compare them."""

import numpy as np

from birdbell.vision.align import UNMOVED, Motion, find_motion, furthest_shift, moved_back
from birdbell.vision.planes import Plane, averaged, quantile

REMEMBERED = 4  # day and night, and the odd photo that matches neither
_LARGEST_SHIFT = 0.015  # of the longer side: so much of the border may have nothing to be compared with
_FEATURELESS = 0.015


class Viewpoint:
    def __init__(self, outline: Plane) -> None:
        self._first = self._latest = outline

    def motion_to(self, outline: Plane) -> Motion | None:
        """None for a photo from elsewhere. One from here is remembered, so that the light may drift."""
        if outline.shape != self._first.shape:
            return None
        motion = _motion(self._first, outline)
        if motion is None and self._latest is not self._first:
            # Only when the first will not do: each step from one photo to the next adds its error.
            motion = _motion(self._latest, outline)
            self._first = self._first if motion is None else self._latest
        if motion is not None:
            self._latest = moved_back(outline, motion)
        return motion


class Viewpoints:
    def __init__(self) -> None:
        self.recent: list[Viewpoint] = []  # the last used first

    def place(self, outline: Plane) -> tuple[Viewpoint, Motion]:
        """The next photo's viewpoint, which is a new one if none matches."""
        for viewpoint in self.recent:
            if (motion := viewpoint.motion_to(outline)) is not None:
                break
        else:
            viewpoint, motion = Viewpoint(outline), UNMOVED
        self.recent = [viewpoint, *(each for each in self.recent if each is not viewpoint)][:REMEMBERED]
        return viewpoint, motion


def _motion(reference: Plane, outline: Plane) -> Motion | None:
    motion = find_motion(reference, outline)
    if motion is not None and furthest_shift(motion, outline) <= _LARGEST_SHIFT:
        return motion
    # Darkness, fog and clear sky give nothing to track, and need no aligning.
    difference = outline - reference
    return UNMOVED if quantile(np.abs(difference - averaged(difference, 15)), 0.9) < _FEATURELESS else None
