"""Python's expressions. An annotation is one too."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import reduce

from tree_sitter import Node, Parser, Tree

from outrider.index.facts import (
    Apply,
    Builtin,
    CallSite,
    Declared,
    Expr,
    Facts,
    Item,
    Keyword,
    Member,
    Name,
    Operation,
    Result,
    Super,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages.builder import (
    NULL,
    Builder,
    always,
    either,
    first_part,
    operator_of,
    parts,
)

ITERATION = "__iter__", "__next__"
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "&": "__and__"}
_STR, _NUMBER = Builtin("str"), Builtin("int")
_SAMPLE = 3
"""How many of a literal's items stand for them all."""


class Expressions(Builder, ABC):
    def __init__(self, source: bytes, tree: Tree, known: Facts | None = None) -> None:
        super().__init__(source, tree, known)
        self.yields: list[Expr] = []
        self._annotating = False

    @abstractmethod
    def assign(self, target: Node | None, value: Expr, whole: Node, at: int) -> None: ...

    def annotation(self, node: Node | None) -> Expr:
        outer, self._annotating = self._annotating, True
        expr = self.visit(node)
        self._annotating = outer
        return expr

    def guards(self, test: Node | None, *, holds: bool) -> dict[str, Expr]:
        """What `isinstance` tells of names when a test, already visited, holds or fails."""
        inner = parts(test)
        if test is None or not inner:
            return {}
        if test.type in ("not_operator", "parenthesized_expression"):
            return self.guards(inner[0], holds=holds != (test.type == "not_operator"))
        if test.type == "boolean_operator":
            if (operator_of(test) == "and") != holds:
                return {}
            return self.guards(inner[0], holds=holds) | self.guards(inner[-1], holds=holds)
        if holds and test.type == "call" and self.text(inner[0]) == "isinstance":
            match parts(inner[-1]):
                case [subject, classes]:
                    return {self.text(subject): Typed(self.classes(classes))}
        return {}

    def classes(self, node: Node) -> Expr:
        """A class, or a tuple or union of them, without recording the uses."""
        match node.type, parts(node):
            case "identifier", _:
                return Name(self.text(node), self.scope, node.start_byte)
            case "attribute", [receiver, name]:
                return Member(self.classes(receiver), self.text(name))
            case "tuple" | "binary_operator" | "parenthesized_expression" | "dotted_name", inner:
                return either(map(self.classes, inner))
        return None

    on_identifier = Builder.name
    on_type = on_parenthesized_expression = on_await = Builder.last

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
        self._arguments(call, number, node.child(node.child_count - 1))
        self._annotating = annotating
        if isinstance(callee, (Name, Member)) and callee.name in ("super", "type", "cast"):
            match callee, call.arguments:
                case Name("super"), _ if self.owner >= 0:
                    return Super(self.owner)
                case Name("type"), [value]:
                    return TypeOf(value)
                case Name("cast") | Member(Name("typing" | "t"), "cast"), [annotation, _]:
                    return Typed(annotation)
        return Result(number)

    def _arguments(self, call: CallSite, number: int, node: Node | None) -> None:
        if node is None or node.type != "argument_list":
            call.arguments = (self.visit(node),)
            return
        values, named = [], {}
        for argument in node.named_children:
            kind = argument.type
            if kind == "keyword_argument":
                place = argument.child(0) or argument
                name = self.text(place)
                self.refer(name, place, Keyword(number, name), "assigned")
                named[name] = self.used(argument.child(argument.child_count - 1), "passed")
            elif kind in {"list_splat", "dictionary_splat", "ERROR"}:
                call.spread = True
                self.visit(argument)
            elif not argument.is_extra:
                value = self.used(argument, "passed")
                values.append(None if call.spread else value)
        if named:
            values += named.values()
            call.keywords = tuple(named)
        call.arguments = tuple(values)

    def on_subscript(self, node: Node) -> Expr:
        base, *inside = parts(node)
        value = self.visit(base)
        if len(inside) == 1 and inside[0].type == "slice":
            self.visit(inside[0])
            return value
        if len(inside) == 1 and (index := self.text(inside[0])).isdecimal() and len(index) < 3:
            return Item(value, int(index), ("__getitem__",))
        return self._apply(value, inside, node)

    def on_generic_type(self, node: Node) -> Expr:
        return self._apply(self.visit(node.named_children[0]), parts(node.named_children[-1]), node)

    def _apply(self, base: Expr, nodes: list[Node], whole: Node) -> Expr:
        form = base.name if isinstance(base, Name | Member) else ""
        annotating = self._annotating
        arguments: list[Expr] = []
        for node in nodes:
            holds_values = form == "Literal" or (form == "Annotated" and bool(arguments))
            self._annotating = annotating and not holds_values
            arguments.append(self.visit(node))
        self._annotating = annotating
        if not (form[:1].isupper() or form in ("type", "tuple")):
            return Apply(base, tuple(arguments))
        match form, arguments:
            case "Union" | "Optional", _:
                return either(arguments)
            case "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired", [first, *_]:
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
        return Apply(base, tuple(arguments))

    def on_string(self, node: Node) -> Expr:
        if self._annotating and node.named_child_count == 3:
            return self._quoted_annotation(node.named_children[1])
        if self.source[node.start_byte] not in b"\"'":
            self.last(node)
        return _STR

    def _quoted_annotation(self, content: Node) -> Expr:
        tree = Parser(self.tree.language, included_ranges=[content.range]).parse(self.source)
        match parts(tree.root_node):
            case [statement] if statement.type == "expression_statement":
                return self.last(statement)
        return None

    def on_concatenated_string(self, node: Node) -> Expr:
        self.last(node)
        return _STR

    on_integer = on_float = on_true = on_false = always(_NUMBER)
    on_none = always(NULL)

    def on_tuple(self, node: Node) -> Expr:
        items = self.each(node)
        if len(items) > 8 or (None in items and any(c.type == "list_splat" for c in parts(node))):
            return Builtin("Sequence", (_sample(items),))
        return Builtin("tuple", items)

    on_expression_list = on_tuple

    def on_list(self, node: Node) -> Expr:
        return Builtin(node.type, (_sample(self.each(node)),))

    on_set = on_list

    def on_dictionary(self, node: Node) -> Expr:
        return Builtin("dict", (None, _sample(self.each(node))))

    on_pair = Builder.last

    def on_list_comprehension(self, node: Node) -> Expr:
        body = node.child_by_field_name("body")
        with self.inside(self.new_scope("block")), self.branch(node):
            for clause in parts(node)[1:]:
                if clause.type == "for_in_clause":
                    value = element(self.field(clause, "right"))
                    self.assign(clause.child_by_field_name("left"), value, clause, 0)
                else:
                    self.visit(clause)
                    self.narrowed |= self.guards(first_part(clause), holds=True)
            item = self.visit(body)
        kind = node.type.partition("_")[0]
        if kind == "dictionary":
            return Builtin("dict", (None, item))
        return Builtin("Generator" if kind == "generator" else kind, (item,))

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_conditional_expression(self, node: Node) -> Expr:
        match parts(node):
            case [yes, test, no]:
                self.visit(test)
                with self.branch(yes, self.guards(test, holds=True)):
                    value = self.visit(yes)
                return either([value, self.visit(no)])
        return self.last(node)

    def on_boolean_operator(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        first = self.visit(left)
        both = operator_of(node) == "and"
        with self.branch(node, self.guards(left, holds=both)):
            second = self.field(node, "right")
        return second if both else either([first, second])

    def on_binary_operator(self, node: Node) -> Expr:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = operator_of(node)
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
        self.yields.append(element(value) if node.child_count > 2 else value)
        return None

    def on_keyword_argument(self, node: Node) -> Expr:
        self.field(node, "value")
        return None

    def self_type(self, expr: Expr) -> Expr:
        """Reads `Self` in an annotation as the receiver's type."""
        match expr:
            case Name("Self") | Member(_, "Self") if self.owner >= 0:
                return This(self.owner)
            case Apply(base, arguments):
                return Apply(base, tuple(map(self.self_type, arguments)))
        return expr


def element(iterable: Expr) -> Expr:
    return reduce(Operation, ITERATION, iterable) if iterable else None


def _sample(items: tuple[Expr, ...]) -> Expr:
    """Anything may be added to a container later, so its items are never wholly known."""
    return either([*items[:_SAMPLE], None])
