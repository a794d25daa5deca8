"""A training run, from a folder of sorted crops to a classifier that `survey` can use."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from birdbell.errors import BirdbellError, SettingsError
from birdbell.extras import needs_extra
from birdbell.models.catalogue import EFFICIENTNET
from birdbell.models.installed import Manifest, mark_installed
from birdbell.models.squares import square
from birdbell.models.store import ModelStore
from birdbell.photos.ahead import map_ahead
from birdbell.photos.files import OUTPUT_MARKER, mark_as_output
from birdbell.progress import Progress, silently
from birdbell.train import schedule
from birdbell.train.augmenting import as_trap_photo
from birdbell.train.examples import Example, hummingbird_classes, load_crop, read_examples
from birdbell.train.results import write_results
from birdbell.train.scores import Epoch, Scores, score
from birdbell.train.settings import TrainSettings
from birdbell.train.splitting import bursts_of, split

Item = TypeVar("Item")


class Training:
    """Building one reads the crops and loads the model; go through `epochs()`, then `save()`."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        out: str | os.PathLike[str],
        settings: TrainSettings | None = None,
        store: ModelStore | None = None,
        progress: Progress = silently,
    ) -> None:
        self.folder, self.out = Path(folder), Path(out)
        self.settings, self._progress = settings or TrainSettings(), progress
        if self.out.exists() and any(each.name != OUTPUT_MARKER for each in self.out.iterdir()):
            raise SettingsError(f"{self.out} is not empty: choose another --out")
        examples = read_examples(self.folder, progress)
        self.classes, self.failures = examples.classes, examples.failures
        self.hummingbird_classes = hummingbird_classes(self.classes, self.settings.hummingbird_classes)
        self.bursts = bursts_of(examples.readable, self.settings.burst_gap_s)
        self.split = split(self.bursts, self.classes, self.settings.validation_share, self.settings.seed)
        with needs_extra():
            from birdbell.train.learner import Learner

            self._base = (store or ModelStore()).open(EFFICIENTNET)
            self.learner = Learner(self._base.folder, len(self.classes))
        mark_as_output(self.out)  # a folder that cannot be written fails now, not hours on
        self.history: list[Epoch] = []

    @property
    def best(self) -> Epoch:
        return min(self.history, key=lambda epoch: epoch.validation.loss)

    def epochs(self) -> Iterator[Epoch]:
        for number in range(1, self.settings.epochs + 1):
            if not (head_only := number <= self.settings.head_epochs):
                self.learner.unfreeze()
            rate = schedule.learning_rate(self.settings, number - 1)
            epoch = Epoch(number, head_only, rate, self._learn(number), self._validate())
            if not math.isfinite(epoch.validation.loss):
                raise BirdbellError("Training diverged: try a lower train.learning_rate")
            if not self.history or epoch.validation.loss < self.best.validation.loss:
                self.learner.keep_as_best()
            self.history.append(epoch)
            yield epoch
            if schedule.has_stalled(self.settings, number, self.best.number):
                return

    def save(self) -> None:
        """The best epoch so far, so a run that was stopped early is still of use."""
        self.learner.save_best(self.out)
        write_results(self)
        base = self._base.manifest
        manifest = Manifest(
            kind="classifier",
            source=f"fine-tuned from {base.source}",
            revision=base.revision,
            labels=self.classes,
            hummingbird_labels=self.hummingbird_classes,
        )
        mark_installed(self.out, manifest)

    def _learn(self, number: int) -> float:
        examples, seed = self.split.training, (self.settings.seed, number)
        draws = schedule.balanced_draws([each.label for each in examples], np.random.default_rng(seed))

        def prepare(places: Sequence[int]) -> tuple[list[Image.Image], list[int]]:
            random = np.random.default_rng((*seed, 1 + places[0]))  # its own, as threads finish in any order
            batch = [examples[draws[place]] for place in places]
            crops = [as_trap_photo(load_crop(each.path), random) for each in batch]
            return list(map(square, crops)), [each.label for each in batch]

        batches, losses = self._in_batches(range(len(draws))), list[float]()
        for squares, labels in self._progress(
            map_ahead(prepare, batches), f"Epoch {number}", len(batches), "step"
        ):
            rate = schedule.learning_rate(self.settings, number - 1 + len(losses) / len(batches))
            losses.append(self.learner.learn(squares, labels, rate))
        return sum(losses) / len(losses)

    def _validate(self) -> Scores:
        def prepare(batch: Sequence[Example]) -> list[Image.Image]:
            return [square(load_crop(each.path)) for each in batch]

        batches = self._in_batches(self.split.validation)
        logits = self.learner.predict(
            self._progress(map_ahead(prepare, batches), "Checking", len(batches), "step")
        )
        return score(logits, np.array([each.label for each in self.split.validation]))

    def _in_batches(self, items: Sequence[Item]) -> list[Sequence[Item]]:
        size = self.settings.batch_size
        return [items[start : start + size] for start in range(0, len(items), size)]
