"""Someone at a terminal, with a deployed stack."""

import pytest
from click.testing import CliRunner

from birdbell.cli import main
from birdbell.cloud.runtime import store_on
from birdbell.storage.store import Store


class User:
    """Types commands, and scans the QR code that one shows. The stack works while a command waits."""

    def __init__(self, sandbox):
        self.sandbox, self.telegram = sandbox, sandbox.telegram
        self.chat = self.telegram.private_chat()
        self.scans_with, self.shown_link, self.waiting = self.chat, None, False

    def run(self, *arguments, answers=(), status=0, command=main):
        typed = "".join(f"{answer}\n" for answer in answers)
        result = CliRunner().invoke(command, list(map(str, arguments)), typed, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        assert self.telegram.token not in result.output
        return result.output

    def set_up(self, *arguments, test_alert="n", **options):
        return self.run("setup", *arguments, answers=[self.telegram.token, "", "", test_alert], **options)

    def documents(self, chat=None):
        return [message for message in (chat or self.chat).from_bot if message.content.kind == "document"]

    def alerts(self, chat=None):
        return [message for message in (chat or self.chat).from_bot if message.buttons]

    def now(self):
        return self.sandbox.now()

    def sleep(self, seconds):
        self.waiting = True
        if self.shown_link and self.scans_with:
            self.telegram.user_sends(self.scans_with, f"/start {self.shown_link.partition('=')[2]}")
        self.shown_link = None
        self.sandbox.sleep(seconds)
        self.waiting = False


@pytest.fixture
def user(sandbox, monkeypatch, tmp_path):
    """The stack is deployed, and nothing is set up."""
    user = User(sandbox)

    def store_on_users_clock(*arguments):
        store = store_on(*arguments)
        return Store(store.table, store.objects, user)

    monkeypatch.setenv("BIRDBELL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("birdbell.stack.deployed.store_on", store_on_users_clock)
    monkeypatch.setattr("birdbell.cli.pairing.say_qr", lambda link: setattr(user, "shown_link", link))
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Europe/Paris")
    return user


@pytest.fixture
def owner(user):
    """Set-up is done: a bot, a private chat, and a camera named Bird bath."""
    user.set_up()
    user.sandbox.sleep(5)
    return user
