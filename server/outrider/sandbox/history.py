"""A stand-in for a repository: one commit, with the permitted files as they are at HEAD.

The real one holds every secret that was ever committed, and perhaps a token in its config.
"""

import os
import subprocess
from pathlib import Path

from outrider.sandbox.view import masked
from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from outrider.workspace.processes import find_program
from outrider.workspace.repository import Repository
from outrider.workspace.secrets import MARKS

_OPTIONS = ("-C", "/", "-c", "user.name=Outrider", "-c", "user.email=sandbox@outrider.invalid")
_SECONDS = 60
_KEY_MARKS = ("-e", "|".join([*MARKS, *map(".".join, MARKS)]))  # the dots are for UTF-16


def write_stand_in(workspace: Workspace, prefix: str, target: Path) -> None:
    """Make `target` a git folder for one of the workspace's folders, or raise `NoHistory`."""

    def git(*arguments: str, given: bytes = b"", fine: int = 0) -> bytes:
        words = [str(find_program("git")), *_OPTIONS, f"--git-dir={target}", *arguments]
        alone = {"GIT_ALLOW_PROTOCOL": "", "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(words, env=alone, input=given, capture_output=True, timeout=_SECONDS)
        if done.returncode not in (0, fine):
            raise NoHistory("No history: git cannot copy the last commit.")
        return done.stdout

    repository = Repository.of(root := workspace.folders[prefix])
    folder = "HEAD:" + repository.name(root) * (root != repository.top)
    kind, tree = repository.run("rev-parse", "--show-object-format", folder).decode().split()
    git("init", "--bare", "--template=", f"--object-format={kind}", "-b", "sandbox")
    borrowed = target / "objects" / "info" / "alternates"
    borrowed.write_bytes(os.fsencode(repository.common_dir / "objects"))
    with_keys = os.fsdecode(git("grep", "-alzP", *_KEY_MARKS, tree, fine=1)).split("\0")
    listed = repository.rows(root, "ls-tree", "-rz", "HEAD")
    rows = {name: details.split() for details, name in listed if ".." not in name.split("/")}
    permitted = set(workspace.paths())
    permitted |= workspace.would_list_all({prefix + name for name in rows} - permitted)
    entries, blobs = "", ""
    for name, (mode, what, blob) in rows.items():
        if what == "blob" and prefix + name in permitted:
            if f"{tree}:{name}" in with_keys:
                data = masked(git("cat-file", "blob", blob))
                blob = git("hash-object", "-w", "--stdin", given=data).decode().strip()
            entries += f"{mode} {blob}\t{name}\0"
            blobs += f"{blob}\n"
    git("pack-objects", "-q", "--window=0", f"{target}/objects/pack/pack", given=blobs.encode())
    borrowed.unlink()
    git("update-index", "-z", "--index-info", given=os.fsencode(entries))
    message = "The permitted files of HEAD. The sandbox has no other history."
    commit = git("commit-tree", "-m", message, git("write-tree").decode().strip())
    git("update-ref", "HEAD", commit.decode().strip())
    git("config", "core.bare", "false")
