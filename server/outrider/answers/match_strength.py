"""Whether a search's matches are about the question, or only share some words with it."""

from __future__ import annotations

import re
from typing import Literal

from outrider.answers.answer import Code, Phrase, names
from outrider.answers.aspects import is_topic
from outrider.answers.folders import Folder
from outrider.index.queries.windows import Window
from outrider.index.search.query import parse
from outrider.index.snapshot import Snapshot

_FEW, _NAMES, _HITS = 3, 6, 200
_LAST_VERB = r"(?i)^((?:how|where|when|why) (?:is|are|do|does) .*) \w+ed\W*$"
"""Such as "handled" in "how is billing handled?". It is seldom the code's own word."""


def judge(
    snapshot: Snapshot, question: str, found: list[Window], folder: Folder | None
) -> tuple[Literal["none", "weak", "good"], Phrase]:
    """How far to trust the windows that were found, in a folder or anywhere, and any warning."""
    asked = {term for term in parse(re.sub(_LAST_VERB, r"\1", question)).terms if term.central}
    telling = {term.spellings[0] for term in asked if is_topic(term.spellings[0])}
    held = [telling & {term.spellings[0] for term in at.words} for at in found]
    most = max(map(len, held), default=0)
    if found and most >= min(len(telling), _FEW):  # of many words, some always miss
        return "good", ""
    absent = {word for word in telling.difference(*held) if not _is_found(snapshot, word, folder)}
    where = (" in ", Code(f"{folder.name}/")) if folder else ""
    warning: Phrase = (
        "No good match",
        where,
        " has all of " if most else " has ",
        names(sorted(telling), _NAMES),
        ".",
    )
    if absent:
        warning = "A search finds nothing", where, " for ", names(sorted(absent), _NAMES), "."
    if not most or (most == 1 and len(absent) * 2 > len(telling)):
        return "none", (warning, " Try other words, if it is here.")
    if most == 1 and (absent or len(telling) >= _FEW):
        return "weak", (warning, " What follows may be about something else.")
    asks_whether = question.lower().startswith(("is there", "are there"))
    return "good", warning if absent or asks_whether else ""


def _is_found(snapshot: Snapshot, word: str, folder: Folder | None) -> bool:
    hits = snapshot.search(word, _HITS if folder else 1)
    return any(not folder or folder.holds(hit.symbol.path) for hit in hits)
