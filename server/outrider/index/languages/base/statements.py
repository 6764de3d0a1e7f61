"""The rows for blocks, branches and loops."""

from __future__ import annotations

from typing import ClassVar

from tree_sitter import Node

from outrider.index.facts import Expr, Typed
from outrider.index.languages.base.extractor import Extractor, Row
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.builder import parts

_JUMPS = ("return", "throw", "raise", "continue", "break", "next", "goto", "yield_statement")
"""How the grammars start the names of the statements that leave a block."""


class Block(Row, frozen=True):
    """Statements that may not run, and that have a scope if the language is `block_scoped`.

    It also suits a `catch`, a `case`, and anything else that confines the variables in it.
    """

    valued: bool = False
    """It has the value of its last statement."""

    def read(self, b: Extractor, node: Node) -> Expr:
        outer = b.scope
        if b.block_scoped:
            b.scope = b.new_scope("block")
        with b.branch(node):
            value = b.last(node)
        b.scope = outer
        return value if self.valued else None


class If(Row, frozen=True):
    """An `if` or a `?:`. For `unless`, swap the sides."""

    condition: str = "condition"
    consequence: str = "consequence"
    alternative: str = "alternative"
    valued: bool = False

    expects: ClassVar[bool] = True

    def read(self, b: Extractor, node: Node) -> Expr:
        wanted, values, ends = b.wanted(node), [], []
        outcomes = b.test(find(node, self.condition))
        for outcome, path in zip(outcomes, (self.consequence, self.alternative), strict=True):
            sides, narrowed = find_all(node, path), outcome.narrowed
            for side in sides:
                with b.assuming(outcome, side):
                    values.append(b.given(side, wanted))
                    narrowed = {name: to for name, to in narrowed.items() if name in b.narrowed}
            ends.append((sides, outcome.scope, narrowed))
        for (_, scope, narrowed), (others, _, _) in zip(ends, ends[::-1], strict=True):
            tells = narrowed or scope != b.scope
            if tells and others and all(_leaves(b, side) for side in others):
                b.scope = scope  # what follows is reached only this way
                b.narrowed |= narrowed
                break
        return b.join(values) if self.valued else None


class Loop(Row, frozen=True):
    """A `while`, a `do`, or a `for` with three parts."""

    condition: str = "condition"
    body: str = "body"
    """Add the step of a `for` to it."""
    start: str = ""

    def read(self, b: Extractor, node: Node) -> Expr:
        outer = b.scope
        b.at(node, self.start)
        started = b.scope
        with b.looping(node):
            holds, fails = b.test(find(node, self.condition))
            with b.assuming(holds, node):
                b.at(node, self.body)
        # With no `break`, what follows is reached only when the condition fails.
        declares = started == outer != fails.scope
        b.scope = fails.scope if declares and not _breaks(b, node) else outer
        return None


class Each(Row, frozen=True):
    """A loop over a collection, whose element `Extractor.iteration` gives."""

    target: str = "left"
    items: str = "right"
    body: str = "body"
    type: str = ""

    def read(self, b: Extractor, node: Node) -> Expr:
        outer, items = b.scope, find(node, self.items)
        held, element = b.type(find(node, self.type)), b.element(b.visit(items))
        if b.block_scoped:
            b.scope = b.new_scope("block")
        with b.looping(node):
            b.assign(find(node, self.target), Typed(held) if held else element, items or node)
            b.at(node, self.body)
        b.scope = outer
        return None


class Return(Row, frozen=True):
    value: str = "*"

    def read(self, b: Extractor, node: Node) -> Expr:
        b.returns += [b.given(value, b.result) for value in find_all(node, self.value)]
        return None


def _leaves(b: Extractor, statement: Node) -> bool:
    """Whether it ends in a jump on every path."""
    row = b.row_of.get(statement.type)
    if isinstance(row, If):
        sides = find(statement, row.consequence), find(statement, row.alternative)
        return all(side and _leaves(b, side) for side in sides)
    if statement.type.startswith(_JUMPS):
        return True
    holds_statements = isinstance(row, Block) or statement.type.startswith(("else", "expression"))
    inner = parts(statement) if holds_statements else []
    return bool(inner) and _leaves(b, inner[-1])


def _breaks(b: Extractor, loop: Node) -> bool:
    """Whether it holds a `break` that no inner loop or switch takes."""
    return any(
        part.type.startswith("break") or _breaks(b, part)
        for part in loop.named_children
        if not (isinstance(b.row_of.get(part.type), (Loop, Each)) or "switch" in part.type)
    )
