"""Libraries that only some commands need."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from birdbell.errors import BirdbellError


@contextmanager
def needs_extra(extra: str = "ml") -> Iterator[None]:
    """Turn a missing library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BirdbellError(
            f"This needs {error.name}, from the {extra} extra. To add it, run: {_install_command(extra)}"
        ) from None


def _install_command(extra: str) -> str:
    """Installers take the extra's list from the Birdbell that is installed, wherever that came from.

    It names this Python, because the `pip` on the PATH may be another's.
    """
    python = subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f'{installer} "birdbell[{extra}]"'
