"""Imports and exports, of ES modules and of CommonJS."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    DEFAULT_EXPORT,
    SPREAD,
    Declared,
    Expr,
    Imported,
    Items,
    Member,
    Name,
    Scope,
)
from outrider.index.languages.builder import parts
from outrider.index.languages.typescript.definitions import FUNCTIONS
from outrider.index.languages.typescript.expressions import OWN_EXPORTS
from outrider.index.languages.typescript.statements import Statements


class Exports(Statements):
    def begin(self) -> None:
        self.facts.exports = len(self.scopes)
        self.scopes.append(Scope("module", -1, -1))
        statements = {child.type for child in self.tree.root_node.named_children}
        if not statements & {"import_statement", "export_statement"}:
            self.facts.shared = 0

    def on_ambient_declaration(self, node: Node) -> Expr:
        for child in parts(node):
            if child.type != "statement_block":
                self.visit(child)
                continue
            if self.facts.shared < 0:  # `declare global`
                self.facts.shared = self.new_scope("block")
            with self.inside(self.facts.shared):
                self.each(child)
        return None

    def on_import_statement(self, node: Node) -> Expr:
        module = self.key(source := node.child_by_field_name("source"))
        if source and parts(node)[0] == source:
            self.whole_module(source)
        for item in (item for clause in parts(node) for item in parts(clause)):
            if item.type == "identifier" and item.parent:
                required = item.parent.child_by_field_name("source")
                value = (
                    Imported(self.key(required)) if required else Imported(module, DEFAULT_EXPORT)
                )
                self.refer(DEFAULT_EXPORT, item, value, "imported")
                self.declare(item, "alias", node).value = value
            elif item.type == "namespace_import":
                self.declare(item.named_children[-1], "alias", node).value = Imported(module)
            elif item.type == "named_imports":
                for name, alias in self._specifiers(item):
                    value = Imported(module, self.key(name))
                    self.refer(value.name, name, value, "imported")
                    self.declare(alias, "alias", node).value = value
        return None

    def on_import_alias(self, node: Node) -> Expr:
        name, *_, source = parts(node)
        self.declare(name, "alias", node).value = self.visit(source)
        return None

    def on_export_statement(self, node: Node) -> Expr:
        keywords = {child.type: child for child in node.children}
        source, declared = node.child_by_field_name("source"), len(self.decls)
        module = self.key(source)
        decorators = self.modifiers(node)[1]
        if declaration := node.child_by_field_name("declaration"):
            if isinstance(made := self.visit(declaration), Declared):
                self.decls[made.decl].decorators = decorators + self.decls[made.decl].decorators
            self._export_declared(declared, node, keywords.get("default"))
        elif clause := keywords.get("export_clause"):
            for name, alias in self._specifiers(clause):
                local = Name(self.key(name), self.scope, facts.END)
                value = Imported(module, local.name) if source else local
                self.refer(local.name, name, value, "imported")
                self._export(self.key(alias), alias, value)
        elif space := keywords.get("namespace_export"):
            self._export(self.key(space.children[-1]), space.children[-1], Imported(module))
        elif source:
            self.scopes[self.facts.exports].stars += (Imported(module),)
        elif place := keywords.get("default") or keywords.get("="):
            exported = self._export_default(place, parts(node)[-1], node)
            self.facts.whole = exported if "=" in keywords else self.facts.whole
        return None

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if not (left and right) or self.text(left) != "module.exports":
            return super().on_assignment_expression(node)
        self.facts.whole = self._export_default(left.named_children[-1], right, node)
        return self.facts.whole

    def member_scope(self, target: Member, receiver: Node, value: Node | None) -> tuple[int, int]:
        if target.receiver is OWN_EXPORTS:
            return self.facts.exports, facts.LISTED
        return super().member_scope(target, receiver, value)

    def _export_declared(self, first: int, statement: Node, default: Node | None) -> None:
        here = {n: d for n, d in enumerate(self.decls[first:], first) if d.scope == self.scope}
        for number, decl in here.items():
            if number in self.scopes[self.scope].names.get(decl.name, ()):
                decl.first_line = min(decl.first_line, statement.start_point[0] + 1)
                name = DEFAULT_EXPORT if default else decl.name
                if name not in self.scopes[self.facts.exports].names:
                    self._export(name, default or statement, Name(decl.name, 0, facts.END))

    def _export_default(self, place: Node, value: Node, whole: Node) -> Expr:
        if value.type in (*FUNCTIONS, "class") and not value.child_by_field_name("name"):
            number = len(self.decls)
            self.define(DEFAULT_EXPORT, place, value, whole, self.facts.exports, facts.LISTED)
            return Declared(number)
        expr = self.visit(value)
        if isinstance(expr, Items) and isinstance(expr.value, Declared):
            if whole.type == "assignment_expression":  # `module.exports = { ...require("./a") }`
                spread = (v for k, v in zip(expr.keys, expr.values, strict=False) if k == SPREAD)
                self.scopes[self.facts.exports].stars += tuple(spread)
            expr = expr.value
        is_alias = isinstance(expr, Name | Member | Imported | Declared)
        number = self.add(DEFAULT_EXPORT, "alias" if is_alias else "variable", place, whole)
        self.bind(number, self.facts.exports).value = expr
        return expr

    def _export(self, name: str, place: Node, value: Expr) -> None:
        if self.scope == 0:  # a namespace's members are all taken to be exported
            self.bind(self.add(name, "alias", place, place), self.facts.exports).value = value

    def _specifiers(self, clause: Node) -> list[tuple[Node, Node]]:
        """Each name in braces, with what it is renamed to or else itself again."""
        return [
            (name, item.child_by_field_name("alias") or name)
            for item in parts(clause)
            if (name := item.child_by_field_name("name"))
        ]
