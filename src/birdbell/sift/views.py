"""Tell the views in one folder apart, and hold each one still.

A view is what the camera saw from one position. Moving the tripod, or another shoot, starts a new one.
"""

import msgspec

from birdbell.vision.align import UNMOVED, Motion, find_motion, furthest_shift
from birdbell.vision.planes import Plane

FEWEST_PHOTOS = 20  # anything briefer may be an animal filling the frame
_LARGEST_SHIFT = 0.02  # of the longer side; further, and too much of the border would be made up
_SETTLED_PHOTOS = 5


class _View(msgspec.Struct, eq=False):
    first: Plane | None  # its first photo's lightness, for as long as it is among the candidates
    shape: tuple[int, ...]
    numbers: list[int]


class Views:
    def __init__(self) -> None:
        self._all: list[_View] = []
        self._candidates: list[_View] = []  # most recently seen first

    def place(self, number: int, lightness: Plane) -> Motion:
        """Add the next photo to its view, and say how the camera has moved since that began."""
        view, motion = self._match(lightness)
        view.numbers.append(number)
        recent = [view, *(other for other in self._candidates if other is not view)]
        settled = [other for other in recent[2:] if len(other.numbers) >= _SETTLED_PHOTOS]
        self._candidates = recent[:2] + settled[:3]
        for dropped in set(recent) - set(self._candidates):
            dropped.first = None
        return motion

    def groups(self) -> list[list[int]]:
        """Each view's photo numbers. A brief view is folded into a neighbouring one of its shape."""
        groups = []
        for shape in dict.fromkeys(view.shape for view in self._all):
            groups += _without_brief_ones([view for view in self._all if view.shape == shape])
        return sorted(groups)

    def _match(self, lightness: Plane) -> tuple[_View, Motion]:
        for view in self._candidates:
            if view.first is not None and view.shape == lightness.shape:
                motion = find_motion(view.first, lightness)
                if motion is not None and furthest_shift(motion, lightness) <= _LARGEST_SHIFT:
                    return view, motion
        self._all.append(_View(lightness, lightness.shape, []))
        return self._all[-1], UNMOVED


def _without_brief_ones(views: list[_View]) -> list[list[int]]:
    lasting = [view for view in views if len(view.numbers) >= FEWEST_PHOTOS] or views[:1]
    owners = {number: view for view in views for number in view.numbers}
    groups: dict[_View, list[int]] = {view: [] for view in lasting}
    current = lasting[0]
    for number in sorted(owners):
        current = owners[number] if owners[number] in groups else current
        groups[current].append(number)
    return list(groups.values())
