"""Position encodings. No other module knows how the client counts columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.requests import Cursor
from outrider.base.uris import required_file
from outrider.index.model import Span
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions(NamedTuple):
    """Methods that take the workspace read files, so they block."""

    encoding: str = "utf-16"

    def width(self, text: str) -> int:
        codec, size = _UNITS[self.encoding]
        return len(text.encode(codec, "replace")) // size

    def before(self, line: str, character: int) -> str:
        """The part of a line before a client's column."""
        codec, size = _UNITS[self.encoding]
        return line.encode(codec, "replace")[: character * size].decode(codec, "ignore")

    def range(self, row: int, line: str, start: int, end: int) -> lsp.Range:
        """`row` counts from zero, and `start` and `end` are characters in `line`."""
        first, last = (lsp.Position(row, self.width(line[:at])) for at in (start, end))
        return lsp.Range(first, last)

    def cursor(self, workspace: Workspace, uri: str, row: int, character: int) -> Cursor:
        file = required_file(uri)
        text = workspace.read(workspace.find(str(file)))
        if row > len(text.lines):
            raise OutriderError(f"{text.path} has no line {row + 1}: it ends at {len(text.lines)}.")
        return Cursor(file, row + 1, len(self.before(text.line(row + 1), character).encode()))

    def locations(self, workspace: Workspace, spans: Iterable[Span]) -> list[lsp.Location]:
        spans = list(spans)
        by_path: defaultdict[str, list[Span]] = defaultdict(list)
        for span in spans:
            by_path[span.path].append(span)
        found: dict[Span, lsp.Location] = {}
        for path, own in by_path.items():
            uri, ranges = workspace.uri(path), self._ranges(workspace, path, own)
            found |= {span: lsp.Location(uri, at) for span, at in zip(own, ranges, strict=True)}
        return [found[span] for span in spans]

    def _ranges(self, workspace: Workspace, path: str, spans: list[Span]) -> Iterator[lsp.Range]:
        content = ""  # if the file went after the index answered, any column will do
        with suppress(Unreadable):
            content = workspace.read(path).content
        lines = content.split("\n", max(span.line for span in spans))  # the rest may be long
        for span in spans:
            data = "".join(lines[span.line - 1 : span.line]).encode(errors="replace")
            before = (data[:at].decode(errors="ignore") for at in (span.column, span.end_column))
            yield lsp.Range(*(lsp.Position(span.line - 1, self.width(text)) for text in before))
