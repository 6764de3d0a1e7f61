"""Works out the strings, paths, objects and arrays in a JavaScript config, without running it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from posixpath import dirname, join, normpath
from typing import NamedTuple

import tree_sitter
import tree_sitter_typescript
from tree_sitter import Node

from outrider.index.languages.manifests import table, value_at

TOP = "/\0"
"""Stands for the workspace's absolute path."""
_MAX_BYTES = 200_000
_MAX_DEPTH = 40
_MAX_STEPS = 20_000
_MAX_LENGTH = 1_000
_WRAPPERS = (
    "parenthesized_expression",
    "as_expression",
    "satisfies_expression",
    "await_expression",
    "template_substitution",
    "computed_property_name",
    "return_statement",
)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_PATH_FUNCTIONS: dict[str, Callable[..., str]] = {
    "join": lambda *steps: normpath("/".join(steps)),
    "dirname": lambda path, *_: dirname(path),
    "URL": lambda path, base="", *_: join(dirname(base), path),
    **dict.fromkeys(
        ("fileURLToPath", "fromFileUrl", "normalize", "normalizePath", "realpathSync", "slash"),
        lambda path, *_: path,
    ),
}


class Regex(NamedTuple):
    source: str


class Scope(NamedTuple):
    path: str
    arguments: dict[str, object]


class _Function(NamedTuple):
    node: Node
    scope: Scope


class Constants:
    """Evaluates one config and what it imports. A value that only a run could tell is None."""

    def __init__(
        self, home: str, read: Callable[[str], str], find: Callable[[str, str], str | None]
    ) -> None:
        """`home` is where the tool is started. `find` gives the file of a relative import."""
        self._cwd = join(TOP, home)
        self._find = find
        self.syntax = cache(
            lambda path: _parser().parse(read(path).encode()[:_MAX_BYTES]).root_node
        )
        self._depth = self._steps = 0

    def value(self, node: Node | None, scope: Scope) -> object:
        if node is None or self._depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return None
        self._depth, self._steps = self._depth + 1, self._steps + 1
        found = self._evaluate(node, scope)
        self._depth -= 1
        return None if isinstance(found, str) and len(found) > _MAX_LENGTH else found

    def key(self, node: Node | None, scope: Scope) -> object:
        """The name of a property, however it is written."""
        is_plain = node is not None and node.type.endswith("property_identifier")
        return text(node) if is_plain else self.value(node, scope)

    def _evaluate(self, node: Node, scope: Scope) -> object:
        field, children = node.child_by_field_name, parts(node)
        match node.type:
            case "string_fragment":
                return text(node)
            case "escape_sequence":
                return text(node)[1:]
            case "string" | "template_string":
                return _concatenated([self.value(child, scope) for child in children])
            case "binary_expression" if text(field("operator")) == "+":
                return _concatenated([self.value(child, scope) for child in children])
            case "regex":
                return Regex(text(field("pattern")))
            case "array":
                return [item for child in children for item in self._elements(child, scope)]
            case "object":
                return dict(pair for child in children for pair in self._properties(child, scope))
            case "identifier" | "shorthand_property_identifier" | "member_expression":
                return self._named(node, scope)
            case "call_expression" | "new_expression":
                return self._called(node, scope)
            case "statement_block":
                return self.value(children[-1], scope) if children else None
            case kind if kind in _FUNCTIONS:
                return _Function(node, scope)
        return self.value(children[0], scope) if children and node.type in _WRAPPERS else None

    def _elements(self, node: Node, scope: Scope) -> list[object]:
        if node.type != "spread_element":
            return [self.value(node, scope)]
        spread = self.value(node.named_child(0), scope)
        return spread[:_MAX_LENGTH] if isinstance(spread, list) else []

    def _properties(self, node: Node, scope: Scope) -> Iterator[tuple[str, object]]:
        if node.type == "spread_element":
            yield from table(self.value(node.named_child(0), scope)).items()
        elif isinstance(key := self.key(node.child_by_field_name("key") or node, scope), str):
            yield key, self.value(node.child_by_field_name("value") or node, scope)

    def _named(self, node: Node, scope: Scope) -> object:
        name = text(node)
        if name in ("__dirname", "import.meta.dirname"):
            return dirname(join(TOP, scope.path))
        if name in ("__filename", "import.meta.filename", "import.meta.url"):
            return join(TOP, scope.path)
        if node.type == "member_expression":
            owner = self.value(node.child_by_field_name("object"), scope)
            member = text(node.child_by_field_name("property"))
            return owner if member in ("pathname", "href") else value_at(owner, member)
        if name in scope.arguments:
            return scope.arguments[name]
        block = node.parent
        while block is not None:
            if block.type in ("program", "statement_block"):
                for found in self._declared(block, name, scope):
                    return found
            block = block.parent
        return None

    def _declared(self, block: Node, name: str, scope: Scope) -> Iterator[object]:
        """The values that a block's own statements give to a name."""
        for outer in block.named_children:
            statement = outer.child_by_field_name("declaration") or outer
            if statement.type == "import_statement":
                source = self.value(statement.child_by_field_name("source"), scope)
                for bound in descendants(statement, "identifier"):
                    if text(bound) == name and (parent := bound.parent):
                        exported = text(parent.child_by_field_name("name")) or "default"
                        yield self._imported(source, exported, scope)
            for declared in (statement, *statement.named_children):
                target, value = map(declared.child_by_field_name, ("name", "value"))
                if text(target) == name:
                    yield self.value(value or declared, scope)
                elif target and name in map(text, target.named_children):
                    yield value_at(self.value(value, scope), name)

    def _imported(self, source: object, name: str, scope: Scope) -> object:
        path = self._find(scope.path, source) if isinstance(source, str) else None
        if path is None:
            return None
        program, inner = self.syntax(path), Scope(path, {})
        for statement in program.named_children:
            whole = statement.child_by_field_name("value")  # of `export default`
            if (first := statement.named_child(0) if statement.named_child_count else None) and (
                text(first.child_by_field_name("left")) == "module.exports"
            ):
                whole = first.child_by_field_name("right")
            if whole and name == "default":
                return self.value(whole, inner)
            if whole and (member := value_at(self.value(whole, inner), name)):
                return member
        return next(self._declared(program, name, inner), None)

    def _called(self, node: Node, scope: Scope) -> object:
        callee, listed = node.named_child(0), node.child_by_field_name("arguments")
        given = [item for child in parts(listed) for item in self._elements(child, scope)]
        if isinstance(function := self.value(callee, scope), _Function):
            return self._applied(function, given)
        name = text(callee).rpartition(".")[2]
        steps = [step for step in given if isinstance(step, str)]
        if len(steps) < len(given):
            return None
        if text(callee) in ("require.resolve", "import.meta.resolve") and steps:
            return join(TOP, dirname(scope.path), steps[0]) if steps[0][:1] == "." else steps[0]
        if name == "require" and steps:
            return self._imported(steps[0], "default", scope)
        if name in ("resolve", "cwd"):
            return normpath(join(self._cwd, *steps))
        return _PATH_FUNCTIONS[name](*steps) if steps and name in _PATH_FUNCTIONS else None

    def _applied(self, function: _Function, given: list[object]) -> object:
        field, arguments = function.node.child_by_field_name, dict(function.scope.arguments)
        for number, parameter in enumerate(parts(field("parameters")) or [field("parameter")]):
            name = text(parameter and (parameter.child_by_field_name("pattern") or parameter))
            rest = given[number:]
            arguments[name.removeprefix("...")] = rest if "..." in name else next(iter(rest), None)
        return self.value(field("body"), Scope(function.scope.path, arguments))


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def descendants(node: Node, *kinds: str) -> Iterator[Node]:
    """The nodes of some kinds under a node, in source order."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in kinds:
            yield node
        pending += reversed(node.named_children)


def _concatenated(pieces: list[object]) -> str | None:
    known = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(known) if len(known) == len(pieces) else None


def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_typescript.language_typescript()))
