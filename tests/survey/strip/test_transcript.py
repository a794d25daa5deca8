"""The recogniser's mistakes, played against real ink."""

from itertools import cycle

import numpy as np
import pytest

from birdbell.errors import BirdbellError
from birdbell.survey.strip.lines import find_lines
from birdbell.survey.strip.recogniser import Character, Recogniser
from birdbell.survey.strip.transcript import spell_by_model, transcribe
from birdbell.survey.strip.words import words_of
from tests.survey.strip.drawn import Style, with_strip


def transcript(printed, *looks):
    pixels, _ = with_strip(np.zeros((90, 1000, 3), np.uint8), [printed, "2025-03-14"], Style(text_share=0.03))
    band = pixels[..., 0]
    answers = cycle([Character(each, probability) for each in text] for text, probability in looks)
    words = words_of(band, find_lines(band)[0])[:1]
    return transcribe(words, lambda word: spell_by_model(word, lambda _: next(answers))).strip()


@pytest.mark.parametrize("looks", [[("-14°F", 0.99)], [("14°F", 0.99), ("-14°F", 0.95), ("-14°F", 0.92)]])
def test_one_sure_look_or_two_that_agree_are_believed(looks):
    assert transcript("-14°F", *looks) == "-14°F"


@pytest.mark.parametrize(
    ("printed", "seen"), [("-14°F", "14°F"), ("11°C", "1°C"), ("2°C", "20C"), ("25", "825")]
)
def test_a_sure_reading_that_does_not_fit_the_ink_is_refused(printed, seen):
    assert set(transcript(printed, (seen, 1.0))) == {"?"}


def test_looks_that_disagree_are_refused():
    assert set(transcript("38°C", ("38°C", 0.9), ("33°C", 0.9), ("88°C", 0.9))) == {"?"}


def test_a_missing_model_says_what_to_install(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda _: None)
    with pytest.raises(BirdbellError, match=r"rapidocr.*pip install \"birdbell\[ml\]\""):
        Recogniser()
