import json
import re

import pytest

from birdbell.report import text
from birdbell.report.building import build_report
from birdbell.report.review import review_data
from tests.report.gardens import garden


def test_visits_are_counted_by_kind_and_hour(tmp_path):
    out = garden(tmp_path, ["Squirrel"] * 3, [""], ["", "Hummingbird"], ["Squirrel", "Bird"])
    overall = build_report(out).summary.overall
    counts = [(kind, each.events) for kind, each in overall.by_kind.items()]
    assert counts == [("Squirrel", 2), ("Bird", 1), ("Hummingbird", 1), ("Unnamed", 1)]
    assert (overall.events, overall.by_kind["Squirrel"].by_hour[7:11]) == (4, [1, 0, 0, 1])


@pytest.mark.parametrize("kind", ["Squirrel", ""])
def test_no_word_calls_a_visitor_a_bird_or_an_ornament(tmp_path, kind):
    out = garden(tmp_path, *[[kind]] * 30)
    (out / "corrections.csv").write_text("file,truth\nbath/0000-0.jpg,none\n")
    summary = build_report(out).summary
    said = str([text.headline(summary), text.tables(summary), text.activity(summary)])
    assert (re.findall(r"(?i)\bbirds?\b", said), summary.notices) == ([], [])
    assert (summary.overall.events, summary.overall.other_birds) == (29, None)


def test_a_visits_card_gives_the_file_of_the_picture_that_it_shows(tmp_path):
    report = build_report(garden(tmp_path, ["Squirrel"] * 3))
    ((subjects, *_),) = json.loads(review_data(report))["singles"]
    assert (subjects[0][0], len(subjects)) == ("bath/0000-1.jpg", 3)


def test_a_review_keeps_a_name_unless_it_contradicts_it(tmp_path):
    out = garden(tmp_path, ["Squirrel"], ["Hummingbird"], ["Goldfinch"])
    box = "0.1,0.2,0.3,0.4"
    said = (f"bath/{n:04}-0.jpg,{box},{truth}\n" for n, truth in enumerate(["other", "other", "hummingbird"]))
    (out / "corrections.csv").write_text("file,x1,y1,x2,y2,truth\n" + "".join(said))
    kinds = build_report(out).summary.overall.by_kind
    assert {kind: each.by_hour.index(1) for kind, each in kinds.items()} == {
        "Squirrel": 7,
        "Unnamed": 8,
        "Hummingbird": 9,
    }
