"""What a change to a symbol could break."""

from __future__ import annotations

from outrider.answers import entries, unseen
from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Phrase,
    Row,
    declarations,
    joined,
    quote,
    sentence,
    short_name,
)
from outrider.answers.subject import Subject
from outrider.base.printable import counted
from outrider.index.model import Symbol
from outrider.index.queries.dependents import LEVELS, Dependent, Reach, is_own
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links

LIMITS = f"after {LEVELS} levels of callers, at very common names and at a limit on its work"
_ROWS, _NAMES = 6, 4
_TYPES = ("class", "interface", "enum", "type")


def impact(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """A symbol's direct users, ranked, then its doubtful ones and where the search stopped."""
    reach = subject.reach(snapshot)
    everything, certain = reach.everything(), set(map(name_of, reach.users))
    unsure = subject.uses(snapshot, confirmed=False)
    leads = subject.leads(snapshot) if subject.is_distinct or not everything else []
    possible = [short_name(at.within, at.span.path) for at in filter(is_own, unsure)]
    by_name = [short_name(at.within, at.span.path) for at in filter(is_own, leads)]
    doubts: list[Block] = [
        sentence(f"{how}, and not followed: ", (at for at in users if at not in certain), _NAMES)
        for how, users in (("Possibly", possible), ("By its name in text", by_name))
    ]
    doubts += _downstream(snapshot, subject.symbol), _copies(snapshot, subject.symbol)
    if not everything:
        called = entries.framework_calls(snapshot, subject.symbol, is_used=False)
        none = unseen.none(snapshot, "No use outside the tests is confirmed.")
        return [none, *called, *doubts]
    files = counted(len({dependent.use.span.path for dependent in everything}), "file")
    further = len(everything) - len(reach.users)
    rows = [Row(quote(snapshot, d.use.span), d.symbol, note=_note(d)) for d in reach.users]
    depth = min((len(d.route) for d in everything if d.wires), default=0)
    nearest = [wire for d in everything if len(d.route) == depth for wire in d.wires]
    return [
        f"A change reaches {counted(len(rows), 'place')} directly"
        + (f" and {further:,} more through them" if further else "")
        + f", in {files} outside the tests."
        + (" Those on which most rests come first." if len(rows) > 1 else ""),
        Listing("", rows, _ROWS, is_numbered=True),
        entries.reaching(snapshot, reach),
        entries.senders(snapshot, "What sends the nearest of those", nearest, _NAMES),
        *doubts,
        sentence("More may lie beyond ", stops(reach), _NAMES, f": the search stops {LIMITS}."),
    ]


def stops(reach: Reach) -> list[str]:
    """The names of the dependents whose own callers were not looked for."""
    return [name_of(at) for at in reach.everything() if at.symbol and not at.followed]


def name_of(dependent: Dependent) -> str:
    return short_name(dependent.symbol, dependent.use.span.path)


def _downstream(snapshot: Snapshot, symbol: Symbol) -> Listing:
    """The handlers of the events and jobs that a symbol sends, which rest on it without a call."""
    used = links.sent_by(snapshot, symbol) if symbol.kind in CALLABLE else []
    sent = {wire.name: (wire, end) for wire, end in used if wire.kind in ("event", "job")}
    rows = [
        Row(
            quote(snapshot, links.span_of(at)),
            label=("Handles ", Code(wire.name)),
            note="" if end.confirmed and at.confirmed else "possibly",
        )
        for wire, end in sent.values()
        for at in wire.having("handles")
    ]
    return Listing("What it sends is handled by", rows, _ROWS)


def _copies(snapshot: Snapshot, symbol: Symbol) -> Listing:
    """A type's namesakes in other languages. A client often has a copy of its server's types."""
    language = snapshot.store.language(symbol.path)
    named = snapshot.lookup(symbol.name) if symbol.kind in _TYPES and language else []
    copies = [
        other
        for other in named
        if other.kind in _TYPES and (own := snapshot.store.language(other.path))
        if language and not own.shares_names(language)
    ]
    return declarations(snapshot, "Declared in another language too", copies, _NAMES)


def _note(direct: Dependent) -> Phrase:
    base = direct.use.through if direct.may_miss else None
    doubt = ("possibly, through ", Code(base.qualified)) if base else ""
    return joined(filter(None, (doubt, _above(direct))), " ")


def _above(direct: Dependent) -> Phrase:
    """The chain of callers above a direct user on which most rests, and a count of the others."""
    chain = [direct]
    while chain[-1].users:
        chain.append(chain[-1].users[0])
    others = len(list(direct.above())) - len(chain) + 1
    hops = [(" ← " if at else "← ", Code(name_of(above))) for at, above in enumerate(chain[1:])]
    return (*hops, f", and {others:,} more") if others else tuple(hops)
