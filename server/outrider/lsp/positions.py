"""URIs and position encodings. No other module knows how the client counts columns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.requests import Cursor
from outrider.index.model import Span
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def file_of(uri: str) -> Path | None:
    """Takes a drive as `C:` or `c%3A`, and a network share as the URI's host."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    # pygls's `to_fs_path` would change the drive's case, and take localhost for a share.
    share = "" if parts.netloc in ("", "localhost") else f"//{parts.netloc}"
    name = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(share + parts.path))
    is_file = parts.scheme == "file" and "\0" not in name and Path(name).is_absolute()
    return Path(name) if is_file else None


def required_file(uri: str) -> Path:
    if (file := file_of(uri)) is None:
        raise OutriderError(f"{one_line(uri)} is not a file: URI. Save the document as a file.")
    return file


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
        read = cache(workspace.read)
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
            found.append(lsp.Location(workspace.uri(span.path), place))
        return found
