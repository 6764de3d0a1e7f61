"""Variables, assignments and control flow."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import (
    Declared,
    Expr,
    Imported,
    Member,
    Name,
    This,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.builder import operator_of, parts
from outrider.index.languages.typescript.definitions import FUNCTIONS
from outrider.index.languages.typescript.expressions import Expressions
from outrider.index.languages.typescript.skipping import SKIPPER, assigned_names


class Statements(Expressions):
    rows = {
        "statement_block switch_body switch_case switch_default": base.Block(),
        "if_statement": base.If(),
        "return_statement": base.Return(),
        "augmented_assignment_expression": base.Assign(),
    }
    skipper = SKIPPER

    def may_wait(self, body: base.Skipped) -> bool:
        """Not if it may assign to a variable around it, which would give that another value."""
        assigned = assigned_names(self.source[body.start : body.end])
        scope = self.scopes[self.scope].parent
        while assigned and scope >= 0:
            here = self.scopes[scope]
            if here.kind != "class" and not assigned.isdisjoint(here.names):
                return False
            scope = here.parent
        return True

    def on_lexical_declaration(self, node: Node) -> Expr:
        scope = self._function_scope() if node.type == "variable_declaration" else self.scope
        declarators = parts(node)
        for declarator in declarators:
            self._declarator(declarator, node if len(declarators) == 1 else declarator, scope)
        return None

    on_variable_declaration = on_lexical_declaration

    def _declarator(self, node: Node, whole: Node, scope: int) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        annotation, around = self.field(node, "type"), self.scopes[scope].owner
        at_top = scope == 0 or (around >= 0 and self.decls[around].kind == "module")
        flags = facts.LISTED if at_top else 0
        self.expect(value, annotation and Typed(annotation))
        if name is None or name.type != "identifier":
            held = self.visit(value)
            with self.inside(scope):
                self.bind_pattern(
                    name, Typed(annotation) if annotation else held, "variable", whole, flags
                )
            return
        decl = self.define(self.text(name), name, value, whole, scope, flags)
        if decl.kind != "variable":
            return
        decl.type = annotation
        match decl.value:
            case Imported(module, "" | facts.DEFAULT_EXPORT) if module:
                decl.kind, decl.flags = "alias", 0
                self.refer(facts.DEFAULT_EXPORT, name, decl.value, "imported")
            case Member(Imported(module, "")) if module:
                decl.kind, decl.flags = "alias", 0

    def _function_scope(self) -> int:
        scope = self.scope
        while self.scopes[scope].kind == "block":
            owner = self.scopes[scope].owner
            if owner >= 0 and self.decls[owner].body == scope:
                break
            scope = self.scopes[scope].parent
        return scope

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None:
            return self.visit(right)
        self.narrowed.pop(self.text(left), None)
        target = self.used(left, "assigned")
        receiver, place = left.child_by_field_name("object"), left.child_by_field_name("property")
        if isinstance(target, Member) and receiver and place:
            scope, flags = self.member_scope(target, receiver, right)
            if scope >= 0:
                number = len(self.decls)
                self.define(target.name, place, right, node, scope, flags)
                return Declared(number)
        value = self.given(right, target)
        base.note_assignment(self, target, facts.ASSIGN, value, node)
        if isinstance(target, Name):
            self._reassign(target, value, left, node)
        elif isinstance(target, Typed) and receiver and receiver.type == "identifier":
            self.decls[self.extension(receiver)].bases += (TypeOf(value),)
        return value

    def member_scope(self, target: Member, receiver: Node, value: Node | None) -> tuple[int, int]:
        """The scope, or -1, in which assigning to a member declares it, and the flags."""
        flags = facts.LISTED | facts.DEFERRED
        is_function = value is not None and value.type in FUNCTIONS
        match target.receiver:
            case This(owner) if self.tree.language.name == "javascript":
                return self.decls[owner].body, flags
            case Typed(Name()) if self.text(receiver).endswith(".prototype"):
                return self.decls[self.extension(receiver.named_children[0])].body, flags
            case Name() if receiver.type == "identifier" and (is_function or self.scope == 0):
                static = facts.STATIC if self.text(receiver)[:1].isupper() else 0
                return self.decls[self.extension(receiver)].body, facts.DEFERRED | static
        return -1, 0

    def _reassign(self, name: Name, value: Expr, place: Node, whole: Node) -> None:
        scope, flags = self.scope, 0
        while scope >= self.first_scope:
            here = self.scopes[scope]
            if here.kind != "class" and name.name in here.names:
                number = self.add(name.name, "variable", place, whole, flags)
                self.bind(number, scope, 0 if flags else whole.end_byte).value = value
                return
            flags |= facts.DEFERRED if here.kind == "function" else 0
            scope = here.parent

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        if operator_of(node) in ("??=", "||="):
            with self.branch(node):
                return self.on_assignment_expression(node)
        self.read(node)
        return None

    def on_for_statement(self, node: Node) -> Expr:
        with self.inside(self.new_scope("block")), self.looping(node):
            self.each(node)
        return None

    on_while_statement = on_do_statement = on_for_statement

    def on_for_in_statement(self, node: Node) -> Expr:
        field = node.child_by_field_name
        iterable = self.visit(field("right"))
        value = self.element(iterable) if operator_of(node) == "of" else None
        hoisted = self.text(field("kind")) == "var"
        with self.inside(self.new_scope("block")), self.looping(node):
            if field("kind"):
                with self.inside(self._function_scope() if hoisted else self.scope):
                    self.bind_pattern(field("left"), value, "variable", field("left") or node)
            else:
                self.used(field("left"), "assigned")
            self.visit(field("body"))
        return None

    def on_catch_clause(self, node: Node) -> Expr:
        with self.inside(self.new_scope("block")):
            self.bind_pattern(node.child_by_field_name("parameter"), None, "variable", node)
            return self.field(node, "body")
