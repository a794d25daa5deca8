"""The built zips under the Lambda runtime emulator: each function in its own process, with its own layers."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from birdbell.live.audience import household_in
from birdbell.live.records import Judgement
from birdbell.stack.classifiers import set_classifier
from sandbox.emulator import Emulator
from sandbox.stack import Sandbox
from tests import colour_models
from tests.artifacts.waiting import eventually
from tests.pictures import BIRD_RED, jpeg, scene, share_of, with_bird

pytestmark = [pytest.mark.heavy, pytest.mark.xdist_group("emulated")]

BLANKS = 20
BIRD_NAME = "Léa's bird+1 100%.JPG"
IMAGING = {"PIL", "cv2", "numpy"}


@pytest.fixture(scope="module")
def sandbox():
    """After a short shoot: blanks, a bird, and a file that is no photo."""
    with Sandbox(invoker=Emulator()) as sandbox:
        sandbox.pair()
        sandbox.store.transact(lambda it: it.put(replace(household_in(it), time_zone="Asia/Kathmandu")))
        phone = sandbox.add_camera()
        shoot = {f"DSC{number:05}.JPG": jpeg(scene(1500, 1000, number)) for number in range(BLANKS)}
        shoot |= {BIRD_NAME: jpeg(with_bird(scene(1500, 1000, BLANKS))), "notes.JPG": b"not a photo"}
        for name, data in shoot.items():
            phone.shoot(name, data)
            sandbox.settle()
        yield sandbox


@pytest.fixture
def chat(sandbox):
    return sandbox.telegram.private_chat()


def alert_in(sandbox, chat):
    return eventually(sandbox, lambda: [message for message in chat.from_bot if message.buttons])[0]


def packages_loaded_by(sandbox, function):
    """Those with compiled parts."""
    site = sandbox.invoker.folders(function)[1] / "python"
    libraries = {each for instance in sandbox.invoker.instances(function) for each in instance.libraries()}
    return {path.relative_to(site).parts[0] for path in libraries if path.is_relative_to(site)}


def test_a_bird_becomes_one_alert_with_its_picture_and_file_name(sandbox, chat):
    alert = alert_in(sandbox, chat)
    assert alert.rang
    assert BIRD_NAME in alert.text
    assert share_of(BIRD_RED, alert.data) > 0.02
    assert [message for message in chat.from_bot if message.buttons] == [alert]
    assert sandbox.errors == []


def test_every_photo_has_its_verdict(sandbox):
    statuses = [each.status for each in sandbox.store.read().query(Judgement, "bird-bath")]
    assert len(statuses) == BLANKS + 2
    assert (statuses.count("hit"), statuses.count("failed")) == (1, 1)


def test_the_bot_answers_a_command(sandbox, chat):
    asked = sandbox.telegram.user_sends(chat, "/status")
    answers = eventually(
        sandbox, lambda: [each for each in chat.messages[asked.id :] if "Bird bath" in each.text]
    )
    assert answers[0].sender["is_bot"]


def test_the_original_button_brings_the_uploaded_file(sandbox, chat):
    sandbox.telegram.user_presses(alert_in(sandbox, chat), "Original")
    sent = eventually(sandbox, lambda: [each for each in chat.from_bot if each.content.kind == "document"])
    assert sent[0].data == jpeg(with_bird(scene(1500, 1000, BLANKS)))


def test_presign_and_bot_load_no_imaging_library(sandbox):
    assert packages_loaded_by(sandbox, "Detector") >= IMAGING
    for function in ("Presign", "Bot"):
        assert "msgspec" in packages_loaded_by(sandbox, function)
        assert packages_loaded_by(sandbox, function).isdisjoint(IMAGING)


def test_the_detector_logs_json_and_its_metric(sandbox):
    log = "".join(each.outcome.log for each in sandbox.invocations if each.function == "Detector")
    lines = [json.loads(line) for line in log.splitlines() if not line.startswith(("START", "END", "REPORT"))]
    assert [line["status"] for line in lines if "status" in line][-2:] == ["hit", "failed"]
    assert [line["Alerts"] for line in lines if "Alerts" in line] == [[1]]


def test_the_notifier_names_a_visit_with_the_layers_opencv(sandbox, chat, tmp_path):
    set_classifier(sandbox.store, colour_models.classifier(tmp_path))
    sandbox.tick()
    phone = sandbox.add_camera("Pond")
    background = sandbox.store.objects.read_background("bird-bath")
    sandbox.store.objects.write_background(phone.camera_id, background.data, None)
    phone.shoot("1.JPG", jpeg(with_bird(scene(1500, 1000), x=0.2)))
    assert eventually(sandbox, lambda: [each for each in chat.from_bot if "Hummingbird at Pond" in each.text])


def test_simultaneous_requests_get_an_instance_each(sandbox):
    sandbox.invoker.restart("Presign")
    get = {"requestContext": {"http": {"method": "GET"}}}
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(sandbox.invoke, ["Presign"] * 3, [get] * 3))
    assert [outcome.result["statusCode"] for outcome in outcomes] == [405] * 3
    assert len({instance.pid for instance in sandbox.invoker.instances("Presign")}) > 1
