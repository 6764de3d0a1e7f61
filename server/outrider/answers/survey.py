"""What the index finds for a question, before it is worded for a user or for a model."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

from outrider.answers.asking import is_about_failure, modifiers
from outrider.answers.flow import Flow, trace
from outrider.answers.sources import members
from outrider.answers.wording import is_test_code
from outrider.index.index import Index
from outrider.index.model import Hit, Symbol
from outrider.index.search.query import Term, parse, words
from outrider.index.search.relevance import matches
from outrider.index.search.roles import is_document, is_test
from outrider.workspace.text import Text

_HITS = 30
_AREAS, _SYMBOLS, _OTHERS = 4, 6, 6
_STRONG, _WEAK = 0.7, 0.35
_OF_THE_SUBJECT = 0.5
_HANDLERS = ("catch", "except", "recover", "rescue")


@dataclass(frozen=True)
class Area:
    path: str
    symbols: list[Symbol]


@dataclass(frozen=True)
class Survey:
    terms: list[Term]
    flow: Flow | None
    areas: list[Area]
    """What is worth reading, in the order to read it."""
    leads: list[Symbol]
    """Those of the areas' symbols that matter most."""
    others: list[Symbol]
    """Lesser matches, best first."""
    about_tests: bool


async def survey(index: Index, question: str) -> Survey:
    for word in modifiers(question):
        if any(s.kind == "function" and not is_test(s.path) for s in await index.lookup(word)):
            question = question.replace(f" {word} ", f" `{word}` ", 1)
    query = await index.offload(partial(parse, question))
    terms = query.terms
    hits = await index.search(question, _HITS)
    if not query.about_tests:
        # Search knows tests by their path, and so misses those that are kept beside the code.
        hits = [h for h in hits if is_test(h.symbol.path) or not is_test_code(h.symbol)] or hits
    hits = await _by_name(index, hits, terms)
    failure = is_about_failure(question)
    if terms and failure:
        # What is thrown goes where it is caught, and that code need not share a word with it.
        terms = [*terms, Term(_HANDLERS, max(term.weight for term in terms), central=False)]
    hits = [hit for hit in hits if hit.score >= _WEAK * hits[0].score]
    # What the question names is where the reader expects the story to start.
    named = [hit for hit in hits if hit.symbol.qualified in query.names]
    named = named or [hit for hit in hits[:1] if _fit(query.terms, hit.symbol) > _OF_THE_SUBJECT]
    flow = await trace(index, terms, named, hits, to_handler=failure)
    origins = [hit for hit in hits if query.about_tests or not is_test_code(hit.symbol)]
    flow = flow or await trace(index, terms, origins, hits, to_handler=failure)
    strong = [hit.symbol for hit in hits if hit.score >= _STRONG * hits[0].score]
    if flow and failure and len(flow.links) > 1:
        strong = [symbol for symbol in strong if symbol in flow.symbols] or strong
    spine = flow.route(flow.goals[0]) if flow else []
    leads = (spine if failure else spine[:-1]) or strong[:1]
    strong[1:1] = await _detached_methods(index, strong[0]) if strong else []
    on_route = flow.symbols if flow else []
    chosen: list[Symbol] = []
    firsts = {hit.symbol.path: hit for hit in reversed(hits)}
    # Without a long flow to follow, the best of each file gives the lie of the land.
    spread = (
        [hit.symbol for hit in hits if firsts[hit.symbol.path] == hit] if len(spine) < 4 else []
    )
    first = [s for s in strong[:3] if s.qualified.startswith(f"{strong[0].qualified}.")]
    for symbol in [
        *spine,
        *strong[:1],
        *first,
        *spread[:3],
        *(flow.goals[:2] if flow else []),
        *strong,
    ]:
        fits = len({symbol.path, *(s.path for s in chosen)}) <= _AREAS and len(chosen) < _SYMBOLS
        if fits and not any(_overlap(symbol, other) for other in chosen):
            chosen.append(symbol)
    documents = [hit.symbol for hit in hits if is_document(hit.symbol.path)]
    if not any(symbol in chosen for symbol in documents):
        chosen += documents[:1]
    chosen.sort(key=lambda s: on_route.index(s) if s in on_route else len(on_route))
    paths = dict.fromkeys(symbol.path for symbol in chosen)
    areas = [Area(path, [symbol for symbol in chosen if symbol.path == path]) for path in paths]
    told = {*chosen, *on_route}
    others = [hit.symbol for hit in hits if not any(_overlap(hit.symbol, s) for s in told)]
    # What is left of a file outside its declarations is mostly imports.
    others = [s for s in others if s.kind != "module" or firsts[s.path].symbol == s]
    return Survey(terms, flow, areas, leads, others[:_OTHERS], query.about_tests)


def interest(found: Survey, text: Text, symbol: Symbol) -> dict[int, float]:
    """How much each line of a symbol bears on the question: the flow's calls most. Blocks."""
    lines = matches(found.terms, text.lines[symbol.first_line - 1 : symbol.last_line])
    holders = Counter(term for line in lines for term in line)
    weights = {
        number: sum(term.weight / math.sqrt(holders[term]) for term in line)
        for number, line in enumerate(lines, symbol.first_line)
    }
    most = max(weights.values(), default=0) or 1
    links = found.flow.links if found.flow else []
    return weights | {link.span.line: most * 1.5 for link in links if link.caller == symbol}


async def _by_name(index: Index, hits: list[Hit], terms: list[Term]) -> list[Hit]:
    """A name that says all that was asked, and little else, counts for about double.

    So a question about rendering a page starts at `Page.render`, not at a helper that does both.
    """
    scores = {hit.symbol: hit.score for hit in hits}
    for hit in hits:
        symbol = hit.symbol
        if not _is_own(symbol) or not (fit := _fit(terms, symbol)):
            continue
        # Of namesakes, the outermost is the thing itself, and the others mostly adapt it.
        others = await index.lookup(symbol.qualified) if symbol.kind == "method" else []
        namesakes = [s for s in others if _is_own(s) and s.qualified == symbol.qualified]
        outermost = min([symbol, *namesakes], key=lambda s: s.path.count("/"))
        scores[outermost] = max(scores.get(outermost, 0), hit.score * (1 + fit))
    return sorted((Hit(*pair) for pair in scores.items()), key=lambda hit: -hit.score)


def _fit(terms: list[Term], symbol: Symbol) -> float:
    asked = [term.spellings[0] for term in terms if term.central]
    named = words(symbol.qualified)
    if len(asked) < 2 or not all(any(_akin(one, word) for word in named) for one in asked):
        return 0
    # A type's last word says what it is: a `BasePage` is a page, and a `PageCache` is not.
    owner = words(symbol.qualified.rpartition(".")[0])[-1:] if symbol.kind == "method" else []
    of_subject = any(_akin(one, word) for one in asked for word in owner)
    return min(len(asked) / len(named), 1) ** 2 + _OF_THE_SUBJECT * of_subject


def _is_own(symbol: Symbol) -> bool:
    return not is_test_code(symbol) and not is_document(symbol.path)


def _akin(one: str, other: str) -> bool:
    """Whether two words differ only in their endings, as `parsed` and `parser` do.

    So do `active`, `activated` and `activation`.
    """
    stem = max(4, len(one) - 3, len(other) - 3)
    short, long = sorted((one, other), key=len)
    is_derived = len(short) >= 4 and long.startswith(f"{short.removesuffix('e')}at")
    return one[:stem] == other[:stem] or is_derived


async def _detached_methods(index: Index, symbol: Symbol) -> list[Symbol]:
    """The longest methods of a type whose declaration does not hold them, and so says little."""
    inside = await members(index, symbol) if symbol.kind == "class" else []
    outside = [member for member in inside if not _overlap(member, symbol)]
    return sorted(outside, key=lambda member: member.first_line - member.last_line)[:2]


def _overlap(one: Symbol, other: Symbol) -> bool:
    return one.path == other.path and (
        (one.qualified == other.qualified and one.kind != "module")
        or (one.first_line <= other.last_line and other.first_line <= one.last_line)
    )
