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
from birdbell.survey.finding.settings import LARGEST_TILE_PX, FindingSettings
from birdbell.survey.finding.windows import close_up, tiles
from birdbell.survey.guiding.changes import Change

_FIRST_OVERLAP = 0.05
_MOST_STILL_THINGS = 16
# Looks that find no bird, before the fainter changes are given up: for any change, and for a strong one.
_MISSES, _MISSES_IF_STRONG, _STRONG = 3, 20, 6.0
_MISSES_IF_UNSTEADY = 8  # there a bird makes a fainter change
# A change stands out from this strength, plus a step for each change in the photo, and always from the last.
_STANDS_OUT_FROM, _STANDS_OUT_STEP, _STANDS_OUT_ALWAYS = 4.0, 0.5, 8.0
_STARK = 10.0
_SAME_IOU = 0.3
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
    missed = _look_at_changes(search, guide)
    lost = _follow(search, guide)
    standing_out = min(_STANDS_OUT_ALWAYS, _STANDS_OUT_FROM + _STANDS_OUT_STEP * len(guide.changes))
    unexplained = [change for change in missed if change.strength >= standing_out]
    for change in unexplained[:_HARDER_LOOKS]:
        if not looks.is_explained(search, change.box):
            looks.look_harder(search, change.box)
    # Before the photo is called a blank, what is still in doubt gets what `--search tiles` would give it.
    is_overwhelmed = len(missed) >= _MISSES_IF_STRONG
    has_large = any(_is_large(search, box) for box in (*lost, *(change.box for change in unexplained)))
    if (has_large or is_overwhelmed) and not is_seen_whole and not search.found():
        search.look_in([search.area])
    if not search.settings.both_passes and not search.found():
        windows = tiles(search.area, search.frame_wh, search.settings)
        search.look_in(windows if is_overwhelmed else _over_the_starkest(search, windows, unexplained))
    return search.birds()


def for_first_photo(settings: FindingSettings) -> FindingSettings:
    """Fewer tiles, as they need only see a small bird whole: the direct pass sees the larger ones."""
    side = settings.slice_size
    side = side if side == "off" else min(LARGEST_TILE_PX, round(side * (1 + _FIRST_OVERLAP)))
    return replace(settings, slice_size=side, overlap=min(settings.overlap, _FIRST_OVERLAP))


def looks_expected(guide: Guide) -> int:
    """If no change is a bird."""
    return sum(missed < _misses_allowed(change, guide) for missed, change in enumerate(guide.changes))


def _look_for_still_birds(search: Search) -> None:
    windows = tiles(search.area, search.frame_wh, for_first_photo(search.settings))
    seen = merged(search.seen_in(windows, search.settings.input_px), search.area)
    for each in heapq.nlargest(_MOST_STILL_THINGS, seen, key=lambda each: each.bird + each.creature):
        if not looks.is_explained(search, each.box):
            looks.look_at_still_thing(search, each.box)
        if not looks.is_explained(search, each.box):
            search.record([replace(each, bird=min(each.bird, DOUBTED))])


def _look_at_changes(search: Search, guide: Guide) -> list[Change]:
    """Returns those that showed no bird."""
    changes = guide.changes
    if surely_seen := [close_up(each.box, search.area, search.frame_wh) for each in changes[:_MISSES]]:
        search.views.enough_for(surely_seen, round(_share_for(changes[0]) * search.settings.input_px))
    missed: list[Change] = []
    for change in changes:
        if len(missed) >= _misses_allowed(change, guide):
            break
        if not looks.is_explained(search, change.box):
            looks.look_at_change(search, change.box, _share_for(change))
            missed += [] if looks.is_explained(search, change.box) else [change]
    return missed


def _misses_allowed(change: Change, guide: Guide) -> int:
    if change.strength >= _STRONG:
        return _MISSES_IF_STRONG
    return _MISSES_IF_UNSTEADY if guide.is_unsteady else _MISSES


def _share_for(change: Change) -> float:
    """Most faint changes are leaves, and a glance costs little more than half."""
    return looks.CLOSE_SHARE if change.strength >= _STRONG else looks.GLANCE_SHARE


def _follow(search: Search, guide: Guide) -> list[Box]:
    """Returns the places where nothing has changed, yet the bird was not seen again."""
    lost: list[Box] = []
    looked: list[Box] = []
    for perch in guide.perches():
        if looks.is_explained(search, perch) or any(perch.iou(box) >= _SAME_IOU for box in looked):
            continue
        looked.append(perch)
        if any(perch.covers(change.box) for change in guide.changes):
            looks.look_at_change(search, perch)
        else:
            looks.look_at_still_thing(search, perch)
            lost += [] if looks.is_explained(search, perch) else [perch]
    return lost


def _over_the_starkest(search: Search, windows: Sequence[Box], changes: Sequence[Change]) -> list[Box]:
    for box, strength in changes:
        if strength >= _STARK and _is_large(search, box):
            return heapq.nlargest(_LAST_TILES, filter(box.shared_area, windows), key=box.shared_area)
    return []


def _is_large(search: Search, place: Box) -> bool:
    width, height = search.frame_wh
    return max(place.width * width, place.height * height) >= _SEEN_WHOLE * max(width, height)
