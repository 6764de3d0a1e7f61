"""Putting scored hits in an order that answers all of a query, and not one part many times."""

from __future__ import annotations

import math
from collections import Counter, defaultdict

from outrider.index.model import Hit
from outrider.index.search.fit import Fit
from outrider.index.search.query import Term

_DAMPING = 0.95
_WORN = 0.5
"""What is left of a term's weight each time that it is in the name of a hit."""
_REORDERED = 30


def varied(scored: list[tuple[Fit, float]]) -> list[Hit]:
    """The hits, with each file's scores dealt out again to favour words not yet seen in a name."""
    by_file: dict[str, list[tuple[Fit, float]]] = defaultdict(list)
    for fit, score in sorted(scored, key=lambda pair: -pair[1]):
        by_file[fit.passage.symbol.path].append((fit, score))
    hits = []
    for ranked in by_file.values():
        waiting, left = ranked[:_REORDERED], dict[Term, float]()
        for _, score in ranked[:_REORDERED]:
            worth = [own * _freshness(fit, left) for fit, own in waiting]
            fit, _ = waiting.pop(worth.index(max(worth)))
            left |= {term: left.get(term, 1) * _WORN for term in fit.in_name}
            hits.append(Hit(fit.passage.symbol, score))
        hits += [Hit(fit.passage.symbol, score) for fit, score in ranked[_REORDERED:]]
    return hits


def spread(hits: list[Hit]) -> list[Hit]:
    """Best first, with each further hit from one file worth a little less."""
    seen: Counter[str] = Counter()
    damped = []
    for hit in sorted(hits, key=_order):
        damped.append(Hit(hit.symbol, hit.score * _DAMPING ** seen[hit.symbol.path]))
        seen[hit.symbol.path] += 1
    return sorted(damped, key=_order)


def _order(hit: Hit) -> tuple[float, str, int]:
    return -hit.score, hit.symbol.path, hit.symbol.span.line


def _freshness(fit: Fit, left: dict[Term, float]) -> float:
    """Up to 1: how much of a fit remains when terms count only for what is left of them."""
    lost = sum(share * (1 - left.get(term, 1)) for term, share in fit.shares.items())
    return math.sqrt(max(1 - lost, 0))
