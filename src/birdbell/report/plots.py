"""The report's plots. Each says in its own caption what it counts, so that it can stand alone in a paper."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import matplotlib

from birdbell.photos.ahead import map_ahead
from birdbell.report import charts
from birdbell.report.building import Summary
from birdbell.report.canvas import STYLE, Canvas, as_png
from birdbell.report.charts import BLACK, BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, Layer, Series, short
from birdbell.report.figures import Tally
from birdbell.report.plotter import Plot
from birdbell.report.words import HUMMINGBIRD, OTHER_BIRD, UNNAMED

MOST_CAMERAS_DRAWN = 60
_COLOURS_OF_KINDS, _COLOUR_OF_REST = (BLUE, GREEN, ORANGE, PINK, SKY), "#555555"


def plots_of(summary: Summary, pairs: Sequence[tuple[float, float]]) -> list[Plot]:
    busiest = sorted(summary.cameras, key=lambda each: -each.photos)[:MOST_CAMERAS_DRAWN]
    cameras = sorted(busiest, key=lambda each: each.camera)
    is_cut = len(cameras) < len(summary.cameras)
    some = f" The {len(cameras)} cameras with most photos are shown." if is_cut else ""
    activity = _activity(summary, cameras, some)
    if summary.words.is_garden:
        canvases = chain(_visitors(summary), activity)
    else:
        canvases = chain(_yields(summary, cameras, some), activity, _checks(summary, cameras, some, pairs))
    with matplotlib.rc_context(STYLE):
        drawn = ((canvas.file, canvas.title, canvas.pixels()) for canvas in canvases)
        return list(map_ahead(lambda each: Plot(each[0], each[1], as_png(each[2])), drawn))


def _visitors(summary: Summary) -> Iterator[Canvas]:
    layers, by_kind = _layers(summary), summary.overall.by_kind
    visits = [sum(by_kind[kind].events for kind in layer.kinds) for layer in layers]
    canvas = Canvas("kinds.png", "Visits by kind", _counted(summary, summary.overall.events))
    series = Series("", [layer.colour for layer in layers], visits, [f"{each:,}" for each in visits])
    charts.bars(canvas, [layer.label for layer in layers], "Visits", [series], stacked=True)
    yield canvas


def _yields(summary: Summary, cameras: Sequence[Tally], some: str) -> Iterator[Canvas]:
    overall = summary.overall
    caption = f"All {overall.photos:,} photos. Percentages are bird photos over readable photos.{some}"
    shares = ["" if each.efficiency is None else f"{each.efficiency:.0%}" for each in cameras]
    series = [
        Series("Bird", GREEN, [each.bird_photos for each in cameras]),
        Series("Blank", GREY, [each.blank_photos for each in cameras]),
        Series("Failed", BLACK, [each.failed_photos for each in cameras], shares),
    ]
    canvas = Canvas("efficiency.png", "Camera efficiency", caption)
    charts.bars(canvas, [short(each.camera) for each in cameras], "Photos", series, stacked=True)
    yield canvas

    caption = _counted(summary, overall.events_in_periods, " in running periods")
    caption += "" if overall.period_stated else " * Days inferred from the photos."
    names = [
        f"{short(each.camera)} ({each.camera_days:,.0f} d{'' if each.period_stated else '*'})"
        for each in cameras
    ]
    series = [
        _measured(HUMMINGBIRD, RED, cameras, lambda each: each.hummingbird_events_per_100_days),
        _measured(OTHER_BIRD, BLUE, cameras, lambda each: each.other_events_per_100_days),
    ]
    canvas = Canvas("rates.png", "Events per 100 camera-days", caption + some)
    charts.bars(canvas, names, canvas.title, series, stacked=False)
    yield canvas


def _activity(summary: Summary, cameras: Sequence[Tally], some: str) -> Iterator[Canvas]:
    overall, layers, unit = summary.overall, _layers(summary), f"{summary.words.event.capitalize()}s"
    clock = "" if summary.words.is_garden else ", by the camera's corrected clock"
    caption = _counted(summary, overall.events - overall.undated_events, clock)
    caption += " The kinds are stacked, and each panel has its own scale."
    span = charts.calendar(list(overall.by_day))
    grey = f" Grey marks days when not running; white days had no {unit.lower()}."
    if not overall.period_stated:
        grey += " Periods not given in deployments.csv are inferred from the photos."
    if None in span:
        grey += " A dotted line stands for over 60 days in which no camera ran."
    views = [("", "", "", [overall])]
    if len(cameras) > (1 if summary.words.is_garden else 0):
        views.append(("_by_camera", " and camera", some, list(cameras)))
    for suffix, by, note, tallies in views:
        canvas = Canvas(f"hourly{suffix}.png", f"Activity by hour{by}", caption + note)
        charts.hours(canvas, tallies, layers, unit)
        yield canvas
    for suffix, by, note, tallies in views:
        canvas = Canvas(f"daily{suffix}.png", f"Activity by day{by}", caption + grey + note)
        charts.days(canvas, tallies, layers, unit, span)
        yield canvas


def _checks(
    summary: Summary, cameras: Sequence[Tally], some: str, pairs: Sequence[tuple[float, float]]
) -> Iterator[Canvas]:
    caption = f"Each of the {summary.confidences.birds:,} birds found, duplicates included."
    canvas = Canvas("confidences.png", "Confidence of detection and classification", caption)
    charts.confidences(canvas, summary.confidences, pairs, "Birds")
    yield canvas

    caption = (
        f"Shares of the {summary.overall.bird_photos:,} bird photos. Duplicate: within"
        f" {summary.settings.event_window_s:g} s of the photo that opened an event. Suspected: all but a"
        f" third of the photos in one clock minute that have the same counts.{some}"
    )
    series = [
        _measured("Duplicate", GREEN, cameras, lambda each: each.duplicate_rate, "%"),
        _measured("Suspected", GREY, cameras, lambda each: each.suspected_duplicate_rate, "%"),
    ]
    canvas = Canvas("duplicates.png", "Duplicate photos", caption)
    names = [short(each.camera) for each in cameras]
    charts.bars(canvas, names, "Share of bird photos (%)", series, stacked=False)
    yield canvas


def _counted(summary: Summary, number: int, which: str = "") -> str:
    what = "Visits" if summary.words.is_garden else "Independent events"
    return f"{what} ({summary.words.event_is}){which}; n = {number:,}. One with two kinds counts for both."


def _measured(
    label: str, colour: str, cameras: Sequence[Tally], of: Callable[[Tally], float | None], unit: str = ""
) -> Series:
    values = [value and value * (100 if unit == "%" else 1) for value in map(of, cameras)]
    texts = ["n/a" if each is None else f"{each:,.1f}{unit}" for each in values]
    return Series(label, colour, [each or 0 for each in values], texts)


def _layers(summary: Summary) -> list[Layer]:
    """The commonest kinds each get a colour, and the rest share one."""
    layers, rest, spare = [], [], list(_COLOURS_OF_KINDS)
    for kind in summary.overall.by_kind:
        if colour := {HUMMINGBIRD: RED, UNNAMED: GREY}.get(kind) or (spare and spare.pop(0)):
            layers.append(Layer(short(kind, 20), colour, [kind]))
        else:
            rest.append(kind)
    label = short(rest[0], 20) if len(rest) == 1 else f"{len(rest)} more kinds"
    return [*layers, Layer(label, _COLOUR_OF_REST, rest)] if rest else layers
