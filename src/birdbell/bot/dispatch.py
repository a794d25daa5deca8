"""From an update to its effect. The webhook and the poller both come here."""

import re
from typing import Any

from msgspec.structs import replace

from birdbell.bot.buttons import Action, press_in
from birdbell.bot.commands import COMMANDS, help_
from birdbell.bot.pairing import pair
from birdbell.bot.requests import Replies, Request, UsageError
from birdbell.bot.silencing import set_silent
from birdbell.bot.updates import Callback, Incoming, Update
from birdbell.live.audience import Chat, household_in, migrate_chat
from birdbell.live.outbox import Letter, Note, Original, post_alert
from birdbell.live.records import DAY_S, Camera, Sighting, sortable, whole_of
from birdbell.storage.store import Record, Records, Transaction

Call = dict[str, Any]  # a Bot API method with its fields, as a webhook may return one
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?\s*(.*)", re.DOTALL)


class Handled(Record, frozen=True):
    """Telegram repeats an update until it hears a reply."""

    kind = "handled"
    id: str
    at: float

    @property
    def address(self) -> tuple[str]:
        return (self.id,)

    @property
    def expires_at(self) -> float:
        return self.at + 2 * DAY_S


def handle_update(records: Records, update: Update) -> Call | None:
    """Replies to paired chats go through the outbox; the call returned, if any, is for the caller to make."""

    def work(transaction: Transaction) -> Call | None:
        now = records.clock.now()
        handled = Handled(f"{household_in(transaction).bot_username}/{update.update_id}", now)
        if transaction.get(Handled, handled.id):
            return None
        message = update.callback_query.message if update.callback_query else update.message
        if update.callback_query:
            replies, call = _on_press(transaction, update.callback_query, now)
        elif message:
            replies, call = _on_message(transaction, message, now)
        else:
            return None
        if replies and message:
            transaction.put(handled)
            for index, reply in enumerate(replies):
                letter_id = f"reply/{sortable(now)}/{update.update_id}/{index:02}"
                transaction.put(Letter(letter_id, reply, now, message.chat.id))
        return call

    return records.transact(work)


def _on_message(transaction: Transaction, message: Incoming, now: float) -> tuple[Replies, Call | None]:
    if message.migrate_to_chat_id:
        migrate_chat(transaction, message.chat.id, message.migrate_to_chat_id)
    household, typed = household_in(transaction), _COMMAND.fullmatch(message.text.strip())
    if not typed or (typed[2] and typed[2].lower() != household.bot_username.lower()):
        return [], None
    name, words = typed[1].lower(), " ".join(typed[3].split())
    if name == "start" and pair(transaction, message.chat, words, now):
        return [Note("Paired. Alerts will come here; /help lists what else I can do.")], None
    if not (chat := transaction.get(Chat, str(message.chat.id))):
        refusal = "This bot is private. A pairing link works once, for an hour: its owner can make a new one."
        return [], {
            "method": "sendMessage",
            "chat_id": message.chat.id,
            "text": refusal,
        } if name == "start" else None
    if name not in COMMANDS and chat.id < 0 and not typed[2]:
        return [], None  # in a group, it may be meant for another bot
    command = COMMANDS[name][0] if name in COMMANDS else help_
    try:
        return command(Request(transaction, household, chat, words, now)), None
    except UsageError as error:
        return [Note(str(error))], None


def _on_press(transaction: Transaction, callback: Callback, now: float) -> tuple[Replies, Call | None]:
    def answer(text: str) -> Call:
        return {"method": "answerCallbackQuery", "callback_query_id": callback.id, "text": text}

    if not callback.message or not transaction.get(Chat, str(callback.message.chat.id)):
        return [], answer("This chat is not paired.")
    press = press_in(callback.data)
    if not press or not (sighting := transaction.get(Sighting, press.camera, press.visit)):
        return [], answer("That visit is no longer on record.")
    if press.action is Action.ORIGINAL:
        return [Original(sighting.visit.best.photo, callback.message.message_id)], answer("On its way.")
    sighting = whole_of(transaction, *sighting.address) or sighting
    if press.action in (Action.SILENCE, Action.RING):
        return [], answer(_on_silence(transaction, sighting, press.action is Action.SILENCE, now))
    dismissed = press.action is Action.DISMISS
    post_alert(transaction, replace(sighting, dismissed=dismissed), now)
    return [], answer("Noted, and left out of the counts." if dismissed else "It counts again.")


def _on_silence(transaction: Transaction, sighting: Sighting, silent: bool, now: float) -> str:
    camera, name = transaction.get(Camera, sighting.camera), sighting.name
    if not camera or not name or not name.silenced_by:
        return "Its kind is no longer certain. See /silence and /ring."
    set_silent(transaction, camera, name.silenced_by[:1] if silent else name.silenced_by, silent)
    post_alert(transaction, sighting, now)
    return f"{name.text} at {camera.name}: {'arrives without ringing' if silent else 'rings again'}."
