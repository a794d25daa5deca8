"""Time and peak memory of writing a survey's tables and of its report. docs/report.md has the results.

python -m benchmarks.report 5000 50000 500000
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import click

from birdbell.photos.boxes import Box
from birdbell.survey.assembling import photos_from
from birdbell.survey.deployments import deployed
from birdbell.survey.duplicates import events_in, with_duplicate_flags
from birdbell.survey.journal import Finding, digest_of
from birdbell.survey.megadetector import write_megadetector
from birdbell.survey.recurring import with_recurring_flags
from birdbell.survey.settings import CountingSettings
from birdbell.survey.strip.reading import Reading
from birdbell.survey.tables.writing import write_tables
from birdbell.survey.thresholds import with_thresholds

CAMERAS, DAYS, BURST = 12, 90, 3
BIRD_SHARE, FAINT_SHARE = 0.1, 0.3
ORNAMENT_SHARE = 0.01  # of all photos: the first camera's earliest
COUNTING = CountingSettings(0.3, 0.5, 18.0)


def findings(photos: int) -> Iterator[Finding]:
    chance, each = random.Random(0), -(-photos // CAMERAS)

    def box(x: float, y: float, side: float) -> Box:
        corners = x, y, x + side, y + side
        return Box(*(round(corner + chance.gauss(0, 0.03 * side), 5) for corner in corners))

    def anywhere() -> Box:
        return box(chance.uniform(0.1, 0.7), chance.uniform(0.1, 0.7), chance.uniform(0.02, 0.15))

    for number in range(photos):
        camera, place = divmod(number, each)
        file = f"CAM{camera:02}/DCIM/{100 + place // 10_000}RECNX/IMG_{place:05}.JPG"
        if place % BURST == 0:
            start = datetime(2026, 5, 1) + timedelta(seconds=DAYS * 86_400 * place // each)
            has_bird = chance.random() < BIRD_SHARE
        found = [(anywhere(), chance.uniform(0.3, 1))] if has_bird else []
        found += [(box(0.8, 0.2, 0.1), chance.uniform(0.3, 1))] if number < ORNAMENT_SHARE * photos else []
        found += [(anywhere(), chance.uniform(0.05, 0.29))] if chance.random() < FAINT_SHARE else []
        boxes = tuple((where, round(sure, 4), round(chance.random(), 4)) for where, sure in found)
        taken_at = start + timedelta(seconds=place % BURST)
        strip = Reading(Box(0.0, 0.0, 1.0, 0.95), float(chance.randrange(-5, 35)), file[:5], (taken_at,))
        yield Finding(file, 6_000_000, 1.7e9 + number, digest_of(file.encode()), taken_at, strip, boxes)


def write_results(number: int, out: Path) -> None:
    """What a survey does once every photo has been searched."""
    photos = photos_from(findings(number), out.resolve() / "cards")
    photos = deployed([with_thresholds(photo, COUNTING) for photo in photos], [])
    photos = with_duplicate_flags(with_recurring_flags(photos), COUNTING.event_window_s)
    write_tables(out, photos, events_in(photos, COUNTING.event_window_s))
    write_megadetector(out / "megadetector.json", photos, "none", COUNTING.threshold)


def measured(*arguments: object) -> str:
    started = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise click.ClickException(f"{arguments} failed")
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    processor_s, elapsed_s = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    return f"{processor_s:.1f} s of processor time in {elapsed_s:.1f} s, {peak_mb:.0f} MB at most"


@click.command()
@click.argument("sizes", nargs=-1, type=int, required=True)
@click.option("--tables", type=click.Path(path_type=Path), help="Only write the tables, into this folder.")
def main(sizes: tuple[int, ...], tables: Path | None) -> None:
    """Each step runs in a process of its own, for each number of photos in SIZES."""
    if tables:
        write_results(sizes[0], tables)
        return
    for photos in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out")
            click.echo(f"{photos:,} photos, tables: {measured('benchmarks.report', photos, '--tables', out)}")
            click.echo(f"{photos:,} photos, report: {measured('birdbell', 'report', out)}")
            click.echo(
                f"{photos:,} photos, page: {(out / 'report/index.html').stat().st_size / 2**20:.1f} MB"
            )


if __name__ == "__main__":
    main()
