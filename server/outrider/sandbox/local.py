"""Commands run as the user, with nothing confined."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from outrider.sandbox.running import UNDER_KEEPER, Program, run_program
from outrider.sandbox.shell import NoSandbox, OnOutput, Ran, Shell
from outrider.workspace.files import Workspace
from outrider.workspace.processes import find_program

_KEY = re.compile(
    r"^(OUTRIDER|OTEL)_|_BASE_URL$|(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS|HEADERS)(_|$)",
    re.IGNORECASE,
)


@dataclass
class LocalShell(Shell):
    workspace: Workspace
    where: str = (
        "OUTSIDE any sandbox: it can read and change all that you can, secret files included, "
        "and use the network"
    )

    async def run(self, command: str, seconds: float, on_output: OnOutput = None) -> Ran:
        root, environment = next(iter(self.workspace.folders.values())), without_keys()
        words = [find_program("bash") or "/bin/sh", "-c", "--", command]
        if sys.platform == "win32":  # it splits a command line differently from bash
            words = [_git_bash(), "-c", 'eval "$OUTRIDER_COMMAND"']
            environment["OUTRIDER_COMMAND"] = command
        program = Program([*UNDER_KEEPER, *words], environment, folder=root)
        return await run_program(program, seconds, on_output)


def without_keys() -> dict[str, str]:
    """Our environment, less our own settings and whatever is named like a credential."""
    return {name: value for name, value in os.environ.items() if not _KEY.search(name)}


def _git_bash() -> str:
    """Permission rules read a command as bash would, so cmd.exe must never be given one.

    The bash.exe on PATH is usually WSL's, which has other programs and other paths.
    """
    git = find_program("git")
    for folder in Path(git).parents[1:3] if git else ():
        if folder.name and (bash := folder / "bin" / "bash.exe").is_file():
            return str(bash)
    raise NoSandbox("Commands need Git Bash. Install Git for Windows, and put git on PATH.")
