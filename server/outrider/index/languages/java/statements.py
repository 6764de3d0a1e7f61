"""Java's statements, and the variables that they and their patterns declare."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import VALUES, Expr, Operation
from outrider.index.languages.builder import first_part, known, operator_of, parts
from outrider.index.languages.java import ELEMENT
from outrider.index.languages.java.definitions import Definitions

_SIDES = ("consequence", "alternative")
_LOOPS = ("while_statement", "for_statement", "enhanced_for_statement", "do_statement")


class Statements(Definitions):
    def on_block(self, node: Node) -> Expr:
        with self.inside(self.new_scope("block")):
            for child in node.named_children:
                self.visit(child)
        return None

    on_constructor_body = on_catch_clause = on_try_with_resources_statement = on_block

    def on_enhanced_for_statement(self, node: Node) -> Expr:
        annotation, items = self.field(node, "type"), self.field(node, "value")
        with self.inside(self.scope):
            decl = self.local(node.child_by_field_name("name") or node, node)
            decl.type, decl.value = annotation, Operation(items, ELEMENT)
            self.field(node, "body")
        return None

    def on_resource(self, node: Node) -> Expr:
        if not (name := node.child_by_field_name("name")):
            return self.last(node)
        annotation, value = self.field(node, "type"), self.field(node, "value")
        decl = self.local(name, node)
        decl.type, decl.value = annotation, value
        return None

    def on_type_pattern(self, node: Node) -> Expr:
        """A type, then the name of a variable of that type."""
        *before, name = parts(node) or [node]
        types = [self.visit(child) for child in before]
        if types and name.type == "identifier":
            self.local(name, node).type = types[-1]
        return None

    on_catch_formal_parameter = on_record_pattern_component = on_type_pattern

    def on_record_pattern(self, node: Node) -> Expr:
        self.type_name(node.named_children[0])
        return self.visit(node.named_children[-1])

    def test(self, node: Node | None) -> tuple[int, int]:
        """Visits a condition, and gives the scopes for when it holds and for when it fails.

        A pattern's variables are seen only where it has matched.
        """
        outer = self.scope
        if node is None:
            return outer, outer
        field = node.child_by_field_name
        with self.inside(outer):
            match operator_of(node) or node.type:
                case "parenthesized_expression":
                    return self.test(first_part(node))
                case "!":
                    return self.test(field("operand"))[::-1]
                case "&&":
                    self.scope = self.test(field("left"))[0]
                    return self.test(field("right"))[0], outer
                case "||":
                    self.scope = self.test(field("left"))[1]
                    return outer, self.test(field("right"))[1]
                case "instanceof_expression":
                    self.field(node, "left")
                    annotation = self.field(node, "right")
                    self.field(node, "pattern")
                    if name := field("name"):
                        self.local(name, node).type = annotation
                    return self.scope, outer
            self.visit(node)
        return outer, outer

    def branches(self, node: Node) -> list[tuple[int, Expr]]:
        """Visits an `if` or a `?:`, and gives the scope and the value of each side."""
        found = []
        for side, scope in zip(
            _SIDES, self.test(node.child_by_field_name("condition")), strict=True
        ):
            with self.inside(scope):
                found.append((scope, self.field(node, side)))
        return found

    def on_if_statement(self, node: Node) -> Expr:
        """When one side leaves, what follows is seen as by the other."""
        outer = self.scope
        for (scope, _), other in zip(self.branches(node), reversed(_SIDES), strict=True):
            if scope != outer and _may_leave(node.child_by_field_name(other)):
                self.scope = scope
        return None

    def on_while_statement(self, node: Node) -> Expr:
        """What follows a loop with no `break` is reached only when its condition fails."""
        outer, body = self.scope, node.child_by_field_name("body")
        for start in node.children_by_field_name("init"):
            self.visit(start)
        declares = self.scope != outer
        holds, fails = self.test(node.child_by_field_name("condition"))
        with self.inside(outer if node.type == "do_statement" else holds):
            for step in (*node.children_by_field_name("update"), body):
                self.visit(step)
        self.scope = outer if fails == outer or declares or _breaks(body) else fails
        return None

    on_for_statement = on_do_statement = on_while_statement

    def on_guard(self, node: Node) -> Expr:
        self.scope = self.test(first_part(node))[0]
        return None

    def on_switch_expression(self, node: Node) -> Expr:
        subject, results = self.field(node, "condition"), []
        with self.inside(labels := self.new_scope("block")):
            self.scopes[labels].stars = (subject,)  # an enum's constants go unqualified
        with self.inside(self.new_scope("block")):
            outer = self.scope
            for case in parts(node.child_by_field_name("body")):
                if case.type == "switch_rule":
                    self.scope = outer
                for child in parts(case):
                    if child.type != "switch_label":
                        results.append(self.visit(child))
                        continue
                    for label in parts(child):
                        if label.type == "identifier":
                            with self.inside(labels):
                                self.named(label, VALUES)
                        else:
                            self.visit(label)
        return known(results)

    def on_return_statement(self, node: Node) -> Expr:
        self.returns += [self.given(child, self.result) for child in parts(node)]
        return None

    def on_labeled_statement(self, node: Node) -> Expr:
        for child in parts(node)[1:]:
            self.visit(child)
        return None

    on_break_statement = on_continue_statement = on_labeled_statement
    on_expression_statement = on_parenthesized_expression = Definitions.last


def _breaks(node: Node | None) -> bool:
    """Whether it holds a `break` that no inner loop or switch takes."""
    if node is None or node.type in (*_LOOPS, "switch_expression"):
        return False
    return node.type == "break_statement" or any(map(_breaks, node.named_children))


def _may_leave(statement: Node | None) -> bool:
    """Whether it may end in a jump, as `return` and `throw` do."""
    while statement and statement.type == "block":
        statement = next(reversed(parts(statement)), None)
    plain = ("expression_statement", "local_variable_declaration")
    return statement is not None and statement.type not in plain
