"""Rust's types and generics. A reference is the type that it refers to."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import TYPES, VALUES, Apply, Builtin, Declared, Expr, Name, TypeOf
from outrider.index.languages import base
from outrider.index.languages.builder import NULL, built_in, parts
from outrider.index.languages.rust.paths import Paths

_MARKERS = ("Send", "Sync", "Sized", "Copy", "Unpin")
_NOT_TYPES = ("lifetime", "removed_trait_bound", "use_bounds")


class Types(Paths):
    rows = {
        "reference_type pointer_type type_binding higher_ranked_trait_bound": base.Through("type"),
        "bracketed_type abstract_type dynamic_type": base.Through(),
        "qualified_type": base.Through("alias,type"),
        "tuple_type": base.Generic(arguments="*", of="tuple"),
        "array_type": base.Generic(arguments="element", of="slice", visits="length"),
        "unit_type": base.Constant(TypeOf(Builtin("unit"))),
        "visibility_modifier lifetime label line_comment block_comment": base.Constant(),
        "never_type": base.Constant(NULL),
        "type_cast_expression": base.Cast(),
    }
    placeholder: Expr = None
    """What `_` stands for."""

    def on_type_identifier(self, node: Node) -> Expr:
        name = self.text(node)
        if name in ("Self", "_"):
            return self.self_type if name == "Self" else self.placeholder
        return self.named(node, TYPES)

    def on_scoped_type_identifier(self, node: Node) -> Expr:
        return self.path(node, TYPES)

    def on_primitive_type(self, node: Node) -> Expr:
        return built_in(self.text(node))

    def on_generic_type(self, node: Node) -> Expr:
        generic = self.path(node.child_by_field_name("type"), TYPES)
        arguments = self.type_arguments(node.child_by_field_name("type_arguments"))
        return Apply(generic, arguments) if arguments else generic

    on_generic_type_with_turbofish = on_generic_type

    def type_arguments(self, node: Node | None) -> tuple[Expr, ...]:
        """A binding such as `Item = T` counts as one more argument."""
        return tuple(self.visit(child) for child in parts(node) if child.type != "lifetime")

    def on_bounded_type(self, node: Node) -> Expr:
        return self.intersection(node, self.bounds(node), self.generics)

    def bounds(self, node: Node | None) -> list[Expr]:
        wanted = [n for n in parts(node) if n.type not in _NOT_TYPES]
        return [self.visit(child) for child in wanted if self.text(child) not in _MARKERS]

    def on_function_type(self, node: Node) -> Expr:
        number = self.add("", "function", node, node)
        decl = self.decls[number]
        for parameter in parts(node.child_by_field_name("parameters")):
            decl.parameters += (taken := self.add("", "parameter", parameter, parameter),)
            self.decls[taken].type = self.visit(parameter.child_by_field_name("type") or parameter)
        decl.type = self.field(node, "return_type")
        return Declared(number)

    def type_parameters(self, item: Node) -> tuple[Expr, ...]:
        """Declares an item's generics in the current scope, with the bounds of its `where`."""
        bounds: dict[int, list[Expr]] = {}
        for node in parts(item.child_by_field_name("type_parameters")):
            name = node.child_by_field_name("name")
            if name and node.type in ("type_parameter", "const_parameter"):
                number = len(self.decls)
                self.declare(name, "type parameter", node, TYPES | VALUES)
                bounds[number] = self.bounds(node.child_by_field_name("bounds"))
        names = self.scopes[self.scope].names
        for clause in parts(item):
            for predicate in parts(clause) if clause.type == "where_clause" else ():
                left = self.field(predicate, "left")
                found = self.bounds(predicate.child_by_field_name("bounds"))
                if isinstance(left, Name) and left.name in names:
                    bounds.get(names[left.name][0], []).extend(found)
        for number, found in bounds.items():
            callables = [bound for bound in found if self._is_function(bound)]
            self.decls[number].type = self.intersection(item, callables[:1] or found)
        declared = tuple(map(Declared, bounds))
        self.generics += declared
        return declared

    def parameter_type(self, node: Node | None) -> Expr:
        """`F: Fn(A) -> B` is spelled out in place of `F`, so that a call can infer `B`."""
        found = self.visit(node)
        if isinstance(found, Name):
            for number in self.scopes[self.scope].names.get(found.name, ()):
                decl = self.decls[number]
                if decl.kind == "type parameter" and self._is_function(decl.type):
                    return decl.type
        return found

    def _is_function(self, expr: Expr) -> bool:
        return isinstance(expr, Declared) and self.decls[expr.decl].kind == "function"
