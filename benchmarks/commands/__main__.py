"""python -m benchmarks.commands --help"""

import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

import click

from benchmarks.commands import deployed, offline
from benchmarks.commands.inputs import Inputs
from benchmarks.commands.measuring import HEADING, Desk, Row
from birdbell.cli import main as birdbell

NAMES = (*offline.CASES, *deployed.NAMES)
SIZES = ("small", "large")


def rows(root: Path, inputs: Inputs, names: Collection[str], sizes: list[int]) -> Iterator[Row]:
    def folders() -> Iterator[tuple[int, Path]]:
        for size in sizes:
            with tempfile.TemporaryDirectory(dir=root) as folder:  # beside the inputs, for links to them
                yield size, Path(folder).resolve()

    for name, case in offline.CASES.items():
        for size, folder in folders() if name in names else ():
            yield from case(Desk(folder), inputs, size)
    for size, folder in folders() if set(names) & set(deployed.NAMES) else ():
        yield from deployed.rows(folder, inputs, size, names)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--only", type=click.Choice(SIZES), help="Time one size of input.")
@click.option("--seed", default=8, show_default=True, help="Another gives other visits and weather.")
@click.option(
    "--inputs",
    "root",
    type=click.Path(file_okay=False, path_type=Path),
    default="out/timings",
    show_default=True,
    help="Where inputs are made and kept.",
)
def main(names: tuple[str, ...], only: str | None, seed: int, root: Path) -> None:
    """Time the commands in NAMES, or all of them, and print a Markdown table. Linux only."""
    root.mkdir(parents=True, exist_ok=True)
    click.echo(HEADING)
    sizes = [size for size, name in enumerate(SIZES) if only in (None, name)]
    for row in rows(root, Inputs(root, seed), names or NAMES, sizes):
        click.echo(row)
    if untimed := set(birdbell.list_commands(click.Context(birdbell))) - set(NAMES):
        raise click.ClickException(f"This benchmark has no case for: {', '.join(sorted(untimed))}")


if __name__ == "__main__":
    main()
