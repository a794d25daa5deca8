"""The flags that say which stack a command is for, and dates in its user's time zone."""

import functools
import re
from datetime import date
from typing import Any

import click

from birdbell.cli.options import Command

camera_option = click.option("--camera", metavar="NAME", help="Only this camera.  [default: all]")


class Day(click.ParamType[date]):
    """Only year-month-day, because 03/04 is a different day in different countries."""

    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        if not (match := re.fullmatch(r"(20[0-9]{2})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", str(value).strip())):
            self.fail(f"{value!r} is not a date written year first, such as 2027-03-04", param, ctx)
        try:
            return date(*map(int, match.groups()))
        except ValueError as error:
            self.fail(f"{value!r} is not a date: {error}", param, ctx)


def account_options(command: Command) -> Command:
    """Pass the command a `session`, the `stack_name` and the `profile`. AWS's errors become one line."""

    @click.option(
        "--stack",
        "stack_name",
        metavar="NAME",
        default="birdbell",
        envvar="BIRDBELL_STACK",
        show_default=True,
        show_envvar=True,
        help="The stack's name.",
    )
    # The AWS CLI reads AWS_REGION; boto3 alone would not.
    @click.option(
        "--region", metavar="NAME", envvar="AWS_REGION", help="Its AWS region.  [default: the profile's]"
    )
    @click.option("--profile", metavar="NAME", help="An AWS profile to sign in with.")
    @functools.wraps(command)
    def signed_in(region: str | None, profile: str | None, **arguments: Any) -> None:
        from birdbell.stack.account import open_session, plain_errors

        with plain_errors():
            command(session=open_session(profile, region), profile=profile, **arguments)

    return signed_in


def stack_options(command: Command) -> Command:
    """`account_options`, passing the command the deployed `stack` instead."""

    @account_options
    @functools.wraps(command)
    def found(session: Any, stack_name: str, profile: str | None, **arguments: Any) -> None:
        from birdbell.stack.deployed import find_stack

        command(stack=find_stack(session, stack_name), **arguments)

    return found
