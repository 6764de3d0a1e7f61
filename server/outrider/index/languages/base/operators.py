"""The rows for operators and assignments, and what a condition tells of the names in it."""

from __future__ import annotations

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import Expr, Item, Items, Member, Name, Result, Text, Typed
from outrider.index.languages.base.extractor import Extractor, Outcome, Row
from outrider.index.languages.base.literals import Spread, joined
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.builder import plain

_BOTH, _ANY, _FALLBACK = ("&&", "and"), ("||", "or"), ("??", "?:")
_COMPARISONS = frozenset(("==", "!=", "===", "!==", "<", ">", "<=", ">="))


class Binary(Row, frozen=True):
    """Two operands. `Extractor.operate` gives the value of those that are not logical."""

    boolean: Expr = None
    """What a comparison is. If this is set, so are `&&` and `||`; or else they give an operand."""
    concatenation: str = "+"
    left: str = "left"
    right: str = "right"
    operator: str = "operator"

    def read(self, b: Extractor, node: Node) -> Expr:
        operator = b.text_at(node, self.operator)
        if operator in _BOTH or operator in _ANY:
            value = self.test(b, node)[0].value
            return self.boolean or value
        left = b.visit(find(node, self.left))
        if operator in _FALLBACK:
            with b.branch(node):
                return b.join([left, b.visit(find(node, self.right))])
        right = b.visit(find(node, self.right))
        if operator in _COMPARISONS:
            return self.boolean
        value = b.operate(operator, plain(left), plain(right), node)
        is_sum = _is_word(left) or (_is_word(right) and not isinstance(left, Text))
        if operator != self.concatenation or is_sum:
            return value
        return Text(value, joined((left, right)), node.start_point[0] + 1)

    def test(self, b: Extractor, node: Node) -> tuple[Outcome, Outcome]:
        operator = b.text_at(node, self.operator)
        if operator not in _BOTH and operator not in _ANY:
            return Row.test(self, b, node)
        side, outer = operator in _ANY, b.scope
        left = b.test(find(node, self.left))
        with b.assuming(left[side], node):
            right = b.test(find(node, self.right))
        value = b.join([left[0].value, right[0].value]) if side else right[0].value
        both = right[side].scope, left[side].narrowed | right[side].narrowed
        if side:
            return Outcome(outer, {}, value), Outcome(*both)
        return Outcome(*both, value), Outcome(outer, {})


class Unary(Row, frozen=True):
    """One operand. `!` and `not` turn a condition round."""

    operand: str = "-1"
    keeps_type: bool = True

    def read(self, b: Extractor, node: Node) -> Expr:
        value = b.visit(find(node, self.operand))
        return plain(value) if self.keeps_type else None

    def test(self, b: Extractor, node: Node) -> tuple[Outcome, Outcome]:
        if b.text(node.child(0)) in ("!", "not"):
            holds, fails = b.test(find(node, self.operand))
            return fails, holds._replace(value=None)
        return Row.test(self, b, node)


class TypeTest(Row, frozen=True):
    """`subject instanceof type`, which may declare a variable or narrow the subject."""

    subject: str = "left"
    type: str = "right"
    name: str = ""
    visits: str = ""
    """A pattern, which may declare more."""
    negated: str = ""
    """If this finds a node, the test is for not being of the type."""
    narrows: bool = False
    boolean: Expr = None

    def read(self, b: Extractor, node: Node) -> Expr:
        b.test(node)
        return self.boolean

    def test(self, b: Extractor, node: Node) -> tuple[Outcome, Outcome]:
        fails, subject = Outcome(b.scope, {}), find(node, self.subject)
        b.visit(subject)
        held = b.type(find(node, self.type))
        b.at(node, self.visits)
        if name := find(node, self.name):
            b.local(name, node).type = held
        holds = Outcome(b.scope, {b.text(subject): Typed(held)} if self.narrows and held else {})
        return (fails, holds) if find(node, self.negated) else (holds, fails)


class Assign(Row, frozen=True):
    """`left = right`, or `left += right`. It declares unless the language is `block_scoped`."""

    left: str = "left"
    right: str = "right"
    operator: str = "operator"

    def read(self, b: Extractor, node: Node) -> Expr:
        left, right = find(node, self.left), find(node, self.right)
        operator = b.text_at(node, self.operator) or "="
        if not b.block_scoped and operator in ("=", "||=", "??="):
            value = b.visit(right)
            if operator == "=":
                b.assign(left, value, node)
            else:
                with b.branch(node):
                    b.assign(left, value, node)
            target = b.last_ref.expr if left and b.last_ref.use == "assigned" else None
        else:
            if b.narrowed:
                b.narrowed.pop(b.text(left), None)
            target = b.used(left, "assigned")
            value = b.given(right, target)
        note_assignment(b, target, operator, value, node)
        return target if b.block_scoped else value


class Unpack(Row, frozen=True):
    """`a, b` as the target of an assignment or a loop, or in a declaration."""

    items: str = "*"

    def read(self, b: Extractor, node: Node) -> Expr:
        b.at(node, self.items)
        return None

    def assign(self, b: Extractor, node: Node, value: Expr, whole: Node) -> None:
        for position, item in enumerate(find_all(node, self.items)):
            if isinstance(row := b.row_of.get(item.type), Spread):
                b.assign(find(item, row.value), None, whole)
                value = None
            else:
                b.assign(item, value and Item(plain(value), position, b.iteration), whole)


def note_assignment(b: Extractor, target: Expr, operator: str, value: Expr, node: Node) -> None:
    """Records an assignment that declares nothing, if the wiring could follow its value."""
    if not isinstance(value, (Result, Name, Member, Text, Items)) or _is_word(value):
        return
    if isinstance(target, Name):
        is_followed = isinstance(value, Result) or _is_path(value)
        is_noted = operator == facts.APPEND or (b.block_scoped and is_followed)
    else:
        is_noted = isinstance(target, Member) and operator == facts.ASSIGN
    if is_noted and operator in (facts.ASSIGN, facts.APPEND):
        b.note(target, operator, value, node)


def _is_path(value: Expr) -> bool:
    return isinstance(value, Text) and len(value.parts) == 1 and str(value.parts[0])[:1] == "/"


def _is_word(value: Expr) -> bool:
    return isinstance(value, Text) and value.form == "word"
