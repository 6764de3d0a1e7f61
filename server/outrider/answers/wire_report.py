"""The whole picture of a wire, the most needed lines first."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from outrider.answers import columns, entries, onward, twins, unseen, uses, written
from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Pending,
    Phrase,
    Row,
    gist,
    joined,
    names,
    quote,
)
from outrider.answers.aspects import kinds_in
from outrider.answers.ends import doubt, end_rows, role_at
from outrider.answers.intent import Follow
from outrider.answers.subject import Subject
from outrider.answers.symbol import callees
from outrider.answers.wires import missing
from outrider.index.model import Reference, Symbol
from outrider.index.queries import dependents
from outrider.index.queries.accounting import mentions
from outrider.index.queries.onward import Onward, follow
from outrider.index.search.query import words
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links, queries
from outrider.index.wiring.model import GUESS_NOTE, Place, Role, Wire

_TOLD, _NAMES = 3, 8
_MANY, _SOME, _FEW = 16, 6, 3
_HANDLER_LINES, _SHORT_HANDLER_LINES, _READER_LINES = 44, 16, 10
_TITLES: dict[Role, str] = {
    "declares": "Declared", "handles": "Handled", "sends": "Sent", "writes": "Written",
    "reads": "Read",
}  # fmt: skip
_UNSEEN = (
    "That may be done outside this workspace, through a library that has no rules, or under a name "
    "that is put together at run time."
)
_GUESS = (
    "What follows was picked for sharing words with the question, and may not be what is meant."
)
_ONLY_ENDS = "No route was found for exactly that URL. This one ends in it."
_UNTYPED: Phrase = "A ", Code("save()"), " on a value whose model is not known may write it too."
_ROLES: dict[str, tuple[Role, ...]] = {
    "route": ("sends",),
    "event": ("handles", "sends", "declares"),
    "job": ("handles", "declares", "sends"),
    "table": ("declares", "writes", "reads"),
    "setting": ("declares", "reads", "writes"),
}


def sections(snapshot: Snapshot, asked: Follow) -> list[Pending]:
    """The sections on each of a few wires, and the names of any more."""
    told = asked.wires[:_TOLD]
    found = [Pending.of("guess", "A guess", _GUESS)] * asked.is_guess
    found += [Pending.of("guess", "A guess", _ONLY_ENDS)] * asked.lacks_prefix
    if any(end.note == GUESS_NOTE for end in told[0].ends):
        found.append(Pending.of("guess", "A guess", f"This route is a guess: {GUESS_NOTE}."))
    for wire in told:
        title = f"{wire.kind.capitalize()} {wire.name}"
        is_alone = len(told) == 1
        ends = partial(_ends, wire, asked.role, is_alone)
        handled = _handled(snapshot, wire, asked.words, is_brief=not is_alone)
        if wire.kind != "route":
            reached = Pending("wiring", "Entry points", partial(_reached_from, wire, asked.role))
            others = (word for word in asked.words if word != wire.name)
            is_asked = is_alone and {"route", "job"} & {*kinds_in(others)} - {wire.kind}
            found += [*[reached] * bool(is_asked), *columns.sections(snapshot, wire, asked)]
            found += [Pending("wiring", title, ends), *handled]
            continue
        senders = [Pending("wiring", "Senders" if is_alone else f"Senders of {wire.name}", ends)]
        found.append(Pending("wiring", title, partial(registration, wire)))
        found += senders + handled if asked.role == "sends" else handled + senders
    if rest := names((wire.name for wire in asked.wires[_TOLD:]), _NAMES):
        found.append(Pending.of("wiring", "Others that fit", (rest, ".")))
    return [*found[:1], *twins.on_screen(snapshot, asked), *found[1:]]


def ends_section(wire: Wire) -> Pending:
    """A wire's ends, for the report on the symbol that stands for it."""
    ends = partial(_by_role, wire, None, False, set())
    return Pending("wiring", f"{wire.kind.capitalize()} {wire.name}", ends)


def registration(wire: Wire, snapshot: Snapshot) -> list[Block]:
    """Where a route is declared and mounted, its handler and its guards."""
    ends = {(at.path, at.line): at for at in (*wire.having("declares"), *wire.having("handles"))}
    rows = [
        Row(quote(snapshot, links.span_of(end)), label=_TITLES[end.role], note=doubt(end))
        for end in ends.values()
    ]
    # Of the routers that it hangs under, those that may give a part of its path.
    parts = set(words(wire.name.partition(" ")[2]))
    mounts = dict.fromkeys(at for end in wire.having("declares") for at in end.via)
    giving = [at for at in mounts if parts & set(words(snapshot.read(at.path).line(at.line)))]
    rows += [Row(quote(snapshot, links.span_of(at)), label="Mounted") for at in giving[:_FEW]]
    places: dict[Place, list[Phrase]] = {}
    for guard in wire.guards:
        places.setdefault(guard.place, []).append(Code(guard.name))
    guards = [
        Row(quote(snapshot, links.span_of(place)), label=joined(named, ", "))
        for place, named in places.items()
    ]
    # The innermost guards are the route's own. The outer ones are the same for every route.
    outer = names((g.name for g in wire.guards if g.place in [*places][:-_FEW]), _NAMES)
    title: Phrase = ("Guards, after ", outer) if outer else "Guards, outermost first"
    unknown = "" if wire.having("handles") else "Its handler was not found in this workspace."
    return [Listing("", rows, _SOME), unknown, Listing(title, guards[-_FEW:], _FEW)]


def _ends(wire: Wire, asked: Role | None, is_alone: bool, snapshot: Snapshot) -> list[Block]:
    """A wire's ends by role, then the other lines that hold its name, then what may be missing."""
    is_distinct = wire.kind not in ("route", "table") and len(words(wire.name)) > 1
    wire = wire if is_distinct else queries.with_possible_ends(snapshot, wire)
    blocks = _by_role(wire, asked, is_alone, told := set[Place](), snapshot)
    if is_distinct:
        found, lines = mentions(snapshot.store, wire.name), {(at.path, at.line) for at in told}
        blocks += written.listings(snapshot, "Also named", wire.name, found, lines)
    blocks += missing(snapshot, wire.kind)
    if is_alone and wire.kind != "route":
        blocks += _behind_the_ends(wire, snapshot)
    return blocks


def _by_role(
    wire: Wire, asked: Role | None, is_alone: bool, told: set[Place], snapshot: Snapshot
) -> list[Block]:
    """A list for each role, with most room for the one that was asked for."""
    roles, blocks = _ROLES[wire.kind], list[Block]()
    main = asked if asked in roles else "writes" if wire.kind == "table" else None
    for one in sorted(roles, key=lambda one: (one != "declares", one != main)):
        is_main = one == main or (not main and wire.kind != "route")
        limit = _FEW if one == "declares" else _MANY if is_main and is_alone else _SOME
        rows = end_rows(snapshot, wire, wire.having(one), told)
        blocks.append(Listing("" if wire.kind == "route" else _TITLES[one], rows, limit))
        if (
            not rows
            and one in (main, "sends", "handles")
            and not (one == "sends" and _starts_itself(wire))
        ):
            none = f"No place was found where it is {_TITLES[one].lower()}. {_UNSEEN}"
            blocks.append(unseen.none(snapshot, none))
        if one == main == "writes" and wire.kind == "table":
            blocks.append(_UNTYPED)
    return blocks


def _reached_from(wire: Wire, asked: Role | None, snapshot: Snapshot) -> list[Block]:
    """The routes, jobs and events whose handlers lead to the places that use a wire."""
    ends = (wire.having(asked) if asked else []) or wire.having("sends", "writes", "reads")
    used = [Reference(links.span_of(at), at.symbol, "read", at.confirmed) for at in ends]
    reach = dependents.reach(snapshot, snapshot.whole_file(wire.ends[0].path), used)
    listed = entries.reaching(snapshot, reach, _MANY)
    limit = f"Callers were followed for {dependents.LEVELS} levels, so there may be more."
    none = "No route, job or event was found that leads there."
    return [listed if listed.rows else unseen.none(snapshot, none), limit]


def _behind_the_ends(wire: Wire, snapshot: Snapshot) -> list[Block]:
    """The calls of the few functions that write or send on a wire.

    With none, as for a setting, it is the code around the first that read it.
    """
    own = [at for at in wire.ends if not any(role_at(at))]
    lines = {
        (at.role, at.symbol): at.line
        for at in reversed(own)
        if at.symbol and at.symbol.kind in CALLABLE and (at.confirmed or at.role == "reads")
    }
    acting = [at for role, at in reversed(lines) if role in ("sends", "writes")]
    if not acting or wire.kind == "setting":
        readers = [at for role, at in reversed(lines) if role == "reads"][:_FEW]
        return [gist(snapshot, at, _READER_LINES, {lines["reads", at]: 1}) for at in readers]
    return uses.called_by_each(snapshot, acting) if len(acting) <= _SOME else []


def _handled(
    snapshot: Snapshot, wire: Wire, asked: Sequence[str], *, is_brief: bool
) -> list[Pending]:
    """The code of each of a wire's first handlers, and what that goes on to do."""
    ends = [end for end in wire.having("handles") if not any(role_at(end))][:_FEW]
    found = []
    for symbol in [*{at: 0 for end in ends for at in links.running(snapshot, wire, end)}][:_FEW]:
        is_short = is_brief or len(ends) > 1 or wire.kind != "route"
        room = _SHORT_HANDLER_LINES if is_short else _HANDLER_LINES
        found += handler_sections(symbol, asked, room, with_calls=not (is_brief or ends[1:]))
    return found


def handler_sections(
    symbol: Symbol, asked: Sequence[str], room: int, *, with_calls: bool = True
) -> list[Pending]:
    """A handler's code, then what it calls, writes and sends, and the code that does most."""
    known: dict[int, Onward] = {}

    def followed(snapshot: Snapshot) -> Onward:
        if snapshot.version not in known:
            known[snapshot.version] = follow(snapshot, symbol)
        return known[snapshot.version]

    def code(snapshot: Snapshot) -> list[Block]:
        return [onward.code(snapshot, followed(snapshot), room)]

    def beyond(snapshot: Snapshot) -> list[Block]:
        if not ((found := followed(snapshot)).edges or found.effects):
            return callees(Subject(symbol), snapshot)  # which names the calls that did not resolve
        effects = onward.effects(snapshot, found, asked)
        return [onward.calls(snapshot, found), *effects, *onward.hops(snapshot, found, asked)]

    further = [Pending("callees", "What it goes on to do", beyond)]
    return [Pending("code", "Handler", code), *further * with_calls]


def _starts_itself(wire: Wire) -> bool:
    """Whether it is a job that runs on a schedule or from start-up."""
    return wire.kind == "job" and any(end.note for end in wire.having("declares"))
