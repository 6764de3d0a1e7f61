"""Python's control flow and patterns: which assignments reach a name, and what narrows it."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index.facts import Expr, Member, Name, Operation, Typed
from outrider.index.languages import base
from outrider.index.languages.builder import first_part, parts
from outrider.index.languages.python.expressions import instance_of
from outrider.index.languages.python.imports import Imports


class Statements(Imports):
    rows = {
        "block except_clause": base.Block(),
        "if_statement elif_clause": base.If(),
        "for_statement": base.Each(body="body,alternative"),
        "while_statement": base.Loop(body="body,alternative"),
        "return_statement": base.Return(),
    }

    def on_expression_statement(self, node: Node) -> Expr:
        if node.end_byte - node.start_byte == 1 and self.declare_skipped(node):
            return None
        if node.child_count > 1 or (only := node.child(0)) is None:
            return self.last(node)
        is_docstring = self.source[node.start_byte] in b"\"'" and only.type == "string"
        return None if is_docstring else self.visit(only)

    def on_assert_statement(self, node: Node) -> Expr:
        holds = self.test(first_part(node))[0]
        self.at(node, "1:")
        self.narrowed |= holds.narrowed
        return None

    def on_with_statement(self, node: Node) -> Expr:
        enter = "__aenter__" if node.children[0].type == "async" else "__enter__"
        for part in parts(node):
            for child in parts(part):
                item = child.child_by_field_name("value") if child.type == "with_item" else None
                if item and item.type == "as_pattern":
                    value = Operation(self.visit(item.named_children[0]), enter)
                    self.assign(item.child_by_field_name("alias"), value, item)
                else:
                    self.visit(child)
        return None

    def on_as_pattern(self, node: Node) -> Expr:
        """`except Error as name`, or `case pattern as name`."""
        first, *_, target = parts(node) * 2
        value = self.visit(first)
        if first.type != "case_pattern":
            value = instance_of(value)
        self.assign(target, value, node)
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
        self.assign(first_part(node), None, node)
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
