"""Rust's macros. They are not expanded, but the code in their arguments and rules is read."""

from __future__ import annotations

from tree_sitter import Node, Parser, Range, Tree

from outrider.index import facts
from outrider.index.facts import (
    MACROS,
    TYPES,
    VALUES,
    Builtin,
    Expr,
    Imported,
    Result,
    Typed,
    TypeOf,
)
from outrider.index.languages.builder import first_part, parts
from outrider.index.languages.rust.expressions import Expressions

_MAX_NESTING = 8
"""Each level of macros within macros is parsed once more."""
_GROUPS = ("token_tree", "token_repetition")
_DECLARING = ("fn", "struct", "enum", "let", "mod", "type", "trait", "const", "static", "'")


class Macros(Expressions):
    def __init__(self, source: bytes, tree: Tree) -> None:
        super().__init__(source, tree)
        self._parser = Parser(tree.language)
        self._terminated = source + b";"
        row, column = source.count(b"\n"), len(source.rpartition(b"\n")[2])
        self._terminator = Range((row, column), (row, column + 1), len(source), len(source) + 1)
        self._nesting = 0

    def on_macro_definition(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        number = self.add(self.text(name), "function", name, node, facts.LISTED | facts.WRAPPED)
        owner = self.scopes[self.scope].owner
        is_local = owner >= 0 and self.decls[owner].kind != "module"
        self.bind(number, self.scope if is_local else self.facts.shared).flags |= MACROS
        for rule in parts(node):
            if body := rule.child_by_field_name("right"):
                self._scan(body, parse_groups=False)
        return None

    def on_macro_invocation(self, node: Node) -> Expr:
        number, call = self.new_call(node)
        name = node.child_by_field_name("macro")
        call.callee, call.spread = self.path(name, MACROS), True
        if call.callee is self.last_ref.expr:
            self.mark_called(number)
        value = self._arguments(node.children[-1])
        match self.text(name), value:
            case "vec", Builtin("slice", holds):
                return Builtin("Vec", holds)
            case "format", _:
                return Builtin("String")
        return None

    def _arguments(self, tokens: Node) -> Expr:
        """Most are a tuple, an array or a block when parsed alone, where they stand."""
        if tokens.named_child_count == 0:
            return Builtin("slice") if self.text(tokens) == "[]" else None
        value, self._nesting = None, self._nesting + 1
        code = self._parsed(tokens) if self._nesting <= _MAX_NESTING else None
        owner = self.scopes[self.scope].owner
        if code is None:
            self._scan(tokens, parse_groups=True)
        elif code.type == "block" and (owner < 0 or not self.decls[owner].flags & VALUES):
            for item in parts(code):  # items, which belong to the module or the `impl`
                self.visit(item)
        else:
            value = self.visit(code)
        self._nesting -= 1
        return value

    def _parsed(self, tokens: Node) -> Node | None:
        self._parser.included_ranges = [tokens.range, self._terminator]
        root = self._parser.parse(self._terminated).root_node
        statement = None if root.has_error else first_part(root)
        return first_part(statement)

    def _scan(self, group: Node, *, parse_groups: bool) -> None:
        """Finds paths, fields and calls among tokens that are not Rust's own syntax."""
        tokens = [token for token in group.children if not token.is_extra]
        texts = [
            "",
            *(self.text(t) if t.type not in _GROUPS else self._opener(t) for t in tokens),
            "",
        ]
        value: Expr = None
        for token, before, text, after in zip(tokens, texts, texts[1:], texts[2:], strict=False):
            if token.type in _GROUPS:
                if parse_groups:
                    self._arguments(token)
                else:
                    self._scan(token, parse_groups=False)
                value = value if isinstance(value, Result) and before.isidentifier() else None
            elif text in ("crate", "$crate"):
                value = Imported("crate")
            elif text == "Self":
                value = TypeOf(Typed(self.self_type))
            elif token.type in ("identifier", "self") and before not in _DECLARING:
                value = self._token(token, value, before, after)
            elif text not in (".", "::"):
                value = None

    def _opener(self, group: Node) -> str:
        return chr(self.source[group.start_byte]) if group.end_byte > group.start_byte else ""

    def _token(self, token: Node, outer: Expr, before: str, after: str) -> Expr:
        space = {"::": TYPES, "!": MACROS, "(": VALUES}.get(after, VALUES | TYPES)
        if before == ".":
            found = self.selected(
                outer, token, facts.FIELDS if after not in ("(", "::") else facts.METHODS
            )
        elif before == "::":
            found = self.selected(outer, token, space)
        else:
            found = self.named(token, space)
        if after not in ("(", "!"):
            return found
        number, call = self.new_call(token)
        call.callee, call.spread = found, True
        self.mark_called(number)
        return Result(number)
