"""Java's expressions."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import (
    LISTED,
    METHODS,
    TYPES,
    VALUES,
    Apply,
    Builtin,
    CallSite,
    Declared,
    Expected,
    Expr,
    Member,
    Name,
    Operation,
    ParameterOf,
    Result,
    Super,
    This,
    Typed,
)
from outrider.index.languages.builder import (
    BOOLEAN_OPERATORS,
    NULL,
    always,
    built_in,
    known,
    operator_of,
    parts,
)
from outrider.index.languages.java import GET
from outrider.index.languages.java.statements import Statements
from outrider.index.languages.java.types import array_of

_BOOLEAN, _STRING = Builtin("$boolean"), Builtin("String")


class Expressions(Statements):
    on_update_expression = on_unary_expression = Statements.last

    def on_identifier(self, node: Node) -> Expr:
        return self.named(node, VALUES)

    def on_this(self, node: Node) -> Expr:
        return This(self.owner) if self.owner >= 0 else None

    def on_super(self, node: Node) -> Expr:
        return Super(self.owner) if self.owner >= 0 else None

    def on_field_access(self, node: Node, space: int = VALUES) -> Expr:
        place = node.child_by_field_name("field")
        receiver = self._receiver(node.child_by_field_name("object"))
        if place and place.type == "this":
            return Typed(receiver)
        return self.selected(receiver, place, space)

    def _receiver(self, node: Node | None) -> Expr:
        """Before a dot, a name may also be that of a type or a package."""
        if node is None or node.type not in ("identifier", "field_access"):
            return self.visit(node)
        if node.type == "identifier":
            found = self.named(node, VALUES | TYPES)
        else:
            found = self.on_field_access(node, VALUES | TYPES)
        self.last_ref.use = "member"
        return found

    def on_method_invocation(self, node: Node) -> Expr:
        field = node.child_by_field_name
        number, call = self.new_call(node)
        name, target = field("name") or node, field("object")
        if target:
            receiver = self._receiver(target)
            if any(child.type == "super" for child in node.children[1:]):  # `Interface.super.f()`
                receiver = Typed(receiver)
            call.callee = self.selected(receiver, name, METHODS)
        else:
            call.callee = self.named(name, METHODS)
        self.mark_called(number)
        call.type_arguments = self.each(field("type_arguments"))
        self._arguments(node, number, call)
        return Result(number)

    def on_method_reference(self, node: Node) -> Expr:
        receiver = self._receiver(node.named_children[0])
        if node.children[-1].type == "new":
            return receiver
        return self.selected(receiver, node.children[-1], METHODS)

    def on_object_creation_expression(self, node: Node) -> Expr:
        number, call = self.new_call(node)
        name, outer = node.child_by_field_name("type"), None
        if node.children[0].type != "new":
            outer = self.visit(node.children[0])
        if name and name.type == "generic_type":
            call.type_arguments = self.each(name.named_children[-1])
            name = name.named_children[0]
        call.callee = self.selected(outer, name, TYPES) if outer else self.visit(name)
        call.constructs = True
        if call.callee:
            self.mark_called(number)
        self._arguments(node, number, call)
        if node.children[-1].type == "class_body":
            return self.anonymous_class(node.children[-1], Apply(call.callee, call.type_arguments))
        return Result(number)

    def on_explicit_constructor_invocation(self, node: Node) -> Expr:
        """`this(…)` and `super(…)` are filed under the name of the class that they construct."""
        number, call = self.new_call(node)
        place = node.child_by_field_name("constructor")
        self.field(node, "object")
        if place and self.owner >= 0:
            owner = self.decls[self.owner]
            name, callee = owner.name, Declared(self.owner)
            base = next(iter(owner.bases), None) if place.type == "super" else callee
            call.callee, call.constructs = base.base if isinstance(base, Apply) else base, True
            name = call.callee.name if isinstance(call.callee, Name | Member) else name
            self.refer(name, place, call.callee, "called").call = number
        self._arguments(node, number, call)
        return None

    def on_enum_constant(self, node: Node) -> Expr:
        name, enum = node.child_by_field_name("name") or node, Declared(max(self.owner, 0))
        self.declare(name, "field", node, LISTED | VALUES).type = enum
        number, call = self.new_call(node)
        call.callee, call.constructs = enum, True
        if arguments := node.child_by_field_name("arguments"):
            owner = self.decls[enum.decl].name
            self.refer(owner, arguments.children[0], enum, "called").call = number
        self._arguments(node, number, call)
        if body := node.child_by_field_name("body"):
            self.anonymous_class(body, enum)
        return None

    def _arguments(self, node: Node, number: int, call: CallSite) -> None:
        values = []
        for position, argument in enumerate(parts(node.child_by_field_name("arguments"))):
            if argument.type == "lambda_expression":
                self.expected[argument.id] = Expected(number, position)
            values.append(self.used(argument, "passed"))
        call.arguments = tuple(values)

    def on_lambda_expression(self, node: Node) -> Expr:
        expected, outer = self.expected.pop(node.id, None), self.result
        number = self.add("", "function", node, node)
        decl, names = self.decls[number], node.child_by_field_name("parameters")
        with self.function_body(number):
            if names and names.type == "identifier":
                decl.parameters = (len(self.decls),)
                self.declare(names, "parameter", names, VALUES)
            else:
                decl.parameters = self.parameters(names)
            for position, parameter in enumerate(decl.parameters):
                self.decls[parameter].value = ParameterOf(expected, position)
            self.result = Operation(expected)
            if result := self.given(node.child_by_field_name("body"), self.result):
                self.returns.append(result)
        self.result = outer
        return Declared(number)

    def on_assignment_expression(self, node: Node) -> Expr:
        target = self.used(node.child_by_field_name("left"), "assigned")
        self.given(node.child_by_field_name("right"), target)
        return target

    def on_cast_expression(self, node: Node) -> Expr:
        types = [self.visit(child) for child in node.children_by_field_name("type")]
        value = Typed(self.intersection(node, types))
        self.given(node.child_by_field_name("value"), value)
        return value

    def on_ternary_expression(self, node: Node) -> Expr:
        return known(value for _, value in self.branches(node))

    def on_instanceof_expression(self, node: Node) -> Expr:
        self.test(node)
        return _BOOLEAN

    def on_binary_expression(self, node: Node) -> Expr:
        """The prelude's overloads of `$Operators.apply` say how numbers are promoted."""
        if operator_of(node) in ("&&", "||"):
            self.test(node)
            return _BOOLEAN
        operands = self.field(node, "left"), self.field(node, "right")
        if operator_of(node) in BOOLEAN_OPERATORS:
            return _BOOLEAN
        if _STRING in operands:
            return _STRING
        number, call = self.new_call(node)
        call.callee, call.arguments = Member(built_in("$Operators"), "apply", METHODS), operands
        return Result(number)

    def on_array_access(self, node: Node) -> Expr:
        self.field(node, "index")
        return Operation(self.field(node, "array"), GET)

    def on_array_creation_expression(self, node: Node) -> Expr:
        dimensions = node.children_by_field_name("dimensions")
        for child in dimensions:
            self.visit(child)
        self.field(node, "value")
        depth = sum(self.text(n).count("[") if n.type == "dimensions" else 1 for n in dimensions)
        return Typed(array_of(self.field(node, "type"), depth))

    def on_class_literal(self, node: Node) -> Expr:
        return Builtin("Class", (Typed(self.last(node)),))

    on_string_literal = always(_STRING)
    on_true = on_false = always(_BOOLEAN)
    on_character_literal = always(Builtin("$char"))
    on_null_literal = always(NULL)

    def on_decimal_integer_literal(self, node: Node) -> Expr:
        return Builtin("$long" if self.text(node).endswith(("l", "L")) else "$int")

    on_hex_integer_literal = on_octal_integer_literal = on_decimal_integer_literal
    on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> Expr:
        return Builtin("$float" if self.text(node).endswith(("f", "F")) else "$double")
