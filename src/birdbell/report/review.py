"""What the page offers for review: a card for each recurring group, sighting and sampled blank."""

import hashlib
from typing import NamedTuple, get_args

import msgspec

from birdbell.photos.boxes import Box
from birdbell.report.building import Report
from birdbell.report.corrections import Corrections, Truth, correction_for
from birdbell.report.words import kind_of
from birdbell.survey.pictures import PICTURES, midway, picture_name, recurring_sample, sightings
from birdbell.survey.records import Bird, Photo
from birdbell.survey.recurring import Boxes, groups_in
from birdbell.wording import count

_CHOICES, _GARDEN_CHOICES = ("Hummingbird", "Other bird", "No bird"), ("Hummingbird", "Other", "Nothing")
Subject = tuple[str, Box | None, str]  # a correction's file, box and photo id


class Card(NamedTuple):
    """report.js reads the fields in this order."""

    subjects: list[Subject]  # all that one click answers for
    pictures: list[str]
    camera: str
    when: str
    guess: Truth
    detail: str


def review_data(report: Report) -> str:
    """As JSON that may stand inside a script element."""
    corrections, is_garden = report.corrections, report.summary.words.is_garden
    said = [*(each for of_file in corrections.values() for each in of_file), *report.unmatched]
    answers = [((each.file, each.box, each.photo_id), each.truth) for each in said]
    data = {
        "folder": f"../{PICTURES}/",
        "choices": dict(zip(get_args(Truth), _GARDEN_CHOICES if is_garden else _CHOICES, strict=True)),
        "groups": [_group_card(group, corrections) for group in groups_in(report.uncorrected)],
        "singles": [_sighting_card(each, corrections, is_garden) for each in sightings(report.uncorrected)],
        "blanks": [_blank_card(photo, corrections) for photo in report.blanks],
        "corrections": answers,
        "base": hashlib.sha256(msgspec.json.encode(answers)).hexdigest(),
    }
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _sighting_card(sighting: Boxes, corrections: Corrections, is_garden: bool) -> Card:
    photo, bird = midway(sighting)
    shown_first = sorted(sighting, key=lambda each: each[0] is not photo)  # the card names the first's file
    return Card(
        [_subject(each, its.box, corrections) for each, its in shown_first],
        [picture_name(photo, bird.box)],
        photo.camera,
        str(photo.taken_at or "no time"),
        "hummingbird" if bird.is_hummingbird else "other",
        f"{kind_of(bird)}, {count(len(sighting), 'photo')}" if is_garden else _scores(bird),
    )


def _blank_card(photo: Photo, corrections: Corrections) -> Card:
    subject, when = _subject(photo, None, corrections), str(photo.taken_at or "no time")
    return Card([subject], [picture_name(photo, None)], photo.camera, when, "none", "Nothing was found")


def _group_card(group: Boxes, corrections: Corrections) -> Card:
    times = [moment for photo, _ in group if (moment := photo.taken_at)]
    return Card(
        [_subject(photo, bird.box, corrections) for photo, bird in group],
        [picture_name(photo, bird.box) for photo, bird in recurring_sample(group)],
        group[0][0].camera,
        f"{min(times).date()} to {max(times).date()}" if times else "no time",
        "none",
        f"The same box in {count(len(group), 'photo')} (recurring group {group[0][1].recurring_group})."
        " An ornament? One click answers for them all.",
    )


def _subject(photo: Photo, box: Box | None, corrections: Corrections) -> Subject:
    said = correction_for(corrections, photo, box)
    return photo.file, said.box if said else box, photo.photo_id  # so a second thought replaces the first


def _scores(bird: Bird) -> str:
    return f"Bird {bird.confidence or 0:.0%}, hummingbird {bird.hummingbird or 0:.0%}"
