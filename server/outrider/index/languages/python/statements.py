"""Python's statements: what they declare, and in which scope."""

from __future__ import annotations

from tree_sitter import Node, Tree

from outrider.index import facts
from outrider.index.facts import (
    Builtin,
    Decl,
    Expr,
    Imported,
    Item,
    Member,
    Name,
    Operation,
    Result,
    This,
    Typed,
)
from outrider.index.languages.builder import (
    always,
    first_part,
    parts,
)
from outrider.index.languages.python.definitions import Definitions
from outrider.index.languages.python.expressions import ITERATION, element

_SEQUENCES = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
_EXITS = {"return_statement", "raise_statement", "continue_statement", "break_statement"}


class Statements(Definitions):
    def __init__(self, source: bytes, tree: Tree) -> None:
        super().__init__(source, tree)
        self._outer: dict[tuple[int, str], int] = {}
        """The scopes to which `global` and `nonlocal` send a scope's names."""

    def assign(self, target: Node | None, value: Expr, whole: Node, at: int) -> None:
        if target is None:
            return
        if target.type in _SEQUENCES:
            items = parts(target)
            starred = any("splat" in item.type for item in items)
            for position, item in enumerate(items):
                held = Item(value, position, ITERATION) if value and not starred else None
                self.assign(item, held, whole, at)
        elif target.type in ("as_pattern_target", "parenthesized_expression"):
            self.assign(first_part(target), value, whole, at)
        elif target.type in ("list_splat_pattern", "list_splat"):
            self.assign(first_part(target), Builtin("list"), whole, at)
        elif decl := self._target(target, whole, at):
            decl.value = value

    def _target(self, target: Node, whole: Node, at: int) -> Decl | None:
        """Declares a variable, or a field when the target is `self.name`."""
        if self.narrowed:
            self.narrowed.pop(self.text(target), None)
        expr = self.used(target, "assigned")
        if isinstance(expr, Name) and target.type == "identifier":
            if (outer := self._outer.get((self.scope, expr.name))) is not None:
                return self.bind(
                    self.add(expr.name, "variable", target, whole, facts.DEFERRED), outer
                )
            expr.at = at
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
                return self.bind(number, self.decls[self.owner].body)
        return None

    def on_assignment(self, node: Node) -> Expr:
        field = node.child_by_field_name
        left, right = node.child(0), field("right")
        annotation = field("type") if node.child_count > 3 or right is None else None
        value = self.visit(right)
        if left is None or left.type not in ("identifier", "attribute"):
            self.assign(left, value, node, node.end_byte)
            return value
        declared = self.self_type(self.annotation(annotation)) if annotation else None
        if decl := self._target(left, node, node.end_byte):
            decl.value, decl.type = value, declared
            if declared or self.scopes[self.scope].kind != "function":
                self._special_forms(decl, right)
        return value

    def _special_forms(self, decl: Decl, right: Node | None) -> None:
        if isinstance(decl.type, Name | Member) and decl.type.name in ("TypeAlias", "Final"):
            decl.type = None
        if decl.name == "__all__" and decl.scope == 0:
            names = parts(right) if right and right.type in _SEQUENCES else []
            plain = names and all(name.type == "string" for name in names)
            self.facts.public = [self.text(name).strip("\"'") for name in names] if plain else None
        elif isinstance(decl.value, Result):
            call = self.calls[decl.value.call]
            if isinstance(call.callee, Name | Member) and call.callee.name == "TypeVar":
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
        self.field(node, "right")
        return None

    def on_named_expression(self, node: Node) -> Expr:
        value, scope = self.field(node, "value"), self.scope
        while self.scopes[scope].kind == "block":
            scope = self.scopes[scope].parent
        with self.inside(scope):
            self.assign(node.child_by_field_name("name"), value, node, node.end_byte)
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

    def on_return_statement(self, node: Node) -> Expr:
        if node.named_child_count:
            self.returns.append(self.last(node))
        return None

    def on_block(self, node: Node) -> Expr:
        with self.branch(node):
            self.last(node)
        return None

    on_expression_statement = Definitions.last

    def on_if_statement(self, node: Node) -> Expr:
        test, body = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
        self.visit(test)
        with self.branch(body or node, self.guards(test, holds=True)):
            self.each(body)
        otherwise = self.guards(test, holds=False)
        for clause in node.children_by_field_name("alternative"):
            with self.branch(clause, otherwise):
                self.visit(clause)
        if otherwise and any(statement.type in _EXITS for statement in parts(body)):
            self.narrowed |= otherwise
        return None

    on_elif_clause = on_if_statement

    def on_assert_statement(self, node: Node) -> Expr:
        self.last(node)
        self.narrowed |= self.guards(first_part(node), holds=True)
        return None

    def on_for_statement(self, node: Node) -> Expr:
        right = node.child_by_field_name("right")
        value = element(self.visit(right))
        with self.looping(node):
            self.assign(
                node.child_by_field_name("left"), value, right or node, (right or node).end_byte
            )
            self.field(node, "body")
        return self.field(node, "alternative")

    def on_while_statement(self, node: Node) -> Expr:
        with self.looping(node):
            return self.last(node)

    def on_with_statement(self, node: Node) -> Expr:
        enter = "__aenter__" if node.children[0].type == "async" else "__enter__"
        for part in parts(node):
            for child in parts(part):
                item = child.child_by_field_name("value") if child.type == "with_item" else None
                if item and item.type == "as_pattern":
                    value = Operation(self.visit(item.named_children[0]), enter)
                    self.assign(item.child_by_field_name("alias"), value, item, item.end_byte)
                else:
                    self.visit(child)
        return None

    def on_except_clause(self, node: Node) -> Expr:
        with self.branch(node):
            return self.last(node)

    def on_as_pattern(self, node: Node) -> Expr:
        """`except Error as name`, or `case pattern as name`."""
        first, *_, target = parts(node) * 2
        value = self.visit(first)
        if first.type != "case_pattern":
            value = Typed(self.classes(first))
        self.assign(target, value, node, node.end_byte)
        return value

    def on_match_statement(self, node: Node) -> Expr:
        subject = node.child_by_field_name("subject")
        self.visit(subject)
        for clause in parts(node.child_by_field_name("body")):
            with self.branch(clause):
                for part in parts(clause):
                    if isinstance(value := self.visit(part), Typed):
                        self.narrowed[self.text(subject)] = value
        return None

    on_case_pattern = Definitions.last

    def on_class_pattern(self, node: Node) -> Expr:
        name, *patterns = parts(node)
        instance = Typed(self._dotted(name))
        for pattern in patterns:
            self.visit(pattern)
        return instance

    def on_keyword_pattern(self, node: Node) -> Expr:
        for pattern in parts(node)[1:]:
            self.visit(pattern)
        return None

    def on_dotted_name(self, node: Node) -> Expr:
        """In a pattern, a lone name captures and a dotted one is a constant."""
        if node.named_child_count > 1:
            return self._dotted(node)
        self.assign(first_part(node), None, node, node.end_byte)
        return None

    on_splat_pattern = on_dotted_name

    def _dotted(self, node: Node) -> Expr:
        expr: Expr = None
        for position, name in enumerate(parts(node)):
            expr = (
                Member(expr, self.text(name))
                if position
                else Name(self.text(name), self.scope, name.start_byte)
            )
            self.refer(self.text(name), name, expr)
        return expr

    def on_import_statement(self, node: Node) -> Expr:
        for item in node.children_by_field_name("name"):
            alias = item.child_by_field_name("alias")
            names = parts(item.child_by_field_name("name") or item)
            module = self._module("", names)
            if alias:
                self._alias(alias, Imported(module), node)
            elif names:
                self._alias(names[0], Imported(self.text(names[0])), node)
        return None

    def on_import_from_statement(self, node: Node) -> Expr:
        source = node.child_by_field_name("module_name")
        dots, names = "", parts(source)
        if source and source.type == "relative_import":
            dots = "." * self.text(names[0]).count(".")
            names = parts(names[1]) if len(names) > 1 else []
        module = self._module(dots, names)
        if node.named_children[-1].type == "wildcard_import":
            self.scopes[self.scope].stars += (Imported(module),)
        for item in node.children_by_field_name("name"):
            name = item.child_by_field_name("name") or item
            value = Imported(module, self.text(name))
            self.refer(value.name, name, value, "imported")
            self._alias(item.child_by_field_name("alias") or name, value, node)
        return None

    on_future_import_statement = always(None)

    def _module(self, dots: str, names: list[Node]) -> str:
        module = dots
        for position, name in enumerate(names):
            module += "." * bool(position) + self.text(name)
            self.refer(self.text(name), name, Imported(module), "imported")
        return module

    def _alias(self, name: Node, value: Expr, whole: Node) -> None:
        self.declare(name, "alias", whole, at=whole.end_byte).value = value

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
