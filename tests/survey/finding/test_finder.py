import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

from birdbell.errors import BirdbellError
from birdbell.photos.boxes import Box
from birdbell.survey.finding.finder import BirdFinder
from birdbell.survey.finding.settings import BIRD_THRESHOLD, FindingSettings
from birdbell.survey.finding.yolo import import_ultralytics
from tests.pictures import jpeg, scene
from tests.tiny_models import NEEDS_ML

pytestmark = NEEDS_ML


def finder_with(store, **settings):
    return BirdFinder(FindingSettings(models_folder=str(store.folder), input_px=160, **settings))


@pytest.fixture(scope="module")
def yolo_file(tmp_path_factory):
    """YOLO11n from its YAML, set to call everything a bird."""
    folder = tmp_path_factory.mktemp("yolo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YOLO_CONFIG_DIR", str(folder))
        model = import_ultralytics().YOLO("yolo11n.yaml")
    model.model.names = {index: "bird" if index == 14 else f"thing {index}" for index in range(80)}
    model.model.model[-1].cv3[-1][-1].bias.data[14] = 2.0
    model.ckpt = {}
    model.save(folder / "birds.pt")
    return folder / "birds.pt"


def test_the_same_photo_gives_the_same_birds_inside_the_area(tiny_store):
    area, photo = Box(0, 0.5, 1, 0.9), jpeg(scene())

    birds = finder_with(tiny_store).find(photo, area)

    assert birds
    assert birds == finder_with(tiny_store).find(photo, area)
    assert all(bird.box.shared_area(area) == pytest.approx(bird.box.area) for bird in birds)


def test_another_detr_is_named_by_its_repository(tiny_store, tmp_path):
    shutil.copytree(tiny_store.folder / "efficientnetv2-s", tmp_path / "efficientnetv2-s")
    shutil.copytree(tiny_store.folder / "detr-resnet-50", tmp_path / "someone--birds")

    finder = BirdFinder(FindingSettings(detector="someone/birds", models_folder=str(tmp_path)))

    assert finder.describe() == finder_with(tiny_store).describe()


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"detector": "detr"}, "birdbell models"),
        ({"detector": "efficientnetv2-s"}, "not a detector"),
        ({"detector": "weights/gone.pt"}, "does not exist"),
        ({"classifier": "gone"}, "birdbell train"),
    ],
)
def test_a_missing_model_is_an_error_that_says_what_to_do(tiny_store, settings, advice):
    with pytest.raises(BirdbellError, match=advice):
        finder_with(tiny_store, **settings)


def test_an_ultralytics_model_gives_the_boxes_that_its_library_does(tiny_store, yolo_file):
    finder, picture = finder_with(tiny_store, detector=str(yolo_file)), Image.fromarray(scene(160, 96))
    (expected,) = import_ultralytics().YOLO(yolo_file)(
        np.asarray(picture)[..., ::-1], imgsz=160, verbose=False
    )

    (sightings,) = finder.detector.detect([picture])

    boxes = np.array([each.box for each in sightings]) * (picture.size * 2)
    assert boxes == pytest.approx(expected.boxes.xyxy.numpy(), abs=0.01)
    assert finder.find(jpeg(scene()))[0].confidence == pytest.approx(0.88, abs=0.01)
    assert not import_ultralytics().utils.ONLINE  # which its analytics and update check depend on


def test_yolo11n_is_taken_from_the_models_folder(tiny_store, yolo_file, tmp_path):
    shutil.copytree(tiny_store.folder / "efficientnetv2-s", tmp_path / "efficientnetv2-s")
    (tmp_path / "yolo11n").mkdir()
    weights = shutil.copy(yolo_file, tmp_path / "yolo11n" / "yolo11n.pt")
    settings = FindingSettings(detector="yolo11n", models_folder=str(tmp_path))

    assert BirdFinder(settings).describe()["detector"].startswith("Ultralytics")
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(BirdbellError, match="cannot load"):
        BirdFinder(settings)


def test_the_published_models_find_a_drawn_bird_and_nothing_on_empty_ground():
    """Downloads them to the user's cache."""
    finder = BirdFinder(FindingSettings(slice_size="off"))
    photo, box = perched_bird()

    best = finder.find(jpeg(photo))[0]

    assert best.confidence >= BIRD_THRESHOLD
    assert best.box.iou(box) > 0.6
    assert best.hummingbird < 0.5
    assert all(bird.confidence < BIRD_THRESHOLD for bird in finder.find(jpeg(scene())))


def perched_bird():
    """A crow's outline on a wire."""
    photo = np.full((360, 640, 3), (170, 200, 235), np.uint8)
    outline = [
        *[(438, 122), (412, 110), (398, 100), (382, 101), (370, 112), (360, 132), (330, 152), (300, 184)],
        *[(250, 226), (258, 236), (312, 204), (350, 206), (382, 192), (402, 166), (408, 140), (414, 127)],
    ]
    cv2.line(photo, (0, 232), (640, 228), (60, 60, 60), 2, cv2.LINE_AA)
    cv2.fillPoly(photo, [np.array(outline)], (25, 25, 30), cv2.LINE_AA)
    for x in (350, 366):
        cv2.line(photo, (x, 198), (x + 6, 230), (25, 25, 30), 2, cv2.LINE_AA)
    return cv2.GaussianBlur(photo, (0, 0), 1), Box.from_pixels(250, 100, 188, 136, (640, 360))
