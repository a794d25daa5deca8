"""The guided search beside tiles. docs/guided-search.md has the results.

BIRDBELL_SHARED=FOLDER python -m benchmarks.guided speed SCRATCH [BACKDROPS]
BIRDBELL_SHARED=FOLDER python -m benchmarks.guided real SCENES [SETS]
python -m benchmarks.guided memory SCRATCH
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.guided.staging import BACKDROPS, SIZES_PX, Truth, small_cards, staged_card
from benchmarks.survey_detection import NO_BIRD, UNCERTAIN, shared_data
from birdbell.photos.boxes import Box

STILLS = ("beach", "heron", "owls")
SCENES = {
    "real-bath": 200,
    "real-feeder": 160,
    "real-hummingbird": 0,
    "real-deer": 0,
}  # the first photo taken


class Run(NamedTuple):
    seconds: float
    peak_mb: int
    said: str
    birds: dict[str, list[Box]]


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("scratch", type=click.Path(path_type=Path))
@click.argument("backdrops", nargs=-1, type=click.Choice(BACKDROPS))
@click.option("--seed", default=7)
@click.option("--photos", default=100)
@click.option("--tiled", default=6, help="How many of the photos with birds are also tiled.")
def speed(scratch: Path, backdrops: tuple[str, ...], seed: int, photos: int, tiled: int) -> None:
    """The whole command on a 42 MP card, nine tenths blank. Tiles get a sample, less the command's start."""
    for backdrop in backdrops or BACKDROPS:
        folder = scratch / f"{backdrop}-{seed}-{photos}"
        truth = staged_card(folder, backdrop, seed, photos, photos // 10)
        visited, blank = ([name for name in truth if bool(truth[name]) is side] for side in (True, False))
        guided = _survey(folder)
        start_s = _survey_of([folder / blank[0]], "--search=tiles", "--estimate").seconds
        samples = visited[:tiled], blank[:2]
        with_birds, blanks = (
            _survey_of([folder / name for name in each], "--search=tiles") for each in samples
        )
        tiles_s = sum(
            share * (run.seconds - start_s) / len(names)
            for share, run, names in zip((0.1, 0.9), (with_birds, blanks), samples, strict=True)
        )
        guided_s = guided.seconds / photos
        click.echo(f"{backdrop}: {3600 / guided_s:.0f} photos an hour against {3600 / tiles_s:.0f}")
        click.echo(f"  {tiles_s / guided_s:.1f}x; {guided.seconds:.0f} s, {guided.peak_mb} MB; {guided.said}")
        click.echo(f"  guided, all: {_score(guided, truth, truth)}")
        click.echo(f"  guided, sample: {_score(guided, truth, samples[0])}")
        click.echo(f"  tiles, sample: {_score(with_birds, truth, samples[0])}")
        called = (
            f"{sum(name in run.birds for name in names)}/{len(names)}"
            for run, names in ((guided, blank), (blanks, samples[1]))
        )
        click.echo("  blanks called bird: guided {}, tiles {}".format(*called))


@main.command()
@click.argument("scenes", type=click.Path(exists=True, path_type=Path))
@click.argument("sets", nargs=-1, type=click.Choice([*STILLS, *SCENES]))
@click.option("--most", default=60, help="Photos in a row from each scene.")
def real(scenes: Path, sets: tuple[str, ...], most: int) -> None:
    """Both searches on real cards. SCENES holds the evaluation scenes and their truth files."""
    for name in sets or (*STILLS, *SCENES):
        labels = _stills(name) if name in STILLS else dict(_scene(scenes, name)[:most])
        for search in ("guided", "tiles"):
            run = _survey_of(labels, f"--search={search}")
            sides = (
                [path.name in run.birds for path in labels if labels[path] is side] for side in (True, False)
            )
            found, false = (f"{sum(side)}/{len(side)}" for side in sides)
            click.echo(f"{name}, {search}: found {found}, false {false}, {run.seconds:.0f} s; {run.said}")


@main.command()
@click.argument("scratch", type=click.Path(path_type=Path))
@click.argument("counts", nargs=-1, type=int)
def memory(scratch: Path, counts: tuple[int, ...]) -> None:
    """The whole command with the real models. The photos are tiny, so that their number alone differs."""
    for count in counts or (5_000, 50_000):
        run = _survey(small_cards(scratch / f"small-{count}", count))
        click.echo(f"{count:,} photos: {run.peak_mb} MB, {run.seconds:.0f} s")


def _survey(folder: Path, *flags: str) -> Run:
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile("w+") as said:
        start = time.perf_counter()
        command = [sys.executable, "-m", "birdbell", "survey", str(folder), "--out", out, *flags]
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=said).pid, 0)
        seconds, birds = time.perf_counter() - start, dict[str, list[Box]]()
        said.seek(0)
        if status:
            raise click.ClickException(said.read())
        for table in Path(out).glob("birds.csv"):
            for row in csv.DictReader(table.read_text("utf-8-sig").splitlines()):
                birds.setdefault(row["file"], []).append(Box(*(float(row[name]) for name in Box._fields)))
        plan = " ".join(line.strip() for line in said if "Expected" in line or "iles" in line)
        return Run(seconds, usage.ru_maxrss // 1024, plan, birds)


def _survey_of(photos: Iterable[Path], *flags: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        for path in photos:
            Path(folder, path.name).symlink_to(path.resolve())
        return _survey(Path(folder), *flags)


def _score(run: Run, truth: Truth, names: Iterable[str]) -> str:
    found, placed, boxes = Counter[int](), Counter[int](), 0
    for name in names:
        boxes += len(run.birds.get(name, ()))
        for size_px, box in truth[name]:
            placed[size_px] += 1
            found[size_px] += any(box.iou(each) >= 0.3 for each in run.birds.get(name, ()))
    by_size = ", ".join(f"{size} px {found[size]}/{placed[size]}" for size in SIZES_PX)
    return f"{by_size}; {boxes - found.total()} other boxes"


def _stills(name: str) -> dict[Path, bool | None]:
    paths = sorted((shared_data() / "trailcam" / name).glob("*.[jJ][pP][gG]"))
    return {path: None if path.stem in UNCERTAIN else path.stem not in NO_BIRD for path in paths}


def _scene(scenes: Path, name: str) -> list[tuple[Path, bool | None]]:
    """A deer is an animal, but no bird."""
    has_bird = {"animal": name != "real-deer", "empty": False}
    rows = list(csv.DictReader((scenes / f"{name}.truth.csv").read_text().splitlines()))[SCENES[name] :]
    return [(scenes / name / row["file"], has_bird.get(row["label"])) for row in rows]


if __name__ == "__main__":
    main()
