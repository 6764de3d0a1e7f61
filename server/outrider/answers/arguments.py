"""How calls give their arguments, read from the text."""

from __future__ import annotations

import re
from collections import defaultdict

from outrider.answers.scanning import SCANNED, STRING, around
from outrider.answers.sources import read_all
from outrider.answers.wording import (
    in_test,
    is_own,
    varied,
)
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Span
from outrider.reports.markdown import cite, code
from outrider.workspace.text import Text

_TYPICAL, _ENOUGH, _SAMPLE = 2, 10, 150
_CALL_LINES, _CALL_CHARACTERS = 12, 140
_NO_ARGUMENT = re.compile(r"(?:\)|=>|\|) ?\{\s*$|(?:^|\s)(?:#|//) ")
"""A function's body or a comment, which would not read as one line."""


async def typical(index: Index, calls: list[Reference], shown: Shown) -> list[str]:
    """A call for each of the commonest ways to give arguments, if they vary.

    Tests fill a small sample.
    """
    own = list(filter(is_own, calls))
    sample = varied(own if len(own) >= _ENOUGH else [*own, *filter(in_test, calls)])[:_SAMPLE]
    texts = await read_all(index, (call.span.path for call in sample))
    shapes: dict[tuple[str, ...], list[Reference]] = defaultdict(list)
    for call in sample:
        if (shape := _shape(texts[call.span.path], call.span)) is not None:
            shapes[shape].append(call)
    common = sorted(shapes.values(), key=lambda like: -len(like))
    lines = [
        f"- {len(like):,} like {whole_call(shown, texts[like[0].span.path], like[0].span)}"
        for like in [like for like in common if len(like) > 1][:_TYPICAL]
    ]
    scope = f" (among {len(sample):,} of the calls)" if len(sample) == _SAMPLE else ""
    return [f"**Typical uses**{scope}", "\n".join(lines)] if lines and len(shapes) > 1 else []


def whole_call(shown: Shown, text: Text, span: Span) -> str:
    """A citation and its line, with the arguments that run on below it."""
    last = span.line + _arguments(text, span).count("\n")
    if any(_NO_ARGUMENT.search(text.line(number)[:SCANNED]) for number in range(span.line, last)):
        last = span.line
    source = " ".join(line.strip() for line in shown.lines(text, span.line, last))
    if last > span.line:
        source = re.sub(r"(?<=\() |,? (?=\))", "", source)
    if len(source) > _CALL_CHARACTERS:
        source = f"{source[:_CALL_CHARACTERS]} […]"
    return f"{cite(span.path, span.line)}: {code(source)}"


def _arguments(text: Text, span: Span) -> str:
    """The brackets after a name, without strings or what inner brackets hold. Else nothing."""
    after = around(text, span)[1]
    if not after.startswith("("):
        return ""
    lines = [after, *text.lines[span.line : span.line + _CALL_LINES]]
    kept, depth = [], 0
    for character in "\n".join(STRING.sub("s", line[:SCANNED]) for line in lines):
        depth -= character in ")]}"
        if depth <= 1 or character == "\n":
            kept.append(character)
        depth += character in "([{"
        if not depth:
            break
    return "".join(kept)


def _shape(text: Text, span: Span) -> tuple[str, ...] | None:
    """Each argument's keyword, or nothing for one that is given by position."""
    if not (arguments := _arguments(text, span)):
        return None
    given = filter(str.strip, arguments[1:-1].split(","))
    return tuple(key[1] if (key := re.match(r"\s*(\w+)=(?![=>])", a)) else "" for a in given)
