"""JavaScript's expressions, with JSX."""

from __future__ import annotations

import string

from tree_sitter import Node

from outrider.index.facts import (
    SUPER,
    Builtin,
    CallSite,
    Expected,
    Expr,
    Imported,
    Item,
    Member,
    Name,
    Operation,
    Result,
    Super,
    Typed,
)
from outrider.index.languages.builder import NULL, always, either, operator_of, parts
from outrider.index.languages.typescript import AWAITED, GET
from outrider.index.languages.typescript.types import Types

OWN_EXPORTS = Imported("")
_STRING = Builtin("String")


class Expressions(Types):
    def guards(self, test: Node | None, *, holds: bool) -> dict[str, Expr]:
        """What `instanceof` tells of names when a test, already visited, holds or fails."""
        inner = parts(test)
        if test is None or not inner:
            return {}
        operator = operator_of(test)
        if test.type == "parenthesized_expression" or operator == "!":
            return self.guards(inner[0], holds=holds != (operator == "!"))
        if operator == ("&&" if holds else "||"):
            return self.guards(inner[0], holds=holds) | self.guards(inner[-1], holds=holds)
        if operator == "instanceof" and holds:
            return {self.text(inner[0]): Typed(self._path(inner[-1]))}
        return {}

    def _path(self, node: Node) -> Expr:
        match node.type, parts(node):
            case "identifier", _:
                return Name(self.text(node), self.scope, node.start_byte)
            case "member_expression", [receiver, name]:
                return Member(self._path(receiver), self.text(name))
        return None

    def on_identifier(self, node: Node) -> Expr:
        expr = self.name(node)
        return OWN_EXPORTS if isinstance(expr, Name) and expr.name == "exports" else expr

    on_shorthand_property_identifier = Types.name
    on_parenthesized_expression = on_non_null_expression = Types.last
    on_sequence_expression = on_jsx_expression = Types.last

    def on_this(self, node: Node) -> Expr:
        return self.narrowed.get("this", self.this)

    def on_super(self, node: Node) -> Expr:
        return Super(self.owner) if self.owner >= 0 else None

    def on_member_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        match expr := self.member(node, self.used(field("object"), "member"), field("property")):
            case Member(Name("module"), "exports"):
                return OWN_EXPORTS
            case Member(receiver, "prototype"):
                return Typed(receiver)
        return expr

    def on_subscript_expression(self, node: Node) -> Expr:
        value, index = self.field(node, "object"), node.child_by_field_name("index")
        self.visit(index)
        if index and index.type == "string":
            name = self.key(index)
            return self.refer(name, next(iter(parts(index)), index), Member(value, name)).expr
        if (position := self.text(index)) in tuple(string.digits):
            return Item(value, int(position), (GET,))
        return Operation(value, GET)

    def on_call_expression(self, node: Node) -> Expr:
        field = node.child_by_field_name
        callee, arguments = field("function") or field("constructor"), field("arguments")
        if callee is None:
            return self.last(node)
        match self.text(callee) if callee.child_count < 2 else "", parts(arguments):
            case "require" | "import" as loader, [name] if name.type == "string":
                module = Imported(self.key(name))
                return module if loader == "require" else Builtin("Promise", (module,))
        number, call = self.new_call(node)
        call.constructs = node.type == "new_expression"
        call.callee = self._callee(callee, number)
        call.type_arguments = self.each(field("type_arguments"))
        self._arguments(call, number, arguments)
        match call.callee, call.arguments:
            case Member(Name("Promise"), "all"), [Builtin("tuple", items)]:
                awaited = tuple(Operation(item, AWAITED, optional=True) for item in items)
                return Builtin("Promise", (Builtin("tuple", awaited),))
        if isinstance(call.callee, Member) and call.callee.name == "bind" and call.arguments:
            return either([Result(number), call.callee.receiver])
        return Result(number)

    on_new_expression = on_call_expression

    def _callee(self, node: Node, number: int) -> Expr:
        while (
            node.type in ("non_null_expression", "parenthesized_expression")
            and len(parts(node)) == 1
        ):
            node = parts(node)[0]
        if node.type == "super":
            ref = self.refer(SUPER, node, self.on_super(node), "called")
            ref.call = number
            return ref.expr
        name = node.child_by_field_name("property")
        if name and self.text(name) in ("call", "apply"):
            # Most likely the receiver is a function, and this calls it.
            indirect, call = self.new_call(node)
            call.callee = self.used(node.child_by_field_name("object"), "called", indirect)
            call.spread = True
            ref = self.refer(self.text(name), name, Member(call.callee, self.text(name)), "called")
            ref.call = number
            return ref.expr
        return self.used(node, "called", number)

    def _arguments(self, call: CallSite, number: int, node: Node | None) -> None:
        if node is None or node.type != "arguments":
            call.spread = node is not None
            self.visit(node)
            return
        for argument in parts(node):
            call.spread = call.spread or argument.type == "spread_element"
            if not call.spread:
                self.expect(argument, Expected(number, len(call.arguments)))
            value = self.used(argument, "passed")
            if not call.spread:
                call.arguments += (value,)

    def on_decorator(self, node: Node) -> Expr:
        for child in parts(node):
            if child.type == "call_expression":
                self.visit(child)
            else:
                number, call = self.new_call(node)
                call.callee, call.spread = self._callee(child, number), True
        return None

    def on_jsx_opening_element(self, node: Node) -> Expr:
        """A component is called with its attributes. A lower-case tag is only a string."""
        name, props = node.child_by_field_name("name"), None
        if name and (name.type == "member_expression" or not self.text(name)[:1].islower()):
            number, call = self.new_call(node)
            call.callee, call.arguments = self._callee(name, number), (None,)
            props = Expected(number, 0)
        for attribute in node.children_by_field_name("attribute"):
            match parts(attribute):
                case [key, *values] if props and attribute.type == "jsx_attribute":
                    wanted = Member(props, self.text(key))
                    self.refer(wanted.name, key, wanted, "assigned")
                    for value in values:
                        self.expect(value, wanted)
                        self.used(value, "passed")
                case _:
                    self.visit(attribute)
        return None

    on_jsx_self_closing_element = on_jsx_opening_element
    on_jsx_closing_element = always(None)

    def on_await_expression(self, node: Node) -> Expr:
        return Operation(self.last(node), AWAITED, optional=True)

    def on_as_expression(self, node: Node) -> Expr:
        value, *rest = parts(node)
        annotation = self.visit(rest[0]) if rest else None
        self.expect(value, annotation and Typed(annotation))
        inner = self.visit(value)
        return Typed(annotation) if rest and node.type == "as_expression" else inner

    on_satisfies_expression = on_as_expression

    def on_type_assertion(self, node: Node) -> Expr:
        annotation = self.last(node.named_children[0])
        self.visit(node.named_children[-1])
        return Typed(annotation)

    def on_ternary_expression(self, node: Node) -> Expr:
        test, options = node.child_by_field_name("condition"), []
        self.visit(test)
        for side, holds in (("consequence", True), ("alternative", False)):
            with self.branch(node, self.guards(test, holds=holds)):
                options.append(self.field(node, side))
        return either(options)

    def on_binary_expression(self, node: Node) -> Expr:
        left, operator = node.child_by_field_name("left"), operator_of(node)
        first = self.visit(left)
        if operator not in ("&&", "||", "??"):
            second = self.field(node, "right")
            return _STRING if operator == "+" and _STRING in (first, second) else None
        with self.branch(node, self.guards(left, holds=operator == "&&")):
            second = self.field(node, "right")
        return second if operator == "&&" else either([first, second])

    def on_array(self, node: Node) -> Expr:
        items = self.each(node)
        if len(items) > 1 and self._is_tuple(node):
            return Builtin("tuple", items)
        return Builtin("Array", (either([*items[:3], None]),))

    def _is_tuple(self, array: Node) -> bool:
        """Whether each place of a literal keeps its own type."""
        parent = array.parent
        if parent is None or any(child.type == "spread_element" for child in parts(array)):
            return False
        if parent.type == "arguments" and parent.parent:
            return self.text(parent.parent.child_by_field_name("function")) == "Promise.all"
        if parent.type == "variable_declarator":
            return parent.children[0].type == "array_pattern"
        return parent.type == "as_expression" and parent.children[-1].type == "const"

    def on_template_string(self, node: Node) -> Expr:
        self.last(node)
        return _STRING

    on_string = always(_STRING)
    on_number = always(Builtin("Number"))
    on_true = on_false = always(Builtin("Boolean"))
    on_regex = always(Builtin("RegExp"))
    on_null = on_undefined = always(NULL)
