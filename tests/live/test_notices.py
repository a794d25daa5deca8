"""What the chat hears besides alerts, and when the phone stays silent."""

from datetime import UTC, datetime, time

import pytest

from birdbell.live.audience import Household
from birdbell.live.records import DAY_S
from tests.garden import MORNING, bird, empty


@pytest.fixture
def small_pictures(monkeypatch):
    monkeypatch.setattr("birdbell.alerts.pictures.SIDE_PX", 320)


def test_a_shoot_begins_with_a_silent_view_and_ends_with_one_notice_and_its_sheet(new_garden):
    new_garden.shoot(*[empty()] * 6, bird(), *[empty()] * 6, bird(), every_s=60)
    new_garden.wait(3 * 3600, tick_s=300)
    began, _, _, ended = new_garden.chat.from_bot
    assert ("has started" in began.text, began.content.kind, began.rang) == (True, "photo", False)
    assert ended.text == "Bath has stopped: its last photo came at 07:13.\n2 visits since 07:00."
    assert (ended.content.kind, ended.rang) == ("photo", True)


def test_a_motion_triggered_burst_ends_without_ringing(garden):
    garden.wait(600)
    assert [message.rang for message in garden.saying("has stopped")] == [False]


def test_a_late_backlog_of_200_photos_gives_one_summary(garden):
    for number in range(200):
        garden.shoot(bird() if number % 20 == 3 else empty(), age_s=3600 - number * 2 + number, every_s=1)
        if number % 60 == 59:
            garden.wait(0.001)
    garden.shoot(bird())
    assert len(garden.alerts()) == 1  # a live bird does not wait for the backlog
    garden.wait(120)
    (summary,) = garden.saying("Late photos")
    assert "10 visits" in summary.text
    assert (summary.content.kind, summary.rang, len(garden.alerts())) == ("photo", True, 1)


def test_a_single_late_visit_gets_an_ordinary_alert(garden):
    garden.shoot(bird(), age_s=900)
    assert garden.alerts() == []
    garden.wait(120)
    assert (len(garden.alerts()), garden.saying("Late photos")) == (1, [])


def test_a_live_hit_announces_a_visit_that_began_in_the_backlog(garden):
    garden.shoot(bird(), age_s=125)
    garden.shoot(bird(), age_s=110)
    garden.wait(120)
    assert (len(garden.alerts()), garden.saying("Late photos")) == (1, [])


@pytest.mark.usefixtures("small_pictures")
def test_of_300_visits_twenty_an_hour_ring_and_the_digest_counts_all(garden):
    garden.shoot(*[empty()] * 8)
    for _ in range(300):
        garden.shoot(bird(), empty(), empty())
        garden.wait(54)
    garden.wait(9 * 3600, tick_s=600)
    rung = [alert.sent_at for alert in garden.alerts() if alert.rang]
    assert len(garden.alerts()) == 300
    assert 80 <= len(rung) <= 120
    assert min(later - earlier for earlier, later in zip(rung, rung[20:], strict=False)) >= 3600
    (digest,) = garden.saying("digest")
    assert digest.text.startswith("Monday's digest: 300 visits")


def test_the_digest_comes_at_the_local_evening_and_not_on_a_day_without_photos(garden):
    garden.say("/timezone Asia/Tokyo")
    garden.shoot(bird())
    garden.wait(3 * DAY_S, tick_s=600)
    (digest,) = garden.saying("digest")
    assert 0 <= digest.sent_at - (MORNING + 4 * 3600) <= 600
    assert ("1 visit" in digest.text, digest.rang) == (True, False)


def test_a_visit_after_the_digest_is_counted_in_the_next(garden):
    garden.wait(14 * 3600, tick_s=600)
    garden.shoot(bird())
    garden.wait(DAY_S, tick_s=600)
    assert [each.text for each in garden.saying("digest")] == [
        "Monday's digest: no visits",
        "Tuesday's digest: 1 visit",
    ]


def test_in_quiet_hours_alerts_arrive_without_ringing(garden):
    garden.say("/quiet 10pm to 7:30am")
    garden.shoot(bird())
    garden.wait(1800, tick_s=600)
    garden.shoot(bird())
    assert [alert.rang for alert in garden.alerts()] == [False, True]


@pytest.mark.parametrize(("utc_hour", "quiet"), [(20.9, False), (21.1, True), (28.9, True), (29.1, False)])
def test_quiet_hours_follow_the_local_clock_through_a_daylight_saving_change(utc_hour, quiet):
    household = Household("Europe/Paris", (time(22), time(7)))
    assert household.is_quiet(datetime(2026, 3, 28, tzinfo=UTC).timestamp() + utc_hour * 3600) == quiet


def test_a_slow_cameras_backlog_keeps_its_visits_whole(garden):
    for number, data in enumerate([*[empty()] * 12, bird(), bird(), bird(), *[empty()] * 4, bird()]):
        garden.shoot(data, age_s=7200 - 59 * number, every_s=1)
    garden.wait(120)
    assert "2 visits" in garden.saying("Late photos")[0].text


def test_a_stop_that_is_noticed_only_hours_later_does_not_ring(new_garden):
    new_garden.shoot(*[empty()] * 12, every_s=60)
    new_garden.wait(10 * 3600, tick_s=10 * 3600)
    assert [message.rang for message in new_garden.saying("has stopped")] == [False]


@pytest.mark.parametrize("days_before", [0, 1], ids=["the first digest", "a later one"])
def test_a_visit_whose_photos_arrive_after_its_digest_is_counted_once_in_the_next(garden, days_before):
    garden.wait(days_before * DAY_S + 600, tick_s=DAY_S)
    garden.shoot(bird())
    garden.wait(14 * 3600, tick_s=600)
    garden.shoot(bird(), age_s=3 * 3600)
    garden.wait(2 * DAY_S, tick_s=600)
    assert [each.text.partition(": ")[2] for each in garden.saying("digest")] == ["1 visit", "1 visit"]
