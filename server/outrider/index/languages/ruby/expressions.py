"""Ruby's variables, literals, control flow and calls."""

from __future__ import annotations

import re

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import Builtin, Expr, Member, Name, Result, Text, Typed, TypeOf
from outrider.index.languages import base
from outrider.index.languages.base import find, find_all
from outrider.index.languages.builder import NULL, either, parts
from outrider.index.languages.ruby import BARE, IN_BLOCK, MAIN, NEW

CONSTANTS = ("constant", "scope_resolution")
_STRING = Builtin("String")
_SAME_OBJECT = ("freeze", "dup", "clone", "tap", "itself", "presence", "reload")
_SENDS = ("send", "__send__", "public_send", "try", "try!")
_REFLECTS = ("method", "public_method", "respond_to?", "to_enum", "enum_for")
_FINDER = re.compile(r"(?:find|find_by\w*|find_or_\w+|first|last|take|sole|create)!?")
_QUERY = re.compile(
    r"where|not|or|all|order|reorder|limit|offset|includes|preload|eager_load|(?:left_\w*)?joins"
    r"|select|distinct|group|having|lock|unscoped|merge"
)
_CURRENT = "Current"
"""Rails' holder of a request's records, which is no model."""
_NUMBERED = re.compile(r"_\d")


class _Pair(base.Pair, frozen=True):
    def read_key(self, b: base.Extractor, key: Node) -> str | Expr:
        return b.text(key) if key.type == "hash_key_symbol" else super().read_key(b, key)


class Expressions(base.Extractor):
    # Constants are `TYPES`, and variables of all kinds are `FIELDS`.
    spaces = base.Spaces(facts.TYPES, facts.FIELDS, facts.FIELDS, facts.METHODS, facts.METHODS)
    block_scoped = False
    join = staticmethod(either)
    rows = {
        "program then else do block_body ensure": base.Block(valued=True),
        "parenthesized_statements interpolation in": base.Through(),
        "if elsif conditional": base.If(valued=True),
        "unless": base.If(consequence="alternative", alternative="consequence", valued=True),
        "if_modifier": base.If(consequence="body", valued=True),
        "unless_modifier": base.If(consequence="", alternative="body", valued=True),
        "while until while_modifier until_modifier": base.Loop(),
        "for": base.Each("pattern", "value"),
        "return": base.Return("0/*"),
        "block do_block": base.Lambda(),
        "lambda": base.Lambda(body="body/body"),
        "binary": base.Binary(),
        "unary": base.Unary(keeps_type=False),
        "assignment operator_assignment": base.Assign(),
        "left_assignment_list destructured_left_assignment destructured_parameter": base.Unpack(),
        "element_reference": base.Index("object", "1:", facts.SUBSCRIPT),
        "splat_argument hash_splat_argument rest_assignment forward_argument": base.Spread(),
        "pair": _Pair(value="value|key", names="value"),
        "array string_array symbol_array right_assignment_list": base.Collection("Array"),
        "hash": base.Collection("Hash", keyed=True),
        "string chained_string bare_string subshell heredoc_body": base.String(_STRING),
        "simple_symbol delimited_symbol bare_symbol": base.String(Builtin("Symbol"), "symbol"),
        "regex": base.String(Builtin("Regexp"), "regex"),
        "integer": base.Word(Builtin("Integer")),
        "float": base.Word(Builtin("Float")),
        "true false": base.Word(Builtin("Boolean")),
        "nil": base.Constant(NULL),
    }

    this: Expr = Builtin(MAIN)
    """What `self` is."""
    _heredoc = (-1, 0)
    """The row on which the last heredoc was opened, and the offset at which it ends."""

    def called(self, name: str, place: Node, receiver: Expr, space: int = facts.METHODS) -> Result:
        """Records a call of a method, so far with no arguments."""
        number, call = self.new_call(place)
        call.callee = self.refer(name, place, Member(receiver, name, space)).expr
        self.mark_called(number)
        if name == NEW:
            call.callee, call.constructs = receiver, True
        return Result(number)

    def sent(
        self, symbol: Node, receiver: Expr, *, calls: bool = True, space: int = facts.METHODS
    ) -> Expr:
        """Records that a symbol names a method, which may be called with any arguments."""
        if symbol.type not in ("simple_symbol", "bare_symbol"):
            return None
        name, result = self.text(symbol).lstrip(":"), None
        if calls:
            result = self.called(name, symbol, receiver, space)
            self.calls[result.call].spread = True
        else:
            self.refer(name, symbol, Member(receiver, name, space), "passed")
        self.last_ref.column = self.last_ref.end_column - len(name.encode())
        return result

    def on_call(self, node: Node) -> Expr:
        written, method = find(node, "receiver"), find(node, "method")
        name, arguments = self.text(method) or "call", find_all(node, "arguments/*")
        if written is None:
            receiver, result = self.this, self.bare(name, method or node)
        else:
            receiver = self.used(written, "member")
            named = self.last_ref
            result = self.called(name, method or find(node, "operator") or node, receiver)
            if name == NEW and written.type in CONSTANTS:
                named.use, named.call = "called", result.call
        if arguments:
            self._pass(result.call, arguments)
            if name in _SENDS or name in _REFLECTS:
                space = facts.METHODS if written else self._bare_space
                sent = self.sent(arguments[0], receiver, calls=name in _SENDS, space=space)
                return sent or result
        if block := find(node, "block"):
            call, value = self.calls[result.call], self.visit(block)
            at = len(call.arguments) - len(call.keywords)
            call.arguments = (*call.arguments[:at], value, *call.arguments[at:])
        if written and not arguments and name in _SAME_OBJECT:
            self.standing_for_name(None)
            return receiver
        return TypeOf(receiver) if name == "class" else result

    def bare(self, name: str, place: Node) -> Result:
        """Records a call that is written with no receiver."""
        return self.called(name, place, self.this, self._bare_space)

    @property
    def _bare_space(self) -> int:
        return IN_BLOCK if self.in_block else BARE

    def _pass(self, call: int, arguments: list[Node]) -> None:
        block = arguments[-1] if arguments[-1].type == "block_argument" else None
        base.pass_arguments(self, call, arguments[:-1] if block else arguments)
        for value in parts(block):
            if not self.sent(value, None):
                self.used(value, "passed")

    @property
    def in_block(self) -> bool:
        owner = self.scopes[self.scope].owner
        return owner >= 0 and self.decls[owner].kind == "function" and not self.decls[owner].name

    def _scope_of(self, variable: str) -> int | None:
        """The scope that has a local variable by now. A method sees none from outside it."""
        number = self.scope
        while number >= 0 and (scope := self.scopes[number]).kind != "class":
            if any(self.decls[n].flags & facts.FIELDS for n in scope.names.get(variable, ())):
                return number
            if scope.kind == "function" and self.decls[scope.owner].name:
                break
            number = scope.parent
        return None

    def on_identifier(self, node: Node) -> Expr:
        if self._scope_of(name := self.text(node)) is not None:
            return self.name(node, facts.FIELDS)
        return None if _NUMBERED.fullmatch(name) else self.bare(name, node)

    on_hash_key_symbol = on_identifier

    def on_self(self, node: Node) -> Expr:
        return self.standing_for_name(None) or self.this

    def on_constant(self, node: Node) -> Expr:
        return self.name(node, facts.TYPES)

    def on_scope_resolution(self, node: Node) -> Expr:
        if scope := find(node, "scope"):
            return self.selected(self.used(scope, "member"), find(node, "name"), facts.TYPES)
        with self.inside(0):
            return self.field(node, "name")

    def on_instance_variable(self, node: Node) -> Expr:
        return self.selected(self.this, node, facts.FIELDS)

    def on_class_variable(self, node: Node) -> Expr:
        return self.selected(
            facts.This(self.owner) if self.owner >= 0 else None, node, facts.FIELDS
        )

    def on_global_variable(self, node: Node) -> Expr:
        with self.inside(0):
            return self.name(node, facts.FIELDS)

    def on_operator_assignment(self, node: Node) -> Expr:
        if (left := find(node, "left")) is None or left.type != "call":
            return self.read(node)
        self.assign(left, value := self.field(node, "right"), node)
        return value

    def assign(self, target: Node | None, value: Expr, whole: Node) -> None:
        kind, name = target.type if target else "", self.text(target)
        if target and kind in ("identifier", "hash_key_symbol"):
            if self.scopes[self.scope].kind == "class":  # a local variable is no member
                self.scope = self.new_scope("block")
            scope, at = self._scope_of(name), whole.end_byte
            self.refer(name, target, Name(name, self.scope, at, facts.FIELDS), "assigned")
            number = self.add(name, "variable", target, whole, facts.FIELDS)
            self.bind(number, self.scope if scope is None else scope, at).value = self._held(value)
        elif target and kind.endswith("_variable"):
            self.used(target, "assigned")
            if kind == "global_variable" or self.owner >= 0:
                flags = facts.FIELDS | facts.DEFERRED
                if kind == "global_variable":
                    number, scope = (
                        self.add(name, "variable", target, whole, flags | facts.LISTED),
                        0,
                    )
                else:
                    flags |= facts.STATIC * (isinstance(self.this, TypeOf) and name[1] != "@")
                    number = self.add(name, "field", target, whole, flags)
                    scope = self.decls[self.owner].body
                self.bind(number, scope).value = self._held(value)
        elif target and kind == "call" and (method := find(target, "method")):
            receiver, name = self.used(find(target, "receiver"), "member"), self.text(method)
            if whole.type == "operator_assignment":
                self.called(name, method, receiver)
            self.calls[self.called(f"{name}=", method, receiver).call].arguments = (value,)
            base.note_assignment(self, Member(receiver, name), facts.ASSIGN, value, whole)
        else:
            super().assign(target, value, whole)

    def _held(self, value: Expr) -> Expr:
        """What a variable is given. By convention `Story.where(…).first` is a `Story`.

        Any other step on the way may be a scope, which keeps that so, or lead to another model.
        """
        link, steps = value, list[str]()
        while isinstance(link, Result) and isinstance(to := self.calls[link.call].callee, Member):
            link, steps = to.receiver, [to.name, *steps]
        if not (isinstance(link, Name | Member) and link.space == facts.TYPES):
            return value
        if [at for at in steps if _FINDER.fullmatch(at)] != [*steps[-1:]] or not steps:
            return value
        if all(map(_QUERY.fullmatch, steps[:-1])):
            return facts.Known((value, Typed(link)))
        return value if link.name == _CURRENT else either([Typed(link), value])

    def operate(self, operator: str, left: Expr, right: Expr, node: Node) -> Expr:
        return left if isinstance(left, Builtin) else None

    def on_body_statement(self, node: Node) -> Expr:
        value, rescued = None, []
        for part in parts(node):
            if part.type == "rescue":
                rescued.append(self.visit(part))
            elif part.type == "ensure":
                self.visit(part)
            else:
                value = self.visit(part)
        self.standing_for_name(None)
        return either([value, *rescued]) if rescued else value

    on_begin = on_body_statement

    def on_rescue(self, node: Node) -> Expr:
        with self.branch(node):
            raised = [Typed(self.visit(one)) for one in find_all(node, "exceptions/*")]
            if variable := find(node, "variable/0"):
                self.assign(variable, either(raised or [None]), variable)
            return self.field(node, "body")

    def on_case(self, node: Node) -> Expr:
        """`when Cart` narrows a variable to that class."""
        subject, values = find(node, "value"), []
        self.visit(subject)
        for branch in find_all(node, ".when"):
            tests = [self.visit(test) for test in find_all(branch, "pattern/*")]
            types = [Typed(t) for t in tests if isinstance(t, Name | Member) and _is_class(t.name)]
            is_typed = types and len(types) == len(tests)
            with self.branch(branch, {self.text(subject): either(types)} if is_typed else None):
                values.append(self.field(branch, "body"))
        return either([*values, *map(self.visit, find_all(node, ".else"))])

    def on_in_clause(self, node: Node) -> Expr:
        with self.branch(node):
            self.on_match_pattern(node)
            return self.at(node, "guard,body")

    def on_match_pattern(self, node: Node) -> Expr:
        self.field(node, "value")
        pending = find_all(node, "pattern")
        for part in pending:
            if part.type in ("identifier", "hash_key_symbol"):
                self.assign(part, None, part)
            elif part.type == "keyword_pattern":
                pending += find_all(part, "value|key")
            elif part.type.endswith(("_pattern", "_parameter")) and "reference" not in part.type:
                pending += parts(part)
            else:
                self.visit(part)
        return None

    on_test_pattern = on_match_pattern

    def on_heredoc_beginning(self, node: Node) -> Expr:
        """Reads the text where it is used. The grammar puts it wherever that line ends."""
        row, (opened, end) = node.start_point[0], self._heredoc
        at = self.source.find(b"\n", end if opened == row else node.end_byte) + 1
        body = self.tree.root_node.descendant_for_byte_range(at, at + 1)
        while body and body.type != "heredoc_body":
            body = body.parent
        if body is None or not node.end_byte <= body.start_byte <= at:
            return Text(_STRING, (None,), row + 1)
        value = self.read(body)
        self._heredoc = row, body.end_byte
        return value

    def on_heredoc_body(self, node: Node) -> Expr:
        return None


def _is_class(constant: str) -> bool:
    return constant[:1].isupper() and not constant.isupper()
