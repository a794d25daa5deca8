"""How often a name is given, and how often it is right."""

import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import click

from benchmarks.detector.scenes import bench, scenes_option
from benchmarks.names.scenes import scene_cases
from benchmarks.names.stills import photo_of, still_cases
from benchmarks.names.truth import NOTHING, Case, Crop
from birdbell.models.catalogue import EFFICIENTNET
from birdbell.models.store import ModelStore
from birdbell.naming.choosing import YES, classifier_of
from birdbell.naming.crops import square_in
from birdbell.naming.deciding import may_be_another, name_from, reading_of
from birdbell.naming.network import Network
from birdbell.naming.records import MAMMAL, Classifier, Name, Reading, is_silent

LATER_SHOTS = {"bird": 2, "mammal": 8}  # of each visit


class Reader:
    """Runs each crop once, ever."""

    def __init__(
        self, classifier: Classifier, network: Network, known: dict[Crop, list[list[float]]]
    ) -> None:
        self.classifier, self._network, self._known = classifier, network, known

    def reading(self, crop: Crop) -> Reading:
        if crop not in self._known:
            self._known[crop] = self._network.run(square_in(photo_of(crop), crop.box))
        return reading_of(self._known[crop], self.classifier)

    def name(self, crops: Sequence[Crop]) -> Name | None:
        shown, *others = map(self.reading, crops)
        return name_from(shown, others, self.classifier)


@contextmanager
def reader(cache: Path) -> Iterator[Reader]:
    classifier = classifier_of(ModelStore().open(EFFICIENTNET), YES)
    saved = cache / f"logits-{classifier.id}.pickle"
    known = pickle.loads(saved.read_bytes()) if saved.exists() else {}
    with closing(Network([Path(graph.key) for graph in classifier.graphs])) as network:
        try:
            yield Reader(classifier, network, known)
        finally:
            saved.write_bytes(pickle.dumps(known))


def part_of(case: Case) -> str:
    """By animal, species or scene. Some thresholds were adjusted after a look at both halves."""
    is_chosen_on = (
        not case.source.startswith(("real", "trail")) and zlib.crc32(case.subject.encode()) % 2 == 0
    )
    return "choosing" if is_chosen_on else "checking"


@click.command()
@scenes_option
@click.option("--cache", type=Path, default="out/names", show_default=True, help="For visits and logits.")
@click.option("--part", type=click.Choice(["checking", "choosing"]), default="checking", show_default=True)
def accuracy(root: Path, cache: Path, part: str) -> None:
    """Names against the truth, and what silencing mammals does to birds."""
    cache.mkdir(parents=True, exist_ok=True)
    every = [*scene_cases(root, cache), *still_cases(bench("scenes").DATA)]
    cases = [case for case in every if part_of(case) == part]
    with reader(cache) as read:
        _report("After the last edit", [(case, read.name(case.best)) for case in cases])
        _report("In the first alert", [(case, read.name([case.first])) for case in cases if case.first])
        _report_silencing(read, cases)


def _report(title: str, named: list[tuple[Case, Name | None]]) -> None:
    by_source, by_name = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[bool]](Counter)
    for case, name in named:
        outcomes = ["visits"]
        if name:
            by_name[name.text][right := _is_right(name, case)] += 1
            how = ("sure" if name.sure else "doubtful") if name.kind != name.group else "group"
            outcomes += [how, f"{how} right"] if right else [how]
            outcomes += ["crossed"] if case.truth.split()[0] not in (name.group, NOTHING) else []
        for source in (case.source, "all" if case.truth != NOTHING else "all empty"):
            by_source[source].update(outcomes)
    print(f"{title}: visits; right of given as a kind, as a group, with a question mark; of the wrong group")
    for source, seen in sorted(by_source.items()):
        given = "".join(
            f"{seen[f'{how} right']:6} of {seen[how]:<4}" for how in ("sure", "group", "doubtful")
        )
        print(f"  {source:17}{seen['visits']:5}{given}{seen['crossed']:4}")
    print(
        "  " + ", ".join(f"{text} {seen[True]} of {seen.total()}" for text, seen in sorted(by_name.items()))
    )


def _report_silencing(read: Reader, cases: list[Case]) -> None:
    tally = Counter[str]()
    for case in cases:
        if not case.first or (group := case.truth.split()[0]) == NOTHING:
            continue
        is_hushed = is_silent(read.name([case.first]), [MAMMAL])
        later = case.later[: LATER_SHOTS[group]] or case.best[:1]
        rings = [may_be_another(read.reading(crop), [MAMMAL], read.classifier) for crop in later]
        tally.update({f"{group} first alerts": 1, f"{group} first alerts silent": is_hushed})
        if group == MAMMAL:
            tally["mammal visits silent throughout"] += is_hushed and not any(rings)
        else:
            tally.update(
                {"bird shots joining a silent visit": len(rings), "bird shots that ring": sum(rings)}
            )
    print("With mammals silenced: " + ", ".join(f"{what} {number}" for what, number in sorted(tally.items())))


def _is_right(name: Name, case: Case) -> bool:
    group, _, kind = case.truth.partition(" ")
    return name.kind in (group, kind)
