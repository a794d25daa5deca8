"""Run a model on a GPU if there is one, and otherwise through ONNX Runtime on the CPU."""

import shutil
import threading
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from birdbell.cores import usable_cores
from birdbell.extras import needs_extra
from birdbell.models.installed import GRAPH, WEIGHTS, Installed
from birdbell.models.privacy import turn_off_telemetry

Floats = NDArray[np.float32]

INPUT = "pixels"
_GPU_PROVIDERS = ("CUDAExecutionProvider", "DmlExecutionProvider")
_CPU_PROVIDER = "CPUExecutionProvider"
_ERRORS_ONLY = 3
_GPU_BATCH = 4


class Network(Protocol):
    engine: str  # the library, its version and the device
    batch: int  # how many pictures it is best given at once

    def run(self, pixels: Floats) -> list[Floats]: ...


class OnnxNetwork:
    """A run takes one core, and as many run at once as there are cores: they share no work, and lose none."""

    def __init__(self, graph: Path, providers: Sequence[str] = ()) -> None:
        library = _onnxruntime()
        options = library.SessionOptions()
        options.log_severity_level = _ERRORS_ONLY
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it is kept for each size of picture, and DirectML forbids it
        self._session = library.InferenceSession(str(graph), options, providers=[*providers, _CPU_PROVIDER])
        device = self._session.get_providers()[0].removesuffix("ExecutionProvider")
        self.engine = f"onnxruntime {library.__version__} on {device}"
        self.batch = 1 if device == "CPU" else _GPU_BATCH
        self._turns = _cores() if device == "CPU" else threading.Semaphore()

    def run(self, pixels: Floats) -> list[Floats]:
        with self._turns:
            return list(self._session.run(None, {INPUT: pixels}))


class TorchNetwork:
    def __init__(self, model: Installed, device: str) -> None:
        from birdbell.models.architectures import load_module

        self._module, self._device = load_module(model.manifest.kind, model.folder).to(device), device
        self.engine = f"torch {version('torch')} on {device.upper()}"
        self.batch, self._turn = _GPU_BATCH, threading.Lock()

    def run(self, pixels: Floats) -> list[Floats]:
        import torch

        with self._turn, torch.inference_mode():
            outputs = self._module(torch.from_numpy(pixels).to(self._device))
        return [each.cpu().numpy() for each in (outputs if isinstance(outputs, tuple) else (outputs,))]


def open_network(model: Installed) -> Network:
    providers = [name for name in _GPU_PROVIDERS if name in _onnxruntime().get_available_providers()]
    if not providers and (model.folder / WEIGHTS).is_file() and _torch_has_cuda():
        return TorchNetwork(model, "cuda")
    return OnnxNetwork(model.folder / GRAPH, providers)


def as_batch(pictures: Sequence[Image.Image]) -> Floats:
    """RGB pictures of one size, as a network takes them."""
    return np.ascontiguousarray([np.asarray(each).transpose(2, 0, 1) for each in pictures], np.float32)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True), np.float32)


@cache
def _cores() -> threading.Semaphore:
    """Shared by every model."""
    return threading.Semaphore(usable_cores())


def _onnxruntime() -> Any:
    turn_off_telemetry()
    with needs_extra():
        import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _torch_has_cuda() -> bool:
    if not shutil.which("nvidia-smi"):  # no driver, so the seconds that PyTorch takes to load are saved
        return False
    with needs_extra():
        import torch

    return bool(torch.cuda.is_available())
