"""Which commits touched a text. Nothing is told of a file or a line that may not be read."""

from __future__ import annotations

import asyncio
import contextlib
import os
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from outrider.workspace.repository import Repository
from outrider.workspace.text import Text, Unreadable, decode, read_bytes
from outrider.workspace.walk import would_list

_LOG = [
    *("-c", "core.quotePath=false", "-c", "log.follow=false", "-c", "log.showRoot=true", "log"),
    *("--no-textconv", "--no-ext-diff", "--no-color", "--no-relative", "--encoding=UTF-8"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--format=%x00%p%x00%h%x00%as%x00%an%x00%s"),
]
_NAMES = r"(?m)^diff --git .*\n(?:[a-z].*\n)*--- (.*)\n\+\+\+ (.*)|^[A-Z]\d*\t([^\t\n]*)\t?(.*)"
"""The names that a file had, in a patch's header or in a row of `--name-status`."""


@dataclass(frozen=True)
class Commit:
    id: str
    date: str
    author: str
    subject: str


@dataclass(frozen=True)
class History:
    commits: list[Commit]
    """Latest first."""
    cut: str = ""
    """A sentence to show if the clone lacks commits that would belong here."""


async def line_history(
    workspace: Workspace, text: Text, first: int, last: int, limit: int
) -> History:
    """The latest commits that touched these lines. No old text is returned: it may be secret."""
    file = workspace.file(text.path)
    repository = await asyncio.to_thread(Repository.of, file.parent)
    name = repository.name(file)
    committed = await repository.run_async("cat-file", "blob", f"HEAD:{name}")
    lines = await asyncio.to_thread(_committed_lines, committed, text, first, last)
    if not lines:
        return History([])
    wanted = (f"--max-count={limit}", f"-L{lines[0]},{lines[-1]}:{name}")
    history = await _log(workspace, repository, name, "--find-renames", *wanted)
    if history.cut and not history.commits:
        raise NoHistory(history.cut)
    return history


async def introduction(workspace: Workspace, text: Text, string: str) -> Commit | None:
    """The first commit that put a string in this file, if it has been committed.

    Git is asked only about what the text shows now. Otherwise a guess could be confirmed against
    a masked key, or against a secret that was committed and then removed.
    """
    if string not in text.content:
        return None
    file = workspace.file(text.path)
    repository = await asyncio.to_thread(Repository.of, file.parent)
    name = repository.name(file)
    spelling = await asyncio.to_thread(_as_saved, string, text.path, file)
    wanted = ("--name-status", f"-S{spelling}", "--", name)
    history = await _log(workspace, repository, name, "--follow", *wanted)
    if history.cut:
        raise NoHistory(history.cut)
    return history.commits[-1] if history.commits else None


async def _log(
    workspace: Workspace, repository: Repository, name: str, following: str, *arguments: str
) -> History:
    """Follows renames, unless they lead to a name that may not be read: then the file is new."""
    output = (await repository.run_async(*_LOG, following, *arguments)).decode(errors="replace")
    names = {
        other
        for old, new, *listed in re.findall(_NAMES, output)
        for other in (
            old.removeprefix("a/").rstrip("\t"),
            new.removeprefix("b/").rstrip("\t"),
            *listed,
        )
    } - {"", "/dev/null", name}
    top = repository.top
    if not await asyncio.to_thread(lambda: all(_is_open(workspace, top, at) for at in names)):
        unfollowed = await repository.run_async(*_LOG, "--no-renames", *arguments)
        output = unfollowed.decode(errors="replace")
    commits, cut = [], ""
    for parents, *fields in (row.split("\0")[1:] for row in output.split("\n") if row[:1] == "\0"):
        commit = Commit(*fields)
        if parents or await _is_first(repository, commit):
            commits.append(commit)
        else:  # git credits it with all that came before
            cut = (
                f"This clone is shallow: changes up to {commit.date} are missing from its history. "
                "To get them, run: git fetch --unshallow"
            )
    return History(commits, cut)


async def _is_first(repository: Repository, commit: Commit) -> bool:
    """Whether a commit truly has no parent, as opposed to one that was not cloned."""
    stored = await repository.run_async("cat-file", "commit", commit.id)
    return b"\nparent " not in stored.partition(b"\n\n")[0]


def _as_saved(string: str, path: str, file: Path) -> str:
    """The string as an argument for git, which compares it with the file's bytes."""
    with contextlib.suppress(Unreadable, UnicodeError):
        if not string.isascii():
            data = string.encode(decode(read_bytes(path, file))[1])
            return string if b"\0" in data else os.fsdecode(data)
    return string


def _is_open(workspace: Workspace, top: Path, name: str) -> bool:
    """Whether a file of this name could be read. A name that git had to quote is not trusted."""
    file = Path(os.path.normpath(top / name))
    return not name.startswith('"') and any(
        file.is_relative_to(folder) and would_list(folder, file)
        for folder in workspace.folders.values()
    )


def _committed_lines(committed: bytes, now: Text, first: int, last: int) -> list[int]:
    """Where lines of the present text stood in the last commit."""
    edits = SequenceMatcher(
        None, now.lines, Text.of(now.path, decode(committed)[0]).lines
    ).get_opcodes()
    return [
        line + 1
        for kind, start, end, old_start, old_end in edits
        if start < last and end >= first
        for line in range(old_start, old_end)
        if kind != "equal" or first <= line - old_start + start + 1 <= last
    ]
