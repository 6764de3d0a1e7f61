"""What the best files gain once they are parsed and can be compared with each other."""

from __future__ import annotations

import re
from collections import defaultdict

from outrider.index.search.passages import Passage
from outrider.index.search.query import Term, words
from outrider.index.search.relevance import matches
from outrider.index.search.roles import module_path

_WHOLE_NAME, _USED = 0.2, 0.2
"""The most that each kind of evidence adds to a factor of 1."""
_SHORTEST_NAME = 4


def name_factors(terms: list[Term], paths: list[str]) -> dict[str, float]:
    """For each file, a factor that grows with the share of its name that is in the query."""
    names = {path: words(module_path(path).rpartition("/")[2]) for path in paths}
    every = [word for name in names.values() for word in name]
    asked = {word for word, found in zip(every, matches(terms, every), strict=True) if found}
    return {
        path: 1 + _WHOLE_NAME * sum(word in asked for word in name) / (len(name) or 1)
        for path, name in names.items()
    }


def use_factors(pieces: list[Passage], scored: list[tuple[Passage, float]]) -> dict[str, float]:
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
    return {path: 1 + _USED * total / (1 + total) for path, total in totals.items()}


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
