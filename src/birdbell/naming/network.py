"""Graphs on OpenCV DNN, in a process of their own: one that crashes or hangs takes no alert with it."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import msgspec
from PIL import Image

from birdbell.errors import BirdbellError
from birdbell.models.squares import SIDE_PX
from birdbell.naming import worker

LONGEST_RUN_S = 30.0  # the first includes the loading
WATCH_STEPS = 30


class Network:
    def __init__(self, graphs: Sequence[Path]) -> None:
        """The files must stay until the first `run` is over."""
        # Lambda puts its layers on the path, but not in the environment.
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self._process = subprocess.Popen(
            [sys.executable, "-P", worker.__file__, str(SIDE_PX), *map(str, graphs)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        self._pictures, self._replies = (
            cast(IO[bytes], each) for each in (self._process.stdin, self._process.stdout)
        )

    def run(self, square: Image.Image) -> list[list[float]]:
        """Each graph's logits."""
        threading.Thread(target=self._watch, args=(answered := threading.Event(),), daemon=True).start()
        try:
            with suppress(OSError):  # it has ended, and its last words say why
                self._pictures.write(square.tobytes())
                self._pictures.flush()
            line = self._replies.readline()
        finally:
            answered.set()
        if not line:
            cause = f"it crashed, ran out of memory or took over {LONGEST_RUN_S:.0f} s"
            raise BirdbellError(f"Its process ended with status {self._process.wait()}: {cause}")
        reply: str | list[list[float]] = msgspec.json.decode(line)
        if isinstance(reply, str):
            raise BirdbellError(f"OpenCV cannot run it: {reply}")
        return reply

    def _watch(self, answered: threading.Event) -> None:
        """In steps, so that the time for which Lambda freezes both processes counts as only one."""
        if not any(answered.wait(LONGEST_RUN_S / WATCH_STEPS) for _ in range(WATCH_STEPS)):
            self._process.kill()

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass
