"""The files that search ranks together, as the word tier's segments hold them."""

from __future__ import annotations

import difflib
from collections.abc import Iterable

from outrider.index.search.fulltext import frequency, frequency_part, scored, spaced, stem
from outrider.index.search.roles import module_path
from outrider.index.storage.segment import FIELDS, Group, Segment
from outrider.index.storage.words import Words

_LIKENESS = 0.8


class FileGroup:
    """For one query. What it tells does not depend on how the files lie in segments."""

    def __init__(self, words: Words, group: Group) -> None:
        self._segments, self._ask = words.ranked(group), words.segments.ask
        self.count = sum(
            len(at.live) - len(at.live.keys() & at.catalogue.unreadable) for at in self._segments
        )
        self._mean_lengths = {
            field: sum(
                sum(map(at.catalogue.lengths[field].__getitem__, at.live)) for at in self._segments
            )
            / (self.count or 1)
            for field in FIELDS
        }

    def strengths(self, field: str, phrases: Iterable[str]) -> dict[str, float]:
        """BM25's frequency part for each file with one of the phrases: 1 is typical, 2.2 most."""
        best: dict[str, float] = {}
        phrases, mean = list(phrases), self._mean_lengths[field]
        for found in self._ask(lambda at: _frequencies(at, field, phrases), self._segments):
            for path, (times, length) in found.items():
                best[path] = frequency_part(times, length / mean)
        return best

    def named(self, name: str) -> list[str]:
        """The files that go by this name, without their folders and endings."""
        alike = self.strengths("names", [spaced(name)])
        return [path for path in alike if module_path(path).rpartition("/")[2] == name]

    def nearest(self, word: str) -> str:
        """The stem in the files that a misspelt word is most like, or else the word."""
        query = "SELECT term FROM contents_terms WHERE term >= ? AND term < ?"
        bounds = word[0], word[0] + "\U0010ffff"
        rows = self._ask(lambda at: at.rows("texts", query, *bounds), self._segments)
        stems = {row[0] for found in rows for row in found}
        close = difflib.get_close_matches(stem(word), stems, len(stems) or 1, _LIKENESS)
        return next(filter(self._is_held, close), word)

    def _is_held(self, term: str) -> bool:
        """A segment still has the stems of files that have changed."""
        query = "SELECT DISTINCT doc FROM contents_places WHERE term = ?"
        return any(
            self._ask(
                lambda at: any(number in at.live for (number,) in at.rows("texts", query, term)),
                self._segments,
            )
        )


def _frequencies(segment: Segment, field: str, phrases: list[str]) -> dict[str, tuple[int, int]]:
    """For each live file, how often it holds the phrase that it holds most, and its length."""
    lengths, live = segment.catalogue.lengths[field], segment.live
    count = len(lengths) - len(segment.catalogue.unreadable)
    most: dict[int, float] = {}
    for phrase in phrases:
        for number, part in scored(lambda *at: segment.rows("texts", *at), field, count, phrase):
            if part > most.get(number, 0):
                most[number] = part
    # FTS5 does not give out frequencies, so they are worked back from its scores.
    mean = sum(lengths) / count if most else 1
    return {
        live[number]: (frequency(part, lengths[number] / mean), lengths[number])
        for number, part in most.items()
        if number in live
    }
