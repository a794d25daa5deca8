"""Download kept photos, and write the visits and the photos as CSV."""

import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, cast

from birdbell.live.audience import household_in
from birdbell.live.ledger import judgements_of
from birdbell.live.photo_keys import digest_of, name_of
from birdbell.live.records import Camera, Judgement, Kept, Sighting, whole_of
from birdbell.spreadsheets import write_csv
from birdbell.stack.kept import Days, kept_photos, unjudged_photos
from birdbell.stack.placing import find_copy, place, safe_name, safe_part
from birdbell.stack.survey_tables import bird_in, error_of, write_survey
from birdbell.storage.s3 import S3Objects
from birdbell.storage.store import Store
from birdbell.survey.records import Photo

DOWNLOADS_AT_ONCE = 6
VISIT_COLUMNS = (
    "camera",
    "visit",
    "began",
    "ended",
    "duration_s",
    "photos",
    "animal",
    "best_name",
    "best_file",
    "kind",
)
FILE_COLUMNS = ("camera", "taken", "name", "file", "reduced", "status", "reason", "visit")


class Fetched(NamedTuple):
    kept: Kept
    path: Path | None = None  # None if the bucket no longer has it
    downloaded: bool = False
    reduced: bool = False


class Export:
    def __init__(self, store: Store, cameras: Sequence[Camera], days: Days, out: Path) -> None:
        self._out, self._reads = out, store.read()
        self._objects = cast(S3Objects, store.objects)
        self._household = household_in(self._reads)
        self._cameras = {camera.id: camera for camera in cameras}
        self._placing = threading.Lock()
        self.visits = sorted(
            (
                sighting
                for camera in cameras
                for sighting in days.records(self._reads, Sighting, camera)
                if not sighting.merged_into
            ),
            key=lambda each: each.visit.first_at,
        )
        # In this order, so that a photo that is judged meanwhile is in one of the lists.
        photos = [
            *unjudged_photos(store, cameras, days),
            *kept_photos(self._reads, cameras, days),
            *self._best_shots(),
        ]
        self.photos = sorted({each.photo: each for each in photos}.values(), key=_in_order)

    def fetch(self) -> Iterator[Fetched]:
        """In the order they were taken. A photo that is already here is not downloaded."""
        pool = ThreadPoolExecutor(DOWNLOADS_AT_ONCE)
        try:
            yield from pool.map(self._fetch, self.photos)
        finally:
            pool.shutdown(cancel_futures=True)

    def write_tables(self, fetched: Sequence[Fetched]) -> tuple[list[Path], list[Path]]:
        """The export's own tables, and those of the survey's that were moved aside for having been edited."""
        files = {each.kept.photo: self._relative(each.path) for each in fetched}
        self._reads.prefetch(
            Judgement.key_of(each.kept.camera, digest_of(each.kept.photo)) for each in fetched
        )
        own = [
            self._write("visits.csv", VISIT_COLUMNS, (self._visit_row(each, files) for each in self.visits)),
            self._write("files.csv", FILE_COLUMNS, map(self._file_row, fetched)),
        ]
        return own, write_survey(self._out, list(self._survey_photos(fetched)))

    def _best_shots(self) -> Iterator[Kept]:
        """A visit that ran past midnight may have its best shot outside the range."""
        shots = [Kept(each.camera, each.visit.best.photo, each.visit.best.at) for each in self.visits]
        self._reads.prefetch(Kept.key_of(*shot.address) for shot in shots)
        return filter(None, (self._reads.get(Kept, *shot.address) for shot in shots))

    def _fetch(self, kept: Kept) -> Fetched:
        path = self._path_of(kept)
        if not (head := self._objects.head(kept.photo)):
            return Fetched(kept)
        reduced = head["Metadata"].get("reduced") == "1"
        if copy := find_copy(path, head["ContentLength"], head["ETag"].strip('"')):
            return Fetched(kept, copy, False, reduced)
        data = self._objects.client.get_object(Bucket=self._objects.bucket, Key=kept.photo)["Body"].read()
        with self._placing:
            path = place(path, data)
        os.utime(path, (kept.at, kept.at))
        return Fetched(kept, path, True, reduced)

    def _visit_row(self, sighting: Sighting, files: dict[str, str]) -> Sequence[object]:
        visit = sighting.visit
        return (
            self._cameras[sighting.camera].name,
            visit.id,
            self._moment(visit.first_at),
            self._moment(visit.last_at),
            round(visit.last_at - visit.first_at),
            visit.photos,
            _yes_or_no(not sighting.dismissed),
            name_of(visit.best.photo),
            files.get(visit.best.photo, ""),
            sighting.name.text if sighting.name else "",
        )

    def _file_row(self, fetched: Fetched) -> Sequence[object]:
        kept = fetched.kept
        judgement, sighting = self._verdict_of(kept)
        return (
            self._cameras[kept.camera].name,
            self._moment(kept.at),
            name_of(kept.photo),
            self._relative(fetched.path),
            _yes_or_no(fetched.reduced) if fetched.path else "",
            *((judgement.status, judgement.reason) if judgement else ("failed", error_of(None))),
            sighting.visit.id if sighting else "",
        )

    def _survey_photos(self, fetched: Sequence[Fetched]) -> Iterator[Photo]:
        """A visit whose photos have been pruned is still counted, by the one that opened it."""
        paths, opened = {each.kept: each.path for each in fetched}, defaultdict[Kept, list[Sighting]](list)
        for each in sorted(self.visits, key=lambda each: -each.number):
            opened[Kept(each.camera, each.visit.opening.photo, each.visit.opening.at)].append(each)
        for kept in sorted({*paths, *opened}, key=_in_order):
            judgement, joined = self._verdict_of(kept)
            if judgement and judgement.status == "warming":
                continue  # neither blank nor failed, which is all that those tables know
            present = [each for each in opened.get(kept) or filter(None, [joined]) if each.counts]
            camera, path = self._cameras[kept.camera].name, paths.get(kept)
            gone = self._path_of(kept)
            yield Photo(
                self._relative(path or gone.with_stem(f"{gone.stem} (deleted {digest_of(kept.photo)[:6]})")),
                safe_part(camera),
                camera,
                self._household.local(kept.at).replace(tzinfo=None, microsecond=0, fold=0),
                time_source="upload",
                error=None if present else error_of(judgement),
                birds=tuple(bird_in(kept.photo, each, judgement) for each in present),
                visit=present[0].number if present else None,
            )

    def _verdict_of(self, kept: Kept) -> tuple[Judgement | None, Sighting | None]:
        (judgement,) = judgements_of(self._reads, kept.camera, [kept.photo])
        visit = judgement.visit if judgement else None
        return judgement, whole_of(self._reads, kept.camera, visit) if visit else None

    def _path_of(self, kept: Kept) -> Path:
        day = f"{self._household.local(kept.at):%Y-%m-%d}"
        return self._out / safe_part(self._cameras[kept.camera].name) / day / safe_name(name_of(kept.photo))

    def _write(self, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
        with tempfile.TemporaryDirectory() as scratch:
            write_csv(table := Path(scratch, name), columns, rows)
            return place(self._out / name, table.read_bytes())

    def _relative(self, path: Path | None) -> str:
        return path.relative_to(self._out).as_posix() if path else ""

    def _moment(self, at: float) -> str:
        return self._household.local(at).isoformat(timespec="seconds")


def _in_order(kept: Kept) -> tuple[float, str]:
    return kept.at, kept.photo


def _yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"
