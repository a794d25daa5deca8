"""Feed a folder's new photos through the live pipeline."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from birdbell.alerts.messenger import Messenger
from birdbell.bot.polling import LONG_POLL_S, Poller
from birdbell.clock import Clock, SystemClock, local_time_zone
from birdbell.config import Config
from birdbell.errors import BirdbellError
from birdbell.home import folder_id, home
from birdbell.live.audience import Chat, Household
from birdbell.live.cameras import LONGEST_NAME, checked_name
from birdbell.live.judge import judge_photo
from birdbell.live.ledger import LATE_AFTER_S, next_arrival
from birdbell.live.photo_keys import photo_key
from birdbell.live.records import Camera, Judgement
from birdbell.live.recovery import retry_failures
from birdbell.live.sender import Sender
from birdbell.live.settings import CameraSettings
from birdbell.live.tick import tick
from birdbell.naming.records import Classifier
from birdbell.photos.feed import Feed, Found
from birdbell.storage.interface import Stamp
from birdbell.storage.local import open_local
from birdbell.storage.store import Store, Transaction
from birdbell.telegram.api import BotApi
from birdbell.telegram.messenger import TelegramMessenger
from birdbell.turn import Turn
from birdbell.validated import override
from birdbell.watch.console import CONSOLE_CHAT, ConsoleMessenger
from birdbell.wording import printable

SCAN_EVERY_S, SEND_EVERY_S, TICK_EVERY_S, REST_AFTER_ERROR_S = 0.2, 0.1, 10.0, 10.0
PHOTOS_A_PASS = 20
SENDERS = 2  # an original can take a minute to go up, and an alert must not wait for that

log = logging.getLogger(__name__)


class Watcher:
    """Call `run`, or `step` from a loop of your own.

    Without a `bot`, messages go to `say` and their pictures into `out`. With a `classifier`, alerts
    name their visitors.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        config: Config | None = None,
        *,
        name: str | None = None,
        bot: BotApi | None = None,
        out: Path | None = None,
        existing: bool = False,
        classifier: Classifier | None = None,
        say: Callable[[str], None] = print,
        clock: Clock | None = None,
    ) -> None:
        folder, clock = Path(folder), clock or SystemClock()
        self.feed = Feed(folder, home() / f"watch-{folder_id(folder)}.sqlite", clock, existing)
        self._table, self._objects = open_local(home() / "birdbell.sqlite")
        self.store = Store(self._table, self._objects, clock)
        self.out = out or home() / "alerts"
        if self.feed.folder.is_relative_to(self.out.resolve()):
            raise BirdbellError(f"Alerts need a folder of their own, not {self.out}, which holds the photos")
        messenger: Messenger = TelegramMessenger(bot) if bot else ConsoleMessenger(self.out, say, clock)
        self._sender = Sender(self.store, messenger)
        self._poller = Poller(self.store, bot) if bot else None
        self._turn = Turn(home() / "bot.lock")
        self.camera = self.store.transact(
            lambda transaction: self._enrol(transaction, name, (config or Config()).for_camera, classifier)
        )
        retry_failures(self.store)

    def step(self) -> list[Judgement]:
        """One pass of all the work, on this thread."""
        judged = self._judge_new_photos()
        self._listen(wait_s=0)
        self._tick()
        if self._may_send():
            self._sender.drain()
        self._sender.prepare_names()
        return judged

    def run(self, stop: threading.Event, on_photo: Callable[[Judgement], None] = lambda _: None) -> None:
        """Until `stop` is set. Sending has its own threads, so that a slow Telegram delays no verdict."""

        def start(job: Callable[[], None], every_s: float) -> threading.Thread:
            thread = threading.Thread(target=_repeat, args=(job, every_s, stop), daemon=True)
            thread.start()
            return thread

        start(self._tick, TICK_EVERY_S)
        start(self._sender.prepare_names, TICK_EVERY_S)
        start(self._listen, SEND_EVERY_S)
        senders = [start(self._send_due, SEND_EVERY_S) for _ in range(SENDERS if self._poller else 1)]
        try:
            while not stop.is_set():
                for judgement in self._judge_new_photos():
                    on_photo(judgement)
                stop.wait(0 if self.feed.waiting else SCAN_EVERY_S)
        finally:
            stop.set()
            for sender in senders:
                sender.join(timeout=5)  # a message cut off before its receipt would be sent again
            self._sender.namer.close()
            self._turn.release()

    def _enrol(
        self,
        transaction: Transaction,
        name: str | None,
        config: CameraSettings,
        classifier: Classifier | None,
    ) -> Camera:
        folder = self.feed.folder
        camera = transaction.get(Camera, folder_id(folder))
        camera = camera or Camera(folder_id(folder), printable(folder.name or str(folder))[:LONGEST_NAME])
        if config.detector.sensitivity == "normal":  # keep what /sensitivity chose
            config = override(config, {"detector.sensitivity": camera.config.detector.sensitivity})
        if not config.names.silent:  # and what /silence did
            config = replace(config, names=camera.config.names)
        camera = replace(camera, name=checked_name(name) if name else camera.name, config=config)
        transaction.put(camera)
        household = transaction.get(Household, "settings") or Household(time_zone=local_time_zone())
        transaction.put(replace(household, classifier=classifier))
        if not self._poller and not transaction.get(Chat, str(CONSOLE_CHAT)):
            transaction.put(Chat(CONSOLE_CHAT, "This terminal", 0.0))
        return camera

    def _judge_new_photos(self) -> list[Judgement]:
        self.feed.scan()
        fresh_since = self.store.clock.now() - LATE_AFTER_S
        live_first = sorted(self.feed.waiting.values(), key=lambda found: found.at < fresh_since)
        return [judgement for found in live_first[:PHOTOS_A_PASS] if (judgement := self._judge(found))]

    def _judge(self, found: Found) -> Judgement | None:
        camera, now = self.camera.id, self.store.clock.now()
        subfolder = found.path.parent.relative_to(self.feed.folder).as_posix()
        key = photo_key(camera, found.path.name, found.size, found.modified, subfolder)
        self._objects.link_photo(key, found.path, found.size, Stamp(found.at, max(0.0, now - found.at)))
        self.store.transact(lambda each: each.put(next_arrival(each, camera, key, found.size, found.at, now)))
        self.feed.done(found)  # from here the ledger sees to it, even if this process dies
        try:
            return judge_photo(self.store, key)
        except Exception:
            log.exception("%s has no verdict yet, and will be tried again", found.path)
            return None

    def _listen(self, wait_s: int = LONG_POLL_S) -> None:
        """Telegram cuts off one listener when another begins."""
        if self._poller and self._turn.take():
            self._poller.poll(wait_s)

    def _may_send(self) -> bool:
        """The outbox is shared, so one that has no bot would print what another should bring to the phone."""
        return bool(self._poller) or self._turn.is_free()

    def _send_due(self) -> None:
        if self._may_send():
            self._sender.drain(budget_s=1.0, patient=False)

    def _tick(self) -> None:
        tick(self.store, self._judge_again)
        self._table.drop_expired(self.store.clock.now())

    def _judge_again(self, key: str) -> None:
        judge_photo(self.store, key)


def _repeat(job: Callable[[], None], every_s: float, stop: threading.Event) -> None:
    told, pause_s = "", 0.0
    while not stop.wait(pause_s):
        try:
            job()
            told, pause_s = "", every_s
        except Exception as error:  # the network or the disk may come back
            if str(error) != told:
                log.warning("%s", error, exc_info=not isinstance(error, BirdbellError))
            told, pause_s = str(error), REST_AFTER_ERROR_S
