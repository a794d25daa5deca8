"""The record of a training run, saved beside its classifier."""

from typing import TYPE_CHECKING

import msgspec

from birdbell.outputs import write_json
from birdbell.spreadsheets import write_csv
from birdbell.wording import printable

if TYPE_CHECKING:
    from birdbell.train.run import Training

FORMAT = 1


def write_results(run: "Training") -> None:
    scores = run.best.validation
    write_csv(
        run.out / "confusion.csv",
        ["true_class", *run.classes],
        ([name, *row] for name, row in zip(run.classes, scores.confusion, strict=True)),
    )
    checked = [
        (
            printable(each.path.relative_to(run.folder).as_posix()),
            run.classes[each.label],
            run.classes[answer],
        )
        for each, answer in zip(run.split.validation, scores.answers, strict=True)
    ]
    checked.sort(key=lambda row: (row[1] == row[2], row[0]))  # mistakes first: some are crops sorted wrongly
    write_csv(run.out / "validation.csv", ["file", "true_class", "answer"], checked)
    record = {
        "format": FORMAT,
        "settings": msgspec.structs.asdict(run.settings),
        "training_crops": len(run.split.training),
        "validation_crops": len(run.split.validation),
        "best_epoch": run.best.number,
        "epochs": [
            {
                "number": epoch.number,
                "head_only": epoch.head_only,
                "learning_rate": epoch.learning_rate,
                "training_loss": epoch.training_loss,
                "validation_loss": epoch.validation.loss,
                "balanced_accuracy": epoch.validation.balanced_accuracy,
            }
            for epoch in run.history
        ],
    }
    write_json(run.out / "training.json", record)
