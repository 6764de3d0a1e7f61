"""A question that asks several things, for which one search finds only the loudest."""

from __future__ import annotations

import re
from functools import partial

from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.query import parse

_LONGEST, _MOST_CLAUSES = 600, 4
_ASKING = r"(?:how|where|what|when|which|who|why)\b"
_BETWEEN = re.compile(rf"(?:[,;:.]\s+(?:and\s+)?|\s+and\s+)(?={_ASKING})|\?\s+", re.IGNORECASE)


async def clause_leads(index: Index, question: str) -> list[Symbol]:
    """The best match for each thing that is asked. None if only one thing is."""
    leads = []
    for clause in await index.offload(partial(_clauses, question)):
        hits = await index.search(clause, 5)
        leads += [hit.symbol for hit in hits if hit.symbol.kind != "module"][:1]
    return list(dict.fromkeys(leads))


def _clauses(question: str) -> list[str]:
    """One with too few words of its own, like "and why is that", leans on the one before."""
    pieces = _BETWEEN.split(question) if len(question) <= _LONGEST else []
    asking = [piece for piece in pieces if re.search(rf"(?i)\b{_ASKING}", piece)]
    whole = [piece for piece in asking if sum(term.central for term in parse(piece).terms) > 1]
    return whole[:_MOST_CLAUSES] if len(whole) > 1 else []
