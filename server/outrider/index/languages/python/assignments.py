"""Python's assignments: what they declare, and in which scope."""

from __future__ import annotations

from bisect import bisect

from tree_sitter import Node, Tree

from outrider.index import facts
from outrider.index.facts import Decl, Expr, Items, Member, Name, Result, Text, This
from outrider.index.file_facts import Facts
from outrider.index.languages import base
from outrider.index.languages.builder import parts
from outrider.index.languages.python.definitions import Definitions

_UNPACK = base.Unpack()


class Assignments(Definitions):
    rows = {
        "pattern_list tuple_pattern list_pattern": _UNPACK,
        "list_splat_pattern": base.Spread(),
        "as_pattern_target": base.Through(),
    }

    def __init__(self, source: bytes, tree: Tree, earlier: Facts | None = None) -> None:
        super().__init__(source, tree, earlier)
        self._outer: dict[tuple[int, str], int] = {}
        """The scopes to which `global` and `nonlocal` send a scope's names."""

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        if target and target.type in ("tuple", "list", "expression_list"):
            _UNPACK.assign(self, target, value, whole)
        elif target is None or target.type not in ("identifier", "attribute"):
            super().assign(target, value, whole)
        elif decl := self._target(target, whole, value):
            decl.value = value

    def _target(self, target: Node, whole: Node, value: Expr) -> Decl | None:
        """Declares a variable, or a field when the target is `self.name`."""
        if self.narrowed:
            self.narrowed.pop(self.text(target), None)
        expr = self.used(target, "assigned")
        if isinstance(expr, Name) and target.type == "identifier":
            if (outer := self._outer.get((self.scope, expr.name))) is not None:
                return self.bind(
                    self.add(expr.name, "variable", target, whole, facts.DEFERRED), outer
                )
            at = expr.at = 0 if whole.type == "for_in_clause" else whole.end_byte
            kind = self.scopes[self.scope].kind
            listed = kind in ("module", "class") and whole.type == "assignment"
            flags = facts.LISTED if listed else 0
            number = self.add(
                expr.name, "field" if kind == "class" else "variable", target, whole, flags
            )
            return self.bind(number, self.scope, at)
        match expr, target.child_by_field_name("attribute"):
            case Member(Name(receiver), name), Node() as place if receiver == self.receiver:
                number = self.add(name, "field", place, whole, facts.LISTED | facts.DEFERRED)
                return self._bind_field(number)
        base.note_assignment(self, expr, facts.ASSIGN, value, whole)
        return None

    def _bind_field(self, number: int) -> Decl:
        """Keeps a field's assignments in the order of the text, whichever body is read first."""
        decls, body = self.decls, self.decls[self.owner].body
        decl = self.bind(number, body)
        if len(named := self.scopes[body].names[decl.name]) > 1:
            named.pop()
            named.insert(bisect(named, decl.line, key=lambda other: decls[other].line), number)
        return decl

    def on_assignment(self, node: Node) -> Expr:
        field = node.child_by_field_name
        left, right = node.child(0), field("right")
        annotation = field("type") if node.child_count > 3 or right is None else None
        value = self.visit(right)
        if left is None or left.type not in ("identifier", "attribute"):
            self.assign(left, value, node)
            return value
        declared = self.self_type(self.annotation(annotation)) if annotation else None
        if decl := self._target(left, node, value):
            decl.value, decl.type = value, declared
            decl.decorators = self.notes if declared else ()
            if declared or self.scopes[self.scope].kind != "function":
                self._special_forms(decl)
        return value

    def _special_forms(self, decl: Decl) -> None:
        if isinstance(decl.type, (Name, Member)) and decl.type.name in ("TypeAlias", "Final"):
            decl.type = None
        if decl.name == "__all__" and decl.scope == 0:
            self.facts.public = _texts(decl.value)
        elif isinstance(decl.value, Result):
            call = self.calls[decl.value.call]
            if isinstance(call.callee, (Name, Member)) and call.callee.name == "TypeVar":
                decl.kind, decl.value = "type parameter", None
                decl.type = dict(zip(call.keywords[::-1], call.arguments[::-1], strict=False)).get(
                    "bound"
                )
        in_enum = decl.kind == "field" and self.decls[self.owner].kind == "enum"
        if in_enum and not decl.flags & facts.DEFERRED and not decl.name.startswith("_"):
            decl.value = This(self.owner)

    def on_augmented_assignment(self, node: Node) -> Expr:
        target = self.used(node.child_by_field_name("left"), "assigned")
        if isinstance(target, Name) and target.name == "__all__":
            self.facts.public = None
        base.note_assignment(
            self, target, self.text_at(node, "operator"), self.field(node, "right"), node
        )
        return None

    def on_named_expression(self, node: Node) -> Expr:
        value, scope = self.field(node, "value"), self.scope
        while self.scopes[scope].kind == "block":
            scope = self.scopes[scope].parent
        with self.inside(scope):
            self.assign(node.child_by_field_name("name"), value, node)
        return value

    def on_global_statement(self, node: Node) -> Expr:
        for name in parts(node):
            self._outer[self.scope, self.text(name)] = 0
        return None

    def on_nonlocal_statement(self, node: Node) -> Expr:
        for name in map(self.text, parts(node)):
            scope = self.scopes[self.scope].parent
            while scope > 0 and name not in self.scopes[scope].names:
                scope = self.scopes[scope].parent
            self._outer[self.scope, name] = max(scope, 0)
        return None

    def on_type_alias_statement(self, node: Node) -> Expr:
        match parts(node.child_by_field_name("left")), parts(node):
            case [left], [_, right] if left.type in ("identifier", "generic_type"):
                name, *generics = parts(left) or [left]
                decl = self.declare(name, "type", node, facts.LISTED)
                with self.inside(self.new_scope("block")):
                    decl.type_parameters = self.type_parameters(next(iter(generics), None))
                    decl.value = self.annotation(right)
            case [left], [_, right]:  # the grammar mistakes `type(x).name = value` for an alias
                self.visit(left)
                self.visit(right)
        return None


def _texts(value: Expr) -> list[str] | None:
    """The strings of a list that holds nothing else, and that was not too long to keep."""
    if not isinstance(value, Items) or not 0 < len(value.values) < base.MAX_ITEMS:
        return None
    texts = [
        item.parts[0] if isinstance(item, Text) and item.parts else None for item in value.values
    ]
    names = [text for text in texts if isinstance(text, str)]
    return names if len(names) == len(texts) else None
