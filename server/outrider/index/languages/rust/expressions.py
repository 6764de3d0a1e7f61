"""Rust's statements and expressions."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    FIELDS,
    METHODS,
    VALUES,
    Builtin,
    Declared,
    Expr,
    Item,
    Member,
    Operation,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.builder import known, parts, plain
from outrider.index.languages.rust.items import Items
from outrider.index.languages.rust.patterns import element

_BYTES = base.String(Builtin("slice", (Builtin("u8"),)))


class Expressions(Items):
    rows = {
        "parenthesized_expression unsafe_block else_clause async_block": base.Through(),
        "reference_expression unary_expression": base.Through(),
        "generic_function": base.Through("type_arguments,function"),
        "assignment_expression compound_assignment_expr": base.Assign(),
        "binary_expression": base.Binary(Builtin("bool")),
        "string_literal raw_string_literal": base.String(Builtin("str")),
        "boolean_literal": base.Word(Builtin("bool")),
        "integer_literal float_literal": base.Word(Builtin("")),
        "unit_expression": base.Constant(Builtin("unit")),
        "try_expression": base.Index("-1", "", "unwrap"),
        # An `async fn` is taken to return its output, so that only a `Future` is unwrapped.
        "await_expression": base.Index("-1", "", "output", optional=True),
        "while_expression": base.Block(),
        "self": base.Identifier(),
        "return_expression": base.Return(),
    }
    spaces = base.Spaces(types=facts.TYPES, values=VALUES)
    expecting = ("closure_expression",)

    def on_block(self, node: Node) -> Expr:
        """Items are visible throughout their block, and see none of its variables."""
        value = None
        with self.inside(start := self.new_scope("block")):
            for child in parts(node):
                if child.type.endswith("_item") or child.type == "use_declaration":
                    with self.inside(start):
                        self.visit(child)
                else:
                    value = self.visit(child)
        return value

    def on_expression_statement(self, node: Node) -> Expr:
        value = self.last(node)
        return None if node.children[-1].type == ";" else value

    def on_let_declaration(self, node: Node) -> Expr:
        value = self.field(node, "value")
        self.field(node, "alternative")
        if annotation := node.child_by_field_name("type"):
            self.placeholder = self._collected(value)
            value, self.placeholder = Typed(self.visit(annotation)), None
        self.shadow(node.child_by_field_name("pattern"), value)
        return None

    on_let_condition = on_let_declaration

    def on_if_expression(self, node: Node) -> Expr:
        with self.inside(self.scope):
            self.field(node, "condition")
            value = self.field(node, "consequence")
        return known([value, self.field(node, "alternative")])

    def on_for_expression(self, node: Node) -> Expr:
        with self.inside(self.scope):
            self.shadow(node.child_by_field_name("pattern"), element(self.field(node, "value")))
            self.field(node, "body")
        return None

    def on_match_expression(self, node: Node) -> Expr:
        subject, results = self.field(node, "value"), []
        for arm in parts(node.child_by_field_name("body")):
            with self.inside(self.scope):
                if (head := arm.child_by_field_name("pattern")) and head.children:
                    self.shadow(head.children[0], subject)
                    self.field(head, "condition")
                results.append(self.field(arm, "value"))
        return known(results)

    def on_field_expression(self, node: Node, space: int = FIELDS) -> Expr:
        receiver = self.used(node.child_by_field_name("value"), "member")
        place = node.child_by_field_name("field")
        member = self.selected(receiver, place, space)
        if self.text(place).isdecimal():
            return known([member, Item(receiver, int(self.text(place)), ())])
        return member

    def on_call_expression(self, node: Node) -> Expr:
        number, call = self.new_call(node)
        callee, given = node.child_by_field_name("function"), None
        if callee and callee.type == "generic_function":
            given = callee.child_by_field_name("type_arguments")
            callee = callee.child_by_field_name("function")
        if callee and callee.type == "field_expression":
            call.callee = self.on_field_expression(callee, METHODS)
        else:
            call.callee = self.visit(callee)
        if call.callee and call.callee is self.last_ref.expr:
            self.mark_called(number)
        if given:
            self.placeholder = self._collected(Result(number))
            call.type_arguments, self.placeholder = self.type_arguments(given), None
        arguments = parts(node.child_by_field_name("arguments"))
        base.pass_arguments(self, number, (a for a in arguments if a.type != "attribute_item"))
        return Result(number)

    def _collected(self, value: Expr) -> Expr:
        """The type that `_` stands for in the `Vec<_>` that an iterator is collected into."""
        match self.calls[value.call].callee if isinstance(value, Result) else None:
            case Member(iterator, "collect"):
                return TypeOf(element(iterator))
        return None

    def on_closure_expression(self, node: Node) -> Expr:
        expected = self.wanted(node)
        number = self.add("", "function", node, node)
        decl = self.decls[number]
        with self.function_body(number):
            decl.parameters = self.parameters(node.child_by_field_name("parameters"), expected)
            decl.type = self.field(node, "return_type")
            self.returns.append(self.field(node, "body"))
        return Declared(number)

    def on_struct_expression(self, node: Node) -> Expr:
        made = self.struct_type(node.child_by_field_name("name"))
        keys, values = [], []
        for entry in base.find_all(node, "body/*"):
            is_short = entry.type == "shorthand_field_initializer"
            place = base.find(entry, "-1" if is_short else "field")
            keys.append(self.text(place) or facts.SPREAD)
            values.append(self.at(entry, "value|*"))
            if self.selected(made, place, FIELDS):
                self.last_ref.use = "assigned"
        return base.items(made, values, keys)

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        """Arithmetic is taken to give the type of its left side."""
        return left

    def on_index_expression(self, node: Node) -> Expr:
        children = parts(node)
        values = [self.visit(child) for child in children]
        return (
            values[0] if children[-1].type == "range_expression" else Operation(values[0], "index")
        )

    def on_range_expression(self, node: Node) -> Expr:
        return Builtin("Iterator", (known(self.each(node)),))

    def on_tuple_expression(self, node: Node) -> Expr:
        values = self.each(node)
        return base.items(Builtin("tuple", tuple(map(plain, values))), values)

    def on_array_expression(self, node: Node) -> Expr:
        values = self.each(node)
        return base.items(Builtin("slice", (plain(values[0]) if values else None,)), values)

    def on_string_literal(self, node: Node) -> Expr:
        return (
            _BYTES.read(self, node) if self.source[node.start_byte] == ord("b") else self.read(node)
        )

    on_raw_string_literal = on_string_literal

    def on_char_literal(self, node: Node) -> Expr:
        return Builtin("u8" if self.text(node).startswith("b") else "char")
