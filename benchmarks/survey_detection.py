"""How many birds tiles find in single photos. docs/finding-birds.md has the results.

BIRDBELL_SHARED=FOLDER python -m benchmarks.survey_detection real [SETS] [--pictures FOLDER]
BIRDBELL_SHARED=FOLDER python -m benchmarks.survey_detection small-birds
BIRDBELL_SHARED=FOLDER python -m benchmarks.survey_detection engines
"""

import csv
import os
import random
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import cv2
from PIL import Image, ImageDraw

from birdbell.cli.terminal import aligned
from birdbell.models.catalogue import DETR, EFFICIENTNET
from birdbell.models.installed import GRAPH
from birdbell.models.runtime import OnnxNetwork, TorchNetwork, as_batch
from birdbell.models.store import ModelStore
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.crops import outline, to_jpeg, view
from birdbell.photos.decode import decode_image
from birdbell.survey.finding.finder import BirdFinder
from birdbell.survey.finding.records import Bird
from birdbell.survey.finding.settings import BIRD_THRESHOLD, FindingSettings

WITHOUT_STRIPS = Box(0.0, 0.035, 1.0, 0.945)
LARGEST = (8704, 4896)
SEARCHES = {
    "Direct pass": FindingSettings(slice_size="off", second_look=False),
    "With second looks": FindingSettings(slice_size="off"),
    "With tiles": FindingSettings(),
}
# Model-labelled. Every other photo of these sets shows a bird.
NO_BIRD = {"CCAM6_D1_23"}
UNCERTAIN = {"CCAM6_D1_24", "CCAM6_D1_32", "CCAM6_D1_36", "RCNX0863", "RCNX1227"}

Case = tuple[str, bytes, Box, bool]  # a name, the photo, where to search, and whether it shows a bird


def shared_data() -> Path:
    if not (shared := os.environ.get("BIRDBELL_SHARED")):
        raise click.ClickException("Set BIRDBELL_SHARED to the folder that holds bench/ and data/")
    return Path(shared) / "data"


def _stills(folder: str) -> Iterator[Case]:
    for path in sorted((shared_data() / "trailcam" / folder).glob("*.[jJ][pP][gG]")):
        if path.stem not in UNCERTAIN:
            yield path.stem, path.read_bytes(), WITHOUT_STRIPS, path.stem not in NO_BIRD


def _no_birds() -> Iterator[Case]:
    for name in (
        "blank",
        "blank2",
        "blank3",
        "american_black_bear",
        "domestic_cattle",
        "domestic_dog",
        "ocelot",
    ):
        yield name, (shared_data() / f"trailcam/speciesnet/{name}.jpg").read_bytes(), WITHOUT_STRIPS, False


def _labelled(folder: str, column: str, birds: int, blanks: int) -> list[tuple[dict[str, str], bool]]:
    """Rows spread evenly over each label."""
    place = shared_data() / "footage" / folder
    with (place / "model_labels.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if (place / row.get("file", "")).exists()]
    chosen = []
    for label, number in (("bird", birds), ("none", blanks)):
        having = [row for row in rows if row[column].startswith(label)]
        chosen += [(having[len(having) * step // number], label == "bird") for step in range(number)]
    return chosen


def _frame(video: Path, number: int) -> bytes:
    capture = cv2.VideoCapture(str(video))
    capture.set(cv2.CAP_PROP_POS_FRAMES, number)
    return to_jpeg(Image.fromarray(capture.read()[1][..., ::-1]), 92)


def _forest() -> Iterator[Case]:
    for row, has_bird in _labelled("forest", "model_labelled", 4, 5):
        yield (
            row["file"],
            (shared_data() / "footage/forest" / row["file"]).read_bytes(),
            WITHOUT_STRIPS,
            has_bird,
        )


def _bath() -> Iterator[Case]:
    (video,) = (shared_data() / "footage/bath").glob("*.mp4")
    for row, has_bird in _labelled("bath", "model_label", 14, 5):
        yield row["frame0"], _frame(video, int(row["frame0"])), WHOLE_FRAME, has_bird


def _feeder() -> Iterator[Case]:
    for row, has_bird in _labelled("feeder", "model_label", 14, 5):
        data = _frame(shared_data() / "footage/feeder" / row["file"], int(row["frame0"]))
        yield f"{row['file']}-{row['frame0']}", data, WHOLE_FRAME, has_bird


SETS: dict[str, Callable[[], Iterator[Case]]] = {
    "heron": lambda: _stills("heron"),
    "owls": lambda: _stills("owls"),
    "beach": lambda: _stills("beach"),
    "bath": _bath,
    "feeder": _feeder,
    "forest": _forest,
    "speciesnet": _no_birds,
}


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("sets", nargs=-1, type=click.Choice(list(SETS)))
@click.option("--pictures", type=click.Path(path_type=Path), help="Draw the boxes here.")
def real(sets: tuple[str, ...], pictures: Path | None) -> None:
    """Photos called a bird photo: of those with a bird, and of those without."""
    finder, rows = BirdFinder(), []
    for name in sets or SETS:
        cases, row = list(SETS[name]()), [name]
        for finder.settings in SEARCHES.values():
            found = [_birds(finder, data, area) for _, data, area, _ in cases]
            sides = [
                [bool(birds) for birds, case in zip(found, cases, strict=True) if case[3] is side]
                for side in (True, False)
            ]
            row.append(", ".join(f"{sum(side)}/{len(side)}" for side in sides))
        hummingbirds = [bird.hummingbird >= 0.5 for birds in found for bird in birds]
        rows.append([*row, f"{sum(hummingbirds)}/{len(hummingbirds)}"])
        for (photo, data, _, _), birds in zip(cases, found, strict=True) if pictures else ():
            _draw(data, birds, pictures / name / f"{photo}.jpg")
    click.echo(aligned([["Set", *SEARCHES, "Boxes called hummingbird"], *rows]))


@main.command()
@click.option("--seed", default=0)
@click.option("--pictures", type=click.Path(path_type=Path), help="Draw the boxes here.")
def small_birds(seed: int, pictures: Path | None) -> None:
    """Cut-out birds on a 42 MP photo: one larger than a tile, and eight of each of three small sizes."""
    data, truth = _staged(random.Random(seed))
    birds = _birds(BirdFinder(FindingSettings(both_passes=True)), data, WHOLE_FRAME)
    for size_px, boxes in truth.items():
        matches = [sum(bird.box.iou(box) >= 0.3 for bird in birds) for box in boxes]
        click.echo(f"{size_px} px: {sum(map(bool, matches))}/{len(boxes)} found, with {sum(matches)} boxes")
    click.echo(f"{len(birds)} boxes in all")
    if pictures:
        _draw(data, birds, pictures / f"small-birds-{seed}.jpg")


@main.command()
def engines() -> None:
    """Each model by each library, alone and in a batch. Run it on one core."""
    for model, side_px in ((DETR, 640), (DETR, 224), (EFFICIENTNET, 224)):
        installed, picture = ModelStore().open(model), _empty_ground((side_px, side_px))
        for network in (OnnxNetwork(installed.folder / GRAPH), TorchNetwork(installed, "cpu")):
            for batch in (1, 4):
                run = partial(network.run, as_batch([picture] * batch))
                seconds = min(timeit.repeat(run, number=1, repeat=2)) / batch
                click.echo(
                    f"{model.name} at {side_px}, {network.engine}, {batch} at once: {seconds:.3f} s each"
                )


def _birds(finder: BirdFinder, data: bytes, area: Box) -> list[Bird]:
    return [bird for bird in finder.find(data, area) if bird.confidence >= BIRD_THRESHOLD]


def _empty_ground(size: tuple[int, int]) -> Image.Image:
    photo = Image.open(shared_data() / "trailcam/beach/CCAM6_D1_23.jpg")
    return photo.resize(size, box=Box(0.2, 0.34, 0.8, 0.94).in_pixels(*photo.size))


def _staged(chance: random.Random) -> tuple[bytes, dict[int, list[Box]]]:
    photo, truth = _empty_ground(LARGEST), dict[int, list[Box]]()
    cutouts = chance.sample(sorted((shared_data() / "cutouts/birds").glob("*.png")), 25)
    places = [(1800, 300, 1500)] + [
        (
            (60, 100, 200)[number % 3],
            2400 + number // 4 * 1000 + chance.randrange(700),
            number % 4 * 1200 + chance.randrange(900),
        )
        for number in range(24)
    ]
    for path, (size_px, left, top) in zip(cutouts, places, strict=True):
        bird = view(Image.open(path).convert("RGBA"), WHOLE_FRAME, size_px)
        photo.paste(bird, (left, top), bird)
        truth.setdefault(size_px, []).append(Box.from_pixels(left, top, *bird.size, LARGEST))
    return to_jpeg(photo), truth


def _draw(data: bytes, birds: list[Bird], path: Path) -> None:
    picture = view(decode_image(data, 1280)[0], WHOLE_FRAME, 1280)
    for bird in birds:
        outline(picture, bird.box)
        left, _, _, bottom = bird.box.in_pixels(*picture.size)
        text = f"{bird.confidence:.2f} h{bird.hummingbird:.2f}"
        ImageDraw.Draw(picture).text((left, bottom), text, font_size=26, stroke_width=2, stroke_fill="black")
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)


if __name__ == "__main__":
    main()
