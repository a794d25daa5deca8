"""What is left to do: which photos need searching, and which have the same bytes as another."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from birdbell.errors import BadPhotoError
from birdbell.photos.files import read_photo
from birdbell.progress import Progress
from birdbell.survey.cameras import CameraSummary, Listed, listed, summarise
from birdbell.survey.journal import Finding, Findings, digest_of
from birdbell.survey.stretches import Stretch, stretches_of


class Twin(msgspec.Struct, frozen=True, gc=False):
    """A photo that was only moved or copied, and so is not searched."""

    photo: Listed
    digest: str
    first: Listed  # the one with these bytes that is in a stretch, which may be itself


class Plan(msgspec.Struct, frozen=True):
    cameras: list[CameraSummary]
    stretches: list[Stretch]  # those with photos to search
    twins: list[Twin]

    @property
    def to_search(self) -> int:
        return sum(len(stretch.to_search) for stretch in self.stretches)


def plan_for(root: Path, names: Sequence[str], findings: Findings, progress: Progress) -> Plan:
    photos = [listed(root, name) for name in progress(names, "Reading headers")]
    # Only photos of one size and moment can be copies, so few are read through.
    alike = Counter(hash((photo.size, photo.taken_at)) for photo in photos)
    first_with: dict[str, Listed] = {}
    originals, twins, left = list[Listed](), list[Twin](), set[str]()
    # Of several copies, the one with the most neighbours is searched, not one in a folder of favourites.
    company = Counter(photo.camera for photo in photos)
    for photo in progress(sorted(photos, key=lambda each: -company[each.camera]), "Looking for copies"):
        finding = findings.of(photo.file)
        # A failure is always tried again: the card may only have been loose.
        done = finding if finding and not finding.error and _is_unchanged(photo, finding) else None
        is_alike = alike[hash((photo.size, photo.taken_at))] > 1 or (
            not done and findings.has_size(photo.size)
        )
        digest = "" if not is_alike else done.digest if done else _digest(root / photo.name)
        first = first_with.setdefault(digest, photo) if digest else photo
        if first is photo:
            originals.append(photo)
        if not done and (first is not photo or (digest and findings.with_digest(digest))):
            twins.append(Twin(photo, digest, first))
        elif not done:
            left.add(photo.name)
    stretches = [
        msgspec.structs.replace(stretch, to_search=names_left)
        for stretch in stretches_of(originals)
        if (names_left := tuple(name for name in stretch.names if name in left))
    ]
    return Plan(summarise(photos), stretches, twins)


def _is_unchanged(photo: Listed, finding: Finding) -> bool:
    return (finding.size, finding.modified) == (photo.size, photo.modified)


def _digest(path: Path) -> str:
    try:
        return digest_of(read_photo(path))
    except BadPhotoError:
        return ""  # searching it will record the cause
