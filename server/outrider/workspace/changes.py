"""What differs from a commit, unsaved text included.

`git diff` would run the repository's own filters, so git only lists and hands over the old files.
"""

from __future__ import annotations

import asyncio
import contextlib
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from outrider.workspace.repository import Repository, top_of
from outrider.workspace.spelling import folded, lies_in
from outrider.workspace.text import Text, Unreadable, from_bytes

MAX_FILES = 500
_AROUND = 3
_LFS_POINTER = "version https://git-lfs."


class TooManyChanges(OutriderError):
    """More than `MAX_FILES` files differ."""


class DiffRow(NamedTuple):
    sign: str
    """`+`, `-`, a space for a line that is the same, or `⋮` between hunks."""
    line: int = 0
    """The line in the new text at or before which it stands."""
    removed: str = ""


@dataclass(frozen=True)
class Change:
    """One side is None for a file that was added or deleted."""

    path: str
    before: Text | None
    after: Text | None
    unseen: str = ""
    """Why the two sides cannot be compared, if so. Both are then None."""

    def rows(self) -> list[DiffRow]:
        """The lines that differ, with a few around them. There is always at least one row."""
        old, new = (at.lines if at and at.content else [] for at in (self.before, self.after))
        rows: list[DiffRow] = []
        for hunk in SequenceMatcher(None, old, new).get_grouped_opcodes(_AROUND):
            for kind, old_start, old_end, start, end in hunk:
                if kind != "equal":
                    rows += [DiffRow("-", max(start, 1), line) for line in old[old_start:old_end]]
                rows += [DiffRow(" " if kind == "equal" else "+", n + 1) for n in range(start, end)]
            rows.append(DiffRow("⋮"))
        return rows[:-1] or [DiffRow("⋮")]


async def changes(
    workspace: Workspace, base: str | Mapping[str, str], within: Sequence[str] = ()
) -> list[Change]:
    """Since the last commit, or since this branch left `base`. Hidden files stay hidden.

    `base` may name one for each folder, by the prefix of its paths. With files or folders
    `within`, no others are compared or counted against the limit.
    """
    await workspace.caught_up()
    return await asyncio.to_thread(_changes, workspace, base, within)


def _changes(
    workspace: Workspace, base: str | Mapping[str, str], within: Sequence[str]
) -> list[Change]:
    found: list[Change] = []
    problems = []
    for prefix, folder in workspace.folders.items():
        try:
            repository = Repository.of(folder)
            own = base if isinstance(base, str) else base.get(prefix, "")
            found += _compare(workspace, prefix, repository, _fork(repository, own), within)
        except NoHistory as error:
            if top_of(folder):
                found.append(Change(prefix, None, None, str(error).rstrip(".")))
            problems.append(error)
    if problems and len(problems) == len(workspace.folders):
        raise problems[0]
    return found


def _fork(repository: Repository, base: str) -> str:
    """The commit at which this branch left `base`."""
    if not base:
        return "HEAD"
    try:
        return repository.run("merge-base", "--end-of-options", "HEAD", base).decode().strip()
    except (NoHistory, ValueError):
        if base == "HEAD":
            raise NoHistory("No history: nothing has been committed yet.") from None
        message = f"No branch or commit {one_line(base)!r} shares history with this one."
        if (repository.common_dir / "shallow").exists():
            message += " This clone is shallow: `git fetch --unshallow` gets the rest."
        raise NoHistory(message) from None


def _compare(
    workspace: Workspace, prefix: str, repository: Repository, commit: str, within: Sequence[str]
) -> list[Change]:
    """The changes in the folder whose paths start with `prefix`, and in repositories inside it."""
    folder = workspace.file(prefix)
    blobs, submodules = {}, {}
    for details, path in repository.rows(folder, "ls-tree", "-r", "-z", commit):
        mode, _, name = details.split()
        if mode.startswith("100"):
            blobs[prefix + path] = name
        elif mode == "160000":
            submodules[f"{prefix}{path}/"] = name
    listed = workspace.paths()
    inner = sorted(at for at in workspace.repositories if at != prefix and at.startswith(prefix))
    nested = tuple(at for at in inner if not any(path.startswith(at) for path in blobs))
    apart = (*nested, *submodules)
    paths = [at for at in listed if at.startswith(prefix) and not at.startswith(apart)]
    blobs = _as_on_disk(workspace, set(paths), blobs)
    absent = {
        prefix + path: details.split()[2]
        for details, path in repository.rows(folder, "ls-files", "-z", "-t", "--stage")
        if details.startswith("S ")  # left out by a sparse checkout
    }
    suspects = _suspects(workspace, paths, blobs, absent, within)
    if len(suspects) > MAX_FILES:
        raise TooManyChanges(f"Over {MAX_FILES} files differ. Compare with a nearer branch.")
    found = [
        Change(path, None, None, "it changed, but is outside this sparse checkout")
        if after is None and path in absent
        else _change(repository, path, blobs.get(path), after)
        for path, after in suspects.items()
    ]
    for at in nested:
        if not any(at != outer and at.startswith(outer) for outer in nested):
            found += _compare_nested(workspace, at, submodules.get(at, "HEAD"), within)
    return [change for change in found if change]


def _compare_nested(
    workspace: Workspace, prefix: str, commit: str, within: Sequence[str]
) -> list[Change]:
    try:
        return _compare(workspace, prefix, Repository.of(workspace.file(prefix)), commit, within)
    except NoHistory as error:
        return [Change(prefix, None, None, f"it is a repository of its own. {error}".rstrip("."))]


def _change(
    repository: Repository, path: str, blob: str | None, after: Text | None
) -> Change | None:
    try:
        before = from_bytes(path, repository.run("cat-file", "blob", blob)) if blob else None
    except Unreadable:
        return None
    except NoHistory:
        verb = "changed" if after else "was deleted"
        return Change(path, None, None, f"it {verb}, but this clone lacks its old text")
    if before and after and before.content.startswith(_LFS_POINTER):
        if any(hashlib.sha256(data).hexdigest() in before.content for data in _forms(after.data)):
            return None
        if not after.content.startswith(_LFS_POINTER):
            return Change(path, None, None, "it changed, but Git LFS holds its old text")
    return None if before == after else Change(path, before, after)


def _as_on_disk(workspace: Workspace, paths: set[str], blobs: dict[str, str]) -> dict[str, str]:
    """On Windows and macOS, git may know a file in another case, or with its accents composed."""
    untracked = {folded(path): path for path in paths - blobs.keys()}
    respelt = {
        path: other
        for path in blobs.keys() - paths
        if (other := untracked.get(folded(path))) and workspace.path(workspace.file(path)) == other
    }
    return {respelt.get(path, path): blob for path, blob in blobs.items()}


def _suspects(
    workspace: Workspace,
    paths: list[str],
    blobs: dict[str, str],
    absent: dict[str, str],
    within: Sequence[str],
) -> dict[str, Text | None]:
    """The present text of each path that may have changed, or None where there is no file."""

    def is_wanted(path: str) -> bool:
        return not within or any(lies_in(path, at) for at in within)

    suspects: dict[str, Text | None] = {}
    unsaved = workspace.buffers()
    for path in filter(is_wanted, paths):
        with contextlib.suppress(Unreadable):
            if path in unsaved or not _is_blob(workspace.read_bytes(path), blobs.get(path, "")):
                suspects[path] = workspace.read(path)
    gone = sorted(
        path
        for path in (blobs.keys() | absent.keys()) - set(paths)
        if blobs.get(path) != absent.get(path) and is_wanted(path)
    )
    return suspects | dict.fromkeys(islice(filter(workspace.may_create, gone), MAX_FILES + 1))


def _is_blob(data: bytes, name: str) -> bool:
    digest = hashlib.sha1 if len(name) == 40 else hashlib.sha256
    return any(digest(b"blob %d\0%b" % (len(at), at)).hexdigest() == name for at in _forms(data))


def _forms(data: bytes) -> Iterator[bytes]:
    """As it is, and with the other line ends that git may have stored."""
    yield data
    yield data.replace(b"\r\n", b"\n") if b"\r\n" in data else data.replace(b"\n", b"\r\n")
