"""How every command reports progress, results and errors."""

import errno
import io
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import click
import msgspec

from birdbell.errors import BirdbellError, SettingsError
from birdbell.wording import count, printable

Item = TypeVar("Item")

_FAILURES_NAMED = 5


class Commands(click.Group):
    """Turns errors that a user can mend into one line. Exit 2 is a wrong call, 1 any other failure."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # redirected on Windows, it has a code page with no 🐦
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise click.UsageError(printable(str(error))) from None
        except BirdbellError as error:
            raise click.ClickException(printable(str(error))) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click ends quietly when the reader of a pipe leaves
            raise click.ClickException(printable(_without_errno(error))) from None
        except (KeyboardInterrupt, click.Abort) as stop:
            # click turns Ctrl-C at a question into Abort, as it does the answer No.
            if not isinstance(stop.__context__ if isinstance(stop, click.Abort) else stop, KeyboardInterrupt):
                raise
            say(" ".join(["\nStopped.", *getattr(stop, "__notes__", ())]))
            ctx.exit(1)


def _without_errno(error: OSError) -> str:
    paths = " to ".join(str(path) for path in (error.filename, error.filename2) if path)
    return ": ".join(filter(None, [paths, error.strerror])) if error.strerror else str(error)


def say(text: str) -> None:
    """For people. Standard output is kept for results."""
    click.echo(printable(text), err=True)


def print_json(record: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")


def progress(
    items: Iterable[Item], what: str, total: int | None = None, unit: str = "photo"
) -> Iterable[Item]:
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, unit=f" {unit}s", disable=None)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Columns of text: the first to the left, the others to the right."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows)


def outcomes(statuses: Counter[str]) -> str:
    """Such as "40 photos: 20 hit, 18 blank, 2 failed"."""
    each = ", ".join(f"{number:,} {status}" for status, number in statuses.most_common())
    return ": ".join(filter(None, [count(statuses.total(), "photo"), each]))


def say_failed(failures: Sequence[tuple[str, str]]) -> None:
    """The first few files, each with its cause."""
    for file, reason in failures[:_FAILURES_NAMED]:
        say(f"Failed: {file}: {reason}")
    if len(failures) > _FAILURES_NAMED:
        say(f"Failed: {len(failures) - _FAILURES_NAMED:,} more")


def say_skipped(skipped: Counter[str]) -> None:
    if skipped:
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in skipped.most_common())
        say(f"Skipped {count(skipped.total(), 'other file')}: {kinds}")
