"""A survey finds birds and groups them into events. The live service sees any visitor, squirrels too."""

from collections.abc import Sequence

import msgspec

from birdbell.survey.records import Bird, Photo

HUMMINGBIRD, OTHER_BIRD, UNNAMED = "Hummingbird", "Other bird", "Unnamed"


class Words(msgspec.Struct, frozen=True):
    is_garden: bool  # the tables are the live service's export
    animal: str
    event: str
    event_is: str  # its definition


def words_for(photos: Sequence[Photo], window_s: float) -> Words:
    birds = [bird for photo in photos for bird in photo.birds]
    if any(photo.visit is not None for photo in photos):
        return Words(True, "visitor", "visit", "one stay, as the alerts told them apart")
    is_unclassified = bool(birds) and all(bird.hummingbird is None for bird in birds)
    if is_unclassified or any(bird.kind for bird in birds):
        return Words(True, "visitor", "visit", f"a photo of a visitor and those within {window_s:g} s of it")
    return Words(False, "bird", "event", f"a bird photo and those within {window_s:g} s of it")


def kind_of(bird: Bird) -> str:
    """In a garden."""
    return bird.kind or (HUMMINGBIRD if bird.is_hummingbird else UNNAMED)
