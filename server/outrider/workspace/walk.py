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
from typing import TYPE_CHECKING

import rignore

from outrider.base.errors import OutriderError
from outrider.workspace.secrets import is_secret
from outrider.workspace.text import MAX_FILE_BYTES, Unreadable, load

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

OWN_IGNORE_FILE = ".outriderignore"
_NEVER = [".git", ".hg", ".svn", ".jj", "node_modules", "site-packages", ".venv", ".tox"]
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
    """Links are not listed: a target inside the workspace is listed under its own name."""
    entries, above = _entries(root), f"{root.name}/"
    listing, start = Listing(), len(os.path.join(root, ""))  # noqa: PTH118
    for entry in entries:
        try:
            status = os.lstat(name := str(entry))
        except OSError:
            continue
        path = name[start:].replace(os.sep, "/")
        if stat.S_ISDIR(status.st_mode):
            listing.folders.add(entry)
            _check_subfolders(name)
        elif is_secret(above + path):
            listing.secrets.append(path)
        elif stat.S_ISREG(status.st_mode):
            listing.files[path] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
    _narrow(root, listing)
    return listing


def would_list(root: Path, file: Path) -> bool:
    """Whether `file`, which has never been saved, would be listed once it is.

    The walker sees only real files, so it is run on a scratch copy of the rules above this one.
    """
    top = _repository(root) or root
    rules = (".gitignore", OWN_IGNORE_FILE, ".git/info/exclude")
    with tempfile.TemporaryDirectory() as scratch:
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
        return file.relative_to(root).as_posix() in walk(mirror / root.relative_to(top)).files


def _mirror_git(git: Path, copy: Path) -> None:
    if git.is_file():  # a worktree's, which leads to the rules of its repository
        target = os.fsdecode(git.read_bytes().removeprefix(b"gitdir:").strip())
        copy.write_bytes(b"gitdir: %b\n" % os.fsencode(git.parent / target))
    elif git.exists():
        (copy / "info").mkdir(parents=True)


def _repository(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def excluded_by_us(root: Path, file: Path) -> bool:
    """Whether a .outriderignore covers a file that git's rules are not asked about."""
    top = _repository(root) or root
    return any(
        (rules := _rules(str(folder / OWN_IGNORE_FILE)))
        and rules.match_file(file.relative_to(folder))
        for folder in file.parents
        if folder.is_relative_to(top)
    )


def _narrow(root: Path, listing: Listing) -> None:
    """Apply our own ignore files, and any .gitignore that is not the plain UTF-8 the walker needs.

    Given to the walker, `!name` in our file would bring back what git ignores.
    """
    top = _repository(root) or root
    above = [folder for folder in root.parents if folder.is_relative_to(top)]
    for folder in (*above, *listing.folders):
        for name in (OWN_IGNORE_FILE, ".gitignore"):
            if not (rules := _rules(f"{folder}{os.sep}{name}")):
                continue
            here, base = (f"{at.as_posix().rstrip('/')}/" for at in (folder, root))
            for path in list(listing.files):
                if (base + path).startswith(here) and rules.match_file((base + path)[len(here) :]):
                    del listing.files[path]


def _rules(name: str) -> GitIgnoreSpec | None:
    if not os.path.isfile(name):  # noqa: PTH113 (called for every folder)
        return None
    try:
        text = load(name, Path(name))
    except Unreadable:  # it may have been meant to hide anything
        return _compile(["*"])
    if name.endswith(".gitignore") and Path(name).read_bytes().replace(b"\r", b"") == text.data:
        return None
    return _compile(text.lines)


def _compile(lines: list[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        with contextlib.suppress(ValueError):  # as git does, skip a line that is no pattern
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)


def _check_subfolders(folder: str) -> None:
    """The walker's next steps read the rules of each of these, even of one that is ignored."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                _check_rules(entry.path)


def _check_rules(folder: str) -> None:
    """The walker would follow a link to a pipe or a device, and read it without end."""
    for name in (f"{folder}/.gitignore", f"{folder}/.git/info/exclude"):
        if not os.access(name, os.R_OK):
            continue
        target = Path(name).stat()
        local = target.st_dev == os.lstat(name).st_dev  # the kernel's files claim to be empty
        ends = stat.S_ISREG(target.st_mode) and (local or 0 < target.st_size <= MAX_FILE_BYTES)
        if not (ends or stat.S_ISDIR(target.st_mode) or os.path.realpath(name) == os.devnull):
            raise OutriderError(f"{name} is not an ordinary file, or a link to one. Remove it.")


def _entries(root: Path) -> Iterator[Path]:
    """Lazy, so that the caller can check a folder before the walker goes below it."""
    # Outside a repository a .gitignore still counts, but those of enclosing folders do not.
    in_repository = _repository(root) is not None
    for folder in (root, *(root.parents if in_repository else ())):
        _check_rules(str(folder))
    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=in_repository,
        require_git=in_repository,
        overrides=[f"!{name}" for name in _NEVER],
    )
    while True:
        try:
            yield from walker
        except (OSError, ValueError):  # a locked folder, or a name that is not Unicode: go on
            continue
        return
