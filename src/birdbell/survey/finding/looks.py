"""Looks at one place in a photo. Less proof is asked where something moved than where nothing did."""

from collections.abc import Iterable

from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.finding.merging import is_cut, merged
from birdbell.survey.finding.records import Sighting
from birdbell.survey.finding.search import DOUBTED, Search
from birdbell.survey.finding.settings import BIRD_THRESHOLD
from birdbell.survey.finding.windows import close_up

GLANCE_SHARE, CLOSE_SHARE, _WIDE_SHARE = 0.25, 0.35, 0.6  # of the detector's usual size
_SAME_AREA = 3.5
LIKELY = 0.5
_ANOTHER_BIRD = 0.8
_WIDENED = 2.0


def look_at_change(search: Search, place: Box, share: float = CLOSE_SHARE) -> None:
    seen = _seen_at(search, place, 1.0, share)
    if cut := [each for each in seen if is_cut(each, search.area) and each.creature >= LIKELY]:
        # Only a head may have moved. But a leaf that fills the close-up is taken for a bird too.
        whole = max(cut, key=lambda each: each.creature).box
        seen += [each for each in _seen_at(search, whole, 1.0, CLOSE_SHARE) if each.box.covers(place)]
    whole_ones = _distinct(search, (each for each in seen if not is_cut(each, search.area)))
    search.record([_recognised(search, each) for each in whole_ones])


def look_harder(search: Search, place: Box) -> None:
    """A blurred bird needs its surroundings, and the classifier knows shapes that the detector does not."""
    search.weigh(_distinct(search, _seen_at(search, place, _WIDENED, _WIDE_SHARE)))
    is_open = search.settings.second_look and not any(map(place.shared_area, search.found()))
    if is_open and (recognised := search.judge(place).bird) >= LIKELY:
        search.record([Sighting(place, recognised, recognised)])


def look_at_still_thing(search: Search, place: Box) -> None:
    """Tiles take many a stone for a bird, but a close-up seldom does with any confidence."""
    seen = [
        each
        for each in _seen_at(search, place, 1.0, CLOSE_SHARE)
        if 1 / _SAME_AREA < each.box.area / place.area < _SAME_AREA
    ]
    for best in (_recognised(search, each) for each in _distinct(search, seen)[:1]):
        search.record([best if best.bird >= LIKELY else replace(best, bird=min(best.bird, DOUBTED))])


def is_explained(search: Search, place: Box) -> bool:
    return any(box.covers(place) for box in search.found())


def _seen_at(search: Search, place: Box, widened: float, share: float) -> list[Sighting]:
    """The rest of the window is scenery."""
    window = close_up(place, search.area, search.frame_wh, widened)
    seen = search.seen_in([window], round(share * search.settings.input_px))
    return [each for each in seen if each.box.covers(place)]


def _recognised(search: Search, sighting: Sighting) -> Sighting:
    """The classifier can raise a confidence, as when the detector takes a parrot for a kite."""
    if sighting.bird >= LIKELY or sighting.creature < BIRD_THRESHOLD or not search.settings.second_look:
        return sighting
    return replace(sighting, bird=max(sighting.bird, sighting.creature * search.judge(sighting.box).bird))


def _distinct(search: Search, seen: Iterable[Sighting]) -> list[Sighting]:
    """The likeliest, and any other that is plainly another bird: in close-up, each part gets a box."""
    ranked = merged(seen, search.area)
    ranked.sort(key=lambda each: -max(each.bird, each.creature / 2))
    new = [each for each in ranked if each.bird >= _ANOTHER_BIRD or not is_explained(search, each.box)]
    return new[:1] + [each for each in new[1:] if each.bird >= _ANOTHER_BIRD]
