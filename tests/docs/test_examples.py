"""Every fenced example is run, or says what it needs and is checked instead."""

import re
import subprocess

import click
import pytest

from birdbell.config import load_config
from birdbell.errors import SettingsError
from birdbell.survey.deployments import read_deployments
from tests.docs.checking import NEVER_RUN, check_call
from tests.docs.pages import EXAMPLES, calls_in, examples_in
from tests.docs.reader import NEEDS_MODELS, UPLOAD_URL, Reader
from tests.tiny_models import NEEDS_ML


def check(example, folder):
    """All that can be known without running it."""
    assert example.is_excused or not example.remark, "only `needs …` may follow the language"
    (file := folder / "example").write_text(example.text, encoding="utf-8")
    if is_run(example):
        addresses = re.findall(r"(?<!--scheduler )\b(?:https?|tcp|tls)://[^\s\"']*", example.text)
        assert set(addresses) <= {UPLOAD_URL}, "CI reaches no other host: say what the example needs"
    match example.language:
        case "sh":
            subprocess.run(["bash", "-n", file], check=True)
            for call in calls_in(example.text):
                check_call(call)
                assert example.is_excused or call[0] in ("birdbell", "export", *NEVER_RUN), (
                    f"CI cannot run {call[0]}: say after the language what the example needs"
                )
        case "python":
            compile(example.text, example.place, "exec")
        case "toml":
            load_config(file)
        case "csv":
            assert read_deployments(file, None)
        case "ini":
            (call,) = calls_in(re.search(r"(?m)^ExecStart=(.*)", example.text)[1])
            check_call(call, whole=False)  # the rest comes from its environment
        case other:
            assert other == "text", "name the example's language: sh, python, toml, csv, ini or text"
            assert not re.search(r"(?m)^(birdbell|make|pip) ", example.text), "commands are sh, not text"


def is_run(example):
    calls = calls_in(example.text) if example.language == "sh" else []
    runnable = example.language == "python" or any(call[0] == "birdbell" for call in calls)
    return runnable and not example.is_excused


@pytest.mark.parametrize("example", EXAMPLES, ids=str)
def test_every_example_agrees_with_the_real_commands_and_settings(example, tmp_path):
    check(example, tmp_path)


@pytest.mark.parametrize(
    "example",
    [
        pytest.param(each, marks=NEEDS_ML if NEEDS_MODELS.search(each.text) else pytest.mark.heavy)
        for each in filter(is_run, EXAMPLES)
    ],
    ids=str,
)
def test_every_example_that_needs_nothing_real_runs(example, request, monkeypatch, tmp_path):
    reader = Reader(request, monkeypatch, tmp_path)
    reader.prepare(example.text)
    if example.language == "python":
        reader.run_python(example.text)
    else:
        for words in (call[1:] for call in calls_in(example.text) if call[0] == "birdbell"):
            reader.type(words)


@pytest.mark.parametrize(
    ("fence", "cause"),
    [
        ("\nbirdbell replay photos", "name the example's language"),
        ("text\nbirdbell replay photos", "commands are sh"),
        ("sh\ngphoto2 --capture-tethered", "cannot run gphoto2"),
        ("sh skip\nbirdbell doctor", "only `needs"),
        ("sh needs a phone\ncd ~ && .venv/bin/birdbell upload photos --url URL --fast", "--fast"),
        ("sh\nbirdbell camera rename Pond", "no command rename"),
        ("sh\nbirdbell replay", "(?i)folder"),
        ("sh\nbirdbell replay photos --sensitivity loud", "loud"),
        ("sh\nbirdbell replay photos --set visits.gap=1", "no setting visits.gap"),
        ("sh\nmake deploy ADDRESS=me", "no ADDRESS"),
        ("sh\nbirdbell upload photos --url https://example.invalid", "no other host"),
        ("sh\nmake party", "no party"),
        ('sh\npip install ".[ml,gpu]"', "not among the extras"),
        ("sh\nA=1 python -m benchmarks.detector speed --quickly", "no --quickly"),
        ("toml\n[visit]\ngap_s = 1", "no setting visit.gap_s"),
    ],
)
def test_an_example_that_is_wrong_or_unchecked_fails(fence, cause, tmp_path):
    (example,) = examples_in(f"```{fence}\n```\n", "page.md")
    with pytest.raises((AssertionError, click.UsageError, SettingsError), match=cause):
        check(example, tmp_path)
