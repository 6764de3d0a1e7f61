"""The facts of directives: includes, macros, and the names that conditions test."""

from __future__ import annotations

import re

from tree_sitter import Language, Parser, Range

from outrider.index import facts
from outrider.index.facts import MACROS, TYPES, VALUES, Body, Decl, Imported, Name, Ref
from outrider.index.file_facts import Facts
from outrider.index.languages import base
from outrider.index.languages.c.preprocessor import directives, invocations, plain

_MACRO = re.compile(rb"(\w++)(\([^)]*+\))?[ \t]*+")
_NAME = re.compile(rb"\b(?!defined\b)[A-Za-z_]\w*+")
_CODE = re.compile(rb"(?:[^A-Za-z_/]|\B\w|/(?![/*]))*+[A-Za-z_]")
"""Matches if there is a name before any comment."""
_HEADER = re.compile(rb'"[^"\n]+"|<[^>\n]+>')
_OPERATORS = re.compile(rb"[ \t]*##[ \t]*|#|\\(?=\r?\n)")
_AROUND = b"void f(){ ", b"\n;}"
_FLAGS = facts.LISTED | facts.PRIVATE | MACROS | VALUES


class Macros(base.Extractor):
    prepare = staticmethod(plain)

    def begin(self) -> None:
        self.scopes[0].namespace = ""
        line = position = 0
        for directive in directives(self.source):
            text, keyword, (start, end) = directive.string, directive[1], directive.span(2)
            line += text.count(b"\n", position, start)
            position, margin = start, directive.start() + 1
            if keyword == b"define" and (head := _MACRO.match(text, start, end)):
                self._define(head, line, margin)
            elif keyword in (b"include", b"import") and (path := _HEADER.match(text, start, end)):
                name, column = path[0].decode(), start - margin
                ref = Ref(line, column + 1, path.end() - margin - 1, "imported", Imported(name))
                self._refs[name].append(ref)
            elif keyword.startswith((b"if", b"elif", b"undef")):
                for word in _NAME.finditer(re.split(rb"\n|/[/*]", directive[2])[0]):
                    name, column = word[0].decode(), start - margin + word.start()
                    ref = Ref(line, column, column + len(name), "read", Name(name, 0, 0, MACROS))
                    self._refs[name].append(ref)
        line = position = 0
        for found in invocations(self.source):
            line += self.source.count(b"\n", position, found.start(2))
            position, name, column = found.start(2), found[2].decode(), len(found[1])
            macro = Name(name, 0, 0, VALUES)
            ref = Ref(line + 1, column, column + len(name), "called", macro, len(self.calls))
            self._refs[name].append(ref)
            self.calls.append(facts.CallSite(macro, spread=True, line=ref.line, column=column))

    def _define(self, macro: re.Match[bytes], line: int, margin: int) -> None:
        """Declares a macro, and leaves its body for later. One that is only a switch is skipped."""
        text, start, end = macro.string, macro.end(), macro.endpos
        if not macro[2] and text[start : min(start + 2, end)] in (b"", b"\r", b"/*", b"//"):
            return
        name, number, last = (
            macro[1].decode(),
            len(self.decls),
            line + text.count(b"\n", start, end),
        )
        decl = Decl(name, "variable", 0, line, macro.start() - margin, line, last, _FLAGS | TYPES)
        self.decls.append(decl)
        self.scopes[0].names.setdefault(name, []).append(number)
        row = line - 1
        if macro[2]:
            decl.kind, decl.flags, decl.body = (
                "function",
                _FLAGS,
                self.new_scope("function", number),
            )
            row, margin = row + macro[2].count(b"\n"), text.rfind(b"\n", 0, start) + 1
            decl.last_line += row + 1 - line
        if text.startswith(b"_" + macro[1], start) and not macro[2] and name.islower():
            decl.flags &= ~(VALUES | TYPES)  # `#define chdir _chdir` only respells a library's name
        if _CODE.match(text, start, end):
            listed = (macro[2] or b"").decode()
            self.facts.bodies[number] = Body(
                start - 1, end - 1, row, start - margin, max(decl.body, 0), -1, carried=(listed,)
            )

    @classmethod
    def resume(cls, grammar: Language, source: bytes, earlier: Facts, function: int) -> None:
        """A macro's body is parsed as if it were that of a function."""
        decl = earlier.decls[function]
        if not decl.flags & MACROS:
            super().resume(grammar, source, earlier, function)
            return
        at, (before, after) = earlier.bodies.pop(function), _AROUND
        written = before + source[at.start : at.end] + after
        text = _OPERATORS.sub(lambda m: (b"_" if b"##" in m[0] else b" ") * len(m[0]), written)
        ranges = [
            Range((0, 0), (0, 0), 0, len(before) - 1),
            Range((at.row, at.column), (decl.last_line, 2), len(before), len(text)),
        ]
        tree = Parser(grammar, included_ranges=ranges).parse(plain(text))
        builder = cls(written, tree, earlier)
        builder.scope = at.scope
        builder.scope = builder.new_scope("block")
        for word in _NAME.finditer(str(at.carried[0]).encode()):
            line, column = decl.line, decl.column + len(decl.name) + word.start()
            builder.decls.append(Decl(word[0].decode(), "parameter", 0, line, column, line, line))
            builder.bind(len(builder.decls) - 1, builder.scope).flags = VALUES | TYPES
        root = tree.root_node
        statements = base.find_all(root, "0/body/*,1:") if base.find(root, "0/body") else [root]
        values = [builder.visit(statement) for statement in statements]
        if decl.kind == "function" and len(values) == 1:
            decl.value = values[0]
