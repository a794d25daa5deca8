"""The kinds of visitor that do not ring."""

import re
from collections.abc import Collection, Container, Iterable

from msgspec.structs import replace

from birdbell.alerts.captions import bold, user_text
from birdbell.bot.requests import CAMERAS_A_MESSAGE, Replies, Request, UsageError
from birdbell.live.cameras import real_cameras
from birdbell.live.outbox import Note
from birdbell.live.records import Camera
from birdbell.naming.deciding import silenceable
from birdbell.naming.records import key_of, kind_of, singular
from birdbell.naming.settings import NameSettings
from birdbell.storage.store import Transaction

MOST_KINDS_LISTED = 14


def silence(request: Request) -> Replies:
    if not (classifier := request.household.classifier):
        raise UsageError("Visitors have no names yet, so all ring. The manual's page on names has the steps.")
    possible = {key_of(kind): kind for kind in silenceable(classifier)}
    keys, cameras = _kinds_and_cameras(request, possible)
    if not keys or not keys <= possible.keys():
        how = f"/silence squirrel is how. These can be silenced: {_listed(possible.values())}."
        raise UsageError(f"{_state_of(cameras)}\n\n{how}")
    return [Note(_state_of([set_silent(request.transaction, each, keys, True) for each in cameras]))]


def ring(request: Request) -> Replies:
    silent = {key_of(kind) for each in real_cameras(request.transaction) for kind in each.config.names.silent}
    keys, cameras = _kinds_and_cameras(request, silent)
    if keys == {"all"}:
        keys = silent
    elif not keys or not keys <= silent:
        raise UsageError(f"{_state_of(cameras)}\n\n/ring squirrel, or /ring all, ends a silence.")
    return [Note(_state_of([set_silent(request.transaction, each, keys, False) for each in cameras]))]


def set_silent(transaction: Transaction, camera: Camera, keys: Collection[str], silent: bool) -> Camera:
    before = set(map(key_of, camera.config.names.silent))
    after = before.union(keys) if silent else before.difference(keys)
    transaction.put(
        camera := replace(camera, config=replace(camera.config, names=NameSettings(tuple(sorted(after)))))
    )
    return camera


def _kinds_and_cameras(request: Request, known: Container[str]) -> tuple[set[str], list[Camera]]:
    """From "Squirrels, cat" or "squirrel at Bird bath"."""
    if request.words and key_of(request.words) in known:  # a user's class may hold a comma, "and" or "at"
        return {key_of(request.words)}, request.cameras()
    typed, _, camera = request.words.partition(" at ")
    keys = {singular(key_of(each), known) for each in re.split(",| and ", typed) if each.strip()}
    return keys, request.cameras(camera)


def _state_of(cameras: list[Camera]) -> str:
    silent = [each for each in cameras if each.config.names.silent][:CAMERAS_A_MESSAGE]
    lines = [f"Silent at {bold(each.name)}: {_listed(each.config.names.silent)}." for each in silent]
    return (
        "\n".join([*lines, "Their alerts still arrive, and a doubtful one rings."])
        if lines
        else "Every kind rings."
    )


def _listed(kinds: Iterable[str]) -> str:
    every = [user_text(kind_of(kind)) for kind in kinds]
    return ", ".join(every[:MOST_KINDS_LISTED]) + (", …" if len(every) > MOST_KINDS_LISTED else "")
