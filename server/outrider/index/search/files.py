"""The first step of a search: which files are about the query. Nothing is parsed."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from outrider.index.search import roles
from outrider.index.search.group import FileGroup
from outrider.index.search.query import Query, Term, Weight, words

# What a word counts for in a path, against 1 in the text.
_FILE_NAME, _FOLDER = Weight(2, 1), 0.8
# Bonuses, against 1 for the file whose words fit best.
_DECLARES, _MENTIONED = Weight(0.25, 0.5), 0.3
_KEYWORDS = "def class function func fn fun interface struct enum trait type module const"


@dataclass(frozen=True)
class RankedFiles:
    scores: dict[str, float]
    """Best first. Words alone give a file at most 1."""
    terms: list[Term]
    """The query's terms, now weighted by their rarity too."""
    missing: list[Term]
    """The central terms that no file holds."""


class FileRanking:
    def __init__(self, files: FileGroup) -> None:
        self._files = files

    def rank(self, query: Query, limit: int) -> RankedFiles:
        totals: dict[str, float] = defaultdict(float)
        terms, missing = [], []
        in_path = {"names": _FILE_NAME.at(query.description), "folders": _FOLDER}
        for term in query.terms:
            strengths, in_full = self._strengths("contents", term)
            weight = term.weight * rarity(in_full or len(strengths), self._files.count)
            for field, factor in in_path.items():
                for path, strength in self._strengths(field, term)[0].items():
                    strengths[path] = strengths.get(path, 0) + factor * strength
            for path, strength in strengths.items():
                totals[path] += weight * strength
            if strengths:
                terms.append(replace(term, weight=weight))
            elif term.central:
                missing.append(term)
        best = max(totals.values(), default=1)
        scores = {path: total / best for path, total in totals.items()}
        for bonuses in (self._declaring(query), self._mentioned(query)):
            for path, bonus in bonuses.items():
                scores[path] = scores.get(path, 0) + bonus
        return RankedFiles(_best(scores, query, limit), terms, missing)

    def holds_words(self, name: str) -> bool:
        """Whether each word of a name is in some file."""
        return all(self._holds(word) for word in words(name))

    def respell(self, name: str) -> str:
        """The words of a name, with each that no file holds replaced by the nearest one."""
        return "_".join(at if self._holds(at) else self._files.nearest(at) for at in words(name))

    def _strengths(self, field: str, term: Term) -> tuple[dict[str, float], int]:
        """How strongly each file holds a term in any form, and how many hold it in full."""
        in_full = self._files.strengths(field, term.spellings)
        return term.or_shortened(in_full, partial(self._files.strengths, field)), len(in_full)

    def _holds(self, word: str) -> bool:
        return bool(self._files.strengths("contents", [word]))

    def _declaring(self, query: Query) -> dict[str, float]:
        """Files in which a name from the query follows a word like `class`."""
        bonuses: dict[str, float] = defaultdict(float)
        parts = {
            part: weight
            for name, weight in reversed(query.names.items())
            for part in name.split(".")[-2:]
        }
        for part, weight in parts.items():
            if phrase := " ".join(words(part)):
                phrases = [f"{word} {phrase}" for word in _KEYWORDS.split()]
                paths = self._files.strengths("contents", phrases)
                for path in paths:
                    bonuses[path] += _DECLARES.at(query.description) * weight / len(paths) ** 0.5
        return bonuses

    def _mentioned(self, query: Query) -> dict[str, float]:
        """Files that the query names: by a path from any machine, or as a dotted module."""
        bonuses: dict[str, float] = {}
        for mention, weight in query.paths.items():
            dotted = mention.replace(".", "/")
            readings = [roles.module_path(mention), dotted, dotted.rpartition("/")[0]]
            for number, reading in enumerate(readings):
                paths = [
                    path
                    for path in self._files.named(reading.rpartition("/")[2])
                    if (
                        _same_ending(path, mention)
                        if number == 0
                        else "/" in reading and _same_ending(roles.module_path(path), reading)
                    )
                ]
                for path in paths:
                    bonuses[path] = max(bonuses.get(path, 0), _MENTIONED * weight / len(paths))
        return bonuses


def rarity(holders: int, count: int) -> float:
    """BM25's weight for a term that so many of `count` texts hold."""
    return math.log(1 + (count - holders + 0.5) / (holders + 0.5))


def _same_ending(one: str, other: str) -> bool:
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


def _best(scores: dict[str, float], query: Query, limit: int) -> dict[str, float]:
    """The best files once their roles count. No role adds, so most need not be judged."""
    weighed: dict[str, float] = {}
    highest: list[float] = []
    for path in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(highest) == limit and scores[path] < highest[0]:
            break
        weighed[path] = scores[path] * (_prior(path) * query.weight_of(is_test=roles.is_test(path)))
        (heapq.heappush if len(highest) < limit else heapq.heappushpop)(highest, weighed[path])
    order = sorted(weighed, key=lambda path: (-weighed[path], path))[:limit]
    return {path: weighed[path] for path in order}


def _prior(path: str) -> float:
    if roles.is_bulk(path) or roles.is_translation(path):
        return 0.3
    if not roles.is_source(path):
        return 0.6
    return 0.6 if roles.is_example(path) else 1
