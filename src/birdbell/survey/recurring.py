"""Boxes that recur unchanged in many of a camera's photos, as an ornament's or a stump's does.

They are flagged and never dropped, since a bird on its nest does the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain, pairwise

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from birdbell.photos.boxes import Box
from birdbell.survey.records import RECURRING, Bird, Photo

FEWEST = 20  # photos of what stays, or separate occasions of what comes and goes
# Overlaps (IoU) with a place's typical box. Light and shake alone take an ornament's down to 0.6.
NEAR, MEMBER, ALIKE, UNCHANGED = 0.5, 0.6, 0.75, 0.85
LONGEST_SITTING, OCCASION = timedelta(hours=6), timedelta(minutes=30)
MOST_PLACES = 200  # tried for each camera, the fullest first, which keeps the time linear

Boxes = list[tuple[Photo, Bird]]
Numbers = NDArray[np.float64]
Places = NDArray[np.intp]


def with_recurring_flags(photos: Sequence[Photo]) -> list[Photo]:
    """`photos` are in file order. Any earlier groups are replaced."""
    marked = [_without_groups(photo) if RECURRING in photo.flags else photo for photo in photos]
    by_camera = defaultdict[str, list[int]](list)
    for place, photo in enumerate(photos):
        if photo.error is None and not photo.copy_of:
            by_camera[photo.camera].append(place)
    groups = [
        [(places[index], box) for index, box in group]
        for places in by_camera.values()
        for group in _groups([photos[place] for place in places])
    ]
    for number, group in enumerate(groups, 1):
        for place, box in group:
            birds = list(marked[place].birds)
            birds[box] = replace(birds[box], recurring_group=number)
            marked[place] = marked[place].with_birds(birds)
    return marked


def groups_in(photos: Sequence[Photo]) -> list[Boxes]:
    groups = defaultdict[int, Boxes](list)
    for photo in (photo for photo in photos if RECURRING in photo.flags):
        for bird in photo.birds:
            if bird.recurring_group:
                groups[bird.recurring_group].append((photo, bird))
    return [groups[number] for number in sorted(groups)]


def _without_groups(photo: Photo) -> Photo:
    return photo.with_birds([replace(bird, recurring_group=None) for bird in photo.birds])


def _groups(photos: Sequence[Photo]) -> Iterator[list[tuple[int, int]]]:
    """Of one camera. A member is a photo's index, and its box's among that photo's birds."""
    found = [
        (index, number, *bird.box)
        for index, photo in enumerate(photos)
        if photo.birds
        for number, bird in enumerate(photo.birds)
        if bird.box
    ]
    if len(found) < FEWEST:
        return
    table = np.fromiter(chain.from_iterable(found), float).reshape(-1, 6)
    table = table[np.argsort(table[:, 2], kind="stable")]
    owners, boxes = table[:, :2].astype(np.intp), np.asfortranarray(table[:, 2:])
    tried, taken = np.zeros((2, len(boxes)), bool)
    for seed in _fullest_cells(boxes):
        if tried[seed].mean() > 0.5:
            continue
        near, overlaps = _near(boxes, _typical(boxes[seed]))
        if len(near) < FEWEST:
            continue
        near, overlaps = _near(boxes, _typical(boxes[near]))
        tried[near[overlaps >= MEMBER]] = True
        # One box a photo: a second one there is something else, such as a bird beside the ornament.
        order = np.argsort(-overlaps, kind="stable")
        best = order[np.unique(owners[near[order], 0], return_index=True)[1]]
        best = best[~taken[near[best]]]
        near, overlaps = near[best], overlaps[best]
        if _recurs(photos, owners[near, 0], overlaps):
            taken[near] = True
            loose = np.sort(near[overlaps < MEMBER])
            yield owners[np.append(near[overlaps >= MEMBER], loose[_repeated(boxes[loose])])].tolist()


def _repeated(boxes: Numbers) -> NDArray[np.bool_]:
    """A detector has a few ways to box one thing, as with and without its tail. A bird on it is a one-off."""
    repeated = np.zeros(len(boxes), bool)
    for seed in _fullest_cells(boxes):
        near, overlaps = _near(boxes, _typical(boxes[seed]))
        if len(alike := near[overlaps >= ALIKE]) >= FEWEST:
            repeated[alike] = True
    return repeated


def _fullest_cells(boxes: Numbers) -> Iterator[Places]:
    """Boxes of about one size whose centres fall in one cell of a grid that is a quarter of that size."""
    level = np.round(np.log2(np.maximum((boxes[:, 2:] - boxes[:, :2]).max(axis=1), 1e-3)))
    across, down = ((boxes[:, :2] + boxes[:, 2:]).T * 2 / 2**level).astype(np.int64)
    keys = (level.astype(np.int64) << 32) + (across << 16) + down
    order = np.argsort(keys, kind="stable")
    _, starts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
    for cell in np.argsort(-sizes, kind="stable")[:MOST_PLACES]:
        yield order[starts[cell] : starts[cell] + sizes[cell]]


def _typical(boxes: Numbers) -> Box:
    return Box(*np.sort(boxes, axis=0)[len(boxes) // 2].tolist())


def _near(boxes: Numbers, box: Box) -> tuple[Places, Numbers]:
    """Those that overlap it by NEAR or more, and by how much. `boxes` are sorted by their left edges."""
    first, last = np.searchsorted(boxes[:, 0], (box.x1 - box.width, box.x1 + box.width / 2))
    x1, y1, x2, y2 = boxes[first:last].T
    across = np.maximum(0, np.minimum(x2, box.x2) - np.maximum(x1, box.x1))
    shared = across * np.maximum(0, np.minimum(y2, box.y2) - np.maximum(y1, box.y1))
    overlaps = shared / np.maximum((x2 - x1) * (y2 - y1) + box.area - shared, 1e-12)
    near = np.flatnonzero(overlaps >= NEAR)
    return first + near, overlaps[near]


def _recurs(photos: Sequence[Photo], indices: Places, overlaps: Numbers) -> bool:
    """Birds that share a perch come and go, each in a pose of its own, and none sits for a whole card."""
    alike = indices[overlaps >= ALIKE].tolist()
    if len(alike) < max(FEWEST, len(indices) / 2):
        return False
    spanned = alike[-1] - alike[0] + 1
    times = sorted(filter(None, (photos[index].clock_time for index in alike)))
    is_lasting = spanned >= 0.9 * len(photos) or (bool(times) and times[-1] - times[0] > LONGEST_SITTING)
    if is_lasting and len(alike) >= spanned / 2:
        return True
    # A stump may pass for a bird only in some light. Then only a box that hardly varies gives it away.
    occasions = _occasions(times) if times else sum(after - before > 1 for before, after in pairwise(alike))
    is_frequent = occasions >= FEWEST or (is_lasting and len(alike) >= spanned / 4)
    return is_frequent and bool(np.median(overlaps) >= UNCHANGED)


def _occasions(times: Sequence[datetime]) -> int:
    starts = [times[0]]
    for moment in times:
        if moment - starts[-1] >= OCCASION:
            starts.append(moment)
    return len(starts)
