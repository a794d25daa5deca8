import re

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from birdbell.cli import main
from birdbell.config import Config, load_config
from birdbell.errors import SettingsError
from birdbell.setting_names import settings_in
from birdbell.vision.settings import ClassicSettings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_overrides_win_over_a_file_that_notepad_or_powershell_saved(tmp_path, encoding):
    text = '[detector]\r\nsensitivity = "low"\r\n[visits]\r\ngap_s = 45\r\n'
    (file := tmp_path / "birdbell.toml").write_text(text, encoding=encoding, newline="")
    config = load_config(file, {"detector.sensitivity": "high"})
    assert (config.detector.sensitivity, config.visits.gap_s) == ("high", 45)


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("detector.classic.alpha=0", "detector.classic.alpha"),
        ("detector.classic.alpha=nan", "detector.classic.alpha"),
        ("detector.classic.min_area=0.5", "min_area must not be above max_area"),
        ("detector.sensitivty=high", "no setting detector.sensitivty. Did you mean detector.sensitivity?"),
        ("gap_s=60", "Did you mean visits.gap_s?"),
        ("survey.threshold=0.5", "Did you mean survey.counting.threshold?"),
        ("visits.colour=red", "visits has: gap_s, gap_intervals"),
        ("visits=60", "visits is a section"),
        ("detector.sensitivity=loud", 'sensitivity must be "high", "low" or "normal", not "loud"'),
        ("visits.gap_s=0", "visits.gap_s must be a number (at least 1 and at most 3600), not 0"),
        ("detector.ignore=[0, 0, 1, 1]", "each [x1, y1, x2, y2], not [0, 0, 1, 1]"),
        ("visits.gap_s", "NAME=VALUE"),
    ],
)
def test_a_bad_setting_is_a_wrong_call_that_names_it(tmp_path, assignment, cause):
    result = CliRunner().invoke(main, ["replay", str(tmp_path), "--set", assignment])
    assert (result.exit_code, cause in result.output) == (2, True)


@given(
    st.sampled_from([name for name, _ in settings_in(Config)]).map(lambda name: name.split(".")),
    st.integers(1, 3),
    st.lists(st.text(max_size=3), max_size=1),
    st.recursive(
        st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | st.dates(),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
        max_leaves=5,
    ),
)
def test_whatever_is_set_is_taken_or_refused_in_plain_words(path, depth, more, value):
    refusal = ""
    try:
        load_config(overrides={".".join(path[:depth] + more): value})
    except SettingsError as error:
        refusal = str(error)
    assert not re.search("Expected `|Invalid enum|unknown field", refusal)


def test_settings_built_in_python_are_checked_too():
    with pytest.raises(SettingsError, match="size_px"):
        ClassicSettings(size_px=4)
