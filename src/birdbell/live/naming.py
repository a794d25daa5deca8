"""Give a visit its name, and see that no visitor who should ring hides in a silent one."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image

from birdbell.alerts.visits import Shot, Visit
from birdbell.live.audience import household_in
from birdbell.live.drafts import CloseUp
from birdbell.live.namer import Namer
from birdbell.live.outbox import Inspection, post_alert
from birdbell.live.photo_keys import digest_of
from birdbell.live.recording import activity_of
from birdbell.live.records import Camera, Sighting, sortable, whole_of
from birdbell.naming.crops import square_in
from birdbell.naming.deciding import may_be_another, name_from
from birdbell.naming.records import Reading, is_silent
from birdbell.storage.store import Store, Transaction

FIRST_ALERT_WAITS_S = 0.25
TURN_S = 0.05  # how long anything else waits before the sender looks for new alerts


class Named(NamedTuple):
    sighting: Sighting
    is_final: bool = True  # False while some of its crops are still to be read


class Naming:
    """For one attempt at one letter."""

    def __init__(self, store: Store, namer: Namer, reads: Transaction, camera: str) -> None:
        self._store, self._namer, self._classifier = store, namer, household_in(reads).classifier
        found = reads.get(Camera, camera)
        self._silent = found.config.names.silent if found else ()

    def for_first_alert(self, sighting: Sighting, shown: Callable[[], CloseUp]) -> Named:
        """By the crop that is shown, and only if the classifier is ready. This settles whether it rings."""
        read: Mapping[str, Reading | None] = {}
        classifier, unread, key = self._classifier, self._unread(sighting), self._key(sighting.visit.best)
        if classifier and self._namer.is_ready(classifier) and key in unread:
            square = shown().square
            read = self._namer.read(classifier, {key: lambda: square}, FIRST_ALERT_WAITS_S) or {}
        return Named(self._stored(sighting, read, settle_ringing=True), unread.keys() <= read.keys())

    def for_edit(self, sighting: Sighting) -> Named:
        read = self._read(self._unread(sighting))
        return Named(sighting, False) if read is None else Named(self._stored(sighting, read))

    def inspect(self, reads: Transaction, subject: Inspection) -> bool:
        """False if it is not yet done."""
        if not (sighting := whole_of(reads, subject.camera, subject.visit)):
            return True
        if not subject.shots:
            return self.for_edit(sighting).is_final
        if sighting.hushed is False:
            return True
        if (read := self._read({self._key(shot): shot for shot in subject.shots})) is None:
            return False
        for shot in subject.shots:
            reading, classifier = read.get(self._key(shot)), self._classifier
            if not (reading and classifier) or may_be_another(reading, self._silent, classifier):
                self._store.transact(
                    partial(_let_ring, subject=subject, shot=shot, now=self._store.clock.now())
                )
                break
        return True

    def _key(self, shot: Shot) -> str:
        return f"{_shot_id(shot)}/{self._classifier and self._classifier.id}"

    def _unread(self, sighting: Sighting) -> dict[str, Shot]:
        shots = {self._key(shot): shot for shot in sighting.visit.best_shots if self._classifier}
        return {key: shot for key, shot in shots.items() if key not in sighting.readings}

    def _read(self, shots: Mapping[str, Shot]) -> Mapping[str, Reading | None] | None:
        if not self._classifier or not shots:
            return {}
        crops = {key: partial(_square, self._store, shot) for key, shot in shots.items()}
        return self._namer.read(self._classifier, crops, TURN_S)

    def _stored(
        self, sighting: Sighting, read: Mapping[str, Reading | None], settle_ringing: bool = False
    ) -> Sighting:
        known = {**sighting.readings, **read}
        keys = [self._key(shot) for shot in sighting.visit.best_shots]
        readings = {key: reading for key in keys if (reading := known.get(key))}
        if self._classifier and keys[0] in readings:
            shown, *others = readings.values()
            name, named_by = name_from(shown, others, self._classifier), _shot_id(sighting.visit.best)
        elif sighting.named_by == _shot_id(sighting.visit.best):  # the classifier has changed or gone
            name, named_by, readings = sighting.name, sighting.named_by, sighting.readings
        else:
            name, named_by = None, ""
        hushed = is_silent(name, self._silent) if settle_ringing and self._silent else None

        def change(each: Sighting) -> Sighting:
            settled = hushed if each.hushed is None else each.hushed
            return replace(each, name=name, named_by=named_by, readings=readings, hushed=settled)

        if change(sighting) == sighting:
            return sighting
        latest = self._store.update(sighting, change) or sighting
        return replace(change(sighting), hushed=latest.hushed)


def _square(store: Store, shot: Shot) -> Image.Image | None:
    stored = store.objects.read_photo(shot.photo)
    return square_in(stored.data, shot.box) if stored else None


def _shot_id(shot: Shot) -> str:
    return digest_of(f"{shot.photo} {tuple(shot.box)}")[:12]


def _let_ring(transaction: Transaction, subject: Inspection, shot: Shot, now: float) -> None:
    """An edit cannot ring, so the newcomer gets a visit of its own. Only once, as any visit rings once."""
    host = whole_of(transaction, subject.camera, subject.visit)
    if not host or host.hushed is False:
        return
    if host.hushed is None:  # its alert has yet to go out
        transaction.put(replace(host, hushed=False))
        return
    others = [each for each in host.visit.best_shots if each.photo != shot.photo]
    best, *runners_up = others or [host.visit.opening]
    transaction.put(
        replace(host, hushed=False, visit=replace(host.visit, best=best, runners_up=tuple(runners_up)))
    )
    activity = activity_of(transaction, host.camera)
    transaction.put(activity := replace(activity, visits_opened=activity.visits_opened + 1))
    visit = Visit(f"{sortable(shot.at)}-{_shot_id(shot)[:6]}", shot.at, shot.at, 1, shot, shot)
    post_alert(
        transaction, Sighting(host.camera, visit, activity.visits_opened, host.gap_s, now, hushed=False), now
    )
