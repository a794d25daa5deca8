"""The manual's links, and the calls, flags and settings that its sentences and tables name."""

import re
import shlex

import click
import pytest

from birdbell.cli import main
from birdbell.cli.options import parse_assignments
from birdbell.config import Config
from birdbell.setting_names import settings_in
from tests.docs.checking import check_assignments, check_call
from tests.docs.pages import PAGES, ROOT, calls_in, inline_code, prose_of

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
SETTINGS = {name: field.default for name, field in settings_in(Config)}
OTHER_PROGRAMS_FLAGS = {"--add-host", "--cached"}


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_every_link_within_the_project_leads_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_in(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page_of_the_manual():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []


@every_page
def test_calls_in_sentences_are_real(page):
    for span in inline_code(page):
        if re.match(r"(birdbell|make|pip install|python -m) ", span):
            for call in calls_in(span):
                check_call(call, whole=False)
        elif span.startswith("--set "):
            check_assignments(shlex.split(span)[1::2])


def flags_of(command):
    own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    return own.union(*map(flags_of, command.commands.values())) if isinstance(command, click.Group) else own


def test_flags_in_sentences_are_real():
    tools = [
        path for folder in ("benchmarks", "sandbox", "tests/faults") for path in (ROOT / folder).rglob("*.py")
    ]
    known = {"--help", *flags_of(main), *OTHER_PROGRAMS_FLAGS}
    known.update(
        flag for path in tools for flag in re.findall(r'["/](--[a-z-]+)', path.read_text(encoding="utf-8"))
    )
    named = [(page.name, span.split()[0]) for page in PAGES for span in inline_code(page) if span[:2] == "--"]
    assert [(page, flag) for page, flag in named if flag not in known] == []


@every_page
def test_settings_in_sentences_are_real(page):
    sections = "|".join({name.partition(".")[0] for name in SETTINGS})
    for span in inline_code(page):
        if (named := re.fullmatch(rf"((?:{sections})(?:\.\w+)+)( ?=.+)?", span)) and not re.search(
            r"\.(csv|html|json|md|py|toml)$", span
        ):
            assert any(f"{name}.".startswith(f"{named[1]}.") for name in SETTINGS), span
            check_assignments([span] if named[2] else [])


def rows_of_settings(page):
    """The name and the default in each row of a table that has those two columns."""
    for table in re.findall(r"(?m)^\| Setting \|.* Default \|.*\n(?:\|.*\n)+", prose_of(page)):
        columns, _, *rows = ([cell.strip(" `") for cell in line.split("|")] for line in table.splitlines())
        yield from ((row[1], row[columns.index("Default")]) for row in rows)


@every_page
def test_tables_of_settings_give_the_real_names_and_defaults(page):
    for names, written in rows_of_settings(page):
        for name in names.split("`, `"):
            defaults = [default for each, default in SETTINGS.items() if f".{each}".endswith(f".{name}")]
            assert defaults, name
            if re.fullmatch(r"[0-9.]+|[a-z][a-z0-9-]*", written) and written != "none":  # not a description
                assert parse_assignments([f"it={written}"])["it"] in defaults, name
