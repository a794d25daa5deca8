"""Give each of a camera's photos its neighbours from the same viewpoint, holding only a few at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

import cv2
import msgspec

from birdbell.photos.boxes import Box
from birdbell.survey.guiding.changes import Change, changes_in, distances_at
from birdbell.survey.guiding.restlessness import usual_changes, witnesses
from birdbell.survey.guiding.sketches import Bands, Sketch
from birdbell.survey.guiding.viewpoints import Viewpoint, Viewpoints
from birdbell.vision.align import Motion, box_in_frame
from birdbell.vision.planes import Size, size_of

Item = TypeVar("Item")

NEIGHBOURS = 12  # half on each side, where there are as many
FEWEST_NEIGHBOURS = 4
_AS_ALIKE = 1.5  # times the distance of the nearest neighbour
# In percent. Over half the view, the first would hide most birds. Over a tenth, the second hides dull ones.
_USELESS_CHANGE, _UNSTEADY_CHANGE = 10, 4


class _Placed(NamedTuple, Generic[Item]):
    item: Item
    viewpoint: Viewpoint
    bands: Bands
    motion: Motion
    outline_size: Size


class Neighbourhood(msgspec.Struct, Generic[Item], frozen=True):
    photo: _Placed[Item]
    before: list[_Placed[Item]]
    after: list[_Placed[Item]]
    witnesses: list[Bands]
    is_first: bool  # of a run from its viewpoint whose neighbours can be trusted
    is_unsteady: bool

    def perches(self, birds_in: Callable[[Item], Iterable[Box]]) -> list[Box]:
        """Where the last photo had a bird, and where an earlier one's would hide the same bird in this."""
        found, others = [], [each.bands for each in (*self.before, *self.after)]
        for number, earlier in reversed(list(enumerate(self.before))):
            for box in birds_in(earlier.item):
                place = box_in_frame(box, earlier.outline_size, cv2.invertAffineTransform(earlier.motion))
                distances = distances_at(place, self.photo.bands, others)
                if earlier is self.before[-1] or distances[number] <= _AS_ALIKE * min(distances) + 1:
                    found.append(box_in_frame(place, self.photo.outline_size, self.photo.motion))
        return found

    def changes(self, area: Box) -> list[Change]:
        before, after = ([each.bands for each in side] for side in (self.before, self.after))
        return [
            Change(box_in_frame(box, self.photo.outline_size, self.photo.motion), strength)
            for box, strength in changes_in(self.photo.bands, before, after, self.witnesses, area)
        ]


def with_neighbours(
    photos: Iterable[tuple[Item, Sketch | None]],
) -> Iterator[tuple[Item, Neighbourhood[Item] | None]]:
    """In the same order. None for a photo that has no sketch, or no neighbours that can be trusted."""
    viewpoints = Viewpoints()
    past: dict[Viewpoint, deque[_Placed[Item]]] = {}
    begun: set[Viewpoint] = set()

    def placed(item: Item, sketch: Sketch | None) -> tuple[Item, _Placed[Item] | None]:
        if not sketch:
            return item, None
        viewpoint, motion = viewpoints.place(sketch.outline)
        return item, _Placed(item, viewpoint, sketch.bands(motion), motion, size_of(sketch.outline))

    coming = (placed(*each) for each in photos)
    ahead = deque(islice(coming, NEIGHBOURS))
    while ahead:
        ahead.extend(islice(coming, 1))
        item, photo = ahead.popleft()
        neighbourhood = None
        if photo:
            before = past.setdefault(photo.viewpoint, deque(maxlen=NEIGHBOURS))
            after = [each for _, each in ahead if each and each.viewpoint is photo.viewpoint]
            if neighbourhood := _among(photo, list(before), after, photo.viewpoint not in begun):
                begun.add(photo.viewpoint)
            else:
                begun.discard(photo.viewpoint)  # a bird may land unseen meanwhile
            before.append(photo)
        live = {*viewpoints.recent, *(each.viewpoint for _, each in ahead if each)}
        past, begun = {key: past[key] for key in live & past.keys()}, begun & live
        yield item, neighbourhood


def _among(
    photo: _Placed[Item], before: list[_Placed[Item]], after: list[_Placed[Item]], is_first: bool
) -> Neighbourhood[Item] | None:
    after = after[: NEIGHBOURS - min(len(before), NEIGHBOURS // 2)]
    before = before[max(0, len(before) + len(after) - NEIGHBOURS) :]
    if len(before) + len(after) < FEWEST_NEIGHBOURS:
        return None
    usual = witnesses(photo.bands, *([each.bands for each in side] for side in (before, after)))
    median, worst_tenth = usual_changes(usual)
    if median > _USELESS_CHANGE:
        return None
    has_bursts = len(usual) <= (len(before) + len(after)) / 2  # then something set the camera off
    return Neighbourhood(photo, before, after, usual, is_first, has_bursts or worst_tenth > _UNSTEADY_CHANGE)
