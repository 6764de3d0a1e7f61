"""The extractor of every outlined language. `docs/indexing.md` lists the captures that it reads."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar, cast, get_args

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Tree

from outrider.index.facts import LISTED, DeclKind, Facts, Member
from outrider.index.languages.builder import Builder
from outrider.index.model import Kind

_KINDS = frozenset((*get_args(Kind), "extension", "base"))
_USES = frozenset(("call", "bare", "local", "reference"))
_FUNCTIONS = ("function", "method")
_INHERITS = re.compile(r"^; inherits: (\w+)$", re.MULTILINE)
_BLANK = re.compile(r"^; blank: (.+)$", re.MULTILINE)
_BREAK = re.compile(r"^; break: (.+)$", re.MULTILINE)
_BASE_NAME = re.compile(rb"(?:\w*(?:\.|::|\\))*([\w\x80-\xff]+)")
"""The last word of `shapes.Shape<T>(1)`."""
_TYPE_ARGUMENTS = re.compile(r"<.*>", re.DOTALL)

Captures = dict[str, list[Node]]


class Outliner(Builder):
    """Every use is a member of something unknown, so none is linked and none is ruled out."""

    query_name: ClassVar[str]

    def __init__(self, source: bytes, tree: Tree) -> None:
        super().__init__(source, tree)
        self._wrappers: dict[Node, Captures] = {}
        self._taken: set[int] = set()
        """The offsets of the names that are already recorded."""
        self._extended: set[int] = set()
        """The offsets of the names of bases."""

    @classmethod
    def parse(cls, parser: Parser, source: bytes) -> Tree:
        for pattern in _BLANK.findall(_text(cls.query_name)):
            source = re.sub(pattern.encode(), _blank_group, source, flags=re.MULTILINE)
        for pattern in _BREAK.findall(_text(cls.query_name)):
            # A grammar takes a carriage return for a line's end, but rows do not count it.
            source = re.sub(pattern.encode(), lambda found: b"\r" * len(found[0]), source)
        return parser.parse(source)

    def build(self) -> Facts:
        cursor = QueryCursor(_query(self.tree.language, self.query_name))
        declarations, uses = [], []
        for _, captures in sorted(cursor.matches(self.tree.root_node), key=lambda match: match[0]):
            if captures.keys() & _USES:
                uses.append(captures)
            elif "outer" in captures:
                self._wrappers.setdefault(captures["outer"][0], captures)
            else:
                declarations.append(captures)
        self._nest([self._found(captures) for captures in declarations])
        self._uses(uses)
        return super().build()

    def visit(self, node: Node | None) -> None:
        """The query has done the walking."""

    def _unwrap(self, node: Node) -> tuple[Node, list[Captures]]:
        """The name within a qualified name or a declarator, and the layers around it."""
        layers = []
        while wrapper := self._wrappers.get(node):
            layers.append(wrapper)
            node = wrapper["inner"][0]
        return node, layers

    def _found(self, captures: Captures) -> _Found:
        [kind] = captures.keys() & _KINDS
        whole = captures[kind][0]
        name, layers = self._unwrap(captures["name"][0]) if "name" in captures else (None, [])
        shapes = [layer for layer in layers if "callable" in layer or "pointer" in layer]
        is_callable = bool(shapes) and "callable" in shapes[-1]
        owners = [owner for layer in (captures, *layers) for owner in layer.get("owner", ())]
        return _Found(kind, whole, name, owners, is_callable)

    def _nest(self, declarations: list[_Found]) -> None:
        """Of several patterns for one name the first wins, since the sort is stable."""
        around: list[tuple[Node, int]] = []
        for found in sorted(declarations, key=lambda f: (f.whole.start_byte, -f.whole.end_byte)):
            if found.name and found.name.start_byte in self._taken:
                continue
            while around and around[-1][0].end_byte <= found.whole.start_byte:
                around.pop()
            holders = (scope for node, scope in reversed(around) if node != found.whole)
            self.scope = next(holders, 0)
            if found.kind == "base":
                self._add_base(found.whole)
            elif found.name is None and found.kind == "class":
                number = self.add("", "class", found.whole, found.whole)
                self.decls[number].body = self.new_scope("class", number)
                around.append((found.whole, self.decls[number].body))
            elif found.name is None:  # a closure or a block: what it declares is local
                around.append((found.whole, self.new_scope("function")))
            elif (body := self._declare(found, found.name)) >= 0:
                around.append((found.whole, body))

    def _add_base(self, node: Node) -> None:
        scope = self.scopes[self.scope]
        named = _BASE_NAME.match(self.source, node.start_byte, node.end_byte)
        if named and scope.kind == "class":
            self.decls[scope.owner].bases += (Member(None, named[1].decode()),)
            self._extended.add(named.start(1))

    def _declare(self, found: _Found, place: Node) -> int:
        """Gives the scope of its body, or -1."""
        kind, name = cast(DeclKind, found.kind), self.text(place).removeprefix(":")
        if not name or (kind == "variable" and self.scopes[self.scope].kind == "function"):
            return -1
        if kind == "variable" and found.is_callable:
            kind = "function"
        for owner in found.owners:
            written = _TYPE_ARGUMENTS.sub("", self.text(owner)).replace("::", ".")
            self.scope = self.new_scope("class", self.add(written, "extension", owner, found.whole))
        scope = self.scopes[self.scope]
        if scope.kind == "class" and (self.decls[scope.owner].kind != "module" or found.owners):
            kind = "method" if kind == "function" else "field" if kind == "variable" else kind
        number = self.add(name, kind, place, found.whole, 0 if kind == "extension" else LISTED)
        if kind != "extension":
            self._taken.add(place.start_byte)
            self.bind(number, self.scope).column += len(self.text(place)) - len(name)
        if found.kind not in ("variable", "field", "type"):
            body = self.new_scope("function" if kind in _FUNCTIONS else "class", number)
            self.decls[number].body = body
        return self.decls[number].body

    def _uses(self, uses: list[Captures]) -> None:
        bodies = [(d.first_line, d.last_line) for d in self.decls if d.kind in _FUNCTIONS]
        local: defaultdict[str, list[range]] = defaultdict(list)
        """The lines on which a name is a variable: from where it is set to its function's end."""
        for captures in uses:
            [use] = captures.keys() & _USES
            node = self._unwrap(captures[use][0])[0]
            line = node.start_point.row + 1
            if use == "local":
                end = min((last for first, last in bodies if first <= line <= last), default=line)
                local[self.text(node)].append(range(line, end + 1))
            elif use == "bare" and not any(line in lines for lines in local[self.text(node)]):
                use = "call"
            self._use(node, called=use == "call")

    def _use(self, node: Node, *, called: bool) -> None:
        """What is called may also be an expression, which has no name."""
        if node.start_byte in self._taken or node.named_child_count:
            return
        self._taken.add(node.start_byte)
        name = self.text(node).removeprefix(":")
        ref = self.refer(name, node, Member(None, name))
        ref.column += len(self.text(node)) - len(name)
        if node.start_byte in self._extended and not called:
            ref.use = "extended"
        if called:
            ref.use, (ref.call, call) = "called", self.new_call()
            call.callee, call.spread = ref.expr, True


def __getattr__(name: str) -> type[Outliner]:
    """The extractor for the query file of this name."""
    if not _path(name).is_file():
        raise AttributeError(name)
    return type(name, (Outliner,), {"query_name": name})


@dataclass(frozen=True, slots=True)
class _Found:
    kind: str
    whole: Node
    name: Node | None
    owners: list[Node]
    is_callable: bool


@cache
def _query(grammar: Language, name: str) -> Query:
    return Query(grammar, _text(name))


@cache
def _text(name: str) -> str:
    own = _path(name).read_text("utf-8")
    return "\n".join((own, *map(_text, _INHERITS.findall(own))))


def _blank_group(match: re.Match[bytes]) -> bytes:
    """Spaces in place of the first group, so that no position moves."""
    start, end = (offset - match.start() for offset in match.span(1))
    return match[0][:start] + re.sub(rb"[^\r\n]", b" ", match[1]) + match[0][end:]


def _path(name: str) -> Path:
    """Beside the extractor, where the cache's keys cover it."""
    return Path(__file__).with_name(f"{name}.scm")
