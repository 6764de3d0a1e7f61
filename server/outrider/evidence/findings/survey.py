"""What the index finds for a question, before it is worded for a user or for a model."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

from outrider.evidence.findings.flow import Flow, trace
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.query import Term, parse
from outrider.index.search.relevance import matches
from outrider.index.search.roles import is_document
from outrider.workspace.text import Text

_HITS = 30
_AREAS, _SYMBOLS, _OTHERS = 4, 6, 6
_STRONG, _WEAK = 0.7, 0.35


@dataclass(frozen=True)
class Area:
    path: str
    symbols: list[Symbol]


@dataclass(frozen=True)
class Survey:
    terms: list[Term]
    flow: Flow | None
    areas: list[Area]
    """What is worth reading, in the order to read it."""
    leads: list[Symbol]
    """Those of the areas' symbols that matter most."""
    others: list[Symbol]
    """Lesser matches, best first."""


async def survey(index: Index, question: str) -> Survey:
    hits = await index.search(question, _HITS)
    query = await index.offload(partial(parse, question))
    terms = query.terms
    hits = [hit for hit in hits if hit.score >= _WEAK * hits[0].score]
    # What the question names is where the reader expects the story to start.
    named = [hit for hit in hits if hit.symbol.qualified in query.names]
    flow = await trace(index, terms, named, hits) or await trace(index, terms, hits, hits)
    strong = [hit.symbol for hit in hits if hit.score >= _STRONG * hits[0].score]
    spine = flow.route(flow.goals[0]) if flow else []
    leads = spine[:-1] or strong[:1]
    on_route = flow.symbols if flow else []
    chosen: list[Symbol] = []
    firsts = {hit.symbol.path: hit for hit in reversed(hits)}
    # Without a long flow to follow, the best of each file gives the lie of the land.
    spread = (
        [hit.symbol for hit in hits if firsts[hit.symbol.path] == hit] if len(spine) < 4 else []
    )
    for symbol in [*spine, *strong[:1], *spread[:3], *(flow.goals[:2] if flow else []), *strong]:
        fits = len({symbol.path, *(s.path for s in chosen)}) <= _AREAS and len(chosen) < _SYMBOLS
        if fits and not any(_overlap(symbol, other) for other in chosen):
            chosen.append(symbol)
    documents = [hit.symbol for hit in hits if is_document(hit.symbol.path)]
    if not any(symbol in chosen for symbol in documents):
        chosen += documents[:1]
    chosen.sort(key=lambda s: on_route.index(s) if s in on_route else len(on_route))
    paths = dict.fromkeys(symbol.path for symbol in chosen)
    areas = [Area(path, [symbol for symbol in chosen if symbol.path == path]) for path in paths]
    told = {*chosen, *on_route}
    others = [hit.symbol for hit in hits if not any(_overlap(hit.symbol, s) for s in told)]
    # What is left of a file outside its declarations is mostly imports.
    others = [s for s in others if s.kind != "module" or firsts[s.path].symbol == s]
    return Survey(terms, flow, areas, leads, others[:_OTHERS])


def interest(found: Survey, text: Text, symbol: Symbol) -> dict[int, float]:
    """How much each line of a symbol bears on the question: the flow's calls most. Blocks."""
    lines = matches(found.terms, text.lines[symbol.first_line - 1 : symbol.last_line])
    holders = Counter(term for line in lines for term in line)
    weights = {
        number: sum(term.weight / math.sqrt(holders[term]) for term in line)
        for number, line in enumerate(lines, symbol.first_line)
    }
    most = max(weights.values(), default=0) or 1
    links = found.flow.links if found.flow else []
    return weights | {link.span.line: most * 1.5 for link in links if link.caller == symbol}


def _overlap(one: Symbol, other: Symbol) -> bool:
    return one.path == other.path and (
        (one.qualified == other.qualified and one.kind != "module")
        or (one.first_line <= other.last_line and other.first_line <= one.last_line)
    )
