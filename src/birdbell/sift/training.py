"""Train the autoencoder on the folder itself."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import cv2
import msgspec
import numpy as np
import torch
from torch import Tensor

from birdbell.errors import SettingsError
from birdbell.photos.decode import Pixels
from birdbell.progress import Progress
from birdbell.sift.network import Autoencoder
from birdbell.sift.optimiser import OneCycleAdam
from birdbell.sift.records import Round
from birdbell.sift.settings import Device, Loss, Method, SiftSettings
from birdbell.sift.shelf import Shelf

STEPS_A_ROUND = 50
BATCH_PHOTOS = 16
_MOST_PHOTOS = 8000  # more add no light that these have not shown
_VALIDATION_SHARE = 0.1
_MOST_VALIDATION_PHOTOS = 200
_PHOTOS_A_ROUND = 250  # trained for longer, it starts to draw the birds that sat still
_LEARNING_RATE = 4e-3

_LOSSES: dict[Loss, Callable[[Tensor], Tensor]] = {
    "absolute": lambda error: error.abs().mean(),  # a bird pulls no harder than a speck of noise
    "mse": lambda error: error.square().mean(),
    "log-mse": lambda error: (error.square().mean((1, 2, 3)) + 1e-8).log().mean(),
}


class _Plan(msgspec.Struct, frozen=True):
    loss: Loss
    rounds: tuple[int, int]  # at most, for a small folder and for a large one
    patience_rounds: int


_PLANS: dict[Method, _Plan] = {
    "neighbours": _Plan("absolute", rounds=(8, 16), patience_rounds=4),
    "published": _Plan("mse", rounds=(100, 100), patience_rounds=15),
}


def device_for(wanted: Device) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted == "auto":
        return torch.device(next(name for name in present if present[name]))
    if not present[wanted]:
        raise SettingsError(f"PyTorch finds no {wanted} device here: leave sift.device at auto")
    return torch.device(wanted)


@contextmanager
def repeatably(seed: int) -> Iterator[None]:
    """The same sums in the same order. One thread: the network and the pictures are too small to share."""
    torch_threads, opencv_threads = torch.get_num_threads(), cv2.getNumThreads()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    try:
        with torch.random.fork_rng(devices=[]), torch.backends.cudnn.flags(enabled=True, deterministic=True):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(torch_threads)
        cv2.setNumThreads(opencv_threads)


def train(
    network: Autoencoder,
    thumbnails: Shelf,
    numbers: Sequence[int],
    settings: SiftSettings,
    progress: Progress,
) -> list[Round]:
    """Leave the network at its best round on photos held out, and return every round's losses."""
    plan = _PLANS[settings.method]
    loss_of = _LOSSES[settings.loss or plan.loss]
    rounds = settings.max_rounds or min(max(len(numbers) // _PHOTOS_A_ROUND, plan.rounds[0]), plan.rounds[1])
    chance = np.random.default_rng(settings.seed)
    photos = thumbnails.stacked(chance.permutation(numbers)[:_MOST_PHOTOS])
    held_out, photos = np.split(
        photos, [min(math.ceil(_VALIDATION_SHARE * len(photos)), _MOST_VALIDATION_PHOTOS)]
    )

    def loss_on(batch: Pixels) -> Tensor:
        images = network.tensor_of(batch)
        return loss_of(network(images) - images)

    optimiser = OneCycleAdam(network, _LEARNING_RATE, rounds * STEPS_A_ROUND, min(0.2, 2 / rounds))
    curve: list[Round] = []
    for _ in progress(range(rounds), "Learning the scene", unit="round"):
        total = 0.0
        for batch in chance.integers(len(photos), size=(STEPS_A_ROUND, BATCH_PHOTOS)):
            optimiser.step(loss := loss_on(photos[batch]))
            total += loss.item()
        with torch.no_grad():
            curve.append(Round(total / STEPS_A_ROUND, loss_on(held_out).item()))
        since_best = int(np.nanargmin([each.validation for each in reversed(curve)]))
        if since_best == 0:
            best = copy.deepcopy(network.state_dict())
        elif since_best >= plan.patience_rounds:
            break
    network.load_state_dict(best)
    return curve
