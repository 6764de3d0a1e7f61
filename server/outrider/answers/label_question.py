"""Reads free text that gives the label of a button, a link or a form, or describes one."""

from __future__ import annotations

import re
from itertools import takewhile

from outrider.answers.aspects import is_grammar
from outrider.answers.intent import About, Press
from outrider.answers.question_words import LIKE_CODE, QUOTED, bare_name, words_of
from outrider.index.search.fulltext import stem
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries

_LABEL_WORDS, _LOOKUPS = 6, 12
_CONTROLS = "button btn link tab menu form checkbox toggle icon switch dropdown option"
_PRESSING = "click press tap submit hit choose pick select confirm"
_OF_SCREENS = "button btn menu form checkbox toggle icon click press tap dialog modal drag"
"""These speak of a screen in any application. A "link" or a "page" may be its subject."""
_PLACES = "screen page box bar banner dashboard ui frontend"
_OF_A_SERVER = "server backend controller handler request endpoint api route url view action"
_SENDING = "call hit go goes post submit land end send fire trigger behind handle receive run lead"
_NOUN, _VERB = (f"(?:{at.replace(' ', '|')})" for at in (_OF_A_SERVER, _SENDING))
_ASKING = (
    rf"(?:\bwhich|\bwhat|->|→|:)(?: \w+){{0,2}} {_NOUN}\b|(?:on|where in) the (server|backend)\W*$"
    rf"|\bwh(?:at|ere) (?:gets|is|code|does (?!it )\S+(?: \S+){{1,7}}) {_VERB}(?:ed|s)?\b"
)
_OF_A_USER = r'(?i:^i |\bwhen (?:i|you|someone|\w+ user) |request\b|api call)|does "?[A-Z][a-z]+ '
_LEADS = "on", "the", "a"


def by_label(snapshot: Snapshot, question: str, words: list[str]) -> Press | None:
    """The controls whose label a question gives, or none, if it only describes one.

    Unless it asks what is sent, a label must be in quotes or have a capital, and send something.
    """
    is_asked, quoted = _asks_what_is_sent(question, words), re.findall(QUOTED, question)
    framing = _places(words, f"{_CONTROLS} {_PRESSING} {_OF_A_SERVER} {_SENDING} page screen")
    rest = [word for at, word in enumerate(words) if not (at in framing or is_grammar(word))]
    labels = list(dict.fromkeys(quoted or _labels(question, words, is_asked)))[:_LOOKUPS]
    for label in labels:
        controls = queries.controls(snapshot, label)
        is_marked = is_asked and (quoted or not label.islower())
        if any(is_marked or control.requests for control in controls):
            is_sure = is_asked and any(at.sureness + bool(is_marked) > 1 for at in controls)
            then = None if is_sure else About(question)
            return Press(tuple(controls), tuple(rest), then=then)
    names = (bare_name(word) for word in words if re.search(LIKE_CODE, word))
    is_described = is_asked and not any(map(snapshot.lookup, names))
    given = [at for at in labels if quoted or (at[0].isupper() and f" {at} button" in question)]
    if is_described and (given or queries.ranked(snapshot, (), rest).guesses):
        return Press((), tuple(rest), "".join(given[:1]), then=About(question))
    return None


def _asks_what_is_sent(question: str, words: list[str]) -> bool:
    """Whether a question speaks of a screen or its user, and asks for the request behind that."""
    text, is_of_screens = question.lower(), _places(words, _OF_SCREENS)
    behind = _places(words, f"{_OF_A_SERVER} {_SENDING}") or re.search(r"happens when|do\W*$", text)
    may_be = _places(words, f"{_CONTROLS} {_PRESSING} {_PLACES}") or re.search(_OF_A_USER, question)
    is_asked = (is_of_screens and behind) or (may_be and re.search(_ASKING, text))
    return bool(is_asked) and not _places(words, "how why should")


def _labels(question: str, words: list[str], is_asked: bool) -> list[str]:
    """Where a label may stand, likeliest first. It is never a part of a run of capitals.

    It is before a word like "button" or after one like "click". In a question that asks what is
    sent, it may be anywhere with a capital, unless it says where, as "in Settings" does.
    """
    nouns, verbs = _places(words, _CONTROLS), _places(words, _PRESSING)
    opening = {0, *(len(words_of(question[: at.end()])) for at in re.finditer(r"[.?!] ", question))}
    plain = {at for at, word in enumerate(words) if is_grammar(word) or at in verbs}
    capitals = {at for at, word in enumerate(words) if word.istitle() and word != "I"}
    capitals -= plain & opening
    spans = [(first, at) for at in nouns for first in range(max(at - _LABEL_WORDS, 0), at)]
    starts = [at for at in sorted(capitals) if is_asked and words[at - 1] not in ("in", "under")]
    starts += [at + 1 + len([*takewhile(_LEADS.__contains__, words[at + 1 :])]) for at in verbs]
    spans += [(at, at + length) for at in starts for length in range(_LABEL_WORDS, 0, -1)]
    return [
        " ".join(words[first:end])
        for first, end in sorted(spans, key=lambda span: span[0] not in capitals)
        if end <= len(words) and end - 1 not in nouns
        if first in capitals or (is_asked and first not in plain)
        if end - 1 not in plain - capitals or words[end - 1] in ("all", "up")
        if not any({at - 1, at} <= capitals - opening for at in (first, end))
    ]


def _places(words: list[str], sought: str) -> list[int]:
    """Where any form of some words stands."""
    stems = set(map(stem, sought.split()))
    return [at for at, word in enumerate(words) if stem(word.lower()) in stems]
