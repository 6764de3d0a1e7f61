"""Choosing the lines of a symbol that are worth the room, and setting them out."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping

from outrider.citations.shown import Shown
from outrider.index.model import Symbol
from outrider.index.search.passages import comment_start
from outrider.index.search.roles import is_document
from outrider.reports.markdown import cite, code, fence
from outrider.workspace.text import Text

_SUMMARY_LINES = 5
_SIGNATURE_LINES = 8
_PARAGRAPH_LINES, _MOST_PARAGRAPH_LINES = 6, 12


def opening(text: Text, symbol: Symbol) -> list[int]:
    """The signature, with the first paragraph of the documentation above or below it."""
    return _parts(text, symbol)[0]


def documented(text: Text, symbol: Symbol, room: int) -> list[int]:
    """The signature and up to `room` lines of documentation, in whole paragraphs if they fit."""
    head, body = _parts(text, symbol)
    below = file_documentation(text)
    if symbol.kind != "module":
        after = (n for n in head if n > symbol.span.line and _docstring(text, n, symbol.last_line))
        below = range(next(after, 0), body[0] if body else symbol.last_line + 1)
    above = range(comment_start(text, symbol.first_line), symbol.first_line)
    lines = set(head)
    for comment in (above, below if below.start else range(0)):
        blank = (n for n in comment[1:room] if not re.search(r"\w", text.line(n)))
        ends = [n for n in blank if not text.line(n - 1).endswith(":")]
        if len(comment) <= room + 1:
            lines.update(comment)
        else:
            lines.update(range(comment.start, max(ends, default=comment.start + room)))
            lines.update(n for n in comment[-1:] if not re.search(r"\w", text.line(n)))
    return sorted(lines)


def file_documentation(text: Text) -> range:
    """The docstring that opens a file, or its `//!` or `/*!` comment."""
    numbers = range(1, len(text.lines) + 1)
    if text.line(1).startswith("/*!"):
        return range(1, next((n for n in numbers if "*/" in text.line(n)), 0) + 1)
    end = next((n for n in numbers if not text.line(n).startswith("//!")), numbers.stop)
    return range(1, end) or _docstring(text, 1, len(text.lines))


def gist(
    text: Text, symbol: Symbol, room: int, interest: Mapping[int, float] | None = None
) -> list[int]:
    """About `room` lines: the opening, then the paragraphs of most interest, or the first ones."""
    head, body = _parts(text, symbol)
    spare = max(room - len(head), room // 2)
    if len(body) <= spare + _PARAGRAPH_LINES:
        return head + body
    paragraphs = _paragraphs(text, body)
    weights = [[(interest or {}).get(line, 0) for line in lines] for lines in paragraphs]
    own = [max(each) + sum(each) / len(each) for each in weights]
    # What follows a paragraph of interest usually puts its result to use.
    worth = [mine + before / 2 for mine, before in zip(own, [0, *own], strict=False)]
    chosen: list[int] = []
    for at in sorted(range(len(paragraphs)), key=lambda at: -worth[at]):
        if len(chosen) < spare:
            chosen += paragraphs[at]
    return head + sorted(chosen)


def listing(shown: Shown, text: Text, numbers: list[int]) -> list[str]:
    """Each line after its number, with a mark where some are left out."""
    kept = set(numbers)
    kept |= {n + 1 for n in kept if not text.line(n + 1).strip()}
    numbers = [n for n in sorted(kept) if text.line(n).strip() or {n - 1, n + 1} <= kept]
    source = "\n".join("".join(shown.lines(text, n, n)) for n in numbers)
    lines = textwrap.dedent(source).split("\n")
    width, rows = len(str(max(numbers, default=0))), []
    for at, number in enumerate(numbers):
        if at and number > numbers[at - 1] + 1:
            rows.append("⋮".rjust(width))
        rows.append(f"{number:>{width}}  {lines[at]}".rstrip())
    return rows


def block(shown: Shown, text: Text, symbol: Symbol, numbers: list[int]) -> str:
    """A listing as Markdown, which says how much of the symbol follows it."""
    rows = listing(shown, text, numbers)
    last = max((n for n in numbers if text.line(n).strip()), default=symbol.last_line)
    if any(line.strip() for line in text.lines[last : symbol.last_line]):
        rows.append(f"{'⋮':>{len(str(last))}}  (to line {symbol.last_line})")
    return fence(rows, text.path)


def headed(shown: Shown, text: Text, symbol: Symbol, numbers: list[int], cited: int) -> str:
    """A block under the symbol's name and a citation."""
    shown.line(text, cited)
    heading = f"**{code(symbol.qualified)}** {cite(text.path, cited)}"
    return f"{heading}\n\n{block(shown, text, symbol, numbers)}"


def _parts(text: Text, symbol: Symbol) -> tuple[list[int], list[int]]:
    """The opening and the body. The rest of the documentation is in neither."""
    first, last = symbol.first_line, min(symbol.last_line, len(text.lines))
    if symbol.kind == "module" or is_document(text.path):
        return [first], list(range(first + 1, last + 1))
    end, depth = symbol.span.line, 0
    for end in range(symbol.span.line, min(symbol.span.line + 40, last) + 1):
        line = text.line(end)
        depth += line.count("(") - line.count(")")
        if depth <= 0:
            break
    docstring = _docstring(text, end + 1, last)
    head = [
        *_summary(text, range(comment_start(text, first), first)),
        *range(max(first, symbol.span.line - 3), min(end, symbol.span.line + _SIGNATURE_LINES) + 1),
        *_summary(text, docstring),
    ]
    return head, list(range(docstring.stop, last + 1))


def _paragraphs(text: Text, body: list[int]) -> list[list[int]]:
    """A run of lines ends at a blank one or, once it is long, between two statements."""
    paragraphs: list[list[int]] = []
    for number in body:
        line, before = text.line(number).strip(), text.line(number - 1).strip()
        length = len(paragraphs[-1]) if paragraphs else _MOST_PARAGRAPH_LINES
        goes_on = before.endswith(tuple("([{,:=")) or before.startswith(("#", "//"))
        may_break = line and not goes_on and not line.startswith((*")]}.", "else", "except"))
        if length >= _MOST_PARAGRAPH_LINES or (
            may_break and (not before or length >= _PARAGRAPH_LINES)
        ):
            paragraphs.append([])
        paragraphs[-1].append(number)
    return paragraphs


def _docstring(text: Text, first: int, last: int) -> range:
    if opened := re.match(r"\s*[ru]?(\"\"\"|''')(.*)", text.line(first)):
        for number in range(first, last + 1):
            if opened[1] in (opened[2] if number == first else text.line(number)):
                return range(first, number + 1)
    return range(first, first)


def _summary(text: Text, lines: range) -> list[int]:
    """The first paragraph, and the line that closes the comment."""
    if len(lines) <= _SUMMARY_LINES + 2:
        return list(lines)
    kept = [lines[0]]
    for number in lines[1 : _SUMMARY_LINES + 1]:
        if not re.search(r"\w", text.line(number)):
            break
        kept.append(number)
    return kept if re.search(r"\w", text.line(lines[-1])) else [*kept, lines[-1]]
