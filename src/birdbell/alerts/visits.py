"""Which visit each animal in a hit belongs to. Pure; hits may arrive in any order.

A visit is one animal's stay, so several can be open at once. An animal joins the open visit that it is most
like, and opens its own only if it is clearly unlike them all.
"""

import math
from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from birdbell.photos.boxes import Box

# For each part of a look (size, lightness and two hues), the difference that alone makes another animal.
CLEAR_DIFFERENCES = (0.55, 0.35, 0.12, 0.12)
_SAME_SPOT_DISCOUNT = 0.55  # a bird that turns round shows other colours, but stays where it was
_HIDDEN_DISCOUNT = 0.4  # a smaller find, alone in its photo, may be the same bird half behind the rim
_UNMOVED_IOU = 0.6
BEST_SHOTS = 3


class Shot(msgspec.Struct, frozen=True):
    """One animal in one photo."""

    photo: str  # where the photo is: its storage key, or its path under `replay`
    at: float
    box: Box
    quality: float
    look: tuple[float, ...] = ()  # empty if it is too faint to describe


class Visit(msgspec.Struct, frozen=True):
    id: str
    first_at: float
    last_at: float
    photos: int
    opening: Shot  # the hit that raised the alert
    best: Shot
    resting: Shot | None = None  # the first shot at the place where it was last seen; None if `opening`
    runners_up: tuple[Shot, ...] = ()

    @property
    def best_shots(self) -> tuple[Shot, ...]:
        return self.best, *self.runners_up

    @property
    def place(self) -> Shot:
        return self.resting or self.opening


class Joined(msgspec.Struct, frozen=True):
    """What one photo did to a camera's visits."""

    visit: Visit  # the visit it opened, or else the one its best find joined
    opened: bool
    shots: Mapping[str, Sequence[Shot]]  # by visit; a second newcomer goes with the first
    others: tuple[Visit, ...] = ()  # further visits that it prolonged
    absorbed: tuple[str, ...] = ()  # visits that it showed to be parts of `visit`


def join(visits: Sequence[Visit], shots: Sequence[Shot], gap_s: float, new_id: str) -> Joined:
    """Place one photo's shots (best first) among recent visits (in the order they were opened).

    A photo opens at most one visit. A second newcomer gets its own from the next photo.
    """
    at = shots[0].at
    near = [visit for visit in visits if visit.first_at - gap_s <= at <= visit.last_at + gap_s]
    claimed: dict[str, list[Shot]] = {}
    newcomers = []
    for shot in shots:
        if home := _home_of(shot, near, shots, gap_s):
            claimed.setdefault(home.id, []).append(shot)
        else:
            newcomers.append(shot)
    by_id = {visit.id: visit for visit in near}
    prolonged = [_prolonged(by_id[id_], its_shots) for id_, its_shots in claimed.items()]
    if newcomers:
        opened = Visit(new_id, at, at, 1, newcomers[0], newcomers[0])
        return Joined(opened, True, claimed | {new_id: newcomers}, tuple(prolonged))
    main, *others = prolonged
    parts = [
        main if visit.id == main.id else visit
        for visit in near
        if visit.id == main.id
        or (visit.id not in claimed and _bridged(by_id[main.id], visit, shots[0], gap_s))
    ]
    by_visit = claimed | {parts[0].id: claimed[main.id]}
    return Joined(_merged(parts), False, by_visit, tuple(others), tuple(part.id for part in parts[1:]))


def unlikeness(shot: Shot, visit: Visit, is_alone: bool) -> float:
    """Above 1 if the shot is clearly of another animal than the visit's."""
    looks = (visit.opening.look, visit.best.look, visit.place.look)
    differences = [_difference(shot.look, look, is_alone) for look in looks if look and shot.look]
    discount = _SAME_SPOT_DISCOUNT if shot.box.shared_area(visit.place.box) else 1.0
    return discount * min(differences, default=1.0)


def _difference(look: Sequence[float], known: Sequence[float], is_alone: bool) -> float:
    """A photo in infrared has no hues, so only what both looks have is compared."""
    size, *colour = ((a - b) / clear for a, b, clear in zip(look, known, CLEAR_DIFFERENCES, strict=False))
    return math.hypot(_HIDDEN_DISCOUNT * size if size < 0 and is_alone else size, *colour)


def _home_of(shot: Shot, near: Sequence[Visit], shots: Sequence[Shot], gap_s: float) -> Visit | None:
    possible = [visit for visit in near if not _sits_elsewhere(visit, shot, shots, gap_s)]
    if not possible:
        return None
    unlike = {visit.id: unlikeness(shot, visit, is_alone=len(shots) == 1) for visit in possible}
    home = min(possible, key=lambda visit: unlike[visit.id])
    return home if unlike[home.id] <= 1 or _is_part_of_larger(shot, shots, home) else None


def _sits_elsewhere(visit: Visit, shot: Shot, shots: Sequence[Shot], gap_s: float) -> bool:
    """A dove or a moved pot that has long kept its place, and keeps it in this photo, is not this shot."""
    place = visit.place
    return (
        shot.at - place.at > gap_s / 3
        and not shot.box.shared_area(place.box)
        and any(other.box.iou(place.box) > _UNMOVED_IOU for other in shots)
    )


def _is_part_of_larger(shot: Shot, shots: Sequence[Shot], home: Visit) -> bool:
    """Where a large animal matches its background, its head or its tail shows as a find of its own."""
    wholes = [home.place.box, *(other.box for other in shots)]
    return any(
        whole.area > 2 * shot.box.area and whole.shared_area(shot.box) > 0.5 * shot.box.area
        for whole in wholes
    )


def _prolonged(visit: Visit, shots: Sequence[Shot]) -> Visit:
    at, place = shots[0].at, visit.place
    has_moved = at >= visit.last_at and all(shot.box.iou(place.box) <= _UNMOVED_IOU for shot in shots)
    is_clearer = at >= visit.last_at and shots[0].look and not place.look
    best, *runners_up = _best_of([*visit.best_shots, shots[0]])
    return replace(
        visit,
        first_at=min(visit.first_at, at),
        last_at=max(visit.last_at, at),
        photos=visit.photos + 1,
        best=best,
        runners_up=tuple(runners_up),
        resting=shots[0] if has_moved or is_clearer else visit.resting,
    )


def _bridged(visit: Visit, other: Visit, shot: Shot, gap_s: float) -> bool:
    """Whether a late shot falls in the silence that made two visits of one animal's stay."""
    silence_s = max(visit.first_at, other.first_at) - min(visit.last_at, other.last_at)
    return silence_s > gap_s and unlikeness(shot, other, is_alone=True) <= 1


def _merged(parts: Sequence[Visit]) -> Visit:
    latest = max(parts, key=lambda part: part.last_at)
    best, *runners_up = _best_of([shot for part in parts for shot in part.best_shots])
    return replace(
        parts[0],
        first_at=min(part.first_at for part in parts),
        last_at=latest.last_at,
        photos=sum(part.photos for part in parts),
        best=best,
        runners_up=tuple(runners_up),
        resting=latest.resting if latest is parts[0] else latest.place,
    )


def _best_of(shots: Sequence[Shot]) -> list[Shot]:
    return sorted(shots, key=lambda shot: (-shot.quality, shot.at))[:BEST_SHOTS]
