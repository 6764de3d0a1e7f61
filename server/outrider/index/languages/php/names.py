"""PHP's namespaces and imports, and the names of classes, functions and constants."""

from __future__ import annotations

from posixpath import basename

from tree_sitter import Node

from outrider.index.facts import (
    METHODS,
    TYPES,
    Builtin,
    Declared,
    Expr,
    Imported,
    Member,
    Name,
    Scope,
    Text,
    This,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import NULL
from outrider.index.languages.php import CONSTANTS, FILE
from outrider.index.languages.php.docblocks import array_of
from outrider.index.model import Use

NAMES = frozenset(("name", "qualified_name", "relative_name", "relative_scope"))
_OWN_CLASS = ("self", "static", "parent")
_SCALARS = "string int integer float double bool boolean true false resource"
_KEYWORD_TYPES: dict[str, Expr] = {
    **{name: TypeOf(Builtin(name)) for name in _SCALARS.split()},
    **dict.fromkeys(("null", "void", "never"), NULL),
    **dict.fromkeys(("mixed", "object", "callable", "iterable"), None),
    "array": array_of(None),
}


class Names(base.Extractor):
    """Scope 0 is the global namespace. Variables have scopes of their own, which lead to none."""

    carried = ("namespace", "globals", "parent")
    namespace = globals = 0
    """The scopes of the namespace that the code is in, and of the file's top-level variables."""
    parent: Expr = None
    """The class that the current one extends."""

    def begin(self) -> None:
        self.scopes[0].namespace = ""
        self.scopes.append(Scope("block", -1, -1))
        self.scope = self.globals = len(self.scopes) - 1
        self._open("")

    def _open(self, namespace: str) -> None:
        self.scopes.append(Scope("module", 0, -1, namespace=namespace))
        self.namespace = len(self.scopes) - 1

    @property
    def home(self) -> int:
        """The scope that classes, functions and constants are declared in."""
        return self.namespace if self.scopes[self.namespace].namespace else 0

    def on_namespace_definition(self, node: Node) -> None:
        self._open(self.text_at(node, "name").replace("\\", "."))
        self.at(node, "body/*")

    def on_namespace_use_declaration(self, node: Node) -> None:
        prefix = self.text_at(node, ".namespace_name")
        for clause in find_all(node, "body/*|.namespace_use_clause"):
            if not (path := find(clause, "0")):
                continue
            kind = (self.text_at(clause, "type") or self.text_at(node, "type")).lower()
            space = {"function": METHODS, "const": CONSTANTS}.get(kind, TYPES)
            written = f"{prefix}\\{self.text(path)}".lstrip("\\")
            module, _, name = written.replace("\\", ".").rpartition(".")
            place = find(path, "-1") or path
            meant = self.refer(name, place, self.resolved(f"\\{written}", space), "imported").expr
            alias = find(clause, "alias") or place
            value = Imported(module, name) if module else meant
            self.alias(self.text(alias), alias, value, self.namespace, space)

    def on_include_expression(self, node: Node) -> None:
        """The end of the path names the file: its start is mostly a constant or a variable."""
        path = self.last(node)
        if isinstance(path, Text) and path.parts and isinstance(end := path.parts[-1], str):
            place = node
            while place.named_child_count and not place.type.endswith("string"):
                place = place.named_children[-1]
            if name := basename(end).partition(".")[0]:
                self.refer(name, place, Imported(FILE + end.lstrip("/")), "imported")

    on_include_once_expression = on_include_expression
    on_require_expression = on_require_once_expression = on_include_expression

    def resolved(self, written: str, space: int, at: int = 0) -> Name | Member:
        """What a name means here. Only the first word of a qualified one can be an import."""
        *path, name = written.split("\\")
        if not path:
            return Name(name, self.namespace, at, space)
        scope = self.scopes[self.namespace]
        if path[0].lower() == "namespace":
            path[0] = scope.namespace or ""
        elif path[0]:
            start = f"{scope.namespace}.{path[0]}"
            for number in scope.names.get(path[0], ()):
                match self.decls[number].value:
                    case Imported(module, last):
                        start = f"{module}.{last}"
                    case Name(last, 0):
                        start = last
            path[0] = start
        module = ".".join(path).lstrip(".")
        return Member(Imported(module), name, space) if module else Name(name, 0, at, space)

    def type_named(self, written: str) -> Expr:
        """The type that a keyword or a name in a docblock stands for."""
        if (word := written.lower()) in _KEYWORD_TYPES or "-" in word:
            return _KEYWORD_TYPES.get(word)
        if word == "parent":
            return self.parent
        if word in ("self", "static", "$this"):
            kind = Declared if word == "self" else This
            return kind(self.owner) if self.owner >= 0 else None
        templates = (
            t for t in reversed(self.generics) if isinstance(t, Name) and t.name == written
        )
        return next(templates, None) or self.resolved(written, TYPES)

    def used_as(self, node: Node | None, use: Use, space: int, call: int = -1) -> Expr:
        """Only a bare or qualified name takes its space from where it stands."""
        if node is None or node.type not in NAMES:
            return self.used(node, use, call)
        written = self.text(node)
        if space == TYPES and written.lower() in _OWN_CLASS:
            expr = self.type_named(written)
            expr = TypeOf(expr) if isinstance(expr, This) else expr
            if call < 0 or expr is None:
                return expr
            # `new self` is filed under the name of the class that it constructs.
            named = expr if isinstance(expr, Name | Member) else self.decls[self.owner]
            self.refer(named.name, node, Declared(self.owner) if named is not expr else expr)
        else:
            expr = self.resolved(written, space, node.start_byte)
            self.refer(expr.name, node.children[-1] if node.child_count else node, expr, use)
        if call >= 0:
            self.mark_called(call)
        return expr

    def on_name(self, node: Node) -> Expr:
        if self.text(node) == "__CLASS__":
            return self.type_named("self")
        return self.used_as(node, "read", CONSTANTS)

    on_qualified_name = on_relative_name = on_name

    def on_named_type(self, node: Node) -> Expr:
        if (written := self.text(node).lower()) in _KEYWORD_TYPES or written in _OWN_CLASS:
            return self.type_named(written)
        return self.type(find(node, "0"))

    on_primitive_type = on_bottom_type = on_named_type
