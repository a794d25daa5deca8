import json
import time
from unittest import mock

import pytest
from msgspec.structs import replace

from birdbell.bot.commands import today
from birdbell.bot.requests import Request
from birdbell.live.audience import Chat, household_in
from birdbell.live.cameras import camera_named
from birdbell.live.outbox import Letter, Note, Undelivered
from birdbell.live.records import Judgement
from birdbell.live.upkeep import MOST_REQUEUES
from birdbell.storage.s3 import S3Objects
from birdbell.validated import override
from tests.garden import empty
from tests.setup.cameras import can_upload, token_in

DENIED = (400, "AccessDeniedException")


@pytest.fixture(autouse=True)
def _few_polls(monkeypatch):
    monkeypatch.setattr("birdbell.stack.trial.POLL_S", 4)


def broken(user):
    """Each broken part, with what the doctor says of it."""
    lines = user.run("doctor", status=1).splitlines()
    return {line[7:19].strip(): line[19:] for line in lines if line.startswith("BROKEN")}


def stored_things(sandbox):
    objects = sandbox.client("s3").list_objects_v2(Bucket=sandbox.outputs["Bucket"])
    return objects["KeyCount"], sandbox.client("dynamodb").scan(TableName=sandbox.outputs["Table"])["Count"]


@pytest.mark.heavy
def test_every_run_raises_one_alert_and_leaves_no_more_behind_than_the_last(owner):
    sent_before, output = len(owner.chat.from_bot), owner.run("doctor")
    for hop in ("Upload URL", "Upload", "Detector", "Alert"):
        assert f"ok     {hop:12}" in output
    owner.sandbox.sleep(130)
    after_one = stored_things(owner.sandbox)

    owner.run("doctor")
    owner.run("doctor")  # at once, while the last visit is still open
    owner.sandbox.sleep(130)
    assert stored_things(owner.sandbox) == after_one
    assert [message.rang for message in owner.chat.from_bot[sent_before:]] == [True] * 3
    assert len(owner.alerts()) == 3
    assert not owner.sandbox.errors

    reads = owner.sandbox.store.read()
    (sheet,) = today(Request(reads, household_in(reads), next(reads.query(Chat)), "", owner.now()))
    assert not sheet.visits
    assert "Birdbell test" not in owner.run("camera", "list")


def test_before_setup_it_points_to_setup_and_leaves_no_photos(user):
    faults = broken(user)
    assert list(faults) == ["Bot", "Chat"]
    assert "birdbell setup" in faults["Bot"]
    assert stored_things(user.sandbox)[0] == 0


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("part", "failure", "words"),
    [
        ("Webhook", ("BatchGetItem", *DENIED, "Bot"), "answered 502. Run `make deploy`"),
        ("Upload URL", ("BatchGetItem", *DENIED, "Presign"), "answered 502"),
        ("Upload", ("PutObject", 403, "AccessDenied", "Presign"), "S3 answered 403 AccessDenied"),
        ("Detector", ("GetObject", 403, "AccessDenied", "Detector"), "no verdict within 45 s"),
        ("Alert", ("GetParameter", *DENIED, "Notifier"), "AccessDeniedException"),
        ("Failures", ("GetQueueAttributes", *DENIED, "owner"), "Sign in as the account's owner"),
    ],
)
def test_a_hop_that_aws_refuses_is_the_only_one_named(owner, part, failure, words):
    owner.sandbox.invoker.restart()  # so that the notifier must fetch the token
    owner.sandbox.gateway.fail_next(*failure[:3], caller=failure[3], times=99)
    faults = broken(owner)
    assert list(faults) == [part]
    assert words in faults[part]


def test_a_silent_detector_is_named_with_the_last_error_in_the_log(owner):
    stream = {"logGroupName": owner.sandbox.outputs["LogGroup"], "logStreamName": "detector"}
    line = {"log_level": "ERROR", "errorType": "Runtime.ImportModuleError", "errorMessage": "No module cv2"}
    logs = owner.sandbox.client("logs")
    logs.create_log_stream(**stream)
    logs.put_log_events(
        **stream, logEvents=[{"timestamp": int(time.time() * 1000), "message": json.dumps(line)}]
    )
    with owner.sandbox.events.hold("s3"):
        assert "Runtime.ImportModuleError: No module cv2" in broken(owner)["Detector"]


@pytest.mark.heavy
def test_a_notifier_that_never_runs_is_named(owner):
    with owner.sandbox.events.hold("stream"), owner.sandbox.events.hold("schedule"):
        assert "the notifier did not run" in broken(owner)["Alert"]


def test_a_revoked_token_is_named(owner):
    owner.telegram.token += "x"
    assert broken(owner) == {
        "Bot": "Telegram does not know this bot token; @BotFather shows the current one. "
        "Give it to `birdbell setup`"
    }


@pytest.mark.heavy
def test_setup_mends_a_lost_webhook_and_a_lost_secret(owner):
    store = owner.sandbox.store
    store.update(household_in(store.read()), lambda household: replace(household, webhook_secret_hash=""))
    assert "secret. Run `birdbell setup`" in broken(owner)["Webhook"]
    owner.telegram.updates.webhook_url = ""
    assert "Run `birdbell setup`" in broken(owner)["Webhook"]
    owner.run("setup", answers=["n"])
    assert "BROKEN" not in owner.run("doctor")


@pytest.mark.heavy
def test_a_blocked_bot_is_named_until_it_is_unblocked(owner):
    owner.telegram.block(owner.chat)
    faults = broken(owner)
    assert list(faults) == ["Alert", "Chat"]
    assert "blocked by the user. Unblock" in faults["Chat"]
    owner.telegram.unblock(owner.chat)
    assert "BROKEN" not in owner.run("doctor")


@pytest.mark.heavy
def test_a_stopped_schedule_and_a_camera_that_sends_no_jpegs_are_named(owner):
    owner.sandbox.add_camera("Pond").shoot("DSC00001.JPG", b"not a photo")
    with owner.sandbox.events.hold("schedule"):
        owner.sandbox.skip(900)
        faults = broken(owner)
    assert list(faults) == ["Schedule", "Camera"]
    assert "saves JPEG" in faults["Camera"]


@pytest.mark.heavy
def test_retry_mends_what_the_doctor_finds_given_up(owner):
    sandbox, store = owner.sandbox, owner.sandbox.store
    assert owner.run("retry") == "Nothing has failed.\n"
    with mock.patch.object(S3Objects, "read_photo", side_effect=MemoryError("out of memory")):
        assert can_upload(sandbox, token_in(owner.documents()[0].data.decode()))
        for _ in range(MOST_REQUEUES + 4):
            sandbox.skip(3600)
    lost = Undelivered(Letter("lost", Note("A lost message"), owner.now(), error="Bad Gateway"), owner.now())
    store.transact(lambda transaction: transaction.put(lost))

    output = owner.run("doctor", status=1)
    for words in ("1 photo never got a verdict", "1 message could not be delivered", "AWS gave up on"):
        assert words in output
    assert "out of memory" in output

    owner.run("retry")
    sandbox.sleep(61)
    assert [each.status for each in store.read().query(Judgement, "bird-bath")] == ["warming"]
    assert "A lost message" in [message.text for message in owner.chat.from_bot]
    assert "BROKEN" not in owner.run("doctor")


@pytest.mark.usefixtures("old_stack")
def test_a_camera_whose_settings_the_stack_is_too_old_for_is_named(user):
    user.sandbox.add_camera("Feeder")
    user.sandbox.add_camera("Pond")
    store, newer = user.sandbox.store, {"visits.gap_s": 60}
    store.update(
        camera_named(store.read(), "Feeder"), lambda old: replace(old, config=override(old.config, newer))
    )
    assert broken(user)["Camera"] == "Feeder: the stack is too old to read its settings. Run `make deploy`"


def test_a_camera_of_the_users_is_never_cleared_away_as_the_test_camera(owner):
    owner.sandbox.add_camera("Birdbell test").shoot("DSC00001.JPG", empty())
    assert "A camera of yours" in broken(owner)["Test photos"]
    assert stored_things(owner.sandbox)[0] > 0
