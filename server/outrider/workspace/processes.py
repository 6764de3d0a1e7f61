"""Finding and starting programs, out of the workspace's reach."""

import os
import subprocess
import sys
from pathlib import Path

NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""For `creationflags`: on Windows, a child would open a window, or share our Ctrl-C."""


def find_program(name: str) -> str | None:
    """Never in the current folder, where Windows and a relative PATH look: it may be hostile."""
    name += ".exe" if sys.platform == "win32" else ""
    places = [Path(folder, name) for folder in os.get_exec_path()]
    return next((str(at) for at in places if at.is_absolute() and _runs(at)), None)


def start_module(name: str, *arguments: str) -> subprocess.Popen[bytes]:
    # The current folder may be a stranger's. -P keeps it off the import path, and starting
    # elsewhere keeps a relative PYTHONPATH from bringing it back.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name, *arguments],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=NO_CONSOLE,
    )


def _runs(file: Path) -> bool:
    return os.access(file, os.X_OK) and file.is_file()
