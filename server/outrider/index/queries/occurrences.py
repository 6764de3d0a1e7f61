"""Finds a name in a file's text, and tells comments and strings from code without parsing."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from posixpath import splitext
from typing import NamedTuple

from outrider.index.languages import BY_NAME, language_in
from outrider.index.languages.embedded import Host, host_of
from outrider.index.languages.embedded.projection import Lines
from outrider.index.languages.interpreters import may_be_script
from outrider.index.model import MentionKind, Span, Use
from outrider.index.search import roles
from outrider.index.storage.reading import is_escaped, unescaped
from outrider.workspace.text import Text

_CALL = re.compile(r"(?:<[^()\n]{0,200}>)?[ \t]*\(")
_IMPORT = re.compile(r"\s*(?:import|from|use|using|require)\b")

_SLASHES = r"(?<![:\\])//.*|/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<!\S)#(?![\[{]).*"
_DASHES = r"--\[\[(?s:.*?)(?:\]\]|\Z)|--.*"
_ONE_LINE = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_BACKTICKS = r"`(?:\\(?s:.)|[^`\\])*+`"
_SYNTAX = {
    "py pyi pyx pxd ex exs jl r": (_HASH, f"{_TRIPLE}|{_ONE_LINE}"),
    "rb rake ru gemspec sh bash zsh pl pm ps1 ": (_HASH, _ONE_LINE),  # the last has no suffix
    "js jsx mjs cjs ts tsx mts cts go": (_SLASHES, f"{_BACKTICKS}|{_ONE_LINE}"),
    "rs": (_SLASHES, r""""(?:\\(?s:.)|[^"\\])*+"|'\\?.'"""),
    "php": (f"{_SLASHES}|{_HASH}", _ONE_LINE),
    "lua hs": (_DASHES, _ONE_LINE),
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
    if is_escaped(text.path):
        content = unescaped(text.data).decode()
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
        if self._embedded:
            return self._embedded.kind(at.span)
        if self._literal is None or self._literal.end() <= at.offset:
            self._literal = next((one for one in self._literals if one.end() > at.offset), None)
        if self._literal is None or self._literal.start() > at.offset:
            return "code"
        return "comment" if self._literal.lastgroup else "string"

    @cached_property
    def _embedded(self) -> _Embedded | None:
        host = host_of(self._text.path)
        return _Embedded(host, self._text) if host else None

    @cached_property
    def _kind_of_file(self) -> MentionKind:
        path = self._text.path
        if host_of(path):
            return "code"
        if roles.is_template(path):
            return "template"
        if path.endswith(".sql"):  # its names are those of tables, and it calls no code
            return "config"
        if roles.is_source(path) or (may_be_script(path) and self._text.content.startswith("#!")):
            return "code"
        return (
            "document" if roles.is_document(path) else "data" if roles.is_data(path) else "config"
        )

    @cached_property
    def _literals(self) -> Iterator[re.Match[str]]:
        suffix = splitext(self._text.path)[1][1:].lower()
        if not suffix and (script := language_in(self._text.path, self._text.content)):
            suffix = script.suffixes[0][1:]
        return _literal(suffix).finditer(self._text.content)


class _Embedded:
    """The surroundings in a file that holds code of another language."""

    def __init__(self, host: Host, text: Text) -> None:
        self._projection = projection = host.project(text.data)
        self._lines, language = Lines(projection.text), BY_NAME.get(projection.language)
        suffix = language.suffixes[0][1:] if language else "r"  # a kernel for R or Julia
        self._literals = list(_literal(suffix).finditer(projection.code))

    def kind(self, span: Span) -> MentionKind:
        offset = self._lines.offset(span.line, span.column)
        if (at := self._projection.in_code(offset)) is None:
            return self._projection.kind_outside(offset)
        number = bisect_right(self._literals, at, key=lambda found: found.start()) - 1
        if number < 0 or self._literals[number].end() <= at:
            return "code"
        return "comment" if self._literals[number].lastgroup else "string"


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
