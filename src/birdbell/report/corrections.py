"""corrections.csv: what a reviewer says is really there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables.reading import box_in
from birdbell.survey.tables.sheet import read_rows

FILE_NAME = "corrections.csv"
SAME_BIRD_IOU = 0.5

Truth = Literal["hummingbird", "other", "none"]
_TRUTHS: dict[str, Truth] = {
    "hummingbird": "hummingbird",
    "other": "other",
    "other bird": "other",
    "none": "none",
}


class Correction(NamedTuple):
    file: str
    box: Box | None  # None speaks of the whole photo
    truth: Truth
    photo_id: str = ""


Corrections = Mapping[str, Sequence[Correction]]
Reviewed = tuple[Bird, Correction | None]


def read_corrections(path: Path) -> list[Correction]:
    return [
        Correction(row.need("file", str).replace("\\", "/"), box_in(row), truth, row.text("photo_id").lower())
        for row in read_rows(path, ["file", "truth"])
        if (truth := row.get("truth", _truth))
    ]


def matched(said: Sequence[Correction], photos: Sequence[Photo]) -> tuple[Corrections, list[Correction]]:
    """By the file that is counted, and those that fit no photo. Of two about one bird, the later stands.

    A photo's id goes before its name: it may have been moved, and another card may have taken the name.
    """
    files, ids = {each.file for each in said}, {each.photo_id for each in said} - {""}
    meant = [photo for photo in photos if photo.file in files or photo.photo_id in ids] if said else []
    named, known = {photo.file: photo for photo in meant}, {photo.photo_id: photo for photo in meant}
    latest, unmatched = {}, []
    for each in said:
        photo = named.get(each.file)
        if each.photo_id and (not photo or photo.photo_id not in ("", each.photo_id)):
            photo = known.get(each.photo_id)
        if photo:
            file = photo.copy_of or photo.file
            latest[file, each.box] = Correction(file, each.box, each.truth, photo.photo_id)
        else:
            unmatched.append(each)
    by_file = defaultdict[str, list[Correction]](list)
    for correction in latest.values():
        by_file[correction.file].append(correction)
    return dict(by_file), unmatched


def correction_for(corrections: Corrections, photo: Photo, box: Box | None) -> Correction | None:
    """Matched by overlap, so that it outlasts a rerun that draws the box a little differently."""
    if not (said := corrections.get(photo.copy_of or photo.file)):
        return None
    if box is None:
        return next((each for each in said if each.box is None), None)
    if len(said) == 1 and said[0].box == box:  # as nearly always
        return said[0]
    overlaps = [(each.box.iou(box), each) for each in said if each.box]
    overlap, nearest = max(overlaps, default=(0.0, None))
    rivals = (bird.box for bird in photo.birds if bird.box)
    if not nearest or not nearest.box or overlap < SAME_BIRD_IOU:
        return None
    return nearest if overlap >= max(map(nearest.box.iou, rivals), default=0.0) else None


def corrected(photo: Photo, corrections: Corrections) -> Photo:
    """A bird that a reviewer confirmed stays, whatever the threshold has become."""
    if (file := photo.copy_of or photo.file) not in corrections or photo.status == "failed":
        return photo
    said = [(bird, correction_for(corrections, photo, bird.box)) for bird in photo.birds]
    used = {each for _, each in said}
    missed = [each for each in corrections[file] if each.box and each not in used]
    said += [(Bird(each.box, None, None, False), each) for each in missed]
    if whole := correction_for(corrections, photo, None):
        said = _with_whole_photo(said, whole)
    return photo.with_birds(
        [_as_said(bird, each) if each else bird for bird, each in said if not each or each.truth != "none"]
    )


def _as_said(bird: Bird, said: Correction) -> Bird:
    is_hummingbird = said.truth == "hummingbird"
    kind = bird.kind if is_hummingbird == bird.is_hummingbird else ""
    return replace(bird, is_hummingbird=is_hummingbird, kind=kind, recurring_group=None)


def _with_whole_photo(said: list[Reviewed], whole: Correction) -> list[Reviewed]:
    """A word on the whole photo yields to a word on a box, and holds when a new threshold brings boxes."""
    unreviewed = [bird for bird, each in said if not each]
    kinds = {each.truth if each else "hummingbird" if bird.is_hummingbird else "other" for bird, each in said}
    if whole.truth != "none" and whole.truth in kinds:
        return said
    if whole.truth == "none" or len(unreviewed) == 1:
        return [(bird, each or whole) for bird, each in said]
    return [*said, (Bird(None, None, None, False), whole)]


def _truth(text: str) -> Truth:
    if text.lower() not in _TRUTHS:
        raise ValueError("is not hummingbird, other or none")
    return _TRUTHS[text.lower()]
