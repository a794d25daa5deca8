"""What naming adds to a first alert, and the memory that it takes."""

import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click
from msgspec.structs import replace

from benchmarks.service import footage
from birdbell.alerts.messenger import Message
from birdbell.alerts.visits import Shot, Visit
from birdbell.clock import SystemClock
from birdbell.live.audience import Chat, Household
from birdbell.live.outbox import alert_id, post_alert
from birdbell.live.records import Camera, Sighting
from birdbell.live.sender import Sender
from birdbell.models.catalogue import EFFICIENTNET
from birdbell.models.store import ModelStore
from birdbell.naming.choosing import YES, checked_choice, classifier_of
from birdbell.naming.records import Classifier
from birdbell.photos.boxes import Box
from birdbell.storage.interface import Stamp
from birdbell.storage.local import open_local
from birdbell.storage.store import Store, Transaction

STATES = ("no classifier", "warm", "cold", "loading")
BOX = Box(0.45, 0.42, 0.55, 0.58)


class Stopwatch:
    """A messenger that notes when its first message came."""

    def __init__(self) -> None:
        self.sent: list[tuple[float, float]] = []

    def reaches(self, chat: int) -> bool:
        return True

    def send(self, chat: int, message: Message, ring: bool) -> int:
        self.sent.append(_times_s())
        return len(self.sent)

    def edit(self, chat: int, message_id: int, message: Message, has_picture: bool) -> None:
        pass


@click.command()
@click.option("--alerts", default=10, show_default=True, help="In each state.")
@click.option("--names", default=YES, metavar="FOLDER", help="A model that `train` saved.")
def delay(alerts: int, names: str) -> None:
    """From taking an alert's letter to sending it, for a 24 MP photo. Linux only."""
    classifier = classifier_of(ModelStore().open(EFFICIENTNET), checked_choice(names))
    taken, peaks = defaultdict[str, list[tuple[float, float]]](list), []
    for _ in range(alerts):
        for state in STATES:
            with tempfile.TemporaryDirectory() as scratch:
                sender = _sender(Path(scratch), None if state == "no classifier" else classifier)
                taken[state].append(_first_alert(sender, state))
                peaks += [_peak_mb(child) for child in _children() if state == "warm"]
                sender.prepare_names()
                sender.namer.close()
    base_s, base_cpu_s = map(statistics.median, zip(*taken["no classifier"], strict=True))
    for state, times in taken.items():
        wall_s, cpu_s = zip(*times, strict=True)
        cpu_added_s = statistics.median(cpu_s) - base_cpu_s
        added = f"{statistics.median(wall_s) - base_s:+.3f} s, at most {max(wall_s) - base_s:+.3f} s"
        print(f"{state:14}{statistics.median(wall_s):.3f} s: {added}; CPU {cpu_added_s:+.3f} s")
    print(f"The classifier's process held at most {max(peaks)} MB")


def _sender(folder: Path, classifier: Classifier | None) -> Sender:
    table, objects = open_local(folder / "store.sqlite")
    path, store = footage.paths()[footage.EMPTY_FRAMES], Store(table, objects, SystemClock())
    objects.link_photo("photo", path, path.stat().st_size, Stamp(time.time(), 0))
    for record in (Household(classifier=classifier), Camera("bath", "Bath")):
        store.transact(lambda transaction, record=record: transaction.put(record))  # type: ignore[misc]
    return Sender(store, Stopwatch())


def _first_alert(sender: Sender, state: str) -> tuple[float, float]:
    """Wall and CPU time. `loading` is a second visitor just after a cold start's first."""

    def post(transaction: Transaction, visit: str) -> None:
        shot = Shot("photo", now := time.time(), BOX, 1.0)
        transaction.put(replace(transaction.get(Chat, "1") or Chat(1, "Chat", 0), next_send_at=0, slots=()))
        post_alert(transaction, Sighting("bath", Visit(visit, now, now, 1, shot, shot), 1, 30, now), now)

    if state == "warm":
        sender.prepare_names()
    elif state == "loading":
        sender.store.transact(lambda transaction: post(transaction, "0"))
        sender.deliver(alert_id("bath", "0"))
    sender.store.transact(lambda transaction: post(transaction, "1"))
    began = _times_s()
    if state == "loading":  # at the worst, the new letter has just missed its turn
        sender.deliver(alert_id("bath", "0"))
    sender.deliver(alert_id("bath", "1"))
    assert isinstance(sender.messenger, Stopwatch)
    wall_s, cpu_s = (end - start for start, end in zip(began, sender.messenger.sent[-1], strict=True))
    return wall_s, cpu_s


def _children() -> list[Path]:
    lists = Path("/proc/self/task").glob("*/children")
    return [Path("/proc", pid) for each in lists for pid in each.read_text().split()]


def _times_s() -> tuple[float, float]:
    threads = (each for child in _children() for each in child.glob("task/*/schedstat"))
    return time.perf_counter(), time.process_time() + sum(
        int(each.read_text().split()[0]) for each in threads
    ) / 1e9


def _peak_mb(process: Path) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())[0]) >> 10
