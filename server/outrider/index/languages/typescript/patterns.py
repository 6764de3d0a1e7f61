"""Names being bound: destructuring patterns and parameters."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    Decl,
    Declared,
    DeclKind,
    Expr,
    Imported,
    Item,
    Member,
    ParameterOf,
    Typed,
)
from outrider.index.languages import base
from outrider.index.languages.builder import either, first_part, parts, plain
from outrider.index.languages.typescript import ELEMENT

_FIELD_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


class Patterns(base.Extractor):
    modifiers_at = "decorator"
    this: Expr = None

    def key(self, node: Node | None) -> str:
        """The name of a member, or nothing when it is computed."""
        if node is None or node.type == "computed_property_name":
            self.visit(node)
            return ""
        return self.text(node).strip("\"'")

    def bind_pattern(
        self, pattern: Node | None, value: Expr, kind: DeclKind, whole: Node, flags: int = 0
    ) -> None:
        if pattern is None:
            return
        if pattern.child_count:
            value = plain(value)
        field = pattern.child_by_field_name
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                imported = isinstance(value, Imported)
                kind, flags = ("alias", 0) if imported else (kind, flags)
                self.declare(pattern, kind, whole, flags).value = value
            case "assignment_pattern" | "object_assignment_pattern":
                value = either([value, self.visit(field("right"))])
                self.bind_pattern(field("left"), value, kind, whole, flags)
            case "array_pattern":
                position = 0
                for item in pattern.children:
                    position += item.type == ","
                    held = value and Item(value, position, (ELEMENT,))
                    held = value if item.type == "rest_pattern" else held
                    self.bind_pattern(item, held, kind, whole, flags)
            case "object_pattern":
                for item in parts(pattern):
                    inner = item.child_by_field_name("value") or item
                    self.bind_pattern(inner, self._property(item, value), kind, whole, flags)
            case "rest_pattern":
                self.bind_pattern(first_part(pattern), value, kind, whole, flags)

    def _property(self, item: Node, value: Expr) -> Expr:
        if item.type == "rest_pattern":
            return value
        place = item.child_by_field_name("key") or item.child_by_field_name("left") or item
        if not (name := self.key(place)):
            return None
        if isinstance(value, Imported) and not value.name:
            return self.refer(name, place, Imported(value.module, name), "imported").expr
        return self.refer(name, place, Member(value, name)).expr

    def parameters(self, nodes: list[Node], expected: Expr) -> tuple[int, ...]:
        """`expected` is the type of function wanted here, which types the untyped ones."""
        numbers: list[int] = []
        for node in nodes:
            field = node.child_by_field_name
            pattern = field("pattern") or field("left") or node
            annotation = self.visit(field("type"))
            if pattern.type == "this":
                self.this = Typed(annotation)
                continue
            default = field("value") or field("right")
            flags = facts.OPTIONAL if default or node.type == "optional_parameter" else 0
            value = expected and ParameterOf(expected, len(numbers))
            if default:
                value = either([value, self.visit(default)])
            if pattern.type == "rest_pattern":
                pattern, flags, value = next(iter(parts(pattern)), pattern), facts.REST, None
            named = pattern.type == "identifier"
            number = self.add(
                self.text(pattern) if named else "", "parameter", pattern, node, flags
            )
            numbers.append(number)
            decl = self.bind(number, self.scope) if named else self.decls[number]
            decl.type, decl.value = annotation, value
            if not named:
                self.bind_pattern(pattern, Declared(number), "variable", node)
            if node.child_count > 1:
                decl.decorators = self.modifiers(node)[1]
                self._parameter_property(node, decl)
        return tuple(numbers)

    def _parameter_property(self, node: Node, decl: Decl) -> None:
        """`constructor(private x)` declares a field, which is one symbol with the parameter."""
        for child in node.children:
            if child.type in _FIELD_MODIFIERS and self.owner >= 0:
                place = node.child_by_field_name("pattern") or node
                number = self.add(decl.name, "field", place, node, facts.LISTED)
                member = self.bind(number, self.decls[self.owner].body)
                member.type, member.value = decl.type, decl.value
                member.decorators = decl.decorators
                decl.kind, decl.value = "alias", Declared(number)
                return

    def type_parameters(self, node: Node) -> tuple[Expr, ...]:
        declared = base.type_parameters(self, base.find_all(node, "type_parameters/*"))
        self.generics += declared
        return declared
