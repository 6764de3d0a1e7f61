"""Who uses a symbol: every line that holds its name, grouped by what it does there."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from outrider.answers import entries, unseen
from outrider.answers.answer import (
    Block,
    Code,
    Listing,
    Phrase,
    Row,
    Tally,
    declarations,
    quote,
    short_name,
)
from outrider.answers.subject import REMARKS, Subject
from outrider.base.printable import counted
from outrider.index.model import Doubt, LineCounts, Mention, Reference, Symbol
from outrider.index.queries import by_string, call_graph
from outrider.index.queries.dependents import VERY_COMMON, cost, in_test, is_inside, is_own
from outrider.index.queries.symbols import role
from outrider.index.search.roles import is_template
from outrider.index.snapshot import CALLABLE, Snapshot

MANY, FEW, _FEWEST = 8, 4, 2
_SAMPLE = 150
_POSSIBLE = "Possible (what the name means there is unknown)"
_UNPROVEN = (
    "A framework, a library or reflection may still run it in a way that was not recognised."
)
_MEMBER, _HELD = "Used through a member", "Passed, stored or read without a call"
_OF_ANY = {"member": _MEMBER, "extended": "Extended", "imported": "Imported"}
_OF_A_VALUE = _OF_ANY | {"assigned": "Assigned", "called": "Called", "passed": "Passed"}
_OF_A_TYPE = _OF_A_VALUE | {"called": "Constructed", "read": "Named as a type or a value"}
_DOUBTS: dict[Doubt | None, str] = {
    "import": "its import did not resolve",
    "overload": "it fits several overloads",
    "override": "it calls an override",
    "language": "in another language",
    "unparsed": "in a file that is not parsed",
    "built-in": "a built-in, whose source this may be",
    "injected": "a test framework may fill it by name",
}


def uses(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """Its uses by group, then its mentions, then the counts and what could not be seen."""
    symbol, found, leads = subject.symbol, subject.accounting(snapshot), subject.leads(snapshot)
    groups = _groups(subject, snapshot)
    every = [use for group in groups.values() for use in group]
    used = {use for use in every if use.use != "imported" or symbol.kind == "module"}
    is_used = any(is_own(use) and use.confirmed and not is_inside(use, symbol) for use in used)
    signs = entries.framework_calls(snapshot, symbol, is_used=is_used)
    blocks: list[Block] = [Tally(symbol, found), *signs]
    overloads = _overloads(subject, snapshot)
    bound = by_string.as_property(snapshot, symbol)
    is_wired = entries.is_wired(snapshot, symbol)
    if symbol.kind == "module" and not used:
        blocks.append(_unimported(symbol.path, is_named=bool(leads)))
    elif is_wired and not used:
        blocks.append("No other use of it was found in code.")
    elif not (every or found.mentions or bound):
        what = ("this overload of " if overloads else "", Code(symbol.name))
        unnamed = unseen.nothing(snapshot, ("refers to ", what, " by name"))
        return [*blocks, unnamed, "" if signs else _UNPROVEN, *overloads]
    elif not any(use.is_call or not subject.is_callable for use in used):
        blocks.append(f"No {'call' if subject.is_callable else 'use'} of it was found in code.")
    blocks += _listed(snapshot, subject, groups, used)
    title = "Named in a string, a template or configuration"
    blocks.append(listing(snapshot, title, leads, FEW if is_used else MANY))
    as_property = "Possibly used as the property ", Code(by_string.property_name(symbol))
    blocks.append(listing(snapshot, as_property, bound, MANY))
    remarks = [at for at in found.mentions if at.kind in REMARKS]
    blocks.append(listing(snapshot, "Named in comments and documents", remarks, 0 if used else FEW))
    if len(calls := found.callers.confirmed) > MANY:
        blocks.append(_typical(snapshot, calls))
    unparsed = unseen.not_parsed(snapshot, (gap.path for gap in found.gaps if gap.was_read))
    unread = unseen.hiding_uses(found.gaps) if is_used else unseen.not_read(snapshot)
    return [*blocks, _counts(found.lines), *overloads, unparsed, unread]


def listing(
    snapshot: Snapshot, title: Phrase, places: Sequence[Reference | Mention], limit: int
) -> Listing:
    """One row for each line. Source, then tests, then copies; each file gets a turn before two."""
    turns: Counter[str] = Counter()
    ranked: dict[tuple[str, int], tuple[tuple[bool, bool, int], Reference | Mention]] = {}
    for at in places:
        turns[path := at.span.path] += 1
        rank = role(path)[0], in_test(at), turns[path]
        ranked.setdefault((path, at.span.line), (rank, at))
    order = sorted(ranked.values(), key=lambda pair: pair[0])
    rows = [Row(quote(snapshot, at.span), at.within, note=_note(at)) for _, at in order]
    return Listing(title, rows, limit, is_grouped=True)


def called_by(snapshot: Snapshot, symbol: Symbol, title: Phrase = "Called by") -> list[Block]:
    """The project's own calls of a function, unless they would be slow to find."""
    if symbol.kind not in CALLABLE or cost(snapshot, symbol) > VERY_COMMON:
        return []
    calls = list(filter(is_own, snapshot.callers(symbol).confirmed))
    return [listing(snapshot, title, calls, FEW - 1)] if calls else []


def called_by_each(snapshot: Snapshot, symbols: Sequence[Symbol]) -> list[Block]:
    """What `called_by` gives for some functions, each list under its function's name."""
    titled = ((at, (Code(short_name(at, "")), " is called by")) for at in symbols)
    return [block for at, title in titled for block in called_by(snapshot, at, title)]


def _unimported(path: str, *, is_named: bool) -> str:
    if is_named:
        return "No import of it is confirmed, but these lines may load it by its name."
    if is_template(path):
        return "No line was found that names it. A framework may render it by its name and place."
    return "No import of it was found. What it declares may be used without one."


def _overloads(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """The other functions that have its name and owner, with a few calls of the first ones."""
    symbol, own = subject.symbol, subject.accounting(snapshot).declarations
    alike = (at for at in snapshot.outline(symbol.path) if at.qualified == symbol.qualified)
    others = [at for at in alike if at.kind in CALLABLE and at != symbol and at.span not in own]
    if not (subject.is_callable and others):
        return []
    title = "Overloads, whose calls count as excluded"
    calls = (
        called_by(snapshot, at, f"Calls of that on line {at.span.line}") for at in others[:_FEWEST]
    )
    return [declarations(snapshot, title, others, FEW), *chain.from_iterable(calls)]


def _listed(
    snapshot: Snapshot,
    subject: Subject,
    groups: dict[Phrase, list[Reference]],
    used: set[Reference],
) -> list[Listing]:
    """A listing for each group. Those with the project's own uses lead, and get most room."""
    own = set(filter(is_own, used))
    telling = [title for title, group in groups.items() if not own.isdisjoint(group)]
    limits = dict.fromkeys(groups, _FEWEST if telling else MANY)
    limits |= {title: max(MANY // len(telling), FEW) for title in telling}
    limits |= dict.fromkeys(telling[:1] if subject.is_callable else [], MANY)
    if telling and subject.symbol.kind != "module":
        limits["Imported"] = limits["Extended"] = 0
    order = sorted(groups, key=lambda title: title not in telling)
    return [listing(snapshot, title, groups[title], limits[title]) for title in order]


def _groups(subject: Subject, snapshot: Snapshot) -> dict[Phrase, list[Reference]]:
    """Confirmed uses by what they do, then possible ones. Senders are told with their wires."""
    symbol = subject.symbol
    sure, unsure = (
        [at for at in subject.uses(snapshot, confirmed=c) if not at.wire] for c in (True, False)
    )
    is_value = symbol.kind in ("field", "variable")
    titles = _OF_ANY if subject.is_callable else _OF_A_VALUE if is_value else _OF_A_TYPE
    titles = titles | {"called": "Used as a tag, or called"} if symbol.kind == "module" else titles
    groups: dict[Phrase, list[Reference]] = defaultdict(list)
    groups["Given to the constructor by keyword"] = call_graph.keyword_uses(snapshot, symbol, sure)
    for use in sorted(sure, key=lambda use: (not use.is_call, use.use != "assigned")):
        if subject.is_callable:
            groups["Confirmed" if use.is_call else titles.get(use.use, _HELD)].append(use)
        else:
            groups[titles.get(use.use, "Read")].append(use)
    if is_value:  # uses such as `signal.send(…)` go under the member, for the commonest members
        members = {use: call_graph.selected_member(snapshot, use.span) for use in groups[_MEMBER]}
        common = dict(Counter(filter(None, members.values())).most_common(FEW))
        groups[_MEMBER] = [use for use, member in members.items() if member not in common]
        groups |= {Code(m): [use for use in members if members[use] == m] for m in common}
    for use in unsure:
        is_held = subject.is_callable and not use.is_call
        groups["Possibly used without a call" if is_held else _POSSIBLE].append(use)
    order = sorted(
        groups, key=lambda title: title not in ("Confirmed", _POSSIBLE) and subject.is_callable
    )
    return {title: groups[title] for title in order if groups[title]}


def _typical(snapshot: Snapshot, calls: list[Reference]) -> Listing:
    """A call for each of the commonest ways to give arguments, if they vary."""
    shapes = defaultdict(list)
    for call in calls[:_SAMPLE]:
        shapes[call_graph.argument_shape(snapshot, call.span)].append(call)
    shapes.pop(None, None)
    common = sorted(shapes.values(), key=lambda like: -len(like)) if len(shapes) > 1 else []
    rows = [
        Row(quote(snapshot, like[0].span), label=f"{len(like):,} like the call")
        for like in common[:_FEWEST]
        if len(like) > 1
    ]
    scope = f" (among {_SAMPLE} of the calls)" if len(calls) > _SAMPLE else ""
    return Listing(f"Typical uses{scope}", rows, _FEWEST)


def _note(use: Reference | Mention) -> Phrase:
    if isinstance(use, Mention):
        return ""
    if use.wire:
        return Code(use.wire), "" if use.confirmed else ", possibly"
    return ("through ", Code(use.through.qualified)) if use.through else _DOUBTS.get(use.doubt, "")


def _counts(lines: LineCounts) -> Phrase:
    total = lines.confirmed + lines.possible + lines.mention + lines.excluded
    renamed = f" It is used under another name on {counted(lines.renamed, 'more line')}."
    return (
        f"The name is on {counted(total, 'line')}, declarations included: {lines.confirmed:,} "
        f"confirmed, {lines.possible:,} possible, {counted(lines.mention, 'mention')}, "
        f"{lines.excluded:,} excluded.{renamed if lines.renamed else ''}"
    ) * (total > 1)
