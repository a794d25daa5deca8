"""How far each part of a photo is from the same part of earlier and of later photos."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from birdbell.sift.network import Latents
from birdbell.sift.shelf import Shelf
from birdbell.vision.planes import blurred, halved

# Each reach looks from this many photos away to three times as many, so it sees past a stay that long.
REACHES = (1, 12, 50, 200)
BEFORE, AFTER = 0, 1
BLOCK_PHOTOS = 50  # photos that share one estimate of the noise

_NARROWEST_SPAN = 8
_REFERENCES = 4
_LASTING_PHOTOS = 40  # what is unchanged for this long at either end of a view is scenery
_FINE_WEIGHTS = np.array([1, 1.5, 1.5, 0.5], np.float32)
_BROAD_WEIGHT = 0.7
_BROAD_SIGMA = 0.8
_NOISE_FLOOR_LEVELS = 2.0
_HELD_BYTES = 2**26  # of the photos compared with lately


def blocks(count: int) -> Iterator[range]:
    return (range(start, min(start + BLOCK_PHOTOS, count)) for start in range(0, count, BLOCK_PHOTOS))


class _Bands(NamedTuple):
    """Each is residual x term x height x width, in cells, so that a distance is a sum over whole planes."""

    fine: NDArray[Any]  # a term for each channel of each of a cell's four pixels
    broad: NDArray[Any]


class Neighbours:
    """The photos of one view, by their place in it."""

    def __init__(self, residuals: Shelf, latents: Latents) -> None:
        self._latents, first = latents, _bands_of(residuals[0])
        held = _HELD_BYTES // sum(band.nbytes for band in first)
        self._bands = lru_cache(held)(lambda place: _bands_of(residuals[place]))
        self._residuals, self._cells = residuals, first.broad.shape[2:]

    def distances(self, block: range) -> NDArray[np.float16]:
        """Photo x reach x side x cells, to whichever reference is nearest in each cell. NaN without any."""
        weights = self._squared_weights(block)
        combine: np.ufunc
        found = np.full((len(block), len(REACHES), 2, *self._cells), np.nan, np.float16)
        for row, place in enumerate(block):
            others, groups = list[int](), []
            for (column, reach), side in product(enumerate(REACHES), (BEFORE, AFTER)):
                picked, combine = self._pick(place, reach, side), np.minimum
                if not picked and column > 0:
                    picked, combine = self._ends(side), np.maximum
                if picked:
                    groups.append((column, side, combine, slice(len(others), len(others) + len(picked))))
                    others += picked
            squares = self._squares(place, others, weights)
            for column, side, combine, span in groups:
                found[row, column, side] = 2 * np.sqrt(combine.reduce(squares[span]).min(axis=0))
        return found

    def _ends(self, side: int) -> list[int]:
        """Where a reach runs off the end, what is the same in both of these has lasted, and is scenery."""
        last = len(self._latents) - 1
        if last < 2 * _LASTING_PHOTOS:
            return []
        return [0, _LASTING_PHOTOS] if side == BEFORE else [last, last - _LASTING_PHOTOS]

    def _pick(self, place: int, reach: int, side: int) -> list[int]:
        """From each quarter of the span, the photo whose light the autoencoder finds most like this one's."""
        room = place if side == BEFORE else len(self._latents) - 1 - place
        last = min(max(3 * reach, _NARROWEST_SPAN), room)
        first = min(reach, room + 1 - _NARROWEST_SPAN) if room >= _LASTING_PHOTOS else reach
        others = place + np.arange(first, last + 1) * (-1 if side == BEFORE else 1)
        unlike = np.square(self._latents[others] - self._latents[place]).sum(axis=1)
        edges = [len(others) * part // _REFERENCES for part in range(_REFERENCES + 1)]
        return [int(others[a + unlike[a:b].argmin()]) for a, b in pairwise(edges) if a < b]

    def _squares(self, place: int, others: list[int], weights: _Bands) -> NDArray[Any]:
        """Other x residual x cells. In a few large steps, during which other threads run."""
        sums = np.zeros((len(others), len(weights.fine), *self._cells), np.float32)
        for own, weight, *theirs in zip(self._bands(place), weights, *map(self._bands, others), strict=True):
            for kind in range(len(own)):
                steps = np.stack([each[kind] for each in theirs], dtype=np.float32)
                steps -= own[kind].astype(np.float32)
                sums[:, kind] += np.einsum("otyx,tyx->oyx", np.square(steps, out=steps), weight[kind])
        as_channels = np.ascontiguousarray(sums.reshape(-1, *self._cells).transpose(1, 2, 0))
        return np.ascontiguousarray(blurred(as_channels, 0.6).transpose(2, 0, 1)).reshape(sums.shape)

    def _squared_weights(self, block: range) -> _Bands:
        last = len(self._latents) - 4
        places = np.linspace(max(0, block.start - 75), min(last, block.stop + 75), 24).astype(int)
        fine, broad = [], []
        pairs = np.array([(self._residuals[place], self._residuals[place + 3]) for place in places])
        for earlier, later in pairs.transpose(2, 1, 0, 3, 4, 5):
            fine.append(_by_cell(_weights(earlier, later)) ** 2 / 4)
            weights = _BROAD_WEIGHT * _weights(map(_broad, earlier), map(_broad, later))
            broad.append(weights.transpose(2, 0, 1) ** 2)
        return _Bands(np.array(fine), np.array(broad))


def _weights(earlier: Iterable[NDArray[Any]], later: Iterable[NDArray[Any]]) -> NDArray[Any]:
    """Each channel counts for less where it is restless anyway, as in leaves or ripples."""
    steps = np.array([cv2.absdiff(*pair) for pair in zip(earlier, later, strict=True)], np.float32)
    steps.sort(axis=0)  # several times faster than on bytes
    noise = blurred(steps[:14].mean(axis=0), 1.5)  # the larger steps may be animals
    return np.asarray(_FINE_WEIGHTS / (noise + noise.mean(axis=(0, 1)) + _NOISE_FLOOR_LEVELS), np.float32)


def _bands_of(residuals: NDArray[Any]) -> _Bands:
    fine, broad = [_by_cell(each) for each in residuals], [cv2.split(_broad(each)) for each in residuals]
    return _Bands(np.array(fine), np.array(broad))


def _broad(residual: NDArray[Any]) -> NDArray[Any]:
    return blurred(halved(residual.astype(np.float32)), _BROAD_SIGMA)


def _by_cell(image: NDArray[Any]) -> NDArray[Any]:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return np.concatenate([cv2.split(image[row::2].reshape(height, width, -1)) for row in (0, 1)])
