"""Java's classes, their members, and local variables."""

from __future__ import annotations

from tree_sitter import Node, Tree

from outrider.index import facts
from outrider.index.facts import (
    LISTED,
    METHODS,
    TYPES,
    VALUES,
    Apply,
    Decl,
    Declared,
    DeclKind,
    Expr,
    Typed,
)
from outrider.index.languages.builder import built_in, parts
from outrider.index.languages.java import CALL, CONSTRUCTOR
from outrider.index.languages.java.types import Types, array_of

_KINDS: dict[str, DeclKind] = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_MODIFIERS = {"static": facts.STATIC, "final": facts.FINAL, "private": facts.STATIC}
"""A private method is like a static one in that nothing overrides it."""
_OF_OBJECT = ("equals", "hashCode", "toString")


class Definitions(Types):
    def __init__(self, source: bytes, tree: Tree) -> None:
        super().__init__(source, tree)
        self.result: Expr = None
        """A value of the type that the method around the code returns."""
        self.expected: dict[int, Expr] = {}
        """By node, a value of the type that is wanted of a lambda."""

    def given(self, node: Node | None, wanted: Expr) -> Expr:
        """Visits an expression whose type is declared elsewhere."""
        if node and node.type == "lambda_expression":
            self.expected[node.id] = wanted
        return self.visit(node)

    def on_class_declaration(self, node: Node) -> Expr:
        field = node.child_by_field_name
        flags = LISTED | TYPES | self._modifiers(node)
        number = len(self.decls)
        decl = self.declare(field("name") or node, _KINDS.get(node.type, "class"), node, flags)
        with self.inside(self.new_scope("block")):
            decl.type_parameters = self.type_parameters(field("type_parameters"))
            for clause in parts(node):
                if clause.type == "superclass":
                    decl.bases += tuple(map(self._base, parts(clause)))
                elif clause.type in ("super_interfaces", "extends_interfaces"):
                    decl.bases += tuple(self._base(n) for c in parts(clause) for n in parts(c))
                elif clause.type == "permits":
                    self.visit(clause)
            if decl.kind == "enum":
                decl.bases += (built_in("Enum", Declared(number)),)
            elif not field("superclass") and not decl.name.startswith("$"):
                decl.bases += (built_in("Object"),)
            self.class_body(field("body"), number, field("parameters"))
        return None

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def class_body(self, body: Node | None, number: int, components: Node | None = None) -> None:
        decl, outer = self.decls[number], self.owner
        decl.body, self.owner = self.new_scope("class", number), number
        with self.inside(decl.body):
            for component in parts(components):
                if (found := self._parameter(component, "field")) is not None:
                    decl.parameters += (found,)
            self.each(body)
        self.owner = outer
        if components:
            self._complete_record(decl)
        elif decl.kind == "interface":
            self._make_callable(decl, parts(body))

    def anonymous_class(self, body: Node, base: Expr) -> Expr:
        number = self.add("", "class", body, body)
        self.decls[number].bases = (base, built_in("Object"))
        self.class_body(body, number)
        return Typed(Declared(number))

    def on_method_declaration(self, node: Node) -> Expr:
        field, outer = node.child_by_field_name, self.result
        name = field("name") or node
        number = self.add(self.text(name), "method", name, node, LISTED)
        decl = self.decls[number]
        decl.flags |= self._modifiers(node)
        if node.type.endswith("constructor_declaration"):
            decl.flags |= facts.STATIC
            self.scopes[self.scope].names.setdefault(CONSTRUCTOR, []).append(number)
        else:
            self.bind(number, self.scope).flags |= METHODS
        with self.function_body(number):
            decl.type_parameters = self.type_parameters(field("type_parameters"))
            decl.type = self.with_dimensions(self.field(node, "type"), node)
            decl.parameters = self.parameters(field("parameters"))
            if node.type == "compact_constructor_declaration" and self.owner >= 0:
                decl.parameters = self.decls[self.owner].parameters
            self.result = Typed(decl.type)
            for child in parts(node):
                if child.type in ("throws", "block", "constructor_body"):
                    self.visit(child)
        self.result = outer
        return None

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration

    def parameters(self, node: Node | None) -> tuple[int, ...]:
        found = (self._parameter(child, "parameter") for child in parts(node))
        return tuple(number for number in found if number is not None)

    def on_field_declaration(self, node: Node) -> Expr:
        is_field = node.type != "local_variable_declaration"
        self._modifiers(node)
        annotation = self.field(node, "type")
        for declarator in node.children_by_field_name("declarator"):
            name = declarator.child_by_field_name("name") or declarator
            if is_field:
                decl = self.declare(name, "field", node, LISTED | VALUES)
            else:
                decl = self.local(name, node)
            decl.type = self.with_dimensions(annotation, declarator)
            value = self.given(declarator.child_by_field_name("value"), Typed(decl.type))
            decl.value = None if decl.type else value
        return None

    on_constant_declaration = on_local_variable_declaration = on_field_declaration

    def local(self, name: Node, whole: Node) -> Decl:
        """Opens a scope, since a local hides a field only from its declaration on."""
        self.scope = self.new_scope("block")
        return self.declare(name, "variable", whole, VALUES)

    def _base(self, node: Node) -> Expr:
        if node.type != "generic_type":
            return self.used(node, "extended")
        base = self.used(node.named_children[0], "extended")
        return Apply(base, self.each(node.named_children[-1]))

    def _modifiers(self, node: Node) -> int:
        first, flags = next(iter(node.children), None), 0
        for modifier in first.children if first and first.type == "modifiers" else ():
            flags |= _MODIFIERS.get(modifier.type, 0)
            self.visit(modifier)
        return flags

    def _parameter(self, node: Node, kind: DeclKind) -> int | None:
        self._modifiers(node)
        flags, name = VALUES | (LISTED if kind == "field" else 0), node.child_by_field_name("name")
        annotation = self.with_dimensions(self.field(node, "type"), node)
        if node.type == "identifier":
            name = node
        elif node.type == "spread_parameter":
            *before, declarator = parts(node)
            name, flags = declarator.child_by_field_name("name"), flags | facts.REST
            types = [child for child in before if child.type != "modifiers"]
            annotation = array_of(self.visit(types[0]) if types else None)
        if name is None:
            return None
        self.declare(name, kind, node, flags).type = annotation
        return len(self.decls) - 1

    def _complete_record(self, record: Decl) -> None:
        """A component stands for its accessor, unless the record spells that out."""
        names = self.scopes[record.body].names
        for number in record.parameters:
            namesakes = [self.decls[other] for other in names[self.decls[number].name]]
            if not any(other.kind == "method" and not other.parameters for other in namesakes):
                self.decls[number].flags |= METHODS

    def _make_callable(self, interface: Decl, members: list[Node]) -> None:
        """A lambda implements an interface's one abstract method."""
        abstract = [
            name
            for member in members
            if member.type == "method_declaration" and not member.child_by_field_name("body")
            if (name := self.text(member.child_by_field_name("name"))) not in _OF_OBJECT
        ]
        names = self.scopes[interface.body].names
        if len(abstract) == 1 and abstract[0] in names:
            names[CALL] = names[abstract[0]][:1]
