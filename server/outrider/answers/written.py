"""The lines that hold a name as text, such as a setting's, in its own spelling or another."""

from __future__ import annotations

from collections.abc import Collection

from outrider.answers.answer import Listing, Phrase, names
from outrider.answers.subject import REMARKS
from outrider.answers.uses import FEW, listing
from outrider.index.model import Mention
from outrider.index.queries.respelling import respelled
from outrider.index.search.roles import is_translation
from outrider.index.snapshot import Snapshot

_ROWS, _NAMES = 8, 3


def listings(
    snapshot: Snapshot,
    title: Phrase,
    name: str,
    found: list[Mention],
    told: Collection[tuple[str, int]] = (),
) -> list[Listing]:
    """The mentions of a name in code, then those of its other spellings, then those in remarks.

    The lines that are `told`, by path and number, are left out.
    """
    left = [at for at in found if (at.span.path, at.span.line) not in told]
    code, remarks = [at for at in left if not _is_remark(at)], list(filter(_is_remark, left))
    others = respelled(snapshot, name, found)
    guesses = [
        at
        for mentions in others.values()
        for at in mentions
        if not _is_remark(at) and (at.span.path, at.span.line) not in told
    ]
    # A line in a declaration does something with the name. Others mostly give it a value.
    code.sort(key=lambda at: at.within is None)
    guesses.sort(key=lambda at: at.within is None)
    return [
        listing(snapshot, title, code, _ROWS),
        listing(snapshot, ("Possibly the same, as ", names(others, _NAMES)), guesses, _ROWS),
        listing(snapshot, "Named in comments and documents", remarks, 0 if told else FEW),
    ]


def _is_remark(mention: Mention) -> bool:
    return mention.kind in REMARKS or is_translation(mention.span.path)
