"""What a classifier is shown of a shot."""

from PIL import Image

from birdbell.models.squares import SIDE_PX, square
from birdbell.photos.boxes import Box
from birdbell.photos.crops import decode_for_crop, view

MARGIN = 0.1  # of the box's longer side: enough for a tail that it missed, too little for the next bird


def square_in(data: bytes, box: Box) -> Image.Image:
    return square_of(decode_for_crop(data, box, 2 * SIDE_PX)[0], box)


def square_of(photo: Image.Image, box: Box) -> Image.Image:
    margin_px = MARGIN * max(box.width * photo.width, box.height * photo.height)
    across, down = margin_px / photo.width, margin_px / photo.height
    return square(view(photo, Box(box.x1 - across, box.y1 - down, box.x2 + across, box.y2 + down), SIDE_PX))
