"""Find a photo's status strips and read them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
import numpy as np

from birdbell.photos.boxes import Box
from birdbell.photos.decode import Pixels
from birdbell.photos.views import Views
from birdbell.survey.strip.lines import Line, find_lines, strip_depth
from birdbell.survey.strip.parsing import parse
from birdbell.survey.strip.reading import Reading
from birdbell.survey.strip.recogniser import Recogniser
from birdbell.survey.strip.transcript import transcribe
from birdbell.survey.strip.words import words_of

FIRST_SIDE_PX, MOST_SIDE_PX = 1000, 4000
FEWEST_MARKS = 8  # a date and a time have more
LEGIBLE_PX, CLEAR_PX = 11, 20  # a digit's height, decoded: worth reading, and no better for being larger
EDGE_SHARE = 0.14  # of the frame's height, searched at each edge
MOST_MARGIN = 0.4
_PRINT = re.compile(r"[A-Za-z0-9]{3}|\d\d[-/:.]\d\d")
_SPOILT_TIME = re.compile(r"\d[:/-]\d|\?{5}")
_SPOILT_TEMPERATURE = re.compile(r"[\d?][ °]*[CF]\b")


class _Edge(NamedTuple):
    band: Pixels
    is_top: bool
    lines: list[Line]


class _Frame(NamedTuple):
    edges: tuple[_Edge, _Edge]
    shape: tuple[int, ...]
    is_reduced: bool
    margin: float  # `margin_px`, as a share of the height

    def has_small_print(self, under_px: int) -> bool:
        """And a larger decoding would help."""
        heights = [
            line.height for edge in self.edges for line in edge.lines if len(line.marks) >= FEWEST_MARKS
        ]
        return self.is_reduced and max(heights, default=under_px) < under_px


class StripReader:
    """A reading depends on the photo's bytes alone. One reader can serve several threads."""

    def __init__(self, margin_px: int | None = None) -> None:
        """`margin_px` is the strip's height in the photo's own pixels, when it should not be measured."""
        self._margin_px = margin_px
        self._recognise = Recogniser()

    def read(self, data: bytes) -> Reading:
        """Read both edges of the upright photo.

        Raises:
            BadPhotoError: The data is not a whole JPEG or PNG within the limits.
        """
        return self.search(Views(data))

    def learn(self, samples: Iterable[Views]) -> "CameraReader":
        """A reader for the other photos of the camera that took these."""
        return CameraReader(self)

    def search(self, photo: Views) -> Reading:
        frame = self._frame(photo, FIRST_SIDE_PX)
        while frame.has_small_print(LEGIBLE_PX) and max(frame.shape) < MOST_SIDE_PX:
            frame = self._larger(photo, frame)
        reading, is_spoilt = self._reading(frame)
        if is_spoilt and frame.has_small_print(CLEAR_PX):
            reading, _ = self._reading(self._larger(photo, frame))
        return reading

    def _frame(self, photo: Views, long_side_px: int) -> _Frame:
        image, header = photo.whole(long_side_px), photo.header
        grey = np.asarray(image.convert("L"))
        margin = min((self._margin_px or 0) / header.height, MOST_MARGIN)
        rows = max(1, round(len(grey) * max(EDGE_SHARE, margin)))
        top, bottom = grey[:rows], grey[-rows:]
        edges = _Edge(top, True, find_lines(top)), _Edge(bottom, False, find_lines(bottom))
        return _Frame(edges, grey.shape, len(grey) < header.height, margin)

    def _larger(self, photo: Views, frame: _Frame) -> _Frame:
        return self._frame(photo, 2 * max(frame.shape) - 2)  # less what the decoder's rounding may have added

    def _reading(self, frame: _Frame) -> tuple[Reading, bool]:
        """With whether a value seems to be printed that could not be read."""
        (top_text, top_px), (bottom_text, bottom_px) = map(self._strip_at, frame.edges)
        text = f"{top_text}\n{bottom_text}"
        top, bottom = top_px / frame.shape[0], bottom_px / frame.shape[0]
        if self._margin_px is not None:
            top, bottom = (
                frame.margin if top or not bottom else 0.0,
                frame.margin if bottom or not top else 0.0,
            )
        reading = msgspec.structs.replace(
            parse(text), area=Box(0.0, round(top, 5), 1.0, round(1 - bottom, 5))
        )
        lacks_time = not reading.times and _SPOILT_TIME.search(text)
        return reading, bool(
            lacks_time or (reading.temperature_c is None and _SPOILT_TEMPERATURE.search(text))
        )

    def _strip_at(self, edge: _Edge) -> tuple[str, int]:
        """The strip's text and its depth in rows."""
        texts, printed = [], []
        for line in edge.lines:
            text = transcribe(words_of(edge.band, line), self._recognise)
            if _PRINT.search(text):
                texts.append(text)
                printed.append(line)
        return "\n".join(texts), strip_depth(edge.band, printed, edge.is_top) if printed else 0


class CameraReader:
    def __init__(self, reader: StripReader) -> None:
        self._reader = reader

    def read(self, photo: Views) -> Reading:
        return self._reader.search(photo)
