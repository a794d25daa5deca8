"""`birdbell camera`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.aws_options import stack_options
from birdbell.cli.options import Command, detector_changes, out_option, yes_option
from birdbell.cli.terminal import say
from birdbell.config import load_config
from birdbell.errors import BirdbellError
from birdbell.validated import override
from birdbell.wording import duration

if TYPE_CHECKING:
    from birdbell.live.audience import Chat
    from birdbell.live.records import Camera
    from birdbell.stack.deployed import Stack

GB = 10**9


def _project_options(command: Command) -> Command:
    for option in (
        out_option("Write the Tasker project here instead of sending it by Telegram.", "--save"),
        click.option(
            "--folder",
            metavar="FOLDER",
            default="",
            callback=lambda _context, _option, folder: checked_phone_folder(folder),
            help="The phone's folder of photos.  [default: Tasker asks]",
        ),
    ):
        command = option(command)
    return command


@click.group()
def camera() -> None:
    """List, add, adjust and remove a stack's cameras."""


@camera.command("list")
@stack_options
def list_cameras(stack: "Stack") -> None:
    """Show the cameras, and when each last sent a photo."""
    from birdbell.live.cameras import real_cameras
    from birdbell.live.ledger import latest_arrivals

    reads, now = stack.store.read(), stack.store.clock.now()
    if not (cameras := real_cameras(reads)):
        say("There is no camera. `birdbell camera add NAME` adds one.")
    for each in cameras:
        ages = [duration(max(0.0, now - last.offered_at)) for last in latest_arrivals(reads, each.id, 1)]
        last_photo = f"last photo {ages[0]} ago" if ages else "no photo in the last 30 days"
        click.echo(f"{each.name} · {last_photo} · {each.config.detector.sensitivity} sensitivity")


@camera.command()
@click.argument("name")
@_project_options
@stack_options
def add(stack: "Stack", name: str, folder: str, out: Path | None) -> None:
    """Add a camera, and send its Tasker project to the phone."""
    from birdbell.live.cameras import add_camera

    name, chat = checked_camera_name(name), None if out else project_chat(stack)
    hand_over(stack, *add_camera(stack.store, name), folder, chat or out)


@camera.command()
@click.argument("name")
@_project_options
@yes_option
@stack_options
def token(stack: "Stack", name: str, folder: str, out: Path | None, yes: bool) -> None:
    """Give a camera a new token and a new Tasker project. The old token stops working at once."""
    from birdbell.live.cameras import camera_named, renew_token

    found = camera_named(stack.store.read(), name)
    if not yes:
        click.confirm(f"{found.name} cannot upload until it has the new token. Go on?", abort=True, err=True)
    chat = None if out else project_chat(stack)
    hand_over(stack, *renew_token(stack.store, name), folder, chat or out)


@camera.command()
@click.argument("name")
@yes_option
@stack_options
def remove(stack: "Stack", name: str, yes: bool) -> None:
    """Stop a camera's uploads. Its kept photos and visits can still be exported."""
    from birdbell.live.cameras import camera_named, remove_camera

    found = camera_named(stack.store.read(), name)
    if not yes:
        click.confirm(f"Remove {found.name}? Its token stops working", abort=True, err=True)
    remove_camera(stack.store, name)
    say(f"Removed {found.name}. `birdbell export` still gets its photos.")


@camera.command()
@click.argument("name")
@stack_options
def show(stack: "Stack", name: str) -> None:
    """Print the settings that differ from the defaults, as a file for --config."""
    from birdbell.live.cameras import camera_named

    _print_settings(camera_named(stack.store.read(), name))


@camera.command("set")
@click.argument("name")
@click.option(
    "--daily-cap", type=click.FloatRange(0.001, 100_000), metavar="GB", help="The most it may upload a day."
)
@click.option("--reset", is_flag=True, help="Start from the default settings.")
@detector_changes
@stack_options
def set_settings(
    stack: "Stack",
    name: str,
    daily_cap: float | None,
    reset: bool,
    file: Path | None,
    overrides: Mapping[str, object],
) -> None:
    """Change a camera's settings, from its next photo on.

    --config replaces them all; the other flags change only what they name.
    """
    from msgspec.structs import replace

    from birdbell.live.cameras import camera_named
    from birdbell.stack.compatibility import cannot_read

    if not (daily_cap or reset or file or overrides):
        raise click.UsageError("Say what to change, for example --sensitivity high")
    if daily_cap and not daily_cap > 0:  # click lets "nan" through
        raise click.BadParameter("must be a number", param_hint="--daily-cap")
    if file and not file.stat().st_size:  # what `show > file` leaves when it fails
        raise click.UsageError(f"{file} is empty. To drop every setting, use --reset")

    def changed(old: "Camera") -> "Camera":
        base = load_config(file).for_camera if file or reset else old.config
        cap_bytes = round(daily_cap * GB) if daily_cap else old.daily_cap_bytes
        return replace(old, config=override(base, overrides), daily_cap_bytes=cap_bytes)

    before = camera_named(stack.store.read(), name)
    if updated := stack.store.update(before, changed):
        if cannot_read(stack, updated):  # it would refuse every upload
            stack.store.update(
                updated,
                lambda new: replace(new, config=before.config, daily_cap_bytes=before.daily_cap_bytes),
            )
            raise BirdbellError("The stack is too old for these settings. Run `make deploy`, then try again")
        _print_settings(updated)


def checked_camera_name(name: str) -> str:
    from birdbell.live.cameras import camera_id_for, checked_name
    from birdbell.stack import trial_camera

    if camera_id_for(name) == trial_camera.ID:
        raise BirdbellError(f"{trial_camera.NAME!r} is the camera of `birdbell doctor`. Choose another name")
    return checked_name(name)


def checked_phone_folder(folder: str) -> str:
    """Checked before a token is made, which could not be shown again."""
    from birdbell.phone.project import project_xml

    project_xml(folder=folder.strip())
    return folder.strip()


def project_chat(stack: "Stack") -> "Chat | None":
    """Where a Tasker project may go. Never to a group, whose members would all get the token."""
    from birdbell.stack.chats import is_private, paired_chats

    chats = [chat for chat in paired_chats(stack.store) if is_private(chat)]
    if len(chats) < 2:
        return chats[0] if chats else None
    say("\n".join(f"{number}. {chat.title}" for number, chat in enumerate(chats, 1)))
    choice: int = click.prompt(
        "Who gets the Tasker project?", 1, type=click.IntRange(1, len(chats)), err=True
    )
    return chats[choice - 1]


def hand_over(stack: "Stack", camera: "Camera", token: str, folder: str, to: "Chat | Path | None") -> None:
    """Whatever becomes of the sending, the user ends with the token and the project."""
    from birdbell.home import home
    from birdbell.live.audience import Chat
    from birdbell.phone.project import project_xml
    from birdbell.stack.account import plain_errors
    from birdbell.stack.handover import save_project, send_project

    say(f"For `birdbell upload`, or to type into Tasker. {camera.name}'s token is shown only this once:")
    click.echo(f"URL: {stack.outputs.upload_url}\nToken: {token}")
    xml = project_xml(stack.outputs.upload_url, token, folder)
    if isinstance(to, Chat):
        try:
            with plain_errors():
                send_project(stack, to, camera, xml)
        except BirdbellError as error:
            say(f"The Tasker project could not be sent. {error}.")
        else:
            say(f"The bot has sent {to.title} the ready Tasker project, with the steps to import it.")
            return
    elif not to:
        say("No private chat is paired, and the bot sends a token to no other kind.")
    path = save_project(to if isinstance(to, Path) else home(), camera, xml)
    say(f"The ready Tasker project is {path}\nSend it to the phone, then delete it: it holds the token.")


def _print_settings(camera: "Camera") -> None:
    import msgspec.toml

    click.echo(f"# {camera.name}: at most {camera.daily_cap_bytes / GB:g} GB a day")
    changes = _without_empty_sections(msgspec.to_builtins(camera.config))
    click.echo(msgspec.toml.encode(changes).decode() or "# Every setting has its default.\n", nl=False)


def _without_empty_sections(tree: object) -> object:
    if not isinstance(tree, dict):
        return tree
    return {name: rest for name, branch in tree.items() if (rest := _without_empty_sections(branch)) != {}}
