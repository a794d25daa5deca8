"""Photos with the same bytes, as when a card is copied twice. Each keeps its row, and only one is counted."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from birdbell.survey.records import Photo


def with_originals_chosen(photos: Sequence[Photo], listed_folders: Collection[str] = ()) -> list[Photo]:
    """Of each photo and its copies, the one that counts is in a listed folder, or else has the shortest path.

    So `North` wins over `North copy`, `Copy of North` and `backup/North`.
    """
    chosen, copied = list(photos), {photo.copy_of for photo in photos} - {""}
    alike = defaultdict[str, list[int]](list)
    for place, photo in enumerate(photos if copied else ()):
        if (first := photo.copy_of or photo.file) in copied:
            alike[first].append(place)
    for places in alike.values():
        *_, original = min(
            (photo.folder not in listed_folders, len(photo.file), photo.file)
            for photo in map(photos.__getitem__, places)
        )
        for place in places:
            chosen[place] = replace(photos[place], copy_of="" if photos[place].file == original else original)
    return chosen
