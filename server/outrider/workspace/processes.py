"""Starting one of Outrider's own modules as a process, out of the workspace's reach."""

import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen


def start_module(name: str, *arguments: str) -> Popen[bytes]:
    # The current folder may be a stranger's. -P keeps it off the import path, and starting
    # elsewhere keeps a relative PYTHONPATH from bringing it back.
    return Popen(
        [sys.executable, "-P", "-m", name, *arguments],
        cwd=Path(__file__).parents[2],
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,
    )
