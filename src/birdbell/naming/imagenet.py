"""ImageNet's classes, as the kinds that a garden has."""

from typing import NamedTuple

from birdbell.naming.records import BIRD, HUMMINGBIRD, MAMMAL

CLASSES = 1000
GROUPS = {
    BIRD: {*range(7, 25), *range(80, 101), *range(127, 147)},
    MAMMAL: {*range(101, 107), *range(151, 300), *range(330, 389)},
}
# It sees these in their bare habitats: a merganser in ripples, a kite in the sky, a koala or a monkey in
# leaves. So they are no evidence that there is an animal.
SEEN_IN_HABITAT = {20, 21, 22, 23, 80, 98, 128, 145, 146, 105, *range(364, 385), 387, 388}


class Kind(NamedTuple):
    group: str
    classes: tuple[int, ...]
    # ImageNet lacks most garden birds, and gives each the name of one that it has: a yellow warbler is a
    # goldfinch to it, however sharp the photo. Such a name always keeps its question mark.
    has_doubles: bool = False
    sure_from: float = 0.8  # of its group


# A class that is left out, such as the brambling that sparrows are taken for, counts for its group alone.
KINDS = {
    HUMMINGBIRD: Kind(BIRD, (94,), sure_from=0.6),
    "goldfinch": Kind(BIRD, (11,), has_doubles=True),
    "house finch": Kind(BIRD, (12,), has_doubles=True),
    "junco": Kind(BIRD, (13,), has_doubles=True),
    "indigo bunting": Kind(BIRD, (14,), has_doubles=True),
    "robin": Kind(BIRD, (15,), has_doubles=True),
    "jay": Kind(BIRD, (17,), has_doubles=True),
    "magpie": Kind(BIRD, (18,), has_doubles=True),
    "chickadee": Kind(BIRD, (19,), has_doubles=True),
    "owl": Kind(BIRD, (24,), has_doubles=True),
    "parrot": Kind(BIRD, (87, 88, 89, 90)),
    "duck": Kind(BIRD, (97,), has_doubles=True),
    "heron": Kind(BIRD, (131, 132, 133)),
    "squirrel": Kind(MAMMAL, (335,)),
    "rabbit": Kind(MAMMAL, (330, 331, 332)),
    # It has no raccoon, opossum or chipmunk, and takes them for these.
    "cat": Kind(MAMMAL, tuple(range(281, 286)), sure_from=0.95),
    "dog": Kind(MAMMAL, tuple(range(151, 269)), sure_from=0.95),
    "fox": Kind(MAMMAL, tuple(range(277, 281)), sure_from=0.95),
    "bear": Kind(MAMMAL, tuple(range(294, 298)), sure_from=0.95),
    "deer": Kind(MAMMAL, (351, 352, 353), has_doubles=True),  # it has only antelopes
}
# By which a user's class is known for a mammal.
MAMMAL_WORDS = {
    MAMMAL,
    *(name for name, kind in KINDS.items() if kind.group == MAMMAL),
    *("badger", "chipmunk", "hare", "hedgehog", "mouse", "opossum", "possum", "raccoon", "rat", "skunk"),
}
