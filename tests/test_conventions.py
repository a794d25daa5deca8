"""What all commands have in common, held for each one that there is. docs/commands.md describes it."""

import re
import subprocess
import sys
from collections import defaultdict

import click
import pytest
from click.testing import CliRunner

from birdbell.cli import main
from birdbell.cli.options import parse_assignments
from birdbell.config import load_config
from birdbell.errors import BirdbellError
from birdbell.validated import override
from tests.pictures import jpeg, scene


def walk(command, *path):
    yield path, command
    for name, each in getattr(command, "commands", {}).items():
        yield from walk(each, *path, name)


COMMANDS = {" ".join(path): each for path, each in walk(main) if not isinstance(each, click.Group)}
every_command = pytest.mark.parametrize("name", COMMANDS)


def options_of(name):
    return {each.opts[0]: each for each in COMMANDS[name].params if isinstance(each, click.Option)}


def with_flag(flag):
    return [name for name in COMMANDS if flag in options_of(name)]


def run(name, *words, folder=None):
    """`folder` stands for each argument and flag that the command requires."""
    required = [each for each in COMMANDS[name].params if each.required and folder]
    given = [word for each in required for word in [*each.opts[:1] * isinstance(each, click.Option), folder]]
    return CliRunner().invoke(main, [*name.split(), *map(str, [*given, *words])], catch_exceptions=False)


@every_command
def test_help_is_in_sentences_and_names_what_each_flag_takes(name):
    assert re.match(r"[A-Z][^\n]+\.(\n|$)", COMMANDS[name].help)
    for flag, option in options_of(name).items():
        assert re.fullmatch(r"[A-Z].*\.(  \[default: .+\])?", option.help or ""), flag
        assert not option.multiple or "repeat for more" in option.help, flag
    assert not re.findall(r"--\S+ (?:TEXT|INTEGER|FLOAT|DIRECTORY|PATH)\b", run(name, "-h").stdout)


def test_a_flag_has_one_form_wherever_it_appears():
    forms = defaultdict(set)
    for name in COMMANDS:
        for flag, option in options_of(name).items():
            short = tuple(each for each in option.opts if len(each) == 2)
            forms[flag].add((option.is_flag, option.multiple, option.metavar, short))
    assert {flag: found for flag, found in forms.items() if len(found) > 1} == {}


def test_config_and_set_come_together_and_out_is_never_required():
    assert with_flag("--config") == with_flag("--set")
    assert [name for name in with_flag("--out") if options_of(name)["--out"].required] == []


@pytest.mark.parametrize("name", with_flag("--set"))
def test_the_example_of_a_setting_in_help_is_real(name):
    (example,) = re.findall(r"\S+=[^\s;]+", options_of(name)["--set"].help)
    assert override(load_config(), parse_assignments([example])) != load_config()


@pytest.mark.parametrize("name", [each for each in with_flag("--set") if each not in with_flag("--stack")])
def test_a_wrong_setting_is_a_wrong_call_before_any_work(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(name, "--set", "gap_s=60", folder=tmp_path)
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "Did you mean visits.gap_s?" in result.stderr


@every_command
@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        (BirdbellError("The card is gone"), "Error: The card is gone\n"),
        (OSError(28, "No space left on device", "out/a.csv"), "Error: out/a.csv: No space left on device\n"),
        (KeyboardInterrupt(), "\nStopped.\n"),
    ],
    ids=["mendable", "disk", "ctrl-c"],
)
def test_trouble_ends_in_one_line_on_standard_error_and_exit_1(name, trouble, said, monkeypatch):
    def fail():
        raise trouble

    monkeypatch.setattr(COMMANDS[name], "params", [])
    monkeypatch.setattr(COMMANDS[name], "callback", fail)
    result = run(name)
    assert (result.exit_code, result.stdout, result.stderr) == (1, "", said)


def test_a_summary_names_the_failed_photos_and_leaves_standard_output_to_the_results(tmp_path):
    (tmp_path / "good.jpg").write_bytes(jpeg(scene()))
    for number in range(7):
        (tmp_path / f"bad{number}.jpg").touch()
    result = run("replay", tmp_path)
    summary, *failed = result.stderr.splitlines()
    assert (result.exit_code, result.stdout, summary) == (0, "", "0 visits in 8 photos: 7 failed, 1 warming")
    assert failed[-2:] == ["Failed: bad4.jpg: the file is empty", "Failed: 2 more"]


def test_a_report_on_the_photos_instead_of_the_results_says_which_folder_it_wants(tmp_path):
    result = run("report", tmp_path, "--json")
    assert (result.exit_code, "Name a folder that `birdbell survey`" in result.stderr) == (1, True)


@pytest.mark.parametrize("target", ["deploy", "demo"])
def test_a_target_of_make_tried_as_a_command_is_pointed_to_make(target):
    result = CliRunner().invoke(main, [target])
    assert (result.exit_code, f"make {target}" in result.stderr) == (2, True)


def test_results_are_utf_8_whatever_the_code_page(tmp_path):
    result = CliRunner("cp1252").invoke(main, ["models", "--folder", str(tmp_path / "鳥")])
    assert "鳥".encode() in result.stdout_bytes


ALL_HELP = """
import sys
before = set(sys.modules)
from birdbell.cli import main
for name in sys.argv[1:]:
    main([*name.split(), "--help"], standalone_mode=False)
packages = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*packages - sys.stdlib_module_names, file=sys.stderr)
"""


def test_no_help_imports_a_heavy_library():
    names = [" ".join(path) for path, _ in walk(main)]
    done = subprocess.run(
        [sys.executable, "-c", ALL_HELP, *names], capture_output=True, text=True, check=True
    )
    assert done.stdout.count("Usage:") == len(names)
    assert set(done.stderr.split()) <= {"birdbell", "click", "msgspec", "typing_extensions"}
