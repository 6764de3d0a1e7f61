"""Where control can go from a function, and how sure each step is."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

from outrider.index import facts
from outrider.index.model import Reference, Span, Symbol
from outrider.index.queries.definitions import meant
from outrider.index.queries.dependents import VERY_COMMON, cost, spread
from outrider.index.queries.symbols import entity_of, role, symbol_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import UNKNOWN, Inherited, Instance
from outrider.index.snapshot import CALLABLE, CONSTRUCTORS, Snapshot

_ASSIGNMENTS, _COPIES, _SUPPLIERS = 3, 4, 6
_ABSTRACT = r"(?m)^ *@(?:\w+\.)?abstractmethod|^\s*(?:\w+ )?abstract |raise NotImplementedError"


@dataclass(frozen=True)
class Edge:
    """One step from a function to another that it may run."""

    caller: Symbol
    span: Span
    """Where the call is made."""
    target: Symbol
    how: Literal["called", "read", "named", "override", "stored", "supplied", "passed"]
    """Only a call and the reading of a property are certain. The other ways are guesses.

    The call only has the target's name; or the target overrides what is called; or it is stored in
    what is called; or it is supplied to the caller as an argument; or the caller passes it on.
    """
    origin: Span | None = None
    """Where a stored or supplied target is picked up, or the overridden method is declared."""
    wire: str = ""
    """The route, event or job that the caller sends on, and the target handles."""

    @property
    def guessed(self) -> bool:
        return self.how not in ("called", "read")


Route = tuple[Edge, ...]


def edges_from(snapshot: Snapshot, caller: Symbol) -> list[Edge]:
    """The functions that one may run, certain ones first. None leads from source into tests."""
    edges = []
    for call in snapshot.callees(caller):
        targets = [target for target in call.targets if _may_lead(caller, target)]
        for target in targets if call.confirmed or len(targets) == 1 else []:
            if call.wire:
                edge = Edge(caller, call.span, target, "called", wire=call.wire)
                edges.append(edge if call.confirmed else replace(edge, how="named"))
            elif target.kind in ("field", "variable"):
                stored, own = _stored_in(snapshot, target), _is_async(snapshot, caller)
                # Of twins for blocking and asynchronous code, the caller's own kind comes first.
                alike = sorted(stored, key=lambda held: _is_async(snapshot, held) != own)
                edges += [Edge(caller, call.span, held, "stored", stored[held]) for held in alike]
            else:
                is_sure = call.confirmed and len({at.qualified for at in targets}) == 1
                entry = snapshot.constructor(target) or target
                edges.append(Edge(caller, call.span, entry, "called" if is_sure else "named"))
    body = range(caller.span.line + 1, caller.last_line + 1)
    for target, span, use in _uncalled(snapshot, caller.path, body):
        if _is_property(snapshot, target):
            edges.append(Edge(caller, span, target, "read"))
        elif use == "passed" and not target.qualified.startswith(f"{caller.qualified}."):
            edges.append(Edge(caller, span, target, "passed"))
    edges = [edge for edge in edges if edge.wire or edge.target.kind in CALLABLE]
    return sorted(edges, key=lambda edge: edge.guessed)


def doubtful_edges(snapshot: Snapshot, caller: Symbol, sought: list[Symbol]) -> list[Edge]:
    """Weaker guesses: calls that fit several methods or name a sought one, and of a parameter."""
    calls, own = snapshot.callees(caller), f"{caller.qualified}."
    edges = [
        Edge(caller, call.span, target, "named")
        for call in calls
        if not (call.confirmed or call.wire)
        for target in call.targets or [goal for goal in sought if goal.name == call.name]
        if target.kind in CALLABLE and (target in sought or _may_lead(caller, target))
    ]
    parameters = {
        call.name: call.span
        for call in reversed(calls)
        for target in call.targets
        if target.qualified.startswith(own) and target.span.line == caller.span.line
    }
    # With two such parameters, nothing here tells which argument is which.
    for span in parameters.values() if len(parameters) == 1 else ():
        uses = [use.span for use in snapshot.callers(caller).confirmed]
        for at in [use for use in uses if role(use.path) <= role(caller.path)][:_SUPPLIERS]:
            given = _uncalled(snapshot, at.path, range(at.line, at.line + 1))
            edges += [Edge(caller, span, f, "supplied", place) for f, place, _ in given]
    return [edge for edge in edges if edge.target.kind in CALLABLE]


def overriding_edges(snapshot: Snapshot, edge: Edge, among: list[Symbol]) -> list[Edge]:
    """The same call as it runs on a subclass: one of `among`, or with none given, any."""
    method = edge.target
    if method.kind != "method" or method.name in CONSTRUCTORS or edge.how == "override":
        return []
    others = dict.fromkeys(among or _overrides(snapshot, method))
    methods = [at for at in others if at.kind == "method" and _may_lead(edge.caller, at)]
    return [
        replace(edge, target=other, how="override", origin=method.span)
        for other in _receiving(snapshot, edge.span, methods)
    ]


def is_abstract(snapshot: Snapshot, method: Symbol) -> bool:
    """Whether it only declares what others implement."""
    lines = snapshot.read(method.path).lines[method.first_line - 1 : method.last_line]
    is_marked = re.search(_ABSTRACT, "\n".join(lines)) is not None
    return method.kind == "method" and (is_marked or _is_in_interface(snapshot, method))


def argument_shape(snapshot: Snapshot, span: Span) -> tuple[int, tuple[str, ...]] | None:
    """How many arguments the call at a place has, and the keywords among them."""
    file, ref = snapshot.store.file(span.path), _use_at(snapshot, span)
    if not (file and ref) or ref.call < 0 or (call := file.facts.call(ref.call)).spread:
        return None
    return len(call.arguments), call.keywords


def selected_member(snapshot: Snapshot, span: Span) -> str:
    """What follows a name that is used through a member, as `.send(…)` does in `saved.send(x)`."""
    rest = snapshot.read(span.path).line(span.line).encode(errors="replace")[span.end_column :]
    used = re.match(r"[?!]?(?:\.|->|::)([\w$]+)(\()?", rest[:200].decode(errors="ignore"))
    return f".{used[1]}{'(…)' if used[2] else ''}" if used else ""


def keyword_uses(snapshot: Snapshot, field: Symbol, uses: list[Reference]) -> list[Reference]:
    """The `size=…` in calls of a class whose constructor has `self.size = size`."""
    holder = snapshot.owner(field) if field.kind == "field" else None
    if not (function := snapshot.constructor(holder) if holder else None):
        return []
    assignments = [field.span, *(use.span for use in uses if use.use == "assigned")]
    parameters = _copied_parameters(snapshot, function, assignments)
    return [
        use
        for parameter in sorted(parameters, key=lambda symbol: symbol.span)
        for use in snapshot.references(parameter)
        if use.confirmed and use.use == "assigned" and use.within != function
    ]


def _copied_parameters(
    snapshot: Snapshot, function: Symbol, assignments: list[Span]
) -> set[Symbol]:
    """The parameters of a function that its assignments read, as `self.size = size` does."""
    return {
        found
        for at in assignments
        if at.path == function.path and function.span.line < at.line <= function.last_line
        for found, _, _ in _uncalled(snapshot, at.path, range(at.line, at.line + 1))
        if found.qualified == f"{function.qualified}.{found.name}" and found.span < at
    }


def is_outside(snapshot: Snapshot, span: Span) -> bool | None:
    """Whether an unresolved name surely comes from elsewhere. None if no name is used there."""
    file, ref = snapshot.store.file(span.path), _use_at(snapshot, span)
    if not (file and ref):
        return None
    meanings = snapshot.resolve(lambda resolver: resolver.names.meanings(file, ref.expr))
    return bool(meanings) and UNKNOWN not in meanings


def _overrides(snapshot: Snapshot, method: Symbol) -> list[Symbol]:
    """Searches once while no file changes, since many callers lead to one interface."""
    known: dict[Symbol, list[Symbol]] = snapshot.store.searches.setdefault("overrides", {})
    if method not in known:
        known[method] = _find_overrides(snapshot, method)
    return known[method]


def _find_overrides(snapshot: Snapshot, method: Symbol) -> list[Symbol]:
    """Goes by the method's name or down from its type, whichever fewer files name."""
    of_name, of_type = spread(snapshot, method)
    is_in_interface = _is_in_interface(snapshot, method)
    if is_in_interface and of_type < of_name:
        return snapshot.implementations(method)
    likely = snapshot.implementations(method) if of_type < of_name else snapshot.lookup(method.name)
    found = [s for s in likely if _may_lead(method, s) and method in snapshot.bases(s)]
    return found + snapshot.implementations(method) if is_in_interface else found


def _use_at(snapshot: Snapshot, span: Span) -> facts.Ref | None:
    """The use of a name that is recorded at a place."""
    file, line = snapshot.store.file(span.path), snapshot.read(span.path).line(span.line)
    name = line.encode(errors="replace")[span.column : span.end_column].decode(errors="ignore")
    refs = file.facts.refs(name) if file else []
    return next((ref for ref in refs if (ref.line, ref.column) == (span.line, span.column)), None)


def _uncalled(snapshot: Snapshot, path: str, lines: range) -> list[tuple[Symbol, Span, str]]:
    """What these lines read or pass without calling it, each with its first place and its use."""
    if not (file := snapshot.store.file(path)) or file.language.outlined:
        return []
    refs = [
        ref
        for _, ref in file.facts.refs_on(lines.start, lines.stop - 1)
        if ref.use in ("passed", "read", "member") and not ref.is_type
    ]

    def resolve(resolver: Resolver) -> list[tuple[Symbol, Span, str]]:
        found: dict[tuple[Symbol, str], Span] = {}
        for ref in sorted(refs, key=lambda ref: (ref.line, ref.column)):
            for symbol in meant(resolver, file, ref):
                found.setdefault(
                    (symbol, ref.use), Span(path, ref.line, ref.column, ref.end_column)
                )
        return [(symbol, span, use) for (symbol, use), span in found.items()]

    return snapshot.resolve(resolve)


def _stored_in(snapshot: Snapshot, holder: Symbol) -> dict[Symbol, Span]:
    """The functions that are named on the way to an assignment of a field or a variable."""
    # A variable is seldom assigned far from where it is declared, and a name may be everywhere.
    is_sought = holder.kind == "field" and cost(snapshot, holder) <= VERY_COMMON
    uses = snapshot.references(holder) if is_sought else []
    assigned = [u.span for u in uses if u.use == "assigned" and u.confirmed]
    pending = [holder.span, *[at for at in assigned if not any(role(at.path))][:_ASSIGNMENTS]]
    found: dict[Symbol, Span] = {}
    for _ in range(_COPIES):
        places, pending = pending, []
        for at in dict.fromkeys(places):
            for symbol, span, use in _uncalled(snapshot, at.path, range(at.line, at.line + 1)):
                if symbol.kind == "variable" and (entity := entity_of(snapshot.store, symbol)):
                    pending += [symbol_of(copy).span for copy in entity.namesakes()]
                elif use != "member" and span.column > at.column:
                    found.setdefault(snapshot.constructor(symbol) or symbol, span)
    return found


def _receiving(snapshot: Snapshot, call: Span, overrides: list[Symbol]) -> list[Symbol]:
    """The overrides that a call may run: none on `super`, and on a class only those below it."""
    file, ref = snapshot.store.file(call.path), _use_at(snapshot, call) if overrides else None
    if not (file and ref and isinstance(member := ref.expr, facts.Member)):
        return overrides
    values = snapshot.resolve(lambda resolver: resolver.evaluator.value(file, member.receiver))
    classes = [value.of for value in values if isinstance(value, Instance)]

    def may_run(override: Symbol) -> bool:
        owner = snapshot.owner(override)
        if not (owner and classes) or any(of.decl.kind != "class" for of in classes):
            return not any(isinstance(value, Inherited) for value in values)
        return any(symbol_of(of) in [owner, *snapshot.bases(owner)] for of in classes)

    return list(filter(may_run, overrides))


def _is_async(snapshot: Snapshot, function: Symbol) -> bool:
    return "async" in snapshot.read(function.path).line(function.span.line).split()


def _is_in_interface(snapshot: Snapshot, method: Symbol) -> bool:
    return (owner := snapshot.owner(method)) is not None and owner.kind == "interface"


def _is_property(snapshot: Snapshot, symbol: Symbol) -> bool:
    entity = entity_of(snapshot.store, symbol) if symbol.kind in CALLABLE else None
    return entity is not None and bool(entity.decl.flags & facts.PROPERTY)


def _may_lead(caller: Symbol, target: Symbol) -> bool:
    return any(role(caller.path)) or not any(role(target.path))
