"""Go's types and signatures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import Apply, Declared, Expr, Imported
from outrider.index.languages import base
from outrider.index.languages.builder import parts
from outrider.index.languages.language import PRELUDE


class Types(base.Extractor):
    rows = {
        "type_identifier": base.Identifier(is_type=True),
        "package_identifier": base.Identifier(),
        "qualified_type": base.Access("package", is_type=True),
        "pointer_type parenthesized_type negated_type": base.Through(),
        "generic_type": base.Generic("type", "type_arguments/*"),
        "slice_type array_type implicit_length_array_type": base.Generic(
            arguments="element", of="slice", visits="length"
        ),
        "map_type": base.Generic(arguments="key,value", of="table"),
        "channel_type": base.Generic(arguments="value", of="channel"),
    }

    def built_in(self, name: str, *arguments: Expr) -> Expr:
        """The prelude is a package like any other, so its types are imported."""
        return Apply(Imported(PRELUDE, name), arguments)

    def on_type_elem(self, node: Node) -> Expr:
        """A union has no members."""
        options = self.each(node)
        return options[0] if len(options) == 1 else None

    def on_struct_type(self, node: Node) -> Expr:
        number = self.add("", "class", node, node)
        self.struct(number, node)
        return Declared(number)

    def on_interface_type(self, node: Node) -> Expr:
        if not parts(node):
            return None
        number = self.add("", "interface", node, node)
        self.interface(number, node)
        return Declared(number)

    def on_function_type(self, node: Node) -> Expr:
        number = self.add("", "function", node, node)
        with self.signature(number, node):
            return Declared(number)

    on_type_constraint = on_type_elem

    def struct(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        decl.body = self.new_scope("class", number)
        with self.inside(decl.body):
            for field in (field for fields in parts(node) for field in parts(fields)):
                written = field.child_by_field_name("type")
                names, flags = field.children_by_field_name("name"), decl.flags & facts.LISTED
                held = self.visit(written) if names else self.used(written, "extended")
                if not names and (name := type_name(written)):
                    decl.bases += (held,)
                    names, flags = [name], 0
                for name in names:
                    self.declare(name, "field", field, flags).type = held

    def interface(self, number: int, node: Node) -> None:
        decl = self.decls[number]
        decl.body = self.new_scope("class", number)
        decl.flags |= facts.STRUCTURAL
        with self.inside(decl.body):
            for element in parts(node):
                if name := element.child_by_field_name("name"):
                    self.declare(name, "method", element, decl.flags & facts.LISTED)
                    with self.signature(len(self.decls) - 1, element):
                        pass
                elif embedded := self.used(element, "extended"):
                    decl.bases += (embedded,)

    @contextmanager
    def generic(self, number: int, node: Node) -> Iterator[None]:
        """Enters the scope of a declaration's type parameters, if it has any."""
        groups = parts(node.child_by_field_name("type_parameters"))
        with self.inside(self.new_scope("block", number) if groups else self.scope):
            for group in groups:
                bound = self.field(group, "type")
                for name in group.children_by_field_name("name"):
                    self.type_parameter(number, name, bound)
            yield

    def type_parameter(self, owner: int, name: Node, bound: Expr) -> None:
        self.declare(name, "type parameter", name).type = bound
        self.decls[owner].type_parameters += (Declared(len(self.decls) - 1),)

    @contextmanager
    def signature(self, number: int, node: Node) -> Iterator[None]:
        """Enters a function. Its types are read outside it, where no parameter hides them."""
        decl, result = self.decls[number], node.child_by_field_name("result")
        parameters = self._parameters(node.child_by_field_name("parameters"))
        results = []
        if result and result.type == "parameter_list":
            results = self._parameters(result)
            types = [self.decls[n].type for n in results]
            decl.type = types[0] if len(types) == 1 else self.built_in("tuple", *types)
        else:
            decl.type = self.visit(result)
        decl.parameters = tuple(parameters)
        with self.function_body(number):
            for parameter in parameters + results:
                self.bind(parameter, self.scope)
            yield

    def _parameters(self, node: Node | None) -> list[int]:
        numbers = []
        for group in parts(node):
            held, flags = self.field(group, "type"), 0
            if group.type == "variadic_parameter_declaration":
                held, flags = self.built_in("slice", held), facts.REST
            names = group.children_by_field_name("name")
            for name in names or [group]:
                numbers.append(
                    self.add(self.text(name) if names else "", "parameter", name, group, flags)
                )
                self.decls[-1].type = held
        return numbers


def type_name(node: Node | None) -> Node | None:
    """The `T` of `*pkg.T[X]`."""
    while node and node.type != "type_identifier":
        inner = parts(node)
        node = inner[-1 if node.type == "qualified_type" else 0] if inner else None
    return node
