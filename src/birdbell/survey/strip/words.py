"""Cut a line of print into words, each drawn black on white, and leave out its icons."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from birdbell.photos.decode import Pixels
from birdbell.survey.strip.glyphs import BASELINE, HEIGHT, ROOM, Glyph, Print, Shape, print_of
from birdbell.survey.strip.lines import Line, widened

FAINT_FROM = 0.25  # of the way from the ground to the ink
PLAIN_BELOW = 0.12
SPACE = 0.35  # of a digit's width, beyond the usual gap
FIELD_GAP = 1.9  # digits' widths
HALO_PX = 3
ICON_FROM = 1.15  # digits' heights


class Word(NamedTuple):
    picture: Pixels
    left: int  # the picture's first column in the line
    glyphs: list[Glyph]
    digit_width: float
    starts_field: bool  # it stands well apart from the word before
    loose_dash: bool  # it starts with a dash that stands apart, so may not be a minus sign
    hidden_before: bool  # something beside it could be, or could cover, one more character
    hidden_after: bool


class _Font(NamedTuple):
    width: float  # of a digit
    height: float
    stroke: float

    def gap(self, one: Glyph, other: Glyph) -> float:
        """The room between two glyphs, less what a narrow one such as 1 leaves empty in its own cell."""
        return other.left - one.right - self._spare(one) - self._spare(other)

    def _spare(self, glyph: Glyph) -> float:
        is_small_letter = glyph.is_seated and not glyph.is_level and len(glyph.labels) == 1
        return 0 if is_small_letter or glyph.shape is Shape.DASH else max(0, self.width - glyph.width) / 2


def words_of(band: Pixels, line: Line) -> list[Word]:
    printed = print_of(band, line)
    if not (font := _font_of(printed)):
        return []
    space, reach = _space(printed.glyphs, font), round(font.width)
    words, end = [], -np.inf
    for whole in _groups(printed.glyphs, font, space):
        group = _without_icons(whole, printed, font)
        if not any(glyph.has_body for glyph in group):
            continue
        left, right = group[0].left, group[-1].right
        columns = slice(max(0, left - 2), right + 2)
        before, after = (left - reach, left), (right, right + 2 * reach)
        words.append(
            Word(
                picture=_picture(printed, group, columns),
                left=columns.start,
                glyphs=group,
                digit_width=font.width,
                starts_field=left - end > max(FIELD_GAP * font.width, HEIGHT),
                loose_dash=group[0].shape is Shape.DASH and font.gap(*group[:2]) > space,
                hidden_before=_may_hide(printed, *before, line.on_bar),
                hidden_after=_may_hide(printed, *after, line.on_bar),
            )
        )
        end = right
    return words


def _font_of(printed: Print) -> _Font | None:
    level = [glyph for glyph in printed.glyphs if glyph.is_level]
    if len(level) < 2:
        return None
    return _Font(
        min(median(glyph.width for glyph in level), 1.3 * HEIGHT),
        median(glyph.height for glyph in level),
        median(map(printed.stroke, level)),
    )


def _may_hide(printed: Print, left: int, right: int, on_bar: bool) -> bool:
    """Whether these columns hold faint ink, or a large mark that could be a digit joined to a twig."""
    columns = slice(max(0, left - HALO_PX), right + HALO_PX)
    ink, marks = printed.ink[:, columns], printed.labels[:, columns] > 0
    inner = np.s_[ROOM:BASELINE, HALO_PX:-HALO_PX]
    ground = ink[inner][~widened(marks, HALO_PX)[inner]]
    is_plain = on_bar and np.sum(ground > PLAIN_BELOW) <= ground.size / 20  # then a large mark is an icon
    known = [glyph for glyph in printed.glyphs if is_plain or glyph.height <= ICON_FROM * HEIGHT]
    stray = (ink > FAINT_FROM) & ~widened(printed.mask(known, columns), HALO_PX)
    return bool(stray[inner][HEIGHT // 4 : -HEIGHT // 4].any())


def _space(glyphs: list[Glyph], font: _Font) -> float:
    gaps = [font.gap(one, other) for one, other in pairwise(glyphs) if one.is_level and other.is_level]
    return min(float(np.percentile(gaps or [0], 40)), font.width / 2) + SPACE * font.width


def _groups(glyphs: list[Glyph], font: _Font, space: float) -> list[list[Glyph]]:
    """Punctuation cannot be read alone, so it stays with what follows."""
    groups = [[glyphs[0]]]
    for last, glyph in pairwise(glyphs):
        if font.gap(last, glyph) > (space if any(each.has_body for each in groups[-1]) else 2 * HEIGHT):
            groups.append([])
        groups[-1].append(glyph)
    return groups


def _without_icons(group: list[Glyph], printed: Print, font: _Font) -> list[Glyph]:
    """At either end of a word, an icon stands taller than the print, or is drawn much bolder or finer."""

    def is_icon(glyph: Glyph) -> bool:
        is_taller = glyph.top < ROOM - 1 and glyph.height > ICON_FROM * font.height
        stroke = printed.stroke(glyph)
        return is_taller or stroke > 1.5 * font.stroke + 1 or (glyph.has_body and stroke < 0.55 * font.stroke)

    return group[is_icon(group[0]) or printed.is_thermometer(group[0]) : len(group) - is_icon(group[-1])]


def _picture(printed: Print, group: list[Glyph], columns: slice) -> Pixels:
    own = widened(printed.mask(group, columns), HALO_PX)
    return (255 * (1 - printed.ink[:, columns] * own)).astype(np.uint8)
