"""Which boxes count as birds, and which birds as hummingbirds."""

from msgspec.structs import replace

from birdbell.survey.records import Bird, Photo
from birdbell.survey.settings import CountingSettings


def with_thresholds(photo: Photo, settings: CountingSettings) -> Photo:
    """A threshold that is None leaves the photo's own division as it is."""
    birds, faint = photo.birds, photo.faint
    if not (birds or faint) or (settings.threshold is None and settings.hummingbird_threshold is None):
        return photo
    if (lowest := settings.threshold) is not None:
        boxes = sorted(birds + faint, key=_confidence, reverse=True)
        birds = tuple([bird for bird in boxes if _confidence(bird) >= lowest])
        faint = tuple(boxes[len(birds) :])
    if (lowest := settings.hummingbird_threshold) is not None:
        birds, faint = _sorted_by_kind(birds, lowest), _sorted_by_kind(faint, lowest)
    return photo if (birds, faint) == (photo.birds, photo.faint) else replace(photo, birds=birds, faint=faint)


def _confidence(bird: Bird) -> float:
    return 1.0 if bird.confidence is None else bird.confidence


def _sorted_by_kind(birds: tuple[Bird, ...], lowest: float) -> tuple[Bird, ...]:
    return birds and tuple(
        bird
        if bird.hummingbird is None or bird.is_hummingbird == (bird.hummingbird >= lowest)
        else replace(bird, is_hummingbird=not bird.is_hummingbird)
        for bird in birds
    )
