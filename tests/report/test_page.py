import json
import re
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from birdbell.cli import main
from tests.report.gardens import garden
from tests.survey.cards import put, survey, two_cameras

pytestmark = [pytest.mark.heavy, pytest.mark.ml]
MARKUP = '<img src=x onerror=alert(1)> "$x^" é'


def report(out):
    result = CliRunner().invoke(main, ["report", str(out)])
    assert result.exit_code == 0, result.output
    return json.loads((out / "report/report.json").read_text())


def click(browser, selector, index=0):
    browser.execute_script("arguments[0].click()", browser.find_elements("css selector", selector)[index])


def save(browser, out):
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(out)})
    click(browser, "#save")
    for _ in range(300):
        if not (out / "corrections.csv").exists():
            time.sleep(0.1)


def test_a_review_on_the_page_becomes_corrections_that_drive_the_next_report(browser, tmp_path):
    put(two_cameras(tmp_path / "cards"), f"{MARKUP}/a.jpg", "o")
    survey(tmp_path / "cards", out := tmp_path / "out").run()
    assert report(out)["overall"]["bird_photos"] == 6
    browser.get((out / "report/index.html").as_uri())
    assert browser.find_element("css selector", "#cards b").text == MARKUP

    click(browser, "#cards button[value=none]", 1)
    click(browser, "#confirm")
    browser.execute_script("unsaved = false")  # as if the browser had crashed, with no question asked
    browser.refresh()
    assert browser.find_element("id", "reviewed").text == "8 reviewed, not saved"
    browser.find_element("css selector", "#kind option[value=none]").click()
    browser.find_element("css selector", "#camera option[value=North]").click()
    click(browser, "#cards button[value=hummingbird]")
    browser.find_element("css selector", "#camera option").click()
    click(browser, "#confirm")
    save(browser, out)

    after = report(out)
    assert (after["corrections"], after["notices"][1:]) == (11, [])
    assert (after["accuracy"]["precision"]["value"], after["accuracy"]["missed_in_blanks"]["value"]) == (
        0.875,
        0.3333,
    )
    assert [camera["bird_photos"] for camera in after["cameras"]] == [1, 0, 5]
    browser.get("about:blank")
    browser.get((out / "report/index.html").as_uri())
    assert len(browser.find_elements("css selector", "#cards [aria-pressed=true]")) == 8
    assert browser.get_log("browser") == []


def test_one_click_on_one_card_removes_an_ornament_and_no_other_bird(browser, tmp_path):
    for number in range(30):
        put(tmp_path / "cards", f"A/{number:02}.JPG", "oh" if number == 9 else "o", 600 * number)
    survey(tmp_path / "cards", out := tmp_path / "out").run()
    assert report(out)["flags"] == {"recurring_box": 30}
    browser.get((out / "report/index.html").as_uri())
    assert len(browser.find_elements("css selector", "#cards figure")) == 2
    click(browser, "#confirm")
    assert browser.find_element("id", "reviewed").text == "1 reviewed, not saved"
    click(browser, "#cards .group button[value=none]")
    browser.execute_script("unsaved = false")
    browser.refresh()
    save(browser, out)
    after = report(out)
    assert (after["overall"]["bird_photos"], after["overall"]["other_birds"], after["notices"]) == (1, 0, [])
    assert after["accuracy"]["precision"]["of"] == 1


def test_a_gardens_page_draws_its_kinds_and_calls_no_squirrel_a_bird(browser, tmp_path):
    report(out := garden(tmp_path, ["Squirrel"], ["Squirrel", ""], ["<b>Tit"]))
    browser.get((out / "report/index.html").as_uri())
    text = browser.find_element("css selector", "main").text.replace(str(out), "")
    assert ("<b>Tit" in text, re.findall(r"(?i)\bbirds?\b", text)) == (True, [])
    assert len(browser.find_elements("css selector", "#cards figure")) == 3  # one a visit
    assert sorted(path.stem for path in out.glob("report/*.png")) == ["daily", "hourly", "kinds"]


def test_tables_without_a_row_still_get_a_page(tmp_path):
    assert report(garden(tmp_path))["overall"]["photos"] == 0


def test_cards_with_no_bird_and_no_time_still_get_every_plot(tmp_path):
    put(tmp_path / "cards", "A/1.jpg", start=None)
    survey(tmp_path / "cards", tmp_path / "out").run()
    assert report(tmp_path / "out")["overall"]["events_per_100_days"] is None
    assert [Image.open(path).width for path in (tmp_path / "out/report").glob("*.png")] == [2160] * 8


def test_a_table_that_excel_holds_is_named_before_anything_else_is_rewritten(tmp_path, monkeypatch):
    def denied(scratch, path):
        raise PermissionError(13, "Access is denied", str(scratch), None, str(path))

    survey(two_cameras(tmp_path / "cards"), tmp_path / "out").run()
    monkeypatch.setattr(Path, "replace", denied)
    result = CliRunner().invoke(main, ["report", str(tmp_path / "out")])
    assert "birds.csv cannot be written. If it is open in Excel" in result.output
