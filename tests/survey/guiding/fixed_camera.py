"""A fixed camera's card, and the real search over stand-in models. Its birds escape the direct pass."""

import os
import signal
from datetime import timedelta

import cv2
import numpy as np
from msgspec.structs import replace

from birdbell.survey.finding.classifier import Judgement
from birdbell.survey.finding.guided import search_guided
from birdbell.survey.finding.pace import Pace
from birdbell.survey.finding.search import Search
from birdbell.survey.finding.settings import FindingSettings
from birdbell.survey.settings import SurveySettings
from tests.pictures import jpeg
from tests.survey.cards import JUNE, survey
from tests.survey.finding.stand_ins import RED, ColourDetector

SIZE, BIRD_PX, TILE_PX = (640, 384), 18, 320
SETTINGS = FindingSettings(input_px=TILE_PX)


def ground(view=0, size=SIZE):
    coarse = np.random.default_rng(view).integers(50, 120, (size[1] // 8, size[0] // 8, 3), np.uint8)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def shot(number, birds=(), view=0, light=1.0, shift_px=0, bird_px=BIRD_PX, size=SIZE):
    pixels = np.roll(ground(view, size), shift_px, axis=1)
    noise = np.random.default_rng(number).integers(0, 4, (*size[::-1], 1), np.uint8)
    pixels = cv2.convertScaleAbs(pixels + noise, alpha=light)
    for left, top in birds:
        pixels[top : top + bird_px, left : left + bird_px] = RED
    return jpeg(pixels, taken_at=JUNE + timedelta(seconds=number))


def card(folder, photos, birds=None, **by_number):
    """`birds` has each photo's birds by its number. Other options of `shot` are functions of the number."""
    folder.mkdir(parents=True)
    for number in range(photos):
        options = {name: value(number) for name, value in by_number.items()}
        (folder / f"{number}.jpg").write_bytes(shot(number, (birds or {}).get(number, ()), **options))
    return folder


class RedDetector(ColourDetector):
    confidence_in_close_up = 0.9

    def detect_one(self, picture):
        bird = self.confidence if max(picture.size) == TILE_PX else self.confidence_in_close_up
        return [replace(each, bird=bird, creature=bird) for each in super().detect_one(picture)]


class RedClassifier:
    def __init__(self, recognised):
        self.recognised = recognised

    def judge(self, crop):
        return Judgement(self.recognised * bool((np.asarray(crop)[..., 0] > 160).any()), 0.25)


class StandInFinder:
    def __init__(self, recognised=0.9, fatal=None):
        """The first process to find the file `fatal` removes it, and is killed after a few photos."""
        self.detector, self.classifier = RedDetector(), RedClassifier(recognised)
        self.unguided, self.first, self.searched, self.fatal = 0, 0, 0, fatal

    def find(self, data, area, guide=None):
        self.searched += 1
        self.unguided += not guide
        self.first += bool(guide and guide.is_first)
        if self.fatal and self.searched == 4 and os.path.exists(self.fatal):  # noqa: PTH110
            self.fatal.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        search = Search(data, area, self.detector, self.classifier, SETTINGS)
        return search_guided(search, guide) if guide else search.run()

    def seconds_for(self, width, height):
        return Pace(1.0, 0.1, 0.0).seconds_for(width, height, SETTINGS)

    def describe(self):
        return {"detector": "colour", "classifier": "fixed"}


def guided(root, out, finder=None, search="guided", **options):
    settings = SurveySettings(finding=FindingSettings(search=search))
    return survey(root, out, settings, finder or StandInFinder(), **options)


def birds_by_number(photos):
    return {int(photo.file.split("/")[-1][:-4]): len(photo.birds) for photo in photos if photo.birds}
