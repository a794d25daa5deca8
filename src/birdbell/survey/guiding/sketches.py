"""What is kept of a photo to compare it with others: its detail at several scales, without its light."""

import math
from typing import Any

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from birdbell.photos.decode import Pixels
from birdbell.photos.views import Views
from birdbell.vision.align import Motion, moved_back
from birdbell.vision.planes import Plane, averaged, blurred, halved, in_logarithms, lightness, size_of

_DECODED_SIDE_PX = 1000  # as the status strip's reader asks, so that they share one decoding
_SIDE_PX = 1088
_MOST_SHRUNK = 8  # a bird of 60 px keeps 7
_OUTLINE_SIDE_PX = 272
_SCALES = 5
_LEVELS_A_UNIT = 100  # of the logarithm, so that one level is a change of 1%
_DETAIL_PX = 9  # at half a scale's resolution: anything broader is light, or shows at the next scale

Band = NDArray[Any]  # bytes, height x width x 3, with 128 for no detail
Bands = list[Band]  # the finest first, each half the size of the last


class Sketch(msgspec.Struct, frozen=True):
    pixels: Pixels
    outline: Plane  # the lightness by which two photos are matched and aligned

    def bands(self, motion: Motion) -> Bands:
        """As the camera would have seen them before it made `motion`, which is in the outline's pixels."""
        scale = np.divide(size_of(self.pixels), size_of(self.outline))
        scaled = np.column_stack([motion[:, :2], motion[:, 2] * scale])
        picture, bands = in_logarithms(moved_back(self.pixels, scaled)), []
        for _ in range(_SCALES):
            smaller = halved(picture)
            light, detail = cv2.resize(averaged(smaller, _DETAIL_PX), size_of(picture)), blurred(picture, 0.5)
            bands.append(
                cv2.addWeighted(detail, _LEVELS_A_UNIT, light, -_LEVELS_A_UNIT, 128, dtype=cv2.CV_8U)
            )
            picture = smaller
        return bands


def sketch_of(photo: Views) -> Sketch:
    decoded = np.asarray(photo.whole(_DECODED_SIDE_PX))
    shrink = min(_MOST_SHRUNK, max(1.0, max(photo.frame_wh) / _SIDE_PX))
    size = [2**_SCALES * max(2, round(side / shrink / 2**_SCALES)) for side in photo.frame_wh]
    is_near = decoded.shape[1] < 1.3 * size[0]
    pixels = cv2.resize(decoded, size, interpolation=cv2.INTER_LINEAR if is_near else cv2.INTER_AREA)
    shrink = math.ceil(max(size) / _OUTLINE_SIDE_PX)
    small = cv2.resize(pixels, [side // shrink for side in size], interpolation=cv2.INTER_AREA)
    return Sketch(np.asarray(pixels), blurred(lightness(in_logarithms(np.asarray(small))), 0.7))
