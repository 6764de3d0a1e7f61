"""Go's imports, types, functions and methods."""

from __future__ import annotations

import re

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import Expr, Imported, Member, Typed, TypeOf
from outrider.index.file_facts import Facts
from outrider.index.languages import base
from outrider.index.languages.builder import first_part, parts
from outrider.index.languages.go import CALL
from outrider.index.languages.go.modules import any_of
from outrider.index.languages.go.statements import Statements
from outrider.index.languages.go.types import type_name

_USUAL_NAME = re.compile(r"(?:^|/)(?:go-)?(\w+)(?:[-.]go)?(?:/v(?!1$)\d+|\.v\d+)?$")
_QUALIFIER = re.compile(rb"(?<![\w.])([a-z]\w*)\.[A-Z]")


class Declarations(Statements):
    skipper = base.Braces(
        rb"type\s+[\w(]|struct\s*\{\s*[^\s}]|interface\s*\{\s*[^\s}]", rb"(?m)^func\b"
    )

    def begin(self) -> None:
        super().begin()
        self._unnamed: list[tuple[str, Node]] = []
        self._extensions: dict[tuple[str, ...], int] = {}

    def build(self) -> Facts:
        built = super().build()
        self._name_imports()
        return built

    def on_import_spec(self, node: Node) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("path")
        path = self.text(written).strip('"`')
        if written:  # filed with its quotes, so that it is no use of any name
            self.refer(self.text(written), written, Imported(path), "imported")
        if name is None:
            self._unnamed.append((path, written or node))
        elif name.type == "dot":
            self.scopes[0].stars += (Imported(path),)
        elif name.type == "package_identifier":
            self._import(self.text(name), name, Imported(path))

    def on_type_alias(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            decl = self.declare(name, "type", node, self.open_scope())
            with self.generic(len(self.decls) - 1, node):
                decl.value = self.field(node, "type")

    def on_type_spec(self, node: Node) -> None:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if not name or not written:
            return
        decl = self.declare(name, "type", node, self.open_scope())
        number = len(self.decls) - 1
        with self.generic(number, node):
            if written.type == "interface_type":
                decl.kind = "interface"
                self.interface(number, written)
                return
            if written.type == "struct_type":
                decl.kind = "class"
                self.struct(number, written)
            else:
                decl.body, underlying = self.new_scope("class", number), self.visit(written)
                if written.type == "function_type":
                    self._hidden_field(decl.body, CALL, underlying)
                else:
                    decl.bases = (underlying,)
            for position, parameter in enumerate(decl.type_parameters):
                self._hidden_field(decl.body, str(position), parameter)

    def on_function_declaration(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.declare(name, "function", node, facts.LISTED)
            number = len(self.decls) - 1
            with self.generic(number, node), self.signature(number, node):
                self.function_statements(number, node.child_by_field_name("body"))

    def on_method_declaration(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        receiver = first_part(node.child_by_field_name("receiver"))
        holder = type_name(receiver.child_by_field_name("type")) if receiver else None
        if not (name and receiver and holder):
            self.on_function_declaration(node)
            return
        held = self.visit(holder)
        with self.inside(self.decls[self._extension(holder, held)].body):
            self.declare(name, "method", node, facts.LISTED)
            with self.signature(number := len(self.decls) - 1, node):
                if variable := receiver.child_by_field_name("name"):
                    self.declare(variable, "parameter", receiver).type = held
                self.function_statements(number, node.child_by_field_name("body"))

    def _extension(self, holder: Node, held: Expr) -> int:
        """One for all the methods in this file that spell their receiver's type alike.

        They name the type's parameters anew, and get the bounds from its hidden fields.
        """
        given = holder.parent.child_by_field_name("type_arguments") if holder.parent else None
        key = (self.text(holder), *map(self.text, parts(given)))
        if key not in self._extensions:
            number = self._extensions[key] = self.add(key[0], "extension", holder, holder)
            self.facts.extensions += (number,)
            with self.inside(self.new_scope("block")):
                for position, name in enumerate(parts(given)):
                    self.type_parameter(number, name, TypeOf(Member(Typed(held), str(position))))
                self.decls[number].body = self.new_scope("class", number)
            self.decls[number].value = TypeOf(Typed(held))
        return self._extensions[key]

    def _hidden_field(self, body: int, name: str, held: Expr) -> None:
        self.decls.append(facts.Decl(name, "field", body, 0, 0, 0, 0, type=held))
        self.bind(len(self.decls) - 1, body)

    def _name_imports(self) -> None:
        """A package's name is usually the end of its path, but only its own files can say.

        Every import must be used. So if the usual name is not, any qualifier may be the real one.
        """
        unusual: dict[str, Node] = {}
        for path, place in self._unnamed:
            usual = _USUAL_NAME.search(path)
            if usual and self._qualifies(usual[1]):
                self._import(usual[1], place, Imported(path))
            else:
                unusual[path] = place
        if unusual:
            for name in sorted({found.decode() for found in _QUALIFIER.findall(self.source)}):
                if name not in self.scopes[0].names:
                    self._import(name, self.tree.root_node, Imported(any_of(unusual), name))
                    self.decls[-1].line = 0

    def _qualifies(self, name: str) -> bool:
        """Whether a name stands before a dot. The bodies that wait have only their text."""
        word = f"{name}.".encode()
        waiting = self.facts.bodies.values()
        return name in self._refs or any(
            self.source.find(word, b.start, b.end) >= 0 for b in waiting
        )

    def _import(self, name: str, place: Node, value: Expr) -> None:
        self.bind(self.add(name, "alias", place, place), 0).value = value
