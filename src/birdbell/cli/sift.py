"""`birdbell sift`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from birdbell.cli.options import Folder, config_options, folder_argument, json_option, named_after, out_option
from birdbell.cli.terminal import print_json, progress, say, say_failed, say_skipped
from birdbell.config import Config
from birdbell.sift.settings import Method
from birdbell.wording import count

if TYPE_CHECKING:
    from birdbell.sift.gathering import Gathered
    from birdbell.sift.run import Sift


@click.command()
@folder_argument
@out_option("Write the page and the lists here.  [default: ./FOLDER-sift; with --json alone, nowhere]")
@click.option(
    "--threshold",
    type=float,
    metavar="SCORE",
    help="Keep photos that score above this.  [default: chosen for you]",
)
@click.option("--copy", is_flag=True, help="Copy the keepers and their RAW files to OUT/keepers.")
@click.option("--link", is_flag=True, help="The same with hard links, which take no space.")
@click.option(
    "--raw-dir",
    type=Folder(exists=True),
    help="Look here too for the keepers' RAW files.",
)
@click.option(
    "--rating",
    type=click.IntRange(1, 5),
    metavar="STARS",
    help="Give each copy or link an XMP sidecar with 1 to 5 stars.",
)
@click.option(
    "--method",
    type=click.Choice(get_args(Method), case_sensitive=False),
    help="How photos are scored.  [default: neighbours]",
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same picks.  [default: 0]")
@json_option
@config_options(threshold="sift.threshold", method="sift.method", seed="sift.seed")
def sift(
    folder: Path,
    out: Path | None,
    copy: bool,
    link: bool,
    raw_dir: Path | None,
    rating: int | None,
    as_json: bool,
    config: Config,
) -> None:
    """Pick the photos with an animal in them from a finished time-lapse.

    It learns the empty scene from the folder itself. No photo is changed, and a second run with another
    threshold learns nothing again.
    """
    if copy and link:
        raise click.UsageError("Choose --copy or --link, not both.")
    if (raw_dir or rating) and not (copy or link):
        raise click.UsageError("--raw-dir and --rating need --copy or --link.")
    from birdbell.sift.gathering import check_target, gather
    from birdbell.sift.run import Sift

    if out is None and (copy or link or not as_json):
        out = named_after(folder, "sift")
    keepers = out / "keepers" if out and (copy or link) else None
    if keepers:
        check_target(keepers)
    run = Sift(folder, config, out, progress)
    for result in run.results if as_json else ():
        print_json(result)
    _summarise(run)
    if out:
        _write(run, out)
    if keepers:
        gathered = gather(run, keepers, "copy" if copy else "link", raw_dir, rating, progress)
        _summarise_gathering(gathered, keepers, raws_expected=bool(raw_dir))


def _write(run: "Sift", out: Path) -> None:
    from birdbell.sift.lists import write_keepers, write_scores
    from birdbell.sift.page import write_sift_page

    write_scores(out / "scores.csv", run.results)
    write_keepers(out / "keepers.txt", run.results)
    write_sift_page(run, out / "sift.html", progress)
    say(f"Wrote {out / 'sift.html'}, scores.csv and keepers.txt")


def _summarise(run: "Sift") -> None:
    if run.reused:
        say("Neither the photos nor the settings have changed, so the last run's scores are used.")
    statuses = Counter(result.status for result in run.results)
    visits = max(result.visit or 0 for result in run.results)
    say(
        f"{count(statuses['hit'], 'keeper')} in {count(visits, 'visit')}, "
        f"of {count(len(run.results), 'photo')}: "
        f"{statuses['blank']:,} blank, {statuses['failed']:,} failed (threshold {run.threshold:g})"
    )
    say_failed([(result.file, result.reason) for result in run.results if result.status == "failed"])
    say_skipped(run.skipped)


def _summarise_gathering(gathered: "Gathered", keepers: Path, raws_expected: bool) -> None:
    rated = f", {gathered.rated:,} newly rated" if gathered.rated else ""
    say(f"{count(len(gathered.files), 'file')} in {keepers}{rated}")
    if raws_expected and gathered.without_raw:
        say(f"Found no RAW file for {count(gathered.without_raw, 'keeper')}.")
    for path in gathered.in_the_way:
        say(f"Not replaced: {path} differs from the keeper of that name.")
    if gathered.left_over:
        say(f"It also holds {count(gathered.left_over, 'photo')} that this run did not pick.")
