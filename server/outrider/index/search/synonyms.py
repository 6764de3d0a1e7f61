"""Words that programmers use for one another when they name things."""

from __future__ import annotations

from msgspec.structs import replace

from outrider.index.search.query import Term
from outrider.index.search.relevance import matches

_GROUPS = (
    "choose select pick",
    "create make build construct generate",
    "delete remove drop erase destroy",
    "check validate verify",
    "find search lookup locate",
    "get fetch retrieve",
    "load read",
    "save store write persist",
    "start begin launch",
    "stop halt terminate abort cancel",
    "run execute invoke",
    "send emit dispatch deliver",
    "copy clone duplicate",
    "merge combine join",
    "change modify update edit alter",
    "compute calculate",
    "convert transform translate",
    "show display render",
    "error exception failure",
    "decide determine resolve",
    "configuration settings options",
    "add append insert register",
)


def synonyms(terms: list[Term]) -> dict[Term, Term]:
    """For each term that has synonyms, a term that any word of its group matches."""
    return {
        term: replace(term, spellings=tuple(group.split()), short_forms=())
        for group, found in zip(_GROUPS, matches(terms, list(_GROUPS)), strict=True)
        for term in found
        if " " not in term.spellings[0]
    }
