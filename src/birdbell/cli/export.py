"""`birdbell export` and `birdbell prune`."""

from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.aws_options import Day, camera_option, stack_options
from birdbell.cli.options import Folder, out_option, yes_option
from birdbell.cli.terminal import progress, say
from birdbell.wording import count

if TYPE_CHECKING:
    from birdbell.stack.deployed import Stack


@click.command()
@click.argument("folder", metavar="[OUT]", type=Folder(), required=False)
@out_option("Write the photos and the tables here: the same as giving OUT.")
@click.option("--from", "first", type=Day(), help="The first day.  [default: the earliest]")
@click.option("--to", "last", type=Day(), help="The last day, which is included.  [default: today]")
@camera_option
@stack_options
def export(
    stack: "Stack",
    folder: Path | None,
    out: Path | None,
    first: date | None,
    last: date | None,
    camera: str | None,
) -> None:
    """Download a stack's kept photos, and tables that `birdbell report` can draw, to the folder OUT.

    Days are in the bot's time zone. Run again, it downloads only what is new. It overwrites no photo.
    """
    from birdbell.live.audience import household_in
    from birdbell.stack.export import Export
    from birdbell.stack.kept import Days, cameras_with_photos

    if (folder and out) or not (out := folder or out):
        raise click.UsageError("Name one folder to write to, as in: birdbell export my-photos")
    if first and last and first > last:
        raise click.UsageError(f"--from {first} is after --to {last}")
    reads = stack.store.read()
    days = Days(household_in(reads).time_zone, first, last)
    run = Export(stack.store, cameras_with_photos(reads, camera), days, out)
    if not run.photos and not run.visits:
        say(f"There are no kept photos or visits on those days ({days.time_zone}).")
        return
    fetched = list(progress(run.fetch(), "Exporting", len(run.photos)))
    tables, set_aside = run.write_tables(fetched)
    new, gone = sum(each.downloaded for each in fetched), sum(not each.path for each in fetched)
    visits, here = sum(each.counts for each in run.visits), len(fetched) - gone
    found = f"{count(visits, 'visit')} and {count(here, 'photo')} ({days.time_zone})"
    say(f"{found}: {new:,} downloaded, {here - new:,} already here.")
    if gone:
        say(f"{count(gone, 'photo')} had been deleted from the bucket.")
    for path in set_aside:
        say(f"An edited table had the name of a new one, and is now {path}")
    say(f'See {" and ".join(map(str, tables))}. For charts, run: birdbell report "{out}"')


@click.command()
@click.option("--before", type=Day(), required=True, help="Photos from this day on stay.")
@camera_option
@yes_option
@stack_options
def prune(stack: "Stack", before: date, camera: str | None, yes: bool) -> None:
    """Delete a stack's kept photos from before a day, for good. The visits stay on record."""
    from birdbell.live.audience import household_in
    from birdbell.stack.kept import Days, cameras_with_photos, delete_photos, kept_photos

    reads = stack.store.read()
    household = household_in(reads)
    days = Days(household.time_zone, last=before - timedelta(days=1))
    if not (photos := kept_photos(reads, cameras_with_photos(reads, camera), days)):
        say(f"No kept photo is from before {before} ({days.time_zone}).")
        return
    first, last = (household.local(end(each.at for each in photos)).date() for end in (min, max))
    say(f"{count(len(photos), 'kept photo')}, taken from {first} to {last} ({days.time_zone}).")
    if not yes:
        say(f"`birdbell export FOLDER --to {days.last}` downloads them first.")
        click.confirm("Delete them from AWS for good?", abort=True, err=True)
    delete_photos(stack.store, photos)
    say(f"Deleted {count(len(photos), 'photo')}.")
