"""Paths, with which a row says where the parts of a node are.

    name            the children in the grammar's field `name`
    .identifier     the children of that type, which may be a keyword: `.static`
    0, -1           a part by its position. Parts are the named children, less comments.
    *, 1:, :-1      all the parts, or a slice of them
    **              all the children, keywords and punctuation too
    after:=         the first part that follows the token `=`
    .               the node itself
    a/b             what `b` finds in each node that `a` finds
    a|b             what `a` finds, or if that is nothing, what `b` does
    a,b             what `a` finds, and then what `b` does

`/` binds tightest and `,` loosest. The empty path finds nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from operator import attrgetter, methodcaller

from tree_sitter import Node

from outrider.index.languages.builder import parts

_FindAll = Callable[[Node], list[Node]]
_ALL: dict[str, _FindAll] = {}
_FIRST: dict[str, Callable[[Node], Node | None]] = {}


def find(node: Node, path: str) -> Node | None:
    """The first node that a path leads to."""
    try:
        return _FIRST[path](node)
    except KeyError:
        return _FIRST.setdefault(path, _first(path))(node)


def find_all(node: Node, path: str) -> list[Node]:
    """Every node that a path leads to."""
    try:
        return _ALL[path](node)
    except KeyError:
        return _ALL.setdefault(path, _all(path))(node)


def _first(path: str) -> Callable[[Node], Node | None]:
    if path.isidentifier():
        return methodcaller("child_by_field_name", path)
    if path in ("", "."):
        return (lambda node: node) if path else (lambda _: None)
    every = _all(path)
    return lambda node: found[0] if (found := every(node)) else None


def _all(path: str) -> _FindAll:
    head, separator, rest = next((path.partition(s) for s in ",|/" if s in path), (path, "", ""))
    if not separator:
        return _step(path)
    first, second = _all(head), _all(rest)
    if separator == ",":
        return lambda node: first(node) + second(node)
    if separator == "|":
        return lambda node: first(node) or second(node)
    return lambda node: [inner for outer in first(node) for inner in second(outer)]


def _step(step: str) -> _FindAll:
    if step.isidentifier():
        return methodcaller("children_by_field_name", step)
    if step in ("", "."):
        return lambda node: [node] if step else []
    if step in ("*", "**"):
        return parts if step == "*" else attrgetter("children")
    if step.startswith("."):
        kind = step[1:]
        return lambda node: [child for child in node.children if child.type == kind]
    if step.startswith("after:"):
        return lambda node: _after(node, step.removeprefix("after:"))
    if not re.fullmatch(r"-?\d*:?-?\d*", step):
        raise ValueError(f"Not a step of a path: {step!r}")
    bounds = [int(bound) if bound else None for bound in step.split(":")]
    span = slice(*bounds) if len(bounds) == 2 else slice(int(step), int(step) + 1 or None)
    return lambda node: parts(node)[span]


def _after(node: Node, token: str) -> list[Node]:
    passed = False
    for child in node.children:
        if passed and child.is_named and not child.is_extra:
            return [child]
        passed = passed or child.type == token
    return []
