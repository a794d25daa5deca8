"""Read a folder, learn its scene and score every photo."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from birdbell.errors import BirdbellError
from birdbell.progress import Progress
from birdbell.sift import published
from birdbell.sift.judging import FEWEST_TO_COMPARE, judge_view
from birdbell.sift.network import Autoencoder, Latents
from birdbell.sift.reading import Reading, read_into
from birdbell.sift.records import Analysis, Failed, Judged, Judgement
from birdbell.sift.settings import SiftSettings
from birdbell.sift.shelf import Shelf
from birdbell.sift.training import device_for, repeatably, train
from birdbell.vision.scratch import keep_scratch_memory

_TOO_FEW_ALIKE = (
    f"fewer than {FEWEST_TO_COMPARE} photos have its shape, so there is nothing to compare it with"
)


def analyse(paths: Sequence[Path], inputs: str, settings: SiftSettings, progress: Progress) -> Analysis:
    device = device_for(settings.device)
    keep_scratch_memory()
    with Shelf() as thumbnails, Shelf() as frames, repeatably(settings.seed):
        reading = Reading(thumbnails, frames)
        read_into(reading, paths, settings, progress)
        readable = _readable(paths, reading)
        network = Autoencoder().to(device)
        curve = train(network, thumbnails, readable, settings, progress)
        latents = np.zeros((len(paths), 2), np.float32)
        latents[readable] = network.locate(
            thumbnails[number] for number in progress(readable, "Mapping the light")
        )
        if settings.method == "published":
            judgements = _by_reconstruction(readable, reading, network, latents, progress)
        else:
            judgements = _by_neighbours(reading, network, latents, progress)
    photos = [
        Judged(judgements[number], (x, y))
        if number in judgements
        else Failed(reading.failures.get(number, _TOO_FEW_ALIKE))
        for number, (x, y) in enumerate(latents.tolist())
    ]
    return Analysis("sift-1", inputs, photos, curve, network.decoder_layers())


def _readable(paths: Sequence[Path], reading: Reading) -> list[int]:
    readable = [number for number in range(len(paths)) if number not in reading.failures]
    if len(readable) < FEWEST_TO_COMPARE:
        cause = next((f" ({paths[number].name}: {why})" for number, why in reading.failures.items()), "")
        raise BirdbellError(
            f"Sifting compares photos with each other, and needs at least {FEWEST_TO_COMPARE}: "
            f"{len(readable)} of {len(paths)} could be read{cause}"
        )
    return readable


def _by_reconstruction(
    numbers: list[int], reading: Reading, network: Autoencoder, latents: Latents, progress: Progress
) -> dict[int, Judgement]:
    pairs = zip(progress(numbers, "Comparing"), network.imagine(latents[numbers]), strict=True)
    return {number: published.judge(reading.thumbnails[number], drawn) for number, drawn in pairs}


def _by_neighbours(
    reading: Reading, network: Autoencoder, latents: Latents, progress: Progress
) -> dict[int, Judgement]:
    judgements: dict[int, Judgement] = {}
    for view in reading.views:
        if len(view) >= FEWEST_TO_COMPARE:
            judged = judge_view(view, reading, network, latents[view], progress)
            judgements.update(zip(view, judged, strict=True))
    return judgements
