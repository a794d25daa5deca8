"""When a chat can take its next message or edit. Pure."""

from msgspec.structs import replace

from birdbell.live.audience import Chat

SPACING_S, GROUP_SPACING_S = 1.1, 3.1  # Telegram allows one a second, and twenty a minute in a group
BURST = 3  # it lets a few come closer together, if their average keeps to that


def turn_in(chat: Chat, is_edit: bool) -> float:
    """An edit leaves a place free, so that a new alert can follow it at once."""
    *_, third_last, second_last, last = (0.0,) * BURST + chat.slots
    if is_edit:
        return max(chat.next_send_at, last + _spacing_s(chat), second_last + burst_s(chat))
    return max(chat.next_send_at, third_last + burst_s(chat))


def booked(chat: Chat, slot: float, is_edit: bool) -> Chat:
    next_send_at = chat.next_send_at if is_edit else slot + _spacing_s(chat)
    return replace(chat, next_send_at=next_send_at, slots=(*chat.slots, slot)[-BURST:])


def burst_s(chat: Chat) -> float:
    return BURST * _spacing_s(chat)


def _spacing_s(chat: Chat) -> float:
    return GROUP_SPACING_S if chat.id < 0 else SPACING_S
