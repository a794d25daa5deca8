from datetime import timedelta

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.photos.views import Views
from birdbell.survey.cameras import Listed
from birdbell.survey.guiding.neighbours import FEWEST_NEIGHBOURS, NEIGHBOURS, with_neighbours
from birdbell.survey.guiding.sketches import sketch_of
from birdbell.survey.stretches import MOST_PHOTOS, stretches_of
from tests.pictures import jpeg
from tests.survey.cards import JUNE
from tests.survey.guiding.fixed_camera import SIZE, ground, shot


def changes_of(number, photos, area=WHOLE_FRAME):
    placed = dict(with_neighbours(enumerate(sketch_of(Views(each)) for each in photos)))
    return placed[number].changes(area)


@pytest.mark.heavy
def test_a_bird_of_60_px_shows_in_a_42_mp_photo():
    size = (8704, 4896)
    blank, with_bird = shot(0, size=size), shot(1, [(5000, 3000)], bird_px=60, size=size)

    change = changes_of(2, [blank, blank, with_bird, blank, blank])[0]

    assert change.box.iou(Box.from_pixels(5000, 3000, 60, 60, size)) > 0.25


def test_a_change_is_placed_in_its_own_photo_though_the_camera_has_shifted():
    photos = [shot(n, [(300, 200)] * (n == 3), shift_px=8 * (n >= 3)) for n in range(7)]

    best = changes_of(3, photos)[0]

    assert best.box.centre == pytest.approx(Box.from_pixels(300, 200, 18, 18, SIZE).centre, abs=0.004)


def test_the_status_strip_and_what_sways_to_and_fro_are_no_change():
    photos = [shot(n, [(200 + 30 * (n % 2), 200), (40 * n, 364)]) for n in range(9)]

    assert changes_of(4, photos, Box(0, 0, 1, 0.85)) == []
    assert changes_of(4, photos)


def test_in_bursts_of_three_a_bird_outranks_the_water_that_differs_from_burst_to_burst():
    def in_burst(number):
        pixels = ground()
        waves = np.random.default_rng(number // 3).integers(0, 150, (12, 80, 1), np.uint8)
        pixels[:96] = cv2.resize(waves, (640, 96))[..., None]
        pixels[250:268, 300:318] += 30 * np.uint8(number // 3 == 3)
        return jpeg(pixels)

    best = changes_of(9, map(in_burst, range(21)))[0]

    assert best.box.covers(Box.from_pixels(300, 250, 18, 18, SIZE))


@pytest.fixture(scope="module")
def sketches():
    return {view: sketch_of(Views(shot(0, view=view, size=(160, 128)))) for view in range(6)} | {None: None}


@given(views=st.lists(st.sampled_from([0, 0, 0, 0, 1, 1, 2, 3, 4, 5, None]), max_size=40))
@settings(derandomize=True, max_examples=25, deadline=None)
def test_every_photo_comes_out_in_order_with_neighbours_from_its_own_view_only(sketches, views):
    placed = list(with_neighbours((number, sketches[view]) for number, view in enumerate(views)))

    assert [number for number, _ in placed] == list(range(len(views)))
    begun = set()
    for number, near in filter(lambda each: each[1], placed):
        before, after = ([each.item for each in side] for side in (near.before, near.after))
        assert FEWEST_NEIGHBOURS <= len(before + after) <= NEIGHBOURS
        assert [*before, number, *after] == sorted({*before, number, *after})
        assert {views[other] for other in before + after} == {views[number]}
        assert near.is_first or views[number] in begun
        begun.add(views[number])


def listed(name, second=None, camera="A", frame_wh=SIZE):
    return Listed(name, camera, taken_at=second and JUNE + timedelta(seconds=second), frame_wh=frame_wh)


@pytest.mark.parametrize(
    "in_order",
    [
        [("img9", None), ("img10", None), ("img11", None)],
        [("f3", 1), ("c9", 2), ("e0", 3), ("a1", 4)],
        [("1", 50), ("2", 51), ("3", 52), ("4", 1), ("5", 2)],
        [("a1", 1), ("a2", 3), ("a3", 5), ("b1", 2), ("b2", 4)],
        [("100/9", 9), ("101/1", 1)],
    ],
    ids=["no times", "random names", "a clock reset", "two cameras in a folder", "two folders"],
)
def test_a_stretch_is_in_the_order_that_its_photos_were_taken(in_order):
    (stretch,) = stretches_of(listed(*each) for each in sorted(in_order))

    assert stretch.names == tuple(name for name, _ in in_order)


@given(st.lists(st.integers(1, 3 * MOST_PHOTOS), min_size=1, max_size=3))
@settings(derandomize=True, max_examples=20, deadline=None)
def test_stretches_hold_each_photo_once_and_none_is_a_short_remainder(counts):
    photos = [
        listed(f"{camera}/{n}", camera=str(camera))
        for camera, count in enumerate(counts)
        for n in range(count)
    ]

    found = list(stretches_of(photos))

    assert [name for each in found for name in each.names] == [photo.name for photo in photos]
    assert all(
        min(counts[int(each.camera)], MOST_PHOTOS // 2) <= len(each.names) <= MOST_PHOTOS for each in found
    )
