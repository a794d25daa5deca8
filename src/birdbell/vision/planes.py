"""The small, logarithmic picture that the detector works on.

Its channels are lightness, red against green, and blue against yellow. In logarithms a change of light is
an addition, and a dark bird on dark ground stands out as well as a pale one on pale ground.
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from birdbell.photos.decode import Pixels

# OpenCV's annotations carry no element type, so these say what is meant and leave it unchecked.
Plane = NDArray[Any]  # float32, height x width
Picture = NDArray[Any]  # float32, height x width x 3
Mask = NDArray[Any]  # bool, height x width
Size = tuple[int, int]  # width, height

WORKING_PIXELS = 28_000
_TOE = 24  # added to every level, so that the logarithm does not magnify the noise in black
_MID_GREY = 128 + _TOE
_LOGARITHMS = np.log((np.arange(256, dtype=np.float32) + _TOE) / _MID_GREY)
_OPPONENTS = np.array([[0.3, 0.55, 0.15], [0.7, -0.7, 0], [-0.25, -0.25, 0.5]], np.float32)
_BLUR_PX = (0.7, 1.2, 1.2)  # JPEG keeps colour at half the resolution
_GREY_BELOW = 0.004
_SUM = np.ones((1, 3), np.float32)


def working_size(pixels: Pixels, area_px: int = WORKING_PIXELS) -> Size:
    """The photo's shape at about `area_px` pixels and never more, with even sides."""
    height, width = pixels.shape[:2]
    aspect = min(max(width / height, 1 / 8), 8)
    return 2 * int(math.sqrt(area_px * aspect) / 2), 2 * int(math.sqrt(area_px / aspect) / 2)


def to_picture(pixels: Pixels, size: Size) -> Picture:
    # By way of twice the size: averaging exact squares is several times faster than any other area.
    is_near = pixels.shape[1] <= 4 * size[0]
    double = (2 * size[0], 2 * size[1])
    small = halved(cv2.resize(pixels, double, interpolation=cv2.INTER_LINEAR if is_near else cv2.INTER_AREA))
    channels = cv2.split(in_logarithms(small))
    return cv2.merge([blurred(channel, sigma) for channel, sigma in zip(channels, _BLUR_PX, strict=True)])


def in_logarithms(pixels: Pixels) -> Picture:
    return cv2.transform(cv2.LUT(pixels, _LOGARITHMS), _OPPONENTS)


def to_pixels(picture: Picture) -> Pixels:
    levels = np.exp(cv2.transform(picture, np.linalg.inv(_OPPONENTS))) * _MID_GREY - _TOE
    return np.asarray(np.clip(levels, 0, 255), np.uint8)


def size_of(image: NDArray[Any]) -> Size:
    return image.shape[1], image.shape[0]


def lightness(picture: Picture) -> Plane:
    return cv2.extractChannel(picture, 0)


def is_grey(picture: Picture) -> bool:
    return bool(np.abs(picture[::4, ::4, 1:]).mean() < _GREY_BELOW)


def is_burnt_out(colours: Picture, share: float) -> bool:
    """Whether more than `share` of a picture, or of a list of its pixels, is as white as can be."""
    return bool((colours[..., 0] > _LOGARITHMS[245]).mean() > share)


def halved(image: NDArray[Any]) -> NDArray[Any]:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def blurred(image: NDArray[Any], sigma_px: float) -> NDArray[Any]:
    side = 2 * math.ceil(2 * sigma_px) + 1
    return cv2.GaussianBlur(image, (side, side), sigma_px)


def averaged(image: NDArray[Any], side_px: int) -> NDArray[Any]:
    """`cv2.blur`, which sums in double precision and takes three times as long."""
    taps = np.full(side_px, 1 / side_px, np.float32)
    return cv2.sepFilter2D(image, -1, taps, taps)


def summed(picture: Picture) -> Plane:
    """The sum of the channels; numpy's is ten times slower."""
    return cv2.transform(picture, _SUM)


def tripled(plane: Plane) -> Picture:
    return cv2.merge([plane] * 3)


def slope_squared(image: NDArray[Any]) -> NDArray[Any]:
    across, down = cv2.Sobel(image, -1, 1, 0, scale=1 / 8), cv2.Sobel(image, -1, 0, 1, scale=1 / 8)
    return cv2.add(cv2.multiply(across, across), cv2.multiply(down, down))


def grown(mask: Mask, by_px: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * by_px + 1,) * 2, np.uint8)).view(bool)


def surroundings(mask: Mask, margin_px: int) -> tuple[slice, slice]:
    """The rectangle that holds a mask and a margin: the only part worth working on."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.s_[
        max(0, top - margin_px) : top + height + margin_px,
        max(0, left - margin_px) : left + width + margin_px,
    ]


def ramp(values: Plane, zero_at: float, one_at: float) -> Plane:
    return np.clip((values - zero_at) / (one_at - zero_at), 0, 1)


def quantile(values: NDArray[Any], share: float) -> float:
    """The nearest element; `np.quantile` spends ten times as long on its options."""
    rank = int(share * (values.size - 1))
    (ordered := values.flatten()).partition(rank)
    return float(ordered[rank])
