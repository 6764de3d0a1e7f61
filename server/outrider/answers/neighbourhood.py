"""A symbol's neighbours as a text tree, which the VS Code sidebar draws as a graph.

The sidebar relies on the form: the symbol, then relations, each with its nodes under it. A node is
a name, two spaces and a citation. A relation that points at the symbol ends in " by".
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from outrider.answers.imports import imported
from outrider.answers.sources import Texts, read_all
from outrider.answers.subject import Subject
from outrider.answers.wording import in_test
from outrider.citations.shown import Shown
from outrider.index.model import Span, Symbol
from outrider.index.queries.symbols import module_names
from outrider.index.search.roles import is_test
from outrider.reports.markdown import fence

_NODES = 3


@dataclass(frozen=True)
class _Node:
    name: str
    span: Span | None = None
    below: list[_Node] = field(default_factory=list)


async def neighbourhood(subject: Subject, shown: Shown) -> str:
    symbol = subject.symbol
    relations = await (_of_module if symbol.kind == "module" else _of_declaration)(subject)
    branches = [_Node(title, None, _cut(nodes)) for title, nodes in relations.items() if nodes]
    if not branches:
        return "It has no known neighbours outside the tests."
    root = _Node(symbol.qualified, symbol.span, branches)
    texts = await read_all(subject.index, _paths(root))
    return fence(list(_rows(root, "", "", texts, shown)), "tree.neighbourhood")


async def _of_declaration(subject: Subject) -> dict[str, list[_Node]]:
    calls = await subject.callees() if subject.is_callable else []
    callees = dict.fromkeys(call.targets[0] for call in calls if call.confirmed and call.targets)
    below = [s for s in await subject.implementations() if not is_test(s.path)]
    users = [
        _Node(_short(d.name), d.use.span, [_Node(_short(a.name), a.use.span) for a in d.users[:1]])
        for d in (await subject.reach()).users
        if d.use.use != "extended"
    ]
    is_method = subject.symbol.kind == "method"
    return {
        "used by": users,
        "overridden by" if is_method else "extended by": list(map(_declared, below)),
        "overrides" if is_method else "extends": list(map(_declared, await subject.bases())),
        "calls": list(map(_declared, callees)),
    }


async def _of_module(subject: Subject) -> dict[str, list[_Node]]:
    users = [r.span for r in await subject.references() if not in_test(r)]
    used = await imported(subject.index, subject.symbol.path)
    return {
        "imported by": [_Node(_module(span.path), span) for span in users],
        "imports": [_Node(_module(path), taken[0][1].span) for path, taken in used.items()],
    }


def _declared(symbol: Symbol) -> _Node:
    return _Node(symbol.qualified, symbol.span)


def _short(name: str) -> str:
    return name.rpartition("/")[2]


def _module(path: str) -> str:
    return "/".join(module_names(path)[-2:])


def _cut(nodes: list[_Node]) -> list[_Node]:
    if len(nodes) <= _NODES + 1:
        return nodes
    return [*nodes[:_NODES], _Node(f"and {len(nodes) - _NODES:,} more")]


def _paths(node: _Node) -> list[str]:
    return [*([node.span.path] if node.span else []), *(p for n in node.below for p in _paths(n))]


def _rows(node: _Node, lead: str, indent: str, texts: Texts, shown: Shown) -> Iterator[str]:
    row = lead + " ".join(node.name.split())
    if span := node.span:
        shown.line(texts[span.path], span.line)
        row += f"  {span.path}:{span.line}"
    yield row
    for child in node.below:
        branch, trunk = ("└─ ", "   ") if child is node.below[-1] else ("├─ ", "│  ")
        yield from _rows(child, indent + branch, indent + trunk, texts, shown)
