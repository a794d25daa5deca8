"""How right the models were, measured against a reviewer's corrections."""

import math
from collections.abc import Sequence

import msgspec

from birdbell.report.corrections import Corrections, correction_for
from birdbell.survey.records import RECURRING, Photo

Z_95 = 1.96


class Share(msgspec.Struct, frozen=True):
    """With its 95% interval."""

    value: float
    low: float
    high: float
    of: int


class Accuracy(msgspec.Struct, frozen=True):
    precision: Share | None  # of reviewed boxes, those that are birds
    missed_in_blanks: Share | None  # of the reviewed sample of blanks, those that hold a bird
    recall: Share | None  # of photos with a bird, those in which one was found
    hummingbird_precision: Share | None
    hummingbird_recall: Share | None  # among the birds that were found


def measure(photos: Sequence[Photo], sample: Sequence[Photo], corrections: Corrections) -> Accuracy:
    """`photos` are as the models left them, and `sample` is that of their blanks.

    Recurring boxes are left out: one click answers for thousands, which would swamp a fair sample.
    """
    if not corrections:
        return Accuracy(None, None, None, None, None)
    photos = [each for photo in photos if not photo.copy_of and (each := _less_recurring(photo))]
    reviewed = [
        [(bird, said.truth) for bird in photo.birds if (said := correction_for(corrections, photo, bird.box))]
        for photo in photos
        if photo.file in corrections
    ]
    boxes = [pair for pairs in reviewed for pair in pairs]
    # Only the random sample says how often blanks hide a bird; those that someone picked out would not.
    # A blank whose faint box was reviewed, at a lower threshold, is known rather than sampled.
    blanks = [photo for photo in photos if photo.status == "blank"]
    known = {
        photo.file: truths
        for photo in blanks
        if photo.file in corrections and (truths := _said_of_faint_boxes(photo, corrections))
    }
    sampled = [
        corrections[photo.file] for photo in sample if photo.file in corrections and photo.file not in known
    ]
    known_missed = sum(truths != {"none"} for truths in known.values())
    missed = _share([any(each.truth != "none" for each in said) for said in sampled])
    right_photos = _share([any(truth != "none" for _, truth in pairs) for pairs in reviewed if pairs])
    return Accuracy(
        _share([truth != "none" for _, truth in boxes]),
        missed,
        _recall(photos, right_photos, missed, len(blanks) - len(known), known_missed),
        _share([truth == "hummingbird" for bird, truth in boxes if bird.is_hummingbird]),
        _share([bird.is_hummingbird for bird, truth in boxes if truth == "hummingbird"]),
    )


def _less_recurring(photo: Photo) -> Photo | None:
    if RECURRING not in photo.flags:
        return photo
    birds = [bird for bird in photo.birds if not bird.recurring_group]
    return photo.with_birds(birds) if birds else None


def _said_of_faint_boxes(photo: Photo, corrections: Corrections) -> set[str]:
    said = (correction_for(corrections, photo, bird.box) for bird in photo.faint)
    return {each.truth for each in said if each}


def _recall(
    photos: Sequence[Photo], right: Share | None, missed: Share | None, blanks: int, known_missed: int
) -> Share | None:
    """Each sample is scaled up to all the photos that it stands for."""
    if not right or not missed or not right.value + missed.value + known_missed:
        return None
    with_birds = sum(photo.status == "bird" for photo in photos)

    def recall(right_share: float, missed_share: float) -> float:
        found = right_share * with_birds
        return round(found / (found + known_missed + missed_share * blanks), 4) if found else 0.0

    low, high = recall(right.low, missed.high), recall(right.high, missed.low)
    return Share(recall(right.value, missed.value), low, high, right.of + missed.of)


def _share(outcomes: Sequence[bool]) -> Share | None:
    """Wilson's interval, which stays sensible for none or all."""
    if not (total := len(outcomes)):
        return None
    share, pull = sum(outcomes) / total, Z_95**2 / total
    middle = (share + pull / 2) / (1 + pull)
    half = Z_95 * math.sqrt((share * (1 - share) + pull / 4) / total) / (1 + pull)
    return Share(round(share, 4), round(max(0.0, middle - half), 4), round(min(1.0, middle + half), 4), total)
