"""A fixed camera's 42 MP card: cut-out birds on enlarged real footage, with clouds, shake and grain."""

import random
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import msgspec
import numpy as np
from PIL import ExifTags, Image

from benchmarks.survey_detection import LARGEST, shared_data
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.crops import view

BACKDROPS = ("ground", "forest", "trees")
SIZES_PX = (60, 100, 200)
TRUTH = "truth.json"
Truth = dict[str, list[tuple[int, Box]]]  # by file: each bird's longer side, and its box


def staged_card(folder: Path, backdrop: str, seed: int, photos: int, with_birds: int) -> Truth:
    """Each photo with birds has one of each size. A card that is there already is kept."""
    if (folder / TRUTH).exists():
        return msgspec.json.decode((folder / TRUTH).read_bytes(), type=Truth)
    folder.mkdir(parents=True, exist_ok=True)
    chance, plates, truth = random.Random(seed), _plates(backdrop), Truth()
    cutouts = sorted((shared_data() / "cutouts/birds").glob("*.png"))
    visited = set(chance.sample(range(photos), with_birds))
    grain = np.random.default_rng(seed).normal(8, 3, (LARGEST[1] + 256, LARGEST[0] + 256)).clip(0, 16)
    grain = cv2.cvtColor(grain.astype(np.uint8), cv2.COLOR_GRAY2RGB)
    for number in range(photos):
        pixels, name = _enlarged(_clouded(plates[number % len(plates)], chance), chance), f"{number:05}.jpg"
        sizes = SIZES_PX if number in visited else ()
        truth[name] = [(size, _paste(pixels, chance.choice(cutouts), size, chance)) for size in sizes]
        left, top = chance.randrange(256), chance.randrange(256)
        pixels = cv2.add(pixels, grain[top : top + LARGEST[1], left : left + LARGEST[0]])
        _save(pixels, folder / name, number)
    (folder / TRUTH).write_bytes(msgspec.json.encode(truth))
    return truth


def small_cards(folder: Path, photos: int, cameras: int = 10) -> Path:
    """Blanks of 128 x 96, each with other grain."""
    if not folder.exists():
        chance = np.random.default_rng(0)
        ground = cv2.resize(chance.integers(60, 180, (24, 32, 3), np.uint8), (128, 96))
        for number in range(photos):
            path = folder / f"Camera {number % cameras}/DCIM/100RECNX/RCNX{number // cameras:04}.JPG"
            path.parent.mkdir(parents=True, exist_ok=True)
            _save(ground + chance.integers(0, 6, (96, 128, 1), np.uint8), path, number)
    return folder


def _save(pixels: np.ndarray, path: Path, number: int) -> None:
    exif, taken_at = Image.Exif(), datetime(2026, 6, 14, 7) + timedelta(seconds=10 * number)
    exif[ExifTags.Base.DateTime] = f"{taken_at:%Y:%m:%d %H:%M:%S}"
    Image.fromarray(pixels).save(path, quality=90, exif=exif)


def _plates(backdrop: str) -> list[np.ndarray]:
    """The ground is one still photo. The forest's leaves stir, and the trees toss in a strong wind."""
    if backdrop == "ground":
        photo = Image.open(shared_data() / "trailcam/beach/CCAM6_D1_23.jpg")
        return [np.asarray(photo.crop(Box(0.2, 0.34, 0.8, 0.94).in_pixels(*photo.size)))]
    if backdrop == "forest":
        paths = sorted((shared_data() / "footage/forest").glob("*.jpg"))[14:]  # the bird has left
        return [np.asarray(Image.open(path))[:690] for path in paths]
    video, frames = cv2.VideoCapture(str(shared_data() / "footage/trees/trees.mp4")), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame[..., ::-1])
    return frames[::15]


def _clouded(plate: np.ndarray, chance: random.Random) -> np.ndarray:
    shade = np.array([[chance.uniform(0.85, 1.0) for _ in range(4)] for _ in range(3)], np.float32)
    light = chance.uniform(0.85, 1.15) * cv2.resize(shade, plate.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return (plate * light[..., None]).clip(0, 255).astype(np.uint8)


def _enlarged(plate: np.ndarray, chance: random.Random, shake_px: int = 6) -> np.ndarray:
    large = cv2.resize(plate, [side + shake_px for side in LARGEST], interpolation=cv2.INTER_CUBIC)
    left, top = chance.randrange(shake_px), chance.randrange(shake_px)
    return large[top : top + LARGEST[1], left : left + LARGEST[0]]


def _paste(pixels: np.ndarray, cutout: Path, size_px: int, chance: random.Random) -> Box:
    bird = np.asarray(view(Image.open(cutout).convert("RGBA"), WHOLE_FRAME, size_px))
    height, width = bird.shape[:2]
    left, top = chance.randrange(LARGEST[0] - width), chance.randrange(LARGEST[1] - height)
    place, cover = pixels[top : top + height, left : left + width], bird[..., 3:] / 255
    place[:] = cover * bird[..., :3] + (1 - cover) * place
    return Box.from_pixels(left, top, width, height, LARGEST)
