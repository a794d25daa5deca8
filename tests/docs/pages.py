"""The manual's fenced examples and inline code. CONTRIBUTING.md states the rule that they follow."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])

_FENCE = re.compile(r"^( *)```(\S*) *([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
_VARIABLE = re.compile(r"[A-Z_]+=.*")


class Example(NamedTuple):
    place: str
    language: str
    remark: str  # what follows the language, on the fence's first line
    text: str

    @property
    def is_excused(self):
        return bool(re.fullmatch(r"needs \w.+", self.remark))

    def __str__(self):
        return self.place


def examples_in(text, name):
    return [
        Example(
            f"{name}:{text.count(chr(10), 0, fence.start()) + 1}",
            fence[2],
            fence[3],
            re.sub(f"(?m)^{fence[1]}", "", fence[4]),
        )
        for fence in _FENCE.finditer(text)
    ]


def prose_of(page):
    return _FENCE.sub("", page.read_text(encoding="utf-8"))


def inline_code(page):
    return [" ".join(span.replace(r"\|", "|").split()) for span in re.findall(r"`([^`]+)`", prose_of(page))]


def calls_in(script):
    """Each simple command's words, without the variables set in front of it."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars="&|;")
        words.whitespace_split = True
        call = []
        for word in [*words, ";"]:
            if word.strip("&|;"):
                call += [word] if call or not _VARIABLE.fullmatch(word) else []
            elif call:
                yield [re.sub(r".*/bin/", "", call[0]), *call[1:]]
                call = []


EXAMPLES = [each for page in PAGES for each in examples_in(page.read_text(encoding="utf-8"), page.name)]
