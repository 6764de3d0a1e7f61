"""Which branch the checked-out work is compared with when the user names none."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection

from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from outrider.workspace.repository import Repository

LOCAL = frozenset({"uncommitted", "unstaged", "staged", "unsaved"})
"""The words with which a request means the changes since the last commit."""
_TRUNKS = ("main", "master", "trunk", "develop")


def usual_bases(workspace: Workspace, words: Collection[str] = ()) -> dict[str, str]:
    """The base of each folder that is in a repository, by the prefix of its paths. Blocks.

    Another branch whose name is among `words` is preferred.
    """
    found = {}
    for prefix, folder in workspace.folders.items():
        with contextlib.suppress(NoHistory):
            found[prefix] = _base(Repository.of(folder), words)
    return found


def bases_for_review(workspace: Workspace, request: str) -> dict[str, str]:
    """The same for a review that a user asks for in words, which may mean uncommitted work."""
    words = {word.rstrip(".") for word in re.findall(r"[\w./-]+", request)}
    bases = usual_bases(workspace, words)
    return dict.fromkeys(bases, "HEAD") if words & LOCAL else bases


def _base(repository: Repository, words: Collection[str]) -> str:
    """The trunk that this branch left last. On a trunk, its upstream. With neither, `HEAD`."""
    fields = (
        "--format=%(HEAD)%00%(refname:short)%00%(symref:short)%00%(upstream:short)%00%(refname)"
    )
    listed = os.fsdecode(repository.run("for-each-ref", fields, "refs/remotes", "refs/heads"))
    rows = [line.split("\0") for line in listed.split("\n") if line]
    own, upstream = next(((row[1], row[3]) for row in rows if row[0] == "*"), ("", ""))
    # Each branch, with its name less its remote's. A remote's `HEAD` leads to its default branch.
    branches = {
        name: full.split("/", 3 if full.startswith("refs/remotes/") else 2)[-1]
        for _, name, target, _, full in rows
        if not target and name != own
    }
    trunks = {*_TRUNKS, *(branches[row[2]] for row in rows if row[2] in branches)}
    if named := [name for name in branches if name in words]:
        return named[0]
    if own in trunks:
        rivals = [name for name in branches if name == upstream or branches[name] == own]
    else:
        rivals = [name for name in branches if branches[name] in trunks]
    return min(rivals, key=lambda name: _ahead(repository, name), default="HEAD")


def _ahead(repository: Repository, branch: str) -> int:
    """How many commits here a branch lacks."""
    return int(repository.run("rev-list", "--count", "--end-of-options", f"{branch}..HEAD", "--"))
