"""Finding places by their text alone, and going between characters and the index's columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from outrider.index.index import Index
from outrider.index.model import Span
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable

SCANNED = 400
"""Characters of a line that are matched. Minified lines would take long, and say little."""
STRING = re.compile(r"""(?<!\w\w\w)(["'`])((?:\\.|(?!\1).)*+)\1""")


def readable(workspace: Workspace, paths: Iterable[str]) -> Iterator[Text]:
    """Blocks."""
    for path in paths:
        with suppress(Unreadable):
            yield workspace.read(path)


async def holding(index: Index, name: str, wanted: Callable[[str], bool]) -> Iterator[Text]:
    """The wanted files in which a name is written as a word. Going through them blocks."""
    texts = readable(index.workspace, filter(wanted, await index.may_hold(name)))
    return (text for text in texts if name in text.content)


def span_of(text: Text, line: int, start: int, end: int) -> Span:
    """From offsets in characters."""
    first, last = (len(text.line(line)[:at].encode(errors="replace")) for at in (start, end))
    return Span(text.path, line, first, last)


def around(text: Text, span: Span) -> tuple[str, str]:
    """The line before a name and after it, without the far parts of a very long one."""
    line = text.line(span.line).encode(errors="replace")
    before, after = line[: span.column][-200:], line[span.end_column :][:SCANNED]
    return before.decode(errors="ignore"), after.decode(errors="ignore")


def matching(text: Text, pattern: str) -> list[int]:
    """The lines that start with it."""
    return [n for n, line in enumerate(text.lines, 1) if re.match(pattern, line[:SCANNED])]
