"""Which waiting photo goes next, and at what size."""

import math
from collections.abc import Container

from birdbell.photos.feed import Feed, Found
from birdbell.photos.limits import MAX_BYTES
from birdbell.upload import rules
from birdbell.upload.rules import Downsize


def next_photo(feed: Feed, aside: Container[Found], now: float) -> Found | None:
    """Live photos, then recent ones, then the backlog; oldest first, since the detector learns in order."""
    starts = (now - rules.LIVE_S, now - rules.RECENT_S, -math.inf)
    return next((photo for at in starts for photo in feed.waiting_since(at) if photo not in aside), None)


class Sizer:
    def __init__(self, downsize: Downsize) -> None:
        self._downsize = downsize
        self._original_took_s = 0.0
        self._too_slow_at = -math.inf

    def copy_side_px(self, photo: Found, now: float) -> int | None:
        """None for the original."""
        if not self.may_copy(photo):
            return None
        waited_s = now - photo.at
        behind = waited_s > rules.BEHIND_S
        if behind and self._original_took_s > rules.BEHIND_S:
            self._too_slow_at = now
        self._original_took_s = 0.0
        if rules.FAR_BEHIND_S < waited_s <= rules.LIVE_S:
            return rules.SMALL_COPY_SIDE_PX
        too_slow = 0 <= now - self._too_slow_at < rules.COPIES_FOR_S
        if self._downsize == "always" or behind or too_slow or photo.size > MAX_BYTES:
            return rules.COPY_SIDE_PX
        return None

    def may_copy(self, photo: Found) -> bool:
        return self._downsize != "never" and photo.size > rules.SMALL_ENOUGH_BYTES

    def original_took(self, seconds: float) -> None:
        self._original_took_s = seconds
