"""History from git, run so that the repository's own config cannot start a program."""

from __future__ import annotations

import asyncio
import contextlib
import os
import shutil
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text

TIMEOUT_SECONDS = 20
_INERT = ["core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false"]


class NoHistory(OutriderError):
    pass


@dataclass(frozen=True)
class Commit:
    id: str
    date: str
    author: str
    subject: str


async def line_history(
    workspace: Workspace, text: Text, first: int, last: int, limit: int
) -> list[Commit]:
    """The latest commits that touched these lines. No old text is returned: it may be secret."""
    file = workspace.file(text.path)
    committed = Text.of(
        text.path, await _git(file.parent, "cat-file", "blob", f"HEAD:./{file.name}")
    )
    lines = await asyncio.to_thread(_committed_lines, committed, text, first, last)
    if not lines:
        return []
    output = await _git(
        file.parent,
        *("log", f"--max-count={limit}", "--no-patch", "--no-textconv", "--no-ext-diff"),
        *("--format=%x00%h%x00%as%x00%an%x00%s", f"-L{lines[0]},{lines[-1]}:{file.name}"),
    )
    rows = [row.split("\0")[1:] for row in output.split("\n") if row.startswith("\0")]
    return [Commit(*row) for row in rows]


def _committed_lines(committed: Text, now: Text, first: int, last: int) -> list[int]:
    """Where lines of the present text stood in the last commit."""
    edits = SequenceMatcher(None, now.lines, committed.lines).get_opcodes()
    return [
        line + 1
        for kind, start, end, old_start, old_end in edits
        if start < last and end >= first
        for line in range(old_start, old_end)
        if kind != "equal" or first <= line - old_start + start + 1 <= last
    ]


async def _git(folder: Path, *arguments: str) -> str:
    if (program := shutil.which("git")) is None:
        raise NoHistory("No history: git is not installed.")
    # A partial clone fetches on demand, through whatever program its config names. An empty list
    # of protocols outranks that config.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= {"GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    process = await asyncio.create_subprocess_exec(
        *(program, "--no-pager", "-C", folder),
        *(word for setting in _INERT for word in ("-c", setting)),
        *arguments,
        env=environment,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            output, complaint = await process.communicate()
    except TimeoutError:
        raise NoHistory(f"No history: git took more than {TIMEOUT_SECONDS} s.") from None
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if process.returncode:
        raise NoHistory(f"No history: {_cause(complaint.decode(errors='replace'))}.")
    return output.decode(errors="replace")


def _cause(complaint: str) -> str:
    if "not a git repository" in complaint or "cannot change to" in complaint:
        return "this folder is not in a git repository"
    if "HEAD" in complaint:
        return "this file has not been committed"
    return complaint.strip().partition("\n")[0].removeprefix("fatal: ")
