"""One long day that takes every function down every path, and what its record shows."""

import logging
from unittest import mock

import pytest
import requests

from birdbell.clock import VirtualClock
from birdbell.live.records import DAY_S
from birdbell.stack.classifiers import set_classifier
from sandbox.stack import Sandbox
from tests import colour_models
from tests.pictures import BIRD_RED, share_of
from tests.sandbox_fixtures import MORNING
from tests.stack.shooting import WARM_UP, alerts, shoot, stored_keys, verdicts

FUNCTIONS = ["Presign", "Detector", "Notifier", "Bot"]
COMMANDS = ["/status", "/snap", "/today", "/mute 1h", "/unmute", "/sensitivity normal", "/quiet 22-7"]
COMMANDS += ["/ring all", "/silence squirrel"]


class Day:
    def __init__(self, sandbox, models):
        self.sandbox, self.chat, self.phone = sandbox, sandbox.pair(), sandbox.add_camera()
        self.group = sandbox.pair(sandbox.telegram.group())
        set_classifier(sandbox.store, colour_models.classifier(models))
        shoot(sandbox, self.phone, WARM_UP)
        self.birds = shoot(sandbox, self.phone, 2, bird=True)
        self.use_the_bot()
        self.break_things()
        sandbox.skip(2 * DAY_S + 600)

    def use_the_bot(self):
        telegram = self.sandbox.telegram
        self.named_as = alerts(self.chat)[0].text
        for label in ("Original", "Silence this kind", "Not an animal"):
            telegram.user_presses(alerts(self.chat)[0], label)
            self.sandbox.sleep(2)
        telegram.migrate(self.group)
        for command in COMMANDS:
            telegram.user_sends(self.chat, command)
            self.sandbox.sleep(2)

    def break_things(self):
        sandbox, phone = self.sandbox, self.phone
        requests.post(sandbox.outputs["UploadUrl"], headers={"X-Birdbell-Token": f"{phone.token}x"})
        phone.shoot("text.jpg", b"not a photo")
        sandbox.settle()
        with mock.patch.object(phone, "put"):  # an upload that never arrives
            phone.shoot("cut off.jpg", b"x")
        sandbox.gateway.fail_next("BatchGetItem", 400, "ValidationException", caller="Detector", times=3)
        with sandbox.events.hold("schedule"):  # so that Lambda's retries run out before the notifier steps in
            shoot(sandbox, phone, 1)
            sandbox.sleep(185)
        sandbox.gateway.fail_next("Query", 400, "ValidationException", caller="Notifier")
        sandbox.settle()
        sandbox.telegram.user_sends(self.chat, "/help")
        sandbox.telegram.down = True
        sandbox.settle()
        sandbox.telegram.down = False
        sandbox.sleep(60)


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    level = logging.root.level
    logging.root.setLevel(logging.INFO)  # as Lambda sets it, from the template's ApplicationLogLevel
    try:
        with Sandbox(VirtualClock(MORNING)) as sandbox:
            yield Day(sandbox, tmp_path_factory.mktemp("models"))
    finally:
        logging.root.setLevel(level)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_has_every_permission_that_it_needs_and_no_other(day, function):
    role = day.sandbox.functions[function].principal.role
    assert role.denied == []
    assert role.unused == set()


def test_a_visit_is_one_alert_in_each_chat_with_the_bird_in_its_picture(day):
    for chat in (day.chat, day.group):
        (alert,) = alerts(chat)
        assert alert.rang
        assert share_of(BIRD_RED, alert.data) > 0.03


def test_the_visitor_is_named_by_the_model_in_the_bucket(day):
    assert "Hummingbird at" in day.named_as


def test_the_original_is_the_uploaded_file(day):
    (document,) = [each.content.file for each in day.chat.from_bot if each.content.kind == "document"]
    assert document.data == day.birds[document.name]


def test_every_photo_that_arrived_has_a_verdict(day):
    assert len(verdicts(day.sandbox, day.phone)) == WARM_UP + 4


def test_after_two_days_exactly_the_blanks_are_gone(day):
    statuses = verdicts(day.sandbox, day.phone)
    assert "blank" in statuses
    assert len(stored_keys(day.sandbox)) == len(statuses) - statuses.count("blank")


def test_only_the_planned_failures_failed(day):
    assert all("A planned failure" in error for error in day.sandbox.errors)
    assert [call for call in day.sandbox.telegram.refused if call.status != 429] == []


def test_no_secret_is_logged(day):
    sandbox = day.sandbox
    assert "Telegram could not be reached" in sandbox.log
    assert "Refused an upload" in sandbox.log
    secrets = [
        sandbox.telegram.token.partition(":")[2],
        sandbox.telegram.updates.webhook_secret,
        day.phone.token.partition(".")[2],
        day.chat.messages[0].text.split()[1],  # the pairing code
        "X-Amz-Signature",
    ]
    assert [secret for secret in secrets if secret in sandbox.log] == []
