"""Lists of wires, and what may be missing from them."""

from __future__ import annotations

from outrider.answers import unseen
from outrider.answers.answer import Phrase, quote, sentence
from outrider.index.model import Span
from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries
from outrider.index.wiring.model import KINDS, Wire, WireKind

_PLACES, _SEARCHED = 3, 3
_GAPS = {
    "unknown framework": "No rule knows the framework that is imported at ",
    "not followed": "What is mounted could not be found at ",
    "not mounted": "Nothing was found that mounts these, so their prefix is unknown: ",
    "unknown path": "The path is known only when the application runs at ",
    "not parsed": "These name a framework and could not be parsed: ",
    "huge tree": "In a tree this large, settings are not followed to callers or other files: ",
    "nothing found": "None was found for the framework that is imported at ",
    "unknown use": "A use of a framework could not be followed at ",
    "rewritten": "Middleware rewrites requests as it runs at ",
}
_CAVEATS = {
    "model signal": "Senders may be missing. Django sends a model's signals when its table is "
    "written, and those writes are not listed for the handlers at ",
    "URL rules": "Guards may be missing. Some of Spring Security's URL rules could not be worked "
    "out. They are at ",
}
"""For gaps that hide a part of a wire, and never a whole one."""


def listed(kind: WireKind | None, name: str, snapshot: Snapshot) -> tuple[list[Wire], list[Phrase]]:
    """The wires of a kind or of all kinds, and why some may be missing.

    The first few that have a name get possible ends.
    """
    found = queries.wires(snapshot, kind, name)
    if name:
        found[:_SEARCHED] = [queries.with_possible_ends(snapshot, at) for at in found[:_SEARCHED]]
    none = f"No {kind or 'wire'} {f'matches {name}' if name else 'was found'}."
    kinds = (kind,) if kind else KINDS
    gaps = [why for one in kinds for why in missing(snapshot, one, is_asked=bool(kind))]
    return found, gaps if found else [unseen.none(snapshot, none), *gaps]


def missing(snapshot: Snapshot, kind: WireKind, *, is_asked: bool = True) -> list[Phrase]:
    """Why wires of a kind may be missing. Nothing, if no reason is known."""
    wiring = queries.surveyed(snapshot, kind)
    found: list[Phrase] = []
    if is_asked and not set(wiring.frameworks) - {"cron"}:  # its files are no code's framework
        found.append(f"No framework was found whose {kind}s are known, so some may be missing.")
    whole = {why: f"{kind.capitalize()}s may be missing. {words}" for why, words in _GAPS.items()}
    for reason, words in (whole | _CAVEATS if is_asked else whole).items():
        gaps = (gap.place for gap in wiring.gaps if gap.reason == reason)
        places = (quote(snapshot, Span(at.path, at.line, 0, 0)) for at in gaps)
        found += filter(None, [sentence(words, places, _PLACES)])
    return found
