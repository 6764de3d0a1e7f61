"""The extractor of every outlined language. `docs/extending.md` lists its captures."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar, cast, get_args

from msgspec import Struct
from tree_sitter import Language, Node, Query, QueryCursor, Tree

from outrider.index.facts import LISTED, DeclKind, Member, Ref
from outrider.index.file_facts import Facts
from outrider.index.languages.builder import Builder
from outrider.index.model import Kind, Use

_KINDS = frozenset((*get_args(Kind), "extension", "base"))
_USES = frozenset(("call", "bare", "local", "reference"))
_FUNCTIONS = ("function", "method")
_BASE_NAME = re.compile(rb"(?:\w*(?:\.|::|\\))*([\w\x80-\xff]+)")
"""The last word of `shapes.Shape<T>(1)`."""
_TYPE_ARGUMENTS = re.compile(r"<.*>", re.DOTALL)

Captures = dict[str, list[Node]]


class Outliner(Builder):
    """Every use is a member of something unknown, so none is resolved and none is ruled out."""

    query_name: ClassVar[str]

    def __init__(self, source: bytes, tree: Tree) -> None:
        super().__init__(source, tree)
        self._wrappers: dict[Node, Captures] = {}
        self._taken: set[int] = set()
        """The offsets of the names that are already recorded."""
        self._extended: set[int] = set()
        """The offsets of the names of bases."""
        self._any_call = -1
        """Arguments are not read, so one call site stands for all."""
        self._locals: defaultdict[str, set[int]] = defaultdict(set)
        """The lines on which a name is a variable: from where it is set to its function's end."""

    def build(self) -> Facts:
        query = _query(self.tree.language, self.query_name)
        patterns: list[list[Captures]] = [[] for _ in range(query.pattern_count)]
        for number, captures in QueryCursor(query).matches(self.tree.root_node):
            patterns[number].append(captures)
        declarations: list[tuple[str, list[Captures]]] = []
        uses = []
        for matches in filter(None, patterns):
            if matches[0].keys() & _USES:
                uses.append(matches)
            elif "outer" in matches[0]:
                self._wrappers = {at["outer"][0]: at for at in reversed(matches)} | self._wrappers
            else:
                [kind] = _KINDS.intersection(matches[0])
                declarations.append((kind, matches))
        self._nest(declarations)
        self._any_call, call = self.new_call(self.tree.root_node)
        call.spread = True
        for matches in uses:
            [use] = matches[0].keys() & _USES
            self._uses(use, [captures[use][0] for captures in matches])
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

    def _found(self, kind: str, whole: Node, captures: Captures) -> _Found:
        name = captures["name"][0] if "name" in captures else None
        owners = captures.get("owner", [])
        if name is None or name not in self._wrappers:
            return _Found(kind, whole, name, owners)
        name, layers = self._unwrap(name)
        for layer in layers:
            owners = owners + layer.get("owner", [])
        return _Found(kind, whole, name, owners)

    def _nest(self, declarations: list[tuple[str, list[Captures]]]) -> None:
        """Of several patterns for one name the first wins."""
        placed: list[tuple[int, int, int, str, Node, Captures]] = []
        for kind, matches in declarations:
            for captures in matches:
                start, end = (whole := captures[kind][0]).byte_range
                placed.append((start, -end, len(placed), kind, whole, captures))
        around: list[tuple[Node, int]] = []
        for start, _, _, kind, whole, captures in sorted(placed):
            while around and around[-1][0].end_byte <= start:
                around.pop()
            self.scope = 0
            for node, scope in reversed(around):
                if node != whole:
                    self.scope = scope
                    break
            if kind == "variable" and self.scopes[self.scope].kind == "function":
                continue
            found = self._found(kind, whole, captures)
            if found.name and found.name.start_byte in self._taken:
                continue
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
        kind, spelled = cast(DeclKind, found.kind), self.text(place)
        name = spelled.removeprefix(":")
        if not name:
            return -1
        for owner in found.owners:
            written = _TYPE_ARGUMENTS.sub("", self.text(owner)).replace("::", ".")
            self.scope = self.new_scope("class", self.add(written, "extension", owner, found.whole))
        scope = self.scopes[self.scope]
        if scope.kind == "class" and (self.decls[scope.owner].kind != "module" or found.owners):
            kind = "method" if kind == "function" else "field" if kind == "variable" else kind
        number = self.add(name, kind, place, found.whole, 0 if kind == "extension" else LISTED)
        if kind != "extension":
            self._taken.add(place.start_byte)
            self.bind(number, self.scope).column += len(spelled) - len(name)
        if found.kind not in ("variable", "field", "type"):
            body = self.new_scope("function" if kind in _FUNCTIONS else "class", number)
            self.decls[number].body = body
        return self.decls[number].body

    def _uses(self, use: str, nodes: list[Node]) -> None:
        if use == "local":
            for node in nodes:
                line = node.start_point.row + 1
                end = self._function_ends.get(line, line)
                if line not in (lines := self._locals[self.text(node)]):
                    lines.update(range(line, end + 1))
        if use == "bare":
            self._record([at for at in nodes if not self._is_local(at)], "called")
        self._record(nodes, "called" if use == "call" else "read")

    def _is_local(self, node: Node) -> bool:
        return node.start_point.row + 1 in self._locals[self.text(node)]

    @cached_property
    def _function_ends(self) -> dict[int, int]:
        """For each line of a function, the last line of the first such function to end."""
        spans = [(d.last_line, d.first_line) for d in self.decls if d.kind in _FUNCTIONS]
        latest_first = sorted(spans, reverse=True)
        return {line: last for last, first in latest_first for line in range(first, last + 1)}

    def _record(self, nodes: list[Node], use: Use) -> None:
        """Records uses. This runs for each name in a file, so it calls as little as it can."""
        source, taken, extended = self.source, self._taken, self._extended
        call = self._any_call if use == "called" else -1
        known: dict[bytes, tuple[list[Ref], Member, int]] = {}
        for outer in nodes:
            node = outer
            if node.named_child_count and (node := self._unwrap(node)[0]).named_child_count:
                continue  # what is called may be an expression, which has no name
            start, end = node.byte_range
            if start in taken:
                continue
            taken.add(start)
            spelled = source[start:end]
            if (entry := known.get(spelled)) is None:
                name = spelled.decode().removeprefix(":")
                entry = known[spelled] = self._refs[name], Member(None, name), spelled[:1] == b":"
            refs, expr, skipped = entry
            row, column = node.start_point
            how = "extended" if extended and call < 0 and start in extended else use
            refs.append(Ref(row + 1, column + skipped, column + end - start, how, expr, call))


def __getattr__(name: str) -> type[Outliner]:
    """The extractor for the query file of this name."""
    if not _path(name).is_file():
        raise AttributeError(name)
    return type(name, (Outliner,), {"query_name": name})


class _Found(Struct, gc=False):
    kind: str
    whole: Node
    name: Node | None
    owners: list[Node]


@cache
def _query(grammar: Language, name: str) -> Query:
    return Query(grammar, _path(name).read_text("utf-8"))


def _path(name: str) -> Path:
    """Beside the extractor, where the cache's keys cover it."""
    return Path(__file__).with_name(f"{name}.scm")
