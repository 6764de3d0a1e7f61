"""The extractor that reads rows: a language's settings, and the hooks that its rows call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache, reduce
from typing import Any, ClassVar, NamedTuple, Self

from msgspec import Struct
from tree_sitter import Language, Node, Parser, Range, Tree

from outrider.index import facts
from outrider.index.facts import (
    LISTED,
    Apply,
    Body,
    Decl,
    Expr,
    Member,
    Name,
    Operation,
    Result,
    Typed,
)
from outrider.index.file_facts import Facts
from outrider.index.languages.base.bodies import Skipped, Skipper, advanced, ranges_without
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.builder import Builder, Stages, either, known
from outrider.index.model import Use


class Spaces(NamedTuple):
    """The flags of `facts.SPACES` that declarations have, and that uses look for."""

    types: int = 0
    values: int = 0
    fields: int = 0
    functions: int = 0
    methods: int = 0
    receivers: int = 0
    """What a name before a dot may be."""
    callees: int = 0
    """What a name that is called may be."""


TYPED = Spaces(
    types=facts.TYPES,
    values=facts.VALUES,
    fields=facts.VALUES,
    functions=facts.METHODS,
    methods=facts.METHODS,
    receivers=facts.VALUES | facts.TYPES,
    callees=facts.METHODS,
)
"""Java's, where a type, a variable and a method may share a name. Adjust it with `_replace`."""


class Outcome(NamedTuple):
    """What is known where a condition has held, or where it has failed."""

    scope: int
    """Has the variables that its patterns declared."""
    narrowed: dict[str, Expr]
    value: Expr = None
    """What the condition itself is, where it has held."""


class Row(Struct, frozen=True):
    """How to read one construct. Its fields are mostly paths to the construct's parts."""

    expects: ClassVar[bool] = False
    """Whether it takes its type from what is wanted where it stands: see `Extractor.expect`."""

    def read(self, b: Extractor, node: Node) -> Expr:
        """Records the facts of a node, and gives the expression that it is."""
        raise NotImplementedError

    def test(self, b: Extractor, node: Node) -> tuple[Outcome, Outcome]:
        """Reads a node that is a condition, and gives what is known if it holds and if it fails."""
        value = b.visit(node)
        return Outcome(b.scope, {}, value), Outcome(b.scope, {})

    def assign(self, b: Extractor, node: Node, value: Expr, whole: Node) -> None:
        """Reads a node that is given a value by the statement `whole`."""
        b.used(node, "assigned")


_PLAIN = Row()


class Extractor(Builder):
    """A language sets the class attributes, and overrides the hooks whose defaults do not suit."""

    rows: ClassVar[Mapping[str, Row]] = {}
    """By the type of node. A key may list several, with spaces. A subclass adds to its bases'."""
    spaces = Spaces()
    block_scoped = True
    """A variable is declared once, for the rest of its block. Otherwise each assignment declares
    one for the whole function, and a use sees those that may have run before it."""
    join: Callable[[Iterable[Expr]], Expr] = staticmethod(known)
    """The value of branches: `known` if they must have one type, or else `either`."""
    modifiers_at = ""
    """The path from a declaration to its modifiers and decorators."""
    modifier_flags: ClassVar[Mapping[str, int]] = {}
    """By a modifier's text."""
    iteration: tuple[str, ...] = ()
    """The methods that lead from a collection to its element."""
    expecting: tuple[str, ...] = ()
    """The types of node whose `on_` handlers ask what is `wanted`."""
    skipper = Skipper()
    """Finds the bodies that are parsed only when a query needs them: see `bodies`."""
    carried: tuple[str, ...] = ()
    """The subclass's attributes that such a body needs, as they were at its function. They may
    hold texts, numbers and expressions."""

    def __init__(self, source: bytes, tree: Tree, earlier: Facts | None = None) -> None:
        super().__init__(source, tree, earlier)
        self.row_of, self.expectant = self._table()
        self.result: Expr = None
        """A value of the type that the function around the code should return."""
        self.generics: tuple[Expr, ...] = ()
        """The type parameters in scope, for a language whose unnamed types may mention them."""
        self.first_scope = 0
        """That of the body which is being read late. It must add to no scope around that."""
        self._wanted: dict[int, Expr] = {}
        self._skipped: dict[int, Skipped] = {}
        """The bodies that the tree lacks, by their functions' last lines, until they are met."""

    @classmethod
    def extract(cls, grammar: Language, source: bytes) -> Stages[Facts]:
        """Parses a text without the bodies that can wait, and again if any was no body."""
        text = cls.prepare(source)
        skipped = list(cls.skipper.find(text))
        for attempt in range(3):
            ranges, hollow = ranges_without(text, skipped), bytearray(text)
            for one in skipped:
                hollow[one.hidden[1] : one.hidden[1] + len(one.stand_in)] = one.stand_in
            yield
            tree = cls.parse(Parser(grammar, included_ranges=ranges), bytes(hollow))
            yield
            if skipped and not cls.skipper.is_sure and tree.root_node.has_error:
                skipped = []
                continue
            builder = cls(source, tree)
            lines = (r.start_point[0] + 1 + (text[r.start_byte] == ord("\n")) for r in ranges[1:])
            builder._skipped = dict(zip(lines, skipped, strict=True))
            found = builder.build()
            if not builder._skipped:
                break
            unmet = set(builder._skipped.values())
            skipped = [] if attempt else [body for body in skipped if body not in unmet]
        return found

    @classmethod
    def resume(cls, grammar: Language, source: bytes, earlier: Facts, function: int) -> None:
        at = earlier.bodies.pop(function)
        tree = cls._parse_body(grammar, source, at)
        cls._resuming(source, tree, earlier, at)._walk_alone(function, tree, at)

    @classmethod
    def _resuming(cls, source: bytes, tree: Tree, earlier: Facts, at: Body) -> Self:
        """An extractor in the state that the first one was in at a body."""
        builder = cls(source, tree, earlier)
        builder.scope, builder.owner, builder.result = at.scope, at.owner, at.result
        builder.generics, builder.first_scope = at.generics, at.scope
        for name, value in zip(cls.carried, at.carried, strict=True):
            setattr(builder, name, value)
        return builder

    @classmethod
    def _parse_body(cls, grammar: Language, source: bytes, at: Body) -> Tree:
        text, prefix = _prepared(cls.prepare, source), cls.skipper.prefix
        start = at.row, at.column
        ranges = [Range(start, advanced(source, at.start, start, at.end), at.start, at.end)]
        if prefix:
            text = _prefixed(prefix, text)
            ranges.insert(0, Range((0, 0), (0, len(prefix)), 0, len(prefix)))
        return cls.parse(Parser(grammar, included_ranges=ranges), text)

    def _walk_alone(self, function: int, tree: Tree, at: Body) -> None:
        root = tree.root_node
        *before, last = _within(root.named_descendant_for_byte_range(at.start, at.end) or root, at)
        for node in before:
            self.visit(node)
        self.walk_body(function, last)

    @classmethod
    @cache
    def _table(cls) -> tuple[dict[str, Row], set[str]]:
        tables = (vars(base).get("rows", {}) for base in reversed(cls.__mro__))
        rows = {kind: row for table in tables for key, row in table.items() for kind in key.split()}
        return rows, {kind for kind, row in rows.items() if row.expects} | set(cls.expecting)

    @classmethod
    @cache
    def _find_handlers(cls) -> dict[str, Callable[[Any, Node], Expr]]:
        return {kind: row.read for kind, row in cls._table()[0].items()} | super()._find_handlers()

    def build(self) -> Facts:
        self.begin()
        return super().build()

    # Hooks

    @staticmethod
    def prepare(source: bytes) -> bytes:
        """The text for the parser, in which what misleads the grammar may be blanked out."""
        return source

    def begin(self) -> None:
        """Runs before a whole file is walked, to make the scopes that it starts with.

        It does not run for a body that was left for later.
        """

    def before_body(self, number: int, node: Node) -> None:
        """Runs in the scope of a class or function, once its bases or its signature are read."""

    def after_members(self, number: int, node: Node) -> None:
        """Runs in the scope of a class, once its body is read."""

    def declarator(self, node: Node, name: Node | None, held: Expr) -> tuple[Node | None, Expr]:
        """The name and type of a variable or parameter, where `node` adds to them: `*p`, `a[]`."""
        return name, held

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        """The value of an operator that is neither logical nor a comparison."""
        return left or right

    def local(self, name: Node, whole: Node) -> Decl:
        """Declares a variable or a field in the current scope."""
        kind, at = self.scopes[self.scope].kind, 0 if self.block_scoped else whole.end_byte
        if kind == "class":
            return self.declare(name, "field", whole, LISTED | self.spaces.fields, at)
        if kind == "module" or self.scope == self.facts.shared:
            return self.declare(name, "variable", whole, LISTED | self.spaces.values, at)
        if self.block_scoped:  # it hides a namesake only from here on
            self.scope = self.new_scope("block")
        return self.declare(name, "variable", whole, self.spaces.values, at)

    def may_wait(self, body: Skipped) -> bool:
        """Whether a body that the skipper found can wait, given where it turns out to be."""
        return True

    def walk_body(self, function: int, body: Node | None) -> None:
        """Visits a function's statements, at once or later, and sets what it returns."""
        decl = self.decls[function]
        if value := self.given(body, self.result):
            self.returns.append(value)
        if self.returns and decl.value is None:
            decl.value = either(self.returns)

    # What rows and handlers call

    def read(self, node: Node) -> Expr:
        """Reads a node by its row, for an `on_` handler that adds to that."""
        return self.row_of[node.type].read(self, node)

    def at(self, node: Node, path: str) -> Expr:
        """Visits what a path leads to, and gives the value of the last."""
        value = None
        for part in find_all(node, path) if path else ():
            value = self.visit(part)
        return value

    def used_as(self, node: Node | None, use: Use, space: int, call: int = -1) -> Expr:
        """Like `used`, and a name that was taken for a value is looked for in this space."""
        expr = self.used(node, use, call)
        if space and expr is self._last_value and expr is not None:
            name = self.last_ref.expr
            if isinstance(name, (Name, Member)) and name.space in self.spaces[1:3]:
                name.space = space
        return expr

    def type(self, node: Node | None, use: Use = "read") -> Expr:
        """Visits a type, which the grammar may not tell from an expression."""
        return self.used_as(node, use, self.spaces.types) if node else None

    def types(self, node: Node, path: str) -> tuple[Expr, ...]:
        return tuple(map(self.type, find_all(node, path))) if path else ()

    def modifiers(self, node: Node) -> tuple[int, tuple[int, ...]]:
        """Visits a declaration's modifiers, and gives their flags and its decorators."""
        flags, decorators = 0, []
        for modifier in find_all(node, self.modifiers_at):
            if modifier.type not in self._handlers:
                flags |= self.modifier_flags.get(self.text(modifier), 0)
            elif isinstance(found := self.visit(modifier), Result):
                decorators.append(found.call)
        return flags, tuple(decorators)

    def expect(self, node: Node | None, value: Expr) -> None:
        """Gives a lambda or a literal, before it is visited, a value of the type wanted of it."""
        if node is not None and value is not None and node.type in self.expectant:
            self._wanted[node.id] = value

    def wanted(self, node: Node) -> Expr:
        return self._wanted.pop(node.id, None) if self._wanted else None

    def given(self, node: Node | None, wanted: Expr) -> Expr:
        """Visits an expression whose type is declared elsewhere."""
        if wanted is not None:
            self.expect(node, wanted)
        return self.visit(node)

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        """Declares the variables of a name or a pattern. Any other target is a use."""
        if target is not None:
            self.row_of.get(target.type, _PLAIN).assign(self, target, value, whole)

    def built_in(self, name: str, *arguments: Expr) -> Expr:
        """A type of the prelude, whatever the file calls by that name."""
        found = Name(name, -1, 0, self.spaces.types)
        return Apply(found, arguments) if arguments else found

    def element(self, collection: Expr) -> Expr:
        return reduce(Operation, self.iteration, collection) if collection else None

    def note(self, receiver: Expr, operator: str, argument: Expr, node: Node) -> None:
        """Records an operator as a call that uses no name: see `facts.SUBSCRIPT`."""
        call = self.new_call(node)[1]
        call.callee, call.arguments = Member(receiver, operator), (argument,)

    def test(self, node: Node | None) -> tuple[Outcome, Outcome]:
        """Visits a condition, and gives what is known if it holds and if it fails."""
        outer = self.scope
        if node is None:
            return Outcome(outer, {}), Outcome(outer, {})
        outcomes = self.row_of.get(node.type, _PLAIN).test(self, node)
        self.scope = outer
        return outcomes

    @contextmanager
    def assuming(self, outcome: Outcome, node: Node) -> Iterator[None]:
        """Enters the code `node`, which runs only after this outcome of a condition."""
        outer, self.scope = self.scope, outcome.scope
        with self.branch(node, outcome.narrowed):
            yield
        self.scope = outer

    def function_statements(self, function: int, body: Node | None, result: Expr = None) -> None:
        """Reads a function's body, from its scope. `result` stands in for an undeclared type."""
        outer, declared = self.result, self.decls[function].type
        self.result = Typed(declared) if declared else result
        if not (self._skipped and self._leave_for_later(function, body)):
            self.walk_body(function, body)
        self.result = outer

    def _leave_for_later(self, function: int, body: Node | None) -> bool:
        """Notes where a skipped body is, if this function has one."""
        line = self.decls[function].last_line
        at = self._skipped.get(line)
        if at is None or at.functions:
            return False
        if body is None and self.source[at.hidden[1]] != ord("\n"):  # only `Keywords` leave none
            return False
        if body and (not _ends_at(body, at.end) or at.is_tail != (body.start_byte < at.start)):
            return False
        del self._skipped[line]
        if at.is_tail:
            self.walk_body(function, body)
        source = self.source
        row = line - 1 - source.count(b"\n", at.start, at.hidden[1] + 1)
        column = at.start - source.rfind(b"\n", 0, at.start) - 1
        later = Body(
            at.start,
            at.end,
            row,
            column,
            self.scope,
            self.owner,
            self.result,
            self.generics,
            self._carried_values(),
            at.declares,
        )
        if self.may_wait(at):
            self.facts.bodies[function] = later
        else:
            self._walk_alone(function, self._parse_body(self.tree.language, source, later), later)
        return True

    def _carried_values(self) -> tuple[Expr | str | int, ...]:
        return tuple([getattr(self, name) for name in self.carried]) if self.carried else ()

    def alias(self, name: str, place: Node, value: Expr, scope: int, flags: int = 0) -> None:
        """Declares an imported name."""
        self.bind(self.add(name, "alias", place, place, flags), scope).value = value

    def text_at(self, node: Node, path: str) -> str:
        return self.text(find(node, path))


@lru_cache(maxsize=1)
def _prepared(prepare: Callable[[bytes], bytes], source: bytes) -> bytes:
    return prepare(source)


@lru_cache(maxsize=1)
def _prefixed(prefix: bytes, source: bytes) -> bytes:
    return prefix + source[len(prefix) :]


def _ends_at(body: Node, end: int) -> bool:
    """JavaScript's grammar takes a comment after a closing brace for a part of the block."""
    return body.end_byte == end or (
        body.end_byte > end
        and any(child.end_byte == end for child in body.children)
        and all(child.is_extra for child in body.children if child.end_byte > end)
    )


def _within(node: Node, body: Body) -> list[Node | None]:
    """The outermost nodes that are in a body, without its prefix. Broken code has several."""
    if node.start_byte >= body.start:
        return [node]
    inside = (part for part in node.named_children if part.end_byte > body.start)
    return [found for part in inside for found in _within(part, body)] or [None]
