"""How much each place usually changes from one photo to the next."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import cv2
import numpy as np

from birdbell.survey.guiding.sketches import Band, Bands
from birdbell.vision.planes import Picture, blurred, quantile

_NOISE_FLOOR_LEVELS = 0.8
_BIRD_SIZED = 2  # of the scales
_BROAD_LEVELS = 4  # larger differences count no more, so that an animal does not pass for a change of scene
_WITHIN_A_BURST = 0.5  # of a large step between photos
_FEWEST_BURSTS = 3


def witnesses(photo: Bands, before: Sequence[Bands], after: Sequence[Bands]) -> list[Bands]:
    """The neighbours that show what is usual: one from each other burst, as its photos are all alike."""
    run = [*before, photo, *after]
    steps = [
        np.minimum(cv2.absdiff(one[_BIRD_SIZED], other[_BIRD_SIZED]), _BROAD_LEVELS).mean()
        for one, other in pairwise(run)
    ]
    least = _WITHIN_A_BURST * quantile(np.array(steps), 0.8)
    bursts = list(accumulate((int(step >= least) for step in steps), initial=0))
    chosen = {burst: each for burst, each in zip(bursts, run, strict=True) if burst != bursts[len(before)]}
    return list(chosen.values()) if len(chosen) >= _FEWEST_BURSTS else [*before, *after]


def usual_changes(photos: Sequence[Bands]) -> tuple[float, float]:
    """A bird-sized patch's step in lightness between photos, in percent: the median, and the worst tenth."""
    lightness = restlessness([each[_BIRD_SIZED] for each in photos])[..., 0]
    return quantile(lightness, 0.5), quantile(lightness, 0.9)


def restlessness(bands: list[Band]) -> Picture:
    """Each channel's mean step between photos, less the largest, which may be a bird coming and going."""
    steps = [cv2.absdiff(one, other) for one, other in pairwise(bands)]
    total = np.zeros(steps[0].shape, np.float32)
    largest = [np.zeros_like(steps[0])] * min(2, len(steps) // 4)
    for step in steps:
        for rank, held in enumerate(largest):
            largest[rank], step = cv2.max(held, step), cv2.min(held, step)
        cv2.accumulate(step, total)
    local = blurred(total, 2.0) / (len(steps) - len(largest))
    typical = np.median(local[::8, ::8].reshape(-1, 3), axis=0)
    return np.asarray(cv2.add(local, (*(typical / 2 + _NOISE_FLOOR_LEVELS).tolist(), 0)))
