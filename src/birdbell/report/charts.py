"""The four shapes that the report's plots take: bars, hours, days and confidences."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from birdbell.report.canvas import Canvas, room_for
from birdbell.report.figures import BINS, Confidences, Tally

# Okabe and Ito's colours, which stay apart for colour-blind readers.
RED, BLUE, GREEN, GREY, BLACK = "#D55E00", "#0072B2", "#009E73", "#BBBBBB", "#000000"
ORANGE, PINK, SKY = "#E69F00", "#CC79A7", "#56B4E9"


class Series(NamedTuple):
    label: str
    colour: str | Sequence[str]
    values: Sequence[float]
    texts: Sequence[str] = ()  # at the ends of its bars


class Layer(NamedTuple):
    """Kinds that are drawn as one."""

    label: str
    colour: str
    kinds: Sequence[str]


def bars(canvas: Canvas, names: Sequence[str], unit: str, series: Sequence[Series], stacked: bool) -> None:
    entries = sum(bool(each.label) for each in series)
    height_in, rows = 0.3 + 0.3 * len(names), np.arange(len(names))
    (axes,) = canvas.panels(height_in=height_in, left_in=room_for(names), legend_entries=entries)
    thickness, starts, longest = 0.8 if stacked else 0.8 / len(series), np.zeros(len(names)), 0.0
    for place, each in enumerate(series):
        middles = rows if stacked else rows - 0.4 + thickness * (place + 0.5)
        axes.barh(middles, each.values, thickness, starts, label=each.label, color=each.colour, linewidth=0)
        ends = starts + each.values
        for end, middle, text in zip(ends, middles, each.texts, strict=False):
            axes.text(end, middle, f" {text}", va="center", size=9 if stacked else 7)
        starts, longest = ends if stacked else starts, ends.max(initial=longest)
    axes.set_yticks(rows, names)
    axes.set(xlabel=unit, xlim=(0, 1.12 * (longest or 1)), ylim=(len(names) - 0.4, -0.6))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    canvas.legend(axes)


def hours(canvas: Canvas, tallies: Sequence[Tally], layers: Sequence[Layer], unit: str) -> None:
    columns = max(1, min(3, len(tallies)))
    panels = _panels(canvas, tallies, columns, 0.9, layers, unit)
    for place, (axes, tally) in enumerate(zip(panels, tallies, strict=True)):
        _stack(axes, layers, {kind: each.by_hour for kind, each in tally.by_kind.items()}, 24, len(panels))
        is_lowest = place >= len(panels) - columns
        axes.set_xticks(range(0, 25, 3 if columns == 1 else 6) if is_lowest else [])
        axes.set_xlabel("Hour of day" if is_lowest else "")
    canvas.legend(panels[0])


def days(
    canvas: Canvas, tallies: Sequence[Tally], layers: Sequence[Layer], unit: str, span: Sequence[date | None]
) -> None:
    panels = _panels(canvas, tallies, 1, 0.55, layers, unit)
    for axes, tally in zip(panels, tallies, strict=True):
        if not all(running := [day in tally.by_day for day in span]):
            axes.stairs([0 if each else 1e9 for each in running], fill=True, color="#EAEAEA", linewidth=0)
        counts = {
            kind: [each.by_day.get(day, 0) if day else 0 for day in span]
            for kind, each in tally.by_kind.items()
        }
        _stack(axes, layers, counts, len(span), len(panels))
        axes.set_xticks([])
        for place in (place for place, day in enumerate(span) if not day):
            axes.axvline(place + 0.5, color="#444444", linestyle=":", linewidth=0.8)
    ticks = [place for place, day in enumerate(span) if day][:: math.ceil(len(span) / 6) or 1]
    ticks = [place for place in ticks if place + 0.5 < 0.95 * len(span)]  # a date must fit on the page
    panels[-1].set_xticks([place + 0.5 for place in ticks], [str(span[place]) for place in ticks])
    canvas.legend(panels[0])


def calendar(running: Sequence[date]) -> list[date | None]:
    """Every day in the span, except that None stands for more than two months in which nothing ran."""
    span: list[date | None] = list(running[:1])
    for before, day in pairwise(running):
        between = range(before.toordinal() + 1, day.toordinal())
        span += [*(map(date.fromordinal, between) if len(between) <= 60 else [None]), day]
    return span


def confidences(canvas: Canvas, found: Confidences, pairs: Sequence[tuple[float, float]], unit: str) -> None:
    left_in = 0.2 + room_for(["0.0", str(max(*found.detection, *found.hummingbird))])
    first, second, both = canvas.panels(3, 3, height_in=1.8, left_in=left_in, above_in=0.15)
    for axes, counts, label, colour in (
        (first, found.detection, "Detection confidence", GREEN),
        (second, found.hummingbird, "Hummingbird probability", RED),
    ):
        axes.stairs(counts, np.linspace(0, 1, BINS + 1), fill=True, color=colour)
        axes.set(xlabel=label, ylabel=unit, xlim=(0, 1), ylim=(0, 1.05 * max(1, *counts)))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    opacity = min(0.7, max(0.02, 300 / (len(pairs) + 1)))
    both.plot(*np.reshape(pairs, (-1, 2)).T, ".", color=BLUE, alpha=opacity, markersize=4, markeredgewidth=0)
    both.set(xlabel="Detection confidence", ylabel="Hummingbird probability", yticks=(0, 0.5, 1))
    both.set(xlim=(0, 1.02), ylim=(-0.02, 1.02))
    both.set_title(f"Pearson's r = {'n/a' if found.pearson_r is None else f'{found.pearson_r:.2f}'}")
    for axes in (first, second, both):
        axes.set_xticks((0, 0.5, 1))


def short(name: str, most: int = 28) -> str:
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _panels(
    canvas: Canvas,
    tallies: Sequence[Tally],
    columns: int,
    height_in: float,
    layers: Sequence[Layer],
    unit: str,
) -> list[Axes]:
    left_in = 0.2 + room_for(str(tally.events) for tally in tallies)
    panels = canvas.panels(
        len(tallies),
        columns,
        height_in=max(height_in, 2 / math.ceil(len(tallies) / columns)),
        left_in=left_in,
        above_in=0.27,
        legend_entries=len(layers),
    )
    for place, (axes, tally) in enumerate(zip(panels, tallies, strict=True)):
        axes.set_title(short(tally.camera, 22 if columns > 2 else 36), loc="left")
        axes.set_ylabel("" if place % columns else unit)
        axes.yaxis.set_label_coords((0.25 - left_in) / axes.bbox.width * axes.figure.dpi, 0.5)
    return panels


def _stack(
    axes: Axes, layers: Sequence[Layer], counts: Mapping[str, Sequence[int]], steps: int, panels: int
) -> None:
    """Steps rather than bars: thousands of days draw as fast as a few."""
    lower = np.zeros(steps)
    for label, colour, kinds in layers if steps else ():
        upper = sum((np.array(counts[kind]) for kind in kinds if kind in counts), lower)
        corners = np.repeat(np.arange(steps + 1), 2)[1:-1], np.repeat(lower, 2), np.repeat(upper, 2)
        axes.fill_between(*corners, color=colour, label=label, linewidth=0)
        lower = upper
    top = 1.05 * lower.max(initial=1)
    ticks = MaxNLocator(5 if panels == 1 else 3, integer=True, steps=[1, 2, 5, 10]).tick_values(0, top)
    axes.set_yticks([tick for tick in ticks if tick <= top])
    axes.set(xlim=(0, steps or 1), ylim=(0, top))
