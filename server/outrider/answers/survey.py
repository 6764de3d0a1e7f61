"""The code that best matches some words: what to read, and the calls that may join it."""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import partial
from itertools import pairwise

from msgspec import Struct

from outrider.answers import unseen
from outrider.answers.answer import (
    Block,
    Excerpt,
    Listing,
    Pending,
    Row,
    declarations,
    gist,
    names,
    quote,
)
from outrider.answers.aspects import is_content
from outrider.answers.call_path import hops
from outrider.answers.flow import best_route
from outrider.answers.uses import called_by
from outrider.index.model import Hit, Symbol
from outrider.index.queries import by_string
from outrider.index.queries.call_graph import Route
from outrider.index.queries.symbols import role_of
from outrider.index.search.fulltext import stem
from outrider.index.search.query import Term, parse, words
from outrider.index.search.relevance import matches
from outrider.index.search.roles import is_document, is_test
from outrider.index.snapshot import Snapshot

HITS = 30
_FILES, _SYMBOLS, _OTHERS, _METHODS = 4, 6, 6, 12
_LEAD_LINES, _OTHER_LINES = 24, 12
_STRONG, _WEAK, _OF_THE_SUBJECT = 0.7, 0.35, 0.5
_CLAUSES, _LONGEST = 4, 600
_ASKING = r"(?i:how|where|what|when|which|who|why)\b"
_BETWEEN_CLAUSES = rf"(?:[,;:.]\s+(?:and\s+)?|\s+and\s+)(?={_ASKING})|\?\s+"
_A_GUESS = (
    "This route is a guess: these calls were picked for sharing words with the question, and "
    "other calls may matter more."
)


class Survey(Struct, frozen=True):
    """What was picked from the search hits of a question."""

    terms: list[Term]
    route: Route
    chosen: list[Symbol]
    """What is worth reading, in the order to read it."""
    leads: list[Symbol]
    """The symbols that matter most."""
    others: list[Symbol]
    """Lesser matches, best first. Tests are among these, unless they were asked about."""

    def excerpt(self, snapshot: Snapshot, symbol: Symbol, room: int) -> Excerpt:
        """The lines of a symbol that bear most on the question: first, the route's calls."""
        text = snapshot.read(symbol.path)
        lines = matches(self.terms, text.lines[symbol.first_line - 1 : symbol.last_line])
        holders = Counter(term for line in lines for term in line)
        weights = {
            number: sum(term.weight / math.sqrt(holders[term]) for term in line)
            for number, line in enumerate(lines, symbol.first_line)
        }
        most = max(weights.values(), default=0) or 1
        weights |= {edge.span.line: most * 1.5 for edge in self.route if edge.caller == symbol}
        return gist(snapshot, symbol, room, weights)

    def calls(self, snapshot: Snapshot) -> list[Pending]:
        blocks = [_A_GUESS, *hops(snapshot, self.route)] if self.route else []
        return [Pending.of("calls", "How the calls may run", *blocks)] if blocks else []


def sections(snapshot: Snapshot, found: Survey) -> list[Pending]:
    """The calls, then the code of each file, then the other matches."""
    if not found.chosen:
        none = unseen.nothing(snapshot, "matches the question")
        return [Pending.of("note", "Search", (none, " Try words that the code itself uses."))]
    paths = dict.fromkeys(symbol.path for symbol in found.chosen)
    code = [Pending("code", path, partial(_code, found, path)) for path in paths]
    return [*found.calls(snapshot), *code, *other_matches(snapshot, found.others)]


def keys(snapshot: Snapshot, question: str) -> list[Pending]:
    """The lines on which one of two neighbouring words is a string, as in "the orders cache"."""
    said = re.findall(r"[\w-]+", question) if len(question) <= _LONGEST else []
    pairs = [pair for pair in pairwise(said) if all(map(is_content, pair))][:_CLAUSES]
    for key, kind in pairs:
        if len(spans := by_string.keyed(snapshot, key, kind)) > 1:
            rows = [Row(quote(snapshot, at), snapshot.enclosing(at.path, at.line)) for at in spans]
            return [Pending.of("uses", f"Where “{key}” is written", Listing("", rows, _OTHERS))]
    return []


def other_matches(snapshot: Snapshot, symbols: list[Symbol]) -> list[Pending]:
    listed = declarations(snapshot, "", symbols, len(symbols))
    return [Pending.of("matches", "Other matches", listed)] if symbols else []


def survey(snapshot: Snapshot, question: str, hits: list[Hit]) -> Survey:
    """Chooses what to show of some search hits, and the calls that may join them."""
    query = parse(question)
    if not query.about_tests:
        # Search knows tests by their path, and so misses those that are kept beside the code.
        hits = [h for h in hits if is_test(h.symbol.path) or not h.symbol.is_inline_test] or hits
    hits = _by_name(hits, query.terms)
    hits = [h for h in hits if h.score >= _WEAK * hits[0].score or _is_said(query.terms, h.symbol)]
    # What the question names is where the reader expects the story to start.
    named = [hit for hit in hits if hit.symbol.qualified in query.names]
    named = named or [hit for hit in hits[:1] if _fit(query.terms, hit.symbol) > _OF_THE_SUBJECT]
    origins = [hit for hit in hits if query.about_tests or not role_of(hit.symbol)[1]]
    route = best_route(snapshot, query.terms, named, hits)
    route = route or best_route(snapshot, query.terms, origins, hits)
    strong = [hit.symbol for hit in hits if hit.score >= _STRONG * hits[0].score]
    spine = [edge.caller for edge in route[:1]] + [edge.target for edge in route]
    leads = [*(spine[:-1] or strong[:1]), *_best_of_each_clause(snapshot, question)]
    # Without a long route to follow, the best hit of each file shows where to look.
    firsts = {hit.symbol.path: hit.symbol for hit in reversed(hits)}
    spread = [h.symbol for h in hits if firsts[h.symbol.path] == h.symbol and len(spine) < 4]
    chosen: list[Symbol] = []
    for symbol in [*spine, *strong[:1], *leads, *spread[:3], *strong]:
        fits = len({symbol.path, *(s.path for s in chosen)}) <= _FILES and len(chosen) < _SYMBOLS
        if fits and not any(_overlap(symbol, other) for other in chosen):
            chosen.append(symbol)
    if not any(is_document(symbol.path) for symbol in chosen):
        chosen += [hit.symbol for hit in hits if is_document(hit.symbol.path)][:1]
    others = [h.symbol for h in hits if not any(_overlap(h.symbol, s) for s in chosen + spine)]
    # What is left of a file outside its declarations is mostly imports.
    others = [s for s in others if s.kind != "module" or firsts[s.path] == s][:_OTHERS]
    quoted = [s for s in chosen if query.about_tests or not is_test(s.path)] or chosen
    return Survey(
        query.terms, route, quoted, leads, others + [s for s in chosen if s not in quoted]
    )


def _code(found: Survey, path: str, snapshot: Snapshot) -> list[Block]:
    blocks: list[Block] = []
    for symbol in [symbol for symbol in found.chosen if symbol.path == path]:
        room = _LEAD_LINES if symbol in found.leads else _OTHER_LINES
        blocks.append(excerpt := found.excerpt(snapshot, symbol, room))
        methods = [member.name for member in snapshot.members(symbol) if member.kind == "method"]
        if methods and len(excerpt.lines) < symbol.last_line - symbol.first_line - room:
            blocks.append(("Its methods: ", names(methods, _METHODS), "."))
        blocks += called_by(snapshot, symbol) if symbol == found.chosen[0] else []
    return blocks


def _best_of_each_clause(snapshot: Snapshot, question: str) -> list[Symbol]:
    """The best match of each part of a question. One search would find only its loudest part."""
    pieces = re.split(_BETWEEN_CLAUSES, question) if len(question) <= _LONGEST else []
    asking = [piece for piece in pieces if re.search(rf"\b{_ASKING}", piece)]
    # One with too few words of its own, like "and why is that", leans on the one before.
    clauses = [piece for piece in asking if sum(term.central for term in parse(piece).terms) > 1]
    found = ([h.symbol for h in snapshot.search(clause, 5)] for clause in clauses[:_CLAUSES])
    best = ([symbol for symbol in symbols if symbol.kind != "module"] for symbols in found)
    return [symbols[0] for symbols in best if symbols] if len(clauses) > 1 else []


def _by_name(hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """Ranks the hits again: a name that says all that was asked, and little else, counts double.

    So a question about rendering a page starts at `Page.render`, not at a helper that does both.
    """
    ranked = [Hit(hit.symbol, hit.score * (1 + _fit(terms, hit.symbol))) for hit in hits]
    return sorted(ranked, key=lambda hit: -hit.score)


def _asked(terms: list[Term]) -> set[str]:
    return {stem(term.spellings[0]) for term in terms if term.central}


def _is_said(terms: list[Term], symbol: Symbol) -> bool:
    """Whether the question has every word of a name of several: "a cart's total", `Cart.total`."""
    named = set(map(stem, words(symbol.qualified)))
    return len(named) > 1 and named <= _asked(terms)


def _fit(terms: list[Term], symbol: Symbol) -> float:
    """How nearly a symbol's name says what was asked, and no more."""
    asked, named = _asked(terms), list(map(stem, words(symbol.qualified)))
    if len(asked) < 2 or not asked <= set(named) or role_of(symbol)[1] or is_document(symbol.path):
        return 0
    # A type's last word says what it is: a `BasePage` is a page, and a `PageCache` is not.
    owner = words(symbol.qualified.rpartition(".")[0])[-1:] if symbol.kind == "method" else []
    of_subject = any(stem(word) in asked for word in owner)
    return (len(asked) / len(named)) ** 2 + _OF_THE_SUBJECT * of_subject


def _overlap(one: Symbol, other: Symbol) -> bool:
    return one.path == other.path and (
        (one.qualified == other.qualified and one.kind != "module")
        or (one.first_line <= other.last_line and other.first_line <= one.last_line)
    )
