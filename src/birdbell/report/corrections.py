"""corrections.csv: what a reviewer says is really there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from birdbell.photos.boxes import Box
from birdbell.survey.records import Bird, Photo
from birdbell.survey.tables.reading import boxes_in
from birdbell.survey.tables.sheet import read_blocks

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


Corrections = Mapping[str, Sequence[Correction]]
Reviewed = tuple[Bird, Correction | None]


def read_corrections(path: Path) -> Corrections:
    """By file. Of two rows about one bird, the later stands."""
    latest = {}
    for block in read_blocks(path, ["file", "truth"]):
        for row, box, truth in zip(block.rows(), boxes_in(block), block.get("truth", _truth), strict=True):
            if truth:
                correction = Correction(row.need("file", str).replace("\\", "/"), box, truth)
                latest[correction[:2]] = correction
    by_file = defaultdict[str, list[Correction]](list)
    for correction in latest.values():
        by_file[correction.file].append(correction)
    return dict(by_file)


def correction_for(corrections: Corrections, photo: Photo, box: Box | None) -> Correction | None:
    """Matched by overlap, so that it outlasts a rerun that draws the box a little differently."""
    said = corrections.get(photo.file, ())
    if box is None:
        return next((each for each in said if each.box is None), None)
    overlaps = [(each.box.iou(box), each) for each in said if each.box]
    overlap, nearest = max(overlaps, default=(0.0, None))
    rivals = (bird.box for bird in photo.birds if bird.box)
    if not nearest or not nearest.box or overlap < SAME_BIRD_IOU:
        return None
    return nearest if overlap >= max(map(nearest.box.iou, rivals), default=0.0) else None


def corrected(photo: Photo, corrections: Corrections) -> Photo:
    """A bird that a reviewer confirmed stays, whatever the threshold has become."""
    if photo.file not in corrections or photo.status == "failed":
        return photo
    said = [(bird, correction_for(corrections, photo, bird.box)) for bird in photo.birds]
    used = {each for _, each in said}
    missed = [each for each in corrections[photo.file] if each.box and each not in used]
    said += [(Bird(each.box, None, None, False), each) for each in missed]
    if whole := correction_for(corrections, photo, None):
        said = _with_whole_photo(said, whole)
    birds = (
        replace(bird, is_hummingbird=each.truth == "hummingbird") if each else bird
        for bird, each in said
        if not each or each.truth != "none"
    )
    return replace(photo, birds=tuple(birds))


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
