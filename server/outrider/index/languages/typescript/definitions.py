"""Functions, classes and object literals, and the names that they are given."""

from __future__ import annotations

from functools import cached_property

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    Apply,
    Builtin,
    Decl,
    Declared,
    Expr,
    Member,
    Name,
    Operation,
    Result,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.builder import either, parts, plain
from outrider.index.languages.typescript import AWAITED, CALL, GET
from outrider.index.languages.typescript.patterns import Patterns

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_SIGNATURES = {"call_signature": CALL, "construct_signature": CALL, "index_signature": GET}
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_MODIFIERS = {
    "static": facts.STATIC,
    "get": facts.PROPERTY,
    "static get": facts.STATIC | facts.PROPERTY,
    "set": facts.PROPERTY | facts.SECONDARY,
    "?": facts.OPTIONAL,
}


class Definitions(Patterns):
    expecting = (*FUNCTIONS, "object", "method_definition")
    carried = "this", "wrapper"
    wrapper = ""
    """The type that the function around the code wraps its result in."""

    @cached_property
    def _extensions(self) -> dict[tuple[int, str], int]:
        return {}

    def define(
        self, name: str, place: Node, node: Node | None, whole: Node, scope: int, flags: int
    ) -> Decl:
        """Gives a name to a value. A function or class takes the name as its own."""
        is_member = self.scopes[scope].kind == "class"
        number = self.add(name, "field" if is_member else "variable", place, whole, flags)
        decl = self.bind(number, scope)
        if node and node.type in FUNCTIONS:
            decl.kind = "method" if is_member else "function"
            decl.flags |= facts.LISTED
            this = self._receiver(decl) if is_member else self._constructed(place)
            self.function(node, number, this)
        elif node and node.type == "class":
            decl.kind = "class"
            decl.flags |= facts.LISTED
            self._class(node, number)
        elif node and node.type == "object":
            decl.value = self._object(node, name)
        else:
            decl.value = self.used(node, "read")
        return decl

    def extension(self, target: Node) -> int:
        """The declaration that gathers what is assigned to `target.x` or its prototype."""
        name, scope = self.text(target), self.scope
        while scope > 0 and name not in self.scopes[scope].names:
            scope = self.scopes[scope].parent
        if (scope, name) not in self._extensions:
            with self.inside(scope):
                number = self._extensions[scope, name] = self.add(name, "extension", target, target)
                self.decls[number].value = Name(name, scope, facts.END)
                self.decls[number].body = self.new_scope("class", number)
            self.facts.extensions += (number,)
        return self._extensions[scope, name]

    def function(self, node: Node, number: int, this: Expr) -> None:
        field, decl = node.child_by_field_name, self.decls[number]
        expected = self.wanted(node)
        outer = self.this, self.wrapper, self.generics
        self.this = self.this if node.type == "arrow_function" else this
        modifiers = {child.type for child in node.children[:5]}
        self.wrapper = "Iterable" if "*" in modifiers else "Promise" * ("async" in modifiers)
        with self.function_body(number):
            if node.type in FUNCTIONS and (own := field("name")):
                self.declare(own, "alias", own).value = Declared(number)
            decl.type_parameters = self.type_parameters(node)
            lone = field("parameter")
            decl.parameters = self.parameters(
                [lone] if lone else parts(field("parameters")), expected
            )
            decl.type = self.visit(field("return_type") or field("type"))
            self.function_statements(number, field("body"), expected and Operation(expected))
        self.this, self.wrapper, self.generics = outer

    def walk_body(self, function: int, body: Node | None) -> None:
        if body and body.type != "statement_block":
            self.returns.append(self.given(body, self.result))
        else:
            self.each(body)
        value = either(self.returns) if self.returns else None
        if self.wrapper == "Iterable":
            value = Builtin("Iterable")
        elif self.wrapper:
            value = Builtin("Promise", (Operation(value, AWAITED, optional=True),))
        self.decls[function].value = value

    def on_function_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        flags = facts.LISTED | (facts.SECONDARY if node.type == "function_signature" else 0)
        number = self.add(self.text(name), "function", name, node, flags)
        self.bind(number, self.scope)
        self.function(node, number, self._constructed(name))
        return Declared(number)

    on_function_signature = on_generator_function_declaration = on_function_declaration

    def on_arrow_function(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        number = self.add(self.text(name), "function", name or node, node, facts.LISTED)
        self.function(node, number, None)
        return Declared(number)

    on_function_expression = on_generator_function = on_arrow_function
    on_function_type = on_constructor_type = on_arrow_function

    def on_class_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        number = self.add(self.text(name), "class", name or node, node, facts.LISTED)
        if node.type == "interface_declaration":
            self.decls[number].kind = "interface"
            self.decls[number].flags |= facts.STRUCTURAL
        if node.type != "class":
            self.bind(number, self.scope)
        self._class(node, number)
        return Declared(number)

    on_class = on_abstract_class_declaration = on_interface_declaration = on_class_declaration

    def on_object(self, node: Node) -> Expr:
        return self._object(node, "")

    def members(self, body: Node | None, number: int, flags: int) -> None:
        """Declares the members in the body of a class, an interface or an object type."""
        self.decls[number].body = self.new_scope("class", number)
        this, first = self.this, None
        decorators: tuple[int, ...] = ()
        with self.inside(self.decls[number].body):
            for member in parts(body):
                declared = len(self.decls)
                if member.type == "decorator" and isinstance(call := self.visit(member), Result):
                    first, decorators = first or member.start_point[0] + 1, (*decorators, call.call)
                    continue
                self._member(member, number, flags)
                if first and declared < len(self.decls):
                    decl = self.decls[declared]
                    decl.first_line, decl.decorators = first, decorators + decl.decorators
                    first, decorators = None, ()
        self.this = this

    def _member(self, node: Node, owner: int, flags: int) -> None:
        field = node.child_by_field_name
        for child in node.children:
            flags |= _MODIFIERS.get(child.type, 0)
        this = TypeOf(This(owner)) if flags & facts.STATIC else This(owner)
        if self.decls[owner].kind == "class":
            self.this = this
        place = field("name") or field("property") or node
        if node.type in _SIGNATURES:
            number = self.add(_SIGNATURES[node.type], "method", node, node, facts.OPTIONAL)
            self.bind(number, self.scope).flags |= facts.SECONDARY
            self.function(node, number, this)
        elif node.type in _METHODS:
            flags |= facts.SECONDARY if node.type != "method_definition" else 0
            number = self.add(self.key(place), "method", place, node, flags)
            self.bind(number, self.scope).decorators = self.modifiers(node)[1]
            self.function(node, number, this)
        elif node.type in _FIELDS:
            name, value = self.key(place), field("value")
            annotation = self.visit(field("type"))
            self.expect(value, annotation and Typed(annotation))
            decl = self.define(name, place, value, node, self.scope, flags)
            decl.type = annotation if decl.kind == "field" else decl.type
            decl.decorators = self.modifiers(node)[1]
        else:
            self.visit(node)

    def _class(self, node: Node, number: int) -> None:
        field, decl = node.child_by_field_name, self.decls[number]
        decl.decorators = self.modifiers(node)[1]
        outer = self.owner, self.generics
        with self.inside(self.new_scope("block")):
            if node.type == "class" and (own := field("name")):
                self.declare(own, "alias", own).value = Declared(number)
            decl.type_parameters = self.type_parameters(node)
            for child in parts(node):
                if child.type in ("class_heritage", "extends_type_clause"):
                    decl.bases += tuple(self._bases(child))
            self.owner = number
            self.members(field("body"), number, facts.LISTED)
        self.owner, self.generics = outer

    def _bases(self, clause: Node) -> list[Expr]:
        bases: list[Expr] = []
        for child in parts(clause):
            if child.type in ("extends_clause", "implements_clause"):
                bases += self._bases(child)
            elif child.type == "type_arguments" and bases:
                bases[-1] = Apply(bases[-1], self.each(child))
            else:
                bases.append(self.used(child, "extended"))
        return bases

    def _object(self, node: Node, name: str) -> Expr:
        expected = self.wanted(node)
        number = self.add(name, "object", node, node)
        decl = self.decls[number]
        decl.body = self.new_scope("class", number)
        entries: list[tuple[str, Expr]] = []
        with self.inside(decl.body):
            for item in parts(node):
                if item.type == "spread_element":
                    entries.append((facts.SPREAD, spread := self.last(item)))
                    decl.bases = (TypeOf(plain(spread)), *decl.bases)
                elif item.type in ("pair", "shorthand_property_identifier", "method_definition"):
                    entries.append(self._entry(item, number, expected))
                else:
                    self.visit(item)
        if expected:
            decl.bases += (TypeOf(expected),)
        return base.items(Declared(number), [v for _, v in entries], [key for key, _ in entries])

    def _entry(self, item: Node, owner: int, expected: Expr) -> tuple[str, Expr]:
        field = item.child_by_field_name
        place = field("key") or field("name") or item
        name = self.key(place) if item.type != "method_definition" else self.text(place)
        wanted = Member(expected, name) if expected and name else None
        number = len(self.decls)
        if item.type == "method_definition":
            self.expect(item, wanted)
            self._member(item, owner, facts.LISTED)
            return name, Declared(number)
        value = field("value") or item
        if wanted and value is not item and value.type not in FUNCTIONS:
            self.refer(name, place, wanted, "assigned")
        self.expect(value, wanted)
        decl = self.define(name, place, value, item, self.scope, facts.DEFERRED)
        if value is item:
            decl.kind = "alias"
        return name, decl.value if decl.body < 0 else Declared(number)

    def _receiver(self, member: Decl) -> Expr:
        this = This(self.scopes[member.scope].owner)
        return TypeOf(this) if member.flags & facts.STATIC else this

    def _constructed(self, name: Node) -> Expr:
        """A function with a capital is taken to be a constructor, as before there were classes."""
        return This(self.extension(name)) if self.text(name)[:1].isupper() else None
