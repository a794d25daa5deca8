"""Drain a folder to the stack, through restarts, outages and a slow uplink."""

import math
import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from birdbell.clock import Clock
from birdbell.errors import BadPhotoError, BirdbellError
from birdbell.live.uploads import Offer
from birdbell.photos.feed import SETTLE_S, Feed, Found
from birdbell.upload import rules
from birdbell.upload.choices import Sizer, next_photo
from birdbell.upload.client import (
    PhotoRefusedError,
    TransferError,
    TryLaterError,
    UploadClient,
    WrongAddressError,
)
from birdbell.upload.payload import Payload, payload_of
from birdbell.upload.rules import Downsize
from birdbell.wording import count, duration, printable

SCAN_EVERY_S = 0.25
MEASURE_STORAGE_EVERY_S = 60
ONCE_GIVES_UP_AFTER_S = 60


class Uploader:
    """Call `step` in a loop, or `drain`. Both raise TokenRejectedError, which no waiting mends."""

    def __init__(
        self,
        feed: Feed,
        client: UploadClient,
        clock: Clock,
        downsize: Downsize = "auto",
        warn: Callable[[str], None] = print,
        on_stored: Callable[[Found, Payload], None] = lambda *_: None,
    ) -> None:
        self.outcomes = Counter[str]()  # "original", "copy" and "refused"
        self._feed, self._client, self._clock, self._sizer = feed, client, clock, Sizer(downsize)
        self._warn, self._on_stored = warn, on_stored
        self._tries = Counter[Found]()
        self._aside_at: dict[Found, float] = {}
        self._failures, self._trouble = 0, ""
        self._failing_at = self._paused_at = self._measured_at = -math.inf
        self._pause_s, self._storage_is_low = 0.0, False

    def step(self) -> None:
        """Send one photo, or wait a moment."""
        self._check_storage()
        photo = self._look()
        if self._feed.settling and not (photo and self._is_within(photo.at, rules.LIVE_S)):
            self._clock.sleep(SETTLE_S + 0.01)  # a live photo may be one scan from ready
            photo = self._look()
        if photo and not self._is_within(self._paused_at, self._pause_s):
            self._try(photo)
        else:
            self._clock.sleep(SCAN_EVERY_S)

    def drain(self) -> None:
        """Send all that is waiting. Raises BirdbellError if some of it cannot go now."""
        while self._look() or self._feed.settling:
            self.step()
            if self._failures and not self._is_within(self._failing_at, ONCE_GIVES_UP_AFTER_S):
                break
        if left := len(self._feed.waiting):
            cause = self._trouble or "Some files could not be sent"
            raise BirdbellError(f"{cause}. Left for the next run: {count(left, 'photo')}")

    def _is_within(self, at: float, seconds: float) -> bool:
        """False once the clock has been set back, so that nothing waits for it to catch up."""
        return 0 <= self._clock.now() - at < seconds

    def _look(self) -> Found | None:
        self._feed.scan()
        aside = {photo for photo, at in self._aside_at.items() if self._is_within(at, rules.ASIDE_FOR_S)}
        return next_photo(self._feed, aside, self._clock.now())

    def _try(self, photo: Found) -> None:
        try:
            if payload := payload_of(photo, self._sizer.copy_side_px(photo, self._clock.now())):
                self._send(photo, payload)
        except (PhotoRefusedError, BadPhotoError) as error:
            self.outcomes["refused"] += 1
            self._warn(f"Passing over {photo.path.name}: {error}")
        except (TryLaterError, WrongAddressError) as error:
            return self._back_off(photo, error)
        except OSError as error:
            if not isinstance(error, FileNotFoundError) or not self._feed.folder.is_dir():
                self._warn(f"Cannot read {photo.path.name} for now: {error.strerror}")
                self._aside_at[photo] = self._clock.now()
                return None
            self._warn(f"{photo.path.name} was removed before it could be sent")
        self._feed.done(photo)  # one that has changed is found again
        self._tries.pop(photo, None)
        self._aside_at.pop(photo, None)
        return None

    def _send(self, photo: Found, payload: Payload) -> None:
        began_at = self._clock.now()
        age_s = round(max(0.0, began_at - photo.at), 3)
        copy_size = len(payload.data) if payload.is_copy else None
        url = self._client.ask(
            Offer(printable(photo.path.name), photo.size, photo.modified, age_s, copy_size)
        )
        # An original that may yet go as a copy must not hold up the photos behind it for long.
        hurried = self._sizer.may_copy(photo) and not self._tries[photo]
        try:
            self._client.put(
                url, payload.data, rules.PUT_TIMEOUT_S if hurried else rules.PATIENT_PUT_TIMEOUT_S
            )
        finally:
            if not payload.is_copy:
                self._sizer.original_took(self._clock.now() - began_at)
        if self._trouble:
            self._warn(f"Sending again after {duration(self._clock.now() - self._failing_at)}")
        self._failures, self._trouble = 0, ""
        self.outcomes["copy" if payload.is_copy else "original"] += 1
        self._on_stored(photo, payload)

    def _back_off(self, photo: Found, error: TryLaterError | WrongAddressError) -> None:
        now = self._clock.now()
        if not self._failures:
            self._failing_at = now
        asked_s = error.retry_after_s if isinstance(error, TryLaterError) else 0
        doubled_s = min(2 ** min(self._failures, 10), rules.LONGEST_PAUSE_S)
        self._paused_at, self._pause_s = now, max(doubled_s, min(asked_s, rules.BLOCKED_PAUSE_S))
        self._failures += 1
        if str(error) != self._trouble:
            self._trouble = str(error)
            self._warn(f"{error}. Photos wait here, and go when they can.")
        if isinstance(error, TransferError):
            self._tries[photo] += 1
            if self._tries[photo] % rules.TRIES_IN_A_ROW == 0:
                self._aside_at[photo] = now

    def _check_storage(self) -> None:
        if self._is_within(self._measured_at, MEASURE_STORAGE_EVERY_S):
            return
        self._measured_at = self._clock.now()
        with suppress(OSError):  # the card is out
            free_mb = shutil.disk_usage(self._feed.folder).free // 10**6
            was_low, self._storage_is_low = self._storage_is_low, free_mb < rules.LOW_STORAGE_MB
            if self._storage_is_low and not was_low:
                self._warn(f"Storage is low: {free_mb} MB are left. Move some photos; Birdbell deletes none.")
