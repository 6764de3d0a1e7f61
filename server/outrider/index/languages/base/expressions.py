"""The rows for names, members, calls and types."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    SPREAD,
    Apply,
    Expected,
    Expr,
    Keyword,
    Member,
    Name,
    Operation,
    Result,
    Super,
    Text,
    This,
    Typed,
)
from outrider.index.languages.base.extractor import Extractor, Outcome, Row
from outrider.index.languages.base.literals import Pair, Spread, items
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.builder import plain


class Identifier(Row, frozen=True):
    """A bare name. It is taken for a value, unless it stands as a type, receiver or callee."""

    is_type: bool = False

    def read(self, b: Extractor, node: Node) -> Expr:
        if not self.is_type:
            return b.name(node, b.spaces.values)
        expr = b.named(node, b.spaces.types)
        b.last_ref.is_type = not b.spaces.types
        return expr

    def assign(self, b: Extractor, node: Node, value: Expr, whole: Node) -> None:
        if not b.block_scoped:  # any assignment may be the one that declares, so each is a use too
            b.refer(b.text(node), node, Name(b.text(node), b.scope, whole.end_byte), "assigned")
        b.local(node, whole).value = value


class Self(Row, frozen=True):
    """`this` or `super`."""

    is_super: bool = False

    def read(self, b: Extractor, node: Node) -> Expr:
        if b.owner < 0:
            return None
        return Super(b.owner) if self.is_super else This(b.owner)


class Access(Row, frozen=True):
    """`receiver.name`, or a qualified type."""

    receiver: str = "object"
    name: str = "name"
    is_type: bool = False
    type_arguments: str = ""

    def read(self, b: Extractor, node: Node) -> Expr:
        spaces, arguments = b.spaces, b.types(node, self.type_arguments)
        outer, own = (spaces.types,) * 2 if self.is_type else (spaces.receivers, spaces.fields)
        receiver = b.used_as(find(node, self.receiver), "member", outer)
        if (name := find(node, self.name)) is None:
            return None
        expr = b.member(node, receiver, name, own)
        if self.is_type:
            b.last_ref.is_type = not own
        return b.standing_for_name(Apply(expr, arguments)) if arguments else expr


class Index(Row, frozen=True):
    """`value[index]`, or with no index `await value`: the result of the value's `method`."""

    value: str
    index: str
    method: str
    optional: bool = False
    """A value without the method is its own result."""

    def read(self, b: Extractor, node: Node) -> Expr:
        value, index = b.at(node, self.value), b.at(node, self.index)
        if isinstance(index, Text) and index.form != "word":
            b.note(value, facts.SUBSCRIPT, index, node)
        return Operation(plain(value), self.method, self.optional)


class Call(Row, frozen=True):
    """A call. An argument may be a `Pair` or a `Spread`. List a trailing block among them."""

    callee: str = "function"
    arguments: str = "arguments/*"
    receiver: str = ""
    """If this finds a node, `callee` is just the name of its method."""
    type_arguments: str = ""
    constructs: bool = False

    def read(self, b: Extractor, node: Node) -> Expr:
        number, call = b.new_call(node)
        spaces, name = b.spaces, find(node, self.callee)
        call.constructs = self.constructs
        space = spaces.types if self.constructs else spaces.callees
        if self.receiver and name and (receiver := find(node, self.receiver)):
            callee = b.selected(b.used_as(receiver, "member", spaces.receivers), name, space)
            b.mark_called(number)
        else:
            callee = b.used_as(name, "called", space, number)
        if isinstance(callee, Apply) and b.last_ref.call == number:
            call.type_arguments, callee = callee.arguments, callee.base
        call.callee = callee
        if self.type_arguments:
            call.type_arguments += b.types(node, self.type_arguments)
        pass_arguments(b, number, find_all(node, self.arguments))
        return Result(number)


class Decorator(Row, frozen=True):
    """An annotation or attribute, which names a type. `Extractor.modifiers_at` must lead to it."""

    name: str = "name"
    arguments: str = "arguments/*"

    def read(self, b: Extractor, node: Node) -> Expr:
        number, call = b.new_call(node)
        call.callee = b.type(find(node, self.name))
        pass_arguments(b, number, find_all(node, self.arguments))
        return Result(number)


class Generic(Row, frozen=True):
    """`base<arguments>`, or syntax such as `T[]` that stands for the prelude's type `of`."""

    base: str = "0"
    arguments: str = "-1/*"
    of: str = ""
    visits: str = ""
    """Other parts that use names, such as an array's length."""

    def read(self, b: Extractor, node: Node) -> Expr:
        b.at(node, self.visits)
        arguments = b.types(node, self.arguments)
        if self.of:
            return b.built_in(self.of, *arguments)
        base = b.visit(find(node, self.base))
        if not arguments:
            return base
        applied = Apply(base, arguments)
        return b.standing_for_name(applied) if isinstance(base, (Name, Member)) else applied


class Cast(Row, frozen=True):
    """A value that is said to have a type, or all of several."""

    value: str = "value"
    type: str = "type"

    def read(self, b: Extractor, node: Node) -> Expr:
        cast = Typed(b.intersection(node, list(b.types(node, self.type))))
        b.given(find(node, self.value), cast)
        return cast


class Through(Row, frozen=True):
    """A node that means what one of its parts does: parentheses, `await`, a nullable type."""

    inner: str = "*"
    """The last that this finds counts."""

    expects: ClassVar[bool] = True

    def read(self, b: Extractor, node: Node) -> Expr:
        return b.given(self._last(b, node), b.wanted(node))

    def test(self, b: Extractor, node: Node) -> tuple[Outcome, Outcome]:
        return b.test(self._last(b, node))

    def assign(self, b: Extractor, node: Node, value: Expr, whole: Node) -> None:
        b.assign(self._last(b, node), value, whole)

    def _last(self, b: Extractor, node: Node) -> Node | None:
        found = find_all(node, self.inner)
        for part in found[:-1]:
            b.visit(part)
        return found[-1] if found else None


def pass_arguments(b: Extractor, number: int, arguments: Iterable[Node]) -> None:
    """Visits the arguments of a call whose callee is set.

    Pairs whose keys are not names are gathered in one last argument.
    """
    call, row_of = b.calls[number], b.row_of
    values: list[Expr] = []
    named: dict[str, tuple[Expr, Expected | None]] = {}
    others: list[tuple[str | Expr, Expr]] = []
    for argument in arguments:
        row, place, expected = row_of.get(kind := argument.type), None, None
        if row is not None and isinstance(row, Pair):
            if place := find(argument, row.key):
                key = _keyword(b, number, row, place)
            if (inner := find(argument, row.value)) is None:
                continue
            argument, row = inner, row_of.get(kind := inner.type)
        if row is not None and isinstance(row, Spread):
            call.spread = True
            others.append((SPREAD, b.at(argument, row.value)))
            continue
        if kind in b.expectant:
            b.expect(argument, expected := Expected(number, len(values)))
        value = b.used(argument, "passed")
        if place is None:
            values.append(None if call.spread else value)
        elif type(key) is str and key.isidentifier() and b.source[place.start_byte] not in b"\"'":
            named[key] = value, expected
        else:
            others.append((key, value))
    if others:
        gathered = items(None, (value for _, value in others), (key for key, _ in others))
        if any(key != SPREAD for key, _ in others):
            values.append(gathered)
        else:
            call.rest = gathered
    if named:
        call.keywords = tuple(named)
        for value, expected in named.values():
            if expected:
                expected.position = len(values)
            values.append(value)
    call.arguments = tuple(values)


def _keyword(b: Extractor, call: int, pair: Pair, place: Node) -> str | Expr:
    key = pair.read_key(b, place)
    if isinstance(key, str) and pair.names == "parameter":
        b.refer(key, place, Keyword(call, key), "assigned")
    elif isinstance(key, str) and pair.names == "member":
        space = b.spaces.fields | b.spaces.methods
        b.refer(key, place, Member(Typed(b.calls[call].callee), key, space))
    return key
