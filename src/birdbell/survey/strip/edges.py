"""A photo's top and bottom edges in grey, and a quick test of whether one may hold print."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from birdbell.photos.decode import Pixels
from birdbell.photos.views import Views
from birdbell.survey.strip.lines import SHORTEST_PX

FIRST_SIDE_PX = 1000
EDGE_SHARE = 0.14  # of the frame's height, searched at each edge
MOST_MARGIN = 0.4
SHARP_STEP = 60  # grey levels, over two pixels
INK_FROM = 150
OUTSIDE_PX = 3  # from a line's edge to a row that is clear of it
CHANCE_SPREADS = 2.5


class Frame(NamedTuple):
    bands: tuple[Pixels, Pixels]  # at the top, and at the bottom
    side_px: int  # that `Views.whole` was asked for
    size: tuple[int, int]
    is_reduced: bool
    margin: float | None  # `margin_px`, as a share of the height


def frame_of(photo: Views, side_px: int, margin_px: int | None) -> Frame:
    image = photo.whole(side_px)
    width, height = image.size
    margin = None if margin_px is None else min(margin_px / photo.header.height, MOST_MARGIN)
    rows = max(1, round(height * max(EDGE_SHARE, margin or 0)))
    top, bottom = (np.asarray(image.crop((0, y, width, y + rows)).convert("L")) for y in (0, height - rows))
    return Frame((top, bottom), side_px, image.size, height < photo.header.height, margin)


def may_hold_print(band: Pixels) -> bool:
    """Many strokes end together on print's top line, and again on its baseline. Leaves end anywhere."""
    if len(band) < SHORTEST_PX + 2 * OUTSIDE_PX:
        return False
    for grey in (band, ~band):
        step = grey[2:].astype(np.int16) - grey[:-2]
        tops = _sudden((step > SHARP_STEP) & (grey[2:] > INK_FROM))
        baselines = _sudden(((step < -SHARP_STEP) & (grey[:-2] > INK_FROM))[::-1])[::-1]
        if (np.logical_or.accumulate(tops)[:-OUTSIDE_PX] & baselines[OUTSIDE_PX:]).any():
            return True
    return False


def _sudden(ends: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The rows with more runs than a row just before, beyond what chance gives."""
    runs = (ends[:, 1:] > ends[:, :-1]).sum(axis=1, dtype=np.int32)
    before = runs[np.maximum(np.arange(len(runs)) - OUTSIDE_PX, 0)]
    return np.asarray(runs - before > CHANCE_SPREADS * np.sqrt(runs + before + 1))
