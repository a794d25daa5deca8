"""A detector that goes by colour, with a real one's blind spot: it misses what is shown too small."""

import cv2
import numpy as np

from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.survey.finding.classifier import Judgement
from birdbell.survey.finding.records import Sighting
from birdbell.survey.finding.search import Search
from birdbell.survey.finding.settings import FindingSettings
from tests.pictures import jpeg

RED, BLUE, GROUND = (220, 30, 30), (30, 30, 220), (90, 130, 80)


class ColourDetector:
    """Red is a bird. Blue is some other animal, until it fills `blue_is_bird_from` of the picture."""

    batch = 3

    def __init__(self, confidence=0.9, blue_is_bird_from=2.0):
        self.confidence, self.blue_is_bird_from = confidence, blue_is_bird_from
        self.shown = []

    def detect(self, pictures):
        assert len({picture.size for picture in pictures}) == 1
        return [self.detect_one(picture) for picture in pictures]

    def detect_one(self, picture):
        self.shown.append(picture.size)
        sightings = [Sighting(box, self.confidence, self.confidence) for box in _blobs(picture, 0)]
        for box in _blobs(picture, 2):
            sightings.append(Sighting(box, 0.8 if box.width >= self.blue_is_bird_from else 0.0, 0.9))
        return sightings


class FixedClassifier:
    def __init__(self, bird=0.0, hummingbird=0.25):
        self.judgement, self.crops = Judgement(bird, hummingbird), []

    def judge(self, crop):
        self.crops.append(crop)
        return self.judgement


def _blobs(picture, channel):
    mask = (np.asarray(picture)[..., channel] > 160).astype(np.uint8)
    stats = cv2.connectedComponentsWithStats(mask)[2][1:, :4].tolist()
    return [Box.from_pixels(*each, picture.size) for each in stats if min(each[2:]) >= 12]


def painted(size, *birds, colour=RED):
    """Each bird is left, top, right and bottom in pixels."""
    pixels = np.full((size[1], size[0], 3), GROUND, np.uint8)
    for left, top, right, bottom in birds:
        pixels[top:bottom, left:right] = colour
    return pixels


def search(photo, detector=None, classifier=None, area=WHOLE_FRAME, **settings):
    data = photo if isinstance(photo, bytes) else jpeg(photo)
    models = detector or ColourDetector(), classifier or FixedClassifier()
    return Search(data, area, *models, FindingSettings(**settings)).run()
