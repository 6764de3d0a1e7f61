"""Ruby's classes, modules, constants and methods."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import LISTED, STATIC, Declared, DeclKind, Expr, Result, This, TypeOf
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import either
from outrider.index.languages.ruby.expressions import CONSTANTS, Expressions

_LEAKS = rb"""(?x) [@$]\w++ (?:\s*+(?:\|\||&&)?=(?![=~]) | ,[\w\s,@*]*+=(?![=~>]))
    | \b(?: super | def | require | require_relative | autoload
          | (?:Class|Module|Struct)\.new | Data\.define )\b
    | \b(?:class|module)\ +[<A-Z] | \n\s*+[A-Z][\w:]*+\s*+=[^=~>]"""
"""A body is read at once if it declares, or has a `super`, which is filed under another word."""
_HEADER = (
    rb"def [\w.?!]++(?:\([^\n;()]*+\)|[^\n;=]*+(?<![,(]))"
    rb"|(?:it|test|should|specify|scenario) [^\n]* do"  # a test is a block
)
_METHOD = base.Function()


class Definitions(Expressions):
    skipper = base.Keywords(_LEAKS, _HEADER)
    carried = ("this", "method")
    rows = {
        "optional_parameter": base.Parameter(default="value"),
        "keyword_parameter": base.Parameter(default="value", flags=facts.KEYWORD_ONLY),
        "splat_parameter forward_parameter": base.Parameter(flags=facts.REST),
        "hash_splat_parameter": base.Parameter(flags=facts.KEYWORD_REST),
        "block_parameter": base.Parameter(flags=facts.KEYWORD_ONLY | facts.OPTIONAL),
    }

    side = 0
    """`STATIC` inside `class << self`."""
    method = ""
    """The name of the method around the code."""

    def begin(self) -> None:
        self.scopes[0].namespace = ""

    @property
    def home(self) -> int:
        """The scope that a `def` adds to."""
        return self.decls[self.owner].body if self.owner >= 0 else 0

    def receiver(self, flags: int) -> Expr:
        """What `self` is in a method with these flags."""
        if self.owner < 0:
            return Expressions.this
        return TypeOf(This(self.owner)) if flags & STATIC else This(self.owner)

    @contextmanager
    def within(self, owner: int, scope: int, side: int, method: str = "") -> Iterator[None]:
        """Enters the body of a class, or with a name, that of a method."""
        outer = self.owner, self.scope, self.side, self.method, self.this
        self.owner, self.scope, self.side, self.method = owner, scope, side, method
        self.this = self.receiver(side if method else STATIC)
        yield
        self.owner, self.scope, self.side, self.method, self.this = outer

    def on_class(self, node: Node) -> Expr:
        parent = find(node, "superclass/0")
        made = self.made(parent)
        bases = (self.used(made or parent, "extended"),) if parent else ()
        kind: DeclKind = "module" if node.type == "module" else "class"
        with self.opened(find(node, "name"), kind, node, bases) as declared:
            if made and parent:
                self.fill(parent)
            self.field(node, "body")
        return declared

    on_module = on_class

    def made(self, call: Node | None) -> Node | None:
        """The base of the class that a call such as `Struct.new(:a)` makes, if it makes one."""
        raise NotImplementedError

    def fill(self, call: Node) -> None:
        """Declares the members that such a call gives its class."""
        raise NotImplementedError

    @contextmanager
    def opened(
        self,
        name: Node | None,
        kind: DeclKind,
        whole: Node,
        bases: tuple[Expr, ...],
        called: str = "",
    ) -> Iterator[Declared]:
        """Declares a class or a module, or a part of one, and enters its body."""
        outer, place = self._placed(name)
        spelled = called or self.text(place)
        number = self.add(
            spelled, kind, place or whole, whole, facts.TYPES | LISTED * bool(spelled)
        )
        decl = self.bind(number, outer) if spelled else self.decls[number]
        decl.bases, decl.body = bases, self.new_scope("class", number)
        if spelled:
            self.scopes[decl.body].namespace = self._full_name(outer, spelled)
        with self.within(number, decl.body, 0):
            yield Declared(number)

    def _placed(self, name: Node | None) -> tuple[int, Node | None]:
        """The scope that a constant such as `A::B` is declared in, and its last name."""
        around = self.scope
        while self.scopes[around].namespace is None:
            around = self.scopes[around].parent
        if name is None or name.type != "scope_resolution":
            return around, name
        if (path := find(name, "scope")) is None or path.type not in CONSTANTS:
            self.visit(path)
            return around if path else 0, find(name, "name")
        self.used(path, "member")
        words = self.text(path).split("::")
        # One file cannot tell where `A` is. It is taken to be here, or else around here.
        enclosing = around
        while enclosing > 0 and self.decls[self.scopes[enclosing].owner].name != words[0]:
            enclosing = self.decls[self.scopes[enclosing].owner].scope
        if enclosing > 0 or not words[0]:
            around, words = enclosing, words[1:]
        for word in words:
            with self.inside(around):
                number = self.add(word, "module", path, path, facts.TYPES)
                inner = self.decls[number].body = self.new_scope("class", number)
            self.scopes[inner].namespace, around = self._full_name(around, word), inner
        return around, find(name, "name")

    def _full_name(self, scope: int, name: str) -> str:
        return f"{self.scopes[scope].namespace}.{name}".lstrip(".")

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        if target is None or target.type not in CONSTANTS:
            super().assign(target, value, whole)
            return
        scope, name = self._placed(target)
        kind: DeclKind = "field" if scope else "variable"
        number = self.add(self.text(name), kind, name or target, whole, facts.TYPES | LISTED)
        self.bind(number, scope).value = value
        self.last_ref = facts.Ref(0, 0, 0, "read", None)

    def on_singleton_class(self, node: Node) -> Expr:
        owner = self._owner_named(find(node, "value"))
        with self.within(owner, self.scope, STATIC):
            return self.field(node, "body")

    def _owner_named(self, node: Node | None) -> int:
        """The class around the code, if that is what the `x` of `def x.name` is, or else -1."""
        self.used(node, "member")
        is_own = self.owner >= 0 and self.text(node) in ("self", self.decls[self.owner].name)
        return self.owner if is_own else -1

    def on_singleton_method(self, node: Node) -> Expr:
        return self._define(node, self._owner_named(find(node, "object")), STATIC)

    def on_method(self, node: Node) -> Expr:
        return self._define(node, self.owner, self.side)

    def _define(self, node: Node, owner: int, side: int) -> Expr:
        """A method whose class is not known is a function that only its own file resolves."""
        is_loose = owner < 0 and (side or self.in_block)
        scope = self.decls[owner].body if owner >= 0 else 0
        with self.within(owner, scope, side, self.text_at(node, "name") or "?"):
            declared = _METHOD.read(self, node)
        self.decls[declared.decl].flags |= facts.PRIVATE if is_loose else side
        return declared

    def on_do_block(self, node: Node) -> Expr:
        """A block in a class's body may be run on the class or on an instance."""
        outer = self.this
        if self.owner >= 0 and not self.method:
            self.this = either([self.receiver(STATIC), self.receiver(0)])
        with self.branch(node):
            value = self.read(node)
        self.this = outer
        return value

    on_block = on_lambda = on_do_block

    def bare(self, name: str, place: Node) -> Result:
        """`super` is a call of the method's own name, further up."""
        if place.type != "super":
            return super().bare(name, place)
        above: Expr = None
        if self.owner >= 0:
            bases = self.decls[self.owner].bases
            above = next(iter(bases), None) if self.side else facts.Super(self.owner)
        result = self.called(self.method or name, place, above)
        self.calls[result.call].spread = True
        return result

    def on_super(self, node: Node) -> Expr:
        return self.bare(facts.SUPER, node)

    def on_undef(self, node: Node) -> Expr:
        for name in find_all(node, "*"):
            self.sent(name, self.receiver(self.side), calls=False)
        return None
