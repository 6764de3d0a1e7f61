"""The two ways to show a workspace to bubblewrap: under a scratch layer, or for real."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from outrider.sandbox.scratch import write_like
from outrider.sandbox.shell import NoSandbox
from outrider.sandbox.view import View
from outrider.workspace.ignoring import OWN_IGNORE_FILE

_MAX_MOUNTS = 2_500  # bubblewrap takes 9,000 arguments
_RULES = (".gitignore", OWN_IGNORE_FILE)


@dataclass
class Mounts:
    arguments: list[str | Path] = field(default_factory=list)
    placeholders: list[Path] = field(default_factory=list)
    """Mount points for unsaved new files, made in the real workspace, outermost first."""
    unwanted: list[Path] = field(default_factory=list)
    """Rules that do not exist, and that could bring hidden files to light if they did."""

    def tidy(self) -> str:
        """Call once the command has ended. Returns what its author should be told."""
        for file in reversed(self.placeholders):
            with contextlib.suppress(OSError):
                if file.resolve() == file and file.is_dir():
                    file.rmdir()
                elif file.resolve() == file and not file.stat().st_size:
                    file.unlink()
        notes = ""
        for file in filter(os.path.lexists, self.unwanted):
            if file.name == ".git" or not _only_ignores(file):
                aside = file.rename(f"{file}.proposed-{uuid.uuid4().hex[:6]}")
                notes += f"\n[{file} could expose hidden files, so it was renamed {aside.name}]"
        return notes


def add_overlay(mounts: Mounts, root: Path, view: View, masks: Path, kept: Path) -> None:
    """`masks` lies between the workspace and `kept`, the scratch layer. It deletes and replaces."""
    if sys.platform == "win32":
        raise NoSandbox("A scratch layer needs Linux.")
    for folder in (masks, kept / "upper", kept / "work"):
        folder.mkdir(parents=True, exist_ok=True)
    for file in view.hidden:
        if file.is_relative_to(root) and file not in view.replaced:
            whiteout = masks / file.relative_to(root)
            whiteout.parent.mkdir(parents=True, exist_ok=True)
            os.mknod(whiteout, stat.S_IFCHR, 0)
    for file, data in view.replaced.items():
        if file.is_relative_to(root):
            write_like(file, masks / file.relative_to(root), data)
    mounts.arguments += ["--overlay-src", root, "--overlay-src", masks]
    mounts.arguments += ["--overlay", kept / "upper", kept / "work", root]


def add_writable(mounts: Mounts, root: Path, view: View, masks: Path) -> None:
    """A mount point cannot be moved, so each folder above a protected file becomes one."""
    masks.mkdir(parents=True)
    (empty := masks / "empty").touch()
    covers: dict[Path, list[str | Path]] = {}
    for file in (*view.dependencies, *(at for at in view.files if at.name in _RULES)):
        covers[file] = ["--ro-bind", file, file]
    for file in view.hidden:
        # Were a folder's cover writable, a file moved into it would be lost.
        blank: list[str | Path] = ["--tmpfs", file, "--remount-ro", file]
        covers[file] = blank if file.is_dir() else ["--ro-bind", empty, file]
    for number, (file, data) in enumerate(view.replaced.items()):
        if file.name == ".git" and file.is_dir():
            covers[file] = ["--ro-bind", os.fsdecode(data).removeprefix("gitdir: "), file]
        elif file.name != ".git" or file.is_file():
            write_like(file, masks / str(number), data)
            covers[file] = ["--ro-bind", masks / str(number), file]
    covers = {file: cover for file, cover in covers.items() if file.is_relative_to(root)}
    _refuse_linked_rules(root, view)
    # Bytecode is hidden wherever it is moved, and there is a lot of it.
    guarded = [at for at in covers if at.name != "__pycache__" and os.path.lexists(at)]
    above = {at for file in guarded for at in file.parents if at.is_relative_to(root)} | {root}
    for folder in above:
        if not any(folder.is_relative_to(at) for at in view.dependencies):
            covers[folder] = ["--bind", folder, folder]
    if len(covers) > _MAX_MOUNTS:
        raise NoSandbox(
            f"{root} has more than {_MAX_MOUNTS:,} separate ignored files and folders to hide. "
            "Clean out its build products, or run the command in a worker."
        )
    for file in sorted(covers):
        mounts.arguments += covers[file]
        if file in view.replaced:
            mounts.placeholders += [at for at in (*file.parents[::-1], file) if not at.exists()]
    rules = [folder / name for folder in above for name in (".gitignore", ".git")]
    mounts.unwanted += [at for at in rules if not os.path.lexists(at) and at not in covers]


def _refuse_linked_rules(root: Path, view: View) -> None:
    for link in view.links:
        if link.name in (*_RULES, ".git") and link.is_relative_to(root):
            raise NoSandbox(
                f"{link} is a link, which a sandbox cannot protect from change. "
                "Replace it with what it leads to, or run the command in a worker."
            )


def _only_ignores(rules: Path) -> bool:
    with contextlib.suppress(OSError):
        return stat.S_ISREG(rules.lstat().st_mode) and b"!" not in rules.read_bytes()
    return False
