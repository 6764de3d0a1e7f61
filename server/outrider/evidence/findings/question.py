"""The report on a question: how the pieces call each other, then each area's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from outrider.base.errors import OutriderError
from outrider.evidence.findings import excerpts
from outrider.evidence.findings.asking import asked_path, asked_sections, asks_for_overview
from outrider.evidence.findings.hops import hop_texts, markdown_hops
from outrider.evidence.findings.inquiry import Inquiry
from outrider.evidence.findings.links import Link
from outrider.evidence.findings.naming import candidates, meanings
from outrider.evidence.findings.overview import Style, overview
from outrider.evidence.findings.paths import MAX_SECONDS, CallPath, call_path
from outrider.evidence.findings.sources import members, read, read_all
from outrider.evidence.findings.survey import Area, Survey, interest, survey
from outrider.evidence.findings.symbol import symbol_inquiries
from outrider.evidence.findings.wording import is_own, names, place, user, varied
from outrider.evidence.markdown import cite, code
from outrider.evidence.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.query import words

_LEAD_LINES, _OTHER_LINES = 24, 12
_CALLERS, _METHODS = 3, 12
_HOP_LINES = 12
_NAMESAKES = 4


async def question_inquiries(index: Index, question: str) -> list[Inquiry]:
    """A question about one symbol's uses gets that symbol's report, with what it asks first."""
    if (asked := asked_sections(question)) and (told := await _asked(index, question, asked)):
        return told
    if asks_for_overview(question):
        sections = (await index.offload(partial(overview, index.workspace))).sections()
        if sections:
            return [Inquiry(title, partial(_section, tell)) for title, tell in sections.items()]
    path = await path_in(index, question)
    if path and path.links:
        return [
            Inquiry("Call path", partial(_hops, index, path.links)),
            Inquiry("Along the path", partial(_along, index, path.links)),
        ]
    no_path = [Inquiry("Call path", partial(_no_path, path))] if path else []
    return no_path + await _surveyed(index, question)


async def path_in(index: Index, question: str, seconds: float = MAX_SECONDS) -> CallPath | None:
    """The path that a question asks for, if both of its ends are symbols."""
    if not (ends := asked_path(question)):
        return None
    try:
        starts, goals = [await candidates(index, end) for end in ends]
    except OutriderError:
        return None
    return await call_path(index, starts, goals, seconds)


async def _asked(index: Index, question: str, asked: tuple[str, ...]) -> list[Inquiry]:
    """Of a name that a few symbols share, only what was asked is told, for each."""
    symbols = await meanings(index, question)
    places = {title: at for at, title in enumerate(asked)}
    reports = {
        symbol: sorted(
            symbol_inquiries(index, symbol), key=lambda x: places.get(x.title, len(asked))
        )
        for symbol in (symbols if len(symbols) <= _NAMESAKES else [])
    }
    if len(reports) == 1:
        return reports[symbols[0]]
    return [
        Inquiry(f"{first.title}: {symbol.qualified} in {symbol.path}", first.run)
        for symbol, (first, *_) in reports.items()
        if first.title in asked
    ]


async def _surveyed(index: Index, question: str) -> list[Inquiry]:
    found = await index.in_one_go(partial(survey, index, question))
    if not found.areas:
        return [Inquiry("Search", _nothing)]
    inquiries = [Inquiry(area.path, partial(_area, index, found, area)) for area in found.areas]
    if found.flow:
        inquiries.insert(0, Inquiry("How the calls run", partial(_hops, index, found.flow.links)))
    if found.others:
        inquiries.append(Inquiry("Other matches", partial(_others, index, found.others)))
    return inquiries


async def _section(tell: Callable[[Style, Shown], str], shown: Shown) -> str:
    return tell(Style(code, cite), shown)


async def _no_path(path: CallPath, shown: Shown) -> str:
    return f"No call path was found. {path.shortfall}"


async def _nothing(shown: Shown) -> str:
    return "Nothing in this workspace matches the question. Try words that the code itself uses."


async def _hops(index: Index, links: Sequence[Link], shown: Shown) -> str:
    return markdown_hops(await hop_texts(index, links), links, shown)


async def _along(index: Index, links: Sequence[Link], shown: Shown) -> str:
    """Each function of a path, around the call that leads on."""
    stops = [(link.caller, {link.span.line: 1.0}) for link in links] + [(links[-1].target, {})]
    parts = []
    for symbol, weights in stops:
        text = await read(index, symbol.path)
        shown.line(text, symbol.span.line)
        parts += [
            f"**{code(symbol.qualified)}** {cite(symbol.path, symbol.span.line)}",
            excerpts.block(shown, text, symbol, excerpts.gist(text, symbol, _HOP_LINES, weights)),
        ]
    return "\n\n".join(parts)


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
    calls = varied(list(filter(is_own, (await index.callers(symbol)).confirmed)))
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
