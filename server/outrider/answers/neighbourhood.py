"""A symbol's nearest neighbours, as a graph."""

from __future__ import annotations

from outrider.answers import unseen
from outrider.answers.answer import Block, Neighbourhood, Node, quote
from outrider.answers.impact import name_of
from outrider.answers.subject import Subject
from outrider.answers.symbol import by_source, callees_of
from outrider.index.model import Span, Symbol
from outrider.index.queries.dependents import Dependent, in_test
from outrider.index.queries.import_graph import imports
from outrider.index.queries.symbols import module_names, role_of
from outrider.index.snapshot import Snapshot


def neighbourhood(subject: Subject, snapshot: Snapshot) -> list[Block]:
    """The graph of what a symbol uses and what uses it: confirmed, and outside the tests."""
    symbol = subject.symbol

    def declared(symbols: list[Symbol]) -> list[Node]:
        return [Node(at.qualified, quote(snapshot, at.span)) for at in dict.fromkeys(symbols)]

    def file(span: Span) -> Node:
        return Node("/".join(module_names(span.path)[-2:]), quote(snapshot, span))

    def user(dependent: Dependent, *beyond: Node) -> Node:
        name = name_of(dependent).rpartition("/")[2]
        return Node(name, quote(snapshot, dependent.use.span), beyond)

    if symbol.kind == "module":
        importers = [use for use in subject.uses(snapshot, confirmed=True) if not in_test(use)]
        taken = by_source(imports(snapshot, symbol.path)).values()
        inward = {"imported by": [file(use.span) for use in importers]}
        outward = {"imports": [file(first.symbol.span) for first, *_ in taken]}
    else:
        is_method = symbol.kind == "method"
        below, above = ("overridden by", "overrides") if is_method else ("extended by", "extends")
        users = [d for d in subject.reach(snapshot).users if d.use.use != "extended"]
        calls = callees_of(snapshot, symbol) if subject.is_callable else []
        inward = {
            "used by": [user(direct, *map(user, direct.users[:1])) for direct in users],
            below: declared([s for s in subject.implementations(snapshot) if not role_of(s)[1]]),
        }
        outward = {
            above: declared(snapshot.bases(symbol)),
            "calls": declared([at for call in calls if call.confirmed for at in call.targets[:1]]),
        }
    if not any((inward | outward).values()):
        return [unseen.none(snapshot, "No neighbour outside the tests is confirmed.")]
    return [Neighbourhood(declared([symbol])[0], inward, outward)]
