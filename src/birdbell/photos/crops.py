"""A close view of a box, cut from as much of the photo's resolution as the view can show."""

import io
import math

from PIL import Image, ImageDraw

from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.decode import decode_image
from birdbell.photos.header import header_of, open_photo

ASPECT = 4 / 3
MARK = (255, 214, 10)
ROOM_AROUND = 1.7  # times the box: a detector's box often leaves out a tail or a head
NARROWEST = 0.1  # of the frame's longer side
MOST_DECODED_SIDE_PX = 5000  # the decoder rounds up to a power of two, so at most twice this


def window_around(box: Box, width: int, height: int) -> Box:
    """A 4:3 window centred on the box, moved or cut only to stay inside the frame."""
    across = ROOM_AROUND * max(box.width * width, box.height * height * ASPECT)
    across = max(across, NARROWEST * max(width, height))
    return box.window(across / width, across / ASPECT / height, WHOLE_FRAME)


def decode_for_crop(data: bytes, box: Box, side_px: int) -> tuple[Image.Image, Box]:
    """The whole photo, large enough to fill `side_px` with the window around `box`, and that window."""
    header = header_of(open_photo(io.BytesIO(data)))
    window = window_around(box, header.width, header.height)
    window_px = max(window.width * header.width, window.height * header.height)
    needed_px = math.ceil(side_px * max(header.width, header.height) / window_px)
    return decode_image(data, min(needed_px, MOST_DECODED_SIDE_PX))[0], window


def view(image: Image.Image, window: Box, side_px: int) -> Image.Image:
    """The window, scaled so that its longer side is `side_px`."""
    left, top, right, bottom = corners = window.in_pixels(*image.size)
    scale = side_px / max(right - left, bottom - top)
    size = (max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale)))
    return image.resize(size, Image.Resampling.BICUBIC, corners, reducing_gap=1.5)


def close_crop(data: bytes, box: Box, side_px: int) -> Image.Image:
    return view(*decode_for_crop(data, box, side_px), side_px)


def outline_in_window(crop: Image.Image, box: Box, window: Box) -> None:
    """`crop` shows `window`, which like `box` is in fractions of the whole frame."""
    x1, y1 = (box.x1 - window.x1) / window.width, (box.y1 - window.y1) / window.height
    outline(crop, Box(x1, y1, x1 + box.width / window.width, y1 + box.height / window.height))


def outline(image: Image.Image, box: Box) -> None:
    """Just outside the box, so that the line hides nothing of a small one."""
    left, top, right, bottom = box.in_pixels(*image.size)
    ImageDraw.Draw(image).rectangle((left - 3, top - 3, right + 2, bottom + 2), outline=MARK, width=2)


def to_jpeg(image: Image.Image, quality: int = 88) -> bytes:
    """Encode without metadata, so that no GPS position travels with a picture."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality, comment=b"")
    return buffer.getvalue()
