import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import pytest
from click.testing import CliRunner

from birdbell.bot.pairing import invite
from birdbell.cli import main
from birdbell.clock import VirtualClock
from birdbell.config import load_config
from birdbell.watch import Watcher
from sandbox.telegram import Adapter, Telegram, serve
from tests import colour_models
from tests.bad_photos import unreadable, unusual
from tests.garden import PLAIN, bird, bot_api, empty
from tests.pictures import scene

CONFIG = load_config(overrides={"detector": PLAIN})
FLAGS = [
    "--method",
    "classic",
    *(f"--set=detector.classic.{name}={value}" for name, value in PLAIN["classic"].items()),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BIRDBELL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))  # whatever models this machine has
    (tmp_path / "Bird Bath").mkdir()
    return tmp_path / "Bird Bath"


@pytest.fixture
def clock():
    return VirtualClock(time.time())


def drop(watcher, name, data, wait_s=2):
    path, clock = watcher.feed.folder / name, watcher.store.clock
    path.write_bytes(data)
    for touched in (path, path.parent):
        os.utime(touched, (clock.now(),) * 2)
    judged = watcher.step()
    clock.sleep(wait_s)
    return judged + watcher.step()


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it never happened")


def test_without_a_bot_an_alert_is_printed_and_saved_and_never_taken_for_a_photo(folder, clock):
    said = []
    watcher = Watcher(folder, CONFIG, out=folder / "alerts", say=said.append, clock=clock)
    drop(watcher, "1.jpg", empty())
    drop(watcher, "a <b> & é+.JPG", bird())
    heading, name, saved = said[-1].split("\n    ")
    assert ("Visitor at Bird Bath" in heading, name) == (True, "a <b> & é+.JPG")
    assert (folder / "alerts" / saved).read_bytes().startswith(b"\xff\xd8")
    assert len(drop(watcher, "3.jpg", empty(), wait_s=60)) == 1


def test_a_restart_carries_on_with_the_same_background_and_visit(folder, clock):
    said = []
    watcher = Watcher(folder, CONFIG, say=said.append, clock=clock)
    drop(watcher, "1.jpg", empty())
    drop(watcher, "2.jpg", bird())
    (judged,) = drop(Watcher(folder, CONFIG, say=said.append, clock=clock), "3.jpg", bird())
    assert (judged.status, judged.alert) == ("hit", False)
    assert sum("Visitor" in each for each in said) == 1


def test_bad_files_fail_with_their_cause_and_unusual_ones_are_read(folder, clock):
    watcher = Watcher(folder, CONFIG, say=lambda _: None, clock=clock)
    drop(watcher, "first.jpg", empty())
    for name, (data, cause) in unreadable().items():
        (judged,) = drop(watcher, f"{name}.JPG", data, wait_s=31)
        assert (judged.status, cause in judged.reason) == ("failed", True)
    for name, data in unusual(scene(240, 160)).items():
        assert [each.status for each in drop(watcher, f"{name}.JPG", data)] == ["blank"]
    assert [each.status for each in drop(watcher, os.fsdecode(b"caf\xe9.jpg"), bird())] == ["hit"]


def test_expiry_never_touches_the_users_files(folder, clock):
    watcher = Watcher(folder, CONFIG, say=lambda _: None, clock=clock)
    drop(watcher, "1.jpg", empty())
    (blank,) = drop(watcher, "2.jpg", empty())
    clock.sleep(3 * 86_400)
    watcher.step()
    assert not watcher.store.objects.has_photo(blank.photo)
    assert (folder / "2.jpg").read_bytes() == empty()


def pair(watcher, telegram):
    chat = telegram.private_chat()
    telegram.user_sends(chat, "/start " + invite(watcher.store, telegram.username).private.partition("=")[2])
    return chat


def test_with_a_bot_a_paired_chat_gets_alerts_and_its_sensitivity_outlasts_a_restart(folder, clock):
    telegram = Telegram(clock)
    chat = pair(watcher := Watcher(folder, CONFIG, bot=bot_api(telegram), clock=clock), telegram)
    telegram.user_sends(chat, "/sensitivity high")
    drop(watcher, "1.jpg", empty())
    drop(watcher, "2.jpg", bird())
    assert ("Visitor" in chat.from_bot[-1].text, chat.from_bot[-1].rang) == (True, True)
    assert Watcher(folder, CONFIG, clock=clock).camera.config.detector.sensitivity == "high"


def test_a_watch_that_began_before_the_pairing_takes_no_alert_from_the_phone(folder, clock):
    telegram, said = Telegram(clock), []
    (feeder := folder.with_name("Feeder")).mkdir()
    without_bot = Watcher(folder, CONFIG, say=said.append, clock=clock)
    chat = pair(with_bot := Watcher(feeder, CONFIG, bot=bot_api(telegram), clock=clock), telegram)
    with_bot.step()
    drop(without_bot, "1.jpg", empty())
    drop(without_bot, "2.jpg", bird())
    with_bot.step()
    assert (said, ["Visitor at Bird Bath" in each.text for each in chat.from_bot if each.rang]) == (
        [],
        [True],
    )


def test_an_alert_that_a_long_outage_cost_is_sent_at_the_next_start(folder, clock):
    telegram = Telegram(clock)
    chat = pair(watcher := Watcher(folder, CONFIG, bot=bot_api(telegram), clock=clock), telegram)
    drop(watcher, "1.jpg", empty())
    restart = partial(Watcher, folder, CONFIG, bot=bot_api(telegram), clock=clock)
    offline, telegram.down = restart(), True  # the first still has the turn to listen
    drop(offline, "2.jpg", bird())
    clock.sleep(7 * 3600)
    offline.step()
    telegram.down = False
    offline.step()
    assert not any(each.buttons for each in chat.from_bot)
    restart().step()
    assert [each.rang for each in chat.from_bot if each.buttons] == [True]


def test_of_two_watches_one_listens_to_the_bot_and_the_other_takes_over(folder, clock):
    telegrams = Telegram(clock), Telegram(clock)  # two, to see who asks
    first, second = (Watcher(folder, CONFIG, bot=bot_api(each), clock=clock) for each in telegrams)
    first.step()
    second.step()
    assert [len(each.calls) for each in telegrams] == [1, 0]
    (stop := threading.Event()).set()
    first.run(stop)
    second.step()
    assert [len(each.calls) for each in telegrams] == [1, 1]


def test_an_alert_does_not_wait_for_an_original_on_its_way_up(folder, monkeypatch):
    uploading, stop, send = threading.Event(), threading.Event(), Adapter.send

    def stall(adapter, request, **options):
        if request.url.endswith("sendDocument"):
            uploading.set()
            stop.wait()
        return send(adapter, request, **options)

    def alerts():
        return [each for each in chat.from_bot if each.buttons]

    monkeypatch.setattr(Adapter, "send", stall)
    config = load_config(overrides={"detector": PLAIN, "visits": {"gap_s": 1, "gap_intervals": 1}})
    chat = pair(watcher := Watcher(folder, config, bot=bot_api(telegram := Telegram())), telegram)
    (running := threading.Thread(target=watcher.run, args=(stop,))).start()
    try:
        until(lambda: chat.from_bot)
        (folder / "a.jpg").write_bytes(empty())
        (folder / "b.jpg").write_bytes(bird())
        until(alerts)
        telegram.user_presses(*alerts(), "Original")
        until(uploading.is_set)
        (folder / "c.jpg").write_bytes(bird())
        until(lambda: len(alerts()) == 2)
    finally:
        stop.set()
        running.join()
    assert alerts()[1].text.endswith("c.jpg")


def test_a_bot_that_serves_a_stack_is_not_taken_over(folder, monkeypatch):
    with serve(telegram := Telegram()) as url:
        monkeypatch.setenv("BIRDBELL_TELEGRAM_API", url)
        bot_api(telegram).call("setWebhook", url="https://127.0.0.1/hook")
        result = CliRunner().invoke(main, ["watch", str(folder)], env={"BIRDBELL_BOT_TOKEN": telegram.token})
    assert (result.exit_code, "deployed stack" in result.output) == (1, True)


def test_the_command_asks_for_a_token_pairs_alerts_and_stops_cleanly(folder, monkeypatch):
    with serve(telegram := Telegram()) as url:
        monkeypatch.setenv("BIRDBELL_TELEGRAM_API", url)
        command = [sys.executable, "-m", "birdbell", "watch", str(folder), "--pair", *FLAGS]
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
        with subprocess.Popen(command, text=True, **pipes) as process:
            try:
                process.stdin.write(f"nonsense\nUse this token: {telegram.token}\n")
                process.stdin.close()
                link = next(line for line in process.stderr if "?start=" in line)
                telegram.user_sends(
                    chat := telegram.private_chat(), "/start " + link.strip().partition("=")[2]
                )
                until(lambda: chat.from_bot)
                for name, data, words in (("1.jpg", empty(), "has started"), ("2.jpg", bird(), "Visitor")):
                    (folder / name).write_bytes(data)
                    until(lambda words=words: words in chat.from_bot[-1].text)
            finally:
                process.send_signal(signal.SIGTERM)
            rest = process.stderr.read()
    assert (process.returncode, "2 photos" in rest, telegram.token in rest) == (0, True, False)
    assert (folder.parent / "home" / "bot-token").stat().st_mode & 0o077 == 0


def test_alerts_are_named_and_a_restart_keeps_what_the_bot_silenced(folder, clock, tmp_path):
    said, classifier = [], colour_models.classifier(tmp_path)
    Watcher(folder, load_config(overrides={"names.silent": ["squirrel"]}), clock=clock)
    watcher = Watcher(folder, CONFIG, classifier=classifier, say=said.append, clock=clock)
    drop(watcher, "1.jpg", empty())
    drop(watcher, "2.jpg", bird())
    assert ("A squirrel at Bird Bath" in said[-1], "silenced" in said[-1]) == (True, True)


def test_an_installed_classifier_is_used_a_choice_is_remembered_and_damage_stops_nothing(
    folder, tmp_path, monkeypatch
):
    def started(*flags, status=0):
        result = CliRunner().invoke(
            main, ["watch", str(folder), f"--set=survey.finding.models_folder={tmp_path}", *flags]
        )
        assert result.exit_code == status, result.output
        return result.output

    monkeypatch.setattr(Watcher, "run", lambda *_: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert "named" not in started()
    colour_models.general_model(tmp_path)
    assert "named by efficientnetv2-s" in started()
    own = colour_models.trained_model(
        tmp_path / "my birds", {colour_models.RED: "robin", None: "wren"}
    ).folder
    started("--names", str(own))
    assert "named by my birds" in started()
    (own / "model.onnx").write_text("half")
    assert "Alerts will have no names" in started()
    assert "damaged" in started("--names", str(own), status=1)
    started("--names", "no")
    assert "name" not in started().replace(str(tmp_path), "")
