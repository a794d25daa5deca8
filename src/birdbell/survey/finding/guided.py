"""The search of one photo, where its neighbours point.

Any bird was there in a viewpoint's first photo, or has come since. So that photo is tiled, a change is looked
at closely, and so is each place that a bird was seen in just before.
"""

import heapq
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.finding import looks
from birdbell.survey.finding.merging import merged
from birdbell.survey.finding.records import Bird
from birdbell.survey.finding.search import DOUBTED, Search
from birdbell.survey.finding.settings import BIRD_THRESHOLD, FindingSettings
from birdbell.survey.finding.windows import close_up, tiles
from birdbell.survey.guiding.changes import Change

_FIRST_OVERLAP = 0.05  # enough for a small bird, and the direct pass sees the larger ones
_MOST_STILL_THINGS = 12
# Looks that find no bird, before the fainter changes are given up: for any change, and for a strong one.
_MISSES, _MISSES_IF_STRONG, _STRONG = 3, 8, 6.0
# A change stands out from this strength, plus a step for each change in the photo, and always from the last.
_STANDS_OUT_FROM, _STANDS_OUT_STEP, _STANDS_OUT_ALWAYS = 4.0, 0.5, 8.0
_STARK = 10.0
_HARDER_LOOKS, _LAST_TILES = 2, 2
_SEEN_WHOLE = 0.02  # of the frame's longer side: the direct pass can see a bird of this size


class Guide(msgspec.Struct, frozen=True):
    changes: Sequence[Change]  # strongest first
    perches: Callable[[], Sequence[Box]]  # where birds just were; asked last, as it may wait for those photos
    is_first: bool = False
    is_unsteady: bool = False


def search_guided(search: Search, guide: Guide) -> list[Bird]:
    if is_seen_whole := guide.is_first or guide.is_unsteady or search.settings.both_passes:
        search.look_in([search.area])
    if search.settings.both_passes:
        search.look_in(tiles(search.area, search.frame_wh, search.settings))
    elif guide.is_first:
        _look_for_still_birds(search)
    unexplained = _look_at_changes(search, guide.changes)
    _follow(search, guide)
    for change in unexplained[:_HARDER_LOOKS]:
        if not looks.is_explained(search, change.box):
            looks.look_harder(search, change.box)
    # Before a photo with a plain change in it is called a blank, that place gets what tiles would give it.
    large = [change for change in unexplained if _is_large(search, change.box)]
    if large and not search.found() and not is_seen_whole:
        search.look_in([search.area])
    if large and not search.found() and large[0].strength >= _STARK:
        over = [
            each
            for each in tiles(search.area, search.frame_wh, search.settings)
            if each.shared_area(large[0].box)
        ]
        search.look_in(heapq.nlargest(_LAST_TILES, over, key=large[0].box.shared_area))
    return search.birds()


def for_first_photo(settings: FindingSettings) -> FindingSettings:
    return replace(settings, overlap=min(settings.overlap, _FIRST_OVERLAP))


def looks_expected(guide: Guide) -> int:
    """If no change is a bird."""
    strong = sum(change.strength >= _STRONG for change in guide.changes)
    return max(min(len(guide.changes), _MISSES), min(strong, _MISSES_IF_STRONG))


def _look_for_still_birds(search: Search) -> None:
    windows = tiles(search.area, search.frame_wh, for_first_photo(search.settings))
    seen = merged(search.seen_in(windows, search.settings.input_px), search.area)
    for each in heapq.nlargest(_MOST_STILL_THINGS, seen, key=lambda each: each.bird + each.creature):
        if looks.is_explained(search, each.box):
            continue
        is_worth_a_look = search.judge(each.box).bird >= BIRD_THRESHOLD
        if not (is_worth_a_look and looks.look_at_still_thing(search, each.box, looks.LIKELY)):
            search.record([replace(each, bird=min(each.bird, DOUBTED))])


def _look_at_changes(search: Search, changes: Sequence[Change]) -> list[Change]:
    """Returns those that stand out, yet showed no bird."""
    if surely_seen := [close_up(each.box, search.area, search.frame_wh) for each in changes[:_MISSES]]:
        search.views.enough_for(surely_seen, round(_share_for(changes[0]) * search.settings.input_px))
    missed: list[Change] = []
    for change in changes:
        if len(missed) >= (_MISSES_IF_STRONG if change.strength >= _STRONG else _MISSES):
            break
        if not looks.is_explained(search, change.box):
            looks.look_at_change(search, change.box, _share_for(change))
            missed += [] if looks.is_explained(search, change.box) else [change]
    standing_out = min(_STANDS_OUT_ALWAYS, _STANDS_OUT_FROM + _STANDS_OUT_STEP * len(changes))
    return [change for change in missed if change.strength >= standing_out]


def _share_for(change: Change) -> float:
    """Most faint changes are leaves, and a glance costs little more than half."""
    return looks.CLOSE_SHARE if change.strength >= _STRONG else looks.GLANCE_SHARE


def _follow(search: Search, guide: Guide) -> None:
    looked: list[Box] = []
    for perch in guide.perches():
        if looks.is_explained(search, perch) or any(perch.iou(box) >= looks.SAME_IOU for box in looked):
            continue
        looked.append(perch)
        if any(perch.covers(change.box) for change in guide.changes):
            looks.look_at_change(search, perch)
        else:
            looks.look_at_still_thing(search, perch, BIRD_THRESHOLD)


def _is_large(search: Search, place: Box) -> bool:
    width, height = search.frame_wh
    return max(place.width * width, place.height * height) >= _SEEN_WHOLE * max(width, height)
