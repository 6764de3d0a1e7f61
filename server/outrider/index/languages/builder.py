"""The base of every extractor: one walk over a syntax tree that collects its facts."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal, TypeAlias, TypeVar, cast

import msgspec
from tree_sitter import Language, Node, Parser, Tree

from outrider.index.facts import (
    END,
    TYPES,
    Apply,
    Body,
    CallSite,
    Decl,
    Declared,
    DeclKind,
    Either,
    Expr,
    Items,
    Known,
    Member,
    Name,
    Ref,
    Scope,
    Text,
)
from outrider.index.file_facts import Facts
from outrider.index.model import Use

T = TypeVar("T")
Stages: TypeAlias = Generator[None, None, T]
"""Work that pauses between its stages, so that a worker can do each for many files in a row."""

NULL = Either()
BOOLEAN_OPERATORS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_MAX_OPTIONS, _MAX_LITERALS = 16, 4


class Builder:
    """A method `on_x` handles nodes of type `x`, and returns the expression that the node is.

    Other nodes are walked through. Broken source is normal, so any child may be missing.
    """

    def __init__(self, source: bytes, tree: Tree, facts: Facts | None = None) -> None:
        """Given `facts`, it adds to them."""
        self.source, self.tree = source, tree
        self.facts = facts or Facts([], [Scope("module", -1, -1)])
        self.decls, self.scopes = self.facts.decls, self.facts.scopes
        self.calls = cast(list[CallSite], facts.calls if facts else [])
        self.scope = 0
        self.owner = -1
        """The class that the code is in."""
        self.returns: list[Expr] = []
        self.narrowed: dict[str, Expr] = {}
        """What a test has shown a name, or a dotted path, to hold in the current branch."""
        self.last_ref = Ref(0, 0, 0, "read", None)
        self._until = self._loop = END
        self._refs: defaultdict[str, list[Ref]] = facts.later_refs if facts else defaultdict(list)
        self._last_value: Expr = None
        self._handlers = self._find_handlers()

    @classmethod
    def extract(cls, grammar: Language, source: bytes) -> Stages[Facts]:
        """The facts of a text. A language that leaves bodies for later overrides this."""
        tree = cls.parse(Parser(grammar), source)
        yield
        return cls(source, tree).build()

    @staticmethod
    def parse(parser: Parser, source: bytes) -> Tree:
        """A language may work around its grammar's faults here, if no position moves."""
        return parser.parse(source)

    @classmethod
    @cache
    def _find_handlers(cls) -> dict[str, Callable[[Any, Node], Expr]]:
        return {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")}

    def build(self) -> Facts:
        self.visit(self.tree.root_node)
        encode = msgspec.msgpack.Encoder().encode
        self.facts.packed_calls = encode(list(map(encode, self.calls)))
        self.facts.packed_refs = encode(
            dict(zip(self._refs, map(encode, self._refs.values()), strict=True))
        )
        self.facts.checksum = zlib.crc32(self.source) if self.facts.bodies else 0
        return self.facts

    @classmethod
    def resume(cls, grammar: Language, source: bytes, earlier: Facts, function: int) -> None:
        """Parses a body that `extract` left for later, and adds it to the facts."""
        raise NotImplementedError

    @classmethod
    def skim(cls, source: bytes, body: Body, name: str) -> list[Ref] | None:
        """A name's uses in a body that was left for later, or None if it takes a parse to tell."""
        return None

    def visit(self, node: Node | None) -> Expr:
        if node is None:
            return None
        if handler := self._handlers.get(node.type):
            return handler(self, node)
        for child in node.named_children:
            self.visit(child)
        return None

    def field(self, node: Node, name: str) -> Expr:
        return self.visit(node.child_by_field_name(name))

    def each(self, node: Node | None) -> tuple[Expr, ...]:
        """Visits the parts of a node, and gives what each one is."""
        return tuple([self.visit(child) for child in parts(node)])

    def last(self, node: Node) -> Expr:
        """Visits the children of a node that means what its last one does."""
        value, handlers = None, self._handlers
        for child in node.named_children:
            if not child.is_extra:
                handler = handlers.get(child.type)
                value = handler(self, child) if handler else self.visit(child)
        return value

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode() if node else ""

    # Most of a walk is spent in the next three methods, so they spell out what others call.

    def name(self, node: Node, space: int = 0) -> Expr:
        """Records a use of a bare name."""
        start, end = node.start_byte, node.end_byte
        name = self.source[start:end].decode()
        row, column = node.start_point
        expr: Expr = Name(name, self.scope, start, space)
        self.last_ref = ref = Ref(row + 1, column, column + end - start, "read", expr)
        self._refs[name].append(ref)
        self._last_value = expr = self.narrowed.get(name, expr) if self.narrowed else expr
        return expr

    def member(self, whole: Node, receiver: Expr, place: Node | None, space: int = 0) -> Expr:
        """Records a use of `receiver.name`."""
        if place is None:
            return None
        start, end = place.start_byte, place.end_byte
        name = self.source[start:end].decode()
        row, column = place.start_point
        expr: Expr = Member(receiver, name, space)
        self.last_ref = ref = Ref(row + 1, column, column + end - start, "read", expr)
        self._refs[name].append(ref)
        self._last_value = expr = (
            self.narrowed.get(self.text(whole), expr) if self.narrowed else expr
        )
        return expr

    def used(self, node: Node | None, use: Use, call: int = -1) -> Expr:
        """Visits an expression. If it is a name, that name is used in this way."""
        if node is None:
            return None
        handler = self._handlers.get(node.type)
        expr = handler(self, node) if handler else self.visit(node)
        if expr is self._last_value and expr is not None:
            ref = self.last_ref
            ref.use, ref.call = use, call
            if call >= 0:
                site = self.calls[call]
                site.line, site.column = ref.line, ref.column
        return expr

    def refer(self, name: str, node: Node, expr: Expr, use: Use = "read") -> Ref:
        row, column = node.start_point
        self.last_ref = Ref(row + 1, column, column + node.end_byte - node.start_byte, use, expr)
        self._refs[name].append(self.last_ref)
        self._last_value = expr
        return self.last_ref

    def named(self, node: Node, space: int) -> Expr:
        """Records a use of a bare name, which is looked for in some of `facts.SPACES`."""
        name = self.text(node)
        return self.refer(name, node, Name(name, self.scope, node.start_byte, space)).expr

    def selected(self, receiver: Expr, node: Node | None, space: int) -> Expr:
        """The same for a member."""
        name = self.text(node)
        return self.refer(name, node, Member(receiver, name, space)).expr if node else None

    def standing_for_name(self, expr: Expr) -> Expr:
        """Says that a use of this expression, such as `List<T>`, is one of the last name."""
        self._last_value = expr
        return expr

    def mark(self, expr: Name | Member, use: Use) -> None:
        """Says how a name that was recorded a moment ago is used."""
        for ref in self._refs.get(expr.name, [])[-_MAX_OPTIONS:]:
            if ref.expr is expr:
                ref.use = use

    def mark_called(self, call: int) -> None:
        """Says that the name recorded last is a callee."""
        ref, site = self.last_ref, self.calls[call]
        ref.use, ref.call, site.line, site.column = "called", call, ref.line, ref.column

    def new_call(self, node: Node) -> tuple[int, CallSite]:
        """Records a call, and gives its number. Its parts may refer to it, so it comes first."""
        row, column = node.start_point
        self.calls.append(
            call := CallSite(None, (), (), False, False, (), row + 1, column, self.scope)
        )
        return len(self.calls) - 1, call

    def add(self, name: str, kind: DeclKind, place: Node, whole: Node, flags: int = 0) -> int:
        """A declaration in the current scope that no name leads to yet."""
        row, column = place.start_point
        first, (last, end) = whole.start_point[0] + 1, whole.end_point
        last += end > 0 or last < first
        self.decls.append(Decl(name, kind, self.scope, row + 1, column, first, last, flags))
        return len(self.decls) - 1

    def bind(self, number: int, scope: int, at: int = 0) -> Decl:
        """Makes a declaration's name lead to it, from the offset `at` on."""
        decl = self.decls[number]
        decl.scope, decl.at = scope, at
        if at:
            decl.until, decl.loop = self._until, self._loop
        self.scopes[scope].names.setdefault(decl.name, []).append(number)
        if self.narrowed:
            self.narrowed.pop(decl.name, None)
        return decl

    def declare(self, name: Node, kind: DeclKind, whole: Node, flags: int = 0, at: int = 0) -> Decl:
        return self.bind(self.add(self.text(name), kind, name, whole, flags), self.scope, at)

    def new_scope(self, kind: Literal["class", "function", "block"], owner: int = -1) -> int:
        around = self.scopes[self.scope].owner
        self.scopes.append(Scope(kind, self.scope, around if owner < 0 else owner))
        return len(self.scopes) - 1

    def outermost_scope(self) -> int:
        """A scope around the file's own, for names that importers do not see."""
        self.scopes.append(Scope("block", -1, -1))
        self.scopes[0].parent = len(self.scopes) - 1
        return len(self.scopes) - 1

    def intersection(self, node: Node, types: list[Expr], generics: tuple[Expr, ...] = ()) -> Expr:
        """The type with the members of all these, which may mention the `generics`."""
        if len(types) < 2:
            return types[0] if types else None
        number = self.add("", "interface", node, node)
        decl = self.decls[number]
        decl.bases, decl.type_parameters = tuple(types), generics
        decl.body = self.new_scope("class", number)
        return Declared(number)

    def inside(self, scope: int) -> _Inside:
        """Enters a scope, until the end of a `with`."""
        entered, self.scope = _Inside(self, self.scope), scope
        return entered

    def function_body(self, number: int) -> _Function:
        """Enters a function's scope. What is added to `returns` meanwhile becomes its value."""
        decl = self.decls[number]
        entered = _Function(self, decl, (self.scope, self.returns, self.narrowed, self._loop))
        self.scope = decl.body = self.new_scope("function", number)
        self.returns, self.narrowed, self._loop = [], {}, END
        return entered

    def branch(self, node: Node, narrowed: dict[str, Expr] | None = None) -> _Branch:
        """Enters code that may not run."""
        entered = _Branch(self, self._until, self.narrowed)
        self._until, self.narrowed = node.end_byte, {**self.narrowed, **(narrowed or {})}
        return entered

    @contextmanager
    def looping(self, node: Node) -> Iterator[None]:
        outer, self._loop = self._loop, min(self._loop, node.start_byte)
        with self.branch(node):
            yield
        self._loop = outer


class _Entered(msgspec.Struct):
    """Restores a builder at the end of a `with`. A generator would take three times as long."""

    builder: Builder

    def __enter__(self) -> None:
        pass


class _Inside(_Entered):
    scope: int

    def __exit__(self, *_: object) -> None:
        self.builder.scope = self.scope


class _Function(_Entered):
    decl: Decl
    outer: tuple[int, list[Expr], dict[str, Expr], int]

    def __exit__(self, *_: object) -> None:
        b = self.builder
        if b.returns and self.decl.value is None:
            self.decl.value = either(b.returns)
        b.scope, b.returns, b.narrowed, b._loop = self.outer


class _Branch(_Entered):
    until: int
    narrowed: dict[str, Expr]

    def __exit__(self, *_: object) -> None:
        b, before = self.builder, self.narrowed
        if before:
            before = {name: value for name, value in before.items() if name in b.narrowed}
        b._until, b.narrowed = self.until, before


def parts(node: Node | None) -> list[Node]:
    """Named children, without comments."""
    children = node.named_children if node else []
    for child in children:
        if child.is_extra:
            return [child for child in children if not child.is_extra]
    return children


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def always(expr: Expr) -> Callable[[Builder, Node], Expr]:
    """The handler of nodes that all mean the same, and hold no names."""
    return lambda _builder, _node: expr


def built_in(name: str, *arguments: Expr) -> Expr:
    """A type of a typed language's prelude, whatever the file calls by that name."""
    base = Name(name, -1, 0, TYPES)
    return Apply(base, arguments) if arguments else base


def plain(expr: Expr) -> Expr:
    """An expression without the text or the items of a literal, where only its type matters."""
    return expr.value if type(expr) is Text or type(expr) is Items else expr


def known(options: Iterable[Expr]) -> Expr:
    flat = (one.options if isinstance(one, Known) else (one,) for one in options if one)
    found = [one for group in flat for one in group][:_MAX_OPTIONS]
    return Known(tuple(found)) if len(found) > 1 else next(iter(found), None)


def either(options: Iterable[Expr]) -> Expr:
    flat: list[Expr] = []
    for option in options:
        for one in option.options if type(option) is Either else (option,):
            if len(flat) == _MAX_OPTIONS:
                return Either((*flat, None))
            if len(flat) >= _MAX_LITERALS:
                one = plain(one)
            if one not in flat:
                flat.append(one)
    return flat[0] if len(flat) == 1 else Either(tuple(flat))
