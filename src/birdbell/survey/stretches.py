"""A survey's units of work: runs of one camera's photos, in the order they were taken.

Each is searched without the others, so it gives the same findings on any computer and in any order.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby, pairwise

import msgspec

from birdbell.survey.cameras import Listed
from birdbell.survey.finding.windows import Size

MOST_PHOTOS = 250  # each begins with a tiled photo, and a cluster's worker loses one when it dies
_NAMED_IN_ORDER = 0.75


class Stretch(msgspec.Struct, frozen=True):
    camera: str
    frame_wh: Size | None  # None for files that are no photos
    names: tuple[str, ...]
    to_search: tuple[str, ...] = ()  # the others were searched by an earlier run


def stretches_of(photos: Iterable[Listed]) -> Iterator[Stretch]:
    alike = defaultdict[tuple[str, Size | None], list[Listed]](list)
    for photo in photos:
        alike[photo.camera, photo.frame_wh].append(photo)
    for (camera, frame_wh), group in alike.items():
        group.sort(key=lambda photo: (_natural(_folder(photo)), _folder(photo), _natural(photo.name)))
        names = [photo.name for _, folder in groupby(group, _folder) for photo in _as_taken(list(folder))]
        parts = math.ceil(len(names) / MOST_PHOTOS)
        for start, end in pairwise(len(names) * part // parts for part in range(parts + 1)):
            yield Stretch(camera, frame_wh, tuple(names[start:end]))


def _as_taken(named: list[Listed]) -> list[Listed]:
    """Names come first, as they survive a clock's reset and keep two cameras in one folder apart."""
    times = [photo.taken_at for photo in named if photo.taken_at]
    if sum(one <= other for one, other in pairwise(times)) >= _NAMED_IN_ORDER * (len(times) - 1):
        return named
    return sorted(named, key=lambda photo: photo.taken_at or datetime.min)


def _folder(photo: Listed) -> str:
    return photo.name.rpartition("/")[0]


def _natural(name: str) -> str:
    """Sorts img9 before img10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name)
