"""`birdbell upload` and its client. The rules it shares with the phone are in test_both_uploaders.py."""

import io
import os
import shutil
import subprocess
import sys
import traceback
from types import SimpleNamespace

import numpy as np
import pytest
import requests
from click.testing import CliRunner
from PIL import Image

from birdbell.cli import main
from birdbell.upload.client import TransferError, TryLaterError, UploadClient
from tests import bad_photos
from tests.pictures import scene, with_bird
from tests.upload.computer import Computer
from tests.upload.rig import SIGNATURE, URL, Reply, fill, run_until_stored, small_jpeg, snapshot


@pytest.fixture
def upload(monkeypatch, tmp_path, camera, stack, clock):
    session = stack.session()
    monkeypatch.setattr(requests, "Session", lambda: session)
    monkeypatch.setattr("birdbell.clock.SystemClock", lambda: clock)

    def run(*flags, token=stack.token, url=URL, typed=None):
        environment = {"BIRDBELL_TOKEN": token, "BIRDBELL_URL": url, "BIRDBELL_HOME": str(tmp_path / "home")}
        result = CliRunner().invoke(
            main, ["upload", str(camera.folder), *flags], env=environment, input=typed
        )
        assert stack.token not in result.output
        assert SIGNATURE not in result.output
        return result

    return run


def test_old_photos_go_only_when_asked_for_and_only_once(upload, camera, stack):
    for name, age_s in (("b.jpg", 9000), ("a.jpg", 8000), ("a.mp4", 8000)):
        camera.save(name, age_s=age_s)
    before = snapshot(camera.folder)
    assert "Leaving alone the 2 photos" in upload("--once").output
    assert not stack.photos
    result = upload("--once", "--existing")
    assert (result.exit_code, stack.names) == (0, ["b.jpg", "a.jpg"])
    assert "Sent 2 photos" in result.output
    assert "1 .mp4" in result.output
    assert "Sent 0 photos" in upload("--once", "--existing").output
    assert snapshot(camera.folder) == before


def test_a_wrong_token_is_reported_before_any_photo_is_taken(upload):
    result = upload(token="bath.wrong")
    assert result.exit_code == 1
    assert "token was rejected" in result.output


def test_the_token_is_asked_for_and_not_shown(upload, camera, stack):
    camera.save("a.jpg")
    assert upload("--once", token=None, typed=f"{stack.token}\n").exit_code == 0
    assert stack.names == ["a.jpg"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"token": None}, "BIRDBELL_TOKEN"),
        ({"token": "bath.x\ny"}, "token"),
        ({"url": "http://a.invalid"}, "https"),
    ],
)
def test_a_wrong_call_names_the_cause_and_sends_nothing(upload, stack, given, cause):
    result = upload("--once", **given)
    assert (result.exit_code, stack.requests) == (2, [])
    assert cause in result.output.splitlines()[-1]


def test_a_url_of_no_stack_is_reported_at_once(upload, stack):
    stack.fault = lambda *_: Reply(403, '{"Message":"Forbidden"}')
    result = upload()
    assert result.exit_code == 1
    assert "check the URL" in result.output


def test_once_gives_up_when_offline_and_the_next_run_sends_the_rest(upload, camera, stack):
    camera.save("a.jpg")
    stack.online = False
    result = upload("--once")
    assert result.exit_code == 1
    assert "Left for the next run: 1 photo" in result.output
    stack.online = True
    assert (upload("--once").exit_code, stack.names) == (0, ["a.jpg"])


def test_ctrl_c_ends_with_a_summary(upload, camera, clock, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr("signal.signal", lambda *_: None)
    camera.shoot(2)
    clock.after(10, interrupt)
    result = upload()
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "Sent 2 photos")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_text_is_still_sent(upload, camera, stack):
    camera.save(os.fsdecode(b"caf\xe9.jpg"))
    assert (upload("--once", "-v").exit_code, stack.names) == (0, ["caf?.jpg"])


def test_a_photo_removed_while_it_waits_is_reported_and_blocks_nothing(tmp_path, camera, stack):
    computer, (gone, kept), stack.online = Computer(tmp_path, camera, stack), camera.shoot(2), False
    computer.run_for(4)
    (camera.folder / gone).unlink()
    stack.online = True
    run_until_stored(computer, stack, 1)
    assert stack.names == [kept]
    assert any(gone in warning for warning in computer.warnings)


def test_in_a_large_folder_a_shoot_lists_nothing_yet_a_jump_in_the_numbers_is_noticed(
    tmp_path, camera, stack, monkeypatch
):
    for module in ("feed", "lookout"):
        monkeypatch.setattr(f"birdbell.photos.{module}.MANY_PHOTOS", 10)
    fill(camera.folder, 50)
    computer, names = Computer(tmp_path, camera, stack), camera.shoot(2, first=9998)
    run_until_stored(computer, stack, 2)
    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", lambda _: pytest.fail("the folder was listed"))
        names += camera.shoot(20)  # over the old photos
        run_until_stored(computer, stack, 22)
    names += camera.shoot(1, first=700)
    run_until_stored(computer, stack, 23, within_s=6)
    assert stack.names == names


def test_low_storage_is_reported_once(tmp_path, camera, stack, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1500 * 10**6))
    computer = Computer(tmp_path, camera, stack)
    computer.run_for(130)
    (warning,) = computer.warnings
    assert "1500 MB" in warning


@pytest.mark.parametrize(("method", "raised"), [("POST", TryLaterError), ("PUT", TransferError)])
@pytest.mark.parametrize("dropped", [True, False])
def test_no_error_holds_the_token_or_the_signed_url(stack, method, raised, dropped):
    def fault(used, url):
        if used == method and dropped:
            raise ConnectionError(url)
        return Reply(500, f"<Code>InternalError</Code>{url}") if used == method else None

    stack.fault = fault
    with pytest.raises(raised) as caught:
        UploadClient(URL, stack.token, stack.session(), stack.clock).send("a.jpg", small_jpeg(), 1)
    shown = "".join(traceback.format_exception(caught.value))
    assert stack.token not in shown
    assert SIGNATURE not in shown
    assert caught.value.__context__ is None


def test_it_runs_without_the_libraries_that_termux_cannot_easily_install(tmp_path):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['cv2', 'boto3', 'awscrt', 'aws_lambda_powertools']))\n"
        "from birdbell.cli import main; main()"
    )
    call = [sys.executable, "-c", program, "upload", tmp_path, "--once", "--url", "http://127.0.0.1:9"]
    done = subprocess.run(call, env=os.environ | {"BIRDBELL_TOKEN": "a.b"}, capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, "Sent 0 photos")


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_a_copy_of_any_kind_of_photo_shows_the_same_upright_picture(tmp_path, camera, stack):
    pixels, computer = with_bird(scene(), x=0.2, y=0.3), Computer(tmp_path, camera, stack, "always")
    files = bad_photos.unusual(pixels)
    for name, data in files.items():
        camera.save(f"{name}.jpg", data, size=600_000)
    run_until_stored(computer, stack, len(files))
    assert [photo.reduced for photo in stack.stored] == [True] * len(files)
    for photo in stack.stored:
        assert np.abs(np.asarray(Image.open(io.BytesIO(photo.data)), float) - pixels).mean() < 3, photo.name
