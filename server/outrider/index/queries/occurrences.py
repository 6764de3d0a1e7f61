"""Finds a name in a file's text, and tells comments and strings from code without parsing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import splitext
from typing import NamedTuple

from outrider.index.model import MentionKind, Span, Use
from outrider.index.search import roles
from outrider.workspace.text import Text

_CALL = re.compile(r"(?:<[^()\n]{0,200}>)?[ \t]*\(")
_IMPORT = re.compile(r"\s*(?:import|from|use|using|require)\b")

_SLASHES = r"(?<![:\\])//.*|/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<!\S)#(?![\[{]).*"
_DASHES = r"--\[\[(?s:.*?)(?:\]\]|\Z)|--.*"
_MARKUP = r"<!--(?s:.*?)(?:-->|\Z)"
_ONE_LINE = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_BACKTICKS = r"`(?:\\(?s:.)|[^`\\])*+`"
_NEVER = r"(?!)"
_SYNTAX = {
    "py pyi pyx pxd ex exs jl r": (_HASH, f"{_TRIPLE}|{_ONE_LINE}"),
    "rb rake ru gemspec sh bash zsh pl pm ps1 ": (_HASH, _ONE_LINE),  # the last has no suffix
    "js jsx mjs cjs ts tsx mts cts go": (_SLASHES, f"{_BACKTICKS}|{_ONE_LINE}"),
    "rs": (_SLASHES, r""""(?:\\(?s:.)|[^"\\])*+"|'\\?.'"""),
    "php": (f"{_SLASHES}|{_HASH}", _ONE_LINE),
    "lua hs": (_DASHES, _ONE_LINE),
    # In a component's markup, what is quoted is often code: `@click="save"`.
    "vue svelte astro": (f"{_SLASHES}|{_MARKUP}", _NEVER),
}
"""The patterns of comments and of strings, by suffixes. Other languages are taken to be like C."""
_LIKE_C = _SLASHES, f"{_TRIPLE}|{_ONE_LINE}"


class Occurrence(NamedTuple):
    """A name where it is written as a whole word."""

    span: Span
    offset: int
    """In characters, from the start of the text."""
    use: Use
    """A guess from the text around it."""

    @property
    def is_called(self) -> bool:
        return self.use == "called"


def occurrences(text: Text, name: str, *, only_calls: bool = False) -> Iterator[list[Occurrence]]:
    """The occurrences on each line that `grep -wF` would print."""
    content, size = text.content, len(name.encode(errors="replace"))
    found: list[Occurrence] = []
    line, column, previous, is_import = 1, 0, 0, False
    for match in _word(name, _CALL.pattern if only_calls else "").finditer(content):
        start = match.start()
        if (breaks := content.count("\n", previous, start)) or not found:
            if found:
                yield found
            found, line, column = [], line + breaks, 0
            previous = content.rfind("\n", 0, start) + 1
            is_import = bool(_IMPORT.match(content, previous, start))
        column += len(content[previous:start].encode(errors="replace"))
        previous = start
        is_called = _CALL.match(content, match.end())
        use: Use = "called" if is_called else "imported" if is_import else "read"
        found.append(Occurrence(Span(text.path, line, column, column + size), start, use))
    if found:
        yield found


class Surroundings:
    """Tells what kind of text an occurrence is in. An odd literal can mislead it."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._literal: re.Match[str] | None = None

    def kind(self, at: Occurrence) -> MentionKind:
        """Reads only as far as the occurrence, so none may come before an earlier one."""
        if self._kind_of_file != "code":
            return self._kind_of_file
        if self._literal is None or self._literal.end() <= at.offset:
            self._literal = next((one for one in self._literals if one.end() > at.offset), None)
        if self._literal is None or self._literal.start() > at.offset:
            return "code"
        return "comment" if self._literal.lastgroup else "string"

    @cached_property
    def _kind_of_file(self) -> MentionKind:
        path = self._text.path
        if roles.is_template(path):
            return "template"
        if path.endswith(".sql"):  # its names are those of tables, and it calls no code
            return "config"
        if roles.is_source(path) or (roles.is_code(path) and self._text.content.startswith("#!")):
            return "code"
        return (
            "document" if roles.is_document(path) else "data" if roles.is_data(path) else "config"
        )

    @cached_property
    def _literals(self) -> Iterator[re.Match[str]]:
        suffix = splitext(self._text.path)[1][1:].lower()
        return _literal(suffix).finditer(self._text.content)


@cache
def _literal(suffix: str) -> re.Pattern[str]:
    known = (syntax for suffixes, syntax in _SYNTAX.items() if suffix in suffixes.split(" "))
    comment, string = next(known, _LIKE_C)
    # Saying what a literal can start with lets `re` pass over other text several times faster.
    return re.compile(f"(?=[-#/<\"'`])(?:(?P<comment>{comment})|{string})")


def _word(name: str, before: str) -> re.Pattern[str]:
    """Starts with the name itself, which `re` can search for quickly."""
    escaped = re.escape(name)
    return re.compile(rf"{escaped}(?<!\w{escaped})(?!\w)(?={before})")
