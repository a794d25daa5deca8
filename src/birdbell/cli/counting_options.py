"""The flags that `survey` and `report` share: all that can change without detecting again."""

from collections.abc import Callable
from pathlib import Path

import click

from birdbell.cli.options import Command, config_options

_FLAGS = ("threshold", "hummingbird_threshold", "event_window_s", "date_order")


def counting_options(**shortcuts: str) -> Callable[[Command], Command]:
    options = (
        config_options(**shortcuts, **{flag: f"survey.counting.{flag}" for flag in _FLAGS}),
        click.option(
            "--date-order",
            type=click.Choice(["day-first", "month-first"], case_sensitive=False),
            help="How to read dates such as 03/04/2026, where nothing else shows it.",
        ),
        click.option(
            "--deployments",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="Cameras' names, sites, periods and clock corrections.  [default: deployments.csv]",
        ),
        click.option(
            "--event-window", "event_window_s", type=float, metavar="SECONDS", help="How long an event lasts."
        ),
        click.option(
            "--hummingbird-threshold",
            type=float,
            metavar="SCORE",
            help="The probability from which a bird is a hummingbird.",
        ),
        click.option(
            "--threshold",
            type=float,
            metavar="SCORE",
            help="The detection confidence from which a box is a bird.",
        ),
    )

    def decorate(command: Command) -> Command:
        for option in options:
            command = option(command)
        return command

    return decorate
