"""Whether a search's matches are about the question, or only share some words with it."""

from __future__ import annotations

import re
from typing import Literal

from msgspec import Struct

from outrider.answers.answer import Code, Phrase, names
from outrider.answers.aspects import is_content
from outrider.answers.best_matches import Window
from outrider.answers.folders import Folder
from outrider.index.search.query import Term, parse
from outrider.index.search.relevance import matches
from outrider.index.snapshot import Snapshot

_ENOUGH_WORDS, _SHORT, _HITS = 2, 6, 200
_WHETHER = r"(?i)(?:(?:is|are) there|do(?:es)? (?:\w+ ){1,2}?(have|support|use))\b"
_FRAMING = (
    _WHETHER,
    r"(?i)(?:how|where|when|why) (?:is|are|do|does) .* (\w+ed|written|sent|built|made)\W*$",
    r"(?i)how (\w+) (?:is|are|do|does|can) ",
)
"""Each finds a word that only asks, as "handled" and "big" do. It is seldom the code's own."""
_ABSTRACT = """
    design flow handling lifecycle logic managed management mechanism organised organized
    structure structured
"""
_ADVICE = " Try other words, if it is here."
_WEAK = " What follows may be about something else."


class Verdict(Struct, frozen=True):
    strength: Literal["none", "faint", "weak", "good"]
    """Faint matches are only worth listing, and of weak ones only the best are worth quoting."""
    telling: set[Term]
    """The words that say what the question is about."""
    warning: Phrase = ""


def judge(snapshot: Snapshot, question: str, found: list[Window], folder: Folder | None) -> Verdict:
    """How far to trust the windows that were found for a question, in a folder or anywhere."""
    asked = {term for term in parse(question).terms if term.central}
    framing = {(at[1] or "").lower() for form in _FRAMING if (at := re.match(form, question))}
    framing |= set(_ABSTRACT.split())
    telling = {at for at in asked if is_content(word := at.spellings[0]) and word not in framing}
    telling = telling or asked
    is_faint = len(asked) > _ENOUGH_WORDS > max((len(at.words) for at in found), default=0)
    if found and len(asked) > _SHORT and not is_faint:  # many words, of which some always miss
        return Verdict("good", asked)
    unmatched = asked.difference(*(at.words for at in found))
    absent = {at for at in unmatched if not (found and _is_found(snapshot, at, folder))}
    where = (" in ", Code(f"{folder.name}/")) if folder else ""
    nothing: Phrase = "A search finds nothing", where, " for ", _named(absent), "."
    if not found or (absent and telling <= absent) or (is_faint and len(absent) * 2 > len(asked)):
        return Verdict("none", telling, (nothing, _ADVICE))
    if telling and telling <= unmatched:
        lacking = "None of the best matches has ", _named(telling), "."
        return Verdict("none", telling, (lacking, _ADVICE))
    warning = nothing if absent & telling else ""
    if is_faint:
        return Verdict("faint", telling, warning)
    if len(absent & telling) * 2 >= len(telling) > 0:
        return Verdict("weak", telling, (warning, _WEAK))
    if re.match(_WHETHER, question) and not any(telling <= at.words for at in found):
        return Verdict("weak", telling, ("No match has all of ", _named(telling), ".", _WEAK))
    if passing := _only_in_passing(snapshot, telling, found):
        unnamed = "No code that was found is named for ", _named(passing), "."
        return Verdict("weak", telling, (unnamed, _WEAK))
    return Verdict("good", telling or asked, warning)


def _is_found(snapshot: Snapshot, term: Term, folder: Folder | None) -> bool:
    hits = snapshot.search(term.spellings[0], _HITS if folder else 1)
    return any(not folder or folder.holds(hit.symbol.path) for hit in hits)


def _only_in_passing(snapshot: Snapshot, telling: set[Term], found: list[Window]) -> set[Term]:
    """Of a question's one or two words, those that no declaration or file of source is named for.

    Empty if the best match has both, and something is named for one.
    """
    if len(telling) > _ENOUGH_WORDS or all(at.signs["aside"] for at in found[:1]):
        return set()
    paths = {at.symbol.path for at in found if not at.signs["aside"]}
    titles = [" ".join([path, *(at.name for at in snapshot.outline(path))]) for path in paths]
    unnamed = telling.difference(*matches(list(telling), titles))
    return unnamed if unnamed == telling else unnamed - found[0].words


def _named(terms: set[Term]) -> Phrase:
    return names(sorted(term.spellings[0] for term in terms), _SHORT)
