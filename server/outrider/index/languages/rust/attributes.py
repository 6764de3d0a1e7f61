"""Rust's attributes, which are recorded as the decorators of the items that they come before."""

from __future__ import annotations

import re
from itertools import groupby

from tree_sitter import Node

from outrider.index.facts import MACROS, TEST, TYPES, VALUES, DeclKind, Expr, Member, Name, Result
from outrider.index.languages import base

_TEST = re.compile(r"#!?\[(cfg\((all\()?test|(\w+::)*test)\b")


class Attributes(base.Extractor):
    _tests_end = 0
    """The offset at which the latest item that is built only for tests ends."""
    _decorated = -1
    """The offset of the item that `_decorators` are for."""
    _decorators: tuple[int, ...] = ()

    def attributes(self, item: Node) -> str:
        found, node = [], item.prev_named_sibling
        while node and (node.type == "attribute_item" or node.is_extra):
            found += [] if node.is_extra else [self.text(node)]
            node = node.prev_named_sibling
        return " ".join(found)

    def on_attribute_item(self, node: Node) -> None:
        item = node.parent if node.type == "inner_attribute_item" else node
        while item and (item.type == "attribute_item" or item.is_extra):
            item = item.next_named_sibling
        if node.start_byte >= self._tests_end and _TEST.match(self.text(node)):
            self._tests_end = (item or node).end_byte
        if item and node.type == "attribute_item" and (path := base.find(node, "0/0")):
            earlier = self._decorators if self._decorated == item.start_byte else ()
            call = self._attribute(self.text(path), path, base.find(node, "0/arguments"))
            self._decorated, self._decorators = item.start_byte, (*earlier, call)

    on_inner_attribute_item = on_attribute_item

    def add(self, name: str, kind: DeclKind, place: Node, whole: Node, flags: int = 0) -> int:
        in_tests = TEST if place.start_byte < self._tests_end else 0
        number = super().add(name, kind, place, whole, flags | in_tests)
        if whole.start_byte == self._decorated:
            self.decls[number].decorators = self._decorators
        return number

    def _attribute(self, path: str, place: Node, group: Node | None) -> int:
        """Records `path(a, "b", key = "c", inner(d))` as a call. Its tokens are uses of nothing."""
        number, call = self.new_call(place)
        call.callee = self._unrecorded(path, place, MACROS)
        values, named = [], {}
        tokens = [token for token in group.children[1:-1] if not token.is_extra] if group else []
        for is_comma, between in groupby(tokens, lambda token: token.type == ","):
            if is_comma:
                continue
            if len(argument := list(between)) > 2 and argument[1].type == "=":
                named[self.text(argument[0])] = self._argument(argument[2:])
            else:
                values.append(self._argument(argument))
        call.arguments, call.keywords = (*values, *named.values()), tuple(named)
        return number

    def _argument(self, tokens: list[Node]) -> Expr:
        first, last = tokens[0], tokens[-1]
        if last.type == "token_tree":
            return Result(self._attribute("".join(map(self.text, tokens[:-1])), first, last))
        if first.type.endswith("_literal"):
            return self.visit(first)
        return self._unrecorded("".join(map(self.text, tokens)), first, TYPES | VALUES)

    def _unrecorded(self, path: str, place: Node, space: int) -> Expr:
        """The expression for a path, with no use recorded."""
        *outer, last = path.split("::")
        found: Expr = None
        for name, sought in (*((name, TYPES) for name in outer), (last, space)):
            start = Name(name, self.scope, place.start_byte, sought)
            found = Member(found, name, sought) if found else start
        return found
