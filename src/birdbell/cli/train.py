"""`birdbell train`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.options import config_options, folder_argument, named_after, out_option
from birdbell.cli.terminal import aligned, progress, say
from birdbell.config import Config
from birdbell.wording import count

if TYPE_CHECKING:
    from birdbell.train.run import Training
    from birdbell.train.scores import Epoch


@click.command()
@folder_argument
@out_option("Write the classifier here, in a new folder.  [default: ./FOLDER-classifier]")
@click.option("--epochs", type=int, metavar="N", help="Stop after this many at the latest.  [default: 20]")
@click.option(
    "--hummingbird",
    multiple=True,
    metavar="CLASS",
    callback=lambda _context, _option, names: names or None,
    help='A class that counts as a hummingbird; repeat for more.  [default: those named "hummingbird"]',
)
@click.option(
    "--seed", type=int, metavar="N", help="The same seed gives the same split and model.  [default: 0]"
)
@config_options(epochs="train.epochs", hummingbird="train.hummingbird_classes", seed="train.seed")
def train(folder: Path, out: Path | None, config: Config) -> None:
    """Teach the classifier your own birds, from a folder of crops for each class.

    `birdbell survey --save-crops` makes crops to sort. Ctrl-C stops early and keeps the best epoch so far.
    """
    from birdbell.models.store import ModelStore
    from birdbell.train.run import Training

    out = out or named_after(folder, "classifier")
    run = Training(folder, out, config.train, ModelStore(config.survey.finding.models_folder, say), progress)
    _say_plan(run)
    try:
        for epoch in run.epochs():
            _say_epoch(epoch)
    except KeyboardInterrupt:
        if not run.history:
            raise
        say("Stopped.")
    run.save()
    _say_result(run)


def _say_plan(run: "Training") -> None:
    if run.failures:
        path, reason = run.failures[0]
        say(f"Left out {count(len(run.failures), 'crop')}, such as {path}: {reason}")
    sides = (run.split.training, run.split.validation)
    rows = [
        [
            name,
            *(f"{sum(each.label == label for each in side):,}" for side in sides),
            "yes" if name in run.hummingbird_classes else "no",
        ]
        for label, name in enumerate(run.classes)
    ]
    say(aligned([["Class", "To learn from", "To check with", "Hummingbird"], *rows]))
    if not run.hummingbird_classes:
        say("No class counts as a hummingbird, so `survey` cannot use the result. See --hummingbird.")
    device = "CPU" if run.learner.device == "cpu" else "GPU"
    say(f"{count(len(run.bursts), 'burst')}. Training on the {device}.")


def _say_epoch(epoch: "Epoch") -> None:
    say(
        f"Epoch {epoch.number} ({'head' if epoch.head_only else 'whole network'}): "
        f"training loss {epoch.training_loss:.3f}, validation loss {epoch.validation.loss:.3f}, "
        f"balanced accuracy {epoch.validation.balanced_accuracy:.1%}"
    )


def _say_result(run: "Training") -> None:
    scores, checked = run.best.validation, count(len(run.split.validation), "crop")
    say(f"Kept epoch {run.best.number}: {scores.balanced_accuracy:.1%} balanced accuracy on {checked}.")
    rows = [[name, *map(str, row)] for name, row in zip(run.classes, scores.confusion, strict=True)]
    say(aligned([["True class, answered as", *run.classes], *rows]))
    use = f' Use it with: birdbell survey --classifier "{run.out}"' if run.hummingbird_classes else ""
    say(f"Saved in {run.out}.{use}")
