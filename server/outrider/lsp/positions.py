"""Position encodings. No other module knows how the client counts columns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.requests import Cursor
from outrider.base.uris import required_file
from outrider.index.model import Span
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Positions:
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
        read, uri = cache(workspace.read), cache(workspace.uri)
        found = []
        for span in spans:
            try:
                line = read(span.path).line(span.line)
            except Unreadable:  # it went after the index answered; any column will do
                line = ""
            data = line.encode(errors="replace")
            start, end = (
                len(data[:at].decode(errors="ignore")) for at in (span.column, span.end_column)
            )
            place = self.range(span.line - 1, line, start, end)
            found.append(lsp.Location(uri(span.path), place))
        return found
