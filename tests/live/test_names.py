"""Names in alerts, through OpenCV and its process, with graphs that know an animal by its colour."""

import os
import signal
import threading
from functools import partial
from pathlib import Path

import pytest
from msgspec.structs import replace

from birdbell.live.audience import Chat, Household
from birdbell.live.judge import judge_photo
from birdbell.live.namer import FIRST_REST_S, Namer
from birdbell.live.outbox import Letter
from birdbell.live.pace import GROUP_SPACING_S, SPACING_S
from birdbell.live.records import Sighting
from birdbell.models.installed import sha256_of
from birdbell.naming.network import Network
from birdbell.naming.records import Graph
from tests import colour_models
from tests.colour_models import BLUE, GOLDFINCH, HUMMINGBIRD, ORANGE, RED, SQUIRREL, YELLOW
from tests.garden import bird, empty
from tests.pictures import jpeg, scene, share_of, with_bird

SQUIRREL_PHOTO, HUMMINGBIRD_PHOTO, FINCH_PHOTO = (bird(colour=each) for each in (YELLOW, RED, BLUE))
STRANGER_PHOTO = bird(colour=(235, 235, 235))


def install(garden, classifier, warm=True):
    garden.store.update(Household(), lambda household: replace(household, classifier=classifier))
    if warm:
        garden.sender.prepare_names()


@pytest.fixture
def classifier(tmp_path):
    return colour_models.classifier(tmp_path)


@pytest.fixture
def garden(garden, monkeypatch):
    """A busy machine must not pass for a slow model."""
    monkeypatch.setattr("birdbell.live.naming.FIRST_ALERT_WAITS_S", 60)
    yield garden
    garden.sender.namer.close()


@pytest.fixture
def named(garden, classifier):
    install(garden, classifier)
    return garden


@pytest.fixture
def alike(monkeypatch):
    """Every animal joins the open visit, as in infrared."""
    monkeypatch.setattr("birdbell.alerts.visits.unlikeness", lambda *_, **__: 0.0)


def visitors(garden):
    return [(alert.text.partition(" at ")[0], alert.rang) for alert in garden.alerts()]


def one_by_one(garden, *photos):
    for photo in photos:
        garden.shoot(photo, empty(), empty())
        garden.wait(60)


def send_first(garden, photo):
    """As far as the first alert, and no further."""
    judge_photo(garden.store, garden.upload(photo))
    (letter,) = [each for each in garden.all(Letter) if not each.shown]
    garden.sender.deliver(letter.id)


def two(first, second, y=0.5):
    return jpeg(with_bird(with_bird(scene(240, 160), 0.25, y, 0.1, first), 0.75, y, 0.08, second))


def test_the_first_alert_has_the_name_and_today_and_the_digest_count_by_kind(named):
    send_first(named, HUMMINGBIRD_PHOTO)
    assert visitors(named) == [("🐦 Hummingbird", True)]
    named.wait(60)
    one_by_one(named, SQUIRREL_PHOTO, SQUIRREL_PHOTO, FINCH_PHOTO, STRANGER_PHOTO)
    assert [text for text, _ in visitors(named)[2:]] == ["🐾 A squirrel", "🐦 Goldfinch?", "🐦 Visitor"]
    named.wait(14 * 3600, tick_s=3600)
    for tally in (named.say("/today")[0], *named.saying("digest")):
        heading, kinds = tally.text.splitlines()
        assert heading.endswith("5 visits")
        assert set(kinds.split(" · ")) == {"Squirrel 2", "Hummingbird 1", "Goldfinch? 1", "not named 1"}


def test_a_better_crop_names_a_visit_that_began_as_a_blur(named):
    named.shoot(bird(colour=RED, blur=4.0))
    assert visitors(named) == [("🐦 Visitor", True)]
    named.shoot(HUMMINGBIRD_PHOTO, HUMMINGBIRD_PHOTO)
    named.wait(60)
    assert visitors(named) == [("🐦 Hummingbird", True)]


@pytest.mark.parametrize("share_a_visit", [False, True])
def test_with_two_birds_each_label_is_that_of_the_crop_shown(garden, tmp_path, request, share_a_visit):
    install(garden, colour_models.classifier(tmp_path, {RED: HUMMINGBIRD, YELLOW: GOLDFINCH}))
    if share_a_visit:
        request.getfixturevalue("alike")
        garden.shoot(*[bird(colour=RED, blur=1.0)] * 3, bird(colour=YELLOW))
    else:
        garden.add_camera("Feeder", detector={})
        garden.shoot(*[empty()] * 12, *(two(RED, YELLOW, y) for y in (0.3, 0.7, 0.4, 0.6)), camera="Feeder")
    garden.wait(60)
    shown = {
        alert.text.split()[1]: share_of(RED, alert.data) > share_of(YELLOW, alert.data)
        for alert in garden.alerts()
    }
    assert shown == {"Goldfinch?": False} | ({} if share_a_visit else {"Hummingbird": True})


def test_a_cold_start_sends_a_plain_alert_before_loading_and_names_it_by_an_edit(garden, classifier):
    alerts_at_loading = []

    def start(graphs):
        alerts_at_loading.append(visitors(garden))
        return Network(graphs)

    garden.sender.namer = Namer(garden.store, start)
    install(garden, classifier, warm=False)
    garden.say("/silence squirrel")
    garden.shoot(SQUIRREL_PHOTO)
    assert alerts_at_loading == [[("🐦 Visitor", True)]]
    assert visitors(garden) == [("🐾 A squirrel", True)]


@pytest.fixture
def released(garden, classifier, monkeypatch):
    """The model is loaded, and answers only once this is set."""
    released = threading.Event()

    class Slow(Network):
        def run(self, square):
            assert released.wait(120)
            return super().run(square)

    garden.sender.namer = Namer(garden.store, Slow)
    released.set()
    install(garden, classifier)
    released.clear()
    monkeypatch.setattr("birdbell.live.naming.FIRST_ALERT_WAITS_S", 0.01)
    yield released
    released.set()


def test_a_chat_that_must_wait_its_turn_does_not_wait_for_a_blocked_model_too(garden, released):
    group = garden.pair(garden.telegram.group())
    garden.store.update(
        Chat(group.id, "", 0), lambda chat: replace(chat, next_send_at=garden.clock.now() + 10)
    )
    send_first(garden, HUMMINGBIRD_PHOTO)
    garden.clock.sleep(10)
    garden.sender.deliver(garden.all(Letter)[0].id)
    assert (len(garden.alerts()), len(garden.alerts(group))) == (1, 1)


def test_a_blocked_model_holds_up_neither_its_own_alert_nor_the_next(garden, released):
    send_first(garden, HUMMINGBIRD_PHOTO)
    garden.sender.deliver(garden.all(Letter)[0].id)  # its edit gives way
    garden.clock.sleep(40)
    send_first(garden, SQUIRREL_PHOTO)
    assert visitors(garden) == [("🐦 Visitor", True)] * 2
    released.set()
    garden.sender.drain()
    assert visitors(garden) == [("🐦 Hummingbird", True), ("🐾 A squirrel", True)]


def missing(classifier, path):
    path.unlink()
    return classifier


def damaged(classifier, path):
    path.write_bytes(path.read_bytes().replace(b"Relu", b"Tanh"))
    return classifier


def no_graph(classifier, path):
    path.write_text("weights")
    return replace(classifier, graphs=(Graph(str(path), sha256_of(path)),))


def other_classes(classifier, path):
    other = colour_models.trained_model(path.parent, {RED: "one", None: "two"})
    return replace(classifier, graphs=(Graph(str(path), other.manifest.graph_sha256),))


def newer(classifier, _):
    return replace(classifier, format=2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (missing, "No such file"),
        (damaged, "checksum"),
        (no_graph, "OpenCV"),
        (other_classes, "classes"),
        (newer, "newer"),
    ],
)
def test_an_unusable_model_gives_plain_alerts_that_ring(garden, classifier, caplog, spoil, cause):
    install(garden, spoil(classifier, Path(classifier.graphs[0].key)))
    garden.say("/silence squirrel")
    garden.shoot(SQUIRREL_PHOTO, SQUIRREL_PHOTO)
    assert (visitors(garden), garden.troubles) == ([("🐦 Visitor", True)], [])
    assert caplog.text.count(cause) >= 1
    assert caplog.text.count("classifier failed") == 1


@pytest.mark.parametrize("fate", [signal.SIGSEGV, signal.SIGSTOP])
def test_a_model_that_crashes_or_hangs_gives_a_plain_alert_and_is_started_again(named, monkeypatch, fate):
    os.kill(named.sender.namer._network._process.pid, fate)
    with monkeypatch.context() as patch:
        patch.setattr("birdbell.naming.network.LONGEST_RUN_S", 0.2)
        named.shoot(HUMMINGBIRD_PHOTO)
    assert visitors(named) == [("🐦 Visitor", True)]
    named.wait(FIRST_REST_S)
    assert visitors(named) == [("🐦 Hummingbird", True)]


def test_a_silenced_kind_arrives_without_ringing_and_the_rest_ring(named):
    assert "Silent at Bath: squirrel" in named.say("/silence Squirrels")[0].text
    named.shoot(*[SQUIRREL_PHOTO] * 4)
    named.wait(60)
    one_by_one(named, HUMMINGBIRD_PHOTO, STRANGER_PHOTO)
    assert named.say("/ring all")[0].text == "Every kind rings."
    one_by_one(named, SQUIRREL_PHOTO)
    assert [rang for _, rang in visitors(named)] == [False, True, True, True]
    assert named.all(Letter) == []


@pytest.mark.parametrize("typed", ["bird", "goldfinch", "dragon", "squirrel, bird", ""])
def test_only_a_kind_that_can_be_named_surely_can_be_silenced(named, typed):
    (reply,) = named.say(f"/silence {typed}")
    assert reply.text.startswith("Every kind rings.")
    assert "squirrel, rabbit" in reply.text


def test_the_button_silences_its_kind_at_its_camera_and_undoes_that(named):
    named.add_camera("Pond")
    one_by_one(named, SQUIRREL_PHOTO)
    named.press(named.alerts()[0], "Silence this kind")
    assert named.say("/ring")[0].text.count("Silent at") == 1
    one_by_one(named, SQUIRREL_PHOTO)
    named.press(named.alerts()[0], "Ring for this kind")
    one_by_one(named, SQUIRREL_PHOTO, FINCH_PHOTO)
    assert [rang for _, rang in visitors(named)] == [True, False, True, True]
    assert list(named.alerts()[-1].buttons) == ["Original", "Not an animal"]


@pytest.mark.usefixtures("alike")
@pytest.mark.parametrize("before", [[SQUIRREL_PHOTO] * 2, []], ids=["later", "in the first photo"])
def test_a_hummingbird_in_a_silenced_squirrels_visit_rings_once(named, before):
    named.say("/silence squirrel")
    named.shoot(*before, *[two(YELLOW, RED)] * (3 if before else 1))
    assert visitors(named) == [("🐾 A squirrel", False), ("🐦 Hummingbird", True)]
    assert share_of(RED, named.alerts()[1].data) > 0.05


@pytest.mark.usefixtures("alike")
@pytest.mark.parametrize(
    "change", [partial(install, classifier=None), lambda garden: garden.say("/ring all")]
)
def test_a_silent_visit_hides_no_bird_once_its_classifier_or_its_silence_is_gone(named, change):
    named.say("/silence mammal")
    named.shoot(SQUIRREL_PHOTO)
    change(named)
    named.shoot(HUMMINGBIRD_PHOTO, HUMMINGBIRD_PHOTO)
    assert [rang for _, rang in visitors(named)] == [False, True]


def test_visits_in_a_backlog_are_named_too(named):
    for age_s, photo in [(900, SQUIRREL_PHOTO), (600, HUMMINGBIRD_PHOTO)]:
        named.shoot(photo, age_s=age_s)
    assert [each.name.text for each in named.all(Sighting, named.camera.id)] == ["Squirrel", "Hummingbird"]
    assert named.alerts() == []


def test_a_users_model_names_its_own_classes_as_text(garden, tmp_path):
    labels = {RED: "<b>anna's_&_co</b>", ORANGE: "/mute 2h.com", None: "Other"}
    seen_as = {RED: HUMMINGBIRD, ORANGE: 10, YELLOW: SQUIRREL}
    install(garden, colour_models.classifier(tmp_path, seen_as, labels))
    garden.say("/silence <B>Anna's & co</b>")
    one_by_one(garden, HUMMINGBIRD_PHOTO, bird(colour=ORANGE), SQUIRREL_PHOTO, STRANGER_PHOTO)
    assert visitors(garden) == [
        ("🐦 <b>anna's & co</b>", False),
        ("🐦 /mute 2h.com", True),
        ("🐾 A squirrel", True),
        ("🐦 Visitor", True),
    ]
    assert "<b>anna's & co</b> 1" in garden.say("/today")[0].text


@pytest.mark.parametrize("in_group", [False, True])
@pytest.mark.parametrize("after_turns", [0.2, 1.02], ids=["while it waits its turn", "just after it"])
def test_a_naming_edit_does_not_hold_up_another_cameras_first_alert(
    garden, classifier, monkeypatch, in_group, after_turns
):
    if in_group:
        garden.store.transact(lambda transaction: transaction.delete(*transaction.query(Chat)))
        garden.chat = garden.pair(garden.telegram.group())
    garden.add_camera("Pond")
    for camera in ("Bath", "Pond"):
        garden.shoot(empty(), camera=camera, every_s=20)
    install(garden, classifier, warm=False)
    send_first(garden, HUMMINGBIRD_PHOTO)
    garden.sender.prepare_names()
    spacing_s, sleep, began = (
        GROUP_SPACING_S if in_group else SPACING_S,
        garden.clock.sleep,
        garden.clock.now(),
    )
    unsent = [garden.upload(SQUIRREL_PHOTO, camera="Pond")]

    def sleep_while_it_comes(seconds):
        sleep(seconds)
        if unsent and garden.clock.now() >= began + after_turns * spacing_s:
            judge_photo(garden.store, unsent.pop())

    monkeypatch.setattr(garden.clock, "sleep", sleep_while_it_comes)
    while unsent:
        garden.sender.drain()
        garden.clock.sleep(0.05)
    garden.sender.drain()
    assert garden.alerts()[1].sent_at - began < spacing_s + 0.3  # as without names
    assert (visitors(garden)[0], garden.telegram.refused) == (("🐦 Hummingbird", True), [])
