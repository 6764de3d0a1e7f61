"""The second step of a search: how well each passage of the best files fits the query."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass

from outrider.index.model import Symbol
from outrider.index.search.files import rarity
from outrider.index.search.passages import Passage
from outrider.index.search.query import Query, Term, Weight
from outrider.index.search.relevance import matches
from outrider.index.search.roles import module_path
from outrider.index.search.synonyms import synonyms

# What a word counts for in other places, against 1 in the body.
_OWN_NAME, _SYNONYM_IN_NAME, _OUTER_NAME, _PATH = Weight(1.8, 1.3), 1.2, 0.8, 0.6
_SATURATION = 0.9
"""An exponent. Below 1, two words in one place each beat one word in two places."""
_LOCAL_RARITY = 0.33
"""An exponent. A word that is all over the best files does not tell their passages apart."""
_NAMED = 0.6
"""The bonus of a symbol that the query names, against 1 for the one whose words fit best."""
_MINOR = 0.6
_FULL_LENGTH = 4000
_LENGTH = Weight(0.12, 0.04)
"""An exponent. A long text holds many of a description's words by chance."""


@dataclass(frozen=True)
class Fit:
    passage: Passage
    score: float
    """Words alone give a passage at most 1."""
    shares: dict[Term, float]
    """The part of its words' score that each term gave. They add up to 1."""
    in_name: frozenset[Term]


def fits(query: Query, terms: list[Term], pieces: list[Passage]) -> list[Fit]:
    """The passages that have anything to do with the query."""
    symbols = [piece.symbol for piece in pieces]
    names = ["" if s.name == s.path.rpartition("/")[2] else s.name for s in symbols]
    in_bodies, in_names = matches(terms, [piece.content for piece in pieces]), matches(terms, names)
    strengths = _sum_of(
        (1, in_bodies),
        (_OWN_NAME.at(query.description), in_names),
        (_OUTER_NAME, matches(terms, [s.qualified.removesuffix(s.name) for s in symbols])),
    )
    paths = list(dict.fromkeys(symbol.path for symbol in symbols))
    in_paths = dict(zip(paths, matches(terms, list(map(module_path, paths))), strict=True))
    hints = _sum_of(
        (_SYNONYM_IN_NAME, _synonyms_in(terms, names, in_names)),
        (_PATH, [in_paths[symbol.path] for symbol in symbols]),
    )
    # Hints add to a passage's own words. Alone, they would make hits of much that is unrelated.
    hints = [hint if own else {} for hint, own in zip(hints, strengths, strict=True)]
    holders = Counter(term for found in in_bodies for term in found)
    weights = {t: t.weight * rarity(holders[t], len(pieces)) ** _LOCAL_RARITY for t in terms}
    parts = [
        {term: weights[term] * strength**_SATURATION for term, strength in found.items()}
        for found in _sum_of((1, strengths), (1, hints))
    ]
    totals = [sum(part.values()) for part in parts]
    best, named = max(totals, default=0) or 1, _named(query, symbols)
    power = _LENGTH.at(query.description)
    return [
        Fit(piece, score, {term: part[term] / total for term in part}, frozenset(in_name))
        for piece, part, total, in_name in zip(pieces, parts, totals, in_names, strict=True)
        if (score := (total / best + named.get(piece.symbol, 0)) * _substance(piece, power))
    ]


def _sum_of(*fields: tuple[float, list[dict[Term, float]]]) -> list[dict[Term, float]]:
    """For each passage, each term's strengths in all fields, times the fields' factors."""
    sums: list[dict[Term, float]] = [{} for _ in fields[0][1]]
    for factor, field in fields:
        for total, found in zip(sums, field, strict=True):
            for term, strength in found.items():
                total[term] = total.get(term, 0) + factor * strength
    return sums


def _synonyms_in(
    terms: list[Term], names: list[str], in_names: list[dict[Term, float]]
) -> list[dict[Term, float]]:
    """For each name, the terms that it holds only as a synonym."""
    alike = synonyms(terms)
    return [
        {term: 1 for term, group in alike.items() if group in found and term not in in_name}
        for found, in_name in zip(matches(list(alike.values()), names), in_names, strict=True)
    ]


def _substance(piece: Passage, power: float) -> float:
    """Up to 1. BM25 favours short texts, but the work is seldom done in a stub or a constant."""
    length = (min(len(piece.content), _FULL_LENGTH) + 100) / (_FULL_LENGTH + 100)
    return math.pow(length, power) * (_MINOR if piece.is_minor else 1)


def _named(query: Query, symbols: list[Symbol]) -> dict[Symbol, float]:
    """The bonus of each symbol that the query may name, by how surely it does."""
    bonuses: dict[Symbol, float] = {}
    for name, weight in query.names.items():
        last = name.rpartition(".")[2]
        namesakes = [symbol for symbol in symbols if symbol.name == last]
        exact = [symbol for symbol in namesakes if f".{name}".endswith(f".{symbol.qualified}")]
        for symbol in namesakes:
            share = 1 / len(exact) ** 0.5 if symbol in exact else 0.7 / len(namesakes) ** 0.5
            bonuses[symbol] = max(bonuses.get(symbol, 0), _NAMED * weight * share)
    return bonuses
