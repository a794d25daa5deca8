"""`birdbell report`."""

import gc
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.counting_options import counting_options
from birdbell.cli.options import Folder
from birdbell.cli.terminal import aligned, print_json, progress, say
from birdbell.config import Config
from birdbell.extras import needs_extra

if TYPE_CHECKING:
    from birdbell.report.building import Summary


@click.command()
@click.argument("out", type=Folder(exists=True))
@click.option(
    "--photos",
    type=Folder(exists=True),
    help="Where the photos are now, if they have moved since the survey.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the numbers as JSON, and write nothing.")
@counting_options()
def report(out: Path, photos: Path | None, as_json: bool, deployments: Path | None, config: Config) -> None:
    """Count and plot a survey, and make a page for reviewing it.

    OUT is the folder that `birdbell survey` or `birdbell export` wrote. Thresholds and the event window
    default to the survey's.
    """
    from birdbell.report.plotter import plotting_process

    gc.disable()  # the rows hold no cycles, and looking for some would take a tenth of the time
    click.get_current_context().call_on_close(gc.enable)
    with nullcontext() if as_json else plotting_process() as plotter:  # first, so that it loads meanwhile
        from birdbell.report.building import build_report
        from birdbell.report.saving import save_report

        built = build_report(out, config.survey.counting, deployments, photos)
        if as_json:
            print_json(built.summary)
            return
        _print(built.summary)
        with needs_extra("report"):
            say(f"Wrote {save_report(built, progress, plotter)}")


def _print(summary: "Summary") -> None:
    from birdbell.report import text

    for table in text.tables(summary):
        body = [aligned([table.columns, *table.rows])] if table.rows else []
        click.echo("\n".join(filter(None, [click.style(table.title, bold=True), *body, table.note])) + "\n")
    click.echo("\n".join([*text.activity(summary), "", *summary.notices]))
