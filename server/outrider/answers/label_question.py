"""Reads free text that gives the label of a button, a link or a form."""

from __future__ import annotations

import re
from itertools import takewhile

from outrider.answers import wire_names
from outrider.answers.aspects import is_content, is_grammar, kinds_in
from outrider.answers.intent import About, Follow, Press
from outrider.answers.question_words import QUOTED
from outrider.index.search.fulltext import stem
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries

_LABEL_WORDS, _LOOKUPS = 6, 12
_CONTROLS = "button btn link tab menu form checkbox toggle icon switch dropdown bar"
_OF_A_SERVER = "server backend controller handler request"
_SCREENS = "screen dialog modal"
_LEADS = "on", "the", "a"
_PRESSING = "click press tap submit labelled labeled"


def by_label(snapshot: Snapshot, question: str, words: list[str]) -> Press | Follow | None:
    """The buttons, links and forms whose label a question gives.

    If no request is found behind them, routes with the label's words are given as a guess.
    """
    is_of_screens = bool(_places(words, f"{_CONTROLS} {_PRESSING}"))  # else a quote may be anything
    labels = list(dict.fromkeys(_labels(question, words)))[:_LOOKUPS]
    for label in labels:
        controls = queries.controls(snapshot, label)
        rest = tuple(word for word in words if word not in label.split() and is_content(word))
        if any(control.requests for control in controls):
            return Press(tuple(controls), rest)
        if controls and is_of_screens:
            then = _route_named_like(snapshot, question, [label], words) or About(question)
            return Press(tuple(controls), rest, then=then)
    is_of_routes = is_of_screens or "route" in kinds_in(words) or _places(words, _OF_A_SERVER)
    marked = [at for at in labels if at[0].isupper()] if is_of_routes else []
    return _route_named_like(snapshot, question, marked, words)


def _route_named_like(
    snapshot: Snapshot, question: str, labels: list[str], words: list[str]
) -> Follow | None:
    """The route whose name or handler has all of a label's words, and most of the others."""
    for label in labels:
        said = [word for word in label.split() if not is_grammar(word)]
        if routes := wire_names.holding(snapshot, said, "route"):
            best = max(routes, key=lambda at: wire_names.shared(at, filter(is_content, words)))
            return Follow((best,), None, tuple(words), is_guess=True, then=About(question))
    return None


def _labels(question: str, words: list[str]) -> list[str]:
    """Where a label may stand, likeliest first.

    It is in quotes, or else before a word like "button" or after one like "click". In a question
    with such a word, it may be anywhere if it has a capital.
    """
    nouns, verbs = _places(words, _CONTROLS), _places(words, _PRESSING)
    spans = [(first, at) for at in nouns for first in range(max(at - _LABEL_WORDS, 0), at)]
    is_of_screens = nouns or verbs or _places(words, _SCREENS)
    starts = [at for at, word in enumerate(words) if word.istitle() and is_of_screens]
    starts += [at + 1 + len([*takewhile(_LEADS.__contains__, words[at + 1 :])]) for at in verbs]
    spans += [(at, at + length) for at in starts for length in range(_LABEL_WORDS, 0, -1)]
    runs = [
        words[first:end]
        for first, end in spans
        if end <= len(words) and end - 1 not in nouns
        if all(_may_bound_a_label(words, at) for at in (first, end - 1))
    ]
    runs.sort(key=lambda run: not run[0].istitle())
    return [*re.findall(QUOTED, question), *map(" ".join, runs)]


def _may_bound_a_label(words: list[str], at: int) -> bool:
    """A word of grammar may start or end a label only with a capital, as in "Delete All"."""
    return not is_grammar(words[at]) or bool(at and words[at].istitle() and words[at][1:])


def _places(words: list[str], sought: str) -> list[int]:
    """Where any form of some words stands."""
    stems = set(map(stem, sought.split()))
    return [at for at, word in enumerate(words) if stem(word.lower()) in stems]
