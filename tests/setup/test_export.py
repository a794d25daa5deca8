import csv
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from birdbell.config import load_config
from birdbell.live.audience import Household
from birdbell.live.records import Camera, Kept, Sighting
from tests.garden import PLAIN, bird, empty

ZONE = "America/Los_Angeles"
JUNE_15 = datetime(2026, 6, 15, tzinfo=ZoneInfo(ZONE)).timestamp()  # an hour before the sandbox begins
DAY_S = 86_400


@pytest.fixture
def shoot(user):
    """Takes a photo at a given time. The camera has learned its scene on 13 June."""
    sandbox, store = user.sandbox, user.sandbox.store
    store.transact(lambda transaction: transaction.put(Household(time_zone=ZONE)))
    phone = sandbox.add_camera("=Bath: west")
    config = load_config(overrides={"detector": PLAIN})
    store.update(
        store.read().get(Camera, phone.camera_id), lambda camera: replace(camera, config=config.for_camera)
    )

    def take(name, data, at):
        phone.shoot(name, data, age_s=sandbox.now() - at)
        sandbox.settle()

    take("first.jpg", empty(), JUNE_15 - 2 * DAY_S)
    return take


def photos_in(folder):
    found = folder.glob("*/*/*")
    return {path.relative_to(folder).as_posix().partition("/")[2]: path.read_bytes() for path in found}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def downloads(user):
    return sum((call.caller, call.operation) == ("owner", "GetObject") for call in user.sandbox.calls)


def test_days_are_those_of_the_users_time_zone(user, shoot, tmp_path):
    shoot("eve.jpg", bird(), JUNE_15 - DAY_S - 100)
    shoot("dawn.jpg", bird(), JUNE_15 - DAY_S)
    shoot("blank.jpg", empty(), JUNE_15 - 3600)
    shoot("dusk.jpg", bird(), JUNE_15 - 100)
    shoot("next.jpg", bird(), JUNE_15)

    output = user.run("export", tmp_path, "--from", "2026-06-14", "--to", "2026/6/14")

    assert "2 visits and 2 photos" in output
    assert photos_in(tmp_path) == {"2026-06-14/dawn.jpg": bird(), "2026-06-14/dusk.jpg": bird()}
    dawn, dusk = rows_of(tmp_path / "visits.csv")
    assert (dawn["began"], dusk["began"]) == ("2026-06-14T00:00:00-07:00", "2026-06-14T23:58:20-07:00")
    assert (dawn["camera"], dawn["best_file"]) == ("'=Bath: west", "'=Bath_ west/2026-06-14/dawn.jpg")
    assert [row["visit"] for row in rows_of(tmp_path / "files.csv")] == [dawn["visit"], dusk["visit"]]


def test_a_best_shot_after_midnight_comes_with_its_visit(user, shoot, tmp_path):
    shoot("blurred.jpg", bird(blur=2.0), JUNE_15 - 2)
    shoot("sharp.jpg", bird(), JUNE_15 + 2)
    user.run("export", tmp_path, "--from", "2026-06-14", "--to", "2026-06-14")
    assert set(photos_in(tmp_path)) == {"2026-06-14/blurred.jpg", "2026-06-15/sharp.jpg"}


def test_a_second_export_downloads_only_what_is_new_and_overwrites_nothing(user, shoot, tmp_path):
    shoot("DSC00001.JPG", bird(x=0.3), JUNE_15)
    shoot("DSC00001.JPG", bird(x=0.7), JUNE_15 + 2)
    user.run("export", tmp_path)
    first, fetched = photos_in(tmp_path), downloads(user)
    assert {first["2026-06-15/DSC00001.JPG"], first["2026-06-15/DSC00001 (2).JPG"]} == {
        bird(x=0.3),
        bird(x=0.7),
    }

    assert "0 downloaded, 3 already here" in user.run("export", tmp_path)
    assert (photos_in(tmp_path), downloads(user)) == (first, fetched)
    assert list(tmp_path.glob("*(*).*")) == []

    next(tmp_path.rglob("first.jpg")).write_bytes(b"edited")
    (tmp_path / "visits.csv").write_text("my notes")
    assert "1 downloaded" in user.run("export", tmp_path)
    changed = {"2026-06-13/first.jpg": b"edited", "2026-06-13/first (2).jpg": empty()}
    assert photos_in(tmp_path) == first | changed
    assert (tmp_path / "visits.csv").read_text() == "my notes"
    assert rows_of(tmp_path / "visits (2).csv")[0]["photos"] == "2"


def test_hostile_names_stay_inside_the_folder_and_are_listed_as_they_were(user, shoot, tmp_path):
    names = ["a/../../../../up.jpg", "b\\..\\c:d?.jpg", "CON.jpg", "é" * 120 + ".jpg", "@SUM(1+1).jpg"]
    for number, name in enumerate(names):
        shoot(name, bird(), JUNE_15 + number)
    user.run("export", tmp_path / "out", "--from", "2026-06-15")
    assert len(photos_in(tmp_path / "out")) == len(list(tmp_path.rglob("*.jpg"))) == len(names)
    assert [row["name"] for row in rows_of(tmp_path / "out/files.csv")] == [*names[:4], "'@SUM(1+1).jpg"]


def test_a_dismissed_visit_and_a_missing_photo_are_marked(user, shoot, tmp_path):
    shoot("leaf.jpg", bird(), JUNE_15)
    store = user.sandbox.store
    (camera,) = store.read().query(Camera)
    (sighting,) = store.read().query(Sighting, camera.id)
    store.update(sighting, lambda stored: replace(stored, dismissed=True))
    store.objects.release_photos([sighting.visit.best.photo])
    user.run("camera", "remove", camera.name, "--yes")

    output = user.run("export", tmp_path, "--camera", camera.name)

    assert "0 visits and 1 photo" in output
    assert "1 photo had been deleted" in output
    (row,) = rows_of(tmp_path / "visits.csv")
    assert (row["animal"], row["best_name"], row["best_file"]) == ("no", "leaf.jpg", "")
    assert rows_of(tmp_path / "birds.csv") == []


def test_a_range_that_cannot_be_meant_is_refused(user, tmp_path):
    for flags, cause in [
        (["--from", "03/04/2026"], "year first"),
        (["--to", "2026-02-30"], "not a date"),
        (["--from", "2026-06-02", "--to", "2026-06-01"], "is after"),
    ]:
        assert cause in user.run("export", tmp_path, *flags, status=2)
    assert "no camera named 'Pond'" in user.run("export", tmp_path, "--camera", "Pond", status=1)
    assert "no kept photos" in user.run("export", tmp_path)


def test_prune_deletes_only_earlier_photos_and_only_once_confirmed(user, shoot, tmp_path):
    shoot("old.jpg", bird(), JUNE_15 - 100)
    shoot("new.jpg", bird(), JUNE_15)
    store = user.sandbox.store
    kept = list(store.read().query(Kept, next(store.read().query(Camera)).id))

    asked = user.run("prune", "--before", "2026-06-15", answers=[""], status=1)
    assert "2 kept photos, taken from 2026-06-13 to 2026-06-14" in asked
    assert all(store.objects.has_photo(each.photo) for each in kept)

    user.run("prune", "--before", "2026-06-15", answers=["y"])
    assert [store.objects.has_photo(each.photo) for each in kept] == [False, False, True]
    assert "No kept photo" in user.run("prune", "--before", "2026-06-15")
    assert "2 visits and 1 photo" in user.run("export", tmp_path)
    assert len(rows_of(tmp_path / "events.csv")) == 2


def test_a_photo_that_was_never_judged_is_exported_as_failed(user, shoot, tmp_path):
    with user.sandbox.events.hold("s3"):
        shoot("waiting.jpg", bird(), JUNE_15)
        user.run("export", tmp_path, "--from", "2026-06-15")
    assert photos_in(tmp_path) == {"2026-06-15/waiting.jpg": bird()}
    (row,) = rows_of(tmp_path / "photos.csv")
    assert (row["status"], row["error"]) == ("failed", "it has no verdict yet")


def test_a_photo_that_only_taught_the_scene_is_not_reported_as_unreadable(user, shoot, tmp_path):
    shoot("one.jpg", bird(), JUNE_15)
    user.run("export", tmp_path)
    assert [row["status"] for row in rows_of(tmp_path / "files.csv")] == ["warming", "hit"]
    assert [row["status"] for row in rows_of(tmp_path / "photos.csv")] == ["bird"]


def test_the_surveys_tables_follow_the_latest_export_and_an_edited_one_is_kept(user, shoot, tmp_path):
    shoot("one.jpg", bird(), JUNE_15)
    user.run("export", tmp_path)
    (tmp_path / "birds.csv").write_text("my notes")
    shoot("two.jpg", bird(), JUNE_15 + 600)
    assert "birds (earlier).csv" in user.run("export", tmp_path)
    assert [path.read_text() for path in tmp_path.glob("*earlier*")] == ["my notes"]
    assert len(rows_of(tmp_path / "birds.csv")) == len(rows_of(tmp_path / "events.csv")) == 2
