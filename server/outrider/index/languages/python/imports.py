"""Python's imports."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import Expr, Imported
from outrider.index.languages.builder import always, parts
from outrider.index.languages.python.assignments import Assignments


class Imports(Assignments):
    def on_import_statement(self, node: Node) -> Expr:
        for item in node.children_by_field_name("name"):
            alias = item.child_by_field_name("alias")
            names = parts(item.child_by_field_name("name") or item)
            module = self._module("", names)
            if alias:
                self._alias(alias, Imported(module), node)
            elif names:
                self._alias(names[0], Imported(self.text(names[0])), node)
        return None

    def on_import_from_statement(self, node: Node) -> Expr:
        source, *items = parts(node)
        dots, names = "", parts(source)
        if source.type == "relative_import":
            dots = "." * self.text(names[0]).count(".")
            names = parts(names[1]) if len(names) > 1 else []
        module = self._module(dots, names)
        for item in items:
            name = alias = item
            if (kind := item.type) == "wildcard_import":
                self.scopes[self.scope].stars += (Imported(module),)
                continue
            if kind == "aliased_import":
                name = item.child_by_field_name("name") or item
                alias = item.child_by_field_name("alias") or name
            value = Imported(module, self.text(name))
            self.refer(value.name, name, value, "imported")
            self._alias(alias, value, node)
        return None

    on_future_import_statement = always(None)

    def _module(self, dots: str, names: list[Node]) -> str:
        module = dots
        for position, name in enumerate(names):
            text = self.text(name)
            module = f"{module}.{text}" if position else module + text
            self.refer(text, name, Imported(module), "imported")
        return module

    def _alias(self, name: Node, value: Expr, whole: Node) -> None:
        number = self.add(self.text(name), "alias", name, whole)
        self.bind(number, self.scope, whole.end_byte).value = value
