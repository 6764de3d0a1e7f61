"""From an intent to the sections of its answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from msgspec.structs import replace

from outrider.answers import (
    call_path,
    controls,
    folders,
    history,
    intent,
    inventory,
    survey,
    symbol,
    target,
    unseen,
    uses,
    wire_names,
    wire_question,
    wire_report,
    wires,
    written,
)
from outrider.answers.answer import Block, Code, Pending, Section, declarations
from outrider.answers.aspects import is_a_question
from outrider.answers.impact import impact
from outrider.answers.intent import Aspect, Intent, Target
from outrider.answers.neighbourhood import neighbourhood
from outrider.answers.overview import overview
from outrider.answers.pasted import pasted
from outrider.answers.places import MAX_CHOICES, Ambiguous
from outrider.answers.stops import stop
from outrider.answers.subject import Subject
from outrider.answers.tests import tests
from outrider.base.printable import counted
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.queries.accounting import mentions
from outrider.index.queries.call_path import find_route
from outrider.index.queries.excerpts import lines_holding
from outrider.index.snapshot import Snapshot

_NAMESAKES, _ROWS = 4, 12
_COMMITS_IN_A_REPORT, _COMMITS = 5, 10
_GUESS = (
    "A guess: what the name means at that place is not known, and it may belong to a dependency. "
    "This report is on the workspace's own declaration of that name."
)
_ASPECTS: dict[Aspect, Callable[[Subject, Snapshot], list[Block]]] = {
    "definition": symbol.definition,
    "uses": uses.uses,
    "impact": impact,
    "tests": tests,
    "callees": symbol.callees,
    "implementations": symbol.implementations,
    "neighbourhood": neighbourhood,
    "source": symbol.source,
    "outline": symbol.outline,
}
# The middle of the report on each kind of symbol, most useful first.
_REPORTS: dict[str, tuple[Aspect, ...]] = {
    "function": ("uses", "impact", "tests", "callees"),
    "method": ("uses", "impact", "tests", "callees", "implementations"),
    "class": ("uses", "implementations", "impact", "tests"),
    "interface": ("implementations", "uses", "impact", "tests"),
    "module": ("uses", "callees", "tests"),
}
_TITLES = {
    ("uses", "function"): "Callers",
    ("uses", "method"): "Callers",
    ("callees", "module"): "Imports",
    ("implementations", "class"): "Subclasses",
}


async def answer(index: Index, asked: Intent | intent.Impact) -> list[Section]:
    """Works out every section of the answer to an intent."""
    return [await at.section(index) for at in await sections(index, asked)]


async def sections(index: Index, asked: Intent | intent.Impact) -> list[Pending]:
    """What `plan` gives, for any intent: one about the changes first waits for git."""
    if not isinstance(asked, intent.Impact):
        return await index.query(partial(plan, asked))
    from outrider.answers import branch

    every = await branch.sections(index, asked.base, asked.within, asked.diff)
    return [at for at in every if at.kind == asked.section] or every


def plan(asked: Intent, snapshot: Snapshot) -> list[Pending]:
    """The sections that answer an intent. The slow work is left to each of them."""
    told = _own_sections(asked, snapshot)
    told = list(map(asked.folder.first_in, told)) if asked.folder else told
    # Another reading of the question is left out if it finds nothing.
    others = [at for at in plan(asked.then, snapshot) if at.kind != "note"] if asked.then else []
    return [*caveats(asked, snapshot), *told, *others]


def caveats(asked: Intent, snapshot: Snapshot) -> list[Pending]:
    """The sections that open an answer, on what the question names and the answer lacks."""
    unknown = list[Block]()
    for kind, name in asked.unknown:
        noun = kind or ("file" if "/" in name else "declaration")
        unknown.append(unseen.none(snapshot, f"No {noun} was found for ", Code(name), "."))
        unknown += wires.missing(snapshot, kind) if kind else []
    lead = [Pending.of("limits", "Not found", *unknown)] if unknown else []
    return [*unseen.named_paths(asked.unread), *lead]


def _own_sections(asked: Intent, snapshot: Snapshot) -> list[Pending]:
    match asked:
        case intent.Explore():
            return _report_on(snapshot, asked.target, asked.aspects)
        case intent.ExploreEach():
            return _report_each(snapshot, asked.symbols, asked.aspects)
        case intent.Uses():
            try:
                return _report_on(snapshot, asked.name, ("uses",))
            except target.UnknownSymbol:
                if not any(lines_holding(snapshot, asked.name)):
                    raise
            return [_undeclared(snapshot, asked.name)]
        case intent.Undeclared():
            return [_undeclared(snapshot, asked.name)]
        case intent.CallPath():
            return _path(snapshot, asked)
        case intent.Search():
            found = [hit.symbol for hit in snapshot.search(asked.words, asked.limit)]
            listed = declarations(snapshot, "Best matches first", found, asked.limit)
            none = "" if found else unseen.nothing(snapshot, "has any of those words")
            return [Pending.of("matches", "Search", listed, none)]
        case intent.About():
            return _about(snapshot, asked)
        case intent.Overview():
            return overview(snapshot)
        case intent.History():
            lines = history.lines_named(snapshot, asked.target)
            return [Pending("history", "History", partial(history.history, lines, _COMMITS))]
        case intent.Introduction():
            return [Pending("history", "History", partial(history.introductions, asked.text))]
        case intent.Follow():
            return wire_report.sections(snapshot, asked)
        case intent.Press():
            return controls.sections(snapshot, asked)
        case intent.Inventory():
            title = f"{asked.kind.capitalize()}s"
            return [Pending("wiring", title, partial(inventory.listed, asked))]
        case intent.Wiring():
            named = asked.target.strip().strip("`")
            return plan(wire_question.by_target(snapshot, named or "routes"), snapshot)
        case intent.Unclear():
            advice = "Name the symbol. With no model, each question stands alone."
            return [Pending.of("note", "Search", advice)]
    assert_never(asked)


def report(subject: Subject, aspects: tuple[Aspect, ...] = ()) -> list[Pending]:
    """The sections on a symbol: those of `aspects` that suit its kind, or with none, all."""
    kind = subject.symbol.kind
    middle = _REPORTS.get(kind, ("uses", "impact", "tests"))
    whole: tuple[Aspect, ...] = ("definition", *middle, "neighbourhood", "history")
    suiting = [at for at in aspects if at in (*whole, "source") or len(aspects) == 1]
    chosen = suiting or whole
    # Overrides may take seconds to find, so the definition leaves them to their own section.
    definition = partial(symbol.definition, with_overrides="implementations" not in chosen)

    def blocks(aspect: Aspect, snapshot: Snapshot) -> list[Block]:
        lead = [_GUESS] if subject.is_guess and aspect == chosen[0] else []
        return [*lead, *(_ASPECTS | {"definition": definition})[aspect](subject, snapshot)]

    return [
        Pending(
            aspect,
            _TITLES.get((aspect, kind), aspect.capitalize()),
            partial(blocks, aspect)
            if aspect != "history"
            else partial(history.history, subject.symbol, _COMMITS_IN_A_REPORT),
        )
        for aspect in chosen
    ]


def explored(snapshot: Snapshot, named: Target) -> tuple[Subject | intent.Follow, list[Pending]]:
    """What "Explore" is on, a wire or a symbol, with the sections of its whole report."""
    if isinstance(found := wire_names.or_subject(snapshot, named), Subject):
        return found, _with_wires(snapshot, found, ())
    return found, plan(found, snapshot)


def _with_wires(snapshot: Snapshot, subject: Subject, aspects: tuple[Aspect, ...]) -> list[Pending]:
    """A report. After its first section come the ends of the wires that the symbol stands for."""
    first, *rest = report(subject, aspects)
    is_wanted = not aspects or "wires" in aspects
    own = wire_names.standing_for(snapshot, subject.symbol) if is_wanted else []
    return [first, *map(wire_report.ends_section, own), *rest]


def _about(snapshot: Snapshot, asked: intent.About) -> list[Pending]:
    """The sections on a trace or a message, or a search. A question that quotes one gets both."""
    topic = asked.words
    hits = folders.search(snapshot, topic, survey.HITS, asked.folder)
    told = pasted(snapshot, topic, hits)
    if told and ("\n" in topic.strip() or not is_a_question(topic, topic.split())):
        return told
    told = [at for at in told if at.kind != "matches"]
    if asked.folder and asked.folder.is_sure and asked.folder.name in topic:
        told.append(asked.folder.files(snapshot))
    return [*told, *survey.sections(snapshot, topic, hits, asked.folder)]


def _path(snapshot: Snapshot, asked: intent.CallPath) -> list[Pending]:
    """The sections on a call path. A question that finds none gets a search as well."""
    start, end = stop(snapshot, asked.start), stop(snapshot, asked.end)
    if both := [at for at in start if end.get(at)]:
        return [Pending.of("calls", "Call path", *start[both[0]], *end[both[0]])]
    sought = find_route(snapshot, list(start), list(end), asked.seconds)
    if not (route := sought.route):
        between = " from ", Code(asked.start), " to ", Code(asked.end), ". "
        none = unseen.none(snapshot, "No call path was found", between, call_path.shortfall(sought))
        search = plan(intent.About(asked.question), snapshot) if asked.question else []
        return [Pending.of("calls", "Call path", none), *search]
    before, after = start.get(route[0].caller, []), end.get(route[-1].target, [])
    blocks = *before, *call_path.hops(snapshot, route), *after, "There may be others."
    found = Pending.of("calls", "Call path", *blocks)
    code = Pending("code", "Along the path", partial(call_path.along, route=route))
    return [found, code] if asked.question else [found]


def _report_on(snapshot: Snapshot, named: Target, aspects: tuple[Aspect, ...]) -> list[Pending]:
    """The report on a target. Namesakes that are too many for an error to name are listed."""
    try:
        return _with_wires(snapshot, target.subject(snapshot, named), aspects)
    except Ambiguous as error:
        if len(error.symbols) <= MAX_CHOICES:
            raise
        return _report_each(snapshot, error.symbols, aspects)


def _report_each(
    snapshot: Snapshot, symbols: Sequence[Symbol], aspects: tuple[Aspect, ...]
) -> list[Pending]:
    """The same sections on each of a few symbols, or a list of them if they are many."""
    if len(symbols) > _NAMESAKES:
        lead = f"That may be any of {len(symbols):,} symbols. To pick one, ask with its place."
        listed = declarations(snapshot, "", symbols, _ROWS)
        return [Pending.of("declarations", "Declarations", lead, listed)]
    return [
        replace(each, title=f"{each.title}: {at.qualified} in {at.path}")
        for at in symbols
        for each in report(Subject(at), aspects)
    ]


def _undeclared(snapshot: Snapshot, name: str) -> Pending:
    """The lines that hold a name which nothing declares, or else the names that are like it."""
    found, spelled = mentions(snapshot.store, name), name
    if not found and (member := target.undeclared_member(snapshot, name)):
        found = mentions(snapshot.store, spelled := member)  # such as a model's column
    listed = written.listings(snapshot, "", spelled, found)
    if found:
        lead = "No declaration of ", Code(name), " was found in the files that are parsed."
        what = "Its last part, which may mean a namesake," if spelled != name else "Its text"
        count = f" {what} is on {counted(len(found), 'line')}."
        unparsed = unseen.not_parsed(snapshot, (at.span.path for at in found))
        limits = unparsed, unseen.not_read(snapshot)
        meant = declarations(snapshot, "It leads to", target.member_of_value(snapshot, name), 1)
        return Pending.of("uses", "Where it is written", (lead, count), *listed, meant, *limits)
    near = declarations(
        snapshot, "Did you mean one of these?", target.near_misses(snapshot, name), _ROWS
    )
    none = unseen.nothing(snapshot, ("declares or mentions ", Code(name)))
    if any(at.rows for at in listed):
        return Pending.of("uses", "Where it is written", none, *listed)
    return Pending.of("note", "Search", none, near)
