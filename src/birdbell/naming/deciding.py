"""From a classifier's outputs to a name, or to none. Pure. benchmarks/names measures the thresholds."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from birdbell.errors import BirdbellError
from birdbell.naming.imagenet import CLASSES, GROUPS, KINDS, MAMMAL_WORDS, SEEN_IN_HABITAT
from birdbell.naming.records import (
    BIRD,
    HUMMINGBIRD,
    MAMMAL,
    Classifier,
    Name,
    Reading,
    is_silent,
    key_of,
    kind_of,
    singular,
)

LEAST_KEPT, TINY = 0.001, 1e-12
# How many times likelier than its best rival a group must be. A dark or blurred bird looks furry, and one
# that is taken for a mammal may be silenced.
LEADS = {BIRD: 20.0, MAMMAL: 200.0}
SURE_OF_GROUP = 0.5
LIKELY_KIND, LIKELY_DESPITE_DOUBLES = 0.4, 0.9
SURE_OF_OWN, LIKELY_OWN = 0.9, 0.6
AGREEMENT = 0.5  # of the name's probability over all the crops, which the crop that is shown must give it
LEANS_MAMMAL = 0.25
EMPTY_CLASSES = {"background", "blank", "empty", "no animal", "none", "nothing"}


def reading_of(logits: Sequence[Sequence[float]], classifier: Classifier, took_s: float = 0.0) -> Reading:
    expected = [CLASSES, len(classifier.labels)][: len(classifier.graphs)]
    if list(map(len, logits)) != expected or not all(isinstance(x, float) for each in logits for x in each):
        raise BirdbellError("It does not give one number for each of its classes")
    general, *own = map(_softmax, logits)
    return Reading(
        _kept(dict(_general_shares(general))),
        _kept(dict(zip(classifier.labels, *own, strict=True))) if own else {},
        round(took_s, 3),
    )


def name_from(shown: Reading, others: Sequence[Reading], classifier: Classifier) -> Name | None:
    """By all the crops, unless the one that is shown disagrees: two animals can share a visit."""
    crops = [shown, *(each for each in others if _name(each, classifier))]  # a blur has no say
    pooled = Reading(_mean([each.general for each in crops]), _mean([each.own for each in crops]))
    name = _name(pooled, classifier)
    if name and _share(shown, name) >= AGREEMENT * _share(pooled, name):
        return name
    return _name(shown, classifier)


def may_be_another(reading: Reading, silent: Sequence[str], classifier: Classifier) -> bool:
    """Whether a further shot in a silent visit may be of a visitor that should ring.

    No animal is plain in every shot, so one without a name is let pass if it still leans to a silent kind.
    """
    name, keys = _name(reading, classifier), set(map(key_of, silent))
    if name and name.kind != MAMMAL:
        return not is_silent(replace(name, sure=name.sure or name.group == MAMMAL), silent)
    leans_mammal = reading.general.get(MAMMAL, 0.0) >= LEANS_MAMMAL
    return not (any(map(_mammal_in, keys)) and leans_mammal)


def silenceable(classifier: Classifier) -> list[str]:
    """The kinds that can be named without a question mark."""
    own = [kind_of(label) for label in classifier.labels if key_of(label) not in EMPTY_CLASSES]
    general = [name for name, kind in KINDS.items() if not kind.has_doubles]
    return list({key_of(kind): kind for kind in [*own, *general, MAMMAL]}.values())


def _general_shares(classes: Sequence[float]) -> Iterator[tuple[str, float]]:
    """Against the best rival alone, since the model spreads much of its belief over all classes."""
    for group, members in GROUPS.items():
        rival = max(share for index, share in enumerate(classes) if index not in members) + TINY
        evidence = sum(classes[index] for index in members if index not in SEEN_IN_HABITAT)
        yield group, evidence / (evidence + LEADS[group] * rival)
        whole = sum(classes[index] for index in members) + rival
        for name, kind in KINDS.items():
            if kind.group == group:
                yield name, sum(classes[index] for index in kind.classes) / whole


def _name(reading: Reading, classifier: Classifier) -> Name | None:
    general, classes = _general_name(reading.general), set(map(key_of, classifier.labels))
    label = max(reading.own, key=reading.own.__getitem__, default="")
    if reading.own.get(label, 0.0) < LIKELY_OWN or key_of(label) in EMPTY_CLASSES:
        return general
    # A user's model calls everything one of its classes, so ImageNet's vouches for what it was not taught.
    group = MAMMAL if _mammal_in(label) else ""
    if general and _is_untaught(general, group, classes):
        return general
    knows_empty = bool(classes & EMPTY_CLASSES)
    if not general and not knows_empty:
        return None
    is_animal = knows_empty or _sure_group(reading.general) is not None
    sure = is_animal and reading.own[label] >= SURE_OF_OWN
    return Name(kind_of(label), sure, group, label in classifier.hummingbird_labels)


def _is_untaught(general: Name, own_group: str, classes: Iterable[str]) -> bool:
    if general.group == BIRD:
        return own_group == MAMMAL
    return general.sure and general.kind not in (MAMMAL, *map(_mammal_in, classes))


def _mammal_in(label: str) -> str | None:
    """By its last word: a fox squirrel is a squirrel, and a fox sparrow no mammal."""
    word = singular(key_of(label).replace("-", " ").rpartition(" ")[2], MAMMAL_WORDS)
    return word if word in MAMMAL_WORDS else None


def _general_name(shares: Mapping[str, float]) -> Name | None:
    if not (group := _sure_group(shares)):
        return None
    share, kind = max((shares.get(name, 0.0), name) for name, each in KINDS.items() if each.group == group)
    if share < (LIKELY_DESPITE_DOUBLES if KINDS[kind].has_doubles else LIKELY_KIND):
        return Name(group, True, group)
    sure = share >= KINDS[kind].sure_from and not KINDS[kind].has_doubles
    return Name(kind, sure, group, kind == HUMMINGBIRD)


def _sure_group(shares: Mapping[str, float]) -> str | None:
    return next((group for group in GROUPS if shares.get(group, 0.0) >= SURE_OF_GROUP), None)


def _share(reading: Reading, name: Name) -> float:
    own = [share for label, share in reading.own.items() if kind_of(label) == name.kind]
    return sum(own) if own else reading.general.get(name.kind, 0.0)


def _softmax(logits: Sequence[float]) -> list[float]:
    highest = max(logits)
    powers = [math.exp(each - highest) for each in logits]
    total = sum(powers)
    return [each / total for each in powers]


def _kept(shares: Mapping[str, float]) -> dict[str, float]:
    return {name: round(share, 3) for name, share in shares.items() if share >= LEAST_KEPT}


def _mean(crops: Sequence[Mapping[str, float]]) -> dict[str, float]:
    names = sorted({name for each in crops for name in each})
    return {name: sum(each.get(name, 0.0) for each in crops) / len(crops) for name in names}
