"""What the best files gain once they are parsed and can be compared with each other."""

from __future__ import annotations

import re
from collections import defaultdict

from outrider.index.search.passages import Passage
from outrider.index.search.query import Query, Term, Weight, words
from outrider.index.search.relevance import asked
from outrider.index.search.roles import is_test, module_path

_WHOLE_NAME, _USED, _TESTED = 0.2, Weight(0.2, 0.4), 0.2
"""The most that each kind of evidence adds to a factor of 1."""
_SHORTEST_NAME = 4


def name_factors(terms: list[Term], paths: list[str]) -> dict[str, float]:
    """For each file, a factor that grows with the share of its name that is in the query."""
    names = {path: _name(path) for path in paths}
    held = asked(terms, (word for name in names.values() for word in name))
    return {
        path: 1 + _WHOLE_NAME * sum(word in held for word in name) / (len(name) or 1)
        for path, name in names.items()
    }


def use_factors(
    query: Query, pieces: list[Passage], scored: list[tuple[Passage, float]]
) -> dict[str, float]:
    """For each file, a factor that grows when good hits elsewhere name what it declares.

    Callers, tests and documents often have the asker's words where the code itself does not.
    """
    homes = _homes(pieces)
    best = max((score for _, score in scored), default=1)
    votes: dict[str, dict[str, float]] = {piece.symbol.path: {} for piece in pieces}
    for piece, score in scored:
        voter = piece.symbol.path
        for home in {homes.get(name, voter) for name in re.findall(r"\w+", piece.content)}:
            if home != voter:
                votes[home][voter] = max(votes[home].get(voter, 0), (score / best) ** 2)
    totals = {path: sum(by_voter.values()) for path, by_voter in votes.items()}
    most = _USED.at(query.description)
    return {path: 1 + most * total / (1 + total) for path, total in totals.items()}


def tested_factors(query: Query, scored: list[tuple[Passage, float]]) -> dict[str, float]:
    """For each file, a factor that grows with the best hit in a test that is named after it."""
    tops = {piece.symbol.path: score for piece, score in sorted(scored, key=lambda pair: pair[1])}
    best = max(tops.values(), default=1) * query.weight_of(is_test=True)
    names = {path: f" {' '.join(_name(path))} " for path in tops}
    tests = {path: min(score / best, 1) for path, score in tops.items() if is_test(path)}
    factors = dict.fromkeys(tops, 1.0)
    for path in tops.keys() - tests.keys():
        votes = [vote for test, vote in tests.items() if names[path] in names[test]]
        factors[path] += _TESTED * max(votes, default=0) ** 2
    return factors


def _name(path: str) -> list[str]:
    return words(module_path(path).rpartition("/")[2])


def _homes(pieces: list[Passage]) -> dict[str, str]:
    """The file of each name that only one declares, and that cannot be taken for a plain word."""
    paths: dict[str, set[str]] = defaultdict(set)
    for piece in pieces:
        symbol, name = piece.symbol, piece.symbol.name
        if len(name) >= _SHORTEST_NAME and not piece.is_minor:
            is_top_type = name == symbol.qualified and name[0].isupper()
            if is_top_type or re.search(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]", name):
                paths[name].add(symbol.path)
    return {name: found.pop() for name, found in paths.items() if len(found) == 1}
