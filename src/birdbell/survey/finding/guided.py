"""The search of one photo, where its neighbours point.

Any bird was there in a viewpoint's first photo, or has come since. So that photo is tiled, a change is looked
at closely, and so is each place that a bird was seen in just before.
"""

from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.finding.merging import is_cut
from birdbell.survey.finding.records import Bird, Sighting
from birdbell.survey.finding.search import Search
from birdbell.survey.finding.settings import FindingSettings
from birdbell.survey.finding.windows import close_up, tiles
from birdbell.survey.guiding.changes import Change

CLOSE_SHARE, WIDE_SHARE = 0.35, 0.7  # of the detector's usual size
_WIDENED = 2.5
_FIRST_OVERLAP = 0.05  # enough for a small bird, and the direct pass sees the larger ones
# Looks that find no bird, before the fainter changes are given up: for any change, and for a strong one.
_MISSES, _MISSES_IF_STRONG, _STRONG = 4, 10, 6.0
_WIDE_LOOKS = 2
_STANDS_OUT = (
    4.0,
    0.5,
    8.0,
)  # from this strength, plus this for each change in the photo, and always from this
_SEEN_WHOLE = 0.02  # of the frame's longer side: the direct pass can see a bird of this size
_RECOGNISED = 0.5
_EXPLAINED = 0.3  # of a change, inside a bird's box
_SAME_IOU = 0.3


class Guide(msgspec.Struct, frozen=True):
    changes: Sequence[Change]  # strongest first
    perches: Callable[[], Sequence[Box]]  # where birds just were; asked last, as it may wait for those photos
    is_first: bool = False
    is_unsteady: bool = False


def search_guided(search: Search, guide: Guide) -> list[Bird]:
    if is_seen_whole := guide.is_first or guide.is_unsteady or search.settings.both_passes:
        search.look_in([search.area])
    if guide.is_first or search.settings.both_passes:
        settings = search.settings if search.settings.both_passes else for_first_photo(search.settings)
        search.look_in(tiles(search.area, search.frame_wh, settings))
    unexplained = _look_at_changes(search, guide.changes)
    for perch in guide.perches():
        if all(perch.iou(box) < _SAME_IOU for box in search.found()):
            _look_at(search, perch)
    for box in unexplained[:_WIDE_LOOKS]:
        if not _is_explained(search, box):
            _look_harder(search, box)
    if not is_seen_whole and not search.found() and any(_is_large(search, box) for box in unexplained):
        search.look_in([search.area])
    return search.birds()


def for_first_photo(settings: FindingSettings) -> FindingSettings:
    return replace(settings, overlap=min(settings.overlap, _FIRST_OVERLAP))


def looks_expected(guide: Guide) -> int:
    """If no change is a bird."""
    strong = sum(change.strength >= _STRONG for change in guide.changes)
    return max(min(len(guide.changes), _MISSES), min(strong, _MISSES_IF_STRONG))


def _look_at_changes(search: Search, changes: Sequence[Change]) -> list[Box]:
    """Returns those that stand out, yet showed no bird."""
    lowest, rise, highest = _STANDS_OUT
    standing_out, missed = min(highest, lowest + rise * len(changes)), list[Change]()
    for change in changes:
        if len(missed) >= (_MISSES_IF_STRONG if change.strength >= _STRONG else _MISSES):
            break
        if not _is_explained(search, change.box):
            _look_at(search, change.box)
            if not _is_explained(search, change.box):
                missed.append(change)
    return [change.box for change in missed if change.strength >= standing_out]


def _look_at(search: Search, place: Box) -> None:
    seen = _seen_at(search, place, 1.0, CLOSE_SHARE)
    if cut := [each for each in seen if is_cut(each, search.area) and each.creature >= _RECOGNISED]:
        # Only a head may have moved. A leaf that fills the close-up is also taken for a bird.
        seen += _seen_at(
            search, max(cut, key=lambda each: each.creature).box, _WIDENED / 2, WIDE_SHARE, place
        )
    search.weigh(each for each in seen if not is_cut(each, search.area))


def _look_harder(search: Search, place: Box) -> None:
    """A blurred bird needs its surroundings, and the classifier knows shapes that the detector does not."""
    search.weigh(_seen_at(search, place, _WIDENED, WIDE_SHARE))
    is_open = search.settings.second_look and not _is_explained(search, place)
    if is_open and (recognised := search.judge(place).bird) >= _RECOGNISED:
        search.weigh([Sighting(place, recognised, recognised)])


def _seen_at(
    search: Search, around: Box, widened: float, share: float, place: Box | None = None
) -> list[Sighting]:
    """Only what touches the place: the rest of the window is scenery."""
    window = close_up(around, search.area, search.frame_wh, widened)
    seen = search.seen_in([window], round(share * search.settings.input_px))
    return [each for each in seen if each.box.shared_area(place or around)]


def _is_explained(search: Search, place: Box) -> bool:
    return any(box.shared_area(place) >= _EXPLAINED * min(place.area, 2 * box.area) for box in search.found())


def _is_large(search: Search, place: Box) -> bool:
    width, height = search.frame_wh
    return max(place.width * width, place.height * height) >= _SEEN_WHOLE * max(width, height)
