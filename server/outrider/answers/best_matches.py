"""Ranks short windows of code by how likely each is to hold the lines that answer a question."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from outrider.index.model import Hit, Symbol
from outrider.index.queries.symbols import role_of
from outrider.index.search import roles
from outrider.index.search.files import rarity
from outrider.index.search.fulltext import stem
from outrider.index.search.passages import comment_start, module
from outrider.index.search.query import Query, Term, parse, words
from outrider.index.search.relevance import matches
from outrider.index.snapshot import CALLABLE, Snapshot

_WEIGHTS = {
    "strength": 2.0,  # how often it has the question's words
    "coverage": 1.7,  # how many of them it has, with its name and path, the rare ones above all
    "in_symbol": 1.15,  # how many of them its whole declaration has
    "is_said": 1.5,  # the question says its name, and little else
    "beside": 1.1,  # the strength of the declaration's window before or after it
    "rank": -0.46,  # the logarithm of its rank in the search
    "decisions": 0.9,  # the logarithm of its count of branches and operators
    "opens": 1.2,
    "type": -1.7,
    "logic": 0.9,
    "screen": -2.2,
    "aside": -3.0,
    "extends": 2.2,
    "named": 1.7,  # a good window names its declaration
    "names": 1.4,  # it names a good window's declaration
}
"""What each kind of evidence adds to the logarithm of a window's odds. They were fitted by
conditional logistic regression to model-labelled questions about web applications."""
_WHOLE, _CUTS, _TINY, _HOLDS_FUNCTIONS = 22, slice(8, 17), 4, 60
_LINE_CHARACTERS, _NAMESAKES, _UNRANKED, _PREFIX = 200, 5, 150, 6
_DECISION = (
    r"\b(?:if|unless|switch|case|when|match|WHERE|AND)\b"
    r"| (?:<=?|>=?|[=!]==?|&&|\|\||and|or|[-+*/?]) (?!nil)"
)
_LOGIC = r"(?i)service|models?/|lib/|core|manager|util|helper"
_SCREEN = r"\.(?:vue|svelte|[jt]sx)$|(?:^|/)(?:frontend|client|ui|static|assets|components?|js)/"
_ADDING = r"(?i)\b(?:add|plug|hook|support)\b.*\b(?:another|new|too|a \w+th)\b|\bnext to\b"
_CHOOSING = r"(?i)\b(?:switch|case|match)\b|register"


class Window(Struct, frozen=True):
    """A short declaration, or a few paragraphs of a long one or of a file."""

    symbol: Symbol
    lines: range
    content: str


class Match(Struct, frozen=True):
    window: Window
    share: float
    """Its chance of being the one that is wanted. Those of one question add up to 1."""
    words: set[Term]
    """Which of the question's words its declaration has, with its name and path."""


def best_matches(snapshot: Snapshot, question: str, hits: list[Hit]) -> list[Match]:
    """Every window of the files that search found, best first."""
    found = defaultdict[str, list[Symbol]](list)
    for hit in hits:
        found[hit.symbol.path].append(hit.symbol)
    windows = [at for path in found for at in _windows(snapshot, path, found[path])]
    query, is_adding = parse(question), re.search(_ADDING, question[:_LINE_CHARACTERS]) is not None
    evidence, held = _words(query, windows)
    ranks = {hit.symbol: rank for rank, hit in enumerate(hits, 1)}
    of_files = {path: _of_file(path) for path in found}
    for at, known in zip(windows, evidence, strict=True):
        symbol, of_file = at.symbol, of_files[at.symbol.path]
        rank = min((ranks[hit] for hit in found[symbol.path] if _is_at(hit, at)), default=_UNRANKED)
        # Another of a kind is added to a list or a choice among its siblings, not to their code.
        extends = is_adding and bool(re.search(_CHOOSING, at.content)) - (symbol.kind in CALLABLE)
        known |= of_file | {
            "rank": math.log(rank),
            "decisions": math.log1p(len(re.findall(_DECISION, at.content))),
            "opens": symbol.kind != "module" and symbol.span.line in at.lines,
            "type": symbol.kind in ("class", "interface"),
            "aside": of_file["aside"] or role_of(symbol)[1] != query.about_tests,
            "extends": extends,
        }
    _add_links(windows, evidence)
    total = sum(odds := list(map(_odds, evidence)))
    every = [Match(at, n / total, held[at.symbol]) for at, n in zip(windows, odds, strict=True)]
    return sorted(every, key=lambda match: -match.share)


def _odds(evidence: dict[str, float]) -> float:
    return math.exp(sum(_WEIGHTS[kind] * value for kind, value in evidence.items()))


def _of_file(path: str) -> dict[str, float]:
    return {
        "logic": bool(re.search(_LOGIC, path)),
        "screen": bool(re.search(_SCREEN, path)),
        "aside": not roles.is_source(path)
        or any(has(path) for has in (roles.is_translation, roles.is_generated, roles.is_example)),
    }


def _is_at(hit: Symbol, window: Window) -> bool:
    if hit.kind == "module":
        return window.symbol.kind == "module" and hit.covers(window.lines[0])
    return hit == window.symbol or hit.span.line in window.lines


def _words(
    query: Query, windows: list[Window]
) -> tuple[list[dict[str, float]], dict[Symbol, set[Term]]]:
    """What the question's words say for each window, up to 1, and which each symbol has."""
    terms = [term for term in query.terms if term.central or " " not in term.spellings[0]]
    strengths = matches(terms, [at.content for at in windows])
    titles = [f"{roles.module_path(at.symbol.path)} {at.symbol.qualified}" for at in windows]
    # A word's start is often part of another, as "lock" is of `lockout` and `unlock`.
    starts = {term: start for term in terms if len(start := stem(term.spellings[0])[:_PREFIX]) > 3}
    held, in_symbol = [], defaultdict[Symbol, set[Term]](set)
    for at, own, in_title in zip(windows, strengths, matches(terms, titles), strict=True):
        content = at.content.lower()
        held.append({*own, *in_title, *(term for term in starts if starts[term] in content)})
        in_symbol[at.symbol] |= held[-1]
    holders = Counter(term for own in strengths for term in own)
    rare = {term: term.weight * rarity(holders[term], len(windows)) for term in terms}
    strength = [sum(term.weight * own[term] for term in own) for own in strengths]
    asked = {stem(term.spellings[0]) for term in terms if term.central}
    said = {at: _likeness(asked, set(map(stem, words(at.qualified)))) for at in in_symbol}
    columns = {
        "strength": strength,
        "coverage": [math.fsum(rare[term] for term in own) for own in held],
        "in_symbol": [math.fsum(term.weight for term in in_symbol[at.symbol]) for at in windows],
        "is_said": [said[at.symbol] for at in windows],
        "beside": [
            max((strength[n] for n in near if windows[n].symbol == at.symbol), default=0)
            for place, at in enumerate(windows)
            for near in [{place - 1, place + 1} - {-1, len(windows)}]
        ],
    }
    most = {kind: max(column, default=0) or 1 for kind, column in columns.items()}
    most |= {"beside": most["strength"], "is_said": 1}
    evidence = [{kind: columns[kind][n] / most[kind] for kind in most} for n in range(len(windows))]
    return evidence, in_symbol


def _likeness(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def _add_links(windows: list[Window], evidence: list[dict[str, float]]) -> None:
    """Adds what a window gains by naming a good one, or being named by it.

    The deciding code is often the caller or the callee of the code that has the question's words.
    """
    odds = list(map(_odds, evidence))
    top, best = max(odds, default=1), dict[Symbol, float]()
    for at, own in zip(windows, odds, strict=True):
        best[at.symbol] = max(best.get(at.symbol, 0), own / top)
    declared, named = defaultdict[str, list[Symbol]](list), defaultdict[Symbol, float](float)
    for symbol in best:
        declared[symbol.name.rstrip("?!")] += [symbol] * (symbol.kind != "module")
    for at, own, known in zip(windows, odds, evidence, strict=True):
        names = 0.0
        for name in declared.keys() & re.findall(r"\w{4,}", at.content):
            is_code = name[0].isupper() or f"{name}(" in at.content or len(words(name)) > 1
            namesakes = declared[name]
            if is_code and len(namesakes) <= _NAMESAKES and at.symbol not in namesakes:
                for other in namesakes:
                    sureness = 1 if other.path == at.symbol.path else 1 / len(namesakes)
                    named[other] = max(named[other], sureness * own / top)
                    names = max(names, sureness * best[other])
        known["names"] = math.sqrt(names)
    for at, known in zip(windows, evidence, strict=True):
        known["named"] = math.sqrt(named[at.symbol])


def _windows(snapshot: Snapshot, path: str, found: list[Symbol]) -> Iterator[Window]:
    """Cuts a file at its declarations, or at the sections that were `found` if it has none."""
    text, owners = snapshot.read(path), dict[int, Symbol]()
    declared = [at for at in snapshot.outline(path) if at.kind != "module"]
    for symbol in sorted(declared or found, key=lambda at: at.first_line - at.last_line):
        if not _is_detail(symbol, owners.get(symbol.span.line)):
            first = comment_start(text, symbol.first_line) if declared else symbol.first_line
            owners |= dict.fromkeys(range(first, symbol.last_line + 1), symbol)

    def awkwardness(cut: int) -> tuple[bool, int]:
        line = text.line(cut)
        return bool(text.line(cut - 1).strip()) or not line.strip(), len(line) - len(line.lstrip())

    for owner, run in groupby(range(1, len(text.lines) + 1), owners.get):
        numbers = list(run)
        rest = range(numbers[0], numbers[-1] + 1)
        while rest and (owner or declared):
            end = min(rest[_CUTS], key=awkwardness) if len(rest) > _WHOLE else rest.stop
            lines, rest = range(rest.start, end), range(end, rest.stop)
            content = "\n".join(text.line(n)[:_LINE_CHARACTERS] for n in lines)
            if re.search(r"\w", content):
                yield Window(owner or module(path, lines[0], lines[-1]), lines, content)


def _is_detail(symbol: Symbol, around: Symbol | None) -> bool:
    """Whether a declaration is best read as a part of the one around it, or of its file."""
    if around and around.kind in CALLABLE:
        return (
            symbol.kind not in CALLABLE or around.last_line - around.first_line < _HOLDS_FUNCTIONS
        )
    return symbol.kind in ("field", "variable") and symbol.last_line - symbol.first_line < _TINY
