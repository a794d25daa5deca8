"""`birdbell survey`."""

from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.counting_options import counting_options
from birdbell.cli.options import folder_argument, json_option, named_after, out_option
from birdbell.cli.terminal import aligned, print_json, progress, say, say_failed, say_skipped
from birdbell.config import Config
from birdbell.cores import usable_cores
from birdbell.extras import needs_extra
from birdbell.wording import count, duration

if TYPE_CHECKING:
    from birdbell.survey.cluster import Cluster
    from birdbell.survey.records import Photo
    from birdbell.survey.run import Survey

_FINDING = ("detector", "classifier", "search", "slice_size", "both_passes")
_DOUBTS = {
    "few photos": "too few photos of one size for a background, so those fall back to {}.",
    "unrelated": "its photos of one size are too unlike for a background, so they fall back to {}.",
    "partly unrelated": "some photos are unlike their neighbours, and those fall back to {}.",
    "moved": "the camera moved, or night fell. Each new view's first photo falls back to {}.",
    "bird in every photo": "a bird is in every photo sampled, so the background may hold it. "
    "The first photo falls back to {}, and each bird is followed from there.",
}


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
@click.option(
    "--search",
    type=click.Choice(["guided", "tiles"]),
    help="Look where a camera's photos differ, or everywhere.  [default: guided]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Search on this Dask cluster.")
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
@json_option
@counting_options(margin_px="survey.margin_px", **{flag: f"survey.finding.{flag}" for flag in _FINDING})
def survey(
    folder: Path,
    out: Path | None,
    resume: bool,
    estimate: bool,
    save_crops: bool,
    scheduler: str | None,
    as_json: bool,
    deployments: Path | None,
    config: Config,
) -> None:
    """Find the hummingbirds and other birds on trail-camera cards.

    Each folder under FOLDER is a camera. No photo is changed.
    """
    from birdbell.survey import pictures
    from birdbell.survey.cluster import Cluster
    from birdbell.survey.notices import notices
    from birdbell.survey.run import Survey

    out = out or named_after(folder, "survey")
    run = Survey(folder, out, config.survey, resume=resume, deployments=deployments)
    with needs_extra(), Cluster(scheduler) if scheduler else nullcontext() as cluster:
        _say_plan(run, cluster)
        if estimate:
            return
        try:
            photos = run.run(progress, cluster)
        except KeyboardInterrupt as stop:
            stop.add_note("The same command with --resume carries on from here.")
            raise
    for photo in photos if as_json else ():
        print_json(_for_programs(photo))
    if save_crops:
        pictures.save_crops(run.root, out, photos, progress)
    counted = [photo for photo in photos if not photo.copy_of]
    statuses = Counter(photo.status for photo in counted)
    hummingbirds = sum(photo.counts[0] > 0 for photo in counted)
    birds = f"{statuses['bird']:,} with a bird ({hummingbirds:,} with a hummingbird)"
    others = f"{statuses['blank']:,} blank, {statuses['failed']:,} failed"
    say(f"{count(len(counted), 'photo')}: {birds}, {others}")
    say_failed([(photo.file, photo.error) for photo in photos if photo.error is not None])
    if run.replaced:
        replaced = f"{count(len(run.replaced), 'file')}, such as {run.replaced[0]}"
        say(f"Another photo now has the name, and the row, of {replaced}. Give each card its own folder.")
    for notice in notices(photos, run.deployments, are_failures_said=True):
        say(notice)
    say(f'The tables are in {out}. Next: birdbell report "{out}"')


def _for_programs(photo: "Photo") -> dict[str, object]:
    """By the names that `replay` and `sift` use."""
    named = {"file": photo.file, "camera": photo.camera, "taken_at": photo.taken_at, "status": photo.status}
    boxes = [bird.box for bird in photo.birds]
    return {**named, "reason": photo.error or "", "boxes": boxes, "hummingbirds": photo.counts[0]}


def _say_plan(run: "Survey", cluster: "Cluster | None") -> None:
    plan = run.plan(progress)
    rows = [
        [
            camera.folder,
            f"{camera.photos:,}",
            *(f"{each:%Y-%m-%d %H:%M}" if each else "no EXIF time" for each in (camera.first, camera.last)),
        ]
        for camera in plan.cameras
    ]
    say(aligned([["Camera", "Photos", "First", "Last"], *rows]))
    say_skipped(run.skipped)
    if gone := run.gone():
        photos = f"{count(len(gone), 'photo')} of an earlier run, such as {gone[0]}"
        say(f"No longer in the folder, and left out of the tables until they are back: {photos}")
    if not plan.to_search:
        say("Every photo has been searched already.")
        return
    estimate = run.estimate(progress)
    instead = "the direct pass" if run.settings.finding.slice_size == "off" else "tiles"
    for camera, doubts in estimate.doubts.items():
        for doubt in doubts:
            say(f"{camera}: {_DOUBTS[doubt].format(instead)}")
    threads = min(cluster.threads(), len(plan.stretches)) if cluster else usable_cores()
    if not threads:
        say("The cluster has no worker yet; the survey waits for one.")
    least, most = (duration(seconds / max(1, threads)) for seconds in estimate.seconds)
    expected = most if least == most else f"{least} to {most}, depending on how many show a bird"
    cores = count(max(1, threads), "core")
    say(f"{count(plan.to_search, 'photo')} to search. Expected time on {cores}: {expected}.")
