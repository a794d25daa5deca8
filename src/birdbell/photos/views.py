"""One photo, decoded once for each scale that its readers ask for."""

import io
import math
from collections.abc import Iterable

from PIL import Image

from birdbell.photos.boxes import Box
from birdbell.photos.crops import view
from birdbell.photos.decode import decode_image
from birdbell.photos.header import header_of, open_photo

_SLACK = 1.05  # a view may be enlarged this much, sooner than decode four times the pixels


class Views:
    """Raises `BadPhotoError`, here or on decoding, unless the data is a whole photo within the limits."""

    def __init__(self, data: bytes) -> None:
        self.header = header_of(open_photo(io.BytesIO(data)))
        self.frame_wh = self.header.width, self.header.height
        self._data = data
        self._by_shrink: dict[int, Image.Image] = {}

    def whole(self, side_px: int) -> Image.Image:
        """Upright, and halved as often as leaves at least `side_px` on the longer side."""
        return self._shrunk(_power_of_two_below(max(self.frame_wh) / side_px))

    def of(self, window: Box, side_px: int) -> Image.Image:
        """The window, with `side_px` on its longer side, from the finest decoding so far if that will do."""
        return view(self.enough_for([window], side_px), window, side_px)

    def enough_for(self, windows: Iterable[Box], side_px: int) -> Image.Image:
        """Asked before several views, it saves decoding again for each that is closer than the last."""
        width, height = self.frame_wh
        spare = _SLACK * min(max(each.width * width, each.height * height) for each in windows) / side_px
        return self._shrunk(min([_power_of_two_below(spare), *self._by_shrink]))

    def _shrunk(self, shrink: int) -> Image.Image:
        if shrink not in self._by_shrink:
            self._by_shrink[shrink] = decode_image(self._data, max(self.frame_wh) // shrink)[0]
        return self._by_shrink[shrink]


def _power_of_two_below(ratio: float) -> int:
    return 1 << int(math.log2(max(1.0, ratio)))
