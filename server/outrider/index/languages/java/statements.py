"""Java's statements, and the variables that they and their patterns declare."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import VALUES, Builtin, Expr, Operation
from outrider.index.languages.builder import known, parts
from outrider.index.languages.java import ELEMENT
from outrider.index.languages.java.definitions import Definitions

BOOLEAN = Builtin("$boolean")


class Statements(Definitions):
    def on_block(self, node: Node) -> Expr:
        with self.inside(self.new_scope("block")):
            for child in node.named_children:
                self.visit(child)
        return None

    on_constructor_body = on_for_statement = on_catch_clause = on_block
    on_try_with_resources_statement = on_block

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

    def on_instanceof_expression(self, node: Node) -> Expr:
        self.field(node, "left")
        annotation = self.field(node, "right")
        self.field(node, "pattern")
        if name := node.child_by_field_name("name"):
            self.local(name, node).type = annotation
        return BOOLEAN

    def on_if_statement(self, node: Node) -> Expr:
        """A pattern's variables are seen only where it has matched."""
        outer, test = self.scope, node.child_by_field_name("condition")
        self.visit(test)
        matched, failed = map(node.child_by_field_name, ("consequence", "alternative"))
        sides = [(matched, self.scope), (failed, outer)]
        if _matches_when_false(test):
            sides, failed = [(matched, outer), (failed, self.scope)], matched
        for side, scope in sides:
            with self.inside(scope):
                self.visit(side)
        if not _may_leave(failed):
            self.scope = outer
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


def _matches_when_false(test: Node | None) -> bool:
    negated = False
    while test and test.type in ("parenthesized_expression", "unary_expression") and parts(test):
        negated ^= test.type == "unary_expression"
        test = parts(test)[-1]
    operator = test.child_by_field_name("operator") if test else None
    return negated ^ (operator is not None and operator.type == "||")


def _may_leave(statement: Node | None) -> bool:
    """Whether it may end in a jump, as `return` and `throw` do."""
    while statement and statement.type == "block":
        statement = next(reversed(parts(statement)), None)
    plain = ("expression_statement", "local_variable_declaration")
    return statement is not None and statement.type not in plain
