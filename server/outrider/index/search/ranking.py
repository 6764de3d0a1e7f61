"""Ranked search: the best files by their words, then the best symbols in those files."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from outrider.index.model import Hit, Symbol
from outrider.index.search import roles
from outrider.index.search.files import FileRanking, RankedFiles
from outrider.index.search.fit import fits
from outrider.index.search.group import FileGroup
from outrider.index.search.order import spread, varied
from outrider.index.search.passages import Passage, passages
from outrider.index.search.query import Query, Weight, parse
from outrider.index.search.standing import name_factors, tested_factors, use_factors
from outrider.index.search.summaries import by_summary
from outrider.index.storage.words import Words
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable

Outlines = Callable[[list[str]], dict[str, list[Symbol]]]
Lookup = Callable[[str], list[Symbol]]

FEWEST_FILES, _MOST_FILES = 10, 100
"""How many files are ranked. Each gives a hit, so a search with fewer hits has left none out."""
_BREADTH = Weight(1, 2)
"""A factor for the files that are parsed. What is described may be a small part of its file."""
_NAMESAKES = 3
_FUNCTION = 1.1
"""A question is more often about what code does than about the type that holds its data."""


class Search:
    """Its methods block, and are for one thread. The word tier keeps its index."""

    def __init__(
        self, workspace: Workspace, words: Words, outlines: Outlines, lookup: Lookup
    ) -> None:
        self._workspace, self._words = workspace, words
        self._outlines, self._lookup = outlines, lookup

    def query(self, text: str, limit: int) -> list[Hit]:
        """The best symbols for any text, best first."""
        query = parse(text)
        if not query.terms or limit < 1:
            return []
        return self._words.segments.despite_damage(lambda: self._hits(query, text.strip(), limit))

    def _hits(self, query: Query, text: str, limit: int) -> list[Hit]:
        wanted = max(limit // 3, FEWEST_FILES) * _BREADTH.at(query.description)
        count = min(int(wanted), _MOST_FILES)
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
        return spread(_exact_first(hits + self._missed(hits, text), text))[:limit]

    def _missed(self, hits: list[Hit], text: str) -> list[Hit]:
        """The declarations of a lone name, if files that only use it have crowded them all out."""
        if not re.fullmatch(r"[\w.]+", text) or any(_is_exact(hit.symbol, text) for hit in hits):
            return []
        best = max((hit.score for hit in hits), default=1)
        exact = [at for at in self._lookup(text) if _is_exact(at, text)]
        return [Hit(at, best) for at in exact if not roles.is_bulk(at.path)][:_NAMESAKES]

    def _ranking(self, *, bulk: bool) -> FileRanking:
        return FileRanking(FileGroup(self._words, "bulk" if bulk else "own"))

    def _symbols(self, query: Query, files: RankedFiles) -> list[Hit]:
        texts: list[Text] = []
        for path in files.scores:
            with suppress(Unreadable):
                texts.append(self._workspace.read(path))
        outlines = self._outlines([text.path for text in texts])
        pieces = [piece for text in texts for piece in passages(text, outlines.get(text.path, []))]
        hits = _scored(query, files, pieces)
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


def _scored(query: Query, files: RankedFiles, pieces: list[Passage]) -> list[Hit]:
    """The passages that fit, each scored by its own words and by its file."""
    by_name = name_factors(files.terms, list(files.scores))
    power = (1 + query.detail) / 2  # a topic is a file's, and a description one declaration's
    scored = []
    for fit in fits(query, files.terms, pieces):
        symbol = fit.passage.symbol
        of_file = _file_score(query, files, symbol) * by_name[symbol.path]
        of_kind = _FUNCTION if symbol.kind in ("function", "method") else 1
        scored.append((fit, of_file * of_kind * fit.score**power))
    votes = [(fit.passage, score) for fit, score in scored]
    by_use, by_test = use_factors(query, pieces, votes), tested_factors(query, votes)
    gains = {path: by_use[path] * by_test[path] for path in by_test}
    scored = [(fit, score * gains[fit.passage.symbol.path]) for fit, score in scored]
    return varied(by_summary(query, files.terms, scored))


def _file_score(query: Query, files: RankedFiles, symbol: Symbol) -> float:
    """A test that is kept beside the code counts as it would in a file of tests."""
    score = files.scores[symbol.path]
    if symbol.is_inline_test and not roles.is_test(symbol.path):
        return score * query.weight_of(is_test=True) / query.weight_of(is_test=False)
    return score


def _exact_first(hits: list[Hit], text: str) -> list[Hit]:
    """A declaration outside the tests leads when its full name is the whole query."""
    best = max((hit.score for hit in hits), default=0)
    return [
        Hit(hit.symbol, hit.score + best) if _is_exact(hit.symbol, text) else hit for hit in hits
    ]


def _is_exact(symbol: Symbol, text: str) -> bool:
    is_test = symbol.is_inline_test or roles.is_test(symbol.path)
    return symbol.qualified == text and symbol.kind != "module" and not is_test
