"""The citation check: was the author shown the lines that it cites?"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from markdown_it.token import Token

from outrider.base.citation import Citation, Search
from outrider.base.printable import one_line, printable
from outrider.citations import inert
from outrider.citations.fingerprint import fingerprint
from outrider.citations.labels import (
    Label,
    awaits_path,
    labels,
    last_file,
    starts_with_lines,
    with_bare_lines,
)
from outrider.citations.shown import Shown
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

NOT_READ, NOT_SEARCHED = " (not read)", " (not searched)"
_SEARCH = re.compile(r"grep /(.+)/ in (.+?)(?:: *\d+(?: \w+)*)?")
_Finder = Callable[[str, Callable[[str], bool]], Iterable[Label]]
EXCERPT_LINES = 12
_LEAST_PORT = 3_000
"""Servers in development listen from here up, and few files are as long."""


@dataclass(frozen=True)
class Checked:
    """Inert Markdown. Each citation is a code span of its label, then `NOT_READ` if it was not."""

    markdown: str
    citations: list[Citation]
    searches: list[Search]


def check(markdown: str, shown: Shown, workspace: Workspace, *, by_model: bool = True) -> Checked:
    """Only a model cites by lines alone. The index's own "line 7" says where something was."""
    checker = _Checker(shown, workspace, with_bare_lines if by_model else labels)
    tokens = inert.parse(markdown)
    for token in tokens:
        if token.type in ("fence", "code_block"):
            token.content = checker.block(token.content)
        elif token.children:
            token.children = checker.inline(token.children)
    return Checked(
        inert.render(tokens), list(checker.citations.values()), list(checker.searches.values())
    )


class Citing(Protocol):
    @property
    def citations(self) -> list[Citation]: ...
    @property
    def searches(self) -> list[Search]: ...


def is_grounded(report: Citing) -> bool:
    """Whether it cites anything that its author really read or searched."""
    read = any(citation.verified for citation in report.citations)
    return read or any(search.count is not None for search in report.searches)


def pass_on(report: Citing, child: Shown, parent: Shown) -> None:
    """Let a parent cite what its child both read and cited, and no more."""
    parent.searches |= {
        (s.pattern, s.scope): s.count for s in report.searches if s.count is not None
    }
    for citation in report.citations:
        if text := child.text_of(citation.path, citation.line, citation.end_line):
            parent.lines(text, citation.line, citation.end_line)


class _Checker:
    def __init__(self, shown: Shown, workspace: Workspace, find: _Finder) -> None:
        self.shown, self.workspace, self.find = shown, workspace, find
        self.endings = _by_ending(shown.paths)
        self.latest = shown.paths[0] if len(shown.paths) == 1 else ""
        """The file that was named last, which lines with no path are taken to be in."""
        self.citations: dict[str, Citation] = {}
        self.packages: set[str] = set()
        self.searches: dict[str, Search] = {}

    def block(self, content: str) -> str:
        return "".join(
            piece if isinstance(piece, str) else piece.label + ("" if piece.verified else NOT_READ)
            for piece in self._pieces(content, may_quote=True)
        )

    def inline(self, tokens: list[Token]) -> list[Token]:
        checked: list[Token] = []
        after_citation = False
        for token in _joined(tokens, self._is_path):
            if token.type not in ("text", "code_inline"):
                checked.append(token)
                after_citation = False
                continue
            in_code = token.type == "code_inline"
            if in_code and (cited := _SEARCH.fullmatch(token.content)):
                checked += self._search(cited[1], cited[2])
                after_citation = True
                continue
            content = token.content
            if after_citation:
                content = content.removeprefix(NOT_READ).removeprefix(NOT_SEARCHED)
            pieces = list(self._pieces(content, may_quote=in_code))
            for piece in pieces:
                if isinstance(piece, Citation):
                    checked.append(inert.code_token(piece.label))
                    checked += [] if piece.verified else [inert.text_token(NOT_READ)]
                    package = self.workspace.package(piece.path) if piece.verified else None
                    if package and package not in self.packages:
                        self.packages.add(package)
                        checked.append(inert.text_token(f" (in {one_line(package)})"))
                elif in_code and pieces == [content]:
                    checked.append(token)
                else:
                    checked.append(inert.text_token(piece))
            after_citation = bool(pieces) and isinstance(pieces[-1], Citation)
        return checked

    def _search(self, pattern: str, scope: str) -> list[Token]:
        """The count is the server's, whatever the author wrote."""
        search = Search(
            pattern=pattern, scope=scope, count=self.shown.searches.get((pattern, scope))
        )
        self.searches[search.label] = search
        mark = [inert.text_token(NOT_SEARCHED)] if search.count is None else []
        return [inert.code_token(search.label), *mark]

    def _pieces(self, text: str, *, may_quote: bool) -> Iterator[str | Citation]:
        done = 0
        for label in self.find(text, self._is_path):
            words = text[label.start : label.end]
            if may_quote and words != text and (not label.name or self.shown.holds(words)):
                continue
            self._note_files(text[done : label.start])
            if not label.name and self._is_port(words):
                continue
            named = self._path(label.name) if label.name else self.latest
            path = self.latest = self._by_lines(named, label.ranges)
            yield from filter(None, [text[done : label.start]])
            ranges = [part for lines in label.ranges for part in self._narrowed(path, *lines)]
            for number, (first, last) in enumerate(ranges if path else []):
                yield from [", "] * bool(number)
                yield self._cite(path, first, last)
            if not path:
                yield words + NOT_READ
            # A mark that the author copied or made up gives way to this check's own.
            done = label.end + (len(NOT_READ) if text.startswith(NOT_READ, label.end) else 0)
        if done < len(text):
            self._note_files(text[done:])
            yield text[done:]

    def _is_path(self, name: str) -> bool:
        return name in self.endings or name in self.workspace

    def _is_port(self, words: str) -> bool:
        """Whether words such as `:8080` are an address: the code says so, or no line does."""
        if not re.fullmatch(r":\d+", words):
            return False
        line = int(words[1:])
        is_shown = self.shown.text_of(self._by_lines(self.latest, [(line, line)]), line, line)
        return not is_shown and (line >= _LEAST_PORT or self.shown.holds(words))

    def _note_files(self, words: str) -> None:
        """A file that is named without lines is still the one that later bare lines are in."""
        if name := last_file(words, self._is_path):
            self.latest = self._path(name)

    def _narrowed(self, path: str, first: int, last: int) -> list[tuple[int, int]]:
        """A range, or if its middle was left out of what was shown, the parts that were."""
        is_whole = self.shown.text_of(path, first, last)
        return ([] if is_whole else self.shown.stretches(path, first, last)) or [(first, last)]

    def _cite(self, path: str, first: int, last: int) -> Citation:
        citation = Citation(path=path, line=first, end_line=last, verified=False)
        if path in self.workspace and (text := self.shown.text_of(path, first, last)):
            lines = self.shown.lines(text, first, min(last, first + EXCERPT_LINES - 1))
            citation.verified, citation.fingerprint = True, fingerprint(text, first, last)
            citation.uri = self.workspace.uri(path)
            citation.excerpt = printable("\n".join(lines))
        return self.citations.setdefault(citation.label, citation)

    def _path(self, name: str) -> str:
        """The path meant. An ending counts when it fits one shown file and is no other's path."""
        if name in self.endings.get(name, ()):
            return name
        name = re.sub(r"^.*(?:\.{3}|…)/", "/", re.sub(r"\\+", "/", name))
        with contextlib.suppress(Unreadable):
            name = self.workspace.find(name)
        fitting = self.endings.get(name.removeprefix("/"), [])
        return fitting[0] if len(fitting) == 1 and name not in self.workspace else name

    def _by_lines(self, name: str, ranges: list[tuple[int, int]]) -> str:
        """Of the files that share an ending, the only one that was shown at the cited lines."""
        sharing = [] if name in self.workspace else self.endings.get(name.removeprefix("/"), [])
        shown = [at for at in sharing if any(self.shown.stretches(at, *lines) for lines in ranges)]
        return shown[0] if len(shown) == 1 else name


def _by_ending(paths: list[str]) -> dict[str, list[str]]:
    """Paths under each of their endings, but for one that could be a plain word."""
    endings: dict[str, list[str]] = {}
    for path in paths:
        parts = path.split("/")
        for ending in ("/".join(parts[at:]) for at in range(len(parts))):
            if ending == path or not ending.islower() or not ending.isalpha():
                endings.setdefault(ending, []).append(path)
    return endings


def _joined(tokens: list[Token], is_path: Callable[[str], bool]) -> list[Token]:
    """Neighbouring texts as one, and a path joined to lines from which markup parted it."""
    joined: list[Token] = []
    for token in tokens:
        marks = [before.markup for before in joined[-3:]]
        if token.type == "text" and token.content.startswith(".py") and marks == ["__", "", "__"]:
            token.content = f"__{joined[-2].content}__{token.content}"  # as in pkg/__init__.py
            del joined[-3:]
        elif token.type == "text" and joined and starts_with_lines(token.content):
            size = 3 if marks == ["**", "", "**"] else int(joined[-1].type == "code_inline")
            name = "".join(before.content for before in joined[len(joined) - size :])
            first = next(labels(name + token.content, is_path), None)
            if size and first and first.name == name:
                token.content = name + token.content
                del joined[-size:]
        elif token.type == "code_inline" and joined and awaits_path(joined[-1].content):
            token = inert.text_token(token.content) if is_path(token.content) else token
        if token.type == "text" and joined and joined[-1].type == "text":
            joined[-1].content += token.content
        else:
            joined.append(token)
    return joined
