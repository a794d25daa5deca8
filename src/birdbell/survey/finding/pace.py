"""How long a search takes on this computer."""

import time
from collections.abc import Callable

import msgspec
import numpy as np
from PIL import Image

from birdbell.models.squares import SIDE_PX
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.crops import to_jpeg
from birdbell.photos.decode import decode_image
from birdbell.survey.finding.guided import for_first_photo
from birdbell.survey.finding.looks import CLOSE_SHARE
from birdbell.survey.finding.search import CLOSE_UP_SHRINK, Classifier, Detector
from birdbell.survey.finding.settings import FindingSettings
from birdbell.survey.finding.windows import tiles

_SAMPLE_PX = 1024
_SECOND_LOOKS_A_WINDOW = 0.5  # typical of trail-camera photos


class Seconds(msgspec.Struct, frozen=True):
    """What one photo takes on one core."""

    direct: float  # if the direct pass settles it
    tiled: float
    first: float = 0.0  # the tiles of a viewpoint's first photo
    decoding: float = 0.0
    close_up: float = 0.0
    judgement: float = 0.0

    def guided(self, looks: int, with_birds: int) -> float:
        looks += with_birds
        return self.decoding * bool(looks) + looks * self.close_up + with_birds * self.judgement


class Pace(msgspec.Struct, frozen=True):
    square_window_s: float
    judgement_s: float
    decoded_pixel_s: float

    def seconds_for(self, width: int, height: int, settings: FindingSettings) -> Seconds:
        second_look_s = self.judgement_s + self.square_window_s / CLOSE_UP_SHRINK**2
        extra_s = _SECOND_LOOKS_A_WINDOW * second_look_s if settings.second_look else 0.0

        def window_s(window: Box) -> float:
            shorter, longer = sorted((window.width * width, window.height * height))
            return self.square_window_s * shorter / longer + extra_s

        decoding_s = self.decoded_pixel_s * width * height
        direct_s = decoding_s + window_s(WHOLE_FRAME) + self.judgement_s
        tiled_s, first_s = (
            direct_s + sum(map(window_s, tiles(WHOLE_FRAME, (width, height), each)))
            for each in (settings, for_first_photo(settings))
        )
        close_up_s = self.square_window_s * CLOSE_SHARE**2 + extra_s / 2
        least_s = tiled_s if settings.both_passes else direct_s
        return Seconds(least_s, tiled_s, first_s, decoding_s, close_up_s, self.judgement_s)


def measure_pace(detector: Detector, classifier: Classifier, input_px: int) -> Pace:
    grain = Image.fromarray(
        np.random.default_rng(0).integers(120, 136, (_SAMPLE_PX, _SAMPLE_PX, 3), np.uint8)
    )
    window, crop, data = grain.resize((input_px // 2,) * 2), grain.resize((SIDE_PX, SIDE_PX)), to_jpeg(grain)
    return Pace(
        4 * _seconds(lambda: detector.detect([window])),
        _seconds(lambda: classifier.judge(crop)),
        _seconds(lambda: decode_image(data, _SAMPLE_PX)) / _SAMPLE_PX**2,
    )


def _seconds(work: Callable[[], object]) -> float:
    work()  # the first run also sets up memory
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
