"""The first step of a search: which files are about the query. Nothing is parsed."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from outrider.index.search import roles
from outrider.index.search.fulltext import FullText
from outrider.index.search.query import Query, Term, words
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

# What a word counts for in a path, against 1 in the text.
_FILE_NAME, _FOLDER = 3.2, 0.8
# Bonuses, against 1 for the file whose words fit best.
_DECLARES, _MENTIONED = 0.25, 0.3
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
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._contents, self._names, self._folders = FullText(), FullText(), FullText()
        self._keys: dict[str, int] = {}
        self._paths: list[str] = []
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        self._priors: dict[str, tuple[float, bool]] = {}

    def update(self, paths: Iterable[str]) -> None:
        """Read these files again. One that cannot be read is dropped."""
        for path in paths:
            if (key := self._keys.setdefault(path, len(self._keys))) == len(self._paths):
                self._paths.append(path)
            folder, _, name = _module_path(path).rpartition("/")
            try:
                self._contents.put(key, self._workspace.read(path).content)
            except Unreadable:
                for table in (self._contents, self._names, self._folders):
                    table.remove(key)
                self._by_stem[name].discard(path)
                continue
            self._names.put(key, name)
            self._folders.put(key, folder)
            self._by_stem[name].add(path)
            self._priors[path] = _prior(path), roles.is_test(path)

    def rank(self, query: Query, limit: int) -> RankedFiles:
        totals: dict[int, float] = defaultdict(float)
        terms, missing = [], []
        for term in query.terms:
            strengths = self._contents.strengths(term.spellings)
            weight = term.weight * self._rarity(len(strengths))
            for factor, table in ((_FILE_NAME, self._names), (_FOLDER, self._folders)):
                for key, strength in table.strengths(term.spellings).items():
                    strengths[key] = strengths.get(key, 0) + factor * strength
            for key, strength in strengths.items():
                totals[key] += weight * strength
            if strengths:
                terms.append(replace(term, weight=weight))
            elif term.central:
                missing.append(term)
        best = max(totals.values(), default=1)
        scores = {self._paths[key]: total / best for key, total in totals.items()}
        for bonuses in (self._declaring(query), self._mentioned(query)):
            for path, bonus in bonuses.items():
                scores[path] = scores.get(path, 0) + bonus
        for path in scores:
            prior, is_test = self._priors[path]
            scores[path] *= prior * query.weight_of(is_test=is_test)
        order = sorted(scores, key=lambda path: (-scores[path], path))[:limit]
        return RankedFiles({path: scores[path] for path in order}, terms, missing)

    def holds_words(self, name: str) -> bool:
        """Whether each word of a name is in some file."""
        return all(self._contents.strengths([word]) for word in words(name))

    def respell(self, name: str) -> str:
        """The words of a name, with each that no file holds replaced by the nearest one."""
        contents = self._contents
        return "_".join(w if contents.strengths([w]) else contents.nearest(w) for w in words(name))

    def close(self) -> None:
        for table in (self._contents, self._names, self._folders):
            table.close()

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (len(self._contents) - holders + 0.5) / (holders + 0.5))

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
                keys = self._contents.strengths(f"{word} {phrase}" for word in _KEYWORDS.split())
                for key in keys:
                    bonuses[self._paths[key]] += _DECLARES * weight / len(keys) ** 0.5
        return bonuses

    def _mentioned(self, query: Query) -> dict[str, float]:
        """Files that the query names: by a path from any machine, or as a dotted module."""
        bonuses: dict[str, float] = {}
        for mention, weight in query.paths.items():
            dotted = mention.replace(".", "/")
            readings = [_module_path(mention), dotted, dotted.rpartition("/")[0]]
            for number, reading in enumerate(readings):
                paths = [
                    path
                    for path in self._by_stem.get(reading.rpartition("/")[2], ())
                    if (
                        _same_ending(path, mention)
                        if number == 0
                        else "/" in reading and _same_ending(_module_path(path), reading)
                    )
                ]
                for path in paths:
                    bonuses[path] = max(bonuses.get(path, 0), _MENTIONED * weight / len(paths))
        return bonuses


def _same_ending(one: str, other: str) -> bool:
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


def _module_path(path: str) -> str:
    """Without its ending. A folder's front file goes by the folder's name."""
    folder, slash, name = path.rpartition("/")
    stem = name.rpartition(".")[0] or name
    return folder if folder and stem in roles.FOLDER_FILES else folder + slash + stem


def _prior(path: str) -> float:
    if roles.is_generated(path) or roles.is_data(path):
        return 0.3
    if not roles.is_source(path):
        return 0.6
    return 0.6 if roles.is_example(path) else 1
