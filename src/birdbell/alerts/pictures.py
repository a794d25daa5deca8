"""The pictures of every message. All are far inside Telegram's limits, whatever the photo's size or shape."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.crops import outline, to_jpeg, view
from birdbell.photos.decode import decode_image

SIDE_PX = 1280  # Telegram shrinks anything larger
LEAST_SIDE_PX = 320
SCENE_SIDE_PX = 300
TILE_SIDE_PX = 400
GUTTER_PX = 6
BACKDROP = (24, 26, 25)


def alert_picture(photo: Image.Image, window: Box, box: Box) -> bytes:
    """A close crop, with a small view of the scene in the corner that hides least of the animal."""
    picture, scene = _padded(view(photo, window, SIDE_PX)), view(photo, WHOLE_FRAME, SCENE_SIDE_PX)
    outline(scene, box)
    scene = ImageOps.expand(scene, 3, "white")
    (x, y), (middle_x, middle_y) = box.centre, window.centre
    across = picture.width - scene.width - GUTTER_PX if x <= middle_x + 0.01 else GUTTER_PX
    down = picture.height - scene.height - GUTTER_PX if y <= middle_y + 0.01 else GUTTER_PX
    picture.paste(scene, (across, down))
    return to_jpeg(picture)


def whole_picture(data: bytes) -> bytes:
    return to_jpeg(_padded(view(decode_image(data, SIDE_PX)[0], WHOLE_FRAME, SIDE_PX)))


def contact_sheet(tiles: Sequence[tuple[Image.Image, str]]) -> bytes:
    """A grid of crops, each with a short label."""
    columns = math.ceil(math.sqrt(len(tiles)))
    width = min(TILE_SIDE_PX, (SIDE_PX - GUTTER_PX) // columns - GUTTER_PX)
    height = width * 3 // 4
    step_x, step_y = width + GUTTER_PX, height + GUTTER_PX
    size = (columns * step_x + GUTTER_PX, math.ceil(len(tiles) / columns) * step_y + GUTTER_PX)
    sheet = Image.new("RGB", size, BACKDROP)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(size=width // 10)
    for index, (crop, label) in enumerate(tiles):
        x, y = GUTTER_PX + index % columns * step_x, GUTTER_PX + index // columns * step_y
        sheet.paste(ImageOps.pad(crop, (width, height), color=BACKDROP), (x, y))
        draw.text((x + 8, y + height - 8), label, "white", font, "ls", stroke_width=2, stroke_fill="black")
    return to_jpeg(sheet)


def _padded(picture: Image.Image) -> Image.Image:
    """Telegram refuses a picture more than twenty times as long as it is wide."""
    across, down = (max(0, LEAST_SIDE_PX - side) // 2 for side in picture.size)
    return ImageOps.expand(picture, (across, down), BACKDROP) if across or down else picture
