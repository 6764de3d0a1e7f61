"""Ignore rules: those that the walker cannot apply, and which rule it was that hid a file."""

# ruff: noqa: PTH113  (`os.path.isfile` is quicker, and never raises)
from __future__ import annotations

import contextlib
import os
import re
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.workspace.git import git_setting
from outrider.workspace.omissions import Rule
from outrider.workspace.repository import first_line, top_of
from outrider.workspace.spelling import folded, ignores_case
from outrider.workspace.text import MAX_FILE_BYTES, Unreadable, load
from outrider.workspace.tracking import git_files

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

OWN_IGNORE_FILE = ".outriderignore"
NEVER = [".git", ".hg", ".svn", ".jj", "node_modules", "site-packages", ".venv", ".tox"]
NEVER += ["__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".DS_Store"]
"""Names that are left out wherever they are, even if git tracks them."""
_NON_ASCII_RULE = re.compile(r"^(?!#).*[^\x00-\x7f]", re.MULTILINE)
_EXCLUDES_FILE = re.compile(r'(?im)^\s*excludesfile\s*=\s*"?\s*([^\s"\0]+)')


def excluded_by_us(root: Path, file: Path) -> bool:
    """Whether a .outriderignore covers a file that git's rules are not asked about."""
    top = top_of(root) or root
    return any(
        (covers := _rules(name, ignores_case(folder)))
        and covers(file.relative_to(folder).as_posix())
        for folder in file.parents
        if folder.is_relative_to(top) and os.path.isfile(name := folder / OWN_IGNORE_FILE)
    )


def also_ignored(
    root: Path, folders: Iterable[Path], paths: Collection[str], file_name: str, *, any_case: bool
) -> set[str]:
    """The paths covered by our own ignore files, or by .gitignores that the walker misreads.

    Given to the walker, `!name` in our file would bring back what git ignores.
    """
    top, base = top_of(root) or root, f"{root.as_posix().rstrip('/')}/"
    ignored: set[str] = set()
    for folder in (*(at for at in root.parents if at.is_relative_to(top)), *folders):
        name = f"{folder}/{file_name}"
        if os.path.isfile(name) and (covers := _rules(Path(name), any_case)):
            here = f"{folder.as_posix().rstrip('/')}/"
            below = (path for path in paths if (base + path).startswith(here))
            ignored.update(path for path in below if covers((base + path)[len(here) :]))
    return ignored


def global_rule_files() -> list[Path]:
    """The user's own ignore file for every repository, and the files that can name another."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (it never raises)
    config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
    files = [home / ".gitconfig", config / "config"]
    for file in files[:]:
        with contextlib.suppress(OSError):
            named = _EXCLUDES_FILE.findall(file.read_text("utf-8", "replace"))
            files += [Path(name.replace("~", str(home))) for name in named]
    return [*files, config / "ignore"]


def check_rules(folder: str) -> None:
    """The walker would follow a link to a pipe or a device, and read it without end."""
    for name in _opened_by_walker(folder):
        if not os.access(name, os.R_OK):
            continue
        target = Path(name).stat()
        local = target.st_dev == os.lstat(name).st_dev  # the kernel's files claim to be empty
        ends = stat.S_ISREG(target.st_mode) and (local or 0 < target.st_size <= MAX_FILE_BYTES)
        if not (ends or stat.S_ISDIR(target.st_mode) or os.path.realpath(name) == os.devnull):
            raise OutriderError(f"{name} is not an ordinary file, or a link to one. Remove it.")


def _opened_by_walker(folder: str) -> Iterator[str]:
    """Lazy, since a file must be checked before it is read here."""
    yield f"{folder}/.gitignore"
    if not os.access(git := f"{folder}/.git", os.F_OK):
        return
    if os.path.isfile(git):  # it leads to a git folder, which may lead to another
        yield git
        linked = Path(folder, first_line(Path(git)).removeprefix("gitdir: "))
        yield str(linked / "commondir")
        git = str(linked / first_line(linked / "commondir"))
    yield f"{git}/info/exclude"


def _rules(file: Path, any_case: bool) -> Callable[[str], bool] | None:
    """None for a .gitignore that the walker has applied. It reads UTF-8, and folds only ASCII."""
    try:
        text = load(file.name, file)
    except Unreadable:  # it may have been meant to hide anything
        return lambda _: True
    plain = file.name == ".gitignore" and file.read_bytes().replace(b"\r", b"") == text.data
    if plain and not (any_case and _NON_ASCII_RULE.search(text.content)):
        return None
    spec, spell = _compile(text.lines, any_case)[0], folded if any_case else str
    return lambda path: spec.match_file(spell(path))


def _compile(lines: Sequence[str], any_case: bool) -> tuple[GitIgnoreSpec, list[int]]:
    """The patterns of an ignore file, and the one-based line of each."""
    from pathspec import GitIgnoreSpec

    patterns, numbers = [], []
    for number, line in enumerate(lines, 1):
        with contextlib.suppress(ValueError):  # as git does, skip a line that is no pattern
            for pattern in GitIgnoreSpec.from_lines([folded(line) if any_case else line]).patterns:
                patterns.append(pattern)
                numbers.append(number)
    return GitIgnoreSpec(patterns), numbers


class Rules:
    """Finds the rule that hides a path, which the walker does not tell. Reads each file once."""

    def __init__(self, root: Path) -> None:
        self._root, self._any_case = root, ignores_case(root)
        self._top = top_of(root) or root
        self._parsed = cache(self._parse)
        self._sources = cache(self._git_sources)

    def hiding(self, path: str) -> Rule | None:
        """The rule at which a walk to this path would stop. A folder's path ends with a slash."""
        parts = path.rstrip("/").split("/")
        for depth, name in enumerate(parts, 1):
            if is_never(name):
                return Rule(name, "", 0)
            file = self._root.joinpath(*parts[:depth])
            ending = "/" if depth < len(parts) or path.endswith("/") else ""
            ours = [
                (at, at / OWN_IGNORE_FILE) for at in file.parents if at.is_relative_to(self._top)
            ]
            for sources in (*([source] for source in ours), self._sources(file.parent)):
                if rule := self._deciding(sources, file, ending):
                    return rule
        return None

    def _deciding(self, sources: list[tuple[Path, Path]], file: Path, ending: str) -> Rule | None:
        """The first ignore file with a line for this file decides. Each comes with its folder."""
        for folder, source in sources:
            inside = source.is_relative_to(self._root)
            shown = (source.relative_to(self._root) if inside else source).as_posix()
            try:
                parsed = self._parsed(source)
            except Unreadable:  # it hides everything
                return Rule("", shown, 0)
            if parsed:
                lines, spec, numbers = parsed
                name = file.relative_to(folder).as_posix() + ending
                found = spec.check_file(folded(name) if self._any_case else name)
                if found.index is not None:
                    line = numbers[found.index]
                    return Rule(one_line(lines[line - 1]), shown, line) if found.include else None
        return None

    def _git_sources(self, folder: Path) -> list[tuple[Path, Path]]:
        """Git's ignore files for what is in a folder, strongest first."""
        own = (folder, folder / ".gitignore")
        if folder != self._top and not os.path.lexists(folder / ".git"):
            return [own, *self._sources(folder.parent)]
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")
        named = git_setting(folder, "--global", "--path", "--get", "core.excludesFile")
        files = [*git_files(folder)[1:], Path(named[0]) if named else usual]
        return [own, *((folder, file) for file in files)]

    def _parse(self, source: Path) -> tuple[list[str], GitIgnoreSpec, list[int]] | None:
        if not os.path.isfile(source):
            return None
        lines = load(source.name, source).lines
        return lines, *_compile(lines, self._any_case)


def is_never(name: str) -> bool:
    return name in NEVER or name.lower() == ".git"
