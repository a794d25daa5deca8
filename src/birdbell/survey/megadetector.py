"""The survey in MegaDetector's batch format, version 1.6, which Timelapse opens."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from birdbell.outputs import replacing
from birdbell.survey.records import Bird, Photo

ANIMAL, HUMMINGBIRD, OTHER_BIRD = "1", "1", "2"


def write_megadetector(path: Path, photos: Sequence[Photo], detector: str, threshold: float) -> None:
    """Faint boxes are included, since Timelapse has a threshold of its own."""
    document = {
        "info": {
            "format_version": "1.6",
            "detector": detector,
            "detector_metadata": {"typical_detection_threshold": threshold},
        },
        "detection_categories": {ANIMAL: "animal", "2": "person", "3": "vehicle"},
        "classification_categories": {HUMMINGBIRD: "hummingbird", OTHER_BIRD: "other bird"},
        "images": [],
    }
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(msgspec.json.encode(document).removesuffix(b"]}"))
        for place, photo in enumerate(photos):
            file.write(b"," * (place > 0) + msgspec.json.encode(_image(photo)))
        file.write(b"]}")


def _image(photo: Photo) -> dict[str, object]:
    if photo.error is not None:
        return {"file": photo.file, "failure": photo.error, "detections": None}
    return {"file": photo.file, "detections": [_detection(bird) for bird in (*photo.birds, *photo.faint)]}


def _detection(bird: Bird) -> dict[str, object]:
    assert bird.box is not None and bird.hummingbird is not None, "only the detector's birds are exported"  # noqa: PT018
    classes = [(HUMMINGBIRD, bird.hummingbird), (OTHER_BIRD, round(1 - bird.hummingbird, 4))]
    return {
        "category": ANIMAL,
        "conf": bird.confidence,
        "bbox": [bird.box.x1, bird.box.y1, round(bird.box.width, 6), round(bird.box.height, 6)],
        "classifications": sorted(classes, key=lambda each: -each[1]),
    }
