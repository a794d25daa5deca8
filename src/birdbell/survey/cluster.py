"""The same jobs on a Dask cluster: one task a stretch, on one of a worker's threads."""

import logging
import queue
import socket
import threading
import uuid
from collections.abc import Generator, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import msgspec

from birdbell.errors import BirdbellError
from birdbell.extras import needs_extra
from birdbell.survey.examining import Job, examine
from birdbell.survey.journal import Finding
from birdbell.survey.settings import SurveySettings
from birdbell.survey.tools import WEIGHTS, Tools

_CONNECT_S = 10
_POLL_S = 0.5  # Windows delivers no Ctrl-C to a wait without end
_loading = threading.Lock()


class Cluster:
    def __init__(self, address: str) -> None:
        with needs_extra("cluster"):
            import distributed

        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its faults are raised here too
        self._dask: Any = distributed
        self._address = address
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            advice = "Start it with `dask scheduler`, and give the address that it prints"
            raise BirdbellError(f"No Dask scheduler answers at {address} ({error}). {advice}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._client.close()

    def threads(self) -> int:
        """Of the workers that have joined so far."""
        return int(sum(self._client.nthreads().values()))

    def examine(
        self, jobs: Iterable[Job], tools: Tools, models: Mapping[str, str]
    ) -> Generator[Finding, None, None]:
        """Each photo once, as soon as it is done. What a lost worker was doing, another does again."""
        topic, arrivals = f"birdbell-{uuid.uuid4()}", queue.SimpleQueue[Any]()
        self._client.subscribe_topic(topic, lambda event: arrivals.put(event[1]))
        expected = {name: models.get(name) for name in WEIGHTS} | {"version": version("birdbell")}
        running, given = set[Any](), set[str]()
        try:
            for job in jobs:
                task = self._client.submit(_examine_there, job, tools.unloaded(), expected, topic, pure=False)
                running.add(task)
                task.add_done_callback(arrivals.put)
            while running:
                for record in self._next_records(arrivals, running):
                    if (finding := msgspec.json.decode(record, type=Finding)).file not in given:
                        given.add(finding.file)
                        yield finding
        finally:
            if running and self._client.status == "running":
                with suppress(OSError):
                    self._dask.Event(topic, self._client).set()  # Dask cannot end a task that has begun
            for task in running:
                task.release()

    def _next_records(self, arrivals: queue.SimpleQueue[Any], running: set[Any]) -> list[bytes]:
        """A finding comes as news, for the journal, and again in its task's result, which cannot be lost."""
        try:
            arrival = arrivals.get(timeout=_POLL_S)
        except queue.Empty:
            return []
        if isinstance(arrival, bytes):
            return [arrival]
        running.discard(arrival)
        advice = "Run again with --resume: no work is lost"
        try:
            return list(arrival.result())
        except self._dask.KilledWorker:
            raise BirdbellError(
                f"Worker after worker died on the same photos: allow 1 GB a thread. {advice}"
            ) from None
        except (self._dask.client.FutureCancelledError, OSError) as error:
            raise BirdbellError(f"The cluster at {self._address} was lost ({error}). {advice}") from None
        finally:
            arrival.release()


def _examine_there(job: Job, tools: Tools, expected: Mapping[str, str | None], topic: str) -> list[bytes]:
    from distributed import Event, get_worker

    where = f"The worker on {socket.gethostname()}"
    if not Path(job.root).is_dir():
        raise BirdbellError(f"{where} cannot see {job.root}. Every worker needs the photos at that path")
    with _loading:
        tools = tools if tools.are_given else _tools_here(tools.settings)
        finder, reader = tools.finder, tools.reader
    for name, value in (finder.describe() | {"version": version("birdbell")}).items():
        if expected.get(name, value) != value:
            advice = "Install the same Birdbell there, and copy this computer's models folder to it"
            raise BirdbellError(f"{where} has the {name} {value}, not {expected[name]}. {advice}")
    records, abandoned = [], Event(topic)
    for finding in examine(job, finder, reader, threads=1):
        if finding.error is None:  # a failure may be this worker's alone, if it is about to die
            get_worker().log_event(topic, msgspec.json.encode(finding))
        records.append(msgspec.json.encode(finding))
        if abandoned.is_set():
            break
    return records


@lru_cache(maxsize=1)
def _tools_here(settings: SurveySettings) -> Tools:
    return Tools(settings)
