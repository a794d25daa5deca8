"""Status strips read, left empty and misread, and how fast. docs/status-strip.md has the results.

BIRDBELL_SHARED=FOLDER python -m benchmarks.strip real
BIRDBELL_SHARED=FOLDER python -m benchmarks.strip drawn --fonts FOLDER --seed 1
BIRDBELL_SHARED=FOLDER python -m benchmarks.strip series --fonts FOLDER --size 8704 4896
"""

import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import cv2

from benchmarks.strip_cases import Case, drawn_case, drawn_series, real_cameras
from birdbell.photos.views import Views
from birdbell.survey.strip.edges import FIRST_SIDE_PX
from birdbell.survey.strip.reader import StripReader
from birdbell.survey.strip.reading import Reading

SAMPLES = 5


def outcomes(case: Case, reading: Reading) -> dict[str, str]:
    def outcome(printed: object, read: object, is_right: bool) -> str:
        return ("right" if is_right else "wrong") if read else "empty" if printed else "absent"

    celsius, name = reading.temperature_c, reading.camera_name
    found = {
        "time": outcome(case.taken_at, reading.times, case.taken_at in reading.times),
        "temperature": outcome(case.celsius, celsius is not None, celsius in case.celsius),
        "name": outcome(case.camera_name, name, name == case.camera_name),
    }
    if case.picture_rows:
        lost = max(0, reading.area.y1 - case.picture_rows[0]) + max(0, case.picture_rows[1] - reading.area.y2)
        found["area"] = outcome(case.picture_rows != (0, 1), reading.area.height < 1, lost < 0.005)
    return found


class Tally:
    def __init__(self) -> None:
        cv2.setNumThreads(1)
        self.counts, self.seconds = defaultdict(Counter), defaultdict(list)

    @contextmanager
    def timing(self, group: str, step: str) -> Iterator[None]:
        started = time.process_time()
        yield
        for name in (group, "all"):
            self.seconds[name, step].append(time.process_time() - started)

    def score(self, case: Case, way: str, reading: Reading) -> None:
        for value, outcome in outcomes(case, reading).items() if case.is_labelled else ():
            for group in (case.group, "all"):
                self.counts[group, f"{value}, {way}"][outcome] += 1
            if outcome == "wrong":
                click.echo(f"wrong {value}, {way}, in {case.label}: {reading}")

    def show(self) -> None:
        for (group, value), count in sorted(self.counts.items()):
            click.echo(
                f"{group:16}{value:28}" + "".join(f"{n:5} {name}" for name, n in sorted(count.items()))
            )
        for (group, step), seconds in sorted(self.seconds.items()):
            median, mean, most = (1000 * each(seconds) for each in (statistics.median, statistics.mean, max))
            click.echo(f"{group:16}{step:28}CPU ms: median {median:.0f}, mean {mean:.0f}, most {most:.0f}")


def agreement(searched: Reading, learnt: Reading) -> str:
    pairs = [
        (getattr(searched, value), getattr(learnt, value), getattr(Reading(), value))
        for value in ("times", "temperature_c", "camera_name")
    ]
    if any(one != other and empty not in (one, other) for one, other, empty in pairs):
        return "conflicting"
    if any(one != other == empty for one, other, empty in pairs):
        return "with less"
    return "with more" if any(one != other for one, other, _ in pairs) else "the same"


def compare(cameras: Iterable[list[Case]]) -> None:
    """Each way has its own reader, so that neither gains from the words that the other remembers."""
    tally, searcher, learner = Tally(), StripReader(), StripReader()
    for cases in cameras:
        group, areas = cases[0].group, set()
        with tally.timing(group, "learning, with decoding"):
            camera = learner.learn(Views(case.data) for case in cases[:: -(-len(cases) // SAMPLES)])
        for case in cases:
            with tally.timing(group, "searched, with decoding"):
                searched = searcher.read(case.data)
            with tally.timing(group, "learnt, with decoding"):
                photo = Views(case.data)
                photo.whole(FIRST_SIDE_PX)
                with tally.timing(group, "learnt, decoding shared"):
                    learnt = camera.read(photo)
            tally.score(case, "searched", searched)
            tally.score(case, "learnt", learnt)
            tally.counts[group, "learnt against searched"][agreement(searched, learnt)] += 1
            areas.add(learnt.area)
        tally.counts[group, "runs"]["with one area" if len(areas) == 1 else "with several"] += 1
    tally.show()


@click.group(help=__doc__)
def main() -> None:
    pass


fonts_option = click.option(
    "--fonts",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    required=True,
    callback=lambda _context, _option, folder: sorted(folder.glob("*.[ot]tf")),
)


@main.command(help="Real cameras' photos, with their EXIF removed: searched, and read by a learnt layout.")
def real() -> None:
    compare(real_cameras())


@main.command(help="Unrelated strips, drawn in the fonts of one folder and searched.")
@fonts_option
@click.option("--seed", default=0)
@click.option("--count", default=300)
def drawn(fonts: list[Path], seed: int, count: int) -> None:
    tally, reader = Tally(), StripReader()
    for number in range(count):
        case = drawn_case(random.Random(f"{seed} {number}"), fonts)
        with tally.timing(case.group, "searched, with decoding"):
            reading = reader.read(case.data)
        tally.score(case, "searched", reading)
    tally.show()


@main.command(help="Drawn cameras with a running clock: searched, and read by a learnt layout.")
@fonts_option
@click.option("--seed", default=0)
@click.option("--size", type=(int, int), default=(2048, 1536))
@click.option("--cameras", default=20)
@click.option("--photos", default=25, help="Of each camera.")
def series(fonts: list[Path], seed: int, size: tuple[int, int], cameras: int, photos: int) -> None:
    compare(drawn_series(random.Random(f"{seed} {number}"), fonts, size, photos) for number in range(cameras))


if __name__ == "__main__":
    main()
