"""Reads source as plain text: which lines are worth showing, and what stands at a place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from outrider.index.model import Span, Symbol
from outrider.index.queries.occurrences import Occurrence, occurrences
from outrider.index.queries.symbols import role
from outrider.index.search.passages import comment_start
from outrider.index.search.roles import is_document
from outrider.index.snapshot import Snapshot
from outrider.workspace.text import Text

SCANNED = 400
"""Characters of a line that are matched. Minified lines would take long, and say little."""
STRING = re.compile(r"""(?<!\w\w\w)(["'`])((?:\\.|(?!\1).)*+)\1""")
_NO_ARGUMENT = re.compile(r"(?:\)|=>|\|) ?\{\s*$|(?:^|\s)(?:#|//) ")
"""A function's body or a comment."""
_TEST_CASE = re.compile(r"""\s*(?:it|test)(?:\.\w+)?\(\s*(['"`])(.{1,100}?)\1""")
_SUMMARY_LINES, _SIGNATURE_LINES, _CALL_LINES = 6, 8, 12
_PARAGRAPH_LINES, _MOST_PARAGRAPH_LINES = 6, 12


def opening(text: Text, symbol: Symbol, room: int = _SUMMARY_LINES) -> list[int]:
    """The signature, with up to `room` lines of the documentation above or below it."""
    if symbol.kind == "module":
        return sorted({symbol.first_line, *_shortened(text, file_documentation(text), room)})
    return _parts(text, symbol, room)[0]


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
    """About `room` lines: the opening, then the paragraphs of most interest, or the first ones.

    A line of interest comes with the conditions and loops that it stands in.
    """
    head, body = _parts(text, symbol, _SUMMARY_LINES)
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
    wanted = [line for line in chosen if (interest or {}).get(line)]
    return head + sorted({*chosen, *(n for at in wanted for n in around(text, body[0], at))})


def call_end(text: Text, span: Span) -> int:
    """The line on which a call's arguments end, if the call would read well as one line."""
    rest = text.line(span.line).encode(errors="replace")[span.end_column :].decode(errors="ignore")
    rest = "(" if rest.rstrip().endswith("(") and not rest.startswith("(") else rest
    lines, depth = [rest, *text.lines[span.line : span.line + _CALL_LINES]], 0
    for number, line in enumerate(lines if rest.startswith("(") else [], span.line):
        bare = STRING.sub("", line[:SCANNED])
        if (depth := depth + bare.count("(") - bare.count(")")) <= 0:
            return number
        if _NO_ARGUMENT.search(bare):
            break
    return span.line


def word_at(text: Text, line: int, column: int) -> tuple[str, Span] | None:
    """The word that a cursor is on, or just past."""
    source = text.line(line)
    at = len(source.encode(errors="replace")[:column].decode(errors="ignore"))
    for word in re.finditer(r"[\w$]+", source):
        if word.start() <= at <= word.end():
            start, end = (len(source[:edge].encode(errors="replace")) for edge in word.span())
            return word[0], Span(text.path, line, start, end)
    return None


def lines_holding(snapshot: Snapshot, name: str) -> Iterator[tuple[Text, Occurrence]]:
    """A name's first place on each line that holds it. Lazy, and nothing is parsed."""
    for text in snapshot.scan(sorted(snapshot.store.holding(name), key=role)):
        yield from ((text, line[0]) for line in occurrences(text, name))


def is_among_words(text: Text, span: Span) -> bool:
    """Whether a name has a space beside it, unlike one that is a whole string or a dotted path."""
    line = text.line(span.line).encode(errors="replace")
    return b" " in (line[span.column - 1 : span.column], line[span.end_column :][:1])


def test_title(text: Text, line: int) -> str:
    """The title of the `it("…")` or `test("…")` around a line. Such a test declares nothing."""
    lines = (line, *around(text, max(line - 200, 1), line))
    cases = (_TEST_CASE.match(text.line(number)) for number in lines)
    return next((case[2] for case in cases if case), "")


def around(text: Text, first: int, line: int) -> Iterator[int]:
    """The lines from `first` on that open the blocks around a line, as indentation tells."""
    depth = _indent(text.line(line))
    for number in range(line - 1, first - 1, -1):
        source = text.line(number)
        if _indent(source) < depth and re.match(r"\s*[\w)}]", source):
            yield number
            # An `else` or a closing bracket means nothing without the line that it goes on from.
            depth = _indent(source) + bool(re.match(r"\s*(?:[)}]|el(?:se|s?if)\b)", source))


def _parts(text: Text, symbol: Symbol, room: int) -> tuple[list[int], list[int]]:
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
        *_shortened(text, range(comment_start(text, first), first), room),
        *range(max(first, symbol.span.line - 3), min(end, symbol.span.line + _SIGNATURE_LINES) + 1),
        *_shortened(text, docstring, room),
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


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _docstring(text: Text, first: int, last: int) -> range:
    if opened := re.match(r"\s*[ru]?(\"\"\"|''')(.*)", text.line(first)):
        for number in range(first, last + 1):
            if opened[1] in (opened[2] if number == first else text.line(number)):
                return range(first, number + 1)
    return range(first, first)


def _shortened(text: Text, comment: range, room: int) -> list[int]:
    """About `room` lines of a comment, in whole paragraphs if they fit, and its closing line."""
    if len(comment) <= room + 1:
        return list(comment)
    blank = {number for number in comment if not re.search(r"\w", text.line(number))}
    ends = [n for n in comment[1:room] if n in blank and not text.line(n - 1).endswith(":")]
    ends = ends if room > _SUMMARY_LINES else ends[:1]  # a summary is the first paragraph
    return [*range(comment.start, max(ends, default=comment[room])), *blank & {comment[-1]}]
