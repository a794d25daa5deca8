"""Where one camera prints its strips and how its print looks, learnt from a few of its photos."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import median_high

from msgspec.structs import replace

from birdbell.survey.strip.edges import OUTSIDE_PX, Frame, may_hold_print
from birdbell.survey.strip.lines import Line, find_lines, line_again
from birdbell.survey.strip.reading import Reading
from birdbell.survey.strip.search import Found, is_too_small, strip_in, understood
from birdbell.survey.strip.transcript import Recognise, is_confirmed, spell_by_model
from birdbell.survey.strip.typeface import Typeface
from birdbell.survey.strip.words import Word

NEAR_WITHIN = 0.3  # of a line's height


class _UnfamiliarError(Exception):
    pass


class Layout:
    def __init__(self, samples: Sequence[Found], recognise: Recognise) -> None:
        """The samples are all `laid_out_alike`."""
        self.example = samples[0]
        self._by_model = partial(spell_by_model, recognise=recognise)
        lines = [line for strip in self.example.strips for line in strip.lines]
        self._by_sight_only = is_too_small(self.example.frame, lines)
        self._depths = [median_high(edge) for edge in zip(*(each.depths for each in samples), strict=True)]
        self._area = understood(self.example.frame, [], self._depths).reading.area
        merits = Counter(merit for sample in samples for merit in _merits(sample))
        self._usual = {merit for merit, count in merits.items() if 2 * count >= len(samples)}
        self._is_twelve_hour = 2 * sum(sample.shows_half for sample in samples) > len(samples)
        words: list[tuple[Word, str]] = []

        def noting(word: Word) -> str:
            words.append((word, self._by_model(word)))
            return words[-1][1]

        for sample in samples:
            for edge in zip(sample.frame.bands, self._lines_in(sample.frame) or (), strict=False):
                strip_in(*edge, noting)
        self._typeface = Typeface(words, partial(is_confirmed, recognise=recognise))

    def read(self, frame: Frame) -> Found | None:
        """None if the photo is laid out otherwise, or gives less than the samples did."""
        if (lines := self._lines_in(frame)) is None:
            return None
        try:
            strips = [strip_in(*edge, self._spell) for edge in zip(frame.bands, lines, strict=True)]
        except _UnfamiliarError:
            return None
        if [len(strip.lines) for strip in strips] != list(map(len, lines)):
            return None
        found = understood(frame, strips, self._depths)
        merits = _merits(found)
        if not merits >= self._usual or (not merits >= {"time", "name"} and self._has_other_print(frame)):
            return None
        return found

    def settled(self, found: Found) -> Reading:
        """With the one cut for all of the camera's photos: a cut that wavered would look like movement."""
        reading = replace(found.reading, area=self._area)
        on_bars = all(line.on_bar for strip in found.strips for line in strip.lines)
        if self._is_twelve_hour and not found.shows_half and not on_bars:  # PM may be lost in a bright patch
            return replace(reading, times=tuple(time for time in reading.times if not 1 <= time.hour <= 12))
        return reading

    def is_near(self, found: Found) -> bool:
        """Whether the print stands where this layout's does, at whatever size it was decoded."""
        mine, theirs = _print_rows(self.example), _print_rows(found)
        if mine and not theirs:
            return self._has_illegible_print(found.frame)
        return len(mine) == len(theirs) and all(
            max(abs(top - other[0]), abs(bottom - other[1])) <= NEAR_WITHIN * (bottom - top)
            for (top, bottom), other in zip(mine, theirs, strict=True)
        )

    def _has_illegible_print(self, frame: Frame) -> bool:
        scale = frame.size[1] / self.example.frame.size[1]
        (top, bottom), (top_px, bottom_px) = frame.bands, (round(scale * each) for each in self._depths)
        rows = [top[: top_px + OUTSIDE_PX]] if top_px else []
        rows += [bottom[-bottom_px - OUTSIDE_PX :]] if bottom_px else []
        return any(map(may_hold_print, rows))

    def _lines_in(self, frame: Frame) -> list[list[Line]] | None:
        if frame.size != self.example.frame.size:
            return None
        edges = []
        for band, strip in zip(frame.bands, self.example.strips, strict=True):
            edges.append([again for line in strip.lines if (again := line_again(band, line))])
            if len(edges[-1]) < len(strip.lines):
                return None
        return edges

    def _spell(self, word: Word) -> str:
        if text := self._typeface.spell(word):
            return text
        if self._by_sight_only:
            raise _UnfamiliarError
        return self._by_model(word)

    def _has_other_print(self, frame: Frame) -> bool:
        (top, bottom), (top_px, bottom_px) = frame.bands, self._depths
        for band in (top[top_px:], bottom[: max(0, len(bottom) - bottom_px)]):
            if may_hold_print(band):
                lines = find_lines(band)
                if is_too_small(frame, lines) or strip_in(band, lines, self._by_model).lines:
                    return True
        return False


def laid_out_alike(one: Found, other: Found) -> bool:
    return one.frame.size == other.frame.size and all(
        len(mine.lines) == len(theirs.lines) and all(map(Line.is_level_with, mine.lines, theirs.lines))
        for mine, theirs in zip(one.strips, other.strips, strict=True)
    )


def _print_rows(found: Found) -> list[tuple[float, float]]:
    """Of each line, as shares of the photo's height."""
    height = found.frame.size[1]
    return [
        ((first + line.top) / height, (first + line.bottom) / height)
        for first, strip in zip((0, height - len(found.frame.bands[1])), found.strips, strict=True)
        for line in strip.lines
    ]


def _merits(found: Found) -> set[str]:
    reading = found.reading
    merits = {
        "time": bool(reading.times),
        "temperature": reading.temperature_c is not None,
        "name": bool(reading.camera_name),
        "unspoilt": not found.is_spoilt,
    }
    return {merit for merit, has in merits.items() if has}
