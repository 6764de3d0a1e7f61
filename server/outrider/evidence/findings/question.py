"""The report on a question: how the pieces call each other, then each area's code."""

from __future__ import annotations

import re
from functools import partial

from outrider.evidence.findings import excerpts
from outrider.evidence.findings.flow import Flow
from outrider.evidence.findings.inquiry import Inquiry
from outrider.evidence.findings.naming import named_symbol
from outrider.evidence.findings.sources import members, read, read_all, whole_file
from outrider.evidence.findings.survey import Area, Survey, interest, survey
from outrider.evidence.findings.symbol import symbol_inquiries
from outrider.evidence.findings.wording import names, place, user, varied
from outrider.evidence.markdown import cite, code
from outrider.evidence.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.query import words
from outrider.index.search.roles import is_test

_LEAD_LINES, _OTHER_LINES = 24, 12
_CALLERS, _METHODS = 3, 12
_SHORT_QUESTION_WORDS = 10
_README_LINES = 40
_OVERVIEW = (
    r"(?i)what(?: is|'s| does) this (?:project|repo|repository|codebase)(?: do| about| for)?\W*"
)
_ASPECTS = [
    (r"(?:tests?|tested)\s|tested\b", ("Tests",)),
    (r"(?:who|what|which \w+) (?:calls?|uses?) |(?:callers|uses|usages) of ", ("Callers", "Uses")),
    (r"what (?:\w+ )?breaks? |where is \S+ (?:called|used)\b", ("Callers", "Uses")),
    (r"(?:overrides|implements|extends|subclasses) ", ("Implementations", "Subclasses")),
    (r"who (?:wrote|changed) |history of ", ("History",)),
]


async def question_inquiries(index: Index, question: str) -> list[Inquiry]:
    """A question about one symbol's uses gets that symbol's report, with what it asks first."""
    if (aspect := _aspect(question)) and (symbol := await named_symbol(index, question)):
        inquiries = symbol_inquiries(index, symbol)
        return sorted(inquiries, key=lambda inquiry: inquiry.title not in aspect)
    if re.fullmatch(_OVERVIEW, question.strip()) and (readme := await _readme(index)):
        return [Inquiry(readme, partial(_beginning, index, readme))]
    found = await index.in_one_go(partial(survey, index, question))
    if not found.areas:
        return [Inquiry("Search", _nothing)]
    inquiries = [Inquiry(area.path, partial(_area, index, found, area)) for area in found.areas]
    if found.flow:
        inquiries.insert(0, Inquiry("How the calls run", partial(_flow, index, found.flow)))
    if found.others:
        inquiries.append(Inquiry("Other matches", partial(_others, index, found.others)))
    return inquiries


def _aspect(question: str) -> tuple[str, ...]:
    """The sections of a symbol's report that a short question asks for."""
    if len(question.split()) > _SHORT_QUESTION_WORDS:
        return ()
    found = (titles for asks, titles in _ASPECTS if re.search(rf"(?i)\b(?:{asks})", question))
    return next(found, ())


async def _readme(index: Index) -> str | None:
    paths = await index.offload(index.workspace.paths)
    return next((path for path in paths if re.fullmatch(r"(?i)readme(?:\.\w+)?", path)), None)


async def _beginning(index: Index, path: str, shown: Shown) -> str:
    text = await read(index, path)
    readme = whole_file(text)
    lines = excerpts.gist(text, readme, _README_LINES)
    return f"From {cite(path, 1)}:\n\n{excerpts.block(shown, text, readme, lines)}"


async def _nothing(shown: Shown) -> str:
    return "Nothing in this workspace matches the question. Try words that the code itself uses."


async def _flow(index: Index, flow: Flow, shown: Shown) -> str:
    spans = [flow.start.span, *(s for x in flow.links for s in (x.span, x.stored) if s)]
    texts = await read_all(index, (span.path for span in spans))
    start = place(shown, texts[flow.start.path], flow.start.span)
    rows = []
    for link in flow.links:
        verb = "probably calls" if link.guessed else "calls"
        row = "  " * (len(flow.route(link.caller)) - 1)
        row += f"- {verb} **{code(link.target.qualified)}** at "
        row += place(shown, texts[link.span.path], link.span)
        if link.stored:
            row += f", stored from {place(shown, texts[link.stored.path], link.stored)}"
        rows.append(row)
    return f"**{code(flow.start.qualified)}** {start}\n\n" + "\n".join(rows)


async def _area(index: Index, found: Survey, area: Area, shown: Shown) -> str:
    text = await read(index, area.path)
    parts = []
    for symbol in area.symbols:
        room = _LEAD_LINES if symbol in found.leads else _OTHER_LINES
        weights = await index.offload(partial(interest, found, text, symbol))
        lines = excerpts.gist(text, symbol, room, weights)
        shown.line(text, symbol.span.line)
        parts += [
            f"**{code(symbol.qualified)}** {cite(symbol.path, symbol.span.line)}",
            excerpts.block(shown, text, symbol, lines),
        ]
        if symbol.kind == "class" and len(lines) < symbol.last_line - symbol.first_line - room:
            methods = [m.name for m in await members(index, symbol) if m.kind == "method"]
            parts += [f"Its methods: {names(methods, _METHODS)}."] if methods else []
        if symbol == found.areas[0].symbols[0]:
            parts += await _called_by(index, symbol, shown)
    return "\n\n".join(parts)


async def _called_by(index: Index, symbol: Symbol, shown: Shown) -> list[str]:
    # A method with a one-word name has namesakes everywhere, and they take seconds to rule out.
    if symbol.kind != "function" and (symbol.kind != "method" or len(words(symbol.name)) < 2):
        return []
    calls = varied([r for r in (await index.callers(symbol)).confirmed if not is_test(r.span.path)])
    if not calls:
        return []
    texts = await read_all(index, (call.span.path for call in calls[:_CALLERS]))
    rows = [
        f"- called by {code(user(call))} at {place(shown, texts[call.span.path], call.span)}"
        for call in calls[:_CALLERS]
    ]
    if rest := calls[_CALLERS:]:
        rows.append(f"- and by {names(map(user, rest), _CALLERS)}")
    return ["\n".join(rows)]


async def _others(index: Index, symbols: list[Symbol], shown: Shown) -> str:
    texts = await read_all(index, (symbol.path for symbol in symbols))
    return "\n".join(
        f"- {code(s.qualified)} {place(shown, texts[s.path], s.span)}" for s in symbols
    )
