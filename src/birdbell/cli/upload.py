"""`birdbell upload`."""

import os
import signal
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from birdbell.cli.options import folder_argument
from birdbell.cli.terminal import say, say_skipped
from birdbell.errors import SettingsError
from birdbell.upload.rules import Downsize
from birdbell.wording import count

if TYPE_CHECKING:
    from birdbell.photos.feed import Found
    from birdbell.upload.payload import Payload


@click.command()
@folder_argument
@click.option(
    "--url",
    metavar="URL",
    envvar="BIRDBELL_URL",
    show_envvar=True,
    required=True,
    help="The upload URL from `birdbell setup`.",
)
@click.option(
    "--downsize",
    type=click.Choice(get_args(Downsize), case_sensitive=False),
    default="auto",
    show_default=True,
    help="When to send smaller copies; auto does so whenever uploads fall behind.",
)
@click.option("--existing", is_flag=True, help="Also send the photos that are already in the folder.")
@click.option("--once", is_flag=True, help="Send what is waiting, then exit.")
@click.option("--verbose", "-v", is_flag=True, help="Print every photo as it is stored.")
def upload(folder: Path, url: str, downsize: Downsize, existing: bool, once: bool, verbose: bool) -> None:
    """Send the photos that appear in a folder to a deployed stack, as the phone does.

    The camera's token comes from BIRDBELL_TOKEN, or is asked for. No photo is changed or deleted.
    """
    from birdbell.clock import SystemClock
    from birdbell.home import folder_id, home
    from birdbell.photos.feed import Feed
    from birdbell.upload.client import TryLaterError, UploadClient, checked_url
    from birdbell.upload.uploader import Uploader

    client, clock = UploadClient(checked_url(url), _token()), SystemClock()
    with closing(Feed(folder, home() / f"upload-{folder_id(folder)}.sqlite", clock, existing)) as feed:
        with suppress(TryLaterError):  # a Raspberry Pi may start before its network does
            client.check()
        if feed.left_alone:
            say(f"Leaving alone the {count(feed.left_alone, 'photo')} already here: see --existing.")

        def on_stored(photo: "Found", payload: "Payload") -> None:
            if verbose or uploader.outcomes["original"] + uploader.outcomes["copy"] == 1:
                kind = "a smaller copy" if payload.is_copy else "the original"
                say(f"Sent {photo.path.name}: {kind}, {len(payload.data) / 10**6:.1f} MB")

        uploader = Uploader(feed, client, clock, downsize, say, on_stored)
        try:
            if once:
                uploader.drain()
                return
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            say(f"Sending new photos from {feed.folder}. Ctrl-C stops.")
            with suppress(KeyboardInterrupt):
                while True:
                    uploader.step()
        finally:
            say(_summary(uploader.outcomes, len(feed.waiting)))
            say_skipped(feed.skipped)


def _token() -> str:
    if token := os.environ.get("BIRDBELL_TOKEN"):
        return token
    try:
        return str(click.prompt("The camera's token", hide_input=True, err=True))
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise SettingsError("Set BIRDBELL_TOKEN to the camera's token") from None


def _summary(outcomes: Counter[str], waiting: int) -> str:
    notes = {"downsized": outcomes["copy"], "refused": outcomes["refused"], "waiting": waiting}
    sent = f"Sent {count(outcomes['original'] + outcomes['copy'], 'photo')}"
    return ", ".join([sent, *(f"{number:,} {note}" for note, number in notes.items() if number)])
