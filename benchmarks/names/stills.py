"""Single photos, where no detector can run: CUB's crops at two sizes, and mammals on trail cameras."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.names.truth import SPECIES, TRAIL_MAMMALS, Case, Crop
from birdbell.photos.boxes import WHOLE_FRAME

SMALL_PX = 64


def still_cases(data: Path) -> Iterator[Case]:
    for path in sorted((data / "species").glob("*/*.jpg")):
        species = path.stem.rpartition("_")[0]
        kind = next((kind for ending, kind in SPECIES.items() if species.endswith(ending)), "")
        subject = path.stem if kind == "hummingbird" else species
        for source, side_px in (("species", None), (f"species, {SMALL_PX} px", SMALL_PX)):
            crop = Crop(str(path), WHOLE_FRAME, side_px)
            yield Case(source, subject, f"bird {kind}".strip(), [crop], crop)
    for name, (truth, box) in TRAIL_MAMMALS.items():
        crop = Crop(str(data / "trailcam" / name), box)
        yield Case("trail mammals", name, truth, [crop], crop)
