import random
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from birdbell.photos.boxes import Box
from birdbell.survey.notices import notices
from birdbell.survey.records import Bird, Photo
from birdbell.survey.recurring import groups_in, with_recurring_flags
from tests.survey.cards import JUNE, put, rows, survey

STUMP, PERCH = Box(0.2, 0.5, 0.3, 0.7), Box(0.6, 0.2, 0.68, 0.3)


def shaken(box, share, chance):
    sides = [box.width, box.height] * 2
    return Box(*(edge + chance.gauss(0, share * side) for edge, side in zip(box, sides, strict=True)))


def card(boxes_in, photos=200, step_s=600, camera="A"):
    return [
        Photo(
            f"{camera}/{number:05}",
            camera,
            camera,
            step_s and JUNE + timedelta(seconds=step_s * number),
            birds=tuple(Bird(box, 0.9, 0.1, False) for box in boxes_in(number)),
        )
        for number in range(photos)
    ]


def flagged(photos):
    return [[bird.box for _, bird in group] for group in groups_in(with_recurring_flags(photos))]


@pytest.mark.parametrize("step_s", [2, 600, None])
@pytest.mark.parametrize("jitter", [0, 0.03, 0.06])
def test_an_ornament_is_one_group_and_the_birds_at_a_perch_are_in_none(jitter, step_s):
    chance = random.Random(0)
    photos = card(
        lambda n: [shaken(STUMP, jitter, chance)] + [shaken(PERCH, 0.1, chance)] * (n % 3 == 0), step_s=step_s
    )
    (group,) = flagged(photos)
    assert len(group) >= 195
    assert all(box.iou(STUMP) > 0.5 for box in group)


def test_a_busy_perch_is_not_flagged_though_many_poses_are_alike_by_chance():
    chance = random.Random(0)
    assert flagged(card(lambda _: [shaken(PERCH, 0.12, chance)], 5000)) == []


def test_a_bird_that_comes_sits_still_and_goes_is_not_flagged():
    assert flagged(card(lambda n: [PERCH] * (50 <= n < 150), step_s=5)) == []


def test_a_few_visits_in_one_pose_are_not_flagged():
    assert flagged(card(lambda n: [PERCH] * (n % 100 < 10), 1000, step_s=60)) == []


def test_a_stump_that_passes_for_a_bird_each_morning_is_flagged():
    chance = random.Random(0)
    (group,) = flagged(card(lambda n: [shaken(STUMP, 0.02, chance)] * (n % 24 == 0), 720, 3600))
    assert len(group) == 30


def test_an_ornament_is_flagged_before_and_after_the_camera_is_moved():
    assert list(map(len, flagged(card(lambda n: [STUMP if n < 120 else PERCH])))) == [120, 80]


def test_a_second_box_on_the_ornament_is_left_alone():
    visitor = STUMP._replace(y1=0.45)
    assert flagged(card(lambda n: [visitor] * (n == 7) + [STUMP])) == [[STUMP] * 200]


def test_another_usual_box_of_the_ornament_joins_its_group_and_a_bird_on_top_of_it_does_not():
    tailless, with_a_bird = STUMP._replace(x2=0.255), STUMP._replace(y1=0.34)
    (group,) = flagged(card(lambda n: [with_a_bird if n == 7 else tailless if n % 4 == 0 else STUMP]))
    assert (len(group), set(group)) == (199, {STUMP, tailless})


def test_cameras_are_not_pooled():
    assert flagged([photo for name in "ABC" for photo in card(lambda _: [STUMP], 15, camera=name)]) == []


@given(st.lists(st.builds(Box, *[st.sampled_from([0, 0.001, 0.5, 1])] * 4), max_size=3), st.integers(0, 40))
def test_no_box_is_dropped_whatever_its_shape_and_flagging_twice_is_flagging_once(boxes, number):
    marked = with_recurring_flags(card(lambda _: boxes, number))
    assert [[bird.box for bird in photo.birds] for photo in marked] == [boxes] * number
    assert with_recurring_flags(marked) == marked


def test_a_survey_flags_an_ornament_keeps_its_rows_and_cuts_few_pictures_of_it(tmp_path, out):
    for number in range(30):
        put(tmp_path / "cards", f"A/{number:02}.JPG", "oh" if number == 9 else "o", 600 * number)
    photos = survey(tmp_path / "cards", out).run()
    assert {(row["status"], row["flags"]) for row in rows(out / "photos.csv")} == {("bird", "recurring_box")}
    birds = sorted((row["recurring_group"], row["is_hummingbird"]) for row in rows(out / "birds.csv"))
    assert birds == [("", "TRUE"), *[("1", "FALSE")] * 30]
    assert len(list(out.glob("pictures/*.jpg"))) == 5
    assert "ornament" in notices(photos, [])[0]
