"""Which files of a folder exist for Outrider: regular ones that no ignore or secret rule covers."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import rignore

from outrider.workspace.ignoring import OWN_IGNORE_FILE, also_ignored, check_rules, repository
from outrider.workspace.secrets import is_secret
from outrider.workspace.spelling import ignores_case, is_junction, slashed

_NEVER = [".[gG][iI][tT]", ".hg", ".svn", ".jj", "node_modules", "site-packages", ".venv", ".tox"]
_NEVER += ["__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store"]

Stamp = tuple[int, int, int]
"""Changes whenever a file's text does."""


@dataclass
class Listing:
    """Paths are relative to the folder that was walked, with forward slashes."""

    files: dict[str, Stamp] = field(default_factory=dict)
    folders: set[Path] = field(default_factory=set)
    secrets: list[str] = field(default_factory=list)


def walk(root: Path) -> Listing:
    """Links are not listed: a target inside the workspace is listed under its own name.

    Where the disk ignores case, so do the rules, as git's do there.
    """
    return _walk(root, ignores_case(root))


def would_list(root: Path, file: Path) -> bool:
    """Whether `file`, which has never been saved, would be listed once it is.

    The walker sees only real files, so it is run on a scratch copy of the rules above this one.
    """
    top = repository(root) or root
    rules = (".gitignore", OWN_IGNORE_FILE, ".git/info/exclude")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        mirror = Path(scratch, top.name)
        try:
            for folder in file.relative_to(top).parents:
                (mirror / folder).mkdir(parents=True, exist_ok=True)
                _mirror_git(top / folder / ".git", mirror / folder / ".git")
                for rule in rules:
                    if (top / folder / rule).is_file():
                        shutil.copyfile(top / folder / rule, mirror / folder / rule)
            (mirror / file.relative_to(top)).touch()
        except OSError:
            return False
        listing = _walk(mirror / root.relative_to(top), ignores_case(root))
        return file.relative_to(root).as_posix() in listing.files


def stamp_of(status: os.stat_result) -> Stamp:
    """Tools can put back the time of writing, and on Windows `st_ctime` is that of creation."""
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _walk(root: Path, any_case: bool) -> Listing:
    above = f"{root.name}/"
    listing, start = Listing(), len(os.path.join(root, ""))  # noqa: PTH118
    for entry in _entries(root, any_case):
        try:
            status = os.lstat(name := str(entry))
        except OSError:
            continue
        path = slashed(name[start:])
        if stat.S_ISDIR(status.st_mode) and not is_junction(status):
            listing.folders.add(entry)
            _check_subfolders(name)
        elif is_secret(above + path):
            listing.secrets.append(path)
        elif stat.S_ISREG(status.st_mode):
            listing.files[path] = stamp_of(status)
    for path in also_ignored(root, listing.folders, listing.files, any_case=any_case):
        del listing.files[path]
    return listing


def _mirror_git(git: Path, copy: Path) -> None:
    if git.is_file():  # a worktree's, which leads to the rules of its repository
        target = os.fsdecode(git.read_bytes().removeprefix(b"gitdir:").strip())
        copy.write_bytes(b"gitdir: %b\n" % os.fsencode(git.parent / target))
    elif git.exists():
        (copy / "info").mkdir(parents=True)


def _check_subfolders(folder: str) -> None:
    """The walker's next steps read the rules of each of these, even of one that is ignored."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                check_rules(entry.path)


def _entries(root: Path, any_case: bool) -> Iterator[Path]:
    """Lazy, so that the caller can check a folder before the walker goes below it."""
    # Outside a repository a .gitignore still counts, but those of enclosing folders do not.
    in_repository = repository(root) is not None
    for folder in (root, *(root.parents if in_repository else ())):
        check_rules(str(folder))
    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=in_repository,
        require_git=in_repository,
        case_insensitive=any_case,
        overrides=[f"!{name}" for name in _NEVER],
    )
    while True:
        try:
            yield from walker
        except (OSError, ValueError):  # a locked folder, or a name that is not Unicode: go on
            continue
        return
