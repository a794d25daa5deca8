"""Run one process, and say what it cost."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

_HERE = Path(__file__).resolve().parent
HEADING = (
    "| Command | Input | Wall, s | CPU, s | Peak, MB | Floor | Its wall, s | Ratio |\n"
    "|---|---|--:|--:|--:|---|--:|--:|"
)


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


class Floor(NamedTuple):
    name: str
    wall_s: float


class Row(NamedTuple):
    command: str
    given: str
    cost: Cost
    floor: Floor

    def __str__(self) -> str:
        (wall_s, cpu_s, peak_mb), floor = self.cost, self.floor
        return (
            f"| `{self.command}` | {self.given} | {wall_s:.2f} | {cpu_s:.2f} | {peak_mb:,.0f} "
            f"| {floor.name} | {floor.wall_s:.2f} | {wall_s / floor.wall_s:.1f} |"
        )


class Desk:
    """A user's empty folder and home, from which processes are run."""

    def __init__(self, folder: Path, environment: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "BIRDBELL_"))
        }
        own = {"BIRDBELL_HOME": str(folder / "home"), "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        self.environment = inherited | own | dict(environment or {})

    def birdbell(
        self, *arguments: object, typed: Sequence[str] = (), on_line: Callable[[str], object] = lambda _: None
    ) -> Cost:
        """The command is sent SIGTERM once `on_line` returns something true for a line that it prints."""
        return self._run(["-m", "birdbell", *arguments], typed, on_line)

    def floor(self, name: str, *arguments: object) -> Floor:
        """One of the jobs in floors.py."""
        return Floor(name, self._run([_HERE / "floors.py", name, *arguments], (), lambda _: None).wall_s)

    def _run(self, arguments: list[object], typed: Sequence[str], on_line: Callable[[str], object]) -> Cost:
        with tempfile.NamedTemporaryFile("r") as used:
            words = [sys.executable, "-S", _HERE / "stopwatch.py", used.name, sys.executable, *arguments]
            with subprocess.Popen(
                list(map(str, words)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=self.folder,
                env=self.environment,
                text=True,
                start_new_session=True,  # with no terminal, hidden prompts read the pipe too
            ) as child:
                printed = _converse(child, typed, on_line)
            if child.returncode:
                raise click.ClickException(
                    f"{' '.join(map(str, arguments))} failed:\n{''.join(printed[-15:])}"
                )
            return Cost(*map(float, used.read().split()))


def _converse(
    child: "subprocess.Popen[str]", typed: Sequence[str], on_line: Callable[[str], object]
) -> list[str]:
    assert child.stdin
    assert child.stdout
    printed = []
    try:
        child.stdin.writelines(f"{line}\n" for line in typed)
        child.stdin.close()
        for line in child.stdout:
            printed.append(line)
            if on_line(line):
                os.killpg(child.pid, signal.SIGTERM)
    except BaseException:
        os.killpg(child.pid, signal.SIGKILL)  # Ctrl-C does not reach another session
        raise
    return printed
