import pytest

from birdbell.config import Config, load_config
from birdbell.live.records import Camera
from tests.setup.cameras import can_upload, token_in


def stored(user):
    return user.sandbox.store.read().get(Camera, "bird-bath")


def test_a_camera_is_added_given_a_new_token_and_removed(owner):
    first = token_in(owner.run("camera", "add", "Feeder", "--folder", "DCIM/Camera"))
    assert first in owner.documents()[-1].data.decode()
    assert can_upload(owner.sandbox, first)
    assert "Feeder · last photo 0 s ago" in owner.run("camera", "list")
    assert "already a camera named 'Feeder'" in owner.run("camera", "add", "feeder", status=1)

    owner.run("camera", "token", "Feeder", answers=["n"], status=1)
    assert can_upload(owner.sandbox, first)
    owner.sandbox.sleep(1)
    second = token_in(owner.run("camera", "token", "feeder", answers=["y"]))
    assert (can_upload(owner.sandbox, first), can_upload(owner.sandbox, second)) == (False, True)
    assert len({message.content.file.name for message in owner.documents()}) == 3

    owner.run("camera", "remove", "Feeder", "--yes")
    assert not can_upload(owner.sandbox, second)
    assert "Feeder" not in owner.run("camera", "list")
    assert "Cameras: Bird bath" in owner.run("camera", "remove", "Feeder", status=1)


def test_a_bad_name_or_folder_adds_no_camera(user):
    assert "one line" in user.run("camera", "add", "Feeder", "--folder", "a\nb", status=2)
    assert "another name" in user.run("camera", "add", "birdbell TEST", status=1)
    assert "There is no camera" in user.run("camera", "list")


def test_the_project_is_saved_when_asked_or_when_telegram_is_down(owner, tmp_path):
    asked = owner.run("camera", "add", "Feeder", "--save", tmp_path)
    assert token_in(asked) in (tmp_path / "Birdbell-feeder.prj.xml").read_text()
    owner.telegram.down = True
    forced = owner.run("camera", "add", "Pond")
    assert "could not be sent" in forced
    assert token_in(forced) in (tmp_path / "home" / "Birdbell-pond.prj.xml").read_text()
    assert len(owner.documents()) == 1


def test_settings_change_one_at_a_time_and_can_be_saved_and_restored(user, tmp_path):
    token = user.sandbox.add_camera("Bird bath").token
    user.run("camera", "set", "Bird bath", "--sensitivity", "high", "--daily-cap", "2.5")
    user.run(
        "camera", "set", "Bird bath", "--set", "visits.gap_s=60", "--set", "detector.watch=[[0,0.5,1,1]]"
    )
    others = {"visits.gap_s": 60, "detector.watch": [[0, 0.5, 1, 1]]}
    changed = load_config(overrides={"detector.sensitivity": "high"} | others).for_camera
    assert (stored(user).config, stored(user).daily_cap_bytes) == (changed, 2_500_000_000)

    (file := tmp_path / "bath.toml").write_text(user.run("camera", "show", "Bird bath"))
    user.run("camera", "set", "Bird bath", "--sensitivity", "normal")
    assert stored(user).config == load_config(overrides=others).for_camera
    assert "Every setting has its default" in user.run("camera", "set", "Bird bath", "--reset")
    assert stored(user).config == Config().for_camera
    user.run("camera", "set", "Bird bath", "--config", file)
    assert stored(user).config == changed
    assert can_upload(user.sandbox, token)


def test_a_bad_setting_is_named_and_changes_nothing(user, tmp_path):
    (tmp_path / "empty.toml").touch()
    user.sandbox.add_camera("Bird bath")
    before = stored(user)
    for flags, cause in [
        (["--set", "visits.gap=60", "--daily-cap", "5"], "gap"),
        (["--set", "visits.gap_s=0"], "gap_s"),
        (["--set", "sift.seed=1"], "no setting sift.seed here"),
        (["--set", "detector.ignore=[[0, 0, 640, 480]]"], "each from 0 to 1"),
        (["--daily-cap", "0"], "--daily-cap"),
        (["--daily-cap", "nan"], "--daily-cap"),
        (["--config", tmp_path / "empty.toml"], "is empty"),
        ([], "Say what to change"),
    ]:
        assert cause in user.run("camera", "set", "Bird bath", *flags, status=2)
    assert stored(user) == before


@pytest.mark.usefixtures("old_stack")
def test_a_setting_that_the_stack_is_too_old_for_is_taken_back(user):
    token, before = user.sandbox.add_camera("Bird bath").token, stored(user)
    assert "make deploy" in user.run("camera", "set", "Bird bath", "--set", "visits.gap_s=60", status=1)
    assert stored(user) == before
    assert can_upload(user.sandbox, token)


@pytest.mark.parametrize("name", ["garden", "4000000002"])
def test_a_group_is_paired_listed_and_unpaired(owner, name):
    owner.scans_with = group = owner.telegram.group("Garden")
    assert "Alerts go to: User, Garden" in owner.run("chat", "add")
    assert f"Garden · group · number {-group.id}" in owner.run("chat", "list")
    owner.run("chat", "remove", name)
    assert owner.run("chat", "list") == f"User · private · number {owner.chat.id}\n"


def test_two_people_with_one_name_are_told_apart(owner):
    owner.scans_with = second = owner.telegram.private_chat(77)
    owner.run("chat", "add")
    assert "Several chats" in owner.run("chat", "remove", "User", status=1)
    owner.run("camera", "add", "Feeder", answers=["2"])
    assert (len(owner.documents()), len(owner.documents(second))) == (1, 1)
