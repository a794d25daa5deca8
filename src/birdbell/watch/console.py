"""Where messages go when there is no bot: printed, with their pictures saved."""

import html
import re
from collections.abc import Callable
from pathlib import Path

from birdbell.alerts.messenger import Message
from birdbell.clock import Clock
from birdbell.outputs import replacing
from birdbell.photos.files import mark_as_output

CONSOLE_CHAT = 0  # no Telegram chat has this id


class ConsoleMessenger:
    def __init__(self, folder: Path, say: Callable[[str], None], clock: Clock) -> None:
        self.folder, self._say, self._clock = folder, say, clock

    def reaches(self, chat: int) -> bool:
        return chat == CONSOLE_CHAT

    def send(self, chat: int, message: Message, ring: bool) -> int:
        message_id = int(self._clock.now() * 1000)
        self._show("", message_id, message, has_picture=bool(message.picture))
        return message_id

    def edit(self, chat: int, message_id: int, message: Message, has_picture: bool) -> None:
        self._show("Update: ", message_id, message, has_picture or bool(message.picture))

    def _show(self, prefix: str, message_id: int, message: Message, has_picture: bool) -> None:
        path = self.folder / f"message-{message_id}.jpg"
        if message.picture:
            mark_as_output(self.folder)
            with replacing(path) as scratch:
                scratch.write_bytes(message.picture)
        lines = html.unescape(re.sub("<[^>]+>", "", message.html)).splitlines()
        self._say(prefix + "\n    ".join([*lines, str(path)] if has_picture else lines))
