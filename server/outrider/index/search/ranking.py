"""Ranked search: the best files by their words, then the best symbols in those files."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from outrider.index.model import Hit, Symbol
from outrider.index.search import roles
from outrider.index.search.files import FileRanking, RankedFiles
from outrider.index.search.group import FileGroup
from outrider.index.search.passages import Passage, passages
from outrider.index.search.query import Query, parse
from outrider.index.search.relevance import matches
from outrider.index.storage.words import Words
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable

Outlines = Callable[[list[str]], dict[str, list[Symbol]]]

_FEWEST_FILES, _MOST_FILES = 10, 100
# What a word counts for in a name, against 1 in the body.
_OWN_NAME, _OUTER_NAME = 1.8, 0.8
# The bonus of a symbol that the query names, against 1 for the one whose words fit best.
_NAMED = 0.6
_DAMPING = 0.95
_MINOR_KINDS, _MINOR = ("field", "variable", "module"), 0.6
_FULL_LENGTH = 4000


class Search:
    """Its methods block, and are for one thread. The word tier keeps its index."""

    def __init__(self, workspace: Workspace, words: Words, outlines: Outlines) -> None:
        self._workspace, self._words, self._outlines = workspace, words, outlines

    def query(self, text: str, limit: int) -> list[Hit]:
        """The best symbols for any text, best first."""
        query = parse(text)
        if not query.terms or limit < 1:
            return []
        return self._words.segments.despite_damage(lambda: self._hits(query, text.strip(), limit))

    def _hits(self, query: Query, text: str, limit: int) -> list[Hit]:
        count = min(max(limit // 3, _FEWEST_FILES), _MOST_FILES)
        own = self._ranking(bulk=False)
        files = own.rank(query, count)
        hits = self._symbols(query, files) if "\n" in text or _has_subject(own, files) else []
        # Copies and data are large and seldom wanted. They are searched only when one is named,
        # or for words that no other file holds.
        if any(map(roles.is_bulk, query.paths)):
            hits += self._symbols(query, self._ranking(bulk=True).rank(query, count))
        elif files.missing:
            rest = replace(query, terms=files.missing, names={})
            if in_bulk := self._symbols(rest, self._ranking(bulk=True).rank(rest, count)):
                hits += in_bulk
            elif list(query.names) == [text]:
                # A lone name that is written nowhere may be misspelt.
                own = self._ranking(bulk=False)  # its segments may have been replaced
                query = parse(own.respell(text))
                files = own.rank(query, count)
                if _has_subject(own, files):
                    hits = self._symbols(query, files)
        return _spread(_exact_first(hits, text))[:limit]

    def _ranking(self, *, bulk: bool) -> FileRanking:
        return FileRanking(FileGroup(self._words, "bulk" if bulk else "own"))

    def _symbols(self, query: Query, files: RankedFiles) -> list[Hit]:
        texts: list[Text] = []
        for path in files.scores:
            with suppress(Unreadable):
                texts.append(self._workspace.read(path))
        outlines = self._outlines([text.path for text in texts])
        pieces = [piece for text in texts for piece in passages(text, outlines.get(text.path, []))]
        hits = [
            Hit(piece.symbol, _file_score(query, files, piece.symbol) * score**0.5)
            for piece, score in zip(pieces, _scores(query, files, pieces), strict=True)
            if score
        ]
        # A file that matched by its path alone is found at its start.
        found = {hit.symbol.path for hit in hits}
        firsts = {piece.symbol.path: piece.symbol for piece in reversed(pieces)}
        return hits + [
            Hit(symbol, files.scores[path] / 2)
            for path, symbol in firsts.items()
            if path not in found
        ]


def _has_subject(ranking: FileRanking, files: RankedFiles) -> bool:
    """False when all that was found is a verb like `get`, or a piece of an unknown name."""
    return (
        not files.missing
        or any(term.central for term in files.terms)
        or any(ranking.holds_words(term.spellings[0]) for term in files.missing)
    )


def _file_score(query: Query, files: RankedFiles, symbol: Symbol) -> float:
    """A test that is kept beside the code counts as it would in a file of tests."""
    score = files.scores[symbol.path]
    if symbol.is_inline_test and not roles.is_test(symbol.path):
        return score * query.weight_of(is_test=True) / query.weight_of(is_test=False)
    return score


def _scores(query: Query, files: RankedFiles, pieces: list[Passage]) -> list[float]:
    symbols = [piece.symbol for piece in pieces]
    fields = [
        (1, [piece.content for piece in pieces]),
        (_OWN_NAME, ["" if s.name == s.path.rpartition("/")[2] else s.name for s in symbols]),
        (_OUTER_NAME, [s.qualified.removesuffix(s.name) for s in symbols]),
    ]
    totals = [0.0] * len(pieces)
    for factor, texts in fields:
        for number, found in enumerate(matches(files.terms, texts)):
            totals[number] += factor * sum(term.weight * found[term] for term in found)
    best = max(totals, default=0) or 1
    named = _named(query, symbols)
    return [
        (total / best + _NAMED * named.get(piece.symbol, 0)) * _substance(piece)
        for piece, total in zip(pieces, totals, strict=True)
    ]


def _substance(piece: Passage) -> float:
    """Up to 1. BM25 favours short texts, but the work is seldom done in a stub or a constant."""
    length = (min(len(piece.content), _FULL_LENGTH) + 100) / (_FULL_LENGTH + 100)
    return math.pow(length, 0.12) * (_MINOR if piece.symbol.kind in _MINOR_KINDS else 1)


def _named(query: Query, symbols: list[Symbol]) -> dict[Symbol, float]:
    """How surely the query names each symbol, up to 1."""
    sureness: dict[Symbol, float] = {}
    for name, weight in query.names.items():
        last = name.rpartition(".")[2]
        namesakes = [symbol for symbol in symbols if symbol.name == last]
        exact = [symbol for symbol in namesakes if f".{name}".endswith(f".{symbol.qualified}")]
        for symbol in namesakes:
            share = 1 / len(exact) ** 0.5 if symbol in exact else 0.7 / len(namesakes) ** 0.5
            sureness[symbol] = max(sureness.get(symbol, 0), weight * share)
    return sureness


def _exact_first(hits: list[Hit], text: str) -> list[Hit]:
    """A declaration outside the tests leads when its full name is the whole query."""

    def is_exact(symbol: Symbol) -> bool:
        is_test = symbol.is_inline_test or roles.is_test(symbol.path)
        return symbol.qualified == text and symbol.kind != "module" and not is_test

    best = max((hit.score for hit in hits), default=0)
    return [Hit(hit.symbol, hit.score + best) if is_exact(hit.symbol) else hit for hit in hits]


def _spread(hits: list[Hit]) -> list[Hit]:
    """Best first, with each further hit from one file worth a little less."""
    seen: Counter[str] = Counter()
    damped = []
    for hit in sorted(hits, key=_order):
        damped.append(Hit(hit.symbol, hit.score * _DAMPING ** seen[hit.symbol.path]))
        seen[hit.symbol.path] += 1
    return sorted(damped, key=_order)


def _order(hit: Hit) -> tuple[float, str, int]:
    return -hit.score, hit.symbol.path, hit.symbol.span.line
