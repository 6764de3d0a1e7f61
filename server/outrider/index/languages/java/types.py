"""Java's types and imports."""

from __future__ import annotations

from tree_sitter import Node, Tree

from outrider.index.facts import (
    SPACES,
    TYPES,
    Apply,
    Builtin,
    Declared,
    Expr,
    Imported,
    Member,
    TypeOf,
)
from outrider.index.languages.builder import NULL, Builder, always, built_in, either, parts
from outrider.index.languages.java import OWN_PACKAGE


def array_of(element: Expr, dimensions: int = 1) -> Expr:
    for _ in range(dimensions):
        element = built_in("$Array", element)
    return element


class Types(Builder):
    def __init__(self, source: bytes, tree: Tree) -> None:
        super().__init__(source, tree)
        self._imports = self.outermost_scope()
        self.scopes[self._imports].stars = (Imported(OWN_PACKAGE),)

    def on_package_declaration(self, node: Node) -> Expr:
        """The file's package outranks star imports, so it stays the last star."""
        package = self.text(parts(node)[-1]) if parts(node) else ""
        self.scopes[self._imports].stars = (Imported(OWN_PACKAGE + package),)
        return None

    def on_import_declaration(self, node: Node) -> Expr:
        children = parts(node)
        places = _dotted(children[0]) if children else []
        if not places:
            return None
        names, is_star = [self.text(place) for place in places], children[-1].type == "asterisk"
        is_static = any(child.type == "static" for child in node.children)
        latest = max(0, len(names) - 1 + is_star - is_static)
        first = next((n for n, name in enumerate(names) if name[:1].isupper()), latest)
        value: Expr = Imported(".".join(names[:first]))
        for position in range(first, len(names)):
            name, is_last = names[position], position == len(names) - 1 and not is_star
            space = SPACES if is_last and is_static else TYPES
            self.refer(name, places[position], Member(value, name, space), "imported")
            value = Member(value, name, 0 if is_last else TYPES)
        scope = self.scopes[self._imports]
        if is_star:
            scope.stars = (value, *scope.stars)
        else:
            number = self.add(names[-1], "alias", places[-1], node, SPACES if is_static else TYPES)
            self.bind(number, self._imports).value = value
        return None

    on_module_declaration = always(None)

    def on_type_identifier(self, node: Node) -> Expr:
        return None if self.text(node) == "var" else self.named(node, TYPES)

    def on_scoped_type_identifier(self, node: Node) -> Expr:
        children = parts(node)
        outer = self.type_name(children[0])
        return self.selected(outer, children[-1], TYPES)

    on_scoped_identifier = on_scoped_type_identifier

    def type_name(self, node: Node | None) -> Expr:
        """A type without its arguments, which the grammar may have taken for a plain name."""
        if node and node.type == "identifier":
            return self.named(node, TYPES)
        found = self.visit(node)
        return found.base if isinstance(found, Apply) else found

    def on_generic_type(self, node: Node) -> Expr:
        base = self.visit(node.named_children[0])
        return Apply(base, self.each(node.named_children[-1]))

    def on_array_type(self, node: Node) -> Expr:
        return self.with_dimensions(self.field(node, "element"), node)

    def with_dimensions(self, element: Expr, node: Node) -> Expr:
        return array_of(element, self.text(node.child_by_field_name("dimensions")).count("["))

    def on_integral_type(self, node: Node) -> Expr:
        return TypeOf(Builtin(f"${self.text(node)}"))

    on_floating_point_type = on_boolean_type = on_integral_type
    on_annotated_type = on_wildcard = Builder.last
    on_void_type = always(NULL)

    def on_catch_type(self, node: Node) -> Expr:
        return either(self.each(node))

    def on_annotation(self, node: Node) -> Expr:
        annotation = self.type_name(node.child_by_field_name("name"))
        for argument in parts(node.child_by_field_name("arguments")):
            if argument.type == "element_value_pair":
                self.selected(annotation, argument.child_by_field_name("key"), SPACES)
            self.visit(argument.child_by_field_name("value") or argument)
        return None

    on_marker_annotation = on_annotation

    def type_parameters(self, node: Node | None) -> tuple[Expr, ...]:
        found: list[Expr] = []
        for parameter in parts(node):
            children = {child.type: child for child in parts(parameter)}
            if name := children.get("type_identifier"):
                found.append(Declared(len(self.decls)))
                decl = self.declare(name, "type parameter", parameter, TYPES)
                bounds = [self.visit(bound) for bound in parts(children.get("type_bound"))]
                decl.type = self.intersection(parameter, bounds) or built_in("Object")
        return tuple(found)


def _dotted(node: Node) -> list[Node]:
    if node.type == "scoped_identifier":
        return [place for part in parts(node) for place in _dotted(part)]
    return [node]
