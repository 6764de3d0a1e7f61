"""Ranks short windows of code by how likely each is to hold the lines that answer a question."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict

from msgspec.structs import replace

from outrider.index.model import Hit, Symbol
from outrider.index.queries.symbols import role_of
from outrider.index.queries.windows import VALUES, Window, windows_of
from outrider.index.search import roles
from outrider.index.search.files import rarity
from outrider.index.search.fulltext import stem
from outrider.index.search.query import Term, parse, stems, words
from outrider.index.search.relevance import matches
from outrider.index.search.synonyms import IDEAS, is_chat, synonyms
from outrider.index.snapshot import CALLABLE, Snapshot

# What each sign adds to the logarithm of a window's odds. These were fitted by conditional
# logistic regression to the open questions in `tests/benchmarks/first_week`, less the unseen.
_WEIGHTS = {
    "rank": -0.4,  # in the search. This and the next two are logarithms
    "file_length": -0.25,
    "decisions": 0.85,  # its branches and operators
    "type": -2.3,
    "imports": -0.8,
    "markup": -1.45,
    "logic": 0.75,  # by its path, as are the next three
    "screen": -1.3,  # unless the question speaks of one
    "migration": -1.5,  # the same
    "aside": -3.4,  # tests, documents, examples and copies
    "strength": 2.5,  # how often it has the question's words, the rare ones above all
    "coverage": 1.5,  # how many of them it has, with its name and path
    "in_symbol": 1.3,  # how many of them its whole declaration has
    "is_said": 1.8,  # how much of its name the question says
    "is_all": 2.5,  # its name, with its owner's, is all that is asked. Too rare to be fitted
    "alike": 1.8,  # it has other words for those that it lacks
    "alike_name": 0.7,  # its name does
    "amount": 1.5,  # if the question asks for an amount: it has one
    "constant": 1.4,  # and it is a constant
    "list": 1.2,  # if it asks where to add something: the logarithm of how many lines look alike
    "sibling": -1.8,  # and it is a function, so more likely one of the things than their list
    "deciding": -1.2,  # and its decisions
    "named": 1.4,  # a good window names its declaration
    "names": 0.9,  # it names a good window's declaration
    "file": 0.85,  # other good windows are in its file
}
_MOST_WINDOWS, _LONGEST, _NAMESAKES, _UNRANKED, _PREFIX = 1_500, 600, 5, 150, 6
_CHAT, _IN_PART = 0.35, 0.7
"""What a word such as "somebody" counts for, and one that is only a part of another."""
_CHOICE = r"(?m)^\s*(?:case|when) "
_ASKS_TO_ADD = (
    r"(?i)^(?:add(?:ing)?|(?:i |we )?(?:want|need|wrote)|(?:i|we)'d like)\b|\bnext to\b"
    r"|\b(?:where|how) (?:to|(?:do|can) i|would|should)\b"
    r"|\bnew\b.*\b(?:list|regist|go\b|declar)"
    r"|\b(?:add|adding|plug|hook|support)\b.*\b(?:another|new|too|a \w+th)\b"
)
_ASKS_AN_AMOUNT = (
    r"(?i)how (?:many|long|big|much|often|large)|limit|\b(?:cap|max|min)|time ?out|expire|\d"
)
_ASKS_OF_A_SCREEN = r"(?i)\b(?:ui|browser|front.?end|button|screen|click|keyboard|dialog|component)"


def best_matches(snapshot: Snapshot, question: str, hits: list[Hit]) -> list[Window]:
    """The windows of the files that search found, best first."""
    windows: list[Window] = []
    for path in dict.fromkeys(hit.symbol.path for hit in hits):
        ranks = {hit.symbol: rank for rank, hit in enumerate(hits, 1) if hit.symbol.path == path}
        for at in windows_of(snapshot, path) if len(windows) < _MOST_WINDOWS else ():
            here = (n for hit, n in ranks.items() if hit == at.symbol or hit.span.line in at.lines)
            at.signs["rank"] = math.log(min(here, default=_UNRANKED))
            windows.append(at)
    query = parse(question)
    terms = [
        replace(at, weight=at.weight * _CHAT) if is_chat(at.spellings[0]) else at
        for at in query.terms
        if at.central or " " not in at.spellings[0]
    ]
    if windows:
        _note_kinds(windows, question[:_LONGEST], about_tests=query.about_tests)
        _note_words(windows, terms)
        _note_links(_ranked(windows))
    return _ranked(windows)


def is_telling(window: Window) -> bool:
    """Whether anything in its own lines speaks for a window, or its name does."""
    of_its_name = ("coverage", "named") if window.symbol.span.line in window.lines else ()
    return any(map(window.signs.get, ("strength", "alike", "names", *of_its_name)))


def _ranked(windows: list[Window]) -> list[Window]:
    odds = [math.exp(sum(_WEIGHTS[sign] * n for sign, n in at.signs.items())) for at in windows]
    total = sum(odds)
    for at, own in zip(windows, odds, strict=True):
        at.share = own / total
    return sorted(windows, key=lambda at: -at.share)


def _note_kinds(windows: list[Window], question: str, *, about_tests: bool) -> None:
    """Notes whether each window has the kind of code that the question asks for."""
    of_migrations = "migrat" in question.lower()
    adds, of_an_amount, of_a_screen = (
        bool(re.search(form, question))
        for form in (_ASKS_TO_ADD, _ASKS_AN_AMOUNT, _ASKS_OF_A_SCREEN)
    )
    for at in windows:
        at.signs["amount"] *= of_an_amount
        at.signs["constant"] = at.signs["amount"] and at.symbol.kind in VALUES
        at.signs["migration"] *= not of_migrations
        at.signs["screen"] *= not of_a_screen
        at.signs["aside"] = at.signs["aside"] or role_of(at.symbol)[1] != about_tests
        if adds:
            shapes = re.findall(r"(?m)^\s*(\S.{3,13})", re.sub(r"\w+", "w", at.content))
            at.signs["list"] = math.log1p(max(Counter(shapes).values(), default=0))
            at.signs["sibling"] = at.symbol.kind in CALLABLE and not re.search(_CHOICE, at.content)
            at.signs["deciding"] = at.signs["decisions"]


def _note_words(windows: list[Window], terms: list[Term]) -> None:
    """Notes how well each window has the question's words, as a part of what the best one has."""
    # Each other word counts by itself, since some of a group are rare and some are everywhere.
    others = {
        Term((word,), term.weight, False): term
        for term, group in synonyms(terms, IDEAS).items()
        for word in group.spellings
    }
    strengths = matches([*terms, *others], [at.content for at in windows])
    titles = [f"{roles.module_path(at.symbol.path)} {at.symbol.qualified}" for at in windows]
    holders = Counter(term for own in strengths for term in own)
    rare = {term: term.weight * rarity(holders[term], len(windows)) for term in (*terms, *others)}
    asked = {stem(term.spellings[0]) for term in terms if not is_chat(term.spellings[0])}
    alike = {stem(other.spellings[0]) for other in others} - asked
    # A word's start is often part of another, as "lock" is of `lockout` and `unlock`.
    starts = {term: start for term in terms if len(start := stem(term.spellings[0])[:_PREFIX]) > 3}
    in_symbol = defaultdict[Symbol, set[Term]](set)
    for at, own, in_title in zip(windows, strengths, matches(terms, titles), strict=True):
        content = at.content.lower()
        name = stems(at.symbol.name) if at.symbol.kind != "module" else frozenset()
        written = {term: _IN_PART for term, start in starts.items() if start in content}
        written |= {term: own[term] for term in own.keys() - others.keys()}
        held = {*written, *in_title}
        commonest_first = sorted(own.keys() & others.keys(), key=rare.__getitem__)
        stand_ins = {others[word]: rare[word] for word in commonest_first}
        at.words = in_symbol[at.symbol]
        at.words |= held
        at.signs |= {
            "strength": math.fsum(rare[term] * written[term] for term in written),
            "coverage": math.fsum(rare[term] for term in held),
            "is_said": len(name & asked) / (len(name) + 1),
            "is_all": at.symbol.kind in CALLABLE and stems(at.symbol.qualified) == asked,
            "alike": math.fsum(stand_ins[term] for term in stand_ins.keys() - held),
            "alike_name": len(name & alike),
        }
    for at in windows:
        at.signs["in_symbol"] = math.fsum(term.weight for term in at.words)
    for sign in ("strength", "coverage", "in_symbol", "alike"):
        most = max(at.signs[sign] for at in windows) or 1
        for at in windows:
            at.signs[sign] /= most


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
