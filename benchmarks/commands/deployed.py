"""The commands that need a stack, against the sandbox, in the order in which an owner would meet them."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import click

from benchmarks.commands.inputs import Inputs
from benchmarks.commands.measuring import Cost, Desk, Row
from birdbell.stack.kept import Days, cameras_with_photos, kept_photos
from birdbell.wording import count
from sandbox.stack import Sandbox

NAMES = ("setup", "camera", "chat", "upload", "doctor", "retry", "export", "prune")
CAMERAS, PHOTOS = (2, 20), (50, 300)


def rows(folder: Path, inputs: Inputs, size: int, names: Collection[str]) -> Iterator[Row]:
    """`setup` and `upload` make the stack that the others are timed on, so they run whatever is named."""
    shoot = inputs.shoot(PHOTOS[size], busy=True)
    with Sandbox() as twin, twin.events.hold():
        token = {"BIRDBELL_TOKEN": twin.add_camera().token}
        bare_puts = Desk(folder, token).floor("put", shoot, twin.outputs["UploadUrl"])
        twin.events.drop()
    with Sandbox() as sandbox:
        desk = Desk(folder, sandbox.environment)
        first_setup, floor = _set_up(desk, sandbox), desk.floor("ask")
        if size == 0 and "setup" in names:
            yield Row("setup", "A new stack", first_setup, floor)
        uploading = _upload(folder, sandbox, shoot)
        if "upload" in names:
            yield Row("upload --once", count(PHOTOS[size], "photo"), uploading, bare_puts)
        for number in range(2, CAMERAS[size]):
            sandbox.add_camera(f"Camera {number}")
        yield from _on_a_used_stack(desk, sandbox, size, names)
        if sandbox.errors:
            raise click.ClickException(f"A function failed: {sandbox.errors[0]}")


def _on_a_used_stack(desk: Desk, sandbox: Sandbox, size: int, names: Collection[str]) -> Iterator[Row]:
    given, floor = f"{count(CAMERAS[size], 'camera')}, {count(PHOTOS[size], 'photo')}", desk.floor("ask")
    for words in (["setup"], ["camera", "list"], ["chat", "list"], ["retry"], ["doctor"]):
        if words[0] in names:
            yield Row(" ".join(words), given, desk.birdbell(*words), floor)
    sandbox.settle()
    reads = sandbox.store.read()
    keys = [kept.photo for kept in kept_photos(reads, cameras_with_photos(reads), Days("UTC"))]
    (listed := desk.folder / "keys.txt").write_text("\n".join(keys))
    given = count(len(keys), "kept photo")
    if "export" in names:
        yield Row("export", given, desk.birdbell("export", "out"), desk.floor("get", listed))
    if "prune" in names:
        yield Row("prune", given, desk.birdbell("prune", "--before", "2099-01-01", "--yes"), floor)


def _set_up(desk: Desk, sandbox: Sandbox) -> Cost:
    def press_start(line: str) -> None:
        if link := re.search(r"\?start=(\S+)", line):
            sandbox.telegram.user_sends(sandbox.telegram.private_chat(), f"/start {link[1]}")

    return desk.birdbell("setup", typed=[sandbox.telegram.token, "", "", "n"], on_line=press_start)


def _upload(folder: Path, sandbox: Sandbox, shoot: Path) -> Cost:
    """The detector waits meanwhile: on AWS it takes none of the uploader's cores."""
    desk = Desk(folder, {"BIRDBELL_TOKEN": sandbox.add_camera("Feeder").token})
    sandbox.settle()
    with sandbox.events.hold():
        cost = desk.birdbell("upload", shoot, "--url", sandbox.outputs["UploadUrl"], "--existing", "--once")
    sandbox.settle()
    return cost
