"""A classifier, what it made of a crop, and the name that came of it, as they are stored."""

import unicodedata
from collections.abc import Container, Iterable

import msgspec

FORMAT = 1  # of what a graph takes and gives
BIRD, MAMMAL, HUMMINGBIRD = "bird", "mammal", "hummingbird"
LONGEST_KIND = 32


class Graph(msgspec.Struct, frozen=True):
    key: str  # in the bucket, or a path under `watch`
    sha256: str


class Classifier(msgspec.Struct, frozen=True):
    description: str
    graphs: tuple[Graph, ...]  # ImageNet's, then the user's own if there is one
    labels: tuple[str, ...] = ()  # the user's classes, by output
    hummingbird_labels: tuple[str, ...] = ()
    stored_at: float = 0.0  # so that storing it again, to mend it, makes the notifier try again at once
    format: int = FORMAT

    @property
    def id(self) -> str:
        return "+".join(graph.sha256[:8] for graph in self.graphs)


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    """The probabilities for one crop, without the smallest."""

    general: dict[str, float]  # by group, and by kind within its group
    own: dict[str, float] = {}
    took_s: float = 0.0


class Name(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: str
    sure: bool
    group: str = ""  # BIRD or MAMMAL; empty for a user's class that may be anything
    is_hummingbird: bool = False

    @property
    def text(self) -> str:
        return self.kind[0].upper() + self.kind[1:] + ("" if self.sure else "?")

    @property
    def silenced_by(self) -> tuple[str, ...]:
        """Nothing silences a doubt, and "a bird" is one: it may be the very bird that is waited for."""
        if not self.sure or self.kind == BIRD:
            return ()
        return (key_of(self.kind), MAMMAL) if self.group == MAMMAL else (key_of(self.kind),)


def is_silent(name: Name | None, silent: Iterable[str]) -> bool:
    return name is not None and any(key_of(kind) in name.silenced_by for kind in silent)


def kind_of(label: str) -> str:
    """A class is named by its folder, such as `annas_hummingbird`."""
    visible = (each if each.isprintable() and each != "_" else " " for each in label)
    words = unicodedata.normalize("NFC", "".join(visible)).split()
    return " ".join(words)[:LONGEST_KIND].strip() or "unnamed"


def key_of(kind: str) -> str:
    """The same however a kind is typed."""
    return kind_of(kind_of(kind).casefold())  # "ß" grows


def singular(key: str, known: Container[str]) -> str:
    """Unchanged if no form of it is known."""
    return next((each for each in (key, key.removesuffix("s"), key.removesuffix("es")) if each in known), key)
