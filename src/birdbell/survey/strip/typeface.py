"""A camera prints a character the same way every time, so one that the model has read is known by sight."""

from collections import Counter
from collections.abc import Callable, Sequence
from string import digits

import cv2
import numpy as np

from birdbell.photos.decode import Pixels
from birdbell.survey.strip.glyphs import HEIGHT
from birdbell.survey.strip.words import Word

CHANGING = frozenset(digits + "-/:.°%AMPCF")  # what values are made of
LONGEST_VALUE = 24  # characters: a date and a time run together
CELL_PX = 2 * HEIGHT
WIDEST_PX = CELL_PX - 8
TOUCHING_FROM, WIDEST_LETTER = 1.2, 1.9  # digits' widths
PALE_FROM = 55  # of 255, where ink is 0
BLUR_PX = 1.6  # hides where the pixel grid happened to fall
ALIKE_WITHIN = 45  # of 255, at the worst pixel: an 8 and a 6 that are 8 px high differ by over 70
CLEAR_BY = 30  # how much further off every other character must be

Span = range  # of columns in a word's picture


class Typeface:
    """Never changed once made, so what it spells does not depend on what it spelt before."""

    def __init__(self, words: Sequence[tuple[Word, str]], confirm: Callable[[Word, str], bool]) -> None:
        """Takes the samples' words with their texts. Characters are learnt only from confirmed texts."""
        self._words = [(word.picture.shape[1], _whole(word), text) for word, text in words]
        known: list[tuple[Pixels, str]] = []
        confirmed = set()
        for word, text in words:
            if (specimens := _specimens(word, text)) and (text in confirmed or confirm(word, text)):
                confirmed.add(text)
                known += specimens
        self._cells = np.array([cell for cell, _ in known])
        self._characters = np.array([character for _, character in known])

    def spell(self, word: Word) -> str | None:
        """None unless the word, or else each of its glyphs, looks just like one in the samples."""
        return self._as_a_whole(word) or self._glyph_by_glyph(word)

    def _as_a_whole(self, word: Word) -> str | None:
        """Names and makers, and words whose glyphs touch. One sample's misreading is not passed on."""
        width = word.picture.shape[1]
        alike = [(known, text) for known_width, known, text in self._words if abs(known_width - width) <= 2]
        if len(alike) < 2:
            return None
        own = _whole(word)
        votes = Counter(text for known, text in alike if _apart(known, own) <= ALIKE_WITHIN)
        return next((text for text, count in votes.items() if count > max(1, votes.total() / 2)), None)

    def _glyph_by_glyph(self, word: Word) -> str | None:
        text, spans = "", _spans(word)
        while spans:
            span = spans.pop(0)
            if character := self._character(word, span):
                text += character
            elif halves := _halves(word, span):
                spans[:0] = halves
            else:
                return None
        return text

    def _character(self, word: Word, span: Span) -> str | None:
        if not len(self._cells) or len(span) > WIDEST_PX:
            return None
        apart = cv2.absdiff(self._cells, np.broadcast_to(_cell(word, span), self._cells.shape)).max(axis=1)
        nearest = int(apart.argmin())
        rival = int(apart[self._characters != self._characters[nearest]].min(initial=255))
        return (
            str(self._characters[nearest]) if apart[nearest] <= min(ALIKE_WITHIN, rival - CLEAR_BY) else None
        )


def _specimens(word: Word, text: str) -> list[tuple[Pixels, str]]:
    if len(text) > LONGEST_VALUE:
        return []
    return [
        (_cell(word, span), character)
        for span, character in zip(_matched(word, _spans(word), text) or (), text, strict=False)
        if character in CHANGING and len(span) <= WIDEST_PX
    ]


def _matched(word: Word, spans: list[Span], text: str) -> list[Span] | None:
    """A span for each character, parting those that touch. None unless each has a width that suits it."""
    if not spans or len(spans) > len(text):
        return None if spans or text else []
    first, *rest = spans
    if (
        _suits(text[0], len(first) / word.digit_width)
        and (after := _matched(word, rest, text[1:])) is not None
    ):
        return [first, *after]
    return _matched(word, halves + rest, text) if (halves := _halves(word, first)) else None


def _suits(character: str, digit_widths: float) -> bool:
    if character in "MW%":
        return 0.9 <= digit_widths <= WIDEST_LETTER
    return digit_widths <= (WIDEST_LETTER if character.isalpha() else TOUCHING_FROM)


def _spans(word: Word) -> list[Span]:
    return [range(glyph.left - word.left, glyph.right - word.left) for glyph in word.glyphs]


def _halves(word: Word, span: Span) -> list[Span]:
    """Small print runs together, but the ink is paler where two characters meet."""
    least = max(2, round(word.digit_width / 4))
    if len(span) <= max(TOUCHING_FROM * word.digit_width, 2 * least):
        return []
    darkest = word.picture[:, span.start + least : span.stop - least].min(axis=0)
    cut = least + int(darkest.argmax())
    return [span[:cut], span[cut + 1 :]] if darkest.max() > PALE_FROM else []


def _cell(word: Word, span: Span) -> Pixels:
    return _centred(~word.picture[:, max(0, span.start - 1) : span.stop + 1], CELL_PX).ravel()


def _whole(word: Word) -> Pixels:
    return _centred(~word.picture, 4 * (word.picture.shape[1] // 4 + 4))


def _apart(one: Pixels, other: Pixels) -> int:
    """At the worst pixel, with the middles laid together."""
    narrow, wide = sorted((one, other), key=lambda each: each.shape[1])
    spare = (wide.shape[1] - narrow.shape[1]) // 2
    return int(cv2.absdiff(narrow, wide[:, spare : spare + narrow.shape[1]]).max())


def _centred(ink: Pixels, width: int) -> Pixels:
    """Blurred and halved, with its centre of mass in the middle column."""
    moments = cv2.moments(ink)
    move = np.array([[1, 0, width / 2 - moments["m10"] / max(1, moments["m00"])], [0, 1, 0]])
    moved = cv2.warpAffine(ink, move, (width, len(ink)))
    return np.asarray(cv2.GaussianBlur(moved, (7, 7), BLUR_PX), np.uint8)[::2, ::2]
