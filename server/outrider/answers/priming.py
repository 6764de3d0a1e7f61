"""What the index already knows of a prompt, so that a model child need not start by searching."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Sequence
from functools import partial

from outrider.answers import excerpts
from outrider.answers.asking import asks_for_overview
from outrider.answers.citable import citable
from outrider.answers.clauses import clause_leads
from outrider.answers.hops import hop_texts, plain_hops
from outrider.answers.links import Link
from outrider.answers.named import named_symbol
from outrider.answers.overview import PLAIN, Style, overview
from outrider.answers.question import path_in
from outrider.answers.sources import Texts, read_all
from outrider.answers.survey import interest, survey
from outrider.answers.wording import is_test_code, quote, user, varied
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.index.model import Callers, Span, Symbol
from outrider.index.search.query import MAX_QUERY_CHARACTERS

MAX_CHARACTERS = 5_000
_LINES, _CALLERS, _MATCHES, _QUOTED = 22, 6, 8, 4
_PATH_SECONDS = 4

_Block = Callable[[Shown], str]


async def prime(index: Index, prompt: str, shown: Shown) -> str:
    """Plain text of at most `MAX_CHARACTERS`, or nothing when the prompt matches nothing."""
    if asks_for_overview(prompt, index.workspace.projects):
        sections = (await index.offload(partial(overview, index.workspace))).sections()
        return _fit([partial(_section, *section) for section in sections.items()], shown)
    blocks: list[_Block] = []
    if (path := await path_in(index, prompt, _PATH_SECONDS)) and path.links:
        blocks.append(
            partial(_hops, "A call path:", await hop_texts(index, path.links), path.links)
        )
    rest = partial(_blocks, index, prompt[:MAX_QUERY_CHARACTERS], with_flow=not blocks)
    return _fit(blocks + await index.in_one_go(rest), shown)


async def _blocks(index: Index, prompt: str, *, with_flow: bool) -> list[_Block]:
    found = await survey(index, prompt)
    symbols = [symbol for area in found.areas for symbol in area.symbols]
    named = await named_symbol(index, prompt)
    # Finding the callers of a common name takes seconds, so it waits to be asked for.
    wanted = re.search(r"(?i)\b(?:call(?:s|ed|ers?)?|use[sd]|usages?|breaks?|affect\w*)\b", prompt)
    callers = await index.callers(named) if named and wanted else None
    calls = varied(callers.confirmed)[:_CALLERS] if callers else []
    leads = list(dict.fromkeys([named, *found.leads] if named else found.leads))
    firsts = list(dict.fromkeys([*leads[:1], *await clause_leads(index, prompt)]))
    everything = list(dict.fromkeys([*firsts, *leads, *symbols, *found.others]))
    rest = everything[len(firsts) :]
    texts = await read_all(index, [s.path for s in everything] + [c.span.path for c in calls])

    async def source(symbol: Symbol) -> _Block:
        weights = await index.offload(partial(interest, found, texts[symbol.path], symbol))
        numbers = excerpts.gist(texts[symbol.path], symbol, _LINES, weights)
        sizes = itertools.accumulate(
            len(texts[symbol.path].line(n)[:MAX_LINE_CHARACTERS]) for n in numbers
        )
        fitting = sum(size <= MAX_CHARACTERS // (len(firsts) + 1) for size in sizes)
        return lambda shown: citable(shown, texts[symbol.path], symbol, numbers[:fitting])

    blocks = [await source(symbol) for symbol in firsts]
    if named and callers and calls:
        blocks.append(partial(_callers, texts, named, callers))
    if found.flow and with_flow:
        title, links = f"Some calls from {found.flow.start.qualified} on:", found.flow.links
        blocks.append(partial(_hops, title, await hop_texts(index, links), links))
    if rest:
        blocks.append(partial(_matches, texts, rest[:_MATCHES]))
    # A model that is shown only a match's first line guesses at the rest.
    quoted = [s for s in rest if s in leads or found.about_tests or not is_test_code(s)]
    return blocks + [await source(symbol) for symbol in quoted[: max(_QUOTED, len(leads) - 1)]]


def _fit(blocks: list[_Block], shown: Shown) -> str:
    """Each block is first tried on a spare record, so that one left out is not counted as read."""
    parts, room = [], MAX_CHARACTERS
    for block in blocks:
        if (size := len(block(Shown())) + 2) <= room:
            parts.append(block(shown))
            room -= size
    return "\n\n".join(parts)


def _callers(texts: Texts, symbol: Symbol, callers: Callers, shown: Shown) -> str:
    calls = varied(callers.confirmed)[:_CALLERS]
    title = (
        f"Calls of {symbol.qualified} ({len(calls)} shown of {len(callers.confirmed)} confirmed "
        f"and {len(callers.possible)} possible):"
    )
    return "\n".join([title, *(_row(texts, c.span, f"in {user(c)}", shown) for c in calls)])


def _hops(title: str, texts: Texts, links: Sequence[Link], shown: Shown) -> str:
    return f"{title}\n{plain_hops(texts, links, shown)}"


def _section(title: str, tell: Callable[[Style, Shown], str], shown: Shown) -> str:
    return f"{title}:\n{tell(PLAIN, shown)}"


def _matches(texts: Texts, symbols: list[Symbol], shown: Shown) -> str:
    rows = [_row(texts, symbol.span, symbol.qualified, shown) for symbol in symbols]
    return "\n".join(["Other matches, by their first line:", *rows])


def _row(texts: Texts, span: Span, label: str, shown: Shown) -> str:
    return f"{span.path}:{span.line} [{label}] {quote(shown, texts[span.path], span.line)}"
