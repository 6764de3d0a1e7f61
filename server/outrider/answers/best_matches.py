"""Ranks short windows of code by how likely each is to hold the lines that answer a question."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from outrider.index.model import Hit, Symbol
from outrider.index.queries.symbols import role_of
from outrider.index.search import roles
from outrider.index.search.files import rarity
from outrider.index.search.fulltext import stem
from outrider.index.search.passages import Passage, module, passages
from outrider.index.search.query import Term, parse, words
from outrider.index.search.relevance import matches
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.workspace.text import Text

# What each sign adds to the logarithm of a window's odds. These were fitted by conditional
# logistic regression to model-labelled questions about web applications and libraries.
_WEIGHTS = {
    "rank": -0.4,  # in the search. This and the next two are logarithms
    "file_length": -0.25,
    "decisions": 0.5,  # its branches and operators
    "deciding": 0.8,  # the same again, if the question asks what decides something
    "predicate": 1.2,  # in such a question, a name like `is_locked`
    "choice": 2.2,  # if it asks where to add something: a choice among others, not one of them
    "list": 1.9,  # in such a question, the logarithm of how many of its lines look alike
    "opens": 1.15,  # the first lines of a declaration
    "type": -1.2,
    "logic": 0.8,  # by its path, as are the next two
    "screen": -2.2,  # unless the question speaks of one
    "aside": -3.3,  # tests, documents, examples and copies
    "strength": 1.3,  # how often it has the question's words
    "beside": 0.9,  # the same, of the window before or after it in its declaration
    "coverage": 1.55,  # how many of them it has, with its name and path, the rare ones above all
    "in_symbol": 1.0,  # how many of them its whole declaration has
    "on_a_line": 0.6,  # the most of them that one line has
    "is_said": 2.0,  # the question says its name, and little else
    "named": 1.45,  # a good window names its declaration
    "names": 1.0,  # it names a good window's declaration
    "file": 1.9,  # other good windows are in its file
}
_WHOLE, _CUTS, _COMMENT_LINES, _TINY, _MOST_WINDOWS = 22, slice(8, 17), 12, 4, 1_500
_CHARACTERS, _NAMESAKES, _UNRANKED, _PREFIX = 200, 5, 150, 6
_DECISION = (
    r"\b(?:if|unless|switch|case|when|WHERE|AND)\b"
    r"| (?:[<>]=?|[=!]==?|&&|\|\||and|or|[-+*/?]) (?!nil)"
)
_PREDICATE = r"(?i)_*(?:is|can|has|should|check|valid|needs)|.*\?$"
_CHOICE = r"(?i)\b(?:switch|case|match)\b|register"
_LOGIC = r"(?i)service|models?/|lib/|core|manager|util|helper|queries"
_SCREEN = r"\.(?:vue|svelte|[jt]sx)$|(?:^|/)(?:frontend|client|ui|static|assets|components?|js)/"
_ASKS_WHAT_DECIDES = r"(?i)why|decid|whether|when|stop|allow|which"
_ASKS_TO_ADD = r"(?i)\b(?:add|plug|hook|support)\b.*\b(?:another|new|too|a \w+th)\b|\bnext to\b"
_ASKS_OF_A_SCREEN = r"(?i)\b(?:ui|browser|front.?end|button|screen|click|keyboard|dialog|component)"


class Window(Struct, eq=False):
    """A short declaration, or a few paragraphs of a long one or of a file."""

    symbol: Symbol
    lines: range
    content: str
    signs: dict[str, float]
    words: set[Term] = set()
    """Which of the question's words its declaration has, with its name and path."""
    share: float = 0
    """Its chance of being the one that is wanted. Those of one question add up to 1."""

    @property
    def is_telling(self) -> bool:
        """Whether anything in or beside its own lines speaks for it."""
        of_its_name = ("coverage", "named") if self.signs["opens"] else ()
        return any(map(self.signs.get, ("strength", "beside", "names", *of_its_name)))


def best_matches(snapshot: Snapshot, question: str, hits: list[Hit]) -> list[Window]:
    """The windows of the files that search found, best first."""
    windows: list[Window] = []
    for path in dict.fromkeys(hit.symbol.path for hit in hits):
        windows += _windows(snapshot, path, hits) if len(windows) < _MOST_WINDOWS else []
    query, asked = parse(question), question[: 3 * _CHARACTERS]
    decides, adds = bool(re.search(_ASKS_WHAT_DECIDES, asked)), bool(re.search(_ASKS_TO_ADD, asked))
    for at in windows:
        at.signs["deciding"] = decides * at.signs["decisions"]
        at.signs["predicate"] = decides and bool(re.match(_PREDICATE, at.symbol.name))
        if adds:
            shapes = re.findall(r"(?m)^\s*(\S.{3,13})", re.sub(r"\w+", "w", at.content))
            at.signs["list"] = math.log1p(max(Counter(shapes).values(), default=0))
            at.signs["choice"] = bool(re.search(_CHOICE, at.content)) - (at.symbol.kind in CALLABLE)
        at.signs["screen"] *= not re.search(_ASKS_OF_A_SCREEN, asked)
        at.signs["aside"] = at.signs["aside"] or role_of(at.symbol)[1] != query.about_tests
    if windows:
        _note_words(windows, [at for at in query.terms if at.central or " " not in at.spellings[0]])
        _note_links(_ranked(windows))
    return _ranked(windows)


def _ranked(windows: list[Window]) -> list[Window]:
    odds = [math.exp(sum(_WEIGHTS[sign] * n for sign, n in at.signs.items())) for at in windows]
    total = sum(odds)
    for at, own in zip(windows, odds, strict=True):
        at.share = own / total
    return sorted(windows, key=lambda at: -at.share)


def _windows(snapshot: Snapshot, path: str, hits: list[Hit]) -> Iterator[Window]:
    """A file's windows, each with the signs that the question's words do not change."""
    text = snapshot.read(path)
    ranks = {hit.symbol: rank for rank, hit in enumerate(hits, 1) if hit.symbol.path == path}
    asides = roles.is_translation, roles.is_generated, roles.is_example
    of_file = {
        "file_length": math.log1p(len(text.lines)),
        "logic": bool(re.search(_LOGIC, path)),
        "screen": bool(re.search(_SCREEN, path)),
        "aside": not roles.is_source(path) or any(is_aside(path) for is_aside in asides),
    }
    # A constant or a field is best read among its neighbours.
    outline = [
        at
        for at in snapshot.outline(path)
        if at.kind not in ("field", "variable") or at.last_line - at.first_line >= _TINY
    ]
    for passage in passages(text, outline):
        symbol = passage.symbol
        for lines in _cut(text, passage):
            content = "\n".join(text.line(line)[:_CHARACTERS] for line in lines)
            here = (rank for at, rank in ranks.items() if at == symbol or at.span.line in lines)
            signs = of_file | {
                "rank": math.log(min(here, default=_UNRANKED)),
                "decisions": math.log1p(len(re.findall(_DECISION, content))),
                "opens": symbol.kind != "module" and symbol.span.line in lines,
                "type": symbol.kind in ("class", "interface"),
            }
            if re.search(r"\w", content):
                is_loose = outline and symbol.kind == "module"
                holder = module(path, lines[0], lines[-1]) if is_loose else symbol
                yield Window(holder, lines, content, signs)


def _cut(text: Text, passage: Passage) -> Iterator[range]:
    """Each unbroken run of a passage's lines. A long one is cut at blank lines, if it can be."""

    def awkwardness(cut: int) -> tuple[bool, int]:
        line = text.line(cut)
        return bool(text.line(cut - 1).strip()) or not line.strip(), len(line) - len(line.lstrip())

    edges, first = (
        sorted({*passage.lines} ^ {n + 1 for n in passage.lines}),
        passage.symbol.first_line,
    )
    for rest in map(range, edges[::2], edges[1::2]):
        while rest:
            code = range(first, rest.stop) if first in rest[:_COMMENT_LINES] else rest
            end = min(code[_CUTS], key=awkwardness) if len(code) > _WHOLE else rest.stop
            yield range(rest.start, end)
            rest = range(end, rest.stop)


def _note_words(windows: list[Window], terms: list[Term]) -> None:
    """Notes how well each window has the question's words, as a part of what the best one has."""
    strengths = matches(terms, [at.content for at in windows])
    titles = [f"{roles.module_path(at.symbol.path)} {at.symbol.qualified}" for at in windows]
    holders = Counter(term for own in strengths for term in own)
    rare = {term: term.weight * rarity(holders[term], len(windows)) for term in terms}
    asked = {stem(term.spellings[0]) for term in terms if term.central}
    # A word's start is often part of another, as "lock" is of `lockout` and `unlock`.
    starts = {term: start for term in terms if len(start := stem(term.spellings[0])[:_PREFIX]) > 3}
    in_symbol = defaultdict[Symbol, set[Term]](set)
    for at, own, in_title in zip(windows, strengths, matches(terms, titles), strict=True):
        content, name = at.content.lower(), set(map(stem, words(at.symbol.qualified)))
        parts = {term: start for term, start in starts.items() if start in content}
        at.words = in_symbol[at.symbol]
        at.words |= (held := {*own, *in_title, *parts})
        at.signs |= {
            "strength": sum(term.weight * own[term] for term in own),
            "coverage": math.fsum(rare[term] for term in held),
            "on_a_line": max(
                sum(p in line for p in parts.values()) for line in content.split("\n")
            ),
            "is_said": (len(name & asked) / (len(name | asked) or 1)) ** 2,
        }
    for at in windows:
        at.signs["in_symbol"] = math.fsum(term.weight for term in at.words)
    for sign in ("strength", "coverage", "in_symbol"):
        most = max(at.signs[sign] for at in windows) or 1
        for at in windows:
            at.signs[sign] /= most
    for one, other in [*pairwise(windows), *pairwise(reversed(windows))]:
        if one.symbol == other.symbol:
            one.signs["beside"] = max(one.signs.get("beside", 0), other.signs["strength"])


def _note_links(ranked: list[Window]) -> None:
    """Notes what each window gains by naming a good one, being named by it, or sharing its file.

    The deciding code is often the caller or the callee of the code that has the question's words.
    """
    best = {at.symbol: at.share / ranked[0].share for at in reversed(ranked)}
    declared, named = defaultdict[str, list[Symbol]](list), defaultdict[Symbol, float](float)
    for symbol in best:
        declared[symbol.name.rstrip("?!")] += [symbol] * (symbol.kind != "module")
    files = defaultdict[str, float](float)
    for at in ranked:
        files[at.symbol.path] += at.share
        for name in declared.keys() & re.findall(r"\w{4,}", at.content):
            is_code = name[0].isupper() or f"{name}(" in at.content or len(words(name)) > 1
            if is_code and len(alike := declared[name]) <= _NAMESAKES and at.symbol not in alike:
                for other in alike:
                    sure = 1 if other.path == at.symbol.path else 1 / len(alike)
                    named[other] = max(named[other], sure * at.share / ranked[0].share)
                    at.signs["names"] = max(at.signs.get("names", 0), (sure * best[other]) ** 0.5)
    for at in ranked:
        at.signs["named"] = named[at.symbol] ** 0.5
        at.signs["file"] = max(files[at.symbol.path] - at.share, 0) ** 0.5
