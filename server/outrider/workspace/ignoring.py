"""Ignore files: those that the walker cannot be given, and those that it must not open."""

# ruff: noqa: PTH113  (`os.path.isfile` is quicker, and never raises)
from __future__ import annotations

import contextlib
import os
import re
import stat
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.base.errors import OutriderError
from outrider.workspace.spelling import folded, ignores_case
from outrider.workspace.text import MAX_FILE_BYTES, Unreadable, load

if TYPE_CHECKING:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

OWN_IGNORE_FILE = ".outriderignore"
_NON_ASCII_RULE = re.compile(r"^(?!#).*[^\x00-\x7f]", re.MULTILINE)


def repository(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def excluded_by_us(root: Path, file: Path) -> bool:
    """Whether a .outriderignore covers a file that git's rules are not asked about."""
    top = repository(root) or root
    return any(
        (covers := _rules(name, ignores_case(folder)))
        and covers(file.relative_to(folder).as_posix())
        for folder in file.parents
        if folder.is_relative_to(top) and os.path.isfile(name := folder / OWN_IGNORE_FILE)
    )


def also_ignored(
    root: Path, folders: Iterable[Path], paths: Collection[str], *, any_case: bool
) -> set[str]:
    """By our own ignore files, and by any .gitignore that the walker cannot apply in full.

    Given to the walker, `!name` in our file would bring back what git ignores.
    """
    top, base = repository(root) or root, f"{root.as_posix().rstrip('/')}/"
    ignored: set[str] = set()
    for folder in (*(at for at in root.parents if at.is_relative_to(top)), *folders):
        for name in (f"{folder}/{OWN_IGNORE_FILE}", f"{folder}/.gitignore"):
            if os.path.isfile(name) and (covers := _rules(Path(name), any_case)):
                here = f"{folder.as_posix().rstrip('/')}/"
                below = (path for path in paths if (base + path).startswith(here))
                ignored.update(path for path in below if covers((base + path)[len(here) :]))
    return ignored


def check_rules(folder: str) -> None:
    """The walker would follow a link to a pipe or a device, and read it without end."""
    for name in (f"{folder}/.gitignore", f"{folder}/.git/info/exclude"):
        if not os.access(name, os.R_OK):
            continue
        target = Path(name).stat()
        local = target.st_dev == os.lstat(name).st_dev  # the kernel's files claim to be empty
        ends = stat.S_ISREG(target.st_mode) and (local or 0 < target.st_size <= MAX_FILE_BYTES)
        if not (ends or stat.S_ISDIR(target.st_mode) or os.path.realpath(name) == os.devnull):
            raise OutriderError(f"{name} is not an ordinary file, or a link to one. Remove it.")


def _rules(file: Path, any_case: bool) -> Callable[[str], bool] | None:
    """None for a .gitignore that the walker has applied. It reads UTF-8, and folds only ASCII."""
    try:
        text = load(file.name, file)
    except Unreadable:  # it may have been meant to hide anything
        return lambda _: True
    plain = file.name == ".gitignore" and file.read_bytes().replace(b"\r", b"") == text.data
    if plain and not (any_case and _NON_ASCII_RULE.search(text.content)):
        return None
    from pathspec import GitIgnoreSpec

    spell = folded if any_case else str
    patterns: list[GitIgnoreSpecPattern] = []
    for line in text.lines:
        with contextlib.suppress(ValueError):  # as git does, skip a line that is no pattern
            patterns += GitIgnoreSpec.from_lines([spell(line)]).patterns
    rules = GitIgnoreSpec(patterns)
    return lambda path: rules.match_file(spell(path))
