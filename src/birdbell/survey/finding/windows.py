"""Which parts of a photo the detector is shown."""

import math

from birdbell.photos.boxes import Box
from birdbell.survey.finding.settings import FindingSettings

_FEWEST_TILES_ALONG = 3
_MOST_MAGNIFIED = 2
_ROOM_AROUND = 2.0  # times the box, in a close-up
_SMALLEST_CLOSE_UP_PX = 128

Size = tuple[int, int]


def tiles(area: Box, frame_wh: Size, settings: FindingSettings) -> list[Box]:
    """Equal tiles that cover `area`, in rows; none if they would show nothing new."""
    if settings.slice_size == "off":
        return []
    left, top, right, bottom = area.in_pixels(*frame_wh)
    longer_px = max(right - left, bottom - top)
    # A photo little larger than a tile would only be searched again at the direct pass's scale.
    fitting_px = math.ceil(longer_px / (1 + (_FEWEST_TILES_ALONG - 1) * (1 - settings.overlap)))
    side_px = min(settings.slice_size, max(fitting_px, settings.input_px // _MOST_MAGNIFIED))
    if side_px >= longer_px:
        return []
    width, height = frame_wh
    return [
        Box(x1 / width, y1 / height, x2 / width, y2 / height)
        for y1, y2 in _spans(top, bottom, side_px, settings.overlap)
        for x1, x2 in _spans(left, right, side_px, settings.overlap)
    ]


def close_up(box: Box, area: Box, frame_wh: Size, widened: float = 1.0) -> Box:
    """A square around the box, moved or cut only to stay inside `area`."""
    width, height = frame_wh
    side_px = widened * max(_ROOM_AROUND * max(box.width * width, box.height * height), _SMALLEST_CLOSE_UP_PX)
    return box.window(side_px / width, side_px / height, area)


def _spans(start: int, end: int, side_px: int, overlap: float) -> list[tuple[int, int]]:
    """As few as overlap by at least `overlap`, evenly spread."""
    if (slack := end - start - side_px) <= 0:
        return [(start, end)]
    steps = math.ceil(slack / (side_px * (1 - overlap)))
    return [(at := start + slack * step // steps, at + side_px) for step in range(steps + 1)]
