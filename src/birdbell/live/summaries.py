"""Counting visits over a span of time, for contact sheets."""

from collections.abc import Mapping, Sequence
from itertools import islice

from birdbell.alerts import captions
from birdbell.live.outbox import Sheet
from birdbell.live.records import Sighting, sortable
from birdbell.storage.store import Transaction

MOST_TILES = 25


def visits_between(transaction: Transaction, camera: str, begin: float, end: float) -> list[Sighting]:
    """The visits that count and were opened from `begin` up to, but not at, `end`."""
    found = transaction.query(Sighting, camera, first=sortable(begin), last=sortable(end))
    return [sighting for sighting in found if sighting.counts]


def visits_numbered(transaction: Transaction, camera: str, after: int, last: int) -> list[Sighting]:
    """The visits that count, by the order in which they were opened, however old their photos are."""
    newest_first = transaction.query(Sighting, camera, backwards=True)
    found = islice((each for each in newest_first if after < each.number <= last), max(0, last - after))
    return [sighting for sighting in found if sighting.counts]


def sheet_of(html: str, sightings: Sequence[Sighting], ring: bool = False) -> Sheet:
    """The best shots, in time order."""
    best = sorted(sightings, key=lambda each: -each.visit.best.quality)[:MOST_TILES]
    if len(best) < len(sightings):
        html += f"\nThe sheet shows the best {len(best)}."
    return Sheet(
        html, tuple(each.address for each in sorted(best, key=lambda each: each.visit.first_at)), ring
    )


def tally_sheet(heading: str, visits: Mapping[str, Sequence[Sighting]]) -> Sheet:
    """`visits` is by the camera's name."""
    sightings = [sighting for found in visits.values() for sighting in found]
    counts = {name: len(found) for name, found in visits.items()}
    return sheet_of(captions.tally(heading, counts, (each.name for each in sightings)), sightings)
