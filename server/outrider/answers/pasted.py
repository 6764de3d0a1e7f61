"""The answer to what a user pasted: the frames of a stack trace, and where a message is written."""

from __future__ import annotations

import re
from functools import partial

from outrider.answers import uses
from outrider.answers.answer import Block, Listing, Pending, Row, holder, lead_up, quote
from outrider.answers.survey import other_matches
from outrider.answers.trace import Frame, frames
from outrider.index.model import Hit, Span
from outrider.index.search.messages import message_places
from outrider.index.snapshot import Snapshot

_NEAR, _FRAMES, _OTHERS, _SEARCHED = 3, 12, 5, 30
_FEWEST_WORDS, _FEWEST_IN_A_QUESTION = 3, 5
_ASKS = r"(?i)\s*(?:how|what|where|why|when|which|who|is|are|does|do)\b"
_OF_OUTPUT = r"(?i)\b(?:errors?|messages?|warnings?|logs?|says?|prints?|comes? from|i get)\b"


def pasted(snapshot: Snapshot, text: str, hits: list[Hit]) -> list[Pending]:
    """The sections on a trace or a message, if the text is one. The best `hits` are searched."""
    named, found = frames(snapshot, text), [hit.symbol for hit in hits[:_SEARCHED]]
    # A trace quotes source lines, and the strings in those are not what was printed.
    quoted = {snapshot.read(at.span.path).line(at.span.line).strip() for at in named}
    printed = "\n".join(line for line in text.split("\n") if line.strip() not in quoted)
    paths = list(dict.fromkeys([*(at.span.path for at in named), *(s.path for s in found)]))
    # A few words of an ordinary question, such as "does not exist", are in some string by chance.
    is_ordinary = re.match(_ASKS, printed) and not re.search(_OF_OUTPUT, printed[:300])
    fewest = _FEWEST_IN_A_QUESTION if is_ordinary else _FEWEST_WORDS
    sections = []
    if spans := message_places(snapshot, paths, printed, fewest):
        sections.append(
            Pending("message", "Where the message is written", partial(_written, spans))
        )
    if named:
        title = "The trace, innermost first" if len(named) > 1 else "The place"
        sections.append(Pending("trace", title, partial(_frames, named, spans)))
    told = [*spans, *(frame.span for frame in named)]
    others = [s for s in found if not any(s.path == at.path and s.covers(at.line) for at in told)]
    return sections and sections + other_matches(snapshot, others[:_OTHERS])


def _written(spans: list[Span], snapshot: Snapshot) -> list[Block]:
    blocks: list[Block] = []
    for span in spans:
        blocks.append(lead_up(snapshot, span))
        if (symbol := holder(snapshot, span)).kind in ("variable", "field"):
            used = [r for r in snapshot.references(symbol) if r.confirmed and r.use != "imported"]
            blocks.append(uses.listing(snapshot, "Used by", used, uses.FEW))
        elif span == spans[0]:
            blocks += uses.called_by(snapshot, symbol)
    return blocks


def _frames(named: list[Frame], messages: list[Span], snapshot: Snapshot) -> list[Block]:
    rows = []
    for at in named:
        moved = f"line {at.written} in the version that ran" if at.written != at.span.line else ""
        rows.append(Row(quote(snapshot, at.span), holder(snapshot, at.span), note=moved))
    first = named[0].span
    is_told = any(at.path == first.path and abs(at.line - first.line) <= _NEAR for at in messages)
    return [
        Listing("", rows, _FRAMES, is_numbered=True),
        "" if is_told else lead_up(snapshot, first),
    ]
