"""The code that best matches an open question, as a model is given it."""

from __future__ import annotations

from functools import partial
from itertools import chain, pairwise

from msgspec.structs import replace

from outrider.answers import survey
from outrider.answers.answer import ASIDE, Block, Excerpt, Pending, declarations, names
from outrider.answers.uses import called_by
from outrider.index.model import Hit, Symbol
from outrider.index.queries.symbols import role_of
from outrider.index.search.query import Term, parse, words
from outrider.index.search.relevance import matches
from outrider.index.search.roles import is_document
from outrider.index.snapshot import CALLABLE, Snapshot

_LEAD_LINES, _LINES, _BEST_LINES, _SHORT_GAP = 30, 18, 60, 15
_QUOTED, _LISTED, _STRONG, _LIKELY, _ENOUGH_WORDS = 5, 7, 12, 3, 2
_FAINT = "Only a few of the question's words match. The code may use other words"


def sections(snapshot: Snapshot, topic: str, hits: list[Hit]) -> list[Pending]:
    """The code of the best matches, the calls that may join them, and a list of a few more."""
    found, about_tests = survey.survey(snapshot, topic, hits), parse(topic).about_tests
    steps = [edge.target for edge in found.route]
    strong = [hit.symbol for hit in hits[:_STRONG] if hit.symbol.kind in CALLABLE]
    every = list(dict.fromkeys([*found.leads, *steps, *found.chosen, *found.others, *strong]))
    every = [at for at in every if about_tests or not any(role_of(at))] or every
    held = _words_held(snapshot, found.terms, every)
    central, most = sum(term.central for term in found.terms), max(held.values(), default=0)
    if central > _ENOUGH_WORDS > most:
        return [Pending.of("matches", "", _faint(snapshot, found.terms, every[:_LISTED]))]
    # A guessed route ends where it leaves the subject, or its helpers would crowd out matches.
    on_subject = [n for n, at in enumerate(steps, 1) if held.get(at, 0) * 2 > most]
    found = replace(found, route=found.route[: (kept := max(on_subject, default=0))])
    fitting = [
        at
        for at in every
        if at not in steps[kept:] and (held[at] * 2 >= most or at in (*steps, *found.leads))
    ]
    leads = [at for at in fitting if at in found.leads]
    quoted = [at for at in fitting if at not in leads][:_QUOTED]
    likely = [at for at in quoted if not is_document(at.path)][:_LIKELY]
    code = {at: found.excerpt(snapshot, at, _LEAD_LINES) for at in leads}
    # The deciding lines may have none of the words, so the lead that has most gets more room.
    for best in sorted(leads, key=lambda at: -held[at])[:1]:
        code[best] = _bridged(found.excerpt(snapshot, best, _BEST_LINES))
    listed = [at for at in fitting if at not in (*leads, *quoted)][:_LISTED]
    return [
        *(Pending.of("code", "", excerpt) for excerpt in code.values()),
        *found.calls(snapshot),
        *(
            Pending.of("code" if at in likely else ASIDE, "", found.excerpt(snapshot, at, _LINES))
            for at in quoted
        ),
        *(Pending(ASIDE, f"Uses of {at.name}", partial(called_by, symbol=at)) for at in leads[:1]),
        *survey.other_matches(snapshot, [*quoted, *listed]),
    ]


def _bridged(excerpt: Excerpt) -> Excerpt:
    """The excerpt with its short gaps filled, which costs less than a round to read them."""
    gaps = (range(a, b) for a, b in pairwise(sorted(excerpt.lines)) if b - a <= _SHORT_GAP)
    return replace(excerpt, lines=sorted({*excerpt.lines, *chain(*gaps)}))


def _faint(snapshot: Snapshot, terms: list[Term], symbols: list[Symbol]) -> Block:
    """Weak matches as a list, or only a warning if most of the question's words match nothing."""
    central = [term.spellings[0] for term in terms if term.central]
    absent = [word for word in central if not snapshot.search(word, 1)]
    if len(absent) * 2 > len(central):
        return (
            "A search finds nothing for ",
            names(absent, _LISTED),
            ". Try other words, if it is here.",
        )
    return declarations(snapshot, _FAINT, symbols, _LISTED)


def _words_held(snapshot: Snapshot, terms: list[Term], symbols: list[Symbol]) -> dict[Symbol, int]:
    """How many of the question's own words each symbol has, in its path, its name or its code."""
    texts = [
        "\n".join([*words(f"{at.path} {at.qualified}"), *lines[at.first_line - 1 : at.last_line]])
        for at in symbols
        for lines in [snapshot.read(at.path).lines]
    ]
    central = [term for term in terms if term.central]
    return dict(zip(symbols, map(len, matches(central, texts)), strict=True))
