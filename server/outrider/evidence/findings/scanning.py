"""Finding places by their text alone, for the index to judge one by one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from outrider.index.index import Index
from outrider.index.model import Span
from outrider.index.search.roles import is_source
from outrider.workspace.text import Text, Unreadable


def holding(index: Index, name: str, wanted: Callable[[str], bool]) -> Iterator[Text]:
    """The wanted source files in which a name is written. It blocks."""
    for path in index.workspace.paths():
        if is_source(path) and wanted(path):
            with suppress(Unreadable):
                if name in (text := index.workspace.read(path)).content:
                    yield text


def span_of(text: Text, line: int, start: int, end: int) -> Span:
    """From offsets in characters."""
    first, last = (len(text.line(line)[:at].encode(errors="replace")) for at in (start, end))
    return Span(text.path, line, first, last)
