"""Reading a query: a name, a question, or a whole bug report."""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from msgspec import Struct

from outrider.base.errors import OutriderError
from outrider.index.search.abbreviations import ABBREVIATED, abbreviations
from outrider.index.search.fulltext import UNSPACED, spaced, stem

Key = TypeVar("Key")

MAX_QUERY_CHARACTERS = 100_000
_MAX_TERMS = 64
_MAX_NAMES = 24
_MAX_WORD_CHARACTERS = 100
_TOPIC_WORDS, _DETAILED_WORDS = 12, 24
_TITLE_WEIGHT = 3
_PAIR_WEIGHT = 0.6
_LIGHT_WEIGHT = 0.4
_FILLER = """
    a about after all also am an and any are as at be been before being between but by can could
    did do does doing done each explain for from had happen happens has have here how i if
    implementation implemented in into is it its just like me my no not of on one only or other our
    please s should show so some such t tell than that the their them then there these they this
    those through to up us use used uses using via was we were what when where whether which while
    who why will with work works would you your
    across against already among another around because behind both cannot during either ever every
    instead itself less many may might more most much must neither never ones onto rather regarding
    since still themselves too under until upon versus very whom whose within without
"""
_CONTRACTION = r"(?i)\b[a-z]+n['’]t\b|(?<=[a-z])['’](?:d|ll|m|re|s|ve)\b"
_LIGHT_VERBS = """
    call calls called come comes cover covers get gets go goes got made make makes reach reaches
    take takes
"""


class Weight(Struct, frozen=True):
    """A number that ranking uses, which depends on the kind of query."""

    usual: float
    in_description: float

    def at(self, description: float) -> float:
        """Its value for a query's `description`."""
        return self.usual + description * (self.in_description - self.usual)


_FADING = Weight(0, 0.03)
"""How fast words lose weight along a line. A description opens with what it is about."""
_UNASKED_CODE = Weight(0.75, 1)
"""The most that code counts for when tests are asked about: it is often what they test."""


class Term(Struct, frozen=True):
    spellings: tuple[str, ...]
    """Phrases that all mean it, like `query set` and `queryset`."""
    weight: float
    central: bool
    """Whether it is a whole word or name of the first line."""
    short_forms: tuple[str, ...] = ()

    def or_shortened(
        self, found: dict[Key, float], look_up: Callable[[Iterable[str]], dict[Key, float]]
    ) -> dict[Key, float]:
        """Adds the texts that hold a short form to the strengths found for the spellings."""
        short = look_up(self.short_forms) if self.short_forms else {}
        return found | {key: max(found.get(key, 0), ABBREVIATED * short[key]) for key in short}


class Query(Struct, frozen=True):
    terms: list[Term]
    names: dict[str, float]
    """What is written like a name in code, dotted or not, with its weight up to 1."""
    paths: dict[str, float]
    """What is written like a file or a module, with its weight from 1."""
    about_tests: bool
    detail: float
    """The length of the first line of any query, from 0 up to 1 for a long one."""
    description: float
    """0 for a name, a short question or a report, and up to 1 for a long question in one line."""

    def weight_of(self, *, is_test: bool) -> float:
        """Tests count for less, unless they are what is asked about."""
        if is_test == self.about_tests:
            return 1
        return 0.5 if is_test else 0.5 + self.detail * (_UNASKED_CODE.at(self.description) - 0.5)


def parse(text: str) -> Query:
    if len(text) > MAX_QUERY_CHARACTERS:
        raise OutriderError(
            f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters. Shorten it."
        )
    text = re.sub(r"[\0\ud800-\udfff]", " ", text)  # SQLite takes neither
    title, _, body = text.strip().partition("\n")
    # A question's contractions are filler. A report's may be quoted from a message in the code.
    in_title = _phrases(title if body else re.sub(_CONTRACTION, " is", title))
    line = words(title)
    excess = 0 if body else max(len(line) - _TOPIC_WORDS, 0)
    description = min(excess / (_DETAILED_WORDS - _TOPIC_WORDS), 1)
    terms = _faded(_weigh(in_title, _phrases(body)), line, _FADING.at(description))
    names = _weigh(_names(title), _names(body))
    heaviest = max(names.values(), default=1)
    return Query(
        [
            Term(_spellings(phrase), weight, in_title[phrase] >= 1, abbreviations(phrase))
            for phrase, weight in terms.most_common(_MAX_TERMS)
        ],
        {name: weight / heaviest for name, weight in names.most_common(_MAX_NAMES)},
        dict.fromkeys(_paths(body), 1) | dict.fromkeys(_paths(title), _TITLE_WEIGHT),
        re.search(r"(?i)(?<![^\W_])(?:tests?|tested|specs)(?![^\W_])", spaced(title)) is not None,
        min(len(line) / _DETAILED_WORDS, 1),
        description,
    )


def words(text: str) -> list[str]:
    """In lower case, with identifiers split."""
    return re.findall(r"[^\W_]+", spaced(text).lower())


def without_filler(text: str) -> set[str]:
    """The words of a text that may say what it is about."""
    return set(words(text)).difference(_FILLER.split())


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    """The words of a name or a short text, without their endings."""
    return frozenset(map(stem, words(text)))


def _faded(terms: Counter[str], line: list[str], rate: float) -> Counter[str]:
    """The terms, each weighing less the later it first stands in a line."""
    places = {word: place for place, word in reversed(list(enumerate(line)))}
    faded = {key: terms[key] / (1 + rate * places.get(key.split(" ")[0], 0)) for key in terms}
    return Counter(faded)


def _weigh(title: Counter[str], body: Counter[str]) -> Counter[str]:
    """A first line says what the text is about. Repeating a word adds less and less."""
    weights: dict[str, float] = {}
    for factor, counts in ((_TITLE_WEIGHT, title), (1, body)):
        for key, count in counts.items():
            damped = count if count < 1 else 1 + math.log(count) / 2
            weights[key] = weights.get(key, 0) + factor * damped
    return Counter(weights)


def _phrases(text: str) -> Counter[str]:
    filler, light = set(_FILLER.split()), set(_LIGHT_VERBS.split())
    tokens = re.findall(rf"[{UNSPACED}]+|[^\s{UNSPACED}!-/:-@\[-^`{{-~]+", text)
    tokens = [token for token in tokens if len(token) <= _MAX_WORD_CHARACTERS]
    if all(token.lower() in filler for token in tokens):
        filler = set()
    counts: dict[str, float] = {}

    def count(parts: list[str], amount: float) -> None:
        if phrase := " ".join(parts):
            counts[phrase] = counts.get(phrase, 0) + amount

    for token in tokens:
        parts = words(token)
        if re.match(f"[{UNSPACED}]", token):
            for pair in list(itertools.pairwise(token)) or [(token,)]:
                count(list(pair), 1)
        elif len(parts) > 1:
            count(parts, 1)
            for part in parts:
                count([] if part in filler else [part], 1 / len(parts))
        elif token.lower() not in filler:
            count(parts or [token], _LIGHT_WEIGHT if token.lower() in light else 1)
    for pair in itertools.pairwise(tokens):
        if all(word.isascii() and word.isalpha() and word.lower() not in filler for word in pair):
            count(words(" ".join(pair)), _PAIR_WEIGHT)
    return Counter(counts)


def _spellings(phrase: str) -> tuple[str, ...]:
    if not phrase.isascii():
        return (phrase,)
    if " " in phrase:
        return phrase, phrase.replace(" ", "")
    cuts = range(3, len(phrase) - 2) if len(phrase) <= 16 else ()
    return phrase, *(f"{phrase[:cut]} {phrase[cut:]}" for cut in cuts)


def _names(text: str) -> Counter[str]:
    found = list(re.finditer(r"[\w$]+(?:(?:\.|::|#)[\w$]+)*", text))
    return Counter(
        re.sub(r"::|#", ".", match[0])
        for match in found
        if len(match[0]) <= _MAX_WORD_CHARACTERS
        and not match[0][0].isdigit()
        and (
            len(found) == 1
            or re.search(r"[_.:#]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}", match[0])
            or text.startswith(("(", "`"), match.end())
            or (
                match[0].istitle()
                and re.search(r"\w $", text[max(match.start() - 2, 0) : match.start()])
            )
        )
    )


def _paths(text: str) -> list[str]:
    tokens = (token.strip(".") for token in re.findall(r"[\w./\\@-]+", text))
    paths = (re.sub(r"\\+", "/", token) for token in tokens if re.search(r"\w[./\\]\w", token))
    return list(dict.fromkeys(path for path in paths if len(path) <= 300))[:200]
