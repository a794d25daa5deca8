"""Find lines of print near a photo's edge: runs of marks that share a top and a baseline."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from birdbell.photos.decode import Pixels

INK_LEVELS = (100, 165, 215)  # on a solid bar, on a translucent one, and straight on the picture
SHORTEST_PX = 5
FEWEST_ON_A_BAR = 2
FEWEST_ON_A_PICTURE = 7  # fewer line up by chance in grass
MOST_LINES = 2
MOST_MARKS = 600  # the tallest: every pair of them is compared
FLAT_WITHIN = 10  # grey levels
FLAT_SHARE = 0.75
BAR_WITHIN = 3
BAR_SHARE = 0.4

Marks = NDArray[np.int32]  # a row for each: left, top, width, height, area


class Line(NamedTuple):
    top: int  # of digits and capitals
    bottom: int
    light: bool  # print on a darker ground
    level: int
    marks: Marks
    on_bar: bool

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slack(self) -> int:
        return max(1, self.height // 16)

    def is_level_with(self, other: "Line") -> bool:
        apart = max(abs(self.top - other.top), abs(self.bottom - other.bottom))
        return self.light == other.light and apart <= self.slack

    def as_light(self, grey: Pixels) -> Pixels:
        return grey if self.light else ~grey


def find_lines(band: Pixels) -> list[Line]:
    """The likeliest lines in a grey band, from the top down."""
    candidates = [
        line for light in (True, False) for level in INK_LEVELS for line in _lines_at(band, light, level)
    ]
    lines: list[Line] = []
    for line in sorted(candidates, key=_merit, reverse=True):
        if all(line.bottom <= other.top or other.bottom <= line.top for other in lines):
            lines.append(line)
    return sorted(lines[:MOST_LINES], key=lambda line: line.top)


def line_again(band: Pixels, line: Line) -> Line | None:
    """The same line in another photo, if print stands on the same rows there."""
    first = max(0, line.top - line.slack - 1)
    grey = line.as_light(band[first : line.bottom + line.slack + 1])
    _, marks = marks_in(grey > line.level)
    marks[:, 1] += first
    top, bottom = marks[:, 1], marks[:, 1] + marks[:, 3]
    marks = marks[np.maximum(abs(top - line.top), abs(bottom - line.bottom)) <= line.slack]
    if len(marks) < max(FEWEST_ON_A_BAR, len(line.marks) / 2):
        return None
    return line._replace(
        marks=marks, on_bar=_is_flat(grey[line.top - first : line.bottom - first], line.level)
    )


def marks_in(ink: NDArray[np.bool_]) -> tuple[NDArray[np.int32], Marks]:
    """Each pixel's mark, counted from 1, and the marks."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    return np.asarray(labels, np.int32), np.asarray(stats[1:], np.int32)


def widened(mask: NDArray[np.bool_], by_px: int) -> NDArray[np.bool_]:
    square = np.ones((2 * by_px + 1, 2 * by_px + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.view(np.uint8), square), np.bool_)


def _merit(line: Line) -> float:
    """Height counts twice, or the holes in a row of noughts could pass for the line."""
    clearness = 1.5 if line.on_bar else 1 + line.level / 512  # a higher level holds less picture
    return len(line.marks) * line.height**2 * clearness


def _lines_at(band: Pixels, light: bool, level: int) -> list[Line]:
    grey = band if light else ~band
    _, marks = marks_in(grey > level)
    _, _, width, height, area = marks.T
    marks = marks[(height >= SHORTEST_PX) & (width <= 4 * height) & (area >= height) & (height < len(band))]
    marks = marks[np.argsort(-marks[:, 3], kind="stable")[:MOST_MARKS]]
    lines = []
    for _ in range(MOST_LINES):
        if len(marks) < FEWEST_ON_A_BAR:
            break
        aligned = _most_aligned(marks)
        top, bottom = int(np.median(aligned[:, 1])), int(np.median(aligned[:, 1] + aligned[:, 3]))
        on_bar = _is_flat(grey[top:bottom], level)
        if len(aligned) >= (FEWEST_ON_A_BAR if on_bar else FEWEST_ON_A_PICTURE):
            lines.append(Line(top, bottom, light, level, aligned, on_bar))
        marks = marks[(marks[:, 1] >= bottom) | (marks[:, 1] + marks[:, 3] <= top)]
    return lines


def _most_aligned(marks: Marks) -> Marks:
    """The largest set of marks that share their rows and stand beside one another."""
    left, top, width, height, _ = marks.T
    slack = np.maximum(height // 16, 1)[:, None]
    level = (np.abs(top - top[:, None]) <= slack) & (np.abs(top + height - (top + height)[:, None]) <= slack)
    gap = np.maximum(left - (left + width)[:, None], left[:, None] - (left + width))
    level &= (level & (gap >= 0) & (gap <= height[:, None])).any(axis=1)
    best = int(np.argmax(level.sum(axis=1) * height))
    aligned: Marks = marks[level[best]] if level[best].any() else marks[:1]
    return aligned


def _is_flat(rows: Pixels, level: int) -> bool:
    ground = rows[~widened(rows > level, 1)]
    if ground.size < rows.size / 3:
        return False
    return bool(np.mean(np.abs(ground - np.median(ground)) <= FLAT_WITHIN) >= FLAT_SHARE)


def bar_rows(band: Pixels, line: Line, within: int = FLAT_WITHIN) -> tuple[int, int]:
    """The first and past-the-last row that keep to the colour behind the line, within so many grey levels."""
    first = max(0, line.top - 2 * line.height)
    near = band[first : line.bottom + 2 * line.height].astype(np.int16)
    ground = int(np.median(band[line.top : line.bottom]))
    other = first + np.flatnonzero(np.mean(np.abs(near - ground) <= within, axis=1) < BAR_SHARE)
    return (
        int(other[other < line.top].max(initial=first - 1)) + 1,
        int(other[other >= line.bottom].min(initial=first + len(near))),
    )


def strip_depth(band: Pixels, lines: list[Line], from_top: bool) -> int:
    """How many rows, from the photo's edge, belong to the strip that holds these lines.

    A bar ends where its colour does. Against a night sky or snow it has no visible end, and is taken to leave
    as much room on one side of the print as on the other.
    """
    inner = lines[-1] if from_top else lines[0]
    top, bottom = bar_rows(band, inner, BAR_WITHIN)
    if from_top:
        room, print_depth, bar_depth = lines[0].top, inner.bottom, bottom
    else:
        room, print_depth, bar_depth = len(band) - lines[-1].bottom, len(band) - inner.top, len(band) - top
    expected = print_depth + min(room, inner.height)
    return bar_depth if inner.on_bar and bar_depth < expected + inner.height // 2 else expected
