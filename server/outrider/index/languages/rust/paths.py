"""Rust's paths, modules and imports."""

from __future__ import annotations

import re

from tree_sitter import Node

from outrider.index.facts import (
    LISTED,
    SPACES,
    TYPES,
    VALUES,
    Declared,
    Expr,
    Imported,
    Member,
    Name,
    Typed,
    TypeOf,
)
from outrider.index.languages.builder import first_part, parts
from outrider.index.languages.rust import BY_PATH, CHILD
from outrider.index.languages.rust.attributes import Attributes

_NAMES = ("identifier", "type_identifier", "primitive_type")
_ONLY_IN_TESTS = re.compile(r"#\[cfg\((all\()?test\b")
_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')


class Paths(Attributes):
    carried = "self_type", "_tests_end"
    self_type: Expr = None

    def begin(self) -> None:
        self.facts.shared = self.outermost_scope()

    def path(self, node: Node | None, space: int) -> Expr:
        """Only the last name of a path is looked for in `space`."""
        if node is None:
            return None
        text = self.text(node)
        if node.type in ("self", "super", "crate") or text == "$crate":
            return Imported("crate") if "crate" in text else self._ancestor(text.count("super"))
        if text == "Self":
            return TypeOf(Typed(self.self_type))
        if node.type in _NAMES:
            return self.named(node, space)
        if node.type in ("scoped_identifier", "scoped_type_identifier"):
            outer, name = node.child_by_field_name("path"), node.child_by_field_name("name")
            if name and name.type == "super":
                return self._ancestor(text.count("super"))
            if outer is None:
                return self.path(name, space)
            return self.selected(self.prefix(outer), name, space)
        return TypeOf(Typed(self.visit(node)))

    def prefix(self, node: Node | None) -> Expr:
        found = self.path(node, TYPES)
        if found is self.last_ref.expr:
            self.last_ref.use = "member"
        return found

    def on_scoped_identifier(self, node: Node) -> Expr:
        return self.path(node, VALUES)

    on_identifier = on_scoped_identifier

    def on_mod_item(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        if body is None:
            names = [*(self.decls[number].name for number in self._modules()), self.text(name)]
            given = _PATH_ATTRIBUTE.search(self.attributes(node))
            names[-1] = given[1] if given else names[-1].removeprefix("r#")
            module = (BY_PATH if given else CHILD) + "/".join(names)
            self.declare(name, "alias", node, TYPES).value = Imported(module)
            return None
        number = len(self.decls)
        decl = self.declare(name, "module", node, LISTED | TYPES)
        decl.body = self.new_scope("block", number)
        self.scopes[decl.body].parent = self.facts.shared  # it inherits no names but macros
        with self.inside(decl.body):
            self.visit(body)
        return None

    def on_extern_crate_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        crate = Imported("crate" if self.text(name) == "self" else self.text(name))
        self.declare(node.child_by_field_name("alias") or name, "alias", node, TYPES).value = crate
        return None

    def on_use_declaration(self, node: Node) -> Expr:
        self._use(node.child_by_field_name("argument"), None, node)
        return None

    def _use(self, node: Node | None, outer: Expr, whole: Node) -> None:
        if node is None:
            return
        field = node.child_by_field_name
        if node.type == "use_list":
            for child in parts(node):
                self._use(child, outer, whole)
        elif node.type == "scoped_use_list":
            self._use(field("list"), self._under(outer, field("path"), TYPES), whole)
        elif node.type == "use_wildcard":
            source = self._under(outer, first_part(node), TYPES)
            scope = self.scopes[self.scope]
            is_stand_in = _ONLY_IN_TESTS.search(self.attributes(whole))
            scope.stars = (source, *scope.stars) if is_stand_in else (*scope.stars, source)
        else:
            path = field("path") or node if node.type == "use_as_clause" else node
            place, value = field("alias") or field("name") or node, self._under(outer, path, SPACES)
            name, space = self.text(place), TYPES if value is outer else SPACES
            if isinstance(value, Name | Member):
                name = value.name if name == "self" else name
                if value is not outer:  # an import brings the name in whichever space is sought
                    self.last_ref.use = "imported"
                    value = _in_any_space(value)
            self.bind(self.add(name, "alias", place, whole, space), self.scope).value = value

    def _under(self, outer: Expr, node: Node | None, space: int) -> Expr:
        if outer is None or node is None:
            return outer or self.path(node, space)
        if node.type == "scoped_identifier":
            outer = self._under(outer, node.child_by_field_name("path"), TYPES)
            node = node.child_by_field_name("name")
        return outer if self.text(node) == "self" else self.selected(outer, node, space)

    def _ancestor(self, steps: int) -> Expr:
        modules = self._modules()
        if steps < len(modules):
            return Declared(modules[-1 - steps])
        return Imported("::".join(["self"] + ["super"] * (steps - len(modules))))

    def _modules(self) -> list[int]:
        """The inline modules around the code, the outermost first."""
        found, owner = [], self.scopes[self.scope].owner
        while owner >= 0:
            found += [owner] if self.decls[owner].kind == "module" else []
            owner = self.scopes[self.decls[owner].scope].owner
        return found[::-1]


def _in_any_space(expr: Name | Member) -> Expr:
    if isinstance(expr, Name):
        return Name(expr.name, expr.scope, expr.at)
    return Member(expr.receiver, expr.name)
