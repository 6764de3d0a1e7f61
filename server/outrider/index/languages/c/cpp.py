"""What C++ adds to C."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    TYPES,
    VALUES,
    Apply,
    Declared,
    Expr,
    Imported,
    Item,
    Member,
    Name,
    Operation,
    Scope,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import parts, plain
from outrider.index.languages.c import ARROW, GLOBAL, STANDARD, STAR, SUBSCRIPT
from outrider.index.languages.c.declarations import TEXT, Declarator
from outrider.index.languages.c.expressions import C

_LOOSE_SPACE = re.compile(r"\B\s+|\s+\B")
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")


class Cpp(C):
    rows = {
        "this": base.Self(),
        "template_type template_function template_method": base.Generic("name", "arguments/*"),
        "new_expression": base.Call("type", "placement/*,declarator,arguments/*", constructs=True),
        "condition_clause dependent_type": base.Through(),
        "raw_string_literal": base.Constant(TEXT),
        "type_parameter_declaration variadic_type_parameter_declaration": base.TypeParameter("0"),
        "optional_type_parameter_declaration": base.TypeParameter(bounds="default_type"),
        "parameter_pack_expansion": base.Spread(),
    }
    spaces = C.spaces._replace(callees=VALUES | TYPES)
    skimmed = re.compile(rb"(struct )\Z")  # a call's arguments choose its overload

    # Names

    def on_qualified_identifier(self, node: Node) -> Expr:
        qualifiers, name = _split(node)
        return self._in(self._qualifier(qualifiers), name) if qualifiers else self.visit(name)

    def on_nested_namespace_specifier(self, node: Node) -> Expr:
        return self._qualifier(_namespaces(node))

    def on_namespace_identifier(self, node: Node) -> Expr:
        return Imported(STANDARD) if self.text(node) == STANDARD else self.named(node, TYPES)

    def _qualifier(self, qualifiers: list[Node | None]) -> Expr:
        first, *rest = qualifiers
        outer = self.used(first, "member") if first else Imported(GLOBAL)
        for name in rest:
            outer = self._in(outer, name)
            self.last_ref.use = "member"
        return outer

    def _in(self, outer: Expr, node: Node | None) -> Expr:
        """Records the use of a member, which may have template arguments."""
        if node and node.type == "dependent_name":
            node = find(node, "0")
        if node is None:
            return None
        arguments, name = self.types(node, "arguments/*"), find(node, "name") or node
        is_type = name.type in ("type_identifier", "namespace_identifier")
        member = self.selected(outer, name, TYPES if is_type else VALUES)
        return self.standing_for_name(Apply(member, arguments)) if arguments else member

    def on_field_expression(self, node: Node) -> Expr:
        receiver, name = self.used(find(node, "argument"), "member"), find(node, "field")
        if name and name.type == "qualified_identifier":
            return self.visit(name)
        if self.text_at(node, "operator") == "->" and not isinstance(receiver, This | None):
            receiver = Operation(receiver, ARROW, optional=True)
        return self._in(receiver, name)

    def on_pointer_expression(self, node: Node) -> Expr:
        value = self.field(node, "argument")
        is_through = self.text_at(node, "operator") == "*" and not isinstance(value, This | None)
        return Operation(plain(value), STAR, optional=True) if is_through else value

    def on_subscript_expression(self, node: Node) -> Expr:
        return Operation(super().on_subscript_expression(node), SUBSCRIPT, optional=True)

    def on_call_expression(self, node: Node) -> Expr:
        if self.text_at(node, "function/name") not in _CASTS:
            return self.read(node)
        self.field(node, "arguments")
        return Typed(self.at(node, "function/arguments/*"))

    def on_decltype(self, node: Node) -> Expr:
        return TypeOf(self.last(node))

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        """An overloaded `<<` or `/` may give anything."""
        return left if operator in "+-" else None

    # Namespaces

    def on_namespace_definition(self, node: Node) -> None:
        outer, name = (self.scope, self.hidden), find(node, "name")
        self.hidden = self.hidden if name else facts.PRIVATE
        for word in _namespaces(name) if name and not find(node, ".inline") else ():
            number = self.add(self.text(word), "module", word or node, node, facts.LISTED)
            self.scopes.append(Scope("module", self.scope, number, namespace=self._full(number)))
            self.scope = len(self.scopes) - 1
        self.at(node, "body/*")
        self.scope, self.hidden = outer

    def _full(self, number: int) -> str:
        """The dotted name of a declaration."""
        names = []
        while number >= 0:
            names.append(self.decls[number].name)
            number = self.scopes[self.decls[number].scope].owner
        return ".".join(reversed(names))

    def on_using_declaration(self, node: Node) -> None:
        if (written := find(node, "-1")) is None:
            return
        qualifiers, name = _split(written)
        if find(node, ".namespace"):
            is_standard = (
                self.text(written).startswith(STANDARD + GLOBAL) or self.text(name) == STANDARD
            )
            if not is_standard:
                self.scopes[self.scope].stars += (self.used_as(written, "read", TYPES),)
        elif name and qualifiers and self.text(qualifiers[-1]) != self.text(name):
            value = Member(self._qualifier(qualifiers), self.text(name))
            self.refer(
                value.name, name, Member(value.receiver, value.name, VALUES | TYPES), "imported"
            )
            self.alias(value.name, name, value, self.scope, VALUES | TYPES)

    def on_namespace_alias_definition(self, node: Node) -> None:
        if name := find(node, "name"):
            self.alias(self.text(name), name, self.at(node, "-1"), self.scope, TYPES)

    @contextmanager
    def _out_of_line(self, qualifiers: list[Node | None], whole: Node) -> Iterator[None]:
        """Enters the class or namespace that a declared name is qualified with."""
        outer = self.scope, self.owner
        if words := [find(word, "name") or word for word in qualifiers if word]:
            owner = self._qualifier(qualifiers)
            number = self.add(".".join(map(self.text, words)), "extension", words[-1], whole)
            decl = self.decls[number]
            decl.value = owner.base if isinstance(owner, Apply) else owner
            decl.body = self.scope = self.new_scope("class", number)
            self.scopes[self.scope].namespace, self.owner = self._full(number), number
        yield
        if words:
            self.scope, self.owner = outer

    # Declarations

    def on_template_declaration(self, node: Node) -> None:
        """What it declares stays in the current scope, and is then made to see its parameters."""
        outer, count = self.scope, len(self.decls)
        self.scope = own = self.new_scope("block")
        declared = (self.visit(part) for part in find_all(node, "parameters/*"))
        self.generics_ahead = tuple(found for found in declared if isinstance(found, Declared))
        self.scope = outer
        self.at(node, "1:")
        for scope in self.scopes[own + 1 :]:
            if scope.parent == outer:
                scope.parent = own
        for decl in self.decls[count:]:
            if decl.scope == outer:
                decl.first_line = min(decl.first_line, node.start_point[0] + 1)
                for expr in (decl.type, decl.value, *decl.bases):
                    _move(expr, outer, own)
        self.generics_ahead = ()

    def on_parameter_declaration(self, node: Node) -> Expr:
        """Of a `catch`, or a template's that is a value."""
        held, found = self.field(node, "type"), self.unwrap(find(node, "declarator"))
        self.field(node, "default_value")
        if found.name is None:
            return None
        self.declare(found.name, "parameter", node, VALUES | TYPES).type = held
        return Declared(len(self.decls) - 1)

    on_optional_parameter_declaration = on_parameter_declaration

    def on_catch_clause(self, node: Node) -> None:
        with self.inside(self.new_scope("block")):
            self.each(node)

    def on_alias_declaration(self, node: Node) -> None:
        if name := find(node, "name"):
            decl = self.declare(name, "type", node, self.type_flags())
            decl.type_parameters, decl.value = self.generics_ahead, self.at(node, "1:")

    on_concept_definition = on_alias_declaration

    def on_friend_declaration(self, node: Node) -> None:
        """A friend that is defined here belongs to the namespace."""
        for part in parts(node):
            if part.type == "function_definition":
                scope = self.scope
                while self.scopes[scope].kind != "module":
                    scope = self.scopes[scope].parent
                with self.inside(scope):
                    self.visit(part)
            else:
                self.at(
                    part, "type,declarator/parameters/*/type" if part.type == "declaration" else "."
                )

    def alone(self, written: Node) -> None:
        """A class's `struct Part;` stands for the `struct Whole::Part {…}` of some other file."""
        name = find(written, "name")
        if name and self.class_name() and not find(written, "body"):
            whole = Imported(GLOBAL + self._full(self.owner))
            self.alias(
                self.text(name), name, Member(whole, self.text(name), TYPES), self.scope, TYPES
            )
        else:
            super().alone(written)

    def record(self, node: Node, name: Node | None, whole: Node) -> Expr:
        qualifiers, name = _split(name)
        with self._out_of_line(qualifiers, whole):
            if name and name.type == "template_type":  # a specialization is not what the name means
                self.types(name, "arguments/*")
                made = super().record(node, find(name, "name"), whole)
                if isinstance(made, Declared):
                    self.decls[made.decl].flags &= ~TYPES
                return made
            return super().record(node, name, whole)

    def unwrap(self, node: Node | None) -> Declarator:
        found = super().unwrap(node)
        if (name := _split(found.name)[1]) and name.type == "operator_cast":
            return found._replace(function=super().unwrap(find(name, "declarator")).function)
        return found

    def spelled(self, name: Node) -> str:
        if name.type == "operator_cast":
            return "operator"
        return _LOOSE_SPACE.sub("", self.text(find(name, "name") or name))

    def function(self, node: Node, found: Declarator, result: Expr) -> None:
        qualifiers, name = _split(found.name)
        with self._out_of_line(qualifiers, node):
            super().function(node, found._replace(name=name or found.name), result)

    def before_body(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        decl.type = self.at(node, ".trailing_return_type/*") or decl.type

    def defined_by_macro(self, node: Node, macro: Node, body: Node | None) -> None:
        """`TEST_F(Fixture, Name) { … }` sees the members of its fixture."""
        words = self.words_after(macro, node) if "TEST" in self.text(macro) else []
        with self._out_of_line([*words[:1]] if len(words) == 2 else [], node):
            super().defined_by_macro(node, macro, body)

    def on_field_initializer(self, node: Node) -> None:
        """`size_(0)` assigns a field, and `Base(0)` calls a constructor."""
        if name := find(node, "0/name|0"):
            word, outer = self.text(name), self.scopes[self.scope].parent
            meant = Name(word, outer, 0, VALUES | TYPES)
            self.refer(word, name, meant, "assigned")
            self._construct(meant, node, find_all(node, "-1/*"), is_use=word[:1].isupper())

    def _construct(self, made: Expr, node: Node, arguments: list[Node], *, is_use: bool) -> None:
        """Records a call of a constructor. `is_use` says that the last name was its class."""
        number, call = self.new_call(node)
        call.callee, call.constructs = made.base if isinstance(made, Apply) else made, True
        if is_use:
            self.mark_called(number)
        if arguments and arguments[0].type.endswith("declaration"):  # `Lock held(mutex);`
            call.arguments = tuple(self._misread(argument) for argument in arguments)
        else:
            base.pass_arguments(self, number, arguments)

    def _misread(self, argument: Node) -> Expr:
        """An argument that the grammar took for a parameter."""
        value = self.field(argument, "type")
        if isinstance(value, Name | Member):
            value.space = VALUES | TYPES
        if (rest := find(argument, "declarator")) is None:
            return value
        if rest.type == "abstract_function_declarator":
            self._construct(value, argument, find_all(rest, "parameters/*"), is_use=True)
        else:
            self.visit(rest)
        return None

    def variable(self, node: Node, found: Declarator, held: Expr) -> None:
        given = find(found.function, "parameters") if found.function else found.value
        if found.name and found.name.type == "structured_binding_declarator":
            self._unpack(found.name, self.visit(given), node)
            return
        if given and given.type in ("parameter_list", "argument_list"):
            named = held.base if isinstance(held, Apply) else held
            is_use = self.last_ref.expr is named and not found.flags
            self._construct(held, node, parts(given), is_use=is_use)
            found = found._replace(function=None, value=None)
        qualifiers, name = _split(found.name)
        with self._out_of_line(qualifiers, node):
            super().variable(node, found._replace(name=name and (find(name, "name") or name)), held)

    def _unpack(self, pattern: Node, value: Expr, whole: Node) -> None:
        for position, name in enumerate(parts(pattern)):
            self.local(name, whole).value = value and Item(value, position, ())

    def on_for_range_loop(self, node: Node) -> None:
        with self.inside(self.new_scope("block")):
            self.field(node, "initializer")
            held, items = self.field(node, "type"), self.field(node, "right")
            element = Operation(Operation(items, "begin", optional=True), STAR, optional=True)
            name = self.unwrap(find(node, "declarator")).name
            if name and name.child_count:
                self._unpack(name, element, name)
            elif name:
                decl = self.local(name, name)
                decl.type, decl.value = held, element
            self.field(node, "body")

    def on_lambda_expression(self, node: Node) -> Expr:
        number = self.add("", "function", node, node)
        with self.function_body(number):
            for capture in find_all(node, "captures/*"):
                value = self.at(capture, "right|.")
                if name := find(capture, "left"):
                    self.local(name, capture).value = value
            if declarator := find(node, "declarator"):
                self.decls[number].parameters = self.parameters(declarator)
                self.before_body(number, declarator)
            self.function_statements(number, find(node, "body"))
        return Declared(number)


def _split(node: Node | None) -> tuple[list[Node | None], Node | None]:
    """The qualifiers of a name, and the name. A leading `::` is None."""
    qualifiers = []
    while node and node.type == "qualified_identifier":
        if not any(child.is_missing for child in node.children):
            qualifiers.append(node.child_by_field_name("scope"))
        node = node.children_by_field_name("name")[-1]
    return qualifiers, node


def _namespaces(node: Node) -> list[Node | None]:
    return [word for part in parts(node) for word in _namespaces(part)] or [node]


def _move(expr: Expr, outer: int, own: int) -> None:
    """Makes the names of a type that were read in one scope be looked up from another."""
    match expr:
        case Name() if expr.scope == outer:
            expr.scope = own
        case Member(inner) | TypeOf(inner):
            _move(inner, outer, own)
        case Apply(inner, arguments):
            for part in (inner, *arguments):
                _move(part, outer, own)
