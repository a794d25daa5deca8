import json
import shutil

import pytest

from birdbell.errors import SettingsError
from birdbell.photos.boxes import WHOLE_FRAME, Box
from birdbell.survey import stretches
from birdbell.survey.finding.guided import Guide
from birdbell.survey.finding.search import DOUBTED
from birdbell.survey.guiding.changes import Change
from tests.survey.cards import before_photo, files_in, interrupt
from tests.survey.guiding.fixed_camera import (
    SIZE,
    TILE_PX,
    StandInFinder,
    birds_by_number,
    card,
    guided,
    shot,
)

HERE, THERE = (100, 100), (450, 250)


def windows_at_full_size(finder):
    return sum(max(size) == TILE_PX for size in finder.detector.shown)


def test_it_finds_what_tiles_find_and_shows_the_detector_far_less(tmp_path, out):
    root = card(tmp_path / "cam", 20, {3: [HERE], 11: [HERE, THERE], 19: [THERE]})
    finders = {"guided": StandInFinder(), "tiles": StandInFinder()}

    for search, finder in finders.items():
        photos = guided(root, out / search, finder, search).run()
        assert birds_by_number(photos) == {3: 1, 11: 2, 19: 1}

    assert windows_at_full_size(finders["guided"]) * 15 < windows_at_full_size(finders["tiles"])


def test_changing_light_and_a_shaking_mount_cost_no_look(tmp_path, out):
    root = card(tmp_path / "cam", 14, light=lambda n: 0.7 + n % 4 / 7, shift_px=lambda n: n % 5)

    assert birds_by_number(guided(root, out, finder := StandInFinder()).run()) == {}
    assert (finder.unguided, len(finder.detector.shown)) == (0, windows_at_full_size(finder))


@pytest.mark.parametrize("stay", [range(22), range(1, 22), range(4, 20), range(15), range(20, 22)], ids=str)
def test_a_bird_that_sits_quite_still_is_found_in_every_photo_of_its_stay(tmp_path, out, stay):
    root = card(tmp_path / "cam", 22, dict.fromkeys(stay, (HERE,)))

    assert birds_by_number(guided(root, out).run()) == dict.fromkeys(stay, 1)


def test_a_sitting_bird_is_followed_from_one_stretch_into_the_next(tmp_path, out, monkeypatch):
    monkeypatch.setattr(stretches, "MOST_PHOTOS", 8)
    root = card(tmp_path / "cam", 24, dict.fromkeys(range(5, 19), (HERE,)))

    assert birds_by_number(guided(root, out).run()) == dict.fromkeys(range(5, 19), 1)


def test_an_ornament_is_flagged_in_every_photo_and_hides_no_visitor(tmp_path, out):
    root = card(tmp_path / "cam", 30, dict.fromkeys(range(30), (HERE,)) | {17: (HERE, THERE)})

    photos = guided(root, out).run()

    assert birds_by_number(photos) == dict.fromkeys(range(30), 1) | {17: 2}
    assert sum(bool(bird.recurring_group) for photo in photos for bird in photo.birds) == 30


def test_a_bird_that_the_classifier_does_not_know_is_followed_all_the_same(tmp_path, out):
    birds = dict.fromkeys(range(10), (HERE,)) | dict.fromkeys(range(5, 10), (HERE, THERE))

    photos = guided(card(tmp_path / "cam", 10, birds), out, StandInFinder(recognised=0.0)).run()

    assert birds_by_number(photos) == {number: len(each) for number, each in birds.items()}


def test_a_stone_that_only_a_tile_takes_for_a_bird_is_kept_as_a_faint_box(tmp_path, out):
    finder = StandInFinder(recognised=0.0)
    finder.detector.confidence_in_close_up = 0.4
    root = card(tmp_path / "cam", 8, dict.fromkeys(range(8), (HERE,)) | {5: (HERE, THERE)})

    photos = guided(root, out, finder).run()

    assert birds_by_number(photos) == {5: 1}
    assert [bird.confidence for bird in photos[0].faint] == [DOUBTED]


def test_a_photo_whose_changes_are_too_many_to_look_at_is_tiled():
    clutter = [Change(Box.from_pixels(20 * n, 300, 10, 10, SIZE), 7.0) for n in range(30)]

    assert len(StandInFinder().find(shot(0, [(300, 20)]), WHOLE_FRAME, Guide(clutter, tuple))) == 1
    assert StandInFinder().find(shot(0, [(300, 20)]), WHOLE_FRAME, Guide(clutter[:5], tuple)) == []


def test_copies_in_a_folder_of_favourites_leave_the_originals_with_their_neighbours(tmp_path, out):
    north = card(tmp_path / "cards/North", 12, {3: [HERE], 8: [THERE]})
    (best := tmp_path / "cards/Best").mkdir()
    for name in ("3.jpg", "8.jpg"):
        shutil.copy(north / name, best)

    photos = guided(tmp_path / "cards", out, finder := StandInFinder()).run()

    assert (finder.searched, finder.unguided, sum(bool(photo.birds) for photo in photos)) == (12, 0, 4)


def test_a_survey_from_before_the_choice_of_search_goes_on_by_either(tmp_path, out):
    guided(root := card(tmp_path / "cam", 6, {2: [HERE]}), out, search="tiles").run()
    with pytest.raises(SettingsError, match="search was tiles"):
        guided(root, out, resume=True)
    stored = json.loads((out / "survey.json").read_text())
    del stored["detection"]["search"]
    (out / "survey.json").write_text(json.dumps(stored))

    for search in ("guided", "tiles"):
        assert birds_by_number(guided(root, out, search=search, resume=True).run()) == {2: 1}


def test_a_perch_with_another_bird_in_every_photo_hides_none_of_them(tmp_path, out):
    birds = {number: [(100 + number * 5 % 9, 100 + number * 3 % 7)] for number in range(16)}
    root = card(tmp_path / "cam", 16, birds, bird_px=lambda n: 17 + n % 4)

    assert birds_by_number(guided(root, out).run()) == dict.fromkeys(range(16), 1)


def test_a_flock_is_counted_whole(tmp_path, out):
    flock = [(30 + 100 * across, 40 + 110 * down) for across in range(6) for down in range(3)]

    assert birds_by_number(guided(card(tmp_path / "cam", 9, {4: flock}), out).run()) == {4: 18}


@pytest.mark.parametrize(
    ("photos", "options", "doubts", "unguided", "first"),
    [
        (12, {}, [], 0, 1),
        (4, {}, ["few photos"], 4, 0),
        (8, {"view": lambda n: n}, ["unrelated"], 8, 0),
        (12, {"view": lambda n: int(n == 2)}, ["partly unrelated"], 1, 1),
        (12, {"shift_px": lambda n: 40 * (n >= 6)}, ["moved"], 0, 2),
        (18, {"view": lambda n: n // 3 % 2}, ["moved"], 0, 2),
        (8, {"light": lambda n: 0.0}, [], 0, 1),
    ],
    ids=["fixed", "few", "unrelated", "one odd", "moved", "day and night", "pitch dark"],
)
def test_photos_without_a_background_fall_back_to_tiles_as_the_estimate_says(
    tmp_path, out, photos, options, doubts, unguided, first
):
    root = card(tmp_path / "cam", photos, {2: [THERE]}, **options)

    assert guided(root, out).estimate().doubts.get("cam", []) == doubts
    assert birds_by_number(guided(root, out, finder := StandInFinder()).run()) == {2: 1}
    assert (finder.unguided, finder.first) == (unguided, first)


@pytest.mark.parametrize("size", [(32, 32), (4000, 32), (32, 3000), (333, 1201)], ids=str)
def test_photos_of_any_shape_are_compared(tmp_path, out, size):
    run = guided(card(tmp_path / "cam", 6, size=lambda n: size), out)

    assert run.estimate().seconds[0] > 0
    assert {photo.status for photo in run.run()} == {"blank"}


def test_the_estimate_notices_a_bird_in_every_photo(tmp_path, out):
    root = card(tmp_path / "cam", 8, dict.fromkeys(range(8), (HERE,)), bird_px=lambda n: 60)

    assert guided(root, out).estimate().doubts == {"cam": ["bird in every photo"]}


def test_the_estimate_is_far_shorter_than_for_tiles_only_where_the_background_holds(tmp_path, out):
    fixed, unrelated = card(tmp_path / "a", 40), card(tmp_path / "b", 10, view=lambda n: n)

    def ratio(root):
        return (
            guided(root, out, search="tiles").estimate().seconds[1] / guided(root, out).estimate().seconds[1]
        )

    assert ratio(fixed) > 5
    assert ratio(unrelated) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("stop_at", [1, 7, 12])
def test_a_run_resumed_in_the_middle_of_a_stay_gives_the_same_files(tmp_path, out, stop_at):
    root = card(tmp_path / "cam", 16, dict.fromkeys(range(3, 14), (HERE,)))
    guided(root, tmp_path / "unbroken").run()

    with pytest.raises(KeyboardInterrupt):
        guided(root, out).run(before_photo(stop_at + 1, interrupt))
    guided(root, out, finder := StandInFinder(), resume=True).run()

    assert finder.searched == 16 - stop_at
    assert files_in(out) == files_in(tmp_path / "unbroken")


def test_a_damaged_photo_fails_alone_and_trying_it_again_decodes_no_other(tmp_path, out, monkeypatch):
    root = card(tmp_path / "cam", 10, dict.fromkeys(range(2, 8), (HERE,)))
    (root / "4.jpg").write_bytes((root / "4.jpg").read_bytes()[:9000])

    photos = guided(root, out).run()
    monkeypatch.setattr("birdbell.survey.examining.with_neighbours", None)

    assert birds_by_number(photos) == dict.fromkeys([2, 3, 5, 6, 7], 1)
    assert [photo.file for photo in photos if photo.error] == ["4.jpg"]
    assert guided(root, out, resume=True).run() == photos
