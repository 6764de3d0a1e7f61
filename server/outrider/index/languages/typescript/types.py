"""TypeScript's types. Mapped ones stay unknown, and a conditional one may be either branch."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from tree_sitter import Language, Node, Parser, Tree

from outrider.index import facts
from outrider.index.facts import (
    Builtin,
    Declared,
    Expr,
    Member,
    Operation,
    Typed,
    TypeOf,
)
from outrider.index.languages import base
from outrider.index.languages.builder import NULL, either, parts, plain
from outrider.index.languages.typescript import GET
from outrider.index.languages.typescript.definitions import Definitions

_PRIMITIVES: dict[str, Expr] = {
    "string": TypeOf(Builtin("String")),
    "number": TypeOf(Builtin("Number")),
    "boolean": TypeOf(Builtin("Boolean")),
    "void": NULL,
    "never": NULL,
}


_GENERIC_SIGNATURE = re.compile(rb"(?m)^([ \t]*+(?<=[ \t]))(?=<[A-Z][^\n]{0,200}>\()")
_FLOW = re.compile(rb"(?m)^[ \t]*+(?://|/?\*++)[ \t]*+@flow\b")
"""A comment that says the file has Flow's types, which TypeScript's grammar mostly reads."""
_HEADER_BYTES = 2000
_ONLY_FLOW = re.compile(
    rb"""(?x)
      (?:(?<=[<:(])|(?<=[:,=|>]\ )) \? (?=[\w({$\[])                 # ?Job
    | (?<=\{)\| | \|(?=\})                                          # {| id: number |}
    | (?<=[\s{<]) [+-] (?=\w+\??: | \[\w+: | [A-Z]\w*[>,])             # +id: number
    | \bopaque(?=\ type) | (?<=import\ type)of | %checks
    | (?<=[\s{,]) \.\.\. (?=\s*\})                                  # { id: number, ... }
    """
)
"""What Flow has and TypeScript has not."""


class Types(Definitions):
    rows = {
        "type_annotation parenthesized_type readonly_type optional_type": base.Through(),
        "constraint default_type": base.Through(),
        "type_identifier": base.Identifier(is_type=True),
        "nested_type_identifier": base.Access("0", "-1", is_type=True),
        "nested_identifier": base.Access("0", "-1"),
        "generic_type": base.Generic("name", "type_arguments/*"),
        "array_type": base.Generic(arguments="-1", of="Array"),
        "type_parameter": base.TypeParameter(bounds="constraint", default="value"),
        "this_type": base.Self(),
    }

    @staticmethod
    def parse(parser: Parser, source: bytes) -> Tree:
        """Reads Flow as TypeScript, and mends what TypeScript's grammar gets wrong.

        With no semicolon before it, that reads `<T>(x): T` as part of the line above.
        """
        if b"@flow" in source[:_HEADER_BYTES] and _FLOW.search(source, 0, _HEADER_BYTES):
            return _parse_flow(parser, source)
        tree = parser.parse(source)
        if not tree.root_node.has_error:
            return tree
        if tree.language.name == "javascript":  # a project can have Flow check every file
            typed = _parse_flow(parser, source)
            return tree if typed.root_node.has_error else typed

        def separate(indent: re.Match[bytes]) -> bytes:
            return indent[0][:-1] + b";" if _follows_type(source, indent.start()) else indent[0]

        mended = parser.parse(_GENERIC_SIGNATURE.sub(separate, source))
        return tree if mended.root_node.has_error else mended

    def on_predefined_type(self, node: Node) -> Expr:
        return _PRIMITIVES.get(self.text(node))

    def on_literal_type(self, node: Node) -> Expr:
        value = plain(self.last(node))
        return value if value is NULL else TypeOf(value)

    def on_type_query(self, node: Node) -> Expr:
        return TypeOf(self.last(node))

    def on_tuple_type(self, node: Node) -> Expr:
        items = [item.child_by_field_name("type") or item for item in parts(node)]
        return TypeOf(Builtin("tuple", tuple(Typed(self.visit(item)) for item in items)))

    def on_union_type(self, node: Node) -> Expr:
        return either(self.each(node))

    def on_conditional_type(self, node: Node) -> Expr:
        with self.inside(self.new_scope("block")):
            return either(self.each(node)[2:])

    def on_lookup_type(self, node: Node) -> Expr:
        value, key = Typed(self.visit(node.named_children[0])), node.named_children[-1]
        self.visit(key)
        if self.text(key)[:1] in "\"'":
            return TypeOf(Member(value, self.key(key)))
        return TypeOf(Operation(value, GET))

    def on_intersection_type(self, node: Node) -> Expr:
        number = self._in_place(node)
        self.members(None, number, 0)
        self.decls[number].bases = self.each(node)
        return Declared(number)

    def on_object_type(self, node: Node) -> Expr:
        number = self._in_place(node)
        alias = self.scopes[self.scope].owner
        named = alias >= 0 and self.decls[alias].kind == "type"
        self.members(node, number, facts.LISTED if named else 0)
        return Declared(number)

    def _in_place(self, node: Node) -> int:
        number = self.add("", "interface", node, node, facts.STRUCTURAL)
        self.decls[number].type_parameters = self.generics
        return number

    def on_type_alias_declaration(self, node: Node) -> Expr:
        number, generics = len(self.decls), self.generics
        decl = self.declare(node.child_by_field_name("name") or node, "type", node, facts.LISTED)
        with self.inside(self.new_scope("block", number)):
            decl.type_parameters = self.type_parameters(node)
            decl.value = self.field(node, "value")
        self.generics = generics
        return None

    def on_infer_type(self, node: Node) -> Expr:
        """Also the key of a mapped type: a name that only this type knows."""
        name, *rest = parts(node)
        self.declare(name, "type parameter", node)
        for child in rest:
            self.visit(child)
        return None

    on_mapped_type_clause = on_infer_type

    def on_enum_declaration(self, node: Node) -> Expr:
        number = len(self.decls)
        decl = self.declare(node.child_by_field_name("name") or node, "enum", node, facts.LISTED)
        decl.body = self.new_scope("block", number)
        with self.inside(decl.body):
            for item in parts(node.child_by_field_name("body")):
                place = item.child_by_field_name("name") or item
                member = self.add(self.key(place), "field", place, item, facts.LISTED)
                value = self.field(item, "value")
                self.bind(member, self.scope).value = value or Builtin("Number")
        return None

    def on_internal_module(self, node: Node) -> Expr:
        """A namespace. `declare module "name"` describes another module, so no name leads to it."""
        name, scope = node.child_by_field_name("name"), self.scope
        for place in _dotted(name) if name else ():
            number = self.add(self.key(place), "module", place, node, facts.LISTED)
            if place.type != "string":
                self.bind(number, self.scope)
            self.scope = self.decls[number].body = self.new_scope("block", number)
        self.each(node.child_by_field_name("body"))
        self.scope = scope
        return None

    on_module = on_internal_module


def _follows_type(source: bytes, offset: int) -> bool:
    lines = [line.strip() for line in source[max(0, offset - 2000) : offset].split(b"\n")]
    code = [line for line in lines if line and not line.startswith((b"//", b"/*", b"*"))]
    return bool(code) and not code[-1].endswith((b"{", b"(", b",", b";", b"=", b":", b"=>"))


def _dotted(name: Node) -> list[Node]:
    if name.type in ("nested_identifier", "member_expression"):
        return [place for part in parts(name) for place in _dotted(part)]
    return [name]


def _parse_flow(parser: Parser, source: bytes) -> Tree:
    return Parser(_tsx(), included_ranges=parser.included_ranges).parse(_without_flow(source))


@lru_cache(maxsize=1)
def _without_flow(source: bytes) -> bytes:
    return _ONLY_FLOW.sub(lambda found: b" " * len(found[0]), source)


@cache
def _tsx() -> Language:
    from tree_sitter_typescript import language_tsx

    return Language(language_tsx())
