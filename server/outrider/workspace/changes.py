"""What differs from a commit, unsaved text included.

`git diff` would run the repository's own filters, so git only lists and hands over the old files.
"""

from __future__ import annotations

import asyncio
import hashlib
from dataclasses import dataclass
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory, run_git
from outrider.workspace.spelling import folded
from outrider.workspace.text import Text, Unreadable, from_bytes

MAX_FILES = 500


@dataclass(frozen=True)
class Change:
    """One side is None for a file that was added or deleted."""

    path: str
    before: Text | None
    after: Text | None


async def changes(workspace: Workspace, base: str) -> list[Change]:
    """Since the last commit, or since this branch left `base`. Hidden files stay hidden."""
    found: list[Change] = []
    problems = []
    for prefix, folder in workspace.folders.items():
        try:
            blobs = await _blobs(folder, prefix, base)
        except NoHistory as error:
            problems.append(error)
            continue
        blobs = await asyncio.to_thread(_as_on_disk, workspace, blobs)
        suspects = await asyncio.to_thread(_suspects, workspace, prefix, blobs)
        if len(suspects) > MAX_FILES:
            raise OutriderError(f"Over {MAX_FILES} files differ. Compare with a nearer branch.")
        for path, after in suspects.items():
            data = await run_git(folder, "cat-file", "blob", blobs[path]) if path in blobs else None
            try:
                before = None if data is None else from_bytes(path, data)
            except Unreadable:
                continue
            if before != after:
                found.append(Change(path, before, after))
    if problems and len(problems) == len(workspace.folders):
        raise problems[0]
    return found


async def _blobs(folder: Path, prefix: str, base: str) -> dict[str, str]:
    commit = "HEAD"
    if base:
        try:
            fork = await run_git(folder, "merge-base", "--end-of-options", "HEAD", base)
            commit = fork.decode().strip()
        except (NoHistory, ValueError):
            raise NoHistory(
                f"No branch or commit {one_line(base)!r} shares history with this one."
            ) from None
    listing = (await run_git(folder, "ls-tree", "-r", "-z", commit)).decode(errors="replace")
    rows = (row.partition("\t") for row in listing.split("\0") if row.startswith("100"))
    return {prefix + path: fields.split()[2] for fields, _, path in rows}


def _as_on_disk(workspace: Workspace, blobs: dict[str, str]) -> dict[str, str]:
    """On Windows and macOS, git may know a file in another case, or with its accents composed."""
    paths = set(workspace.paths())
    untracked = {folded(path): path for path in paths - blobs.keys()}
    respelt = {
        path: other
        for path in blobs.keys() - paths
        if (other := untracked.get(folded(path))) and workspace.path(workspace.file(path)) == other
    }
    return {respelt.get(path, path): blob for path, blob in blobs.items()}


def _suspects(workspace: Workspace, prefix: str, blobs: dict[str, str]) -> dict[str, Text | None]:
    paths = [path for path in workspace.paths() if path.startswith(prefix)]
    suspects: dict[str, Text | None] = {}
    for path in paths:
        try:
            text = workspace.read(path)
        except Unreadable:
            continue
        if path not in blobs or not _is_blob(text, blobs[path]):
            suspects[path] = text
    gone = sorted(blobs.keys() - set(paths))
    return suspects | dict.fromkeys(
        path for path in gone[: MAX_FILES + 1] if workspace.may_create(path)
    )


def _is_blob(text: Text, name: str) -> bool:
    digest = hashlib.sha1 if len(name) == 40 else hashlib.sha256
    forms = text.data, text.data.replace(b"\n", b"\r\n")
    return any(digest(b"blob %d\0%b" % (len(data), data)).hexdigest() == name for data in forms)
