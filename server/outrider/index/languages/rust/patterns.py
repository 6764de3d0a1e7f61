"""Rust's patterns, and the variables that they bind."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import FIELDS, TYPES, VALUES, Expr, Item, Member, Operation, Typed
from outrider.index.languages.builder import known, parts
from outrider.index.languages.rust.types import Types


def element(items: Expr) -> Expr:
    """What a loop over a value yields."""
    iterator = Operation(items, "into_iter", optional=True)
    return Operation(Operation(iterator, "next"), "unwrap")


class Patterns(Types):
    def shadow(self, node: Node | None, value: Expr) -> None:
        """Binds a pattern in a new scope, since each `let` makes new variables."""
        self.scope = self.new_scope("block")
        self.pattern(node, value)

    def pattern(self, node: Node | None, value: Expr) -> None:
        if node is None:
            return
        kind, children = node.type, parts(node)
        if kind in ("identifier", "shorthand_field_identifier", "self"):
            name = self.text(node)
            if name[:1].isupper():  # a constant or a variant
                self.named(node, VALUES)
            elif name not in self.scopes[self.scope].names:
                self.declare(node, "variable", node, VALUES).value = value
        elif kind == "tuple_pattern":
            for position, child in _placed(node.children):
                self.pattern(child, None if position is None else Item(value, position, ()))
        elif kind == "tuple_struct_pattern":
            self._tuple_struct(node, value)
        elif kind == "struct_pattern":
            self._struct(node, value)
        elif kind == "slice_pattern":
            for child in children:
                self.pattern(child, value if self.text(child).endswith("..") else element(value))
        elif kind in ("scoped_identifier", "macro_invocation", "range_pattern", "const_block"):
            self.visit(node)
        else:
            for child in children:
                self.pattern(child, value)

    def _tuple_struct(self, node: Node, value: Expr) -> None:
        """An enum also files the fields of each variant as its own, like `Some.0`."""
        path = node.children[0]
        made, name = self.path(path, VALUES), self.text(path).rpartition("::")[2]
        subjects = [value] if name in ("Some", "Ok", "Err") else [value, Operation(made)]
        for position, child in _placed(node.children[1:]):
            keys = () if position is None else (f"{name}.{position}", str(position))
            self.pattern(child, known(Member(s, key, FIELDS) for key in keys for s in subjects))

    def _struct(self, node: Node, value: Expr) -> None:
        path = node.child_by_field_name("type")
        made = self.struct_type(path)
        variant = self.text(path).rpartition("::")[2]
        for child in parts(node):
            if child.type == "field_pattern" and (place := child.child_by_field_name("name")):
                name, declared = self.text(place), self.selected(made, place, FIELDS)
                held = [Member(value, key, FIELDS) for key in (f"{variant}.{name}", name)]
                self.pattern(
                    child.child_by_field_name("pattern") or place, known([*held, declared])
                )

    def struct_type(self, node: Node | None) -> Expr:
        """A value of the struct, or of the variant, that a literal or a pattern names."""
        if node and node.type in ("identifier", "scoped_identifier"):
            return Typed(self.path(node, TYPES))
        return Typed(self.visit(node))


def _placed(children: list[Node]) -> list[tuple[int | None, Node]]:
    """The items of a tuple pattern with their positions, which are not known after `..`."""
    found: list[tuple[int | None, Node]] = []
    position, counted = 0, True
    for child in children:
        counted = counted and child.type != "remaining_field_pattern"
        position += child.type == ","
        if child.is_named and not child.is_extra:
            found.append((position if counted else None, child))
    return found
