"""Rust's items: functions, data types, traits and their implementations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    FIELDS,
    LISTED,
    METHODS,
    TYPES,
    VALUES,
    Apply,
    Decl,
    Declared,
    DeclKind,
    Expr,
    Member,
    Name,
    ParameterOf,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages.builder import built_in, parts
from outrider.index.languages.rust import CONSTRUCTOR
from outrider.index.languages.rust.patterns import Patterns

_DERIVED = re.compile(r"\b(?:Clone|Default)\b")
"""The derived traits whose methods give another value of the type."""


class Items(Patterns):
    def on_function_item(self, node: Node) -> Expr:
        field, generics = node.child_by_field_name, self.generics
        number, is_member = len(self.decls), self.scopes[self.scope].kind == "class"
        kind: DeclKind = "method" if is_member else "function"
        decl = self.declare(field("name") or node, kind, node, LISTED | VALUES)
        with self.function_body(number):
            decl.type_parameters = self.type_parameters(node)
            decl.parameters = self.parameters(field("parameters"), None)
            decl.type = self.field(node, "return_type") or TypeOf(facts.Builtin("unit"))
            self.function_statements(number, field("body"))
        if any(self.decls[first].flags & facts.RECEIVER for first in decl.parameters[:1]):
            decl.flags |= METHODS
        if not (is_member or field("body")):
            decl.flags |= facts.FOREIGN
        self.generics = generics
        return None

    on_function_signature_item = on_function_item

    def parameters(self, node: Node | None, expected: Expr) -> tuple[int, ...]:
        """`expected` is the function type that is wanted of a closure."""
        found: list[int] = []
        for child in node.children if node else ():
            if child.is_extra or child.type == "attribute_item":
                self.visit(child)
                continue
            if not child.is_named and child.type != "_":
                continue
            place: Node | None = child
            annotation = None
            if child.type == "self_parameter":
                place, annotation = child.children[-1], self.self_type
            elif child.type == "parameter":
                place = child.child_by_field_name("pattern")
                annotation = self.parameter_type(child.child_by_field_name("type"))
            value = Typed(annotation) if annotation else ParameterOf(expected, len(found))
            found.append(len(self.decls))
            if place and place.type in ("identifier", "self"):
                flags = VALUES | (facts.RECEIVER if place.type == "self" else 0)
                self.declare(place, "parameter", child, flags).value = value
            else:
                rest = facts.REST if child.type == "variadic_parameter" else 0
                self.add("", "parameter", child, child, rest)
                self.pattern(place, value)
            self.decls[found[-1]].type = annotation
        return tuple(found)

    def on_struct_item(self, node: Node) -> Expr:
        body = node.child_by_field_name("body")
        is_value = body is None or body.type == "ordered_field_declaration_list"
        with self._type(node, "class", VALUES if is_value else 0) as decl:
            decl.bases = self._derived(node)
            fields = self._fields(body)
            if is_value and body:
                number = self.add(CONSTRUCTOR, "method", node, node)
                self.bind(number, self.scope).parameters = fields
        return None

    on_union_item = on_struct_item

    def on_enum_item(self, node: Node) -> Expr:
        with self._type(node, "enum") as decl:
            decl.bases = self._derived(node)
            for variant in parts(node.child_by_field_name("body")):
                if name := variant.child_by_field_name("name"):
                    self._variant(variant, name)
                else:
                    self.visit(variant)
        return None

    def _variant(self, node: Node, name: Node) -> None:
        """A tuple variant is a function that makes the enum. A struct variant derives from it."""
        body, number = node.child_by_field_name("body"), len(self.decls)
        decl = self.declare(name, "field", node, LISTED | VALUES)
        decl.type = self.self_type
        self.field(node, "value")
        if body is None:
            return
        with self.inside(scope := self.new_scope("class", number)):
            fields = self._fields(body)
        for field in fields:
            self.scopes[self.scope].names[f"{decl.name}.{self.decls[field].name}"] = [field]
        if body.type == "ordered_field_declaration_list":
            decl.kind, decl.parameters = "method", fields
            decl.flags |= facts.STATIC
        else:
            decl.body, decl.bases = scope, (self.self_type,)
            decl.flags |= TYPES

    def _fields(self, body: Node | None) -> tuple[int, ...]:
        found: list[int] = []
        for position, node in enumerate(body.children_by_field_name("type") if body else ()):
            found.append(self.add(str(position), "field", node, node, FIELDS))
            self.bind(found[-1], self.scope).type = self.visit(node)
        for node in parts(body):
            if node.type == "field_declaration" and (name := node.child_by_field_name("name")):
                found.append(len(self.decls))
                decl = self.declare(name, "field", node, LISTED | FIELDS)
                decl.type = self.field(node, "type")
            elif node.type == "attribute_item":
                self.visit(node)
        return tuple(found)

    def _derived(self, node: Node) -> tuple[Expr, ...]:
        return tuple(map(built_in, _DERIVED.findall(self.attributes(node))))

    def on_trait_item(self, node: Node) -> Expr:
        number = len(self.decls)
        with self._type(node, "interface") as decl:
            self.self_type = This(number)
            decl.bases = tuple(map(self._extended, self.bounds(node.child_by_field_name("bounds"))))
            self.field(node, "body")
        return None

    def on_impl_item(self, node: Node) -> Expr:
        field, outer = node.child_by_field_name, (self.self_type, self.generics)
        place = field("type") or node
        while inner := place.child_by_field_name("type") or place.child_by_field_name("name"):
            place = inner
        number = self.add(self.text(place), "extension", place, node)
        decl = self.decls[number]
        self.facts.extensions += (number,)
        with self.inside(self.new_scope("block")):
            self.type_parameters(node)
            self.self_type = decl.type = target = self.field(node, "type")
            decl.value = TypeOf(Typed(target.base if isinstance(target, Apply) else target))
            decl.type_parameters = target.arguments if isinstance(target, Apply) else ()
            trait = self._extended(self.field(node, "trait"))
            self.scope = decl.body = self.new_scope("class", number)
            self.field(node, "body")
        # The prelude's iterators take their `Item` as an argument.
        items = [self.decls[n].value for n in self.scopes[decl.body].names.get("Item", ())]
        if items and not isinstance(trait, Apply):
            trait = Apply(trait, (items[0],))
        decl.bases = (trait,) if field("trait") else ()
        self.self_type, self.generics = outer
        return None

    def on_type_item(self, node: Node) -> Expr:
        number, generics = len(self.decls), self.generics
        decl = self.declare(node.child_by_field_name("name") or node, "type", node, LISTED | TYPES)
        with self.inside(self.new_scope("block", number)):
            decl.type_parameters = self.type_parameters(node)
            bounds = self.bounds(node.child_by_field_name("bounds"))
            decl.value = self.field(node, "type") or self.intersection(node, bounds)
        self.generics = generics
        return None

    on_associated_type = on_type_item

    def on_const_item(self, node: Node) -> Expr:
        kind: DeclKind = "field" if self.scopes[self.scope].kind == "class" else "variable"
        decl = self.declare(node.child_by_field_name("name") or node, kind, node, LISTED | VALUES)
        decl.type, decl.value = self.field(node, "type"), self.field(node, "value")
        return None

    on_static_item = on_const_item

    @contextmanager
    def _type(self, node: Node, kind: DeclKind, flags: int = 0) -> Iterator[Decl]:
        """Declares a type, and enters its body."""
        number, outer = len(self.decls), (self.self_type, self.generics)
        name = node.child_by_field_name("name") or node
        decl = self.declare(name, kind, node, LISTED | TYPES | flags)
        with self.inside(self.new_scope("block")):
            decl.type_parameters = self.type_parameters(node)
            self.self_type = Apply(Declared(number), decl.type_parameters)
            self.scope = decl.body = self.new_scope("class", number)
            yield decl
        self.self_type, self.generics = outer

    def _extended(self, trait: Expr) -> Expr:
        base = trait.base if isinstance(trait, Apply) else trait
        if isinstance(base, Name | Member):
            self.mark(base, "extended")
        return trait
