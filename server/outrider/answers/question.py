"""The report on a question: how the pieces call each other, then each area's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from outrider.answers import excerpts
from outrider.answers.asking import asked_path, asks_for_overview
from outrider.answers.aspects import aspect_inquiries
from outrider.answers.hops import hop_texts, markdown_hops
from outrider.answers.inquiry import Inquiry, saying
from outrider.answers.links import Link
from outrider.answers.listings import called_by, declarations
from outrider.answers.naming import candidates
from outrider.answers.overview import Style, overview
from outrider.answers.pasted import pasted_inquiries
from outrider.answers.paths import MAX_SECONDS, CallPath, call_path
from outrider.answers.sources import members, read
from outrider.answers.survey import Area, Survey, interest, survey
from outrider.answers.wording import names
from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.search.roles import is_test
from outrider.reports.markdown import cite, code

_LEAD_LINES, _OTHER_LINES = 24, 12
_METHODS = 12
_HOP_LINES = 12


async def question_inquiries(index: Index, question: str) -> list[Inquiry]:
    """The first kind of answer that fits the question. A search fits any."""
    if asks_for_overview(question, index.workspace.projects):
        sections = (await index.offload(partial(overview, index.workspace))).sections()
        if sections:
            return [Inquiry(title, partial(_section, tell)) for title, tell in sections.items()]
    if told := await aspect_inquiries(index, question):
        return told
    path = await path_in(index, question)
    if path and path.links:
        return [
            Inquiry("Call path", partial(_hops, index, path.links)),
            Inquiry("Along the path", partial(_along, index, path.links)),
        ]
    # In "from the parser to the printer", the ends may be symbols only by chance.
    if path and not any(f"the {end}" in question for end in asked_path(question) or ()):
        told = [saying("Call path", f"No call path was found. {path.shortfall}")]
    if pasted := await pasted_inquiries(index, question):
        return told + pasted
    return told + _surveyed(index, await index.in_one_go(partial(survey, index, question)))


async def path_in(index: Index, question: str, seconds: float = MAX_SECONDS) -> CallPath | None:
    """The path that a question asks for, if both of its ends are symbols."""
    if not (ends := asked_path(question)):
        return None
    try:
        starts, goals = [await candidates(index, end) for end in ends]
    except OutriderError:
        return None
    return await call_path(index, starts, goals, seconds)


def _surveyed(index: Index, found: Survey) -> list[Inquiry]:
    if not found.areas:
        advice = "Try words that the code itself uses."
        return [saying("Search", f"Nothing in this workspace matches the question. {advice}")]
    # Unless they are asked about, tests are listed and not quoted.
    quoted = [at for at in found.areas if found.about_tests or not is_test(at.path)] or found.areas
    tests = [symbol for area in found.areas if area not in quoted for symbol in area.symbols]
    inquiries = [Inquiry(area.path, partial(_area, index, found, area)) for area in quoted]
    if found.flow:
        inquiries.insert(0, Inquiry("How the calls run", partial(_hops, index, found.flow.links)))
    if others := found.others + tests:
        inquiries.append(
            Inquiry("Other matches", partial(declarations, index, others, len(others)))
        )
    return inquiries


async def _section(tell: Callable[[Style, Shown], str], shown: Shown) -> str:
    return tell(Style(code, cite), shown)


async def _hops(index: Index, links: Sequence[Link], shown: Shown) -> str:
    return markdown_hops(await hop_texts(index, links), links, shown)


async def _along(index: Index, links: Sequence[Link], shown: Shown) -> str:
    """Each function of a path, around the call that leads on."""
    stops = [(link.caller, {link.span.line: 1.0}) for link in links] + [(links[-1].target, {})]
    parts = []
    for symbol, weights in stops:
        text = await read(index, symbol.path)
        lines = excerpts.gist(text, symbol, _HOP_LINES, weights)
        parts.append(excerpts.headed(shown, text, symbol, lines, symbol.span.line))
    return "\n\n".join(parts)


async def _area(index: Index, found: Survey, area: Area, shown: Shown) -> str:
    text = await read(index, area.path)
    parts = []
    for symbol in area.symbols:
        room = _LEAD_LINES if symbol in found.leads else _OTHER_LINES
        weights = await index.offload(partial(interest, found, text, symbol))
        lines = excerpts.gist(text, symbol, room, weights)
        parts.append(excerpts.headed(shown, text, symbol, lines, symbol.span.line))
        if symbol.kind == "class" and len(lines) < symbol.last_line - symbol.first_line - room:
            methods = [m.name for m in await members(index, symbol) if m.kind == "method"]
            parts += [f"Its methods: {names(methods, _METHODS)}."] if methods else []
        if symbol == found.areas[0].symbols[0]:
            parts += await called_by(index, symbol, shown)
    return "\n\n".join(parts)
