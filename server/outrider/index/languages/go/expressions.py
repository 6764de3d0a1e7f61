"""Go's expressions. A pointer is taken for what it points to."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import Apply, Declared, Expr, Member, Name, Operation, Result, Text, Typed
from outrider.index.languages import base
from outrider.index.languages.builder import operator_of, parts, plain
from outrider.index.languages.go import ELEMENT, KEY
from outrider.index.languages.go.types import Types

_CONTAINERS = ("slice_type", "array_type", "implicit_length_array_type", "map_type")


class Expressions(Types):
    rows = {
        "identifier": base.Identifier(),
        "selector_expression": base.Access("operand", "field"),
        "parenthesized_expression": base.Through(),
        "type_instantiation_expression slice_expression": base.Through("1:,0"),
        "inc_statement dec_statement": base.Assign("0", "", ""),
        "variadic_argument": base.Spread(),
        "type_conversion_expression": base.Cast("operand"),
        "return_statement": base.Return("*/*"),
        "package_clause": base.Constant(),
        "binary_expression": base.Binary(),
        "interpreted_string_literal": base.String(),
        "raw_string_literal": base.String(raw=True),
        "int_literal true false": base.Word(),
    }

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        """Both sides have one type, unless one is a literal. One operand keeps long sums flat."""
        return left if operator in ("<<", ">>") else left or right

    def on_call_expression(self, node: Node) -> Expr:
        arguments = parts(node.child_by_field_name("arguments"))
        return self._call(node, node.child_by_field_name("function"), arguments)

    def on_type_conversion_expression(self, node: Node) -> Expr:
        written, operand = node.child_by_field_name("type"), node.child_by_field_name("operand")
        if written and operand and written.type == "generic_type":  # may be a generic function
            return self._call(written, written.child_by_field_name("type"), [operand])
        return self.read(node)

    def on_type_assertion_expression(self, node: Node) -> Expr:
        """A field's value is kept beside its type, so that the wiring can follow it."""
        value, cast = self.field(node, "operand"), Typed(self.field(node, "type"))
        return base.items(cast, (value,), [facts.SPREAD]) if isinstance(value, Member) else cast

    def on_index_expression(self, node: Node) -> Expr:
        value, index = self.field(node, "operand"), self.field(node, "index")
        if isinstance(index, Text) and index.form == "string":
            self.note(value, facts.SUBSCRIPT, index, node)
        return Apply(plain(value), (plain(index),))

    def on_unary_expression(self, node: Node) -> Expr:
        operand = self.field(node, "operand")
        receives = operator_of(node) == "<-"
        return Operation(operand, KEY) if receives else operand

    def on_func_literal(self, node: Node) -> Expr:
        number = self.add("", "function", node, node)
        with self.signature(number, node):
            self.field(node, "body")
        return Declared(number)

    def on_composite_literal(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        return self._elements(node.child_by_field_name("body"), Typed(self.visit(written)), written)

    def _elements(self, body: Node | None, value: Expr, written: Node | None) -> Expr:
        """A bare key names a field, unless the literal's type is written as a container."""
        inner = None
        is_container = written is not None and written.type in _CONTAINERS
        if written and is_container:
            inner = written.child_by_field_name("element") or written.child_by_field_name("value")
        keys: list[str | Expr] = []
        values: list[Expr] = []
        for element in parts(body):
            *before, item = base.find_all(
                element, "*/*" if element.type == "keyed_element" else "*"
            ) or [element]
            key = before[0] if before else None
            if key and key.type == "identifier" and not is_container:
                keys.append(name := self.text(key))
                self.refer(name, key, Member(value, name), "assigned")
            else:
                keys.append(base.as_key(self._element(key, value, KEY, None)) if key else "")
            values.append(self._element(item, value, ELEMENT, inner))
        return base.items(value, values, keys)

    def _element(self, node: Node, whole: Expr, method: str, written: Node | None) -> Expr:
        """A key or an item, whose own type may be left out."""
        if node.type == "literal_value":
            return self._elements(node, Operation(whole, method), written)
        return self.visit(node)

    def _call(self, node: Node, callee: Node | None, arguments: list[Node]) -> Expr:
        number, call = self.new_call(node)
        call.type_arguments = self.types(node, "type_arguments/*")
        if callee and callee.type == "index_expression":  # `F[T](a, b)` reads as a subscript
            call.type_arguments = (self.field(callee, "index"),)
            callee = callee.child_by_field_name("operand")
        call.callee = self.used(callee, "called", number)
        base.pass_arguments(self, number, arguments)
        if not call.arguments:
            return Result(number)
        call.spread |= len(arguments) == 1 and arguments[0].type == "call_expression"
        match call.callee:
            case Name("new" | "make"):
                return Typed(call.arguments[0])
            case Name("append"):
                spread = call.rest.values if call.rest else ()
                keys = facts.SPREAD, *[""] * len(call.arguments[1:]), *[facts.SPREAD] * len(spread)
                return base.items(plain(call.arguments[0]), (*call.arguments, *spread), keys)
        return Result(number)
