"""Runs a classifier beside the sender, which is never made to wait for it longer than it chooses."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from PIL import Image

from birdbell.errors import BirdbellError
from birdbell.formats import check_version
from birdbell.models.installed import sha256_of
from birdbell.models.squares import SIDE_PX
from birdbell.naming.deciding import reading_of
from birdbell.naming.network import Network
from birdbell.naming.records import FORMAT, Classifier, Reading
from birdbell.storage.store import Store

FIRST_REST_S, LONGEST_REST_S = 60.0, 3600.0
MOST_REMEMBERED = 64

Cut = Callable[[], Image.Image | None]  # makes a crop; None if its photo is gone

log = logging.getLogger(__name__)


class Namer:
    """Whatever goes wrong with a classifier is logged, and its reading is None."""

    def __init__(self, store: Store, start: Callable[[Sequence[Path]], Network] = Network) -> None:
        self._store, self._start = store, start
        self._thread, self._lock = ThreadPoolExecutor(1), threading.Lock()
        self._asked: dict[str, Future[Reading | None]] = {}
        self._network: Network | None = None
        self._loaded: Classifier | None = None
        self._failed: Classifier | None = None
        self._untold = SimpleQueue[str]()
        self._rest_s = self._rests_until = 0.0

    def is_ready(self, classifier: Classifier) -> bool:
        """Loaded, and with nothing else to do."""
        with self._lock:
            return self._loaded == classifier and all(each.done() for each in self._asked.values())

    def prepare(self, classifier: Classifier | None) -> None:
        """Load it now, so that the first visitor need not do without. Returns when that is over."""
        if classifier != self._loaded:
            self._thread.submit(self._read, classifier, lambda: None).result()
        self._tell()

    def read(
        self, classifier: Classifier, crops: Mapping[str, Cut], wait_s: float
    ) -> dict[str, Reading | None] | None:
        """None if they are not all read within `wait_s`. The work goes on: ask again, by the same keys."""
        with self._lock:
            for key, cut in crops.items():
                if key not in self._asked:
                    self._asked[key] = self._thread.submit(self._read, classifier, cut)
            asked = {key: self._asked[key] for key in crops}
            self._asked = dict(list(self._asked.items())[-MOST_REMEMBERED:])
        if wait(asked.values(), wait_s).not_done:
            return None
        self._tell()
        with self._lock:
            self._asked = {key: each for key, each in self._asked.items() if key not in asked}
        return {key: each.result() for key, each in asked.items()}

    def close(self) -> None:
        self._loaded = None
        if network := self._network:
            network.close()

    def _tell(self) -> None:
        """On the caller's thread, so that the line is logged with the invocation that met the failure."""
        with suppress(Empty):
            log.error("Alerts have no names, because the classifier failed. %s", self._untold.get_nowait())

    def _read(self, classifier: Classifier | None, cut: Cut) -> Reading | None:
        try:
            crop = cut()
        except Exception as error:  # the photo's trouble, which is no reason to rest the classifier
            log.warning("No crop to name: %r", error)
            return None
        if classifier and classifier == self._failed and self._store.clock.now() < self._rests_until:
            return None
        try:
            if classifier != self._loaded:
                self._load(classifier)
            if not (classifier and crop):
                return None
            reading, self._failed = self._run(classifier, crop), None
            return reading
        except Exception as error:
            self._untold.put(str(error))
            self.close()
            self._rest_s = (
                min(LONGEST_REST_S, 2 * self._rest_s) if classifier == self._failed else FIRST_REST_S
            )
            self._failed, self._rests_until = classifier, self._store.clock.now() + self._rest_s
            return None

    def _load(self, classifier: Classifier | None) -> None:
        self.close()
        if not classifier:
            return
        check_version(classifier.format, FORMAT, "It")
        with ExitStack() as held:
            files = [
                held.enter_context(self._store.objects.model_file(each.key)) for each in classifier.graphs
            ]
            for graph, file in zip(classifier.graphs, files, strict=True):
                if sha256_of(file) != graph.sha256:
                    raise BirdbellError(f"{graph.key} is damaged: its checksum is wrong")
            self._network = self._start(files)
            self._run(classifier, Image.new("RGB", (SIDE_PX, SIDE_PX)))
        self._loaded = classifier

    def _run(self, classifier: Classifier, crop: Image.Image) -> Reading:
        assert self._network
        began_s = time.perf_counter()
        logits = self._network.run(crop)
        return reading_of(logits, classifier, time.perf_counter() - began_s)
