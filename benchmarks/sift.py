"""The figures in docs/sift.md. Needs the `ml` extra.

BIRDBELL_SHARED=FOLDER python -m benchmarks.sift picks [SCENES] [--seed N] [--command 'replay']
BIRDBELL_SHARED=FOLDER python -m benchmarks.sift decoding
"""

import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import click
from PIL import Image

from birdbell.photos.timeline import exif_time
from birdbell.sift.reading import working_frame
from birdbell.sift.settings import SiftSettings

BIRDBELL = [sys.executable, "-m", "birdbell"]
LONG_SCENES = ("long-bath", "long-forest", "long-empty")
seed_option = click.option("--seed", default=101, show_default=True)
folder_option = click.option(
    "--scenes-in", type=Path, help="Where scenes are written and kept.  [default: out/scenes/SEED]"
)


def run_bench(script: str, *arguments: object) -> None:
    if not (shared := os.environ.get("BIRDBELL_SHARED")):
        raise click.ClickException("Set BIRDBELL_SHARED to the folder that holds bench/ and data/")
    subprocess.run([sys.executable, Path(shared, "bench", script), *map(str, arguments)], check=True)


def written(scene: str, seed: int, folder: Path | None, *options: object) -> Path:
    folder = folder or Path("out", "scenes", str(seed))
    if not (folder / scene).exists():
        run_bench("scenes.py", folder, scene, "--seed", seed, *options)
    return folder / scene


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("scenes", nargs=-1)
@click.option("--command", default="sift", help="Such as 'sift --method published' or 'replay'.")
@seed_option
@folder_option
def picks(scenes: tuple[str, ...], command: str, seed: int, scenes_in: Path | None) -> None:
    """Visits found, animal photos picked and empty ones picked."""
    for scene in scenes or LONG_SCENES:
        line = f"{shlex.join(BIRDBELL)} {command} {{}} --json"
        run_bench("score.py", written(scene, seed, scenes_in).parent, line, scene)


@main.command()
@folder_option
def decoding(scenes_in: Path | None) -> None:
    """From a 24 MP file to its time and working picture, against a bare decode at one eighth scale."""

    def floor(path: Path) -> None:
        with Image.open(path) as image:
            image.draft("RGB", (image.width // 8, image.height // 8))
            image.load()

    def ours(path: Path) -> None:
        exif_time(path)
        working_frame(path, SiftSettings().working_pixels)

    folder = written(
        "staged-forest-clouds", 0, scenes_in or Path("out", "24mp"), "--width", 6000, "--limit", 72
    )
    times: dict[str, list[float]] = {"floor": [], "ours": []}
    for path in 2 * sorted(folder.glob("*.JPG")):
        for read in (floor, ours):
            started = time.perf_counter()
            read(path)
            times[read.__name__].append(1000 * (time.perf_counter() - started))
    floor_ms, ours_ms = map(statistics.median, times.values())
    click.echo(f"floor {floor_ms:.1f} ms, sift {ours_ms:.1f} ms: {ours_ms / floor_ms:.2f} times")


if __name__ == "__main__":
    main()
