"""Run a command in the project's environment, setting that up first if need be.

    python3 dev.py outrider ask "how are citations checked?"
    python3 dev.py pytest

Needs only Python (on Windows, write `py dev.py`). It keeps uv in `.tools/` and the locked
dependencies in `.venv/`.
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools" / "uv"
OLDEST = (3, 11)


def main(command: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"Outrider needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    uv = tool("uv")
    if not uv.exists():
        set_up(
            [sys.executable, "-m", "venv", "--clear", TOOLS],
            "On Debian and Ubuntu, install the package python3-venv.",
        )
        set_up(
            [tool("python"), "-m", "pip", "install", "-q", "uv"],
            "It needs to reach PyPI, or the index that pip is set up to use.",
        )
    run = ["run", "--locked", "--project", str(ROOT), "--python", sys.executable]
    # The command hears Ctrl-C too, and is left to end in its own way.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([uv, *(command[1:] if command[0] == "uv" else run + command)])


def tool(name: str, system: str = os.name) -> Path:
    return TOOLS / "Scripts" / f"{name}.exe" if system == "nt" else TOOLS / "bin" / name


def set_up(command: list[str | Path], advice: str) -> None:
    if subprocess.call(command):
        sys.exit(f"Could not set up uv. {advice}")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
