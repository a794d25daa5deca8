from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from birdbell.bot.phrases import LONGEST_MUTE_S, hours_in, span_in, time_in


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("2h", 7200),
        ("2 Hours", 7200),
        ("1,5h", 5400),
        ("1h 30min", 5400),
        ("2", None),
        ("7:30", None),
        ("-2h", None),
        ("0m", None),
        ("31d", None),
    ],
)
def test_spans_as_people_type_them(typed, seconds):
    assert span_in(typed) == seconds


@given(st.times().map(lambda each: each.replace(second=0, microsecond=0, fold=0)))
def test_a_time_is_read_in_every_usual_spelling(moment):
    twelve, half = moment.hour % 12 or 12, "pm" if moment.hour >= 12 else "am"
    spellings = [
        f"{moment:%H:%M}",
        f"{moment:%H%M}",
        f"{moment.hour}h{moment:%M}",
        f"{twelve}.{moment:%M} {half.upper()}",
    ]
    assert {time_in(each) for each in spellings} == {moment}


@pytest.mark.parametrize("typed", ["22-7", "22:00 \u2013 07:00", "10pm to 7am", "22h-7h"])
def test_hours_as_people_type_them(typed):
    assert hours_in(typed) == (time(22), time(7))


@given(st.text("0123456789:.,- hmdapto²", max_size=14))
def test_anything_else_is_in_range_or_refused(typed):
    assert 0 < (span_in(typed) or 1) <= LONGEST_MUTE_S
    assert len(set(hours_in(typed) or "ab")) == 2
