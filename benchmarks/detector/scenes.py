"""The scenes, and the scorer, of the folder that BIRDBELL_SHARED names."""

import importlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import click
import cv2
from numpy.typing import NDArray

Plates = list[NDArray[Any]]

FAMILIES = ("real", "staged", "other")

scenes_option = click.option(
    "--scenes",
    "root",
    type=click.Path(file_okay=False, path_type=Path),
    default="out/scenes",
    show_default=True,
)


def bench(module: str) -> ModuleType:
    if not (shared := os.environ.get("BIRDBELL_SHARED")):
        raise click.ClickException("Set BIRDBELL_SHARED to the folder that holds bench/ and data/")
    if (folder := str(Path(shared, "bench"))) not in sys.path:
        sys.path.append(folder)
    return importlib.import_module(module)


def makers() -> dict[str, Callable[[int], Any]]:
    """Each scene's shots, from a seed."""
    return {**bench("scenes").SCENES, **_other_scenes()}


def folders(root: Path, family: str, seed: int) -> Iterator[Path]:
    """A family's scenes. `other` stages animals on other footage."""
    out = root / f"seed{0 if family == 'real' else seed}"
    for name, make in makers().items():
        if name.startswith(f"{family}-"):
            yield written(out, name, lambda make=make: make(seed))  # type: ignore[misc]


def written(out: Path, name: str, shots: Callable[[], object], **options: int) -> Path:
    """Write a scene unless it is there. It is moved into place only when whole."""
    if not (out / name).exists():
        scratch = out / ".partial"
        bench("scenes").write(name, shots(), scratch, **options)
        for each in (f"{name}.truth.csv", name):
            (scratch / each).rename(out / each)
    return out / name


def _staged(plates: Callable[[], Plates], *weather: str) -> Callable[[int], object]:
    def shots(seed: int) -> object:
        scenes = bench("scenes")
        cutouts = scenes.stills(scenes.DATA / "cutouts", "*/*.png")
        return bench("staging").stage(plates(), cutouts, seed + sum("".join(weather).encode()), 500, weather)

    return shots


def _trail_photo(name: str, number: int) -> Plates:
    photo = cv2.imread(str(sorted((bench("scenes").DATA / "trailcam" / name).glob("*.[jJ][pP][gG]"))[number]))
    assert photo is not None
    return [cv2.resize(photo[len(photo) // 14 : -len(photo) // 10], (960, 560), interpolation=cv2.INTER_AREA)]


def _other_scenes() -> dict[str, Callable[[int], object]]:
    scenes = bench("scenes")

    def feeder() -> Plates:
        return [image for image, label in scenes.feeder_seconds()[138:146] if label == "empty"]

    return {
        "other-feeder": _staged(feeder, "cloud", "shake", "rain"),
        "other-burrow": _staged(lambda: _trail_photo("owls", 3), "cloud", "dusk", "wet", "exposure"),
        "other-beach": _staged(lambda: _trail_photo("beach", 2), "shake", "rain", "exposure"),
        "other-water": _staged(
            lambda: [p[60:, :40:-1] for p in scenes.plates("water")[::-2]], "cloud", "shake"
        ),
        "other-trees": _staged(lambda: [p[:, ::-1] for p in scenes.plates("trees")], "cloud", "dusk", "rain"),
        "other-night": _staged(lambda: [p[::-1] for p in scenes.plates("night")], "rain", "shake", "wet"),
    }
