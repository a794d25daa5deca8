"""The one box convention: corners, as fractions of the upright frame."""

import math
from typing import NamedTuple

_SAME_PLACE = 0.3  # of the smaller box


class Box(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @classmethod
    def from_pixels(cls, left: int, top: int, width: int, height: int, frame_wh: tuple[int, int]) -> "Box":
        across, down = frame_wh
        corners = (left / across, top / down, (left + width) / across, (top + height) / down)
        return cls(*corners).trimmed()

    def trimmed(self, digits: int = 4) -> "Box":
        """Inside the frame, and rounded for storing."""
        return Box(*(round(min(1.0, max(0.0, float(corner))), digits) for corner in self))

    @property
    def width(self) -> float:
        return max(0.0, self.x2 - self.x1)

    @property
    def height(self) -> float:
        return max(0.0, self.y2 - self.y1)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    def intersection(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def window(self, wide: float, high: float, within: "Box") -> "Box":
        """One of that size about the same centre, moved or cut only to stay `within`."""
        wide, high, (x, y) = min(within.width, wide), min(within.height, high), self.centre
        left = min(max(within.x1, x - wide / 2), within.x2 - wide)
        top = min(max(within.y1, y - high / 2), within.y2 - high)
        return Box(left, top, left + wide, top + high)

    def shared_area(self, other: "Box") -> float:
        return self.intersection(other).area

    def covers(self, other: "Box") -> bool:
        """Whether the two are in one place, however they differ in size."""
        return self.shared_area(other) > _SAME_PLACE * min(self.area, other.area)

    def iou(self, other: "Box") -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def in_pixels(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, right and bottom: inside the frame and never empty."""
        left = min(max(0, math.floor(self.x1 * width)), width - 1)
        top = min(max(0, math.floor(self.y1 * height)), height - 1)
        right = max(left + 1, min(width, math.ceil(self.x2 * width)))
        bottom = max(top + 1, min(height, math.ceil(self.y2 * height)))
        return left, top, right, bottom


WHOLE_FRAME = Box(0.0, 0.0, 1.0, 1.0)
