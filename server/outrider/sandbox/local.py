"""Commands run as the user, with nothing confined."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass

from outrider.sandbox.running import check_command, find_program, run_here
from outrider.sandbox.shell import Ran
from outrider.workspace.files import Workspace

_KEY = re.compile(
    r"^(OUTRIDER|OTEL)_|_BASE_URL$|(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS|HEADERS)(_|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class LocalShell:
    workspace: Workspace

    @property
    def where(self) -> str:
        return (
            "OUTSIDE any sandbox: it can read and change all that you can, secret files included, "
            "and use the network. It sees only saved text"
        )

    async def run(self, command: str, seconds: float) -> Ran:
        check_command(command)
        if os.name == "posix" and (bash := find_program("bash")):
            command = shlex.join([bash, "-c", "--", command])
        root = next(iter(self.workspace.folders.values()))
        return await run_here(command, seconds, without_keys(), root)

    async def close(self) -> None:
        """There is no scratch layer."""


def without_keys() -> dict[str, str]:
    """Our environment, less our own settings and whatever is named like a credential."""
    return {name: value for name, value in os.environ.items() if not _KEY.search(name)}
