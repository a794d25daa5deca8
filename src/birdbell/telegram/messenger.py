"""Birdbell's messages in the Bot API's terms."""

from typing import Any

from birdbell.alerts.messenger import Message, RejectedError
from birdbell.telegram.api import BotApi

BUTTONS_A_ROW = 2  # a phone cuts the labels of more
_NOTHING_TO_EDIT = ("message is not modified", "message to edit not found", "MESSAGE_ID_INVALID")


class TelegramMessenger:
    def __init__(self, api: BotApi) -> None:
        self.api = api

    def reaches(self, chat: int) -> bool:
        return chat != 0

    def send(self, chat: int, message: Message, ring: bool) -> int:
        fields: dict[str, Any] = _common(chat, message) | {
            "parse_mode": "HTML",
            "disable_notification": not ring,
        }
        if message.reply_to:
            fields["reply_parameters"] = {"message_id": message.reply_to, "allow_sending_without_reply": True}
        if message.document:
            sent = self.api.call(
                "sendDocument", {"document": message.document}, caption=message.html, **fields
            )
        elif message.picture:
            files = {"photo": ("picture.jpg", message.picture)}
            sent = self.api.call("sendPhoto", files, caption=message.html, **fields)
        else:
            sent = self.api.call("sendMessage", text=message.html, **fields)
        return int(sent["message_id"])

    def edit(self, chat: int, message_id: int, message: Message, has_picture: bool) -> None:
        # An edit drops the buttons, and a new picture the caption, unless they are sent again.
        fields: dict[str, Any] = _common(chat, message) | {"message_id": message_id}
        try:
            if message.picture:
                media = {
                    "type": "photo",
                    "media": "attach://picture",
                    "caption": message.html,
                    "parse_mode": "HTML",
                }
                self.api.call(
                    "editMessageMedia", {"picture": ("picture.jpg", message.picture)}, media=media, **fields
                )
            elif has_picture:
                self.api.call("editMessageCaption", caption=message.html, parse_mode="HTML", **fields)
            else:
                self.api.call("editMessageText", text=message.html, parse_mode="HTML", **fields)
        except RejectedError as error:
            if not any(words in str(error) for words in _NOTHING_TO_EDIT):
                raise


def _common(chat: int, message: Message) -> dict[str, Any]:
    keys = [{"text": button.label, "callback_data": button.data} for button in message.buttons]
    rows = [keys[start : start + BUTTONS_A_ROW] for start in range(0, len(keys), BUTTONS_A_ROW)]
    return {"chat_id": chat, "reply_markup": {"inline_keyboard": rows} if rows else None}
