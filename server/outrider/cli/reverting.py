"""The command `outrider revert`."""

from __future__ import annotations

from pathlib import Path

from outrider.cli.ending import FAILED, print_json
from outrider.cli.user import TerminalUser
from outrider.service import reverting
from outrider.workspace.files import Workspace


async def revert(conversation: str, run: str | None, root: Path, *, json: bool) -> int:
    result = await reverting.revert(Workspace([root]), TerminalUser(), conversation, run)
    if json:
        print_json(result.wire())
    else:
        print(result.message)
    return FAILED if result.refused else 0
