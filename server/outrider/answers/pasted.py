"""The answer to what a user pasted: the frames of a stack trace, and where a message is written."""

from __future__ import annotations

from functools import partial

from outrider.answers import excerpts
from outrider.answers.frames import Frame, frames
from outrider.answers.inquiry import Inquiry
from outrider.answers.listings import called_by, declarations, titled
from outrider.answers.messages import message_places
from outrider.answers.sources import read, whole_file
from outrider.answers.wording import place
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Span, Symbol
from outrider.reports.markdown import code

_BEFORE, _AFTER = 8, 3
_FRAMES, _USES = 12, 4
_HITS, _OTHERS = 30, 5
"""Only the files of the best hits are searched for a message."""


async def pasted_inquiries(index: Index, question: str) -> list[Inquiry]:
    """None if the question holds neither a place nor a message of this workspace."""
    inquiries = []
    named = await frames(index, question)
    # A trace quotes source lines, and the strings in those are not what was printed.
    quoted = {(await read(index, at.span.path)).line(at.span.line).strip() for at in named}
    printed = "\n".join(line for line in question.split("\n") if line.strip() not in quoted)
    hits = [hit.symbol for hit in await index.search(question, _HITS)]
    paths = list(dict.fromkeys([*(at.span.path for at in named), *(s.path for s in hits)]))
    if spans := await index.offload(partial(message_places, index.workspace, paths, printed)):
        inquiries.append(Inquiry("Where the message is written", partial(_messages, index, spans)))
    if named:
        title = "The trace, innermost first" if len(named) > 1 else "The place"
        inquiries.append(Inquiry(title, partial(_frames, index, named, spans)))
    told = [*spans, *(frame.span for frame in named)]
    others = [symbol for symbol in hits if not any(_holds(symbol, span) for span in told)]
    if told and others:
        listed = partial(declarations, index, others[:_OTHERS], _OTHERS)
        inquiries.append(Inquiry("Other matches", listed))
    return inquiries


async def _messages(index: Index, spans: list[Span], shown: Shown) -> str:
    parts = []
    for span in spans:
        symbol = await _holder(index, span)
        parts.append(await _surroundings(index, symbol, span, shown))
        if symbol.kind in ("variable", "field"):
            uses = [r for r in await index.references(symbol) if r.use != "imported"]
            parts += await titled(index, "Used by", [r for r in uses if r.confirmed], _USES, shown)
        elif span == spans[0]:
            parts += await called_by(index, symbol, shown)
    return "\n\n".join(parts)


async def _frames(index: Index, named: list[Frame], messages: list[Span], shown: Shown) -> str:
    rows = []
    for number, frame in enumerate(named[:_FRAMES], 1):
        span, symbol = frame.span, await _holder(index, frame.span)
        moved = f" (line {frame.written} in the version that ran)" * (frame.written != span.line)
        where = place(shown, await read(index, span.path), span)
        rows.append(f"{number}. {code(symbol.qualified)} {where}{moved}")
    parts = ["\n".join(rows)]
    if rest := named[_FRAMES:]:
        parts.append(f"{counted(len(rest), 'outer frame')} left out.")
    first = named[0].span
    if not any(at.path == first.path and abs(at.line - first.line) <= _AFTER for at in messages):
        parts.append(await _surroundings(index, await _holder(index, first), first, shown))
    return "\n\n".join(parts)


def _holds(symbol: Symbol, span: Span) -> bool:
    return symbol.path == span.path and symbol.covers(span.line)


async def _holder(index: Index, span: Span) -> Symbol:
    return await index.enclosing(span.path, span.line) or whole_file(await read(index, span.path))


async def _surroundings(index: Index, symbol: Symbol, span: Span, shown: Shown) -> str:
    """The lines that lead up to a place, since those decide whether it runs."""
    text = await read(index, span.path)
    first = max(span.line - _BEFORE, symbol.first_line)
    lines = [symbol.span.line] * (symbol.kind != "module")
    lines += range(first, min(span.line + _AFTER, symbol.last_line) + 1)
    return excerpts.headed(shown, text, symbol, lines, span.line)
