"""A stand-in for a repository: one commit, with the permitted files as they are at HEAD.

The real one holds every secret that was ever committed, and perhaps a token in its config.
"""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

from outrider.sandbox.view import View, masked
from outrider.workspace.processes import find_program
from outrider.workspace.walk import would_list

_MAX_DELETED_FILES = 200
_SECONDS = 60


def write_stand_in(root: Path, view: View, target: Path) -> bool:
    """Make `target` a git folder for `root`. False if there is no commit to stand in for."""
    try:
        _write(root, view, target)
    except (OSError, ValueError, subprocess.SubprocessError):
        return False
    return True


def _write(root: Path, view: View, target: Path) -> None:
    # Only this first call reads the repository's own config, and it starts no program.
    asked = ("--show-object-format", "--git-path", "objects", "--show-prefix", "HEAD")
    kind, objects, prefix, head = os.fsdecode(_git(root, "rev-parse", *asked)).splitlines()
    target.mkdir(parents=True)
    _git(target, "init", "--bare", "--template=", f"--object-format={kind}", "-b", "sandbox")
    borrowed = target / "objects" / "info" / "alternates"
    borrowed.write_bytes(os.fsencode(root / objects))
    tree = _git(target, "rev-parse", f"{head}:{prefix}").decode().strip()
    marks = ("-e", "PRIVATE KEY", "-e", ".".join("PRIVATE"))  # the second is for UTF-16
    suspects = _git(target, "grep", "-alzP", *marks, tree, fine=1).split(b"\0")
    with_keys = {name.partition(b":")[2] for name in suspects}
    rows, blobs, deleted = [], [], 0
    for row in _git(target, "ls-tree", "-rz", tree).split(b"\0")[:-1]:
        details, name = row.split(b"\t", 1)
        mode, what, blob = details.split()
        file = root / os.fsdecode(name)
        if what != b"blob" or b".." in name.split(b"/"):
            continue
        if file not in view.files and not (mode == b"120000" and file in view.links):
            if os.path.lexists(file) or (deleted := deleted + 1) > _MAX_DELETED_FILES:
                continue
            if not would_list(root, file):
                continue
        if name in with_keys:
            data = masked(_git(target, "cat-file", "blob", blob.decode()))
            blob = _git(target, "hash-object", "-w", "--stdin", given=data).strip()
        blobs.append(blob + b"\n")
        rows.append(b"%b %b\t%b\0" % (mode, blob, name))
    _git(target, "pack-objects", "-q", "--window=0", "objects/pack/pack", given=b"".join(blobs))
    borrowed.unlink()
    _git(target, "update-index", "-z", "--index-info", given=b"".join(rows))
    message = f"The permitted files of {head[:12]}. The sandbox has no other history."
    commit = _git(target, "commit-tree", "-m", message, _git(target, "write-tree").decode().strip())
    _git(target, "update-ref", "HEAD", commit.decode().strip())
    _git(target, "config", "core.bare", "false")
    (target / "info").mkdir()
    (target / "info" / "exclude").write_bytes(_exclusions(root, view))


def _exclusions(root: Path, view: View) -> bytes:
    """What is left out of the commit must not look new."""
    left_out = [at for at in (*view.hidden, *view.dependencies) if at.is_relative_to(root)]
    names = [os.fsencode(at.relative_to(root)) for at in left_out]
    return b"".join(b"/%b\n" % re.sub(rb"[][*?\\ \n]", rb"\\\g<0>", name) for name in names)


def _git(folder: Path, *arguments: str, given: bytes = b"", fine: int = 0) -> bytes:
    if (program := find_program("git")) is None:
        raise FileNotFoundError("git")
    identity = ("-c", "user.name=Outrider", "-c", "user.email=sandbox@outrider.invalid")
    done = subprocess.run(
        [program, *identity, *arguments],
        cwd=folder,
        env={"GIT_ALLOW_PROTOCOL": "", "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"},
        input=given,
        capture_output=True,
        timeout=_SECONDS,
    )
    if done.returncode != fine:
        done.check_returncode()
    return done.stdout
