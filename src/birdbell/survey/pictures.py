"""Pictures cut from a survey's photos: small ones for the review page, and full crops for training."""

import hashlib
import heapq
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename
from PIL import Image

from birdbell.errors import BadPhotoError
from birdbell.outputs import replacing
from birdbell.photos.ahead import map_ahead
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.crops import close_crop, to_jpeg, view
from birdbell.photos.decode import decode_image
from birdbell.photos.files import mark_as_output, read_photo
from birdbell.progress import Progress
from birdbell.survey.records import Photo

PICTURES, CROPS = "pictures", "crops"
BIRD_SIDE_PX, BLANK_SIDE_PX, FULL_SIDE_PX = 360, 2000, 2**16
BLANKS_SAMPLED = 100

Cut = Callable[[bytes], Image.Image]


def blank_sample(photos: Sequence[Photo]) -> list[Photo]:
    """Random, yet the same on every run, and mostly the same after a card is added."""
    blanks = (photo for photo in photos if photo.status == "blank")
    return heapq.nsmallest(BLANKS_SAMPLED, blanks, key=lambda photo: _digest(photo.file))


def picture_name(photo: Photo, box: Box | None) -> str:
    return f"{_digest(f'{photo.file} {photo.clock_time} {box and tuple(box)}')}.jpg"


def save_review_pictures(root: Path, out: Path, photos: Sequence[Photo], progress: Progress) -> None:
    """Those that are there already are kept, so the cards are needed only once."""
    wanted: dict[Path, tuple[str, Cut]] = {}
    for photo in photos:
        for box in filter(None, (bird.box for bird in photo.birds)):
            wanted[out / PICTURES / picture_name(photo, box)] = photo.file, _close_to(box)
    for photo in blank_sample(photos):
        wanted[out / PICTURES / picture_name(photo, None)] = photo.file, _whole
    _save(root, out / PICTURES, wanted, progress)


def save_crops(root: Path, out: Path, photos: Sequence[Photo], progress: Progress) -> None:
    """In a folder for each kind. One that the user has moved to another of those folders stays there."""
    sorted_already = {path.name for path in (out / CROPS).glob("*/*")}
    wanted: dict[Path, tuple[str, Cut]] = {}
    for photo in photos:
        moment = f"{photo.taken_at:%Y%m%d-%H%M%S}" if photo.taken_at else "undated"
        stem = f"{PurePosixPath(photo.file).stem[:60]}-{_digest(photo.file)[:4]}"  # names repeat across cards
        for number, bird in enumerate(photo.birds, 1):
            name = sanitize_filename(f"{photo.camera[:60]}__{moment}__{stem}__{number}.jpg", "_")
            if bird.box and name not in sorted_already:
                kind = "hummingbird" if bird.is_hummingbird else "other"
                wanted[out / CROPS / kind / name] = photo.file, _exactly(bird.box)
    _save(root, out / CROPS, wanted, progress)


def _save(root: Path, folder: Path, wanted: dict[Path, tuple[str, Cut]], progress: Progress) -> None:
    def save(path: Path) -> None:
        file, cut = wanted[path]
        try:
            picture = to_jpeg(cut(read_photo(root / file)), quality=90)
        except BadPhotoError:
            return  # its card is not plugged in; the page says so
        with replacing(path) as scratch:
            scratch.write_bytes(picture)

    mark_as_output(folder)
    missing = [path for path in wanted if not path.exists()]
    for _ in progress(map_ahead(save, missing), f"Saving {folder.name}", len(missing), "picture"):
        pass


def _close_to(box: Box) -> Cut:
    return lambda data: close_crop(data, box, BIRD_SIDE_PX, outlined=True)


def _exactly(box: Box) -> Cut:
    def cut(data: bytes) -> Image.Image:
        image = decode_image(data, FULL_SIDE_PX)[0]
        return image.crop(box.in_pixels(*image.size))

    return cut


def _whole(data: bytes) -> Image.Image:
    image = decode_image(data, BLANK_SIDE_PX)[0]
    return view(image, WHOLE_FRAME, min(BLANK_SIDE_PX, max(image.size)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
