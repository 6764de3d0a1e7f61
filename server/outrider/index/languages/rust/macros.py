"""Rust's macros. They are not expanded, but the code in their arguments and rules is read."""

from __future__ import annotations

import re
from functools import cached_property

from tree_sitter import Node, Parser, Range

from outrider.index import facts
from outrider.index.facts import (
    MACROS,
    TYPES,
    VALUES,
    Builtin,
    Expr,
    Imported,
    Items,
    Name,
    Result,
    Text,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.builder import first_part, parts, plain
from outrider.index.languages.rust.expressions import Expressions

_MAX_NESTING = 8
"""Each level of macros within macros is parsed once more."""
_FORMATS = re.compile(
    r"format|print|write|panic|assert|todo|unreachable|unimplemented|bail|ensure|anyhow|log"
    r"|trace|debug|info|warn|error"
)
"""The names of macros that take a format string."""
_CAPTURE = re.compile(rb"\{\{|\\u\{|\{([A-Za-z_]\w*+)[:}]")
_GROUPS = ("token_tree", "token_repetition")
_DECLARING = ("fn", "struct", "enum", "let", "mod", "type", "trait", "const", "static", "'")


class Macros(Expressions):
    skipper = base.Braces(
        rb"(?m)^[ \t]*+(?:pub|fn|async fn|unsafe (?:fn|impl)|struct|enum|union|impl|trait|use|mod"
        rb"|const|static|type|extern|macro_rules)\b",
        rb"\bfn \w",
    )
    _nesting = 0

    @cached_property
    def _terminated(self) -> tuple[bytes, Range]:
        """The source with a semicolon after it, and where that is."""
        source = self.source
        row, column = source.count(b"\n"), len(source) - source.rfind(b"\n") - 1
        return source + b";", Range((row, column), (row, column + 1), len(source), len(source) + 1)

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
        call.arguments = value.values if isinstance(value, Items) else (value,) if value else ()
        if _FORMATS.search(self.text(name)):
            self._captures(node.children[-1])
        match self.text(name), plain(value):
            case "vec", Builtin("slice", holds):
                return base.items(Builtin("Vec", holds), call.arguments)
            case "format", _:
                return Text(Builtin("String"), _formatted(call.arguments), call.line)
        return Result(number)

    def _captures(self, tokens: Node) -> None:
        """Records the names in a format string, as in `println!("{PORT}")`."""
        if (template := base.find(tokens, ".string_literal|.raw_string_literal")) is None:
            return
        given = {self.text(token.prev_sibling) for token in base.find_all(tokens, ".=")}
        for found in _CAPTURE.finditer(self.source, template.start_byte, template.end_byte):
            if found[1] and (name := found[1].decode()) not in given:
                ref = self.refer(name, template, Name(name, self.scope, found.start(1), VALUES))
                ref.line += self.source.count(b"\n", template.start_byte, found.start())
                ref.column = found.start(1) - self.source.rfind(b"\n", 0, found.start()) - 1
                ref.end_column = ref.column + len(found[1])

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
        text, semicolon = self._terminated
        parser = Parser(self.tree.language, included_ranges=[tokens.range, semicolon])
        root = parser.parse(text).root_node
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


def _formatted(arguments: tuple[Expr, ...]) -> tuple[str | Expr, ...]:
    """The parts of the text that `format!` makes. Only its `{}` holes are known."""
    if not arguments or not isinstance(template := base.as_key(arguments[0]), str):
        return (None,)
    values = iter(arguments[1:])
    pieces = filter(None, re.split(r"(\{[^{}]*\})", template))
    return base.joined(
        next(values, None) if piece == "{}" else None if piece[0] == "{" else piece
        for piece in pieces
    )
