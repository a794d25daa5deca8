"""The search of one photo, where its neighbours point.

Any bird was there in a viewpoint's first photo, or has come since. So that photo is tiled, a change is looked
at closely, and so is each place that a bird was seen in just before.
"""

import heapq
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.finding.merging import is_cut, merged
from birdbell.survey.finding.records import Bird, Sighting
from birdbell.survey.finding.search import DOUBTED, Search
from birdbell.survey.finding.settings import BIRD_THRESHOLD, FindingSettings
from birdbell.survey.finding.windows import close_up, tiles
from birdbell.survey.guiding.changes import Change

CLOSE_SHARE, _WIDE_SHARE = 0.35, 0.7  # of the detector's usual size
_WIDENED = 2.5
_FIRST_OVERLAP = 0.05  # enough for a small bird, and the direct pass sees the larger ones
_MOST_STILL_THINGS = 12
# Looks that find no bird, before the fainter changes are given up: for any change, and for a strong one.
_MISSES, _MISSES_IF_STRONG, _STRONG = 3, 8, 6.0
# A change stands out from this strength, plus a step for each change in the photo, and always from the last.
_STANDS_OUT_FROM, _STANDS_OUT_STEP, _STANDS_OUT_ALWAYS = 4.0, 0.5, 8.0
_HARDER_LOOKS = 2
_SEEN_WHOLE = 0.02  # of the frame's longer side: the direct pass can see a bird of this size
_LIKELY = 0.5
_SAME_PLACE = 0.3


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
    looked: list[Box] = []
    for perch in guide.perches():
        if all(perch.iou(box) < _SAME_PLACE for box in (*search.found(), *looked)):
            _look_at(search, perch)
            looked.append(perch)
    for place in unexplained[:_HARDER_LOOKS]:
        if not _is_explained(search, place):
            _look_harder(search, place)
    if not is_seen_whole and not search.found() and any(_is_large(search, each) for each in unexplained):
        search.look_in([search.area])
    return search.birds()


def for_first_photo(settings: FindingSettings) -> FindingSettings:
    return replace(settings, overlap=min(settings.overlap, _FIRST_OVERLAP))


def looks_expected(guide: Guide) -> int:
    """If no change is a bird."""
    strong = sum(change.strength >= _STRONG for change in guide.changes)
    return max(min(len(guide.changes), _MISSES), min(strong, _MISSES_IF_STRONG))


def _look_for_still_birds(search: Search) -> None:
    """Tiles take many a stone for a bird. With no movement to go by, both models must agree in close-up."""
    windows = tiles(search.area, search.frame_wh, for_first_photo(search.settings))
    seen = merged(search.seen_in(windows, search.settings.input_px), search.area)
    for each in heapq.nlargest(_MOST_STILL_THINGS, seen, key=lambda each: each.bird + each.creature):
        if not _is_explained(search, each.box):
            agreed = 0.0
            if (recognised := search.judge(each.box).bird) >= BIRD_THRESHOLD:
                closer = _seen_at(search, each.box, 1.0, CLOSE_SHARE)
                agreed = recognised * max((max(c.bird, c.creature * recognised) for c in closer), default=0.0)
            is_bird = agreed >= _LIKELY
            search.record(
                [replace(each, bird=max(each.bird, agreed) if is_bird else min(each.bird, DOUBTED))]
            )


def _look_at_changes(search: Search, changes: Sequence[Change]) -> list[Box]:
    """Returns those that stand out, yet showed no bird."""
    if surely_seen := [close_up(each.box, search.area, search.frame_wh) for each in changes[:_MISSES]]:
        search.views.enough_for(surely_seen, round(CLOSE_SHARE * search.settings.input_px))
    missed: list[Change] = []
    for change in changes:
        if len(missed) >= (_MISSES_IF_STRONG if change.strength >= _STRONG else _MISSES):
            break
        if not _is_explained(search, change.box):
            _look_at(search, change.box)
            missed += [] if _is_explained(search, change.box) else [change]
    standing_out = min(_STANDS_OUT_ALWAYS, _STANDS_OUT_FROM + _STANDS_OUT_STEP * len(changes))
    return [change.box for change in missed if change.strength >= standing_out]


def _look_at(search: Search, place: Box) -> None:
    seen = _seen_at(search, place, 1.0, CLOSE_SHARE)
    if cut := [each for each in seen if is_cut(each, search.area) and each.creature >= _LIKELY]:
        # Only a head may have moved. But a leaf that fills the close-up is taken for a bird too.
        whole = max(cut, key=lambda each: each.creature).box
        seen += [each for each in _seen_at(search, whole, 1.0, _WIDE_SHARE) if _covers(each.box, place)]
    for each in merged((each for each in seen if not is_cut(each, search.area)), search.area):
        is_open = search.settings.second_look and each.bird < _LIKELY and each.creature >= BIRD_THRESHOLD
        recognised = search.judge(each.box).bird if is_open else 0.0
        search.record([replace(each, bird=max(each.bird, each.creature * recognised))])


def _look_harder(search: Search, place: Box) -> None:
    """A blurred bird needs its surroundings, and the classifier knows shapes that the detector does not."""
    search.weigh(_seen_at(search, place, _WIDENED, _WIDE_SHARE))
    is_open = search.settings.second_look and not _is_explained(search, place)
    if is_open and (recognised := search.judge(place).bird) >= _LIKELY:
        search.record([Sighting(place, recognised, recognised)])


def _seen_at(search: Search, place: Box, widened: float, share: float) -> list[Sighting]:
    """Only what is at the place: the rest of the window is scenery."""
    window = close_up(place, search.area, search.frame_wh, widened)
    seen = search.seen_in([window], round(share * search.settings.input_px))
    return [each for each in seen if _covers(each.box, place)]


def _covers(box: Box, place: Box) -> bool:
    return box.shared_area(place) >= _SAME_PLACE * min(box.area, place.area)


def _is_explained(search: Search, place: Box) -> bool:
    return any(_covers(box, place) for box in search.found())


def _is_large(search: Search, place: Box) -> bool:
    width, height = search.frame_wh
    return max(place.width * width, place.height * height) >= _SEEN_WHOLE * max(width, height)
