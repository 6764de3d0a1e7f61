"""Python's control flow and patterns: which assignments reach a name, and what narrows it."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import Expr, Member, Name, Operation, Typed
from outrider.index.languages.builder import first_part, parts
from outrider.index.languages.python.expressions import element
from outrider.index.languages.python.imports import Imports

_EXITS = {"return_statement", "raise_statement", "continue_statement", "break_statement"}


class Statements(Imports):
    def on_return_statement(self, node: Node) -> Expr:
        if node.named_child_count:
            self.returns.append(self.last(node))
        return None

    def on_block(self, node: Node) -> Expr:
        with self.branch(node):
            self.last(node)
        return None

    on_expression_statement = Imports.last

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

    on_case_pattern = Imports.last

    def on_class_pattern(self, node: Node) -> Expr:
        name, *patterns = parts(node)
        instance = Typed(self._dotted(name))
        for pattern in patterns:
            keyword = first_part(pattern)
            if keyword and keyword.type == "keyword_pattern":
                self.selected(instance, first_part(keyword), 0)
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
