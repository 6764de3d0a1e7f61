"""URL patterns in one form, whichever syntax they were written in, and matching URLs to them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

HOLE = "\0"
"""Stands in a text for a part that could not be worked out."""
SEGMENT = "[^/]+"


class Piece(NamedTuple):
    kind: Literal[
        "text",
        "blank",  # a parameter within one segment
        "rest",  # a parameter that takes any number of segments
        "open",  # the pieces up to the matching `close` are optional
        "close",
        "unknown",  # text that could not be worked out
    ]
    text: str = ""
    """The text, or the parameter's name."""
    regex: str = ""
    """What a parameter must match, if it is constrained."""


Pattern = tuple[Piece, ...]
SLASH, OPEN, CLOSE, UNKNOWN = Piece("text", "/"), Piece("open"), Piece("close"), Piece("unknown")
_PLACEHOLDER = re.compile(
    r"\$?\{[^/]{0,200}\}|<[^/<>]*+>|(?<!\[)\[++[^/\[\]]*+\]++|(?<![^/~@.(-]):[A-Za-z_]\w*\??|(?<=/)\*\w*|…"
)
_HOST = re.compile(r"(?:[a-z]+:)?//[^/]*")


def joined(patterns: Iterable[Pattern]) -> Pattern:
    """The patterns in a row. The result starts with a slash, and has no doubled one."""
    found: list[Piece] = []
    for piece in (piece for pattern in patterns for piece in pattern):
        last = found[-1] if found else None
        if last and last.kind == piece.kind == "text":
            found[-1] = Piece("text", re.sub("//+", "/", last.text + piece.text))
        elif last == OPEN and piece.text[:1] == "/" and found[-2:-1] and found[-2].text[-1:] == "/":
            found[-2:] = [Piece("text", found[-2].text[:-1]), OPEN, piece]
        elif not (last == piece == UNKNOWN) and piece != Piece("text"):
            found.append(piece)
    found = [piece for piece in found if piece != Piece("text")]
    if found[:1] == [UNKNOWN] and found[1:] and found[1].kind == "text":
        found[1] = Piece("text", "/" + found[1].text.removeprefix("/"))
    first = next((piece for piece in found if piece != OPEN), None)
    if first == UNKNOWN or (first and first.kind == "text" and first.text.startswith("/")):
        return tuple(found)
    return joined([(SLASH,), tuple(found)])


def spelled(pattern: Pattern) -> str:
    """A pattern as it is shown: `/items/{id}(/page/{page})/{*rest}`."""
    forms = {"text": "{}", "blank": "{{{}}}", "rest": "{{*{}}}", "open": "(", "close": ")"}
    return "".join(forms.get(piece.kind, "…").format(piece.text) for piece in pattern)


def path_of(url: str) -> str:
    """The path of a URL or of a pattern in any syntax, with a `HOLE` for each parameter."""
    path = _PLACEHOLDER.sub(HOLE, url.strip())
    path = re.split(r"[?#]", path[host.end() :] if (host := _HOST.match(path)) else path)[0]
    return re.sub("//+", "/", path if path.startswith(("/", HOLE)) else "/" + path)


def fit(pattern: Pattern, path: str) -> int | None:
    """How well a path from `path_of` matches, or None if it does not.

    0 is exactly, 1 but for a final slash, and 2 or 3 the same if unknown text is guessed at.
    """
    if not _may_fit(pattern, path) or (UNKNOWN in pattern and not has_fixed_text(pattern)):
        return None
    other = path[:-1] if path.endswith("/") else path + "/"
    for guesses in (False, True) if UNKNOWN in pattern else (False,):
        matches = _matcher(pattern, guesses)
        for loose, text in enumerate((path, other)):
            if matches(text.encode(errors="replace")):
                return 2 * guesses + loose
    return None


def has_fixed_text(pattern: Pattern) -> bool:
    """Whether it spells more than slashes, and so does not match nearly everything."""
    return any(piece.kind == "text" and piece.text.strip("/") for piece in pattern)


def vagueness(pattern: Pattern) -> tuple[int, ...]:
    """Sorts the most specific pattern first, by comparing one segment after another."""
    segments: list[set[str]] = [set()]
    for piece in pattern:
        if piece.kind != "text":
            segments[-1].add("constrained" if piece.kind == "blank" and piece.regex else piece.kind)
            continue
        for number, text in enumerate(piece.text.split("/")):
            segments += [set()] * (number > 0)
            segments[-1] |= {"text"} if text else set()
    ranks = {"constrained": 2, "blank": 4, "rest": 6}
    return tuple(
        max((ranks[kind] - ("text" in kinds) for kind in kinds if kind in ranks), default=0)
        for kinds in segments[1:]
    )


def _may_fit(pattern: Pattern, path: str) -> bool:
    """A quick test, which spares compiling most patterns."""
    for piece in pattern:
        if piece == OPEN:
            break
        if piece.kind == "text" and piece.text.rstrip("/") not in path:
            return False
    return True


@lru_cache(maxsize=4096)
def _matcher(pattern: Pattern, guesses: bool) -> Callable[[bytes], Any]:
    """Constraints come from the workspace, so they run in RE2, whose time is linear."""
    import re2

    options = re2.Options()
    options.log_errors, options.never_capture = False, True

    def expression(piece: Piece, *, constrained: bool) -> str:
        match piece.kind:
            case "text":
                return str(re2.escape(piece.text))
            case "blank" | "rest":
                plain = SEGMENT if piece.kind == "blank" else ".*"
                return rf"(?:\x00|{(constrained and piece.regex) or plain})"
            case "unknown":
                return ".*" * guesses
        return "(?:" if piece == OPEN else ")?"

    for constrained in (True, False):
        whole = "".join(expression(piece, constrained=constrained) for piece in pattern)
        try:
            matches: Callable[[bytes], Any] = re2.compile(
                whole.encode(errors="replace"), options
            ).fullmatch
        except re2.error:  # such as a look-ahead
            continue
        return matches
    return lambda _path: None
