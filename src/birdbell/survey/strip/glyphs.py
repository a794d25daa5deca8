"""A line of print at a standard scale, and the shapes of its glyphs."""

from enum import Enum, auto
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from birdbell.photos.decode import Pixels
from birdbell.survey.strip.lines import Line, Marks, bar_rows, marks_in, widened

HEIGHT = 28  # px of a digit, once scaled: the lengths here are at that scale
ROOM = 14  # above and below
BASELINE = ROOM + HEIGHT
LEVEL_WITHIN = 0.13 * HEIGHT
INK_FROM = 0.4  # of the way from the ground to the ink
LEAST_CONTRAST = 30  # grey levels
LEVEL_STEP = 15  # coarse, so that a word seen before gives the same pixels and is not recognised again
LEAST_AREA = 6
STEM, BULB = (0.15, 0.55), (0.72, 0.9)  # of a thermometer, from its top


class Shape(Enum):
    TALL = auto()
    DASH = auto()
    DEGREE = auto()
    OTHER = auto()


class Glyph(NamedTuple):
    left: int
    right: int
    top: int
    bottom: int
    labels: tuple[int, ...]  # of its marks

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def has_body(self) -> bool:
        return self.height > 0.65 * HEIGHT

    @property
    def is_seated(self) -> bool:
        return self.has_body and abs(self.bottom - BASELINE) <= LEVEL_WITHIN

    @property
    def is_level(self) -> bool:
        return self.is_seated and abs(self.top - ROOM) <= LEVEL_WITHIN

    @property
    def shape(self) -> Shape:
        middle = ((self.top + self.bottom) / 2 - ROOM) / HEIGHT
        if self.height >= 0.85 * HEIGHT and len(self.labels) == 1:
            return Shape.TALL
        if self.height <= 0.3 * HEIGHT and 0.3 <= middle <= 0.75 and self.width > self.height:
            return Shape.DASH
        is_raised = 0.15 * HEIGHT <= self.height <= 0.6 * HEIGHT and middle < 0.33
        return Shape.DEGREE if is_raised else Shape.OTHER


class Print(NamedTuple):
    ink: NDArray[np.float32]  # 0 for the ground, 1 for ink
    labels: NDArray[np.int32]
    glyphs: list[Glyph]  # from left to right

    def mask(self, glyphs: list[Glyph], columns: slice) -> NDArray[np.bool_]:
        labels = self.labels[:, columns]
        most = int(labels.max(initial=0))
        chosen = np.zeros(most + 1, np.bool_)
        chosen[[label for glyph in glyphs for label in glyph.labels if label <= most]] = True
        return chosen.take(labels)

    def stroke(self, glyph: Glyph) -> float:
        """Half the width of its thickest part."""
        framed = cv2.copyMakeBorder(self._cut(glyph).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        return float(cv2.distanceTransform(framed, cv2.DIST_L2, 3).max())

    def is_thermometer(self, glyph: Glyph) -> bool:
        """A stem that stands in the middle of a round bulb. The model takes it for a 1 or an 8."""
        if not glyph.has_body or glyph.width > 0.7 * glyph.height:
            return False
        mask = self._cut(glyph)
        left, right = mask.argmax(axis=1), mask[:, ::-1].argmax(axis=1)  # the room on each side, row by row
        stem, bulb = (slice(*(round(share * glyph.height) for share in rows)) for rows in (STEM, BULB))
        stem_left, stem_right = np.median(left[stem]), np.percentile(right[stem], 70)  # a scale may stick out
        return bool(
            min(left[: stem.stop].min(), stem_right) >= 0.08 * glyph.width
            and np.ptp(left[stem]) <= 2
            and abs(stem_left - stem_right) <= 0.2 * glyph.width
            and np.median((left + right)[bulb]) < stem_left + stem_right - 0.15 * glyph.width
            and left[-1] > left[bulb].min()
        )

    def _cut(self, glyph: Glyph) -> NDArray[np.bool_]:
        return self.labels[glyph.top : glyph.bottom, glyph.left : glyph.right] > 0


def print_of(band: Pixels, line: Line) -> Print:
    ink = _ink_of(line.as_light(band), line)
    labels, marks = marks_in(ink > INK_FROM)
    return Print(ink, labels, _glyphs(marks))


def _ink_of(grey: Pixels, line: Line) -> NDArray[np.float32]:
    ground, ink = _levels(grey[line.top : line.bottom], line)
    # The print may touch the picture beyond its bar.
    top, bottom = bar_rows(grey, line) if line.on_bar else (0, len(grey))
    first = line.top - line.height
    top, bottom = max(top, first), min(bottom, line.bottom + line.height)
    near = np.full((3 * line.height, grey.shape[1]), ground, np.uint8)
    near[top - first : bottom - first] = grey[top:bottom]
    scale = HEIGHT / line.height
    if scale < 0.7:
        near = np.asarray(cv2.GaussianBlur(near, (0, 0), 0.4 / scale))
    scaled = cv2.resize(near, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    shares = np.clip((np.arange(256, dtype=np.float32) - ground) / max(ink - ground, LEAST_CONTRAST), 0, 1)
    return np.asarray(cv2.LUT(scaled[HEIGHT - ROOM : 2 * HEIGHT + ROOM], shares), np.float32)


def _levels(rows: Pixels, line: Line) -> tuple[float, float]:
    """Of the ground and the ink. Most of what shows through a translucent bar counts as ground."""
    near = np.zeros(rows.shape, np.bool_)
    for left, _, width, _, _ in line.marks:
        near[:, max(0, left - line.height // 2) : left + width + line.height // 2] = True
    is_ink = rows > line.level
    around = rows[near & ~widened(is_ink, 1)]
    ground = float(np.percentile(around, 50 if line.on_bar else 90)) if around.size else 0.0
    ink = float(np.percentile(rows[near & is_ink], 90))
    return LEVEL_STEP * round(ground / LEVEL_STEP), LEVEL_STEP * round(ink / LEVEL_STEP)


def _glyphs(marks: Marks) -> list[Glyph]:
    """Marks above one another, as in a colon, are one glyph."""
    glyphs: list[Glyph] = []
    for index in np.argsort(marks[:, 0], kind="stable"):
        left, top, width, height, area = map(int, marks[index])
        if not (0 < top < BASELINE and ROOM < top + height < BASELINE + ROOM and area >= LEAST_AREA):
            continue
        glyph = Glyph(left, left + width, top, top + height, (int(index) + 1,))
        if glyphs and (last := glyphs[-1]).right - left > 0.7 * min(width, last.width):
            span = max(last.right, glyph.right), min(last.top, top), max(last.bottom, glyph.bottom)
            glyphs[-1] = Glyph(last.left, *span, last.labels + glyph.labels)
        else:
            glyphs.append(glyph)
    return glyphs
