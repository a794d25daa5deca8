"""Inputs, made once for each seed and then kept."""

import csv
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.detector.scenes import bench

_BUSY_GAP, _SPARSE_GAP = 12, 100  # the fewest photos between visits


class Inputs:
    def __init__(self, root: Path, seed: int) -> None:
        self._root, self._seed = root.resolve() / f"seed{seed}", seed

    def shoot(self, photos: int, busy: bool = False, width_px: int | None = None) -> Path:
        """Cut-outs of real animals on real footage of trees, under clouds; 960 x 720 px unless enlarged."""

        def write(folder: Path) -> None:
            scenes, gap = bench("scenes"), _BUSY_GAP if busy else _SPARSE_GAP
            shots = scenes.staged("trees", "cloud", "exposure", frames=photos, gap=gap)(self._seed)
            scenes.write("photos", shots, folder, width=width_px)

        return (
            self._kept(f"shoot-{photos}-{'busy' if busy else 'sparse'}-{width_px or 960}", write) / "photos"
        )

    def crops(self, count: int) -> Path:
        """Real crops, half of them of hummingbirds."""

        def write(folder: Path) -> None:
            for kind in ("hummingbird", "other"):
                every = sorted((bench("scenes").DATA / "species" / kind).rglob("*.jpg"))
                (folder / kind).mkdir()
                for crop in random.Random(self._seed).sample(every, count // 2):
                    shutil.copy(crop, folder / kind)

        return self._kept(f"crops-{count}", write)

    def tables(self, photos: int) -> Path:
        """A survey's output, from made-up findings."""

        def write(folder: Path) -> None:
            words = [sys.executable, "-m", "benchmarks.report", str(photos), "--tables", str(folder / "out")]
            subprocess.run(words, check=True)

        return self._kept(f"tables-{photos}", write) / "out"

    def _kept(self, name: str, write: Callable[[Path], None]) -> Path:
        folder, whole = self._root / name, self._root / f"{name}.whole"
        if not whole.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            write(folder)
            whole.touch()
        return folder


def animal_photos(shoot: Path) -> int:
    with shoot.with_suffix(".truth.csv").open() as truth:
        return sum(row["label"] == "animal" for row in csv.DictReader(truth))


def first_of(shoot: Path, photos: int, folder: Path) -> Path:
    """A folder of links to the shoot's first photos."""
    folder.mkdir()
    for photo in sorted(shoot.iterdir())[:photos]:
        (folder / photo.name).hardlink_to(photo)
    return folder
