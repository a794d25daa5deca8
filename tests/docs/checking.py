"""Holds a call against the real command line, Makefile or module, without running it."""

import re
import tomllib
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import click

from birdbell.cli import main
from birdbell.cli.options import parse_assignments
from birdbell.config import load_config
from tests.docs.pages import ROOT


def check_birdbell(words, whole=True):
    """Prose may leave out what a call requires."""
    words, command = [word for word in words[: [*words, ">"].index(">")] if word != "…"], main
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        assert words[0] in command.commands, f"{command.name} has no command {words[0]}"
        command = command.commands[words.pop(0)]
    if not words and not whole:
        return
    try:
        with mock.patch.object(click.Path, "convert", lambda _type, value, *_: Path(value)):
            given = command.make_context(command.name, words, **main.context_settings).params
    except click.MissingParameter:
        if whole:
            raise
    except click.exceptions.Exit:
        pass  # --help
    else:
        check_assignments(given.get("assignments", ()))


def check_assignments(assignments):
    load_config(overrides=parse_assignments(each for each in assignments if each != "NAME=VALUE"))


def check_make(words):
    makefile = (ROOT / "Makefile").read_text()
    for word in words:
        name, is_variable, _ = word.partition("=")
        pattern = rf"\$\${{{name}\b|given,{name},|^{name} \?=" if is_variable else rf"^{re.escape(name)}:"
        assert re.search(pattern, makefile, re.MULTILINE), f"The Makefile has no {name}"


def check_pip(words):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for named in re.findall(r"(?:\.|birdbell|\.whl)\[(.*?)\]", " ".join(words)):
        assert set(named.split(",")) <= set(extras), f"[{named}] is not among the extras"


def check_python(words):
    """`python -m` of a module that exists, and whose source knows the flags."""
    assert words[0] == "-m", "only `python -m` can be checked"
    if words[1] == "pip":
        return check_pip(words[2:])
    module = find_spec(words[1])
    assert module, f"There is no module {words[1]}"
    origin = Path(module.origin)
    files = origin.parent.glob("*.py") if module.submodule_search_locations else [origin]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*", " ".join(words)):
        assert flag == "--help" or re.search(f'["/]{flag}["/]', source), f"{words[1]} has no {flag}"
    return None


def check_pytest(words):
    for path in (word for word in words if word.startswith("tests")):
        assert (ROOT / path).exists(), f"There is no {path}"


# These install, build or measure for minutes. They are checked, and the rest of CI runs them or their parts.
NEVER_RUN = {"make": check_make, "pip": check_pip, "python": check_python, "pytest": check_pytest}


def check_call(call, whole=True):
    program, *words = call
    if program == "birdbell":
        check_birdbell(words, whole)
    elif program in NEVER_RUN and words:
        NEVER_RUN[program](words)
