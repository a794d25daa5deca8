"""Send drawn photos down the path that a phone's take, and time each hop."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import TypeVar

from birdbell.clock import Clock
from birdbell.live.cameras import add_camera, remove_camera
from birdbell.live.ledger import judgements_of
from birdbell.live.outbox import Letter, Receipt, Undelivered, alert_id
from birdbell.live.photo_keys import photo_key
from birdbell.live.records import Judgement
from birdbell.live.uploads import Offer
from birdbell.stack import trial_camera
from birdbell.stack.chats import paired_chats
from birdbell.stack.deployed import Stack
from birdbell.stack.drawn_photos import drawn_photo
from birdbell.stack.failures import last_logged_error
from birdbell.stack.findings import Finding, Health
from birdbell.upload.client import UploadClient, UploadError
from birdbell.wording import count

PRESIGN, UPLOAD, DETECTOR, ALERT = "Upload URL", "Upload", "Detector", "Alert"
# Under a minute: after that the schedule steps in, and would hide a trigger that never fires.
PATIENCE_S = 45.0
SLOW_S = 15.0
POLL_S = 0.2
MOST_EMPTY_PHOTOS = 30
BLANKS_FIRST = 3  # the detector is cautious with a scene that it has only just met
REDEPLOY = "Run `birdbell doctor` once more, then `make deploy`"

Awaited = TypeVar("Awaited")


class _HopError(Exception):
    def __init__(self, hop: str, text: str) -> None:
        self.hop, self.text = hop, text


def run_trial(stack: Stack, with_alert: bool) -> list[Finding]:
    """An alert's photos stay until the next trial, so that its buttons work; nothing else does."""
    trial_camera.forget_trial(stack.store)
    _, token = add_camera(stack.store, trial_camera.NAME, test=True)
    trial = _Trial(stack, UploadClient(stack.outputs.upload_url, token, clock=stack.store.clock))
    alerted = False
    try:
        trial.teach_scene()
        if with_alert:
            trial.raise_alert()
            alerted = True
        return trial.timings()
    except _HopError as error:
        logged = last_logged_error(stack, since=trial.began_at)
        text = error.text + (f". The log's last error: {logged}" if logged else "")
        passed = [finding for finding in trial.timings() if finding.part != error.hop]
        return [*passed, Finding(Health.BROKEN, error.hop, text)]
    finally:
        remove_camera(stack.store, trial_camera.NAME)
        if not alerted:
            trial_camera.forget_trial(stack.store)


def awaited(clock: Clock, look: Callable[[], Awaited]) -> Awaited:
    deadline = clock.now() + PATIENCE_S
    while not (found := look()) and clock.now() < deadline:
        clock.sleep(POLL_S)
    return found


class _Trial:
    def __init__(self, stack: Stack, client: UploadClient) -> None:
        self.store, self.clock, self.client = stack.store, stack.store.clock, client
        self.began_at = self.clock.now()
        self.times_s: dict[str, list[float]] = defaultdict(list)

    def teach_scene(self) -> None:
        blanks = 0
        for number in range(MOST_EMPTY_PHOTOS):
            judgement = self._judged(f"empty-{number + 1}.jpg", drawn_photo(number))
            if judgement.status not in ("warming", "blank"):
                raise _misjudged("an empty test photo", judgement)
            if (blanks := blanks + (judgement.status == "blank")) == BLANKS_FIRST:
                return
        raise _HopError(
            DETECTOR, f"It is still learning the scene after {MOST_EMPTY_PHOTOS} photos. {REDEPLOY}"
        )

    def raise_alert(self) -> None:
        judgement = self._judged("bird.jpg", drawn_photo(MOST_EMPTY_PHOTOS, bird=True))
        if not judgement.visit:
            raise _misjudged("the test bird", judgement)
        letter = alert_id(trial_camera.ID, judgement.visit)
        with self._timed(ALERT):
            if not awaited(self.clock, lambda: self._delivered(letter)):
                stuck = self.store.read().get(Letter, letter)
                cause = stuck.error if stuck and stuck.error else "the notifier did not run"
                raise _HopError(ALERT, f"None was sent within {PATIENCE_S:.0f} s: {cause}. {REDEPLOY}")

    def timings(self) -> list[Finding]:
        findings = []
        for hop, times_s in self.times_s.items():
            text = f"{median(times_s):.2f} s"
            if len(times_s) > 1:
                text += f" (median of {count(len(times_s), 'photo')}; slowest {max(times_s):.2f} s)"
            if max(times_s) > SLOW_S:
                findings.append(Finding(Health.NOTE, hop, f"{text}. That is slow. {REDEPLOY}"))
            else:
                findings.append(Finding(Health.OK, hop, text))
        return findings

    def _judged(self, name: str, data: bytes) -> Judgement:
        offer = Offer(name, len(data), self.clock.now())
        with self._timed(PRESIGN):
            url = self.client.ask(offer)
        with self._timed(UPLOAD):
            self.client.put(url, data)
        key = photo_key(trial_camera.ID, name, offer.size, offer.modified)
        with self._timed(DETECTOR):
            judgement = awaited(
                self.clock, lambda: judgements_of(self.store.read(), trial_camera.ID, [key])[0]
            )
            if not judgement:
                raise _HopError(
                    DETECTOR, f"A stored photo got no verdict within {PATIENCE_S:.0f} s. {REDEPLOY}"
                )
        return judgement

    def _delivered(self, letter: str) -> bool:
        """True once every chat has the alert or has refused it, and one has it."""
        reads = self.store.read()
        if lost := reads.get(Undelivered, letter):
            raise _HopError(ALERT, f"No chat took it ({lost.letter.error}). See the chats below")
        reached = {receipt.chat for receipt in reads.query(Receipt, letter)}
        return bool(reached) and all(chat.id in reached or chat.trouble for chat in paired_chats(self.store))

    @contextmanager
    def _timed(self, hop: str) -> Iterator[None]:
        began_at = self.clock.now()
        try:
            yield
        except UploadError as error:
            raise _HopError(hop, f"{error}. Check the internet connection. {REDEPLOY}") from None
        self.times_s[hop].append(self.clock.now() - began_at)


def _misjudged(what: str, judgement: Judgement) -> _HopError:
    return _HopError(DETECTOR, f"It called {what} {judgement.status} ({judgement.reason}). {REDEPLOY}")
