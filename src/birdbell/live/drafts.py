"""From a letter's subject to the message that shows it now."""

import logging
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from PIL import Image

from birdbell.alerts import captions, pictures
from birdbell.alerts.messenger import LARGEST_DOCUMENT_BYTES, Message
from birdbell.alerts.visits import Shot
from birdbell.bot.buttons import buttons_for
from birdbell.errors import BadPhotoError
from birdbell.live.audience import Household, household_in
from birdbell.live.outbox import Note, Original, Sheet, Snapshot
from birdbell.live.photo_keys import name_of
from birdbell.live.records import Camera, Sighting
from birdbell.naming.crops import square_of
from birdbell.naming.records import is_silent
from birdbell.photos.crops import close_crop, decode_for_crop
from birdbell.storage.store import Result, Store, Transaction

log = logging.getLogger(__name__)


class Draft(NamedTuple):
    message: Message  # without its picture
    ring: bool = False
    picture_id: str = ""  # changes whenever the picture would
    picture: Callable[[], bytes | None] = lambda: None  # drawn only if some chat needs it, and then once


class CloseUp(NamedTuple):
    """Both from one decoding, which is most of an alert's delay. Empty if the photo is gone."""

    picture: bytes | None = None
    square: Image.Image | None = None  # for the classifier


def close_up(store: Store, shot: Shot) -> CloseUp:
    def draw(data: bytes) -> CloseUp:
        photo, window = decode_for_crop(data, shot.box, pictures.SIDE_PX)
        return CloseUp(pictures.alert_picture(photo, window, shot.box), square_of(photo, shot.box))

    return _drawn(store, shot.photo, draw) or CloseUp()


def draft(store: Store, reads: Transaction, subject: Note | Snapshot | Sheet | Original) -> Draft:
    match subject:
        case Note():
            return Draft(Message(subject.html), subject.ring)
        case Snapshot():
            whole = cache(lambda: _drawn(store, subject.photo, pictures.whole_picture))
            return Draft(Message(subject.html), False, subject.photo, whole)
        case Sheet():
            return Draft(
                Message(subject.html), subject.ring, "sheet", cache(lambda: _sheet(store, reads, subject))
            )
        case Original():
            return Draft(_original(store, subject))


def alert_draft(reads: Transaction, sighting: Sighting, shown: Callable[[], CloseUp], now: float) -> Draft:
    if not (camera := reads.get(Camera, sighting.camera)):
        raise LookupError(f"camera {sighting.camera} is not in the table")
    household, visit, best = household_in(reads), sighting.visit, sighting.visit.best
    began = captions.moment(household.local(visit.first_at), household.local(now), seconds=True)
    silent = is_silent(sighting.name, camera.config.names.silent)
    html = captions.visit(
        camera.name, began, visit, name_of(best.photo), sighting.dismissed, sighting.name, silent
    )
    ring = not sighting.dismissed and not (silent and sighting.hushed)
    message = Message(html, buttons=buttons_for(sighting, silent))
    return Draft(message, ring, f"{best.photo} {tuple(best.box)}", lambda: shown().picture)


def _sheet(store: Store, reads: Transaction, subject: Sheet) -> bytes | None:
    reads.prefetch(Sighting.key_of(*address) for address in subject.visits)
    sightings = filter(None, (reads.get(Sighting, *address) for address in subject.visits))
    tiles = [tile for sighting in sightings if (tile := _tile(store, household_in(reads), sighting))]
    return pictures.contact_sheet(tiles) if tiles else None


def _tile(store: Store, household: Household, sighting: Sighting) -> tuple[Image.Image, str] | None:
    best = sighting.visit.best
    crop = _drawn(store, best.photo, lambda data: close_crop(data, best.box, pictures.TILE_SIDE_PX))
    return (crop, f"{household.local(sighting.visit.first_at):%H:%M}") if crop else None


def _original(store: Store, subject: Original) -> Message:
    name, stored = name_of(subject.photo), store.objects.read_photo(subject.photo)
    if not stored:
        return Message(captions.photo_gone(name), reply_to=subject.reply_to)
    too_large = len(stored.data) > LARGEST_DOCUMENT_BYTES
    html = captions.original(name, stored.stamp.reduced, too_large)
    return Message(html, document=None if too_large else (name, stored.data), reply_to=subject.reply_to)


def _drawn(store: Store, photo: str, draw: Callable[[bytes], Result]) -> Result | None:
    """A message without its picture is better than none."""
    stored = None
    try:
        stored = store.objects.read_photo(photo)
        return draw(stored.data) if stored else None
    except Exception as error:
        if not stored and not isinstance(error, BadPhotoError):
            raise  # storage may answer next time; drawing would only fail again
        log.warning("No picture from %s: %r", photo, error)
        return None
