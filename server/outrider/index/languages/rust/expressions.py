"""Rust's statements and expressions."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import (
    FIELDS,
    METHODS,
    VALUES,
    Builtin,
    Declared,
    Expected,
    Expr,
    Item,
    Member,
    Operation,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.languages.builder import BOOLEAN_OPERATORS, always, known, operator_of, parts
from outrider.index.languages.rust.items import Items
from outrider.index.languages.rust.patterns import element


class Expressions(Items):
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

    on_parenthesized_expression = on_unsafe_block = on_else_clause = Items.last
    on_reference_expression = on_unary_expression = on_async_block = Items.last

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

    def on_while_expression(self, node: Node) -> Expr:
        with self.inside(self.scope):
            self.last(node)
        return None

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

    def on_self(self, node: Node) -> Expr:
        return self.named(node, VALUES)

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
        call.arguments = tuple(
            self._closure(argument, Expected(number, position))
            if argument.type == "closure_expression"
            else self.used(argument, "passed")
            for position, argument in enumerate(a for a in arguments if a.type != "attribute_item")
        )
        return Result(number)

    def on_generic_function(self, node: Node) -> Expr:
        self.field(node, "type_arguments")
        return self.field(node, "function")

    def _collected(self, value: Expr) -> Expr:
        """The type that `_` stands for in the `Vec<_>` that an iterator is collected into."""
        match self.calls[value.call].callee if isinstance(value, Result) else None:
            case Member(iterator, "collect"):
                return TypeOf(element(iterator))
        return None

    def on_closure_expression(self, node: Node) -> Expr:
        return self._closure(node, None)

    def _closure(self, node: Node, expected: Expr) -> Expr:
        number = self.add("", "function", node, node)
        decl = self.decls[number]
        with self.function_body(number):
            decl.parameters = self.parameters(node.child_by_field_name("parameters"), expected)
            decl.type = self.field(node, "return_type")
            self.returns.append(self.field(node, "body"))
        return Declared(number)

    def on_struct_expression(self, node: Node) -> Expr:
        made = self.struct_type(node.child_by_field_name("name"))
        for entry in parts(node.child_by_field_name("body")):
            if entry.type == "field_initializer":
                self.selected(made, entry.child_by_field_name("field"), FIELDS)
                self.last_ref.use = "assigned"
                self.field(entry, "value")
            else:
                self.visit(entry)
                if entry.type == "shorthand_field_initializer":
                    self.selected(made, entry.named_children[-1], FIELDS)
                    self.last_ref.use = "assigned"
        return made

    def on_assignment_expression(self, node: Node) -> Expr:
        self.used(node.child_by_field_name("left"), "assigned")
        self.field(node, "right")
        return None

    on_compound_assignment_expr = on_assignment_expression

    def on_binary_expression(self, node: Node) -> Expr:
        """Arithmetic is taken to give the type of its left side."""
        left, _ = self.field(node, "left"), self.field(node, "right")
        return Builtin("bool") if operator_of(node) in BOOLEAN_OPERATORS else left

    def on_try_expression(self, node: Node) -> Expr:
        return Operation(self.last(node), "unwrap")

    def on_await_expression(self, node: Node) -> Expr:
        """An `async fn` is taken to return its output, so that only a `Future` is unwrapped."""
        return Operation(self.last(node), "output", optional=True)

    def on_index_expression(self, node: Node) -> Expr:
        children = parts(node)
        values = [self.visit(child) for child in children]
        return (
            values[0] if children[-1].type == "range_expression" else Operation(values[0], "index")
        )

    def on_range_expression(self, node: Node) -> Expr:
        return Builtin("Iterator", (known(self.each(node)),))

    def on_tuple_expression(self, node: Node) -> Expr:
        return Builtin("tuple", self.each(node))

    def on_array_expression(self, node: Node) -> Expr:
        items = self.each(node)
        return Builtin("slice", (items[0] if items else None,))

    def on_string_literal(self, node: Node) -> Expr:
        if self.source[node.start_byte : node.start_byte + 1] == b"b":
            return Builtin("slice", (Builtin("u8"),))
        return Builtin("str")

    on_raw_string_literal = on_string_literal

    def on_char_literal(self, node: Node) -> Expr:
        return Builtin("u8" if self.text(node).startswith("b") else "char")

    on_boolean_literal = always(Builtin("bool"))
    on_unit_expression = always(Builtin("unit"))
    on_integer_literal = on_float_literal = always(Builtin(""))
