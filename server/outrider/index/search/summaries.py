"""Finding a declaration by a description of it, which often retells its documentation."""

from __future__ import annotations

import heapq

from outrider.index.search.fit import Fit
from outrider.index.search.query import Query, Term, Weight, without_filler
from outrider.index.search.relevance import asked

_RETOLD = Weight(0, 1)
"""The most that is added to a factor of 1."""
_DOUBT = 2
"""Words added to each summary's count, since a very short one is covered by chance."""
_JUDGED = 300


def by_summary(
    query: Query, terms: list[Term], scored: list[tuple[Fit, float]]
) -> list[tuple[Fit, float]]:
    """The scores, with the best raised by the share of their summary that the query holds."""
    if not (most := _RETOLD.at(query.description)):
        return scored
    best = heapq.nlargest(_JUDGED, range(len(scored)), key=lambda number: scored[number][1])
    summaries = {number: without_filler(scored[number][0].passage.summary) for number in best}
    held = asked(terms, (word for summary in summaries.values() for word in summary))
    shares = {n: len(summary & held) / (len(summary) + _DOUBT) for n, summary in summaries.items()}
    return [(fit, score * (1 + most * shares.get(n, 0))) for n, (fit, score) in enumerate(scored)]
