"""The buttons under an alert. Their data must fit Telegram's 64 bytes."""

import re
from enum import StrEnum
from typing import NamedTuple

from birdbell.alerts.messenger import Button
from birdbell.live.photo_keys import CAMERA_ID
from birdbell.live.records import Sighting


class Action(StrEnum):
    ORIGINAL = "o"
    DISMISS = "n"
    RESTORE = "y"
    SILENCE = "s"
    RING = "r"


class Press(NamedTuple):
    action: Action
    camera: str
    visit: str


def buttons_for(sighting: Sighting, silent: bool) -> tuple[Button, ...]:
    verdict = (
        ("It was an animal", Action.RESTORE) if sighting.dismissed else ("Not an animal", Action.DISMISS)
    )
    offered = [("Original", Action.ORIGINAL), verdict]
    if sighting.name and sighting.name.silenced_by and not sighting.dismissed:
        offered.append(
            ("Ring for this kind", Action.RING) if silent else ("Silence this kind", Action.SILENCE)
        )
    return tuple(
        Button(label, f"{action}:{sighting.camera}:{sighting.visit.id}") for label, action in offered
    )


def press_in(data: str) -> Press | None:
    match = re.fullmatch(f"([{''.join(Action)}]):({CAMERA_ID}):([0-9a-f-]+)", data)
    return Press(Action(match[1]), match[2], match[3]) if match else None
