"""Generated cards, and stand-in models that go by colour: red is a hummingbird, blue another bird."""

import csv
import os
import signal
import sys
from datetime import datetime, timedelta

import cv2
import numpy as np

from birdbell.photos.boxes import Box
from birdbell.photos.decode import decode
from birdbell.survey.finding.pace import Seconds
from birdbell.survey.finding.records import Bird
from birdbell.survey.run import Survey
from birdbell.survey.strip.reading import Reading
from tests.pictures import jpeg, scene

JUNE = datetime(2026, 6, 14, 7)
COLOURS = {"h": (255, 0, 0), "o": (0, 0, 255), "f": (255, 0, 255)}
SCORES = {"h": (0.9, 0.8), "o": (0.7, 0.1), "f": (0.1, 0.6)}  # f is faint


def put(root, file, shows="", second=0, start=JUNE):
    """One square for each letter of `shows`."""
    pixels = scene(160, 120, seed=sum(file.encode()) + second)
    for place, letter in enumerate(shows):
        pixels[40:72, 16 + 48 * place : 48 + 48 * place] = COLOURS[letter]
    (path := root / file).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jpeg(pixels, taken_at=start and start + timedelta(seconds=second)))
    return path


def two_cameras(root):
    for number, (shows, second) in enumerate(
        [("h", 0), ("hh", 10), ("ho", 19), ("", 30), ("f", 40), ("o", 90_005)]
    ):
        put(root, f"North/DCIM/100RECNX/IMG_{number:04}.JPG", shows, second)
    put(root, "=South, 2/IMG_0001.JPG", "h", 5)
    put(root, "=South, 2/IMG_0002.JPG", "", 3 * 86_400)
    (root / "=South, 2/IMG_0003.JPG").write_text("not a photo")
    return root


class ColourFinder:
    def __init__(self, weights="1"):
        self.searched, self.weights = 0, weights

    def find(self, data, area, guide=None):
        self.searched += 1
        pixels, birds = decode(data, 160).pixels.astype(int), []
        for letter, colour in COLOURS.items():
            mask = (np.abs(pixels - colour).max(axis=2) < 60).astype(np.uint8)
            for *rectangle, size in cv2.connectedComponentsWithStats(mask)[2][1:]:
                birds += [Bird(Box.from_pixels(*rectangle, (160, 120)), *SCORES[letter])] * int(size > 200)
        return birds

    def seconds_for(self, width, height):
        return Seconds(direct=1.0, tiled=30.0)

    def describe(self):
        return {"detector": f"colour {self.weights}", "classifier": "colour"}


class NoStrip:
    def learn(self, samples):
        return self

    def read(self, photo):
        return Reading(temperature_c=-1.5)


def survey(root, out, settings=None, finder=None, **options):
    return Survey(root, out, settings, finder=finder or ColourFinder(), reader=NoStrip(), **options)


def before_photo(number, happen):
    """Progress, with something happening before that photo's finding is kept."""

    def progress(items, what, *_):
        for place, item in enumerate(items, 1):
            if (what, place) == ("Surveying", number):
                happen()
            yield item

    return progress


def interrupt():
    raise KeyboardInterrupt


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    root, out, number = sys.argv[1:]
    survey(root, out).run(before_photo(int(number), lambda: os.kill(os.getpid(), signal.SIGKILL)))
