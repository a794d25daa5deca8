"""The report's numbers as tables of text, for the terminal and the page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from birdbell.report.accuracy import Share
from birdbell.report.building import Summary
from birdbell.report.figures import Tally
from birdbell.report.words import UNNAMED
from birdbell.wording import noun_for

_BARS = " ▁▂▃▄▅▆▇█"
_MOST_KINDS_BY_HOUR = 12


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def headline(summary: Summary) -> list[tuple[int, str]]:
    overall, words = summary.overall, summary.words
    if words.is_garden:
        commonest = [(each.events, kind) for kind, each in overall.by_kind.items()][:4]
        return [
            (overall.events, noun_for(overall.events, "visit")),
            *commonest,
            (overall.bird_photos, "photos of visitors"),
        ]
    hummingbirds = overall.events_by_kind.hummingbird
    return [
        (overall.photos, noun_for(overall.photos, "photo")),
        (overall.bird_photos, "with a bird"),
        (overall.blank_photos, "blank"),
        (overall.failed_photos, "failed"),
        *([(summary.copies, "copies, not counted")] if summary.copies else []),
        (overall.events, noun_for(overall.events, "event")),
        (hummingbirds, noun_for(hummingbirds, "hummingbird event")),
    ]


def tables(summary: Summary) -> list[Table]:
    def by_camera(title: str, note: str, columns: dict[str, Callable[[Tally], str]]) -> Table:
        listed = [*summary.cameras, summary.overall] if len(summary.cameras) != 1 else summary.cameras
        return Table(
            title,
            ["Camera", *columns],
            [[each.camera, *(cell(each) for cell in columns.values())] for each in listed],
            note,
        )

    event_is = summary.words.event_is
    if summary.words.is_garden:
        reviewed = [_accuracy(summary)] if summary.corrections else []
        return [_kinds(summary), by_camera("Cameras", f"A visit is {event_is}.", _GARDEN), *reviewed]
    return [
        by_camera("Photos", "Efficiency is the share of readable photos that show a bird.", _PHOTOS),
        by_camera("Events", f"An event is {event_is}. {_INFERRED}", _EVENTS),
        by_camera("Duplicates", "Shares are of bird photos.", _DUPLICATES),
        _accuracy(summary),
    ]


def activity(summary: Summary) -> list[str]:
    """Lines for the terminal, where the page has plots."""
    kinds = dict(list(summary.overall.by_kind.items())[:_MOST_KINDS_BY_HOUR])
    width, title = max([14, *map(len, kinds)]) + 2, f"{summary.words.event.capitalize()}s by hour"
    lines = [f"{title:{width}}0     6     12    18   23"]
    for kind, each in kinds.items():
        busiest = max(each.by_day.items(), key=lambda pair: pair[1], default=None)
        peak = f"  busiest day {busiest[0]} ({busiest[1]:,})" if busiest else ""
        lines.append(f"{kind:{width}}{_spark(each.by_hour)}{peak}")
    if summary.words.is_garden:
        return lines
    pearson_r = summary.confidences.pearson_r
    return [
        *lines,
        "",
        f"{'Confidence':16}0        0.5       1",
        f"{'Detection':16}{_spark(summary.confidences.detection)}",
        f"{'Hummingbird':16}{_spark(summary.confidences.hummingbird)}",
        f"Pearson's r between them: {'n/a' if pearson_r is None else f'{pearson_r:.2f}'}",
    ]


def provenance(summary: Summary) -> dict[str, str]:
    counting = {
        name: getattr(summary.settings, name)
        for name in ("threshold", "hummingbird_threshold", "event_window_s")
    }
    counting, survey = {} if summary.words.is_garden else counting, summary.survey
    made = {"tables by birdbell": survey.birdbell, **survey.models, **survey.detection} if survey else {}
    facts = {"report by birdbell": summary.birdbell} | made | counting | (survey.models if survey else {})
    return {name: str(value) for name, value in facts.items() if value is not None}


def _kinds(summary: Summary) -> Table:
    rows = [
        [
            kind,
            f"{each.events:,}",
            _percent(each.events / summary.overall.events),
            f"{len(each.by_day):,}",
            f"{each.by_hour.index(max(each.by_hour)):02}:00" if each.by_day else "n/a",
        ]
        for kind, each in summary.overall.by_kind.items()
    ]
    note = "The names are a model's best guess." if rows else "Nothing came."
    columns = ["Kind", "Visits", "Share", "Days seen", "Busiest hour"]
    return Table("Visitors", columns, rows, "" if list(summary.overall.by_kind) == [UNNAMED] else note)


def _accuracy(summary: Summary) -> Table:
    accuracy, animal = summary.accuracy, summary.words.animal
    shares: dict[str, Share | None] = {
        f"Precision: boxes that are {animal}s": accuracy.precision,
        f"Recall: {animal} photos that were found": accuracy.recall,
        f"Sampled blanks that hold a {animal}": accuracy.missed_in_blanks,
        "Hummingbird precision": accuracy.hummingbird_precision,
        f"Hummingbird recall, of {animal}s found": accuracy.hummingbird_recall,
    }
    rows = [
        [name, _percent(share.value), f"{share.low:.0%} to {share.high:.0%}", f"{share.of:,}"]
        for name, share in shares.items()
        if share
    ]
    advice = f"To measure precision and recall, review {animal}s and blanks on the page."
    note = "" if accuracy.recall or summary.words.is_garden else advice
    return Table("Measured by your review", ["Measure", "Value", "95% interval", "Reviewed"], rows, note)


def _percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def _rate(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:,.1f}"


def _spark(values: Sequence[int]) -> str:
    return "".join(_BARS[-(-value * (len(_BARS) - 1) // max(1, *values))] for value in values)


_INFERRED = (
    "Rates count the events in running periods. * marks days inferred from the photos, not stated in"
    " deployments.csv."
)
_PHOTOS: dict[str, Callable[[Tally], str]] = {
    "Photos": lambda each: f"{each.photos:,}",
    "Bird": lambda each: f"{each.bird_photos:,}",
    "Blank": lambda each: f"{each.blank_photos:,}",
    "Failed": lambda each: f"{each.failed_photos:,}",
    "Efficiency": lambda each: _percent(each.efficiency),
}
_EVENTS: dict[str, Callable[[Tally], str]] = {
    "Events": lambda each: f"{each.events:,}",
    "Hummingbird": lambda each: f"{each.events_by_kind.hummingbird:,}",
    "Other": lambda each: f"{each.events_by_kind.other:,}",
    "In periods": lambda each: f"{each.events_in_periods:,}",
    "Camera-days": lambda each: f"{each.camera_days:,.1f}{'' if each.period_stated else '*'}",
    "Per 100 days": lambda each: _rate(each.events_per_100_days),
    "Hummingbird per 100": lambda each: _rate(each.hummingbird_events_per_100_days),
}
_GARDEN: dict[str, Callable[[Tally], str]] = {
    "Visits": lambda each: f"{each.events:,}",
    "Days": lambda each: f"{each.camera_days:,.0f}",
    "Visits a day": lambda each: _rate(each.events_per_100_days and each.events_per_100_days / 100),
    "Photos": lambda each: f"{each.photos:,}",
    "With a visitor": lambda each: f"{each.bird_photos:,}",
}
_DUPLICATES: dict[str, Callable[[Tally], str]] = {
    "Duplicates": lambda each: f"{each.duplicates:,}",
    "Share": lambda each: _percent(each.duplicate_rate),
    "Suspected": lambda each: f"{each.suspected_duplicates:,}",
    "Suspected share": lambda each: _percent(each.suspected_duplicate_rate),
}
