"""Reads a Svelte component: its blocks, its directives, and its uses of stores."""

from __future__ import annotations

import re

from outrider.index.facts import END, Decl, Declared, Either, Expr, Member, Name, Ref, Result, Scope
from outrider.index.file_facts import Facts
from outrider.index.languages.embedded.component import file_uses
from outrider.index.languages.embedded.markup import UNKNOWN, Markup, Range, Tag

_KEYWORD = re.compile(r"\s*(?:([#:@](?:else\s+if|\w+))|(/)(?![/*]))?", re.ASCII)
_EACH = re.compile(
    r"(?P<list>.*)\sas\s++(?P<item>[\w$]++|[{\[].{0,500}?[}\]])\s*+"
    r"(?:,\s*+(?P<index>[\w$]++)\s*+)?(?P<key>\(.{0,500}\))?\s*+",
    re.DOTALL | re.ASCII,
)
_AWAITED = re.compile(r"\s(?:then|catch)(?:\s|\Z)")
_REACTIVE = re.compile(r"(?:^|(?<=[>;]))[ \t]*(\$:)(?=\s*\w+\s*=[^=])", re.MULTILINE)
_CALLED = ("use", "transition", "in", "out", "animate")
_SHORTHANDS = ("bind", "class", "style")
_RUNES = ("$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host")


class Svelte(Markup):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._open_blocks = 0

    def children(self, at: int, *, is_nested: bool = False) -> int:
        end = super().children(at)
        self.write("}" * self._open_blocks)
        return end

    def add_script(self, script: Range) -> None:
        """`$: total = …` declares a variable."""
        at = script.start
        for label in _REACTIVE.finditer(self.text, *script):
            self.out.copy(at, label.start(1))
            self.out.glue("var ")
            at = label.end()
        self.out.copy(at, script.end)

    def quoted(self, value: Range, end: int) -> tuple[Range, list[Range], int]:
        """An expression in quotes may have the same quotes in it."""
        if end == value.end:
            return value, [], end
        at, inside = value.start, []
        stop = re.compile(rf"\{{|{self.text[value.end]}|\Z")
        while (found := stop.search(self.text, at)) and found[0] == "{":
            inside.append(Range(found.end(), self.closing_brace(found.end())))
            at = inside[-1].end + 1
        assert found
        return Range(value.start, found.start()), inside, found.end()

    def element(self, tag: Tag) -> str:
        super().element(tag._replace(expressions=[]))
        for key, code in tag.expressions:
            if key.startswith("on"):
                self.handler(code)
            elif not key.startswith("let:"):
                self.expression(self._after_keyword(code)[1])
        bound: list[Range] = []
        for key, at, value in tag.attributes:
            directive, _, name = key.partition("|")[0].partition(":")
            place = Range(at + len(directive) + 1, at + len(directive) + 1 + len(name))
            if directive in _CALLED:
                self.call(name, *place)
            elif directive in _SHORTHANDS and name.isidentifier() and not value:
                self.expression(place)
            elif directive == "let" and name:
                bound.append(value or place)
        for pattern in bound:
            self.write("{ let ", pattern, f" = {UNKNOWN};\n")
        return "}" * len(bound)

    def interpolation(self, start: int) -> int:
        end = self.closing_brace(start)
        keyword, rest = self._after_keyword(Range(start, end))
        if keyword.startswith((":", "/")) and self._open_blocks:
            self._open_blocks -= 1
            self.write("}\n")
        self._open_blocks += keyword.startswith(("#", ":"))
        if keyword == "#each" and (each := _EACH.fullmatch(self.text, *rest)):
            items, item, index, key = (Range(*each.span(name)) for name in _EACH.groupindex)
            self.write("for (const ", item, " of ", items, ") {\n")
            self._bind(index)
            self.expression(key)
        elif keyword == "#await" and (then := _AWAITED.search(self.text, *rest)):
            self.write("{\n")
            self._bind(Range(then.end(), end), "await (", Range(rest.start, then.start()), ")")
        elif keyword in (":then", ":catch"):
            self.write("{\n")
            self._bind(rest)
        elif keyword == "#snippet":
            self.write("function ", rest, " {\n")
        elif keyword == "@const":
            self.write("const ", rest, ";\n")
        else:
            self.expression(rest)
            self.write("{\n" if keyword.startswith(("#", ":")) else "")
        return end + 1

    def finish(self, facts: Facts, component: Decl) -> Expr:
        self._read_stores(facts)
        if props := super().finish(facts, component):
            return props
        # With no type for them, props are what is exported, or taken from `$props()`.
        calls = [Result(ref.call) for ref in facts.refs("$props")]
        names = dict(facts.scopes[facts.exports].names)
        for number, decl in enumerate(facts.decls):
            for value in decl.value.options if isinstance(decl.value, Either) else (decl.value,):
                if isinstance(value, Member) and value.receiver in calls:
                    names[value.name] = [number]
        facts.decls.append(Decl("", "object", 0, 1, 0, 1, 1, body=len(facts.scopes)))
        facts.scopes.append(Scope("class", 0, len(facts.decls) - 1, names))
        return Declared(len(facts.decls) - 1)

    def _read_stores(self, facts: Facts) -> None:
        """`$cart` is a use of the store `cart`."""
        for name in facts.scopes[0].names:
            if (spelled := f"${name}") in _RUNES or spelled in facts.scopes[0].names:
                continue
            uses = facts.refs(spelled)
            if stores := [ref for ref in uses if isinstance(ref.expr, Name)]:
                store = Name(name, 0, END)
                reads = [Ref(at.line, at.column + 1, at.end_column, "read", store) for at in stores]
                file_uses(facts, name, facts.refs(name) + reads)
                file_uses(facts, spelled, [ref for ref in uses if ref not in stores])

    def _after_keyword(self, code: Range) -> tuple[str, Range]:
        found = _KEYWORD.match(self.text, *code)
        assert found
        return found[1] or found[2] or "", Range(code.end if found[2] else found.end(), code.end)

    def _bind(self, pattern: Range, *value: str | Range) -> None:
        if self.source(pattern).strip():
            self.write("let ", pattern, " = ")
        self.write(*value or [UNKNOWN], ";\n")
