"""The live detector's visits in the scenes, each with what is truly in its boxes."""

import csv
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import msgspec
import numpy as np

from benchmarks.detector.scenes import bench, folders, makers
from benchmarks.names.truth import CUTOUTS, FOOTAGE, NOTHING, Case, Crop
from birdbell.alerts.visits import Shot
from birdbell.photos.boxes import Box
from birdbell.replay.run import Replay

SEEDS = {"real": (0,), "staged": (0, 1, 2, 11, 12), "other": (11,)}
EMPTY_BOXES_A_SCENE = 12


def scene_cases(root: Path, cache: Path) -> Iterator[Case]:
    for family, seeds in SEEDS.items():
        for seed in seeds:
            for folder in folders(root, family, seed):
                if not (saved := cache / f"{folder.name}-{seed}.json").exists():
                    saved.write_bytes(msgspec.json.encode(list(_cases_in(folder, seed))))
                for case in msgspec.json.decode(saved.read_bytes(), type=list[Case]):
                    yield case
                    for crop in case.later if case.source == "real" else ():  # any might have come alone
                        yield Case("real, each shot", case.subject, case.truth, [crop], crop)


def _cases_in(folder: Path, seed: int) -> Iterator[Case]:
    with folder.with_suffix(".truth.csv").open() as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    cutouts = None if folder.name in FOOTAGE else _cutouts_staged(folder.name, seed)

    def animal_in(shot: Shot) -> str | None:
        """A cut-out, a real scene's name, or NOTHING. None where the truth file does not say."""
        row = rows[Path(shot.photo).name]
        if row["label"] != "animal":
            return NOTHING if row["label"] == "empty" else None
        if not cutouts:
            return folder.name
        box = Box(*(float(row[corner]) for corner in Box._fields))
        return cutouts[int(row["visit"]) - 1] if box.shared_area(shot.box) else NOTHING

    replay = Replay(folder)
    hits = [result for result in replay if result.visit]
    for id_, visit in replay.visits.items():
        if (animal := animal_in(visit.best)) is None:
            continue
        shots = [
            Shot(str(folder / hit.file), 0, box, 0)
            for hit in hits
            if hit.visit == int(id_)
            for box in hit.boxes[:1]
        ]
        yield Case(
            "false alerts" if animal == NOTHING else "staged" if cutouts else "real",
            f"{folder.name} {seed}" if animal == NOTHING else animal,
            (CUTOUTS | FOOTAGE).get(animal, NOTHING),
            [Crop(shot.photo, shot.box) for shot in visit.best_shots],
            Crop(visit.opening.photo, visit.opening.box) if animal_in(visit.opening) == animal else None,
            [Crop(shot.photo, shot.box) for shot in shots[1:] if animal_in(shot) == animal],
        )
    yield from _empty_boxes(folder, seed, [file for file, row in rows.items() if row["label"] == "empty"])


def _empty_boxes(folder: Path, seed: int, files: list[str]) -> Iterator[Case]:
    """The detector raises too few false alerts to count on, so boxes are also drawn at random."""
    random = np.random.default_rng([seed, *folder.name.encode()])
    for file in random.choice(files, EMPTY_BOXES_A_SCENE):
        width, height = np.exp(random.uniform(np.log(0.04), np.log(0.3))) * random.uniform((0.7, 1), (1.3, 2))
        x, y = random.uniform((0, 0), (1 - width, 1 - height))
        crop = Crop(str(folder / file), Box(*map(float, (x, y, x + width, y + height))))
        yield Case("empty boxes", f"{folder.name} {seed}", NOTHING, [crop], crop)


def _cutouts_staged(name: str, seed: int) -> list[str]:
    """Which cut-out plays each visit. The truth file does not say, so the staging is planned again."""
    scenes, staging = bench("scenes"), bench("staging")
    paths = sorted((scenes.DATA / "cutouts").glob("*/*.png"))
    stems = {
        image.tobytes(): path.stem
        for path, image in zip(paths, scenes.stills(scenes.DATA / "cutouts", "*/*.png"), strict=True)
    }
    with mock.patch.object(staging, "place", wraps=staging.place) as place:
        next(makers()[name](seed))
    return [stems[call.args[2].tobytes()] for call in place.call_args_list if "near" not in call.kwargs]
