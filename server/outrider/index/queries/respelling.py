"""The other spellings under which a name's value travels: `MAX_SIZE` is read into `maxSize`."""

from __future__ import annotations

import re

from outrider.index.model import Mention
from outrider.index.queries.accounting import mentions
from outrider.index.queries.excerpts import SCANNED
from outrider.index.search.query import words
from outrider.index.snapshot import Snapshot

_LINES, _MOST_FILES = 50, 40


def respelled(snapshot: Snapshot, name: str, found: list[Mention]) -> dict[str, list[Mention]]:
    """For each other spelling of a name of several words, the lines that hold only that.

    It has the same words in another case. One that shares a line with a mention that was `found`
    may lack up to half of its words at the start, which are often a prefix. One that is in very
    many files is left out.
    """
    if len(own := words(name)) < 2:
        return {}
    pascal = "".join(word.capitalize() for word in own)
    forms = ["_".join(own), "_".join(own).upper(), pascal, own[0] + pascal[len(own[0]) :]]
    if name.isupper() and not found and not snapshot.store.words.needs_pass(name):
        forms += snapshot.store.words.spellings("".join(own[1:]))  # `APP_MAXSIZE` for `MaxSize`
    for at in found[:_LINES]:
        line = snapshot.read(at.span.path).line(at.span.line)[:SCANNED].replace(name, " ")
        forms += [
            other
            for other in re.findall(r"\w+", line)
            if len(ending := words(other)) >= max(2, len(own) / 2) and ending == own[-len(ending) :]
        ]
    known = {(at.span.path, at.span.line) for at in found}
    holders = snapshot.store.words.holding_each(set(forms) - {name}, "text")
    lines = {
        form: [
            at for at in mentions(snapshot.store, form) if (at.span.path, at.span.line) not in known
        ]
        for form in dict.fromkeys(forms)
        if 0 < len(holders.get(form, ())) <= _MOST_FILES
    }
    return {form: new for form, new in lines.items() if new}
