"""Go's statements. A variable keeps the type that it is declared with, whatever is assigned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import Expr, Item, Operation, Result, Typed
from outrider.index.languages import base
from outrider.index.languages.builder import parts
from outrider.index.languages.go import ELEMENT, KEY
from outrider.index.languages.go.expressions import Expressions


class Statements(Expressions):
    @cached_property
    def _in_block(self) -> set[str]:
        """The names that the innermost block has declared."""
        return set()

    def begin(self) -> None:
        """Top-level names are the package's. The file's own scope, around it, holds its imports."""
        self.scope = self.facts.exports = self.facts.shared = self.new_scope("block")

    def on_block(self, node: Node) -> None:
        with self._block():
            scope = self.scopes[self.scope]
            if scope.kind == "function":
                self._in_block.update(scope.names)  # parameters belong to the outermost block
                self.scope = self.new_scope("block")
            self.last(node)

    on_if_statement = on_for_statement = on_expression_switch_statement = on_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def on_type_switch_statement(self, node: Node) -> None:
        with self._block():
            self.field(node, "initializer")
            value = self.field(node, "value")
            for case in parts(node):
                if case.type not in ("type_case", "default_case"):
                    continue
                written = [t for t in case.children_by_field_name("type") if t.is_named]
                types = [self.visit(t) for t in written]
                held = Typed(types[0]) if len(types) == 1 else value
                with self._block():
                    self._variables(parts(node.child_by_field_name("alias")), [held], node)
                    for statement in parts(case)[len(types) :]:
                        self.visit(statement)

    def on_short_var_declaration(self, node: Node) -> None:
        names = parts(node.child_by_field_name("left"))
        self._define(node, self._values(node.child_by_field_name("right"), len(names)))

    on_assignment_statement = on_receive_statement = on_short_var_declaration

    def on_range_clause(self, node: Node) -> None:
        over = self.field(node, "right")
        self._define(node, [Operation(over, KEY), Operation(over, ELEMENT)])

    def on_var_spec(self, node: Node) -> None:
        names, written = _names(node), self.field(node, "type")
        values = self._values(node.child_by_field_name("value"), len(names))
        self._variables(names, values, node, written)

    def on_const_declaration(self, node: Node) -> None:
        """A constant with no value repeats the one before."""
        values: list[Expr] = []
        written = None
        for spec in parts(node):
            names = _names(spec)
            if given := spec.child_by_field_name("value"):
                written, values = self.field(spec, "type"), self._values(given, len(names))
            self._variables(names, values, spec, written)

    def open_scope(self) -> int:
        """Starts the scope of a declaration, and gives its flags.

        A local name holds from there to the end of its block, so `x := x.next` reads the outer `x`.
        """
        if self.scope == self.facts.shared:
            return facts.LISTED
        self.scope = self.new_scope("block")
        return 0

    @contextmanager
    def _block(self) -> Iterator[None]:
        outer, self._in_block = self._in_block, set()
        with self.inside(self.scope):
            yield
        self._in_block = outer

    def _values(self, node: Node | None, count: int) -> list[Expr]:
        is_list = node is not None and node.type == "expression_list"
        values = list(self.each(node)) if is_list else [self.visit(node)]
        if count > 1 and len(values) == 1 and isinstance(values[0], Result):
            return [Item(values[0], position, ()) for position in range(count)]
        return values

    def _define(self, node: Node, values: list[Expr]) -> None:
        """`:=` declares the names that are new to the block, and assigns the rest."""
        declares = any(child.type == ":=" for child in node.children)
        names, held = [], []
        for position, name in enumerate(parts(node.child_by_field_name("left"))):
            if declares and self.text(name) not in self._in_block:
                names.append(name)
                held += values[position : position + 1]
            elif self.text(name) != "_":
                value = values[position] if position < len(values) else None
                operator = self.text_at(node, "operator")
                base.note_assignment(self, self.used(name, "assigned"), operator, value, node)
        if names:
            self._variables(names, held, node)

    def _variables(
        self, names: Sequence[Node], values: Sequence[Expr], whole: Node, written: Expr = None
    ) -> None:
        flags = self.open_scope()
        for position, name in enumerate(names):
            if self.text(name) != "_":
                decl = self.declare(name, "variable", whole, flags)
                decl.type = written
                decl.value = values[position] if position < len(values) else None
                self._in_block.add(decl.name)


def _names(spec: Node) -> list[Node]:
    return [name for name in spec.children_by_field_name("name") if name.is_named]
