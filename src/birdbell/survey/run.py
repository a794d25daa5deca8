"""A survey of a folder of cards, from the first look to the tables."""

import os
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import msgspec

from birdbell.errors import BirdbellError, SettingsError
from birdbell.photos.files import list_photos
from birdbell.progress import Progress, silently
from birdbell.survey import journal, manifest
from birdbell.survey.assembling import photos_from
from birdbell.survey.cameras import Listed
from birdbell.survey.cluster import Cluster
from birdbell.survey.deployments import deployed, find_deployments, read_deployments
from birdbell.survey.duplicates import events_in, with_duplicate_flags
from birdbell.survey.estimating import Estimate, estimate
from birdbell.survey.examining import Finder, Job, Reader, birds_in, examine
from birdbell.survey.finding.settings import BIRD_THRESHOLD
from birdbell.survey.folder import alone_in, naming_open_files
from birdbell.survey.megadetector import write_megadetector
from birdbell.survey.pictures import save_review_pictures
from birdbell.survey.planning import Plan, plan_for
from birdbell.survey.records import Photo
from birdbell.survey.recurring import with_recurring_flags
from birdbell.survey.settings import EVENT_WINDOW_S, HUMMINGBIRD_THRESHOLD, CountingSettings, SurveySettings
from birdbell.survey.stretches import Stretch
from birdbell.survey.tables.writing import PHOTOS, write_tables
from birdbell.survey.thresholds import with_thresholds
from birdbell.survey.tools import WEIGHTS, Tools
from birdbell.wording import printable

MOST_PHOTOS = 1_000_000
DEFAULT_COUNTING = CountingSettings(BIRD_THRESHOLD, HUMMINGBIRD_THRESHOLD, EVENT_WINDOW_S)


class Survey:
    """Building one checks the call and changes nothing; `run` does the work."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        out: str | os.PathLike[str],
        settings: SurveySettings | None = None,
        *,
        resume: bool = False,
        deployments: Path | None = None,
        finder: Finder | None = None,
        reader: Reader | None = None,
    ) -> None:
        self.root, self.out, self.settings = Path(folder).resolve(), Path(out), settings or SurveySettings()
        self.tools, self._resume = Tools(self.settings, finder, reader), resume
        self._earlier = self._earlier_run()
        self.counting = self.settings.counting.over(
            self._earlier.counting if self._earlier else DEFAULT_COUNTING
        )
        used_before = self._earlier.deployments if self._earlier else None
        self._table = deployments or find_deployments(self.out, used_before, self.root)
        self.deployments = read_deployments(self._table, self.counting.date_order) if self._table else []
        self.names, self.skipped = _photos_under(self.root, folder)
        self._findings = journal.load_findings(self.out)
        self._plan: Plan | None = None
        self.replaced: list[str] = []  # after `run`: files that held another photo in an earlier run

    def gone(self) -> list[str]:
        """Files of an earlier run that are not in the folder now."""
        here = set(map(printable, self.names))
        return [file for file in self._findings.files() if file not in here]

    def plan(self, progress: Progress = silently) -> Plan:
        self._plan = self._plan or plan_for(self.root, self.names, self._findings, progress)
        return self._plan

    def estimate(self, progress: Progress = silently) -> Estimate:
        spares_tiles = self._is_guided and not self.settings.finding.both_passes
        return estimate(self.root, self.plan(progress), self.tools.finder, spares_tiles, progress)

    def run(self, progress: Progress = silently, cluster: Cluster | None = None) -> list[Photo]:
        with naming_open_files("run again with --resume: no work is lost"), alone_in(self.out):
            plan = self.plan(progress)
            models = self._begin(plan)
            self._plan = None
            with journal.journal(self.out) as add:
                for finding in self._found(plan, models, progress, cluster):
                    self._keep(finding)
                    add(finding)
            journal.save_findings(self.out, self._findings)
            photos = self._write_results()
            (self.out / journal.PARTIAL).unlink()
            save_review_pictures(self.root, self.out, photos, progress)
        return photos

    @property
    def _is_guided(self) -> bool:
        return self.settings.finding.search == "guided"

    def _found(
        self, plan: Plan, models: Mapping[str, str], progress: Progress, cluster: Cluster | None
    ) -> Iterator[journal.Finding]:
        """Moved photos come first, so that the search knows their birds, and copies of new ones last."""
        waiting = []
        for twin in plan.twins:
            if known := self._findings.with_digest(twin.digest):
                yield _as_of(twin.photo, known)
            else:
                waiting.append(twin)
        jobs = map(self._job, plan.stretches)
        found = cluster.examine(jobs, self.tools, models) if cluster else self._examine_here(jobs)
        with closing(found):
            yield from progress(found, "Surveying", plan.to_search)
        for twin in waiting:
            yield _as_of(twin.photo, self._finding_of(twin.first.name))

    def _examine_here(self, jobs: Iterable[Job]) -> Generator[journal.Finding, None, None]:
        for job in jobs:
            yield from examine(job, self.tools.finder, self.tools.reader)

    def _job(self, stretch: Stretch) -> Job:
        done = (name for name in stretch.names if name not in stretch.to_search)
        searched = {name: birds_in(self._finding_of(name)) for name in done}
        return Job(str(self.root), stretch.names, searched, self._is_guided)

    def _finding_of(self, name: str) -> journal.Finding:
        finding = self._findings.of(printable(name))
        assert finding, "asked only of a photo that is done"
        return finding

    def _keep(self, finding: journal.Finding) -> None:
        if finding.error and not os.path.isdir(folder := self._folder_of(finding.file)):  # noqa: PTH112 - False for any fault of the drive
            advice = "Put the card back, and run again with --resume"
            raise BirdbellError(f"{folder} can no longer be read. {advice}")
        before = self._findings.of(finding.file)
        if before and not before.error and finding.digest not in ("", before.digest):
            self.replaced.append(finding.file)
        self._findings.add(finding)

    def _folder_of(self, file: str) -> Path:
        name = next((each for each in self.names if printable(each) == file), file) if "?" in file else file
        return (self.root / name).parent

    def _earlier_run(self) -> manifest.Manifest | None:
        earlier = manifest.read_manifest(self.out)
        if not earlier and any(
            (self.out / name).exists() for name in (PHOTOS, journal.FINISHED, journal.PARTIAL)
        ):
            raise SettingsError(f"{self.out} holds tables but no {manifest.FILE_NAME}: choose another --out")
        if earlier and not self._resume:
            raise SettingsError(f"{self.out} holds a survey already: add --resume, or choose another --out")
        if earlier:
            manifest.refuse_changes(
                "settings", earlier.detection, manifest.detection_of(self.settings, earlier)
            )
        return earlier

    def _begin(self, plan: Plan) -> dict[str, str]:
        if self._earlier_run() != self._earlier:
            raise BirdbellError(f"Another survey has written to {self.out} meanwhile: run this one again")
        models = (
            self._earlier.models if self._earlier and not plan.stretches else self.tools.finder.describe()
        )
        if self._earlier:
            weights = [{name: each.get(name) for name in WEIGHTS} for each in (self._earlier.models, models)]
            manifest.refuse_changes("models", *weights)
        elsewhere = self._table and self._table.resolve().parent != self.out.resolve()
        self._earlier = manifest.Manifest(
            format=manifest.FORMAT,
            birdbell=version("birdbell"),
            photos_folder=printable(str(self.root)),
            detection=manifest.detection_of(self.settings, self._earlier),
            models=models,
            counting=self.counting,
            skipped={printable(kind): number for kind, number in sorted(self.skipped.items())},
            photos=len(self.names),
            deployments=printable(str(self._table.resolve())) if self._table and elsewhere else None,
        )
        self._resume = True  # the folder now holds this survey
        manifest.write_manifest(self.out, self._earlier)
        journal.save_findings(self.out, self._findings)
        return models

    def _write_results(self) -> list[Photo]:
        window_s, threshold = self.counting.event_window_s or 0.0, self.counting.threshold or 0.0
        photos = photos_from(map(self._finding_of, self.names), self.root, self.counting.date_order)
        photos = deployed([with_thresholds(photo, self.counting) for photo in photos], self.deployments)
        photos = with_duplicate_flags(with_recurring_flags(photos), window_s)
        write_tables(self.out, photos, events_in(photos, window_s))
        write_megadetector(self.out / "megadetector.json", photos, self.settings.finding.detector, threshold)
        return photos


def _photos_under(root: Path, given: object) -> tuple[list[str], Counter[str]]:
    listing = list_photos(root)
    names = [path.relative_to(root).as_posix() for path in listing.photos]
    if not 0 < len(names) <= MOST_PHOTOS:
        raise BirdbellError(f"{given} holds {len(names):,} photos; a survey takes 1 to {MOST_PHOTOS:,}")
    if len(set(map(printable, names))) < len(names):
        raise BirdbellError(f"Some file names in {given} differ only in bytes that are not text: rename them")
    return names, listing.skipped


def _as_of(photo: Listed, finding: journal.Finding) -> journal.Finding:
    return msgspec.structs.replace(finding, file=photo.file, size=photo.size, modified=photo.modified)
