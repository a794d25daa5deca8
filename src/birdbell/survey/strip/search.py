"""Look for strips at both edges of a photo of which nothing is known."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec

from birdbell.photos.boxes import Box
from birdbell.photos.decode import Pixels
from birdbell.photos.views import Views
from birdbell.survey.strip.edges import FIRST_SIDE_PX, Frame, frame_of
from birdbell.survey.strip.lines import Line, find_lines, strip_depth
from birdbell.survey.strip.parsing import parse
from birdbell.survey.strip.reading import Reading
from birdbell.survey.strip.transcript import Spell, transcribe
from birdbell.survey.strip.words import words_of

MOST_SIDE_PX = 4000
FEWEST_MARKS = 8  # a date and a time have more
LEGIBLE_PX, CLEAR_PX = 11, 20  # a digit's height, decoded: worth reading, and no better for being larger
FAMILIAR_PX = 8  # enough to tell apart characters that are known by sight
_PRINT = re.compile(r"[A-Za-z0-9]{3}|\d\d[-/:.]\d\d")
_HALF = re.compile(r":\d\d\s*[AP]\.?M\b|\b[AP]M ?\d\d?:", re.IGNORECASE)
_SPOILT_TIME = re.compile(r"\d[:/-]\d|\?{5}")
_SPOILT_TEMPERATURE = re.compile(r"[\d?][ °]*[CF]\b")


class Strip(NamedTuple):
    """What one edge holds, which may be nothing."""

    lines: list[Line]
    texts: list[str]


class Found(NamedTuple):
    frame: Frame
    strips: list[Strip]  # at the top, and at the bottom
    depths: list[int]  # of each, in the frame's rows
    reading: Reading
    is_spoilt: bool  # a value seems to be printed that could not be read

    @property
    def digits(self) -> list[str]:
        return re.findall(r"\d", self._text)

    @property
    def shows_half(self) -> bool:
        """AM or PM."""
        return bool(_HALF.search(self._text))

    @property
    def _text(self) -> str:
        return "\n".join(text for strip in self.strips for text in strip.texts)


def search(photo: Views, spell: Spell, margin_px: int | None) -> Found:
    frame, lines = _lined(photo, FIRST_SIDE_PX, margin_px)
    while is_too_small(frame, chain(*lines)):
        frame, lines = _lined(photo, _larger(frame), margin_px)
    found = _read(frame, lines, spell)
    if found.is_spoilt and _has_small_print(frame, chain(*lines), CLEAR_PX):
        return _read(*_lined(photo, _larger(frame), margin_px), spell)
    return found


def at_first_size(photo: Views, found: Found, spell: Spell, margin_px: int | None) -> Found | None:
    """What a larger decoding gave, found again in the first, if it reads just the same there."""
    if found.frame.side_px == FIRST_SIDE_PX or not found.reading.times:
        return None
    frame, lines = _lined(photo, FIRST_SIDE_PX, margin_px)
    if _has_small_print(frame, chain(*lines), FAMILIAR_PX):
        return None
    small = _read(frame, lines, spell)
    same_values = msgspec.structs.replace(small.reading, area=found.reading.area) == found.reading
    return small if same_values and small.digits == found.digits else None


def is_too_small(frame: Frame, lines: Iterable[Line]) -> bool:
    """For the model to be believed, while a larger decoding is to be had."""
    return _has_small_print(frame, lines, LEGIBLE_PX) and max(frame.size) < MOST_SIDE_PX


def strip_in(band: Pixels, lines: Sequence[Line], spell: Spell) -> Strip:
    """Of these lines, the ones that turn out to be print."""
    strip = Strip([], [])
    for line in lines:
        if _PRINT.search(text := transcribe(words_of(band, line), spell)):
            strip.lines.append(line)
            strip.texts.append(text)
    return strip


def understood(frame: Frame, strips: list[Strip], depths: list[int]) -> Found:
    text = "\n".join("\n".join(strip.texts) for strip in strips)
    reading = msgspec.structs.replace(parse(text), area=_area(frame, depths))
    lacks_time = not reading.times and _SPOILT_TIME.search(text)
    lacks_temperature = reading.temperature_c is None and _SPOILT_TEMPERATURE.search(text)
    return Found(frame, strips, depths, reading, bool(lacks_time or lacks_temperature))


def _lined(photo: Views, side_px: int, margin_px: int | None) -> tuple[Frame, list[list[Line]]]:
    frame = frame_of(photo, side_px, margin_px)
    return frame, [find_lines(band) for band in frame.bands]


def _read(frame: Frame, lines: list[list[Line]], spell: Spell) -> Found:
    strips = [strip_in(band, each, spell) for band, each in zip(frame.bands, lines, strict=True)]
    depths = [
        strip_depth(band, strip.lines, from_top) if strip.lines else 0
        for band, strip, from_top in zip(frame.bands, strips, (True, False), strict=True)
    ]
    return understood(frame, strips, depths)


def _area(frame: Frame, depths: list[int]) -> Box:
    top, bottom = (depth / frame.size[1] for depth in depths)
    if frame.margin is not None:
        top, bottom = frame.margin if top or not bottom else 0.0, frame.margin if bottom or not top else 0.0
    return Box(0.0, round(top, 5), 1.0, round(1 - bottom, 5))


def _has_small_print(frame: Frame, lines: Iterable[Line], under_px: int) -> bool:
    """And a larger decoding would help."""
    heights = [line.height for line in lines if len(line.marks) >= FEWEST_MARKS]
    return frame.is_reduced and max(heights, default=under_px) < under_px


def _larger(frame: Frame) -> int:
    return 2 * max(frame.size) - 2  # less what the decoder's rounding may have added
