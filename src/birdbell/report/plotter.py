"""Draw the plots in a second process, which loads Matplotlib while the first reads the tables."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import parent_process
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from birdbell.report.building import Summary


class Plot(NamedTuple):
    file: str
    title: str
    png: bytes


@contextmanager
def plotting_process() -> Iterator[Executor]:
    with ProcessPoolExecutor(1, initializer=_follow_parent) as process:
        process.submit(_load)  # a missing library is reported when the plots are asked for
        yield process


def draw_plots(summary: "Summary", confidences: Sequence[tuple[float, float]]) -> list[Plot]:
    from birdbell.report.plots import plots_of

    return plots_of(summary, confidences)


def _load() -> None:
    import birdbell.report.plots  # noqa: F401


def _follow_parent() -> None:
    """The parent answers Ctrl-C, and if it is killed, this process goes too."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
