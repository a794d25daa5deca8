"""`birdbell report`."""

from pathlib import Path

import click

from birdbell.cli.counting_options import counting_options
from birdbell.cli.options import Folder
from birdbell.cli.terminal import aligned, print_json, progress, say
from birdbell.config import Config
from birdbell.extras import needs_extra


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

    OUT is the folder that `birdbell survey` wrote. Thresholds and the event window default to the survey's.
    """
    from birdbell.report import text
    from birdbell.report.building import build_report

    built = build_report(out, config.survey.counting, deployments, photos)
    if as_json:
        print_json(built.summary)
        return
    for table in text.tables(built.summary):
        body = [aligned([table.columns, *table.rows])] if table.rows else []
        click.echo("\n".join(filter(None, [click.style(table.title, bold=True), *body, table.note])) + "\n")
    click.echo("\n".join([*text.activity(built.summary), "", *built.summary.notices]))
    with needs_extra():
        from birdbell.report.saving import save_report
    say(f"Wrote {save_report(built, progress)}")
