"""Words to text in which every character is either certain or `UNSURE`."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

import cv2
import numpy as np

from birdbell.photos.decode import Pixels
from birdbell.survey.strip.glyphs import HEIGHT, Shape
from birdbell.survey.strip.recogniser import INPUT_HEIGHT, Character, likeness
from birdbell.survey.strip.text import FIELD_BREAK, UNSURE
from birdbell.survey.strip.words import Word

Recognise = Callable[[Pixels], Sequence[Character]]
Spell = Callable[[Word], str]

VIEWS = ((28, 14), (32, 20), (24, 17))  # a digit's height and width as the model sees it; the cheapest first
SIDE_PX = 6
SURE = 0.97  # at one look
LIKELY = 0.9  # when two looks agree


def transcribe(words: Sequence[Word], spell: Spell) -> str:
    text = ""
    for word, following in zip_longest(words, words[1:]):
        is_alone = len(word.glyphs) == 1 and word.starts_field and (not following or following.starts_field)
        if not is_alone or word.glyphs[0].width > 1.4 * HEIGHT:  # or else it is an icon or a mode's initial
            text += (FIELD_BREAK if word.starts_field else " ") + _marked(word, spell(word))
    return text


def _marked(word: Word, text: str) -> str:
    if word.loose_dash:
        text = text.replace("-", "- ", 1)
    return UNSURE * word.hidden_before + text + UNSURE * word.hidden_after


def spell_by_model(word: Word, recognise: Recognise) -> str:
    looks: dict[str, Sequence[Character]] = {}
    is_print = 3 * sum(glyph.is_seated for glyph in word.glyphs) >= len(word.glyphs)
    for view in VIEWS if is_print else ():
        seen = recognise(_view(word, *view))
        text = "".join(character.text for character in seen)
        if not _fits_the_ink(text, word):
            continue
        if not looks and all(character.probability >= SURE for character in seen):
            return text
        if earlier := looks.get(likeness(text)):
            return _likely(seen, earlier if len(earlier) == len(seen) else seen)
        looks[likeness(text)] = seen
    return UNSURE * max(1, round(word.picture.shape[1] / (1.2 * HEIGHT) + 0.2))


def is_confirmed(word: Word, text: str, recognise: Recognise) -> bool:
    """Whether a second look is confident of the same text. What one word teaches is used for hundreds."""
    if UNSURE in text:
        return False
    seen = recognise(_view(word, *VIEWS[1]))
    return text == "".join(each.text for each in seen if each.probability >= LIKELY)


def _likely(one: Sequence[Character], other: Sequence[Character]) -> str:
    best = [max(pair, key=lambda each: each.probability) for pair in zip(one, other, strict=True)]
    return "".join(each.text if each.probability >= LIKELY else UNSURE for each in best)


def _fits_the_ink(text: str, word: Word) -> bool:
    """However sure, the model can drop a minus sign or a digit, or take a degree sign for a nought."""
    shapes = [glyph.shape for glyph in word.glyphs]
    widths = [glyph.width for glyph in word.glyphs if glyph.height >= 0.8 * HEIGHT]
    room = sum(max(1, round(width / word.digit_width + 0.3)) for width in widths)  # glyphs may touch
    return (
        bool(text)
        and text.replace("°", "").isascii()
        and sum(character.isdigit() for character in text) <= room
        and (text.startswith("-") or shapes[0] is not Shape.DASH)
        and text.count("-") >= shapes.count(Shape.DASH)
        and sum(map(text.count, "°'")) >= shapes.count(Shape.DEGREE)
        and sum(character not in "-°:.,'" for character in text) >= shapes.count(Shape.TALL)
    )


def _view(word: Word, height_px: int, width_px: int) -> Pixels:
    rows, columns = word.picture.shape
    size = (max(1, round(columns * width_px / word.digit_width)), round(rows * height_px / HEIGHT))
    scaled = cv2.resize(word.picture, size, interpolation=cv2.INTER_AREA)
    top = (size[1] - INPUT_HEIGHT) // 2
    side = max(SIDE_PX, (INPUT_HEIGHT - size[0]) // 2)
    return np.pad(np.asarray(scaled[top : top + INPUT_HEIGHT]), ((0, 0), (side, side)), constant_values=255)
