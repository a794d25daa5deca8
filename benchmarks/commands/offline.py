"""The commands that need no stack. Each is given 0 for its small input, or 1 for its large one."""

import itertools
import shutil
from collections.abc import Iterator

from benchmarks.commands.inputs import Inputs, animal_photos, first_of
from benchmarks.commands.measuring import Desk, Row
from birdbell.models.catalogue import DETR, EFFICIENTNET
from birdbell.models.store import ModelStore
from birdbell.wording import count

SHOOT_PHOTOS = (50, 4000)
WATCHED_PHOTOS = (50, 1000)
CARD_PHOTOS, CARD_WIDTH_PX = (50, 200), 2112
TABLE_ROWS = (500, 500_000)
CROPS = (16, 64)


def help_(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    if size == 0:
        yield Row("--help", "None", desk.birdbell("--help"), desk.floor("start"))


def models(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    if size == 0:
        yield Row("models", "None", desk.birdbell("models"), desk.floor("start"))


def replay(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    shoot, given = inputs.shoot(SHOOT_PHOTOS[size], busy=size == 0), count(SHOOT_PHOTOS[size], "photo")
    floor = desk.floor("decode", shoot)
    yield Row("replay --out", given, desk.birdbell("replay", shoot, "--out", "out"), floor)


def sift(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    shoot, given = inputs.shoot(SHOOT_PHOTOS[size], busy=size == 0), count(SHOOT_PHOTOS[size], "photo")
    floor = desk.floor("decode", shoot)
    yield Row("sift", given, desk.birdbell("sift", shoot), floor)
    again = desk.birdbell("sift", shoot, "--threshold", 4)
    yield Row("sift --threshold", f"{given}, sifted before", again, desk.floor("stat", shoot))


def watch(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    photos, verdicts = WATCHED_PHOTOS[size], itertools.count(1)
    shoot = first_of(inputs.shoot(SHOOT_PHOTOS[size], busy=size == 0), photos, desk.folder / "bath")
    floor = desk.floor("decode", shoot)
    cost = desk.birdbell(
        "watch",
        shoot,
        "--existing",
        "-v",
        on_line=lambda line: line.startswith("DSC") and next(verdicts) == photos,
    )
    yield Row("watch --existing", count(photos, "photo"), cost, floor)


def survey(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    card, store = inputs.shoot(CARD_PHOTOS[size], size == 0, CARD_WIDTH_PX), _with_models()
    animals = animal_photos(card)
    floor = desk.floor("detect", card, store.folder_of(DETR) / "model.onnx", animals)
    given = f"{count(CARD_PHOTOS[size], 'photo')} of 3 MP, {animals} with an animal"
    yield Row("survey", given, desk.birdbell("survey", card, "--out", "out"), floor)


def report(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    out = shutil.copytree(inputs.tables(TABLE_ROWS[size]), desk.folder / "out")
    floor = desk.floor("read", *out.glob("*.csv"))
    yield Row(
        "report", f"A survey of {count(TABLE_ROWS[size], 'photo')}", desk.birdbell("report", out), floor
    )


def train(desk: Desk, inputs: Inputs, size: int) -> Iterator[Row]:
    _with_models()
    floor = desk.floor("classify", CROPS[size])
    cost = desk.birdbell("train", inputs.crops(CROPS[size]), "--epochs", 1)
    yield Row("train --epochs 1", count(CROPS[size], "crop"), cost, floor)


def _with_models() -> ModelStore:
    """Downloading and converting them happens once in an installation's life, and is not timed."""
    store = ModelStore()
    for model in (DETR, EFFICIENTNET):
        store.install(model)
    return store


CASES = {
    "help": help_,
    "replay": replay,
    "sift": sift,
    "watch": watch,
    "survey": survey,
    "report": report,
    "train": train,
    "models": models,
}
