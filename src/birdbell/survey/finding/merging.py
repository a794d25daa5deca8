"""One box a bird, from the sightings of several overlapping windows.

Plain non-maximum suppression would keep both halves of a bird on a seam, and every piece of one larger than a
tile. So two sightings are compared only where both their windows could see, and a box that its window cut
short grows by what the other window saw.
"""

from collections.abc import Iterable

from birdbell.photos.boxes import Box
from birdbell.survey.finding.records import Sighting
from birdbell.survey.finding.settings import BIRD_THRESHOLD

_SAME_IOU = 0.5
_SAME_IOU_IF_CUT = 0.25  # the pieces of a slanting bird lie at different heights along a seam
_INSIDE = 0.85
_SMALLEST_PART = 0.25  # of a box: anything smaller inside it is another bird
_NEAR_EDGE = 0.02  # of the window


def merged(sightings: Iterable[Sighting], area: Box) -> list[Sighting]:
    """Surest first. `area` is all that was searched: its edges cut nothing short."""
    remaining = sorted(sightings, key=_rank)
    # Again until nothing changes, as two pieces may meet only through a third.
    while len(fewer := _merged_once(remaining, area)) < len(remaining):
        remaining = fewer
    return [each for each in remaining if not _is_scrap(each, remaining, area)]


def _rank(sighting: Sighting) -> tuple[float, float]:
    return -round(sighting.bird, 2), -sighting.creature


def _merged_once(sightings: list[Sighting], area: Box) -> list[Sighting]:
    kept: list[Sighting] = []
    for sighting in sightings:
        for index, surer in enumerate(kept):
            if _are_one(surer, sighting, area):
                kept[index] = _joined(surer, sighting, area)
                break
        else:
            kept.append(sighting)
    return kept


def _are_one(one: Sighting, other: Sighting, area: Box) -> bool:
    if not one.box.shared_area(other.box):
        return False
    seen_by_both = one.window.intersection(other.window)
    first, second = one.box.intersection(seen_by_both), other.box.intersection(seen_by_both)
    if one.window != other.window and (is_cut(one, area) or is_cut(other, area)):
        return first.iou(second) >= _SAME_IOU_IF_CUT
    is_nested = first.shared_area(second) >= _INSIDE * min(first.area, second.area)
    return first.iou(second) >= (_SMALLEST_PART if is_nested else _SAME_IOU)


def _joined(surer: Sighting, other: Sighting, area: Box) -> Sighting:
    bird, creature = max(surer.bird, other.bird), max(surer.creature, other.creature)
    if not is_cut(surer, area):
        return Sighting(surer.box, bird, creature, surer.window)
    return Sighting(_around(surer.box, other.box), bird, creature, _around(surer.window, other.window))


def _is_scrap(sighting: Sighting, sightings: list[Sighting], area: Box) -> bool:
    """A wing tip or a tail that pokes into a tile, of a bird that has a box already."""
    return is_cut(sighting, area) and any(
        other.bird >= min(sighting.bird, BIRD_THRESHOLD)
        and other.box.area > sighting.box.area
        and other.box.shared_area(sighting.box) >= _INSIDE * sighting.box.area
        for other in sightings
    )


def is_cut(sighting: Sighting, area: Box) -> bool:
    """Whether the box reaches an edge of its window that the bird may go on past."""
    window = sighting.window
    margins = (_NEAR_EDGE * window.width, _NEAR_EDGE * window.height) * 2
    return any(
        abs(side - edge) <= margin < abs(edge - limit)
        for side, edge, limit, margin in zip(sighting.box, window, area, margins, strict=True)
    )


def _around(one: Box, other: Box) -> Box:
    return Box(*map(min, one[:2], other[:2]), *map(max, one[2:], other[2:]))
