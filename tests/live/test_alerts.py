"""From photos to what the chat shows."""

import io
import random

import numpy as np
import pytest
from PIL import Image

from birdbell.alerts.pictures import SIDE_PX, alert_picture, whole_picture
from birdbell.live.judge import judge_photo
from birdbell.live.outbox import Letter
from birdbell.live.records import Sighting
from birdbell.photos.boxes import Box
from birdbell.photos.crops import decode_for_crop
from tests.garden import Garden, bird, empty
from tests.pictures import BIRD_RED, jpeg, scene, share_of, with_bird

YELLOW = (250, 215, 40)


def test_the_first_hit_rings_with_a_crop_the_camera_the_time_and_the_file_name(adapter):
    garden = Garden(adapter)
    garden.shoot(empty(), empty())
    garden.say("/timezone Paris")
    began = garden.clock.now()
    garden.shoot(bird(), name="DSC02270.JPG")
    (alert,) = garden.alerts()
    assert alert.rang
    assert alert.text == f"🐦 Visitor at Bath, 09:00:{began % 60:02.0f}\nDSC02270.JPG"
    assert share_of(YELLOW, alert.data) > 4 * share_of(YELLOW, bird())


def test_a_blurred_first_shot_is_later_replaced_by_the_sharp_one_without_another_message(garden):
    garden.shoot(*[bird(blur=2.5)] * 4)
    garden.shoot(bird(), name="SHARP.JPG")
    garden.shoot(bird(blur=2.5), empty())
    (alert,) = garden.alerts()
    first = alert.content
    garden.wait(120)
    assert garden.alerts() == [alert]
    assert "SHARP.JPG" not in first.text
    assert alert.text.endswith("Stayed 10 s · 6 photos\nSHARP.JPG")
    assert alert.data != first.file.data
    assert garden.all(Letter) == []


@pytest.mark.parametrize("seed", range(5))
def test_a_long_visit_with_duplicated_and_shuffled_events_gives_one_alert(garden, seed):
    keys = []
    for _ in range(40):
        keys.append(garden.upload(bird()))
        garden.clock.sleep(2)
    events = [keys[0], keys[-1], *random.Random(seed).sample(keys * 2, 80)]
    for key in events:
        judge_photo(garden.store, key)
        garden.sender.drain(patient=False)
        garden.clock.sleep(0.1)
    garden.wait(120)
    (alert,) = garden.alerts()
    assert "40 photos" in alert.text
    assert {garden.judgement(key).status for key in keys} == {"hit"}


@pytest.mark.parametrize(("every_s", "blanks", "alerts"), [(2, 13, 1), (2, 16, 2), (60, 2, 1), (60, 3, 2)])
def test_a_visit_ends_after_30_s_or_three_intervals(new_garden, every_s, blanks, alerts):
    new_garden.shoot(*[empty()] * 4, bird(), *[empty()] * blanks, bird(), every_s=every_s)
    assert len(new_garden.alerts()) == alerts


def test_a_hit_that_comes_after_its_visit_was_closed_still_joins_it(garden):
    garden.shoot(bird())
    began = garden.clock.now()
    garden.wait(200)
    (key,) = garden.shoot(bird(), age_s=garden.clock.now() - began)
    (alert,) = garden.alerts()
    assert "2 photos" in alert.text
    assert "has an alert already" in garden.judgement(key).reason


def test_cameras_keep_their_own_backgrounds_and_visits(garden):
    garden.add_camera("Feeder <b>&")
    garden.shoot(bird(), bird(), bird(), camera="Feeder <b>&")  # to this camera, the bird is scenery
    garden.shoot(bird())
    garden.shoot(empty(), name="a <i>+é.jpg", camera="Feeder <b>&")
    bath, feeder = garden.alerts()
    assert "at Bath," in bath.text
    assert "at Feeder <b>&," in feeder.text
    assert feeder.text.endswith("a <i>+é.jpg")


def test_a_tiny_bird_in_a_42_mp_photo_arrives_as_a_readable_crop(garden):
    pixels = np.full((4896, 8704, 3), (70, 110, 60), np.uint8)
    photo = jpeg(with_bird(pixels, 0.9, 0.2, size=0.008))
    box = Box(0.892, 0.186, 0.908, 0.21)
    picture = alert_picture(*decode_for_crop(photo, box, SIDE_PX), box)
    garden.api.call("sendPhoto", {"photo": ("a.jpg", picture)}, chat_id=garden.chat.id)
    assert share_of(BIRD_RED, garden.chat.from_bot[-1].data) > 0.005


def test_a_panorama_is_padded_to_a_shape_that_telegram_takes(garden):
    picture = whole_picture(jpeg(scene(4000, 100)))
    assert garden.api.call("sendPhoto", {"photo": ("a.jpg", picture)}, chat_id=garden.chat.id)["photo"]


def test_pictures_are_uploaded_with_no_link_and_no_metadata(garden):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    garden.shoot(jpeg(np.asarray(Image.open(io.BytesIO(bird()))), exif=exif))
    (alert,) = garden.alerts()
    assert not Image.open(io.BytesIO(alert.data)).getexif()
    assert "http" not in alert.content.html + str(alert.buttons)


def test_a_wrong_camera_clock_never_silences_an_alert(garden):
    pixels = np.asarray(Image.open(io.BytesIO(bird())))
    for taken_at, modified in (("2000:01:01 00:00:00", 0), ("2098:01:01 00:00:00", 4e12)):
        garden.shoot(jpeg(pixels, taken_at=taken_at), modified=modified)
        garden.wait(100)
    assert [alert.rang for alert in garden.alerts()] == [True, True]


def test_every_chat_gets_the_alert_within_telegrams_rates(garden):
    group = garden.pair(garden.telegram.group())
    for number in range(25):
        garden.add_camera(name := f"Camera {number}", test=True)
        for data in (empty(), bird()):
            judge_photo(garden.store, garden.upload(data, camera=name))
    garden.wait(300, tick_s=10)
    assert len(garden.alerts()) == len(garden.alerts(group)) == 25
    assert garden.telegram.refused == []


def test_an_alert_goes_out_as_text_when_its_photo_has_gone(garden):
    judge_photo(garden.store, key := garden.upload(bird()))
    garden.store.objects.release_photos([key])
    garden.sender.drain()
    assert [alert.content.kind for alert in garden.alerts()] == ["text"]
    garden.shoot(bird(size=0.12))
    garden.wait(120)
    assert [alert.content.kind for alert in garden.alerts()] == ["photo"]
    assert not any(each.posted for each in garden.all(Sighting, "bath"))
