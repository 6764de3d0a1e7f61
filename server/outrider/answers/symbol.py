"""What a symbol is: its definition, its members, what it uses and what derives from it."""

from __future__ import annotations

from outrider.answers import unseen
from outrider.answers.answer import (
    Block,
    Code,
    Excerpt,
    Listing,
    Phrase,
    Row,
    declarations,
    gist,
    names,
    quote,
    sentence,
)
from outrider.answers.subject import Subject
from outrider.base.printable import counted
from outrider.index.model import Call, Symbol
from outrider.index.queries import excerpts, kinship
from outrider.index.queries.import_graph import Import, import_unit, imports, unfound
from outrider.index.queries.symbols import symbol_of
from outrider.index.resolve.values import Borrowed
from outrider.index.snapshot import Snapshot

_DEFINITION_LINES, _SOURCE_LINES = 14, 60
_ROWS, _NAMES, _MEMBERS, _OUTLINE_ROWS = 5, 3, 20, 100
_UNRESOLVED = "Not resolved, so they may be in this workspace or outside it: "


def definition(subject: Subject, snapshot: Snapshot, *, with_overrides: bool = True) -> list[Block]:
    """Where it is declared, its signature and documentation, and its members."""
    symbol, text = subject.symbol, snapshot.read(subject.symbol.path)
    if snapshot.about(symbol, lambda _, entity: isinstance(entity, Borrowed)):
        inherited = " is inherited from outside the workspace, by the type at ", symbol.span, "."
        return [
            ("Method ", Code(symbol.qualified), inherited),
            Excerpt(text, symbol, [symbol.span.line]),
        ]
    inside, size = snapshot.members(symbol), symbol.last_line - symbol.first_line + 1
    lines = excerpts.opening(text, symbol, _DEFINITION_LINES)
    if size <= _DEFINITION_LINES or not (inside or len(lines) > _DEFINITION_LINES // 2):
        lines += excerpts.gist(text, symbol, _DEFINITION_LINES - 4)
    elif made_by := snapshot.constructor(symbol):
        lines += excerpts.opening(text, made_by)
    elif symbol.kind == "module" and len(lines) == 1:  # with no documentation, its signatures tell
        lines += [m.span.line for m in inside if m.kind != "variable"][: _DEFINITION_LINES // 2]
    lead = f"{symbol.kind.capitalize()} ", Code(symbol.qualified), " at ", symbol.span
    blocks: list[Block] = [
        (lead, f", {counted(size, 'line')}.", *_relatives(subject, snapshot, with_overrides)),
        Excerpt(text, symbol, [symbol.span.line, *lines]),
    ]
    if size > _DEFINITION_LINES or any(not symbol.covers(m.span.line) for m in inside):
        inside = [m for m in inside if symbol.is_inline_test or not m.is_inline_test]
        inside.sort(key=lambda member: member.name.startswith(("_", "#")))
        for title, is_value in (("Declares ", False), ("Holds ", True)):
            group = (m.name for m in inside if (m.kind in ("field", "variable")) == is_value)
            blocks.append(sentence(title, group, _MEMBERS))
    return blocks


def source(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """More of its code than its definition shows."""
    return [gist(snapshot, subject.symbol, _SOURCE_LINES)]


def outline(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """What is declared inside it. With too many, fields come last, after what is nested deepest."""
    symbol = subject.symbol
    inside = [member for member in snapshot.outline(symbol.path) if symbol.covers(member.span.line)]
    if len(inside) > _OUTLINE_ROWS:
        inside.sort(key=lambda member: (member.kind == "field", member.qualified.count(".")))
    if not inside:
        return [("The index knows no declarations in ", Code(symbol.path), ". Read the file.")]
    rows = [Row(quote(snapshot, at.span), at, f"to {at.last_line}") for at in inside]
    return [Listing(("Declared in ", Code(symbol.path)), rows, _OUTLINE_ROWS)]


def callees(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """What it calls, or for a file, what it imports."""
    if subject.symbol.kind == "module":
        return _imports(snapshot, subject.symbol.path)
    if not (calls := callees_of(snapshot, subject.symbol)):
        return ["No call was found in its code."]
    sure = {call.targets[0]: None for call in calls if call.confirmed and call.targets}
    guesses = {call.name: call for call in calls if not call.confirmed and call.targets}
    rows = [
        Row(quote(snapshot, at.span), note=("may be ", names((t.qualified for t in at.targets), 3)))
        for at in guesses.values()
    ]
    elsewhere = [call for call in calls if not call.targets]
    return [
        declarations(snapshot, "", list(sure), _ROWS),
        Listing("Guesses, since the receiver's type is unknown", rows, _ROWS),
        sentence("Outside the workspace: ", (c.name for c in elsewhere if c.confirmed), _MEMBERS),
        sentence(_UNRESOLVED, (c.name for c in elsewhere if not c.confirmed), _MEMBERS),
    ]


def implementations(subject: Subject, snapshot: Snapshot) -> list[Block]:
    symbol = subject.symbol
    sure = subject.implementations(snapshot)
    possible = list(map(symbol_of, snapshot.about(symbol, kinship.possible_implementations) or []))
    if sure or possible:
        guesses = declarations(snapshot, "Possible (matched by name)", possible, _ROWS)
        return [declarations(snapshot, "", sure, _ROWS), guesses]
    verb = {"method": "overrides", "interface": "implements"}.get(symbol.kind, "extends")
    unsure = subject.uses(snapshot, confirmed=False)
    if unparsed := names((use.span.path for use in unsure if use.doubt == "unparsed"), _NAMES):
        return [(f"Nothing that was parsed {verb} it. It is also named in ", unparsed, ".")]
    outside = "A type from a dependency may." * (symbol.kind == "interface")
    return [unseen.nothing(snapshot, f"{verb} it", only_code=True), outside]


def callees_of(snapshot: Snapshot, symbol: Symbol) -> list[Call]:
    """Its calls, less those of its own closures. Calling a parameter has no known target."""
    own = f"{symbol.path}:{symbol.qualified}."
    calls = []
    for call in snapshot.callees(symbol):
        inner = [at for at in call.targets if f"{at.path}:{at.qualified}".startswith(own)]
        if not inner or all(at.kind == "variable" for at in inner):
            calls.append(Call(call.span, call.name, [], False) if inner else call)
    return calls


def by_source(resolved: list[Import]) -> dict[str, list[Import]]:
    """What a file's imports take from each other file of the workspace."""
    found: dict[str, list[Import]] = {}
    for taken in resolved:
        if not taken.qualifies:
            found.setdefault(import_unit(taken.symbol.path), []).append(taken)
    return found


def _imports(snapshot: Snapshot, path: str) -> list[Block]:
    rows, resolved = [], imports(snapshot, path)
    for unit, taken in by_source(resolved).items():
        what = names((at.symbol.name for at in taken if at.symbol.kind != "module"), _NAMES)
        label = (what, " from ", Code(unit)) if what else Code(unit)
        rows.append(Row(quote(snapshot, taken[0].span), label=label))
    file = snapshot.store.file(path)
    if not file or file.language.outlined:
        return ["The index does not resolve imports in this kind of file. Read its first lines."]
    modules = unfound(snapshot, path, resolved)
    others = sentence("Outside the workspace, or not resolved: ", modules, _MEMBERS)
    none = "No import was found that leads into this workspace."
    return [Listing("", rows, 2 * _ROWS) if rows else unseen.none(snapshot, none), others]


def _relatives(subject: Subject, snapshot: Snapshot, with_overrides: bool) -> list[Phrase]:
    """Sentences on its other declarations, what it overrides or extends, and what overrides it."""
    symbol = subject.symbol
    places = (quote(snapshot, place.span) for place in snapshot.other_places(symbol))
    sentences = [sentence(" Also declared at ", places, _NAMES)]
    if symbol.kind in ("class", "interface", "method") and (bases := snapshot.bases(symbol)):
        verb = " Overrides " if symbol.kind == "method" else " Inherits from "
        further = sentence(", then ", (base.qualified for base in bases[1:]), _NAMES, "")
        nearest = Code(bases[0].qualified), " at ", quote(snapshot, bases[0].span)
        sentences.append((verb, nearest, further, "."))
    if with_overrides and symbol.kind == "method":
        below = (at.qualified for at in subject.implementations(snapshot))
        sentences.append(sentence(" Overridden by ", below, _NAMES))
    return sentences
