"""What a command is given, and what it gives back."""

from typing import NamedTuple

from birdbell.alerts.captions import bold, moment
from birdbell.live.audience import Chat, Household
from birdbell.live.cameras import camera_id_for, real_cameras
from birdbell.live.outbox import AnySubject
from birdbell.live.records import Camera
from birdbell.storage.store import Transaction

MOST_CAMERAS_A_COMMAND = 24
CAMERAS_A_MESSAGE = 6  # a message holds 4,096 characters

Replies = list[AnySubject]


class Request(NamedTuple):
    transaction: Transaction
    household: Household
    chat: Chat
    words: str  # what follows the command
    now: float

    def moment(self, at: float) -> str:
        return moment(self.household.local(at), self.household.local(self.now))

    def cameras(self, name: str = "") -> list[Camera]:
        """The one named, or all."""
        if not (cameras := real_cameras(self.transaction)):
            raise UsageError("There is no camera yet.")
        named = [
            each for each in cameras if not name.strip() or camera_id_for(each.name) == camera_id_for(name)
        ]
        if not 0 < len(named) <= MOST_CAMERAS_A_COMMAND:
            names = ", ".join(bold(each.name) for each in cameras[:MOST_CAMERAS_A_COMMAND])
            raise UsageError(f"Name one of the cameras: {names}")
        return named


class UsageError(Exception):
    """Its message is the reply, as HTML."""
