"""Glob and grep over the workspace. Both run on RE2, so no pattern can hang the server."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import re2

from outrider.base.errors import OutriderError
from outrider.workspace.files import Workspace
from outrider.workspace.spelling import lies_in, slashed
from outrider.workspace.text import Unreadable

MAX_PATTERN_CHARACTERS = 1_000
MAX_DEPENDENCY_FILES = 5_000
_GLOB_PART = re.compile(r"\*\*/|\*\*|\[!?[^\[\]/]+\]|.", re.DOTALL)
_GLOB_SIGNS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")"}


def glob(workspace: Workspace, pattern: str) -> list[str]:
    """The paths that a pattern matches. A folder stands for all that it holds.

    With no slash it matches at any depth. So does one that names nothing at the root, unless it
    is absolute or starts with a dot and a slash.
    """
    pattern = slashed(_unescaped(pattern))
    is_rooted = bool(Path(pattern).anchor) or pattern.startswith(("./", ".."))
    pattern = pattern.removeprefix("./").rstrip("/")
    if Path(pattern).anchor or pattern.startswith(".."):
        pattern = workspace.find(pattern)
    if (found := _in_dependency(workspace, pattern)) is not None:
        return found
    if pattern in ("", "."):
        return workspace.paths()
    pattern = _composed(pattern)
    paths = workspace.paths()
    translated = _translate(pattern, paths)

    def below(folders: str) -> list[str]:
        matcher = _compile(pattern, f"{folders}(?:{translated}|{re2.escape(pattern)})(?:/.*)?")
        return [at for at in paths if matcher.fullmatch(_composed(at).encode(errors="replace"))]

    if is_rooted:
        return below("")
    if "/" in pattern and ((at_root := below("")) or workspace.why_unread(pattern)):
        return at_root
    return below(_GLOB_SIGNS["**/"])


def may_cover(pattern: str, paths: list[str]) -> list[str]:
    """Those of some unread files that a glob matches, and the folders in which it may match."""
    parts = slashed(_unescaped(pattern)).removeprefix("./").rstrip("/").split("/")
    fixed = "/".join(takewhile(_is_fixed, parts))
    inside = [path for path in paths if fixed in ("", ".") or lies_in(path, fixed)]
    if all(map(_is_fixed, parts)):
        return inside
    matcher = _compile(pattern, f"(?:.*/)?(?:{_translate('/'.join(parts), paths)})(?:/.*)?|.*/")
    return [path for path in inside if matcher.fullmatch(path.encode(errors="replace"))]


def grep(
    workspace: Workspace, pattern: str, paths: Iterable[str], *, ignore_case: bool
) -> Iterator[tuple[str, list[int]]]:
    """Each readable path that matches, with the lines on which its matches start."""
    matcher = _compile(pattern, f"(?m{'i' if ignore_case else ''}){pattern}")
    for path in paths:
        try:
            text = workspace.read(path)
        except Unreadable:
            continue
        data, numbers, line, at = text.data, [], 1, 0
        while at < len(data) and (match := matcher.search(data, at)):
            line += data.count(b"\n", at, match.start())
            if line <= len(text.lines):
                numbers.append(line)
            at, line = data.find(b"\n", match.start()) + 1 or len(data), line + 1
        if numbers:
            yield path, numbers


def _in_dependency(workspace: Workspace, pattern: str) -> list[str] | None:
    """Dependencies are searched only when a pattern starts with a folder or file in one."""
    if workspace.installed is None:
        return None
    parts = pattern.split("/")
    fixed = list(takewhile(_is_fixed, parts))
    try:
        top = workspace.find("/".join(fixed))
    except Unreadable:
        return None
    if not workspace.installed.covers(start := workspace.file(top)):
        return None
    below = (Path(folder, name) for folder, _, names in os.walk(start) for name in names)
    files = list(islice(below, MAX_DEPENDENCY_FILES + 1)) or [start]
    if len(files) > MAX_DEPENDENCY_FILES:
        raise OutriderError(f"{top} holds over {MAX_DEPENDENCY_FILES:,} files. Name one package.")
    matcher = _compile(pattern, _translate("/".join(parts[len(fixed) :]) or "**"))
    paths = (
        workspace.path(file)
        for file in files
        if matcher.fullmatch(os.fsencode(file.relative_to(start).as_posix()))
    )
    return sorted(
        {path for path in paths if path and "__pycache__" not in path and path in workspace}
    )


def _is_fixed(part: str) -> bool:
    return not set(part) & set("*?[{")


def _composed(name: str) -> str:
    """A name made on macOS may hold `é` as two characters, and nobody types it so."""
    return unicodedata.normalize("NFC", name)


def _unescaped(pattern: str) -> str:
    """Takes the escapes off a pair of brackets. A lone backslash before one parts two folders."""
    pattern = re.sub(r"\\\(([^/\\]*)\\\)", r"(\1)", pattern)
    if "\\]" in pattern:
        return re.sub(r"\\([\[\].])", r"\1", pattern)
    return re.sub(r"\[([\[\]])\]", r"\1", pattern) if "[[]" in pattern else pattern


def _translate(pattern: str, paths: Sequence[str] = ()) -> str:
    """A glob as a regular expression. Brackets that some path holds, as `[id]`, are a name."""
    parts, braces = [], 0
    for part in _GLOB_PART.findall(pattern):
        braces += (part == "{") - (part == "}")
        if part in _GLOB_SIGNS:
            parts.append(_GLOB_SIGNS[part])
        elif len(part) > 1 and not any(part in path for path in paths):
            parts.append(part.replace("[!", "[^", 1))
        else:
            parts.append("|" if part == "," and braces else re2.escape(part))
    return "".join(parts)


def _compile(pattern: str, expression: str) -> Any:
    if len(pattern) > MAX_PATTERN_CHARACTERS:
        raise OutriderError(f"A pattern may have {MAX_PATTERN_CHARACTERS:,} characters at most.")
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return re2.compile(expression.encode(errors="replace"), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace").partition(":")[0]
        raise OutriderError(
            f"Bad pattern {pattern!r}: {reason}. Escape special characters with a backslash. "
            "Look-around and back-references are not available."
        ) from None
