"""Pictures cut from a survey's photos: small ones for the review page, and full crops for training."""

import hashlib
import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename
from PIL import Image

from birdbell.errors import BadPhotoError
from birdbell.outputs import replacing
from birdbell.photos.ahead import map_ahead
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.crops import outline_in_window, to_jpeg, window_around
from birdbell.photos.files import mark_as_output, read_photo
from birdbell.photos.views import Views
from birdbell.progress import Progress
from birdbell.survey.journal import digest_of
from birdbell.survey.records import Bird, Photo, photo_id
from birdbell.survey.recurring import Boxes, groups_in

PICTURES, CROPS = "pictures", "crops"
BIRD_SIDE_PX = 360
BLANK_SIDE_PX = 1400  # at least: a blank is left at the size that decodes fastest
BLANKS_SAMPLED, RECURRING_SAMPLED = 100, 4
_CAMERA_AND_TIME = re.compile(r".*?__(?:\d{8}-\d{6}|undated)__")

Wanted = dict[Photo, list[tuple[Box | None, Path]]]
Cut = Callable[[Views, Box | None], Image.Image]


def blank_sample(photos: Sequence[Photo]) -> list[Photo]:
    """Random, yet the same on every run, and mostly the same after a card is added."""
    blanks = (photo for photo in photos if not photo.birds and photo.error is None and not photo.copy_of)
    return heapq.nsmallest(
        BLANKS_SAMPLED, blanks, key=lambda photo: hashlib.sha256(photo.file.encode()).digest()
    )


def sightings(photos: Sequence[Photo]) -> Iterator[Boxes]:
    """Each box that is in no recurring group and no copy. Those of one live visit come together."""
    visits = defaultdict[tuple[str, int], Boxes](list)
    for photo in (photo for photo in photos if photo.birds and not photo.copy_of):
        for bird in photo.birds:
            if photo.visit is not None:
                visits[photo.camera, photo.visit].append((photo, bird))
            elif bird.box and not bird.recurring_group:
                yield [(photo, bird)]
    yield from (visit for visit in visits.values() if any(bird.box for _, bird in visit))


def midway(sighting: Boxes) -> tuple[Photo, Bird]:
    """The one that stands for it."""
    boxed = [each for each in sighting if each[1].box]
    return boxed[len(boxed) // 2]


def recurring_sample(group: Boxes) -> Boxes:
    """The few that stand for a recurring group, chosen as blanks are."""
    return heapq.nsmallest(RECURRING_SAMPLED, group, key=lambda each: _digest(each[0].file))


def picture_name(photo: Photo, box: Box | None) -> str:
    which = photo.photo_id or f"{photo.file} {photo.clock_time}"
    return f"{_digest(f'{which} {box and tuple(box)}')}.jpg"


def save_review_pictures(root: Path, out: Path, photos: Sequence[Photo], progress: Progress) -> None:
    """Those that are there already are kept, so the cards are needed only once."""
    mark_as_output(folder := out / PICTURES)
    saved = {path.name for path in folder.iterdir()}
    boxes = [(photo, bird.box) for photo, bird in _shown(photos)]
    wanted: Wanted = defaultdict(list)
    for photo, box in (*boxes, *((photo, None) for photo in blank_sample(photos))):
        if (name := picture_name(photo, box)) not in saved:
            wanted[photo].append((box, folder / name))
    _save(root, wanted, _for_review, progress, PICTURES)


def save_crops(root: Path, out: Path, photos: Sequence[Photo], progress: Progress) -> None:
    """In a folder for each kind. One that the user has moved to another of those folders stays there.

    A crop is known by the end of its name, since deployments.csv can change the camera and the time.
    """
    mark_as_output(folder := out / CROPS)
    saved = {_CAMERA_AND_TIME.sub("", path.name, count=1) for path in folder.glob("*/*")}
    wanted: Wanted = defaultdict(list)
    for photo, bird in _shown(photos):
        stem, number = PurePosixPath(photo.file).stem[:60], photo.birds.index(bird) + 1
        marks = _digest(photo.photo_id or photo.file)[:8], _digest(photo.file)[:4]  # and as once named
        ends = [sanitize_filename(f"{stem}-{mark}__{number}.jpg", "_") for mark in marks]
        if saved.isdisjoint(ends):
            moment = f"{photo.taken_at:%Y%m%d-%H%M%S}" if photo.taken_at else "undated"
            name = sanitize_filename(f"{photo.camera[:60]}__{moment}__{ends[0]}", "_")
            kind = "hummingbird" if bird.is_hummingbird else "other"
            wanted[photo].append((bird.box, folder / kind / name))
    _save(root, wanted, _exactly, progress, CROPS)


def _shown(photos: Sequence[Photo]) -> Iterator[tuple[Photo, Bird]]:
    yield from map(midway, sightings(photos))
    for group in groups_in(photos):
        yield from recurring_sample(group)


def _save(root: Path, wanted: Wanted, cut: Cut, progress: Progress, what: str) -> None:
    def save(photo: Photo) -> None:
        try:
            views = _views_of(photo, read_photo(root / photo.file))
            # The smallest first, so that its decoding serves the others.
            for box, path in sorted(wanted[photo], key=lambda each: _width_shown(views, each[0])):
                picture = to_jpeg(cut(views, box), quality=90)
                with replacing(path) as scratch:
                    scratch.write_bytes(picture)
        except BadPhotoError:
            return  # its card is not plugged in; the page says so

    for _ in progress(map_ahead(save, wanted), f"Saving {what}", len(wanted)):
        pass


def _views_of(photo: Photo, data: bytes) -> Views:
    """Cards reuse their file names. In a table without ids, only the time tells their photos apart."""
    views = Views(data)
    if photo.photo_id:
        is_same = photo_id(digest_of(data)) == photo.photo_id
    else:
        taken_at = views.header.taken_at and views.header.taken_at.replace(microsecond=0)
        is_same = photo.time_source != "exif" or taken_at == photo.clock_time
    if not is_same:
        raise BadPhotoError("another photo has its name now")
    return views


def _width_shown(views: Views, box: Box | None) -> float:
    return window_around(box or WHOLE_FRAME, *views.frame_wh).width


def _for_review(views: Views, box: Box | None) -> Image.Image:
    if not box:
        return views.whole(BLANK_SIDE_PX)
    window = window_around(box, *views.frame_wh)
    crop = views.of(window, BIRD_SIDE_PX)
    outline_in_window(crop, box, window)
    return crop


def _exactly(views: Views, box: Box | None) -> Image.Image:
    image = views.whole(max(views.frame_wh))
    return image.crop((box or WHOLE_FRAME).in_pixels(*image.size))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
