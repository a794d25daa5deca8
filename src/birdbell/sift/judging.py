"""The default method: judge each photo of a view by its residual and by those around it."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from birdbell.photos.ahead import map_ahead
from birdbell.photos.decode import Pixels
from birdbell.progress import Progress
from birdbell.sift.evidence import evidence_from, peak_and_boxes
from birdbell.sift.neighbours import REACHES, Neighbours, blocks
from birdbell.sift.network import Autoencoder, Latents
from birdbell.sift.reading import Reading
from birdbell.sift.records import Judgement, difference_jpeg
from birdbell.sift.residuals import Scene
from birdbell.sift.shelf import Shelf
from birdbell.vision.align import Motion, box_in_frame
from birdbell.vision.planes import Plane, Size, size_of

FEWEST_TO_COMPARE = 8
_STRETCH_PIXELS = 100_000_000  # working pixels judged at a time, which bounds the memory
_OVERLAP_PHOTOS = REACHES[-1]
_WHITE_EVIDENCE = 8.0


def judge_view(
    numbers: Sequence[int], reading: Reading, network: Autoencoder, latents: Latents, progress: Progress
) -> Iterator[Judgement]:
    """`latents` has a row for each of `numbers`."""
    scene, size = Scene(reading.frames, numbers), size_of(reading.frames[numbers[0]])

    def residual(number_and_reconstruction: tuple[int, Pixels]) -> Pixels:
        number, reconstruction = number_and_reconstruction
        return scene.residuals(reading.frames[number], reconstruction)

    with Shelf() as residuals:
        relit = map_ahead(residual, zip(numbers, network.imagine(latents), strict=True))
        for place, each in enumerate(progress(relit, "Relighting", len(numbers))):
            residuals[place] = each
        neighbours = Neighbours(residuals, latents / (latents.std(axis=0) + 1e-6))
        rows = chain.from_iterable(map_ahead(neighbours.distances, blocks(len(numbers))))
        stretches = math.ceil(len(numbers) * size[0] * size[1] / _STRETCH_PIXELS)
        planes = _evidence(iter(progress(rows, "Comparing", len(numbers))), len(numbers), stretches)
        for number, plane in zip(numbers, planes, strict=True):
            yield _judgement(plane, size, reading.motions[number])


def _evidence(rows: Iterator[NDArray[np.float16]], photos: int, stretches: int) -> Iterator[Plane]:
    """A stretch at a time, each weighed together with the near ends of its neighbours."""
    held, first = list[NDArray[np.float16]](), 0
    for stretch in np.array_split(np.arange(photos), stretches):
        start, stop = int(stretch[0]), int(stretch[-1]) + 1
        del held[: (passed := max(0, start - _OVERLAP_PHOTOS - first))]
        first += passed
        held += islice(rows, stop + _OVERLAP_PHOTOS - first - len(held))
        yield from map(np.copy, evidence_from(held)[start - first : stop - first])


def _judgement(evidence: Plane, size: Size, motion: Motion) -> Judgement:
    peak, boxes = peak_and_boxes(evidence)
    in_frame = tuple(box_in_frame(box, size, motion) for box in boxes)
    return Judgement(round(peak, 3), in_frame, difference_jpeg((evidence - 1) / (_WHITE_EVIDENCE - 1)))
