"""How much a few texts in hand have to do with a query."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing

from outrider.index.search.fulltext import FullText
from outrider.index.search.query import Term


def matches(terms: list[Term], texts: list[str]) -> list[dict[Term, float]]:
    """For each text, the terms that it holds and how strongly: 1 is typical. Blocks."""
    found: list[dict[Term, float]] = [{} for _ in texts]
    if not (terms and any(texts)):  # making the table is most of the cost
        return found
    with closing(FullText((n, text) for n, text in enumerate(texts) if text)) as table:
        for term in terms:
            in_full = table.strengths(term.spellings)
            for number, strength in term.or_shortened(in_full, table.strengths).items():
                found[number][term] = strength
    return found


def asked(terms: list[Term], words: Iterable[str]) -> set[str]:
    """The words that are a form of one of the terms. Blocks."""
    distinct = list(set(words))
    return {word for word, found in zip(distinct, matches(terms, distinct), strict=True) if found}
