"""Before a run: how each camera will be searched and how long that will take, from a sample of its photos."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

import msgspec

from birdbell.errors import BadPhotoError
from birdbell.photos.ahead import map_ahead
from birdbell.photos.boxes import Box
from birdbell.photos.files import read_photo
from birdbell.photos.views import Views
from birdbell.progress import Progress
from birdbell.survey.examining import Finder
from birdbell.survey.finding.guided import Guide, looks_expected
from birdbell.survey.finding.pace import Seconds
from birdbell.survey.finding.settings import BIRD_THRESHOLD
from birdbell.survey.finding.windows import Size
from birdbell.survey.guiding.neighbours import FEWEST_NEIGHBOURS, Neighbourhood, with_neighbours
from birdbell.survey.guiding.sketches import Sketch, sketch_of
from birdbell.survey.guiding.viewpoints import Viewpoints
from birdbell.survey.planning import Plan
from birdbell.survey.stretches import Stretch

Doubt = Literal["few photos", "unrelated", "partly unrelated", "moved", "bird in every photo"]

_RUNS, _RUN_PHOTOS = 3, 9
_INSIDE_STRIPS = Box(0.0, 0.08, 1.0, 0.92)


class Estimate(msgspec.Struct, frozen=True):
    seconds: tuple[float, float]  # of one core: at least, and at most
    doubts: dict[str, list[Doubt]]  # by camera: why its background cannot be trusted alone


def estimate(root: Path, plan: Plan, finder: Finder, is_guided: bool, progress: Progress) -> Estimate:
    groups = defaultdict[tuple[str, Size], list[Stretch]](list)
    for stretch in plan.stretches:
        if stretch.frame_wh:
            groups[stretch.camera, stretch.frame_wh].append(stretch)
    least, most, doubts = 0.0, 0.0, defaultdict[str, list[Doubt]](list)
    for (camera, frame_wh), stretches in progress(groups.items(), "Sampling", len(groups), "camera"):
        seconds, left = finder.seconds_for(*frame_wh), sum(len(each.to_search) for each in stretches)
        names = [name for stretch in stretches for name in stretch.names]
        tiled, each_s, first_s = 1.0, 0.0, 0.0
        if is_guided and len(names) <= FEWEST_NEIGHBOURS:
            doubts[camera].append("few photos")
        elif is_guided:
            sample = _Sample(root, names, finder)
            doubts[camera] += sample.doubts()
            tiled, each_s = sample.untrusted_share, sample.seconds_a_photo(seconds)
            firsts = len(stretches) + sample.viewpoints - 1 if tiled < 1 else 0
            first_s = seconds.first * firsts * left / len(names)
        with_birds_s = (1 - tiled) * seconds.guided(looks=2, with_birds=1) * is_guided
        least += first_s + left * (each_s + tiled * seconds.direct)
        most += first_s + left * (each_s + tiled * seconds.tiled + with_birds_s)
    return Estimate((least, most), {camera: sorted(set(each)) for camera, each in doubts.items() if each})


class _Sample:
    """A few short runs, taken through the same steps as in the survey itself."""

    def __init__(self, root: Path, names: Sequence[str], finder: Finder) -> None:
        self._finder, self._spent_s = finder, list[float]()
        self._guides: list[tuple[Path, Guide | None]] = []
        viewpoints, seen = Viewpoints(), set()
        for run in _runs(names):
            sketches = [each for each in map_ahead(self._sketch, [root / name for name in run]) if each[1]]
            guides = list(map_ahead(self._guide, with_neighbours(sketches)))
            self._guides += guides
            for (_, sketch), (_, guide) in zip(sketches, guides, strict=True):
                if sketch and guide:
                    seen.add(viewpoints.place(sketch.outline)[0])
        self.viewpoints = max(1, len(seen))
        self.untrusted_share = fmean([not guide for _, guide in self._guides] or [1.0])
        self._has_bird_always = self.untrusted_share < 1 and all(map(self._shows_bird, self._spread()))

    def doubts(self) -> Iterator[Doubt]:
        if self.untrusted_share:
            yield "unrelated" if self.untrusted_share == 1 else "partly unrelated"
        if self.viewpoints > 1:
            yield "moved"
        if self._has_bird_always:
            yield "bird in every photo"

    def seconds_a_photo(self, seconds: Seconds) -> float:
        """Of a photo with no bird but the ones that never leave, less its tiles."""
        searching_s = sum(
            seconds.guided(looks_expected(guide), self._has_bird_always) + guide.is_unsteady * seconds.direct
            for _, guide in self._guides
            if guide
        )
        return (sum(self._spent_s) + searching_s) / max(1, len(self._guides))

    def _sketch(self, path: Path) -> tuple[Path, Sketch | None]:
        start = time.thread_time()
        try:
            return path, sketch_of(Views(read_photo(path)))
        except BadPhotoError:
            return path, None
        finally:
            self._spent_s.append(time.thread_time() - start)

    def _guide(self, placed: tuple[Path, Neighbourhood[Path] | None]) -> tuple[Path, Guide | None]:
        start, (path, near) = time.thread_time(), placed
        guide = Guide(near.changes(_INSIDE_STRIPS), tuple, is_unsteady=near.is_unsteady) if near else None
        self._spent_s.append(time.thread_time() - start)
        return path, guide

    def _spread(self) -> list[Path]:
        return [self._guides[place][0] for place in (len(self._guides) // 2, 0, -1)]

    def _shows_bird(self, path: Path) -> bool:
        """To the direct pass, which is all that a guide with nothing else to go on asks for."""
        birds = self._finder.find(read_photo(path), _INSIDE_STRIPS, Guide((), tuple, is_unsteady=True))
        return any(bird.confidence >= BIRD_THRESHOLD for bird in birds)


def _runs(names: Sequence[str]) -> list[Sequence[str]]:
    if (slack := len(names) - _RUN_PHOTOS) <= (_RUNS - 1) * _RUN_PHOTOS:
        return [names]
    starts = (slack * run // (_RUNS - 1) for run in range(_RUNS))
    return [names[start : start + _RUN_PHOTOS] for start in starts]
