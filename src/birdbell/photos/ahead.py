"""Work on the next few photos on every core while the caller deals with this one."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from birdbell.cores import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")


# In a thread of `map_ahead`: set once nobody waits for its result, so that work nested in it stops too.
_abandoned = ContextVar[Event | None]("abandoned", default=None)


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Generator[Result, None, None]:
    """`map` on threads, in order, holding only a few results at a time. Decoders release the GIL."""
    workers, outer, abandoned = threads or usable_cores(), _abandoned.get(), Event()
    waiting, pool = (
        deque[Future[Result]](),
        ThreadPoolExecutor(workers, "ahead", _abandoned.set, (abandoned,)),
    )
    try:
        for item in items:
            if outer and outer.is_set():
                raise CancelledError
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
