"""`birdbell replay`."""

from collections import Counter
from pathlib import Path

import click

from birdbell.cli.options import detector_options, folder_argument, json_option, out_option
from birdbell.cli.terminal import outcomes, print_json, progress, say, say_failed, say_skipped
from birdbell.config import Config
from birdbell.wording import count


@click.command()
@folder_argument
@out_option("Write a page of the visits here.")
@click.option(
    "--explain",
    "asked",
    multiple=True,
    metavar="PHOTO",
    help="Show this photo's workings on the page too; repeat for more.",
)
@json_option
@detector_options
def replay(folder: Path, out: Path | None, asked: tuple[str, ...], as_json: bool, config: Config) -> None:
    """Show what the live detector makes of photos already taken.

    Nothing is sent, and no photo is changed.
    """
    import cv2

    from birdbell.replay import Replay
    from birdbell.replay.page import Page

    if asked and not out:
        raise click.UsageError("--explain needs --out")
    cv2.setNumThreads(1)  # the cores are busy decoding, and the detector's pictures are too small to share
    run, statuses, failures = Replay(folder, config), Counter[str](), list[tuple[str, str]]()
    page = Page(run, out / "replay.html", asked) if out else None
    for step in progress(run.steps(), "Replaying", len(run)):
        statuses[step.result.status] += 1
        if step.result.status == "failed":
            failures.append((step.result.file, step.result.reason))
        if as_json:
            print_json(step.result)
        if page:
            page.note(step)
    say(f"{count(len(run.visits), 'visit')} in {outcomes(statuses)}")
    say_failed(failures)
    say_skipped(run.skipped)
    if page:
        page.write(statuses)
        say(f"Wrote {page.path}")
