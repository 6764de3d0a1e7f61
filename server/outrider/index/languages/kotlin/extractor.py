"""Kotlin's statements and expressions."""

from __future__ import annotations

import re

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    METHODS,
    TYPES,
    VALUES,
    Builtin,
    Expr,
    Member,
    Name,
    Operation,
    Result,
    Text,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.base import Outcome, find, find_all, pass_arguments
from outrider.index.languages.base.literals import unescaped
from outrider.index.languages.builder import NULL, known, plain
from outrider.index.languages.java import ELEMENT
from outrider.index.languages.kotlin import GET, RECEIVER
from outrider.index.languages.kotlin.declarations import Declarations
from outrider.index.languages.kotlin.names import ARGUMENTS

_BOOLEAN, _STRING = Builtin("Boolean"), Builtin("String")
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_UNKNOWN = facts.Either((None,))
_HOLE = re.compile(rb"\\.|\$([A-Za-z_]\w*)")
_AS_THIS, _AS_IT = ("apply", "run", "runCatching"), ("let", "also", "use", "takeIf", "takeUnless")
_GIVING_IT_BACK = ("apply", "also", "takeIf", "takeUnless")
"""The scope functions. They are read here, as they also take values of outside types."""


class _TypeTest(base.TypeTest, frozen=True):
    def test(self, b: base.Extractor, node: Node) -> tuple[Outcome, Outcome]:
        subject, fails = find(node, "left"), Outcome(b.scope, {})
        holds = _cast(b, b.text(subject), b.visit(subject), node)
        return (fails, holds) if find(node, ".!is") else (holds, fails)


_ROWS = {
    "lambda_literal": base.Lambda(".lambda_parameters/*", "*", implicit="it"),
    "variable_declaration": base.Parameter(".identifier", "after::"),
    "lambda_parameters": base.Constant(),
    "block": base.Block(valued=True),
    "if_expression": base.If(consequence="after:)", alternative="after:else", valued=True),
    "while_statement": base.Loop(body="after:)"),
    "for_statement": base.Each(
        ".variable_declaration|.multi_variable_declaration", "after:in", "after:)"
    ),
    "parenthesized_expression interpolation": base.Through(),
    "labeled_expression annotated_expression": base.Through(),
    "navigation_expression": base.Access("0", "-1"),
    "index_expression": base.Index("0", "1:", GET),
    "value_argument": base.Pair(":-1", "-1"),
    "spread_expression": base.Spread(),
    "collection_literal": base.Collection("Array"),
    "as_expression": base.Cast("left", "right"),
    "is_expression": _TypeTest(boolean=_BOOLEAN),
    "assignment": base.Assign(),
    "binary_expression": base.Binary(_BOOLEAN),
    "unary_expression": base.Unary("argument"),
    "character_literal": base.Constant(Builtin("Char")),
}


class Kotlin(Declarations):
    rows = _ROWS
    iteration = (ELEMENT,)
    skipper = base.Braces(
        rb"class(?<![\w:]class)\s|object\b|fun\s",
        rb"\bfun\b[^=\n]*\(\)\s*(?::[^=\n]*)?\Z",
        prefix=b"fun f()",
    )
    _passing: tuple[str, Expr] = ("", None)
    """The callee of the lambda that is about to be read, and what a scope function gives it."""

    def on_identifier(self, node: Node) -> Expr:
        match word := self.text(node):
            case "true" | "false":
                return Text(_BOOLEAN, (word,), node.start_point[0] + 1, "word")
            case "null" | "break" | "continue":
                return NULL
        return self.name(node, VALUES)

    def on_number_literal(self, node: Node) -> Expr:
        word = self.text(node)
        if node.type == "float_literal":
            kind = "Float" if word[-1] in "fF" else "Double"
        else:
            kind = "Long" if word[-1] == "L" else "Int"
        return Text(Builtin(kind), (word,), node.start_point[0] + 1, "word")

    on_float_literal = on_number_literal

    def on_string_literal(self, node: Node) -> Expr:
        """The grammar finds `${holes}`, and the `$names` are found here."""
        quotes = 1 if node.type == "string_literal" else 3
        pieces: list[str | Expr] = []
        at, end = node.start_byte + quotes, node.end_byte - quotes
        for hole in (*find_all(node, ".interpolation"), None):
            stop = hole.start_byte if hole else end
            for found in _HOLE.finditer(self.source, at, stop):
                if found[1] and (word := found[1].decode()):
                    name = Name(word, self.scope, found.start(1), VALUES)
                    self.refer_at(found.start(1), word, name, node)
                    pieces += self.source[at : found.start()].decode(), name
                    at = found.end()
            pieces.append(self.source[at:stop].decode())
            if hole:
                at = hole.end_byte
                pieces.append(self.visit(hole))
        if quotes == 1:
            pieces = [unescaped(piece) if isinstance(piece, str) else piece for piece in pieces]
        pieces = [piece for piece in pieces if piece != ""] or [""]
        return Text(_STRING, base.joined(pieces), node.start_point[0] + 1)

    on_multiline_string_literal = on_string_literal

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        return left if left == _STRING else Operation(left, _OPERATORS.get(operator, operator))

    def on_range_expression(self, node: Node) -> Expr:
        return Builtin("ClosedRange", (plain(self.last(node)),))

    def on_in_expression(self, node: Node) -> Expr:
        self.each(node)
        return _BOOLEAN

    def on_return_expression(self, node: Node) -> Expr:
        """With no label it leaves a function, whose type is declared."""
        label, value = find(node, "label"), find(node, "-1")
        if value and value != label and not label:
            self.given(value, self.result)
        elif value and value != label:
            self.returns.append(self.visit(value))
        return NULL

    def on_throw_expression(self, node: Node) -> Expr:
        self.each(node)
        return NULL

    def on_try_expression(self, node: Node) -> Expr:
        return known(self.each(node))

    def on_catch_block(self, node: Node) -> Expr:
        with self.inside(self.new_scope("block")):
            self.assign(node, None, node)
            return self.at(node, ".block")

    def on_when_expression(self, node: Node) -> Expr:
        results = []
        with self.inside(self.scope):
            written = find(node, ".when_subject/-1")
            subject, name = self.visit(written), self.text(written)
            if variable := find(node, ".when_subject/.variable_declaration"):
                self.assign(variable, subject, node)
                name = self.text_at(variable, ".identifier")
            for entry in find_all(node, ".when_entry"):
                conditions, outcome = find_all(entry, "condition"), Outcome(self.scope, {})
                if len(conditions) > 1:
                    self.at(entry, "condition")
                elif conditions and find(conditions[0], ".is") and written:
                    outcome = _cast(self, name, subject, conditions[0])
                elif conditions:
                    outcome = self.test(conditions[0])[0]
                with self.assuming(outcome, entry):
                    results.append(self.at(entry, "after:->"))
        return known(results)

    # Receivers

    def on_this_expression(self, node: Node) -> Expr:
        return self._this(self.text_at(node, ".identifier"))

    def _this(self, label: str) -> Expr:
        """The innermost receiver, or the one that the label names. A lambda may have none."""
        number, maybe = self.scope, list[Expr]()
        while number > 0:
            scope = self.scopes[number]
            owner, number = self.decls[scope.owner].name if scope.owner >= 0 else "", scope.parent
            is_meant = label in ("", owner) or f"@{label}" in scope.names
            if is_meant and scope.kind == "class":
                return known([*maybe, This(scope.owner)])
            for this in scope.stars if is_meant else ():
                if label or not (isinstance(this, Operation) and this.method == RECEIVER):
                    return known([*maybe, this])
                maybe.append(this)
        return known(maybe)

    def on_super_expression(self, node: Node) -> Expr:
        if written := find(node, ".user_type"):
            return Typed(self.type(written))
        return facts.Super(self.owner) if self.owner >= 0 else None

    def before_body(self, number: int, node: Node) -> None:
        super().before_body(number, node)
        if node.type != "lambda_literal":
            return
        scope, first = self.scopes[self.scope], self.decls[self.decls[number].parameters[0]]
        (label, given), self._passing = self._passing, ("", None)
        scope.names[f"@{label}"] = []
        if given and label in _AS_IT:
            first.value = given
        elif given:
            scope.stars = (given,)
            scope.names.pop("it", None)  # an outer lambda's shows through
        elif isinstance(first.value, facts.ParameterOf):
            scope.stars = (Operation(first.value.function, RECEIVER),)

    # Calls

    def on_call_expression(self, node: Node) -> Expr:
        callee, block = node.children[0], find(node, ".annotated_lambda/.lambda_literal")
        if block and callee.type == "call_expression" and not find(node, ".value_arguments"):
            node, callee = callee, callee.children[0]  # `f(x) { }` is one call
        number, call = self.new_call(node)
        call.callee = self.used_as(callee, "called", METHODS, number)
        named = self.last_ref.expr if self.last_ref.call == number else None
        if isinstance(named, Name | Member) and named.name[:1].isupper():
            named.space |= TYPES
        call.type_arguments = self.types(node, ".type_arguments/*")
        call.type_arguments = call.type_arguments or self.hidden_type_arguments(callee)
        arguments = find_all(node, ARGUMENTS)
        pass_arguments(self, number, arguments)
        are_named = [bool(find(argument, ".=")) for argument in arguments]
        call.spread |= are_named != sorted(are_named)  # which parameters they fill is then unclear
        return (block and self._pass_block(number, named, block)) or Result(number)

    def _pass_block(self, number: int, named: Expr, block: Node) -> Expr:
        """Adds the lambda that follows a call. If that is of a scope function, gives its value."""
        call, name, given = self.calls[number], "", None
        if isinstance(named, Name | Member):
            name = named.name
            if name == "with" and len(call.arguments) == 1:
                given = call.arguments[0] or _UNKNOWN
            elif name in (*_AS_THIS, *_AS_IT) and not call.arguments:
                this = named.receiver if isinstance(named, Member) else self._this("")
                given = this or _UNKNOWN
        self._passing = name, given
        made = self.given(block, facts.Expected(number, len(call.arguments)))
        call.arguments += (made,)
        call.keywords += (facts.BLOCK,)
        if given is None or name == "runCatching":
            return None
        return given if name in _GIVING_IT_BACK else Operation(made)

    def on_infix_expression(self, node: Node) -> Expr:
        number, call = self.new_call(node)
        call.callee = self.selected(self.at(node, "0"), find(node, "1"), METHODS)
        self.mark_called(number)
        pass_arguments(self, number, find_all(node, "2"))
        return Result(number)

    def on_navigation_expression(self, node: Node) -> Expr:
        if not find(node, ".::"):
            return self.read(node)
        receiver = self.used_as(find(node, "0"), "member", self.spaces.receivers)
        if self.text_at(node, "-1") == "class":
            return Builtin("KClass", (Typed(receiver),))
        return self.selected(receiver, find(node, "-1"), METHODS | VALUES)

    def on_callable_reference(self, node: Node) -> Expr:
        owner, name = self.type(find(node, ".user_type")), find(node, ".identifier")
        if owner or not name:
            return self.selected(Typed(owner), name, METHODS | VALUES)
        return self.named(name, METHODS | VALUES | TYPES)


def _cast(b: base.Extractor, written: str, subject: Expr, test: Node) -> Outcome:
    """What is known where `subject is Type` has held: it has the members of both types."""
    held, scope = b.type(find(test, "-1")), b.scope
    if written != "this":
        return Outcome(scope, {written: Typed(b.intersection(test, [held, TypeOf(subject)]))})
    b.scopes[scope := b.new_scope("block")].stars = (Typed(held),)
    return Outcome(scope, {})
