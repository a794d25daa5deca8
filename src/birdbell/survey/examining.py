"""A stretch's way through the survey. Each photo is read, set among its neighbours, and searched."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec.structs import replace

from birdbell.errors import BadPhotoError, BirdbellError
from birdbell.photos.ahead import map_ahead
from birdbell.photos.boxes import Box
from birdbell.photos.files import read_photo
from birdbell.photos.views import Views
from birdbell.survey.finding.guided import Guide
from birdbell.survey.finding.pace import Seconds
from birdbell.survey.finding.records import Bird
from birdbell.survey.finding.settings import BIRD_THRESHOLD
from birdbell.survey.guiding.neighbours import Neighbourhood, with_neighbours
from birdbell.survey.guiding.sketches import Sketch, sketch_of
from birdbell.survey.journal import Finding, digest_of
from birdbell.survey.strip.reading import Reading
from birdbell.wording import printable

_STRIP_SAMPLES = 5


class Finder(Protocol):
    def find(self, data: bytes, area: Box, guide: Guide | None = None) -> Sequence[Bird]: ...

    def seconds_for(self, width: int, height: int) -> Seconds: ...

    def describe(self) -> dict[str, str]: ...


class CameraReader(Protocol):
    def read(self, photo: Views) -> Reading: ...


class Reader(Protocol):
    def learn(self, samples: Iterable[Views]) -> CameraReader: ...


class Job(msgspec.Struct, frozen=True):
    root: str
    names: tuple[str, ...]  # a stretch's
    searched: Mapping[str, tuple[Box, ...]]  # by name: the birds of those that are only there as neighbours
    is_guided: bool


class _Photo:
    def __init__(self, job: Job, name: str) -> None:
        self.path, self.finding = Path(job.root, name), Finding(printable(name))
        self.birds = Future[tuple[Box, ...]]()
        self.is_wanted = name not in job.searched
        if not self.is_wanted:
            self.birds.set_result(job.searched[name])

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        try:
            yield
        except BadPhotoError as error:
            self.finding = replace(self.finding, strip=Reading(), error=printable(str(error)))
        except BirdbellError:
            raise  # such as a missing model, which is no fault of this photo's
        except Exception as error:  # one photo must not end a run of days
            cause = f"{type(error).__name__}: {error}"
            self.finding = replace(self.finding, strip=Reading(), error=printable(cause))

    def read(self, strips: CameraReader | None, is_guided: bool) -> Sketch | None:
        with self.noting_failure():
            status, data = self.path.stat(), read_photo(self.path)
            self.finding = Finding(self.finding.file, status.st_size, status.st_mtime, digest_of(data))
            views = Views(data)
            self.finding = replace(self.finding, exif_time=views.header.taken_at)
            if strips and self.is_wanted:
                self.finding = replace(self.finding, strip=strips.read(views))
            return sketch_of(views) if is_guided else None
        return None

    def search(self, finder: Finder, neighbours: "Neighbourhood[_Photo] | None") -> Finding:
        try:
            if self.finding.error is None:
                with self.noting_failure():
                    area = self.finding.strip.area
                    guide = _guide(neighbours, area) if neighbours else None
                    # Read again, from the system's cache, sooner than hold the bytes of every neighbour.
                    birds = finder.find(read_photo(self.path), area, guide)
                    self.finding = replace(self.finding, boxes=_boxes(birds))
            return self.finding
        finally:
            self.birds.set_result(birds_in(self.finding))


def examine(
    job: Job, finder: Finder, reader: Reader, threads: int | None = None
) -> Generator[Finding, None, None]:
    """In order, for each photo that is not searched yet, on every core or so many threads."""
    photos = [_Photo(job, name) for name in job.names]
    wanted = [photo for photo in photos if photo.is_wanted]
    if len(wanted) < len(photos) and all(photo.read(None, is_guided=True) is None for photo in wanted):
        yield from (photo.finding for photo in wanted)  # a damaged file is not worth its neighbours' decoding
        return
    strips = reader.learn(_samples(photos))
    needed = photos if job.is_guided else wanted
    with closing(
        map_ahead(lambda photo: (photo, photo.read(strips, job.is_guided)), needed, threads)
    ) as read:
        placed = islice((each for each in with_neighbours(read) if each[0].is_wanted), len(wanted))
        yield from map_ahead(lambda each: each[0].search(finder, each[1]), placed, threads)


def birds_in(finding: Finding) -> tuple[Box, ...]:
    """Those worth following, which one that counts only to keep its photo from being a blank is not."""
    return tuple(box for box, confidence, _ in finding.boxes if confidence > BIRD_THRESHOLD)


def _samples(photos: Sequence[_Photo]) -> Iterator[Views]:
    """Spread out, so that they show more digits, and both day and night."""
    for photo in photos[:: max(1, len(photos) // _STRIP_SAMPLES)][:_STRIP_SAMPLES]:
        with suppress(BadPhotoError):
            yield Views(read_photo(photo.path))


def _guide(neighbours: Neighbourhood[_Photo], area: Box) -> Guide:
    return Guide(
        neighbours.changes(area),
        # Photos are begun in order, so those waited for are always under way.
        lambda: neighbours.perches(lambda photo: photo.birds.result()),
        neighbours.is_first,
        neighbours.is_unsteady,
    )


def _boxes(birds: Sequence[Bird]) -> tuple[tuple[Box, float, float], ...]:
    return tuple(
        (bird.box.trimmed(5), round(float(bird.confidence), 4), round(float(bird.hummingbird), 4))
        for bird in sorted(birds, key=lambda bird: -bird.confidence)
    )
