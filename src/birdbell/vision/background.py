"""What the default detector remembers of a camera, and the bytes that it is stored as.

Every array is kept in the precision in which it is stored, so saving and loading changes nothing.
"""

from typing import Any, Literal

import cv2
import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from birdbell.photos.boxes import Box
from birdbell.vision.align import Motion, moved_back
from birdbell.vision.detector import UnusableBackgroundError
from birdbell.vision.planes import WORKING_PIXELS, Picture, Size, halved, size_of
from birdbell.vision.traces import Trace


class Precision(msgspec.Struct, frozen=True):
    """A fixed-point format."""

    dtype: str
    depth: int
    step: float

    def pack(self, values: Picture) -> NDArray[Any]:
        return cv2.addWeighted(values, 1 / self.step, values, 0, 0, dtype=self.depth)  # rounds and saturates

    def unpack(self, packed: NDArray[Any]) -> Picture:
        values = packed.astype(np.float32)
        values *= self.step
        return values


FINE = Precision("<i2", cv2.CV_16S, 2**-13)
ROUGH = Precision("i1", cv2.CV_8S, 2**-6)
_PHOTOS_AFTER_PAUSE = 4
_RIM_PX = 2  # at the edge of the mean, seen too seldom to be trusted
_NEW_EDGE_SPREAD = 0.04


class Background(msgspec.Struct, frozen=True):
    mean: NDArray[Any]  # FINE: the EMA of the empty scene. The other arrays are half its size
    spread: NDArray[Any]  # FINE: the EMA of how far each place strays from it
    previous: NDArray[Any]  # ROUGH: how the last frame differed from it
    former: NDArray[Any]  # ROUGH: how the scene differed before a lasting change was taken in
    photos: int  # since it was started, or since the last pause
    last_at: float
    clutter: float = 0.0  # the EMA of a frame's scores that came to nothing
    wake: float = 0.0  # the strength of the strongest animal that moved lately, fading
    traces: tuple[Trace, ...] = ()

    @property
    def size(self) -> Size:
        return size_of(self.mean)


def started_from(frame: Picture, at: float) -> Background:
    nothing = np.zeros_like(halved(frame))
    return Background(FINE.pack(frame), FINE.pack(nothing), ROUGH.pack(nothing), ROUGH.pack(nothing), 1, at)


def resumed(background: Background) -> Background:
    """After a pause the sun has moved and the visitors have gone, so the background counts for little."""
    photos, nothing = min(background.photos, _PHOTOS_AFTER_PAUSE), np.zeros_like(background.previous)
    return replace(background, photos=photos, previous=nothing, wake=0.0, traces=())


def following(background: Background, motion: Motion, frame: Picture) -> tuple[Background, Motion]:
    """Slide the background after a bumped camera, so that no edge of the view goes unwatched.

    It moves by whole pixels, which blurs nothing. Returns it with the motion that is left.
    """
    centre = np.array(background.size) / 2
    shift = 2 * np.trunc((motion @ [*centre, 1] - centre) / 2)
    if not shift.any():
        return background, motion

    left_over = np.c_[motion[:, :2], motion[:, 2] - motion[:, :2] @ shift]
    known = np.zeros(frame.shape[:2], np.uint8)
    known[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX] = 1
    is_new = _slid(known, shift)[..., None] == 0
    spread, across_down = _slid(background.spread, shift / 2), np.tile(shift / background.size, 2)
    return replace(
        background,
        mean=np.where(is_new, FINE.pack(moved_back(frame, left_over)), _slid(background.mean, shift)),
        spread=np.maximum(spread, is_new[::2, ::2] * np.int16(_NEW_EDGE_SPREAD / FINE.step)),
        previous=_slid(background.previous, shift / 2),
        former=_slid(background.former, shift / 2),
        traces=tuple(
            replace(each, box=Box(*(across_down + each.box).tolist())) for each in background.traces
        ),
    ), left_over


def _slid(image: NDArray[Any], shift: NDArray[Any]) -> NDArray[Any]:
    move = np.c_[np.eye(2), shift]
    return cv2.warpAffine(image.astype(np.int16), move, size_of(image), flags=cv2.INTER_NEAREST).astype(
        image.dtype
    )


class _Stored(msgspec.Struct):
    format: Literal["adaptive-1"]
    size: Size
    arrays: tuple[bytes, bytes, bytes, bytes]
    photos: int
    last_at: float
    clutter: float
    wake: float
    traces: tuple[Trace, ...]


def to_bytes(background: Background) -> bytes:
    mean, spread, previous, former, *rest = msgspec.structs.astuple(background)
    arrays = (mean.tobytes(), spread.tobytes(), previous.tobytes(), former.tobytes())
    return msgspec.msgpack.encode(_Stored("adaptive-1", background.size, arrays, *rest))


def from_bytes(data: bytes) -> Background:
    try:
        stored = msgspec.msgpack.decode(data, type=_Stored)
        width, height = stored.size
        if not WORKING_PIXELS / 2 < width * height <= WORKING_PIXELS or stored.photos < 1:
            raise ValueError(f"no background has {stored.photos} photos of {width}x{height}")
        mean, spread, previous, former = stored.arrays
        half = (height // 2, width // 2, 3)
        return Background(
            np.frombuffer(mean, FINE.dtype).reshape(height, width, 3),
            np.frombuffer(spread, FINE.dtype).reshape(half),
            np.frombuffer(previous, ROUGH.dtype).reshape(half),
            np.frombuffer(former, ROUGH.dtype).reshape(half),
            stored.photos,
            stored.last_at,
            stored.clutter,
            stored.wake,
            stored.traces,
        )
    except (msgspec.DecodeError, ValueError) as error:
        raise UnusableBackgroundError(str(error)) from error
