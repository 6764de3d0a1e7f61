"""A term is an expression in a file. Rules read code through terms, in every language alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from msgspec.msgpack import encode

from outrider.index import facts
from outrider.index.facts import CallSite, Decl, Declared, Expr, Member, Name, Result
from outrider.index.model import Symbol
from outrider.index.queries.symbols import Enclosing, symbol_of
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import FUNCTION_KINDS, VARIABLE_KINDS, Entity
from outrider.index.storage.store import File
from outrider.index.wiring.model import Place

T = TypeVar("T")

MODULE = Declared(-1)
"""The expression of a term that stands for its whole file."""
_CLASS_KINDS = ("class", "interface", "enum", "object", "extension", "module", "type")


class Reading:
    """What one pass over the workspace has looked at."""

    def __init__(self, resolver: Resolver, packages: tuple[str, ...] = ()) -> None:
        self.resolver, self.store = resolver, resolver.store
        self.packages = packages
        """Those of the frameworks. Rules speak for them, even if their source is at hand."""
        self.proxies: dict[str, Callable[[Reading], list[Term]]] = {}
        """See `Framework.proxies`."""
        self.only_tested: frozenset[Hashable] = frozenset()
        """The frameworks that only tests import, which so have no sites in other files."""
        self.choices: list[Term] = []
        """The functions and loops whose variables tracing has met unbound: see `variants`."""
        self.depth = self.steps = 0
        """Of the traces that are under way."""
        self.text_steps = 0
        """Of the traces for the text that is being put together."""
        self.declared: dict[Hashable, list[tuple[File, Expr]]] = {}
        """What `declarations` has found for each term. Tracing asks again at every step."""
        self.traced: dict[Hashable, tuple[list[Term], int, list[Term]]] = {}
        """What each trace found, how many steps it took, and the `choices` that it met."""
        self.identities: dict[Hashable, int] = {}
        self._memo = Memo()
        self._layouts: dict[str, Layout] = {}

    def once(self, key: Hashable, compute: Callable[[], T], fallback: T) -> T:
        """Remembers an answer. A question that is circular or too deep gets the `fallback`."""

        def afresh() -> T:
            """Whatever trace asks first, the answer is the same."""
            outer = self.depth, self.steps, self.choices
            self.depth, self.choices = 0, []
            try:
                return compute()
            finally:
                self.depth, self.steps, self.choices = outer

        return self._memo.once(key, afresh, circular=fallback, too_deep=fallback)

    def knows(self, key: Hashable) -> bool:
        """Whether `once` has a whole answer."""
        return self._memo.knows(key)

    @property
    def cuts(self) -> int:
        """How often `once` has given a fallback."""
        return self._memo.cuts

    def forget(self) -> None:
        """Lets go of the files that it has looked at. Its terms refer back to it, in a cycle."""
        self.resolver.forget()
        self._memo.forget()
        self.choices, self.declared, self.traced, self.identities = [], {}, {}, {}
        self._layouts = {}

    def module(self, file: File) -> Term:
        """The term for a whole file."""
        file.facts.declare()
        return Term(self, file, MODULE)

    def layout(self, file: File) -> Layout:
        if file.path not in self._layouts:
            self._layouts[file.path] = Layout(file)
        return self._layouts[file.path]


class Layout:
    """How one file's calls lie in and around each other."""

    def __init__(self, file: File) -> None:
        self.file, self.enclosing = file, Enclosing(lambda: file)
        self._calls: list[CallSite] = []
        self._decls = 0
        self.named: defaultdict[str, list[int]] = defaultdict(list)
        """Calls, by the name of the callee."""
        self.decorated: dict[int, int] = {}
        self.takers: dict[int, int] = {}
        """For each function that is written as an argument, the call."""
        self.chained: dict[int, int] = {}
        """For each call, the call of a method on its result."""

    def complete(self) -> Layout:
        """Takes in the bodies that have been extracted since it was last asked."""
        known = self.file.facts
        for number in range(len(self._calls), len(known.calls)):
            self._calls.append(call := known.call(number))
            self.named[name_of(call.callee)].append(number)
            if isinstance(call.callee, Member) and isinstance(call.callee.receiver, Result):
                self.chained[call.callee.receiver.call] = number
            self.takers |= {a.decl: number for a in call.arguments if isinstance(a, Declared)}
        for number in range(self._decls, len(known.decls)):
            self.decorated |= dict.fromkeys(known.decls[number].decorators, number)
        self._decls = len(known.decls)
        return self

    def call(self, number: int) -> CallSite:
        return self._calls[number] if number < len(self._calls) else self.file.facts.call(number)


@dataclass(eq=False)
class Term:
    """A call, a declaration, a literal, a name or a whole file. `tracing` says what it holds."""

    reading: Reading
    file: File
    expr: Expr
    bound: dict[Hashable, Term] = field(default_factory=dict)
    """The call that each function was entered by, and the item that each loop is at, by `key`."""

    def at(self, expr: Expr) -> Term:
        """Another expression of the same file."""
        return Term(self.reading, self.file, expr, self.bound)

    def literal(self, text: str) -> Term:
        """A string, as if it were written here."""
        return self.at(facts.Text(None, (text,), self.line))

    def binding(self, choice: Term, value: Term) -> Term:
        """The same, with a function entered by the call `value`, or a loop at that item."""
        return Term(self.reading, self.file, self.expr, {**self.bound, choice.key: value})

    def agrees_with(self, other: Term) -> bool:
        """Whether no function or loop is bound to one thing here, and to another there."""
        return all(other.bound.get(key, at).key == at.key for key, at in self.bound.items())

    @cached_property
    def key(self) -> Hashable:
        """The same for all terms of one expression, whatever is bound."""
        return self.file.path, encode(self.expr)

    @cached_property
    def identity(self) -> int:
        """The same for terms of one expression that have the same things bound."""
        known = self.reading.identities
        bound = [(choice, value.identity) for choice, value in self.bound.items()]
        return known.setdefault((self.key, *bound), len(known))

    @cached_property
    def call(self) -> CallSite | None:
        is_call = isinstance(self.expr, Result)
        return self.reading.layout(self.file).call(self._number) if is_call else None

    @property
    def entity(self) -> Entity | None:
        is_declared = isinstance(self.expr, Declared) and self.expr.decl >= 0
        return Entity(self.file, self._number) if is_declared else None

    @cached_property
    def decl(self) -> Decl | None:
        return entity.decl if (entity := self.entity) else None

    @property
    def is_function(self) -> bool:
        return bool(self.decl and self.decl.kind in FUNCTION_KINDS)

    @property
    def is_class(self) -> bool:
        return bool(self.decl and self.decl.kind in _CLASS_KINDS)

    @property
    def is_variable(self) -> bool:
        return bool(self.decl and self.decl.kind in VARIABLE_KINDS)

    @property
    def is_parameter(self) -> bool:
        """Whether calls fill it. The receiver of a method is none, but an extension's is one."""
        if not (self.decl and self.decl.kind == "parameter"):
            return False
        function = next(self.around).decl
        is_given = function and function.flags & facts.EXTENDS
        return bool(function and (is_given or not self.decl.flags & facts.RECEIVER))

    @property
    def is_module(self) -> bool:
        return self.expr == MODULE

    @property
    def name(self) -> str:
        """The last name in it as written: of the callee, the declaration or the member."""
        if self.decl:
            return self.decl.name
        return name_of(self.call.callee if self.call else self.expr)

    @property
    def line(self) -> int:
        """That of a call, declaration or string. A name has none, and gives 0."""
        holder = self.call or self.decl or self.expr
        return 1 if self.is_module else getattr(holder, "line", 0)

    @property
    def place(self) -> Place:
        return Place(self.file.path, self.line)

    @property
    def position(self) -> tuple[str, int, int]:
        """Sorts terms as they are written."""
        return self.file.path, self.line, getattr(self.call or self.decl, "column", 0)

    @property
    def symbol(self) -> Symbol | None:
        """What it declares under a name, or else the function or class around it."""
        named = self.decorated or self
        if named.entity and named.name and named.entity.decl.kind != "parameter":
            return symbol_of(named.entity)
        return self.reading.layout(self.file).enclosing.at(self.line) or self._variable

    @property
    def _variable(self) -> Symbol | None:
        """The variable that a nameless function is written in, as in `save = guarded(() => …)`."""
        for number, decl in enumerate(self.file.facts.decls if self.is_function else ()):
            if decl.flags & facts.LISTED and decl.name and decl.covers(*self.position[1:]):
                return symbol_of(Entity(self.file, number))
        return None

    @property
    def callee(self) -> Term:
        return self.at(self.call.callee if self.call else None)

    @property
    def receiver(self) -> Term | None:
        """The `a` of `a.b` or of `a.b()`."""
        expr = self.call.callee if self.call else self.expr
        return self.at(expr.receiver) if isinstance(expr, Member) else None

    @property
    def arguments(self) -> list[Term]:
        """A call's positional arguments, and then the block that follows it."""
        call = self.call or CallSite(None)
        block = call.arguments[-1:] if facts.BLOCK in call.keywords else ()
        positional = call.arguments[: len(call.arguments) - len(call.keywords)]
        return list(map(self.at, positional + block))

    @property
    def keywords(self) -> dict[str, Term]:
        call = self.call or CallSite(None)
        named = call.arguments[len(call.arguments) - len(call.keywords) :]
        return dict(zip(call.keywords, map(self.at, named), strict=True))

    @property
    def chain(self) -> Iterator[Term]:
        """The calls that follow a call, as `b()` and `c()` follow `a()` in `a().b().c()`."""
        number = self._number if self.call else None
        while number is not None and (number := self._layout.chained.get(number)) is not None:
            yield self.at(Result(number))

    @property
    def earlier(self) -> list[Term]:
        """The calls that lead up to a call, as `a()` and `b()` do in `a().b().c()`."""
        found, before = [], self.receiver
        while before and before.call:
            found.append(before)
            before = before.receiver
        return found[::-1]

    @property
    def decorated(self) -> Term | None:
        """The declaration that a call is a decorator, annotation or attribute of."""
        number = self._layout.decorated.get(self._number) if self.call else None
        return None if number is None else self.at(Declared(number))

    @property
    def decorators(self) -> list[Term]:
        return [self.at(Result(call)) for call in self.decl.decorators] if self.decl else []

    @property
    def parameters(self) -> list[Term]:
        every = (self.at(Declared(n)) for n in self.entity.parameters) if self.entity else ()
        return [one for one in every if one.is_parameter]

    @property
    def is_first_parameter(self) -> bool:
        return any(one.key == self.key for one in next(self.around).parameters[:1])

    @property
    def members(self) -> list[Term]:
        """What the body of a class, or a file, declares directly."""
        body = self.decl.body if self.decl else 0 if self.is_module else -1
        known = self.file.facts
        known.declare()
        names = known.scopes[body].names if body >= 0 else {}
        numbers = sorted((known.decls[n].line, n) for some in names.values() for n in some)
        return [self.at(Declared(number)) for _, number in numbers]

    def member(self, name: str) -> Term:
        """The expression `term.name`, which tracing looks up, through bases too."""
        own = Name(name, self.file.facts.exports, facts.END)
        return self.at(own if self.is_module else Member(self.expr, name))

    @property
    def around(self) -> Iterator[Term]:
        """The declarations that it is written in, innermost first, and last its file."""
        known = self.file.facts
        holder = self.call or self.decl or self.expr
        scope = getattr(holder, "scope", -1)
        while scope >= 0 and (owner := known.scopes[scope].owner) >= 0:
            yield self.at(Declared(owner))
            scope = known.decls[owner].scope
        yield self.at(MODULE)

    @property
    def taker(self) -> Term | None:
        """The call that a function or block is written as an argument of."""
        number = self._layout.takers.get(self._number) if self.decl else None
        return None if number is None else self.at(Result(number))

    def calls(self, name: str) -> list[Term]:
        """The calls of a name anywhere in the file."""
        self.file.facts.extract_naming(name)
        return [self.at(Result(number)) for number in self._layout.named.get(name, ())]

    def calls_within(self) -> list[Term]:
        """The calls on the lines of a declaration, or in a whole file, as they are written."""
        known = self.file.facts
        first, last = (self.decl.first_line, self.decl.last_line) if self.decl else (0, facts.END)
        known.extract_lines(first, last)
        layout = self._layout
        numbers = (n for n in range(len(known.calls)) if first <= layout.call(n).line <= last)
        return sorted((self.at(Result(n)) for n in numbers), key=lambda call: call.position)

    @property
    def _number(self) -> int:
        assert isinstance(self.expr, Result | Declared)
        return self.expr.call if isinstance(self.expr, Result) else self.expr.decl

    @property
    def _layout(self) -> Layout:
        return self.reading.layout(self.file).complete()


def name_of(expr: Expr) -> str:
    """The last name in an expression, or the tag of an element such as `<form>`."""
    match expr:
        case Name(name) | Member(_, name):
            return name
        case facts.Imported(module, name):
            return name or module
        case facts.Apply(inner) | facts.Typed(inner) | facts.TypeOf(inner):
            return name_of(inner)
        case facts.Text(parts=[str(tag)]):
            return tag
    return ""
