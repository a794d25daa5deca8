from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import numpy as np
import pytest

from birdbell.photos.views import Views
from birdbell.survey.strip import reader as reader_module
from birdbell.survey.strip.reader import StripReader
from birdbell.survey.strip.reading import Reading
from birdbell.survey.strip.recogniser import Recogniser
from tests.pictures import jpeg, scene
from tests.survey.strip.drawn import Style, with_strip

pytestmark = [pytest.mark.heavy, pytest.mark.ml]

DAY = scene(1280, 480)
NIGHT = np.repeat(DAY[..., 1:2] // 40, 3, axis=2)
START = datetime(2025, 3, 14, 9, 26, 53)
SAMPLE_TIMES = [START + timedelta(seconds=seconds) for seconds in (0, 74, 745, 1289, 1810)]  # every digit


@pytest.fixture(scope="module")
def reader():
    return StripReader()


@pytest.fixture(scope="module")
def camera(reader):
    return reader.learn(map(photo, SAMPLE_TIMES))


def data(taken_at=START, celsius=9, view=DAY, name="CAM12", **style):
    fields = [name, f"{celsius}°C", f"{taken_at:%Y-%m-%d}", f"{taken_at.hour}:{taken_at:%M:%S}"]
    return jpeg(with_strip(view, fields, Style(**{"spread": False} | style))[0])


def photo(*values, **options):
    return Views(data(*values, **options))


def values(reading):
    return reading.times, reading.temperature_c, reading.camera_name


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} was called"))


@pytest.mark.parametrize("view", [DAY, NIGHT], ids=["day", "night"])
@pytest.mark.parametrize(("clock", "celsius"), [("09:59:59", 9), ("10:00:00", -10), ("23:47:18", -1)])
def test_a_learnt_strip_is_read_without_search_or_model(camera, monkeypatch, view, clock, celsius):
    taken_at = datetime.fromisoformat(f"2026-11-28 {clock}")
    forbid(monkeypatch, reader_module, "search")
    forbid(monkeypatch, Recogniser, "__call__")
    reading = camera.read(photo(taken_at, celsius, view))
    assert values(reading) == ((taken_at,), celsius, "CAM12")
    assert reading.area == camera.read(photo()).area
    assert (1 - reading.area.y2) * len(DAY) == pytest.approx(37, abs=2)


def test_a_digit_that_no_sample_showed_is_not_taken_for_a_like_one(reader):
    camera = reader.learn([photo(datetime(2023, 3, 30, 9, 36, 50))] * 2)
    taken_at = datetime(2028, 8, 18, 8, 48, 17)
    assert values(camera.read(photo(taken_at, 8))) == ((taken_at,), 8, "CAM12")


def test_a_twelve_hour_clock_whose_pm_is_lost_gives_no_time(reader):
    def on_grass(clock):
        grass = np.random.default_rng(0).integers(20, 110, (120, 320, 1), np.uint8).repeat(3, axis=2)
        view = grass.repeat(4, axis=0).repeat(4, axis=1)
        return Views(jpeg(with_strip(view, ["2025-03-14", clock], Style(opacity=0, spread=False))[0]))

    camera = reader.learn([on_grass("9:26:53 AM"), on_grass("1:07:48 PM")])
    assert camera.read(on_grass("3:45:01 PM")).times == (datetime(2025, 3, 14, 15, 45, 1),)
    assert camera.read(on_grass("15:45:01")).times == (datetime(2025, 3, 14, 15, 45, 1),)
    assert camera.read(on_grass("3:45:01")).times == ()


def test_another_camera_of_the_same_make_keeps_its_own_name(camera):
    assert camera.read(photo(name="CAM13")).camera_name == "CAM13"


@pytest.mark.parametrize(
    "style",
    [{"top": True}, {"text_share": 0.03}, {"ink": (0, 0, 0), "ground": (255,) * 3}, {"view": DAY[:400]}],
)
def test_another_makers_photo_is_searched(reader, camera, style):
    reading = camera.read(photo(**style))
    assert values(reading) == ((START,), 9, "CAM12")
    assert reading.area == pytest.approx(reader.read(data(**style)).area, abs=0.005)


def test_a_photo_without_the_learnt_strip_is_kept_whole(camera):
    assert camera.read(Views(jpeg(DAY))) == Reading()


def test_print_that_cannot_be_read_is_still_cut_off(reader, camera):
    smudged = with_strip(DAY, ["# " * 30], Style(spread=False))[0]
    assert reader.read(jpeg(smudged)) == Reading()
    assert camera.read(Views(jpeg(smudged))) == Reading(area=camera.read(photo()).area)


def test_two_makers_among_the_samples_are_both_learnt(reader, monkeypatch):
    camera = reader.learn(photo(time, top=top) for time in SAMPLE_TIMES[:2] for top in (True, False))
    forbid(monkeypatch, reader_module, "search")
    above, below = camera.read(photo(top=True)), camera.read(photo())
    assert above.times == below.times == (START,)
    assert above.area.y1 > 0 == below.area.y1


def test_a_second_strip_that_no_sample_had_is_read(reader):
    camera = reader.learn([photo(name="")])
    named = with_strip(DAY, ["NORTH RIDGE"], Style(top=True))[0]
    assert camera.read(photo(view=named, name="")).camera_name == "NORTH RIDGE"


def test_a_camera_without_a_strip_is_not_searched(reader, monkeypatch):
    camera = reader.learn([Views(jpeg(DAY))])
    forbid(monkeypatch, reader_module, "search")
    assert camera.read(Views(jpeg(NIGHT))) == Reading()


@pytest.mark.parametrize("samples", [[], [DAY]], ids=["no samples", "no strip"])
@pytest.mark.parametrize("opacity", [1, 0.5, 0])
def test_a_strip_that_appears_later_is_read(reader, samples, opacity):
    camera = reader.learn(Views(jpeg(pixels)) for pixels in samples)
    assert values(camera.read(photo(opacity=opacity))) == ((START,), 9, "CAM12")


def test_small_print_once_known_needs_no_larger_decoding(reader, monkeypatch):
    small = {"view": scene(4096, 800), "text_share": 0.0135}
    asked = []
    whole = Views.whole
    monkeypatch.setattr(Views, "whole", lambda self, side_px: asked.append(side_px) or whole(self, side_px))
    camera = reader.learn(photo(time, **small) for time in SAMPLE_TIMES)
    assert max(asked) > 1000
    asked.clear()
    taken_at = datetime(2026, 11, 28, 23, 47, 18)
    assert values(camera.read(photo(taken_at, -6, **small))) == ((taken_at,), -6, "CAM12")
    assert asked == [1000]
    assert camera.read(photo(name="TRAIL7", **small)).camera_name == "TRAIL7"
    assert max(asked) > 1000


def test_three_samples_show_that_there_is_no_strip(reader):
    samples = iter([Views(jpeg(DAY))] * 5)
    reader.learn(samples)
    assert len(list(samples)) == 2


def test_a_damaged_sample_is_passed_over(reader):
    assert reader.learn([Views(data()[:5000]), photo()]).read(photo()).times == (START,)


def test_a_margin_replaces_the_learnt_height():
    area = StripReader(margin_px=60).learn([photo()]).read(photo()).area
    assert (area.y1, area.y2) == (0, 0.875)


def test_a_reading_does_not_depend_on_what_was_read_before_or_beside_it(camera):
    photos = [photo(celsius=-3), photo(name="B14"), photo(top=True), photo(view=NIGHT), photo(name="B14")]
    with ThreadPoolExecutor(2) as pool:
        backwards = list(pool.map(StripReader().learn(map(photo, SAMPLE_TIMES)).read, photos[::-1]))
    assert [camera.read(each) for each in photos] == backwards[::-1]
