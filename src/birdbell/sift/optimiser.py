"""`torch.optim.Adam` under `OneCycleLR`, without the compiler that they load: a second and over 100 MB."""

import math

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

_FIRST_SHARE, _LAST_SHARE = 1 / 25, 1 / 250_000  # of the peak rate
_MOMENTUM_AT_ENDS, _MOMENTUM_AT_PEAK = 0.95, 0.85


class OneCycleAdam:
    def __init__(self, network: nn.Module, peak_rate: float, steps: int, rising_share: float) -> None:
        self._weights: list[Tensor] = list(network.parameters())
        self._means, self._squares = ([torch.zeros_like(each) for each in self._weights] for _ in range(2))
        self._counts = [torch.zeros(()) for _ in self._weights]
        self._peak_rate, self._peak_step, self._last_step = peak_rate, rising_share * steps - 1, steps - 1

    def step(self, loss: Tensor) -> None:
        step = int(self._counts[0])
        end_step, end_share = (0, _FIRST_SHARE) if step <= self._peak_step else (self._last_step, _LAST_SHARE)
        height = (1 + math.cos(math.pi * (step - self._peak_step) / (end_step - self._peak_step))) / 2
        slopes = list(torch.autograd.grad(loss, self._weights))
        with torch.no_grad():
            adam(
                self._weights,
                slopes,
                self._means,
                self._squares,
                [],
                self._counts,
                lr=self._peak_rate * (end_share + height * (1 - end_share)),
                beta1=_MOMENTUM_AT_ENDS + height * (_MOMENTUM_AT_PEAK - _MOMENTUM_AT_ENDS),
                beta2=0.999,
                eps=1e-8,
                weight_decay=0,
                amsgrad=False,
                maximize=False,
            )
