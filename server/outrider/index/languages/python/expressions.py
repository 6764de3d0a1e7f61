"""Python's expressions. An annotation is one too."""

from __future__ import annotations

import re

from tree_sitter import Node, Parser

from outrider.index import facts
from outrider.index.facts import (
    Apply,
    Builtin,
    Declared,
    Expr,
    Item,
    Items,
    Member,
    Name,
    Operation,
    Result,
    Super,
    Text,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.builder import NULL, either, first_part, parts, plain

_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "&": "__and__"}
_STR, _NUMBER = Builtin("str"), Builtin("int")
_STRING = base.String(_STR)
_SEQUENCE = base.Collection("Sequence")
_PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[-+#.\d]*([a-z%])")
_MAX_PLACES = 8
"""A longer tuple is taken for a sequence."""


class _Call(base.Row, frozen=True):
    def test(self, b: base.Extractor, node: Node) -> tuple[base.Outcome, base.Outcome]:
        """`isinstance` narrows its subject."""
        holds, fails = base.Row.test(self, b, node)
        if isinstance(holds.value, Result):
            match b.calls[holds.value.call]:
                case facts.CallSite(Name("isinstance"), [_, classes]):
                    holds.narrowed[b.text_at(node, "arguments/0")] = instance_of(classes)
        return holds, fails


class Expressions(base.Extractor):
    rows = {
        "identifier": base.Identifier(),
        "call": _Call(),
        "keyword_argument": base.Pair("name"),
        "pair": base.Pair(names="value"),
        "list_splat dictionary_splat ERROR": base.Spread("*"),
        "parenthesized_expression": base.Through(),
        "interpolation": base.Through("format_specifier,expression"),
        "conditional_expression": base.If("1", "0", "2", valued=True),
        "boolean_operator binary_operator": base.Binary(),
        "not_operator": base.Unary(keeps_type=False),
        "concatenated_string": _STRING,
        "integer float true false": base.Word(_NUMBER),
        "none": base.Constant(NULL),
        "list": base.Collection("list"),
        "set": base.Collection("set"),
        "dictionary": base.Collection("dict", keyed=True),
    }
    block_scoped = False
    join = staticmethod(either)
    iteration = "__iter__", "__next__"
    yields: tuple[Expr, ...] = ()
    notes: tuple[int, ...] = ()
    """The calls in the `Annotated[…]` of the last annotation, which are like decorators."""
    _annotating = False

    def annotation(self, node: Node | None) -> Expr:
        outer, self._annotating, self.notes = self._annotating, True, ()
        expr = self.visit(node)
        self._annotating = outer
        return expr

    on_identifier = base.Extractor.name
    on_type = on_await = base.Extractor.last

    def on_attribute(self, node: Node) -> Expr:
        expr = self.member(
            node, self.used(node.child(0), "member"), node.child(node.child_count - 1)
        )
        if type(expr) is Member and expr.name == "__class__":
            return TypeOf(expr.receiver)
        return expr

    on_member_type = on_attribute

    def on_call(self, node: Node) -> Expr:
        number, call = self.new_call(node)
        callee = call.callee = self.used(node.child(0), "called", number)
        annotating, self._annotating = self._annotating, False
        given = node.child(node.child_count - 1) or node
        if listed := given.named_children if given.type == "argument_list" else [given]:
            base.pass_arguments(self, number, [a for a in listed if not a.is_extra or a.is_error])
        self._annotating = annotating
        if (type(callee) is Name or type(callee) is Member) and callee.name in (
            "super",
            "type",
            "cast",
        ):
            match callee, call.arguments:
                case Name("super"), _ if self.owner >= 0:
                    return Super(self.owner)
                case Name("type"), [value]:
                    return TypeOf(value)
                case Name("cast") | Member(Name("typing" | "t"), "cast"), [annotation, _]:
                    return Typed(annotation)
        return Result(number)

    def on_subscript(self, node: Node) -> Expr:
        first, *inside = parts(node)
        value = self.visit(first)
        if len(inside) == 1 and inside[0].type == "slice":
            self.visit(inside[0])
            return value
        if len(inside) == 1 and (index := self.text(inside[0])).isdecimal() and len(index) < 3:
            return Item(value, int(index), ("__getitem__",))
        return self._apply(value, inside, node)

    def on_generic_type(self, node: Node) -> Expr:
        return self._apply(self.visit(node.named_children[0]), parts(node.named_children[-1]), node)

    def _apply(self, value: Expr, nodes: list[Node], whole: Node) -> Expr:
        form = value.name if isinstance(value, Name | Member) else ""
        annotating = self._annotating
        arguments: list[Expr] = []
        for node in nodes:
            holds_values = form == "Literal" or (form == "Annotated" and bool(arguments))
            self._annotating = annotating and not holds_values
            arguments.append(self.visit(node))
        self._annotating = annotating
        if len(arguments) == 1 and isinstance(arguments[0], Text) and form != "Literal":
            self.note(value, facts.SUBSCRIPT, arguments[0], whole)
        match form, arguments:
            case "Union" | "Optional", _:
                return either(arguments)
            case "Annotated", [first, *notes]:
                self.notes += tuple(note.call for note in notes if isinstance(note, Result))
                return first
            case "ClassVar" | "Final" | "Required" | "NotRequired", [first, *_]:
                return first
            case "Literal", _:
                return TypeOf(either(arguments))
            case "type" | "Type", [instance]:
                return TypeOf(TypeOf(Typed(instance)))
            case "Callable", [_, result]:
                number = self.add("", "function", whole, whole)
                self.decls[number].type = result
                return Declared(number)
            case "tuple" | "Tuple", [item, _] if self.text(nodes[1]) == "...":
                return Apply(Name("Sequence", -1, 0), (item,))
            case "tuple" | "Tuple", _:
                return TypeOf(Builtin("tuple", tuple(map(Typed, arguments))))
        return Apply(plain(value), tuple(map(plain, arguments)))

    def on_string(self, node: Node) -> Expr:
        if self._annotating and node.named_child_count == 3:
            return self._quoted_annotation(node.named_children[1])
        return _STRING.read(self, node)

    def _quoted_annotation(self, content: Node) -> Expr:
        tree = Parser(self.tree.language, included_ranges=[content.range]).parse(self.source)
        match parts(tree.root_node):
            case [statement] if statement.type == "expression_statement":
                return self.last(statement)
        return None

    def on_tuple(self, node: Node) -> Expr:
        found = _SEQUENCE.read(self, node)
        if isinstance(found, Items) and len(found.values) <= _MAX_PLACES and not found.keys:
            found.value = Builtin("tuple", tuple(map(plain, found.values)))
        return found

    on_expression_list = on_tuple

    def on_list_comprehension(self, node: Node) -> Expr:
        body = node.child_by_field_name("body")
        with self.inside(self.new_scope("block")), self.branch(node):
            for clause in parts(node)[1:]:
                if clause.type == "for_in_clause":
                    value = self.element(self.field(clause, "right"))
                    self.assign(clause.child_by_field_name("left"), value, clause)
                else:
                    self.narrowed |= self.test(first_part(clause))[0].narrowed
            item = plain(self.visit(body))
        kind = node.type.partition("_")[0]
        if kind == "dictionary":
            return Builtin("dict", (None, item))
        return Builtin("Generator" if kind == "generator" else kind, (item,))

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_binary_operator(self, node: Node) -> Expr:
        left = node.child(0)
        if left and left.type.endswith("string") and self.text_at(node, "operator") == "%":
            template, given = self.visit(left), self.field(node, "right")
            return _filled(template, given) if isinstance(template, Text) else template
        return self.read(node)

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        if operator == "|":
            return either([left, right])
        if isinstance(left, Builtin) and left is not _NUMBER:
            return left
        method = _OPERATORS.get(operator)
        return Operation(left, method) if method and not isinstance(left, Operation) else None

    def on_union_type(self, node: Node) -> Expr:
        return either(self.each(node))

    def on_yield(self, node: Node) -> Expr:
        value = self.last(node)
        self.yields += (self.element(value) if node.child_count > 2 else plain(value),)
        return None

    def self_type(self, expr: Expr) -> Expr:
        """Reads `Self` in an annotation as the receiver's type."""
        match expr:
            case Name("Self") | Member(_, "Self") if self.owner >= 0:
                return This(self.owner)
            case Apply(generic, arguments):
                return Apply(generic, tuple(map(self.self_type, arguments)))
        return expr


def instance_of(classes: Expr) -> Expr:
    """A value of a class, or of any in a tuple of them."""
    return Typed(either(classes.values) if isinstance(classes, Items) else classes)


def _filled(template: Text, given: Expr) -> Text:
    """`template % given`, with each value in the place of its field."""
    values = iter(given.values if isinstance(given, Items) and not any(given.keys) else [given])
    filled: list[str | Expr] = []
    for part in template.parts:
        pieces = _PERCENT_FIELD.split(part) if isinstance(part, str) else [part]
        for number, piece in enumerate(pieces):
            is_field = number % 2 and piece != "%"
            filled.append(next(values, None) if is_field else piece)
    return Text(template.value, tuple(one for one in filled if one != ""), template.line)
