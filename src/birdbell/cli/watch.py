"""`birdbell watch`."""

import logging
import os
import signal
import threading
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from birdbell.cli.options import detector_options, folder_argument, out_option
from birdbell.cli.pairing import ask_for_bot, bot_username, say_invitation, token_in
from birdbell.cli.terminal import outcomes, say, say_skipped
from birdbell.config import Config
from birdbell.errors import BirdbellError
from birdbell.outputs import replacing
from birdbell.wording import count, printable

if TYPE_CHECKING:
    from birdbell.live.records import Judgement
    from birdbell.naming.records import Classifier
    from birdbell.storage.store import Store
    from birdbell.telegram.api import BotApi


@click.command()
@folder_argument
@click.option(
    "--camera", "--name", "name", metavar="NAME", help="The camera's name in alerts.  [default: the folder's]"
)
@click.option("--pair", is_flag=True, help="Set up a Telegram bot, or pair one more chat with it.")
@click.option("--existing", is_flag=True, help="Also judge the photos that are already in the folder.")
@out_option("Write the alerts' pictures here when no bot is set.")
@click.option(
    "--names",
    metavar="yes|no|FOLDER",
    help="Name the visitors, or do so with a model that `train` saved. It is remembered.  "
    "[default: yes, if the classifier is installed]",
)
@click.option("--verbose", "-v", is_flag=True, help="Print every photo's verdict.")
@detector_options
def watch(
    folder: Path,
    name: str | None,
    pair: bool,
    existing: bool,
    out: Path | None,
    names: str | None,
    verbose: bool,
    config: Config,
) -> None:
    """Alert on the photos that appear in a folder, with no AWS.

    Alerts go to Telegram after --pair, or with BIRDBELL_BOT_TOKEN set; until then they are printed and saved.
    """
    from birdbell.live.photo_keys import name_of
    from birdbell.telegram.api import BotApi
    from birdbell.watch import Watcher

    logging.basicConfig(format="%(message)s")
    classifier = _classifier(names, config)
    token = _bot_token(ask=pair)
    bot = BotApi(lambda: token) if token else None
    watcher = Watcher(
        folder, config, name=name, bot=bot, out=out, existing=existing, classifier=classifier, say=_show
    )
    if bot and token:
        _connect(watcher.store, bot, token, pair)
    else:
        say(f"No bot is set, so alerts are printed here and saved in {watcher.out}. --pair sets one up.")
    if left := watcher.feed.left_alone:
        say(f"Leaving alone the {count(left, 'photo')} already here: see --existing, or birdbell replay.")

    statuses, stop = Counter[str](), threading.Event()

    def on_photo(judgement: "Judgement") -> None:
        statuses[judgement.status] += 1
        if verbose or judgement.status == "failed" or (bot and judgement.alert):
            say(f"{name_of(judgement.photo)}: {judgement.status} ({judgement.reason})")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say(f"Watching {watcher.feed.folder}. Ctrl-C stops.")
    watcher.run(stop, on_photo)
    say(outcomes(statuses))
    say_skipped(watcher.feed.skipped)


def _show(text: str) -> None:
    click.echo(printable(text))


def _classifier(given: str | None, config: Config) -> "Classifier | None":
    """Only a model that has just been asked for can keep `watch` from starting."""
    from birdbell.home import home
    from birdbell.models.catalogue import EFFICIENTNET
    from birdbell.models.store import ModelStore
    from birdbell.naming.choosing import NO, YES, checked_choice, classifier_of

    store, path = ModelStore(config.survey.finding.models_folder, say), home() / "names"
    if given is not None:
        choice = checked_choice(given)
    elif path.exists():
        choice = os.fsdecode(path.read_bytes())
    else:
        choice = YES if store.has(EFFICIENTNET) else NO
    try:
        if given is None and choice != NO and not store.has(EFFICIENTNET):
            raise BirdbellError("The classifier is no longer installed: --names fetches it again")
        classifier = None if choice == NO else classifier_of(store.open(EFFICIENTNET), choice)
    except BirdbellError as error:
        if given is not None:
            raise
        say(f"Alerts will have no names. {error}")
        return None
    if given is not None:
        with replacing(path) as scratch:
            scratch.write_bytes(os.fsencode(choice))
    if classifier:
        say(f"Visitors are named by {classifier.description}.")
    return classifier


def _bot_token(ask: bool) -> str | None:
    from birdbell.home import home
    from birdbell.telegram.api import WrongTokenError

    if given := os.environ.get("BIRDBELL_BOT_TOKEN"):
        return token_in(given)
    path = home() / "bot-token"
    saved = token_in(path.read_text()) if path.exists() else None
    if not ask:
        return saved
    try:
        if saved and bot_username(saved):
            return saved
    except WrongTokenError:
        say("Telegram no longer knows the saved token.")
    token = ask_for_bot()
    with replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_text(token)
    return token


def _connect(store: "Store", bot: "BotApi", token: str, pair: bool) -> None:
    from birdbell.alerts.messenger import DeliveryError
    from birdbell.bot.commands import MENU
    from birdbell.live.audience import Chat
    from birdbell.telegram.api import WrongTokenError
    from birdbell.watch.console import CONSOLE_CHAT

    needs_chat = pair or all(chat.id == CONSOLE_CHAT for chat in store.read().query(Chat))
    try:
        if bot.call("getWebhookInfo")["url"]:
            raise BirdbellError(
                "This bot already serves a deployed stack. Make another with @BotFather for watch"
            )
        bot.call("setMyCommands", commands=MENU)
        if needs_chat:
            say_invitation(store, bot_username(token))
    except DeliveryError as error:
        if needs_chat or isinstance(error, WrongTokenError):
            raise
        say(f"{error}. Alerts wait until it is back.")
