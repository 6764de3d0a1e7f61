"""What the index finds for a question, before it is worded for a user or for a model."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass

from outrider.evidence.findings.flow import Flow, trace
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.query import Term, parse
from outrider.index.search.relevance import matches
from outrider.workspace.text import Text

_HITS = 30
_AREAS, _SYMBOLS_IN_AREA, _SYMBOLS, _OTHERS = 4, 3, 7, 6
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
    terms = parse(question).terms
    hits = [hit for hit in hits if hit.score >= _WEAK * hits[0].score]
    flow = await trace(index, terms, hits)
    strong = [hit.symbol for hit in hits if hit.score >= _STRONG * hits[0].score]
    leads = list(dict.fromkeys([*(flow.goals[:2] if flow else []), *strong[:1]]))
    by_path: dict[str, list[Symbol]] = {}
    chosen: list[Symbol] = []
    for symbol in dict.fromkeys([*leads, *strong[:3], *(flow.goals if flow else []), *strong]):
        if symbol.path in by_path or len(by_path) < _AREAS:
            area = by_path.setdefault(symbol.path, [])
            if len(area) < _SYMBOLS_IN_AREA and not any(_overlap(symbol, s) for s in area):
                area.append(symbol)
                chosen.append(symbol)
        if len(chosen) == _SYMBOLS:
            break
    areas = [Area(path, sorted(area, key=lambda s: s.span)) for path, area in by_path.items()]
    told = {*chosen, *(flow.symbols if flow else [])}
    others = [hit.symbol for hit in hits if not any(_overlap(hit.symbol, s) for s in told)]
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
        (one.qualified == other.qualified
        and one.kind != "module")
        or (one.first_line <= other.last_line and other.first_line <= one.last_line)
    )
