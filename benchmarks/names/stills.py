"""Single photos, where no detector can run: CUB's crops, whole and spoiled, and mammals on trail cameras."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageEnhance

from benchmarks.names.truth import SPECIES, TRAIL_MAMMALS, Case, Crop
from birdbell.photos.boxes import WHOLE_FRAME

SMALL_PX = 64
FLAWS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "blurred": lambda image: Image.fromarray(cv2.blur(np.asarray(image), (SMALL_PX // 10, 1))),
    "dark": lambda image: ImageEnhance.Color(image).enhance(0.3).point(lambda level: level**2 // 400),
}


def still_cases(data: Path) -> Iterator[Case]:
    for path in sorted((data / "species").glob("*/*.jpg")):
        species = path.stem.rpartition("_")[0]
        kind = next((kind for ending, kind in SPECIES.items() if species.endswith(ending)), "")
        subject, whole = path.stem if kind == "hummingbird" else species, Crop(str(path), WHOLE_FRAME)
        crops = {"species": whole, f"species, {SMALL_PX} px": whole._replace(side_px=SMALL_PX)}
        crops |= {f"species, {flaw}": whole._replace(side_px=SMALL_PX, flaw=flaw) for flaw in FLAWS}
        for source, crop in crops.items():
            yield Case(source, subject, f"bird {kind}".strip(), [crop], crop)
    for name, (truth, box) in TRAIL_MAMMALS.items():
        crop = Crop(str(data / "trailcam" / name), box)
        yield Case("trail mammals", name, truth, [crop], crop)


def photo_of(crop: Crop) -> bytes:
    if not crop.side_px:
        return Path(crop.photo).read_bytes()
    with Image.open(crop.photo) as image:
        image.thumbnail((crop.side_px, crop.side_px))
        spoiled = FLAWS[crop.flaw](image.convert("RGB")) if crop.flaw else image
        spoiled.save(reduced := io.BytesIO(), "JPEG", quality=85)
    return reduced.getvalue()
