import os
import tempfile
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from birdbell.clock import VirtualClock
from birdbell.photos.feed import STALLED_S, SWEEP_EVERY_S, Feed
from tests.pictures import jpeg, scene

PHOTO, OTHER_PHOTO = jpeg(scene(96, 64)), jpeg(scene(128, 64))


class Card:
    def __init__(self, root):
        self.folder, self.state, self.clock = root / "My Photos", root / "state", VirtualClock(time.time())
        self.folder.mkdir()
        self.feed = None

    def start(self, **options):
        if self.feed:
            self.feed.close()
        self.feed = Feed(self.folder, self.state, self.clock, **options)

    def write(self, name, data=PHOTO, age_s=0.0):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        os.utime(path, (self.clock.now() - age_s,) * 2)
        os.utime(path.parent, (self.clock.now(),) * 2)

    def new(self, done=True):
        for _ in range(2):
            self.feed.scan()
            self.clock.sleep(0.25)
        self.found = list(self.feed.waiting.values())
        for each in self.found if done else ():
            self.feed.done(each)
        return [each.path.relative_to(self.folder).as_posix() for each in self.found]


@pytest.fixture
def card(tmp_path):
    return Card(tmp_path)


def test_new_photos_of_any_case_are_found_once_and_other_files_are_counted(card):
    card.start()
    for name in (
        "a.JPG",
        "b.jpeg",
        "._a.JPG",
        ".pending-1-c.JPG",
        "a.ARW",
        "d.MP4",
        ".Trashes/e.jpg",
        "101/f.jpg",
    ):
        card.write(name)
    assert sorted(card.new()) == ["101/f.jpg", "a.JPG", "b.jpeg"]
    card.clock.sleep(SWEEP_EVERY_S)
    assert card.new() == []
    assert card.feed.skipped == {"hidden": 2, ".arw": 1, ".mp4": 1}


def test_old_photos_are_left_alone_unless_asked_for(card):
    card.write("old.jpg", age_s=86_400)
    card.write("just-taken.jpg", age_s=5)
    card.start()
    assert (card.new(), card.feed.left_alone) == (["just-taken.jpg"], 1)
    card.start(existing=True)
    assert card.new() == ["old.jpg"]


@pytest.mark.parametrize(
    "start", [PHOTO[:900], PHOTO[:900].ljust(len(PHOTO), b"\0"), b""], ids=["half", "reserved", "empty"]
)
def test_a_file_that_is_still_being_written_is_waited_for(card, start):
    card.start()
    card.write("a.jpg", start)
    assert card.new() == []
    card.clock.sleep(10)
    assert card.new() == []
    card.write("a.jpg")
    assert card.new() == ["a.jpg"]


def test_a_file_that_never_finishes_is_handed_on_and_again_if_it_later_does(card):
    card.start()
    card.write("a.jpg", PHOTO[:900])
    card.new()
    card.clock.sleep(STALLED_S)
    assert card.new() == ["a.jpg"]
    card.write("a.jpg")
    card.clock.sleep(SWEEP_EVERY_S)
    assert card.new() == ["a.jpg"]


def test_a_restart_keeps_what_was_waiting_and_finds_what_came_meanwhile_with_its_true_age(card):
    card.start()
    card.write("done.jpg")
    card.new()
    card.write("waiting.jpg")
    card.new(done=False)
    card.clock.sleep(3600)
    card.write("meanwhile.jpg", age_s=1800)
    card.start()
    assert card.new() == ["waiting.jpg", "meanwhile.jpg"]
    assert card.clock.now() - card.found[1].at == pytest.approx(1800, abs=2)


@pytest.mark.parametrize("age_s", [3600, 26 * 365 * 86_400, -7200])
def test_a_file_time_from_a_wrong_camera_clock_is_not_believed(card, age_s):
    card.start()
    card.new()
    card.write("a.jpg", age_s=age_s)
    assert card.new() == ["a.jpg"]
    assert card.clock.now() - card.found[0].at == pytest.approx(0, abs=1)


def test_a_folder_with_fine_times_is_listed_once_for_a_new_photo(card, monkeypatch):
    card.clock.sleep(1.3 - card.clock.now() % 1)
    card.start()
    card.new()
    card.write("a.jpg")
    card.clock.sleep(0.1)
    monkeypatch.setattr(os, "listdir", listdir := Mock(wraps=os.listdir))
    assert (card.new(), card.new(), listdir.call_count) == (["a.jpg"], [], 1)


def test_a_photo_that_leaves_its_folders_coarse_time_as_it_was_is_found_after_a_busy_spell(card):
    def write(name):
        card.write(name)
        os.utime(card.folder, (tick_at, tick_at))

    card.start()
    tick_at = int(card.clock.now())
    write("a.jpg")
    assert card.new() == ["a.jpg"]
    write("b.jpg")
    card.clock.sleep(8)
    assert card.new() == ["b.jpg"]


def test_another_photo_under_a_used_name_is_new(card):
    card.start()
    card.write("DSC00001.JPG")
    card.new()
    card.write("DSC00001.JPG", OTHER_PHOTO)
    card.clock.sleep(SWEEP_EVERY_S)
    assert card.new() == ["DSC00001.JPG"]


def test_when_the_folder_is_emptied_and_the_counter_starts_again_no_photo_waits_for_a_sweep(card):
    card.start()
    card.write("DSC00001.JPG")
    card.new()
    (card.folder / "DSC00001.JPG").unlink()
    card.new()
    card.write("DSC00001.JPG", OTHER_PHOTO)
    assert card.new() == ["DSC00001.JPG"]


def test_photos_that_are_overwritten_in_their_order_wait_for_one_sweep_only(card):
    card.start()
    for name in ("capt0000.jpg", "capt0001.jpg"):
        card.write(name)
    card.new()
    card.clock.sleep(SWEEP_EVERY_S)
    for name in ("capt0000.jpg", "capt0001.jpg"):
        card.write(name, OTHER_PHOTO)
        assert card.new() == [name]


@pytest.mark.parametrize("restart", [False, True])
def test_photos_that_are_tidied_into_a_subfolder_or_renamed_are_not_new(card, restart):
    card.write("old.jpg", age_s=86_400)
    card.start()
    card.write("done.jpg")
    card.new()
    card.write("waiting.jpg")
    card.new(done=False)
    card.clock.sleep(3600)
    card.feed.scan()
    (card.folder / "June").mkdir()
    for name in ("old.jpg", "done.jpg", "waiting.jpg"):
        (card.folder / name).rename(card.folder / "June" / f"bath-{name}")
    if restart:
        card.start()
    assert [name for name in card.new() if "June" in name] == ["June/bath-waiting.jpg"]
    card.start(existing=True)
    assert card.new() == ["June/bath-old.jpg"]


def test_a_photo_that_takes_the_name_of_one_just_renamed_waits_for_no_sweep(card):
    card.start()
    card.write("latest.jpg")
    card.new()
    card.clock.sleep(10)
    card.new()
    (card.folder / "latest.jpg").rename(card.folder / "earlier.jpg")
    card.write("latest.jpg", OTHER_PHOTO)
    assert card.new() + card.new() == ["latest.jpg"]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["write", "done", "restart"]), st.sampled_from("abcd")), max_size=12)
)
def test_the_photos_waiting_since_any_time_come_oldest_first(actions):
    with tempfile.TemporaryDirectory() as root:
        card = Card(Path(root))
        card.start()
        for action, name in actions:
            if action == "write":
                card.write(f"{name}.jpg")
            elif action == "restart":
                card.start()
            elif found := card.feed.waiting.get(card.feed.folder / f"{name}.jpg"):
                card.feed.done(found)
            card.clock.sleep(SWEEP_EVERY_S)
            card.new(done=False)
            waiting = sorted(card.feed.waiting.values(), key=lambda found: found.at)
            for place, found in enumerate(waiting):
                assert list(card.feed.waiting_since(found.at)) == waiting[place:]
            assert list(card.feed.waiting_since(0)) == waiting
        card.feed.close()
