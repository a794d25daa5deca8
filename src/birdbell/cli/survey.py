"""`birdbell survey`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.counting_options import counting_options
from birdbell.cli.options import folder_argument, named_after, out_option
from birdbell.cli.terminal import aligned, progress, say, say_failed, say_skipped
from birdbell.config import Config
from birdbell.extras import needs_extra
from birdbell.wording import count, duration

if TYPE_CHECKING:
    from birdbell.survey.run import Survey

_FINDING = ("detector", "classifier", "slice_size", "both_passes")


@click.command()
@folder_argument
@out_option("Write the tables here.  [default: ./FOLDER-survey]")
@click.option("--resume", is_flag=True, help="Carry on with the survey in OUT, or add new photos to it.")
@click.option("--estimate", is_flag=True, help="Only list the cameras and the expected time.")
@click.option("--save-crops", is_flag=True, help="Also save each bird's crop, to sort for `birdbell train`.")
@click.option("--detector", metavar="MODEL", help="A name from `birdbell models`, or an Ultralytics model.")
@click.option(
    "--classifier", metavar="MODEL", help="A name from `birdbell models`, or a folder from `birdbell train`."
)
@click.option("--slice-size", metavar="PX|off", help="A tile's side; off leaves the direct pass alone.")
@click.option(
    "--both-passes",
    is_flag=True,
    default=None,
    help="Search the tiles even after the direct pass finds a bird.",
)
@click.option(
    "--margin-px", type=int, metavar="PX", help="The status strip's height.  [default: found in each photo]"
)
@counting_options(margin_px="survey.margin_px", **{flag: f"survey.finding.{flag}" for flag in _FINDING})
def survey(
    folder: Path,
    out: Path | None,
    resume: bool,
    estimate: bool,
    save_crops: bool,
    deployments: Path | None,
    config: Config,
) -> None:
    """Find the hummingbirds and other birds on trail-camera cards.

    Each folder under FOLDER is a camera. No photo is changed.
    """
    from birdbell.survey import pictures
    from birdbell.survey.notices import notices
    from birdbell.survey.run import Survey

    out = out or named_after(folder, "survey")
    run = Survey(folder, out, config.survey, resume=resume, deployments=deployments)
    with needs_extra():
        _say_plan(run)
        if estimate:
            return
        try:
            photos = run.run(progress)
        except KeyboardInterrupt as stop:
            stop.add_note("The same command with --resume carries on from here.")
            raise
    if save_crops:
        pictures.save_crops(run.root, out, photos, progress)
    statuses, hummingbirds = (
        Counter(photo.status for photo in photos),
        sum(photo.counts[0] > 0 for photo in photos),
    )
    birds = f"{statuses['bird']:,} with a bird ({hummingbirds:,} with a hummingbird)"
    say(f"{count(len(photos), 'photo')}: {birds}, {statuses['blank']:,} blank, {statuses['failed']:,} failed")
    say_failed([(photo.file, photo.error) for photo in photos if photo.error is not None])
    if run.replaced:
        replaced = f"{count(len(run.replaced), 'file')}, such as {run.replaced[0]}"
        say(f"Another photo now has the name, and the row, of {replaced}. Give each card its own folder.")
    for notice in notices(photos, run.deployments):
        say(notice)
    say(f'The tables are in {out}. Next: birdbell report "{out}"')


def _say_plan(run: "Survey") -> None:
    rows = [
        [
            camera.folder,
            f"{camera.photos:,}",
            *(f"{each:%Y-%m-%d %H:%M}" if each else "no EXIF time" for each in (camera.first, camera.last)),
        ]
        for camera in run.cameras
    ]
    say(aligned([["Camera", "Photos", "First", "Last"], *rows]))
    say_skipped(run.skipped)
    if run.gone:
        gone = f"{count(len(run.gone), 'photo')} of an earlier run, such as {run.gone[0]}"
        say(f"No longer in the folder, and left out of the tables until they are back: {gone}")
    if not run.to_do:
        say("Every photo has been searched already.")
        return
    least, most = map(duration, run.expected_seconds())
    expected = most if least == most else f"{least} if each has an obvious bird, {most} if none has"
    say(f"{count(len(run.to_do), 'photo')} to search. Expected time: {expected}.")
