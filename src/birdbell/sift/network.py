"""The autoencoder: too narrow in the middle to remember a rare bird, wide enough for the light."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from birdbell.photos.decode import Pixels
from birdbell.sift.records import Layer

SIDE_PX = 64
LATENT_DIMENSIONS = 2
CHANNELS = (3, 16, 32, 32, 44)
_INNERMOST = (CHANNELS[-1], 4, 4)
_BATCH_PHOTOS = 64

Latents = NDArray[np.float32]


class Autoencoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        down: list[nn.Module] = []
        up: list[nn.Module] = []
        for outer, inner in pairwise(CHANNELS):
            down += [nn.Conv2d(outer, inner, 3, stride=2, padding=1), nn.LeakyReLU(0.1)]
            up[:0] = [nn.LeakyReLU(0.1), nn.ConvTranspose2d(inner, outer, 3, 2, padding=1, output_padding=1)]
        features = int(np.prod(_INNERMOST))
        self.encoder = nn.Sequential(*down, nn.Flatten(), nn.Linear(features, LATENT_DIMENSIONS))
        self.decoder = nn.Sequential(
            nn.Linear(LATENT_DIMENSIONS, features), nn.Unflatten(1, _INNERMOST), *up, nn.Sigmoid()
        )
        self.to(memory_format=torch.channels_last)  # as the photos are, which spares reordering each batch

    def forward(self, images: Tensor) -> Tensor:
        drawn: Tensor = self.decoder(self.encoder(images - 0.5))
        return drawn

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor_of(self, thumbnails: Pixels) -> Tensor:
        return torch.from_numpy(thumbnails).to(self.device).permute(0, 3, 1, 2) / 255

    @torch.no_grad()
    def locate(self, thumbnails: Iterable[Pixels]) -> Latents:
        """Each thumbnail's place in the latent space."""
        waiting, places = iter(thumbnails), []
        while batch := list(islice(waiting, _BATCH_PHOTOS)):
            places.append(self.encoder(self.tensor_of(np.stack(batch)) - 0.5).cpu().numpy().copy())
        return np.concatenate(places)

    @torch.no_grad()
    def imagine(self, latents: Latents) -> Iterator[Pixels]:
        """The scene at each place in the latent space."""
        for batch in torch.from_numpy(latents).to(self.device).split(_BATCH_PHOTOS):
            yield from (
                (255 * self.decoder(batch)).round().byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()
            )

    def decoder_layers(self) -> list[Layer]:
        def stored(tensor: Tensor) -> bytes:
            return np.asarray(tensor.detach().cpu(), "<f4").tobytes()

        tensors = list(self.decoder.parameters())
        pairs = zip(tensors[::2], tensors[1::2], strict=True)
        return [Layer(tuple(weights.shape), stored(weights), stored(biases)) for weights, biases in pairs]
