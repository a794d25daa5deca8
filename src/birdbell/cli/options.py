"""Arguments and flags that commands share."""

import functools
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, get_args

import click

from birdbell.config import load_config
from birdbell.vision.settings import Method, Sensitivity

Command = Callable[..., None]


class Folder(click.Path):
    def __init__(self, exists: bool = False) -> None:
        super().__init__(exists=exists, file_okay=False, path_type=Path)
        self.name = "folder"  # in help and in errors


folder_argument = click.argument("folder", type=Folder(exists=True))
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a photo.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")

# For --help, by the section of the command's own settings.
_EXAMPLES = {
    "detector": "visits.gap_s=60",
    "sift": "sift.device=cpu",
    "survey": "survey.counting.event_window_s=60",
    "train": "train.batch_size=8",
}


def out_option(purpose: str, *other_names: str) -> Callable[[Command], Command]:
    return click.option("--out", *other_names, "out", type=Folder(), help=purpose)


def named_after(folder: Path, what: str) -> Path:
    """The default --out: ./FOLDER-what."""
    return Path(f"{folder.resolve().name or 'photos'}-{what}")


def parse_assignments(assignments: Iterable[str]) -> dict[str, object]:
    overrides: dict[str, object] = {}
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise click.BadParameter(f"{assignment!r} is not NAME=VALUE", param_hint="--set")
        try:
            overrides[name] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[name] = text  # a bare word
    return overrides


def change_options(**shortcuts: str) -> Callable[[Command], Command]:
    """Add --config and --set, and pass the command their `file` and `overrides`.

    Each shortcut maps one of the command's own flags to the setting that it stands for.
    """
    example = _EXAMPLES.get(next(iter(shortcuts.values()), "").partition(".")[0], _EXAMPLES["detector"])

    def decorate(command: Command) -> Command:
        @click.option(
            "--config",
            "file",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="A TOML file of settings.",
        )
        @click.option(
            "--set",
            "assignments",
            multiple=True,
            metavar="NAME=VALUE",
            help=f"Change one setting, such as {example}; repeat for more.",
        )
        @functools.wraps(command)
        def changed(assignments: tuple[str, ...], **arguments: Any) -> None:
            flags = {setting: arguments.pop(flag) for flag, setting in shortcuts.items()}
            given = {setting: value for setting, value in flags.items() if value is not None}
            command(overrides=parse_assignments(assignments) | given, **arguments)

        return changed

    return decorate


def config_options(**shortcuts: str) -> Callable[[Command], Command]:
    """`change_options`, passing the command the `config` that they make of the defaults."""
    return lambda command: change_options(**shortcuts)(_with_config(command))


def detector_options(command: Command) -> Command:
    """`config_options`, with flags for the detector's two main settings."""
    return detector_changes(_with_config(command))


def _with_config(command: Command) -> Command:
    @functools.wraps(command)
    def configured(file: Path | None, overrides: dict[str, object], **arguments: Any) -> None:
        command(config=load_config(file, overrides), **arguments)

    return configured


def detector_changes(command: Command) -> Command:
    """`change_options`, with flags for the detector's two main settings."""
    for option in (
        change_options(method="detector.method", sensitivity="detector.sensitivity"),
        click.option(
            "--method",
            type=click.Choice(get_args(Method), case_sensitive=False),
            help="The detector.  [default: adaptive]",
        ),
        click.option(
            "--sensitivity",
            type=click.Choice(get_args(Sensitivity), case_sensitive=False),
            help="How faint a change counts as an animal.  [default: normal]",
        ),
    ):
        command = option(command)
    return command
