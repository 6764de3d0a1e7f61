"""Go's expressions. A pointer is taken for what it points to."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import Apply, Declared, Expr, Member, Name, Operation, Result, Typed
from outrider.index.languages.builder import Builder, operator_of, parts
from outrider.index.languages.go import ELEMENT, KEY
from outrider.index.languages.go.types import Types

_CONTAINERS = ("slice_type", "array_type", "implicit_length_array_type", "map_type")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class Expressions(Types):
    on_identifier = Builder.name
    on_parenthesized_expression = on_variadic_argument = on_literal_element = Builder.last

    def on_selector_expression(self, node: Node) -> Expr:
        operand, field = node.child_by_field_name("operand"), node.child_by_field_name("field")
        return self.member(node, self.used(operand, "member"), field)

    def on_call_expression(self, node: Node) -> Expr:
        arguments = parts(node.child_by_field_name("arguments"))
        return self._call(node, node.child_by_field_name("function"), arguments)

    def on_type_conversion_expression(self, node: Node) -> Expr:
        written, operand = node.child_by_field_name("type"), node.child_by_field_name("operand")
        if written and operand and written.type == "generic_type":  # may be a generic function
            return self._call(written, written.child_by_field_name("type"), [operand])
        return self.on_type_assertion_expression(node)

    def on_type_assertion_expression(self, node: Node) -> Expr:
        self.field(node, "operand")
        return Typed(self.field(node, "type"))

    def on_type_instantiation_expression(self, node: Node) -> Expr:
        """Has the value of its first part."""
        values = self.each(node)
        return values[0] if values else None

    on_slice_expression = on_type_instantiation_expression

    def on_index_expression(self, node: Node) -> Expr:
        return Apply(self.field(node, "operand"), (self.field(node, "index"),))

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.field(node, "operand")
        receives = operator_of(node) == "<-"
        return Operation(operand, KEY) if receives else operand

    def on_binary_expression(self, node: Node) -> Expr:
        """Both sides have one type, unless one is a literal. One operand keeps long sums flat."""
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = operator_of(node)
        if operator in _COMPARISONS:
            return None
        return left if operator in ("<<", ">>") else left or right

    def on_func_literal(self, node: Node) -> Expr:
        number = self.add("", "function", node, node)
        with self.signature(number, node):
            self.field(node, "body")
        return Declared(number)

    def on_composite_literal(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        value = Typed(self.visit(written))
        self._elements(node.child_by_field_name("body"), value, written)
        return value

    def _elements(self, body: Node | None, value: Expr, written: Node | None) -> None:
        """A bare key names a field, unless the literal's type is written as a container."""
        inner = None
        is_container = written is not None and written.type in _CONTAINERS
        if written and is_container:
            inner = written.child_by_field_name("element") or written.child_by_field_name("value")
        for element in parts(body):
            *keys, item = parts(element) if element.type == "keyed_element" else [element]
            for key in parts(keys[0]) if keys else ():
                if key.type == "identifier" and not is_container:
                    self.refer(self.text(key), key, Member(value, self.text(key)), "assigned")
                elif key.type == "literal_value":
                    self._elements(key, Operation(value, KEY), None)
                else:
                    self.visit(key)
            for part in parts(item):
                if part.type == "literal_value":
                    self._elements(part, Operation(value, ELEMENT), inner)
                else:
                    self.visit(part)

    def _call(self, node: Node, callee: Node | None, arguments: list[Node]) -> Expr:
        number, call = self.new_call(node)
        call.type_arguments = self.type_arguments(node)
        if callee and callee.type == "index_expression":  # `F[T](a, b)` reads as a subscript
            call.type_arguments = (self.field(callee, "index"),)
            callee = callee.child_by_field_name("operand")
        call.callee = self.used(callee, "called", number)
        call.arguments = tuple(self.used(argument, "passed") for argument in arguments)
        if not arguments:
            return Result(number)
        last = arguments[-1].type
        call.spread = last == "variadic_argument" or (
            last == "call_expression" and len(arguments) == 1
        )
        match call.callee:
            case Name("new" | "make"):
                return Typed(call.arguments[0])
            case Name("append"):
                return call.arguments[0]
        return Result(number)
