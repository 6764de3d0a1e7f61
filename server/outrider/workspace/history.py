"""Which commits touched a text. Nothing is told of a file or a line that may not be read."""

from __future__ import annotations

import asyncio
import os
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from outrider.workspace.files import Workspace
from outrider.workspace.git import run_git
from outrider.workspace.text import Text
from outrider.workspace.walk import would_list

_LOG = [
    *("-c", "core.quotePath=false", "-c", "log.follow=false", "-c", "log.showRoot=true", "log"),
    *("--no-textconv", "--no-ext-diff", "--no-color", "--no-relative", "--encoding=UTF-8"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--format=%x00%h%x00%as%x00%an%x00%s"),
]
_NAMES = r"(?m)^diff --git .*\n(?:[a-z].*\n)*--- (.*)\n\+\+\+ (.*)|^[A-Z]\d*\t([^\t\n]*)\t?(.*)"
"""The names that a file had, in a patch's header or in a row of `--name-status`."""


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
    wanted = (f"--max-count={limit}", f"-L{lines[0]},{lines[-1]}:{file.name}")
    return await _log(workspace, file, "--find-renames", *wanted)


async def introduction(workspace: Workspace, text: Text, string: str) -> Commit | None:
    """The first commit that put a string in this file, if it has been committed.

    Git is asked only about what the text shows now. Otherwise a guess could be confirmed against
    a masked key, or against a secret that was committed and then removed.
    """
    if string not in text.content:
        return None
    file = workspace.file(text.path)
    wanted = ("--name-status", f"-S{string}", "--", file.name)
    commits = await _log(workspace, file, "--follow", *wanted)
    return commits[-1] if commits else None


async def _log(workspace: Workspace, file: Path, following: str, *arguments: str) -> list[Commit]:
    """Follows renames, unless they lead to a name that may not be read: then the file is new."""
    output = await _git(file.parent, *_LOG, following, *arguments)
    prefix = (await _git(file.parent, "rev-parse", "--show-prefix")).removesuffix("\n")
    names = {
        name
        for old, new, *listed in re.findall(_NAMES, output)
        for name in (
            old.removeprefix("a/").rstrip("\t"),
            new.removeprefix("b/").rstrip("\t"),
            *listed,
        )
    } - {"", "/dev/null", prefix + file.name}
    top = file.parents[prefix.count("/")]
    if not await asyncio.to_thread(lambda: all(_is_open(workspace, top, name) for name in names)):
        output = await _git(file.parent, *_LOG, "--no-renames", *arguments)
    rows = [row.split("\0")[1:] for row in output.split("\n") if row.startswith("\0")]
    return [Commit(*row) for row in rows]


def _is_open(workspace: Workspace, top: Path, name: str) -> bool:
    """Whether a file of this name could be read. A name that git had to quote is not trusted."""
    file = Path(os.path.normpath(top / name))
    return not name.startswith('"') and any(
        file.is_relative_to(folder) and would_list(folder, file)
        for folder in workspace.folders.values()
    )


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
    return (await run_git(folder, *arguments)).decode(errors="replace")
