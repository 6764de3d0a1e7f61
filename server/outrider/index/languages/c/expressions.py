"""The statements and expressions of C."""

from __future__ import annotations

import re

from tree_sitter import Node

from outrider.index import facts
from outrider.index.facts import TYPES, VALUES, Body, Builtin, Expr, Member, Name, Ref, Typed
from outrider.index.languages import base
from outrider.index.languages.base import find
from outrider.index.languages.builder import NULL, parts
from outrider.index.languages.c.declarations import TEXT, Declarations
from outrider.index.languages.c.preprocessor import without_literals

_BOOLEAN = Builtin("bool")
_WHOLE, _FRACTION = base.Word(Builtin("int")), base.Word(Builtin("double"))
_UNSKIMMED = re.compile(rb"#\s*(?:define|if 0|el)").search
_LOOK_BACK = 40
_HAS_NAME = re.compile(rb"\b[A-Za-z_]").search
_CALLED = re.compile(rb"\s*\(").match
_HEADER = rb"""(?sx) \A
    (?!.*(?: \b(?:if|for|while|switch|catch|namespace)\b | (?<!operator)(?<![=!<>+-])=(?!=)
           | \b(?:class|struct|union|enum)\s[^()]*\Z ))
    .*[\w>=]\s*\(\)"""


class C(Declarations):
    rows = {
        "compound_statement": base.Block(),
        "if_statement": base.If(),
        "conditional_expression": base.If(valued=True),
        "while_statement for_statement": base.Loop(body="update,body", start="initializer"),
        "return_statement": base.Return(),
        "expression_statement parenthesized_expression comma_expression": base.Through(),
        "identifier": base.Identifier(),
        "type_identifier": base.Identifier(is_type=True),
        "field_expression": base.Access("argument", "field"),
        "call_expression": base.Call(),
        "cast_expression": base.Cast(),
        "assignment_expression": base.Assign(),
        "binary_expression": base.Binary(_BOOLEAN),
        "unary_expression update_expression pointer_expression": base.Unary("argument"),
        "string_literal": base.String(TEXT),
        "true false": base.Word(_BOOLEAN),
        "char_literal": base.Constant(Builtin("char")),
        "null attribute_specifier attribute_declaration": base.Constant(NULL),
    }
    spaces = base.Spaces(TYPES, VALUES, VALUES, VALUES, VALUES, VALUES, VALUES)
    skipper = base.Braces(rb"struct\s+\w+\s*:|class\s+\w+\s*[:{]", _HEADER)

    skimmed = re.compile(rb"(?:(struct )|[;{}(),=!&|?:+]\s*|\b(?:return|else)\s+)\Z")
    """What comes before a name that is plainly a struct's, or else may be a function's."""

    @classmethod
    def skim(cls, source: bytes, body: Body, name: str) -> list[Ref] | None:
        """Most uses of a common name are `name(` or `struct name`, which no local can hide."""
        code, word, found = without_literals(source[body.start : body.end]), name.encode(), []
        if body.carried or _UNSKIMMED(code):
            return None
        for match in re.finditer(rb"%b\b(?<!\w%b)\s*(.?)" % ((re.escape(word),) * 2), code):
            before = cls.skimmed.search(code, max(match.start() - _LOOK_BACK, 0), match.start())
            if not before or (match[1] in b"{:;" if before[1] else match[1] != b"("):
                return None
            start = body.start + match.start()
            line = body.row + 1 + code.count(b"\n", 0, match.start())
            column = start - source.rfind(b"\n", 0, start) - 1
            expr = Name(name, body.scope, start, TYPES if before[1] else VALUES)
            found.append(
                Ref(line, column, column + len(word), "read" if before[1] else "called", expr)
            )
        return found

    def on_subscript_expression(self, node: Node) -> Expr:
        array = self.field(node, "argument")
        self.at(node, "1:")
        return array and facts.Known((array,))

    def on_number_literal(self, node: Node) -> Expr:
        return (_FRACTION if "." in self.text(node) else _WHOLE).read(self, node)

    def on_concatenated_string(self, node: Node) -> Expr:
        self.each(node)
        return TEXT

    def on_offsetof_expression(self, node: Node) -> None:
        self.selected(Typed(self.field(node, "type")), find(node, "member"), VALUES)

    def on_compound_literal_expression(self, node: Node) -> Expr:
        made = Typed(self.field(node, "type"))
        self.initial(find(node, "value"), made)
        return made

    def on_initializer_list(self, node: Node) -> Expr:
        return self.initial(node, None)

    def initial(self, node: Node | None, wanted: Expr, dimensions: int = 0) -> Expr:
        """A name that is stored in a field is noted as assigned to it, or to its position."""
        if node is None or node.type != "initializer_list":
            value = self.visit(node)
            if isinstance(value, Name) and isinstance(wanted, Member) and not value.name.isupper():
                self.note(wanted, facts.ASSIGN, value, node or self.tree.root_node)
            return value
        if not _HAS_NAME(self.source, node.start_byte, node.end_byte):
            return wanted
        for position, item in enumerate(parts(node)):
            if (kind := item.type) == "initializer_pair":
                target = wanted
                for step in item.children_by_field_name("designator"):
                    if step.type.startswith("field"):
                        target = self.selected(
                            target, step.named_child(0) if step.child_count else step, VALUES
                        )
                        self.last_ref.use = "assigned"
                    else:
                        self.visit(step)
                self.initial(item.child_by_field_name("value"), target, max(dimensions - 1, 0))
            elif dimensions:
                self.initial(item, wanted, dimensions - 1)
            elif kind not in ("number_literal", "string_literal"):
                self.initial(item, wanted and Member(wanted, str(position), VALUES))
        return wanted

    def on_ERROR(self, node: Node) -> None:
        """What could not be parsed still has its names and calls."""
        for part in node.named_children:
            if part.type == "field_identifier":
                self.selected(None, part, VALUES)
            elif part.type == "identifier" and _CALLED(self.source, part.end_byte):
                self.called(part)
            else:
                self.visit(part)

    def on_function_declarator(self, node: Node) -> None:
        """Met only where a call was misread as a declaration."""
        name = find(node, "declarator")
        if name and name.type == "identifier":
            self.called(name)
        for word in self.words_after(name or node, node):
            self.named(word, VALUES | TYPES)
