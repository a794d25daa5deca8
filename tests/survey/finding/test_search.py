import numpy as np
import pytest

from birdbell.errors import BadPhotoError
from birdbell.photos import views
from birdbell.photos.boxes import Box
from birdbell.survey.finding.pace import Pace
from birdbell.survey.finding.search import DOUBTED
from birdbell.survey.finding.settings import BIRD_THRESHOLD, FindingSettings
from tests.pictures import jpeg, scene
from tests.survey.finding.stand_ins import BLUE, ColourDetector, FixedClassifier, painted, search

SIZE = (4352, 2304)  # four tiles by two, 1024 px apart
SMALL_ON_A_SEAM, LARGER_THAN_A_TILE = (1250, 1000, 1310, 1060), (2000, 300, 3900, 2000)
SMALL_PHOTO, PLAIN_BIRD = (960, 640), (100, 200, 260, 300)


def assert_boxes(birds, size, *expected):
    found = sorted(bird.box.in_pixels(*size) for bird in birds)
    assert np.array(found) == pytest.approx(np.array(sorted(expected)), abs=size[0] / 400)


def test_a_small_bird_on_a_seam_beside_one_larger_than_a_tile_gives_exactly_two_boxes():
    birds = search(painted(SIZE, SMALL_ON_A_SEAM, LARGER_THAN_A_TILE), both_passes=True)

    assert_boxes(birds, SIZE, SMALL_ON_A_SEAM, LARGER_THAN_A_TILE)


def test_tiles_find_a_bird_too_small_for_the_direct_pass_unless_they_are_off():
    photo = jpeg(painted(SIZE, SMALL_ON_A_SEAM))

    assert_boxes(search(photo), SIZE, SMALL_ON_A_SEAM)
    assert search(photo, slice_size="off") == []


@pytest.mark.parametrize(("confidence", "tiled"), [(BIRD_THRESHOLD, False), (BIRD_THRESHOLD - 0.01, True)])
def test_only_a_box_that_counts_as_a_bird_spares_the_tiles(confidence, tiled):
    detector = ColourDetector(confidence)

    (bird,) = search(painted(SMALL_PHOTO, PLAIN_BIRD), detector, second_look=False)

    assert (len(detector.shown) > 1) == tiled
    assert (bird.confidence, bird.hummingbird) == (confidence, 0.25)


def test_boxes_under_the_lowest_confidence_are_not_recorded():
    assert search(painted(SMALL_PHOTO, PLAIN_BIRD), ColourDetector(0.1), min_confidence=0.2) == []


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_every_orientation_gives_the_same_box(orientation, turns):
    stored = np.rot90(painted(SMALL_PHOTO, PLAIN_BIRD), turns)

    assert_boxes(search(jpeg(stored, orientation=orientation), both_passes=True), SMALL_PHOTO, PLAIN_BIRD)


def test_the_strip_is_not_searched_and_boxes_stay_in_fractions_of_the_whole_frame():
    photo = painted(SMALL_PHOTO, PLAIN_BIRD, (400, 0, 500, 60), (400, 580, 500, 640))

    assert_boxes(search(photo, area=Box(0, 0.1, 1, 0.9), both_passes=True), SMALL_PHOTO, PLAIN_BIRD)


@pytest.mark.parametrize(
    ("detector", "classifier", "confidences"),
    [
        (ColourDetector(), FixedClassifier(bird=0.7), [0.63]),
        (ColourDetector(blue_is_bird_from=0.4), FixedClassifier(), [0.8]),
        (ColourDetector(), FixedClassifier(bird=0.01), []),
    ],
    ids=["by the classifier", "by a close-up", "by neither"],
)
def test_a_second_look_recovers_a_bird_taken_for_another_animal(detector, classifier, confidences):
    birds = search(painted(SMALL_PHOTO, PLAIN_BIRD, colour=BLUE), detector, classifier, slice_size="off")

    assert [bird.confidence for bird in birds] == pytest.approx(confidences)


def test_the_classifier_cannot_overrule_the_detector():
    (bird,) = search(painted(SMALL_PHOTO, PLAIN_BIRD), ColourDetector(0.4), FixedClassifier(bird=0.0))

    assert bird.confidence == 0.4


class BlindCloseUp(ColourDetector):
    def detect_one(self, picture):
        return super().detect_one(picture) if max(picture.size) == 640 else []


@pytest.mark.parametrize(
    ("bird", "detector", "recognised", "confidence"),
    [
        ((100, 100, 114, 114), BlindCloseUp(), 0.0, BIRD_THRESHOLD),
        ((100, 100, 114, 114), BlindCloseUp(), 0.2, 0.9),
        ((100, 100, 114, 114), ColourDetector(), 0.0, 0.9),
        (PLAIN_BIRD, BlindCloseUp(), 0.0, BIRD_THRESHOLD),
    ],
    ids=["neither sees it", "the classifier does", "the close-up does", "neither, in the direct pass"],
)
def test_a_box_is_doubted_only_if_nothing_else_sees_a_bird(bird, detector, recognised, confidence):
    (found,) = search(painted(SMALL_PHOTO, bird), detector, FixedClassifier(recognised), both_passes=True)

    assert found.confidence == confidence


def test_of_several_doubted_boxes_only_one_still_counts_as_a_bird():
    birds = search(painted(SMALL_PHOTO, (100, 100, 114, 114), (700, 500, 714, 514)), BlindCloseUp())

    assert [bird.confidence for bird in birds] == [BIRD_THRESHOLD, DOUBTED]


def test_a_photo_is_decoded_no_larger_than_each_step_needs(monkeypatch):
    sides, decode = [], views.decode_image
    monkeypatch.setattr(views, "decode_image", lambda data, side: sides.append(side) or decode(data, side))

    search(painted(SIZE, SMALL_ON_A_SEAM))

    assert sides == [1088, 2176, 4352]  # the direct pass, the tiles, and the crop of a small bird


@pytest.mark.parametrize("data", [b"", b"not a photo", jpeg(scene())[:4000]], ids=["empty", "text", "cut"])
def test_a_bad_file_is_an_error_and_never_a_blank(data):
    with pytest.raises(BadPhotoError):
        search(data)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (0.5625, 45.5625)),
        ({"slice_size": "off"}, (0.5625,) * 2),
        ({"both_passes": True}, (45.5625,) * 2),
    ],
)
def test_the_estimate_counts_the_windows_of_each_pass(settings, expected):
    pace = Pace(square_window_s=1.0, judgement_s=0.0, decoded_pixel_s=0.0)

    seconds = pace.seconds_for(8704, 4896, FindingSettings(second_look=False, **settings))

    assert (seconds.direct, seconds.tiled) == pytest.approx(expected)
