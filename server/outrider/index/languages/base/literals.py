"""The rows for literals, which keep their text and their items for the wiring to read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import ClassVar, Literal

from tree_sitter import Node

from outrider.index.facts import SPREAD, Builtin, Expr, Items, Member, Text, Typed
from outrider.index.languages.base.extractor import Extractor, Row
from outrider.index.languages.base.paths import find, find_all
from outrider.index.languages.builder import either, plain

_MAX_CHARACTERS, _MAX_PARTS, MAX_ITEMS = 20_000, 64, 500
_SAMPLE = 3
"""How many of a collection's items stand for them all."""
_WITHOUT_HOLES = re.compile(r"'[^']*+'|" r'"[^"$#{]*+"')
_CONTENT = ("content", "fragment", "escape_sequence", "pattern")
_DELIMITERS = ("_start", "_end", "_quote", "_delimiter", "_flags", "_encoding")
"""How the grammars end the names of a string's parts. Any other part is a hole."""
_ESCAPE = re.compile(r"""\\([\\"'`nt$])""")
_ESCAPED = {"n": "\n", "t": "\t"}


class Constant(Row, frozen=True):
    """A node that always means the same and holds no names: `null`, `void`, or one to ignore."""

    value: Expr = None

    def read(self, b: Extractor, node: Node) -> Expr:
        return self.value


class Word(Row, frozen=True):
    """A number, `true` or `false`."""

    value: Expr = None

    def read(self, b: Extractor, node: Node) -> Expr:
        return Text(self.value, (b.text(node),), node.start_point[0] + 1, "word")


class String(Row, frozen=True):
    """A string, symbol, template or heredoc, or several strings side by side.

    Give the node of a hole a `Through` row.
    """

    value: Expr = None
    form: Literal["string", "symbol", "regex"] = "string"
    raw: bool = False
    """Backslashes mean themselves, as they do anyway after the prefixes `r` and `@`."""

    def read(self, b: Extractor, node: Node) -> Expr:
        written, line = b.text(node), node.start_point[0] + 1
        raw = self.raw or self.form == "regex" or written[:1] in "rR@"
        if _WITHOUT_HOLES.fullmatch(written):
            bare = written[1:-1][:_MAX_CHARACTERS]
            return Text(self.value, (bare if raw else unescaped(bare),), line, self.form)
        pieces: list[str | Expr] = []
        for part in node.named_children:
            if part.type.endswith(_CONTENT):
                pieces.append(b.text(part) if raw else unescaped(b.text(part)))
            elif not (part.is_extra or part.type.endswith(_DELIMITERS)):
                pieces.append(b.visit(part))
        if not node.named_child_count:
            bare = written.lstrip(":@").strip("\"'`")
            pieces.append(bare if raw else unescaped(bare))
        return Text(self.value, joined(pieces), line, self.form)


class Pair(Row, frozen=True):
    """An entry of a map or a struct, or an argument. With no key, it is just its value."""

    key: str = "key"
    value: str = "value"
    names: Literal["parameter", "member", "text", "value"] = "parameter"
    """What the key is: the name of a parameter or of a member, mere text, or an expression."""

    expects: ClassVar[bool] = True

    def read(self, b: Extractor, node: Node) -> Expr:
        if self.names == "value":
            b.at(node, self.key)
        return b.given(find(node, self.value), b.wanted(node))

    def read_key(self, b: Extractor, key: Node) -> str | Expr:
        if self.names != "value":
            return b.text(key).strip("\"'")
        return as_key(b.visit(key))


class Spread(Row, frozen=True):
    """`*items` or `...items`, in a call or a collection."""

    value: str = "0"

    def read(self, b: Extractor, node: Node) -> Expr:
        b.at(node, self.value)
        return None


class Collection(Row, frozen=True):
    """A list, map or struct that is written out. Its items may be `Pair`s and `Spread`s.

    Its type is `of`, or else the one at `type`, or else the one that is wanted of it.
    """

    of: str = ""
    """A class of the prelude, whose type parameter is that of the items."""
    items: str = "*"
    type: str = ""
    keyed: bool = False
    """`of` has a type parameter for its keys first."""

    expects: ClassVar[bool] = True

    def read(self, b: Extractor, node: Node) -> Expr:
        whole = b.wanted(node)
        if self.type and (written := find(node, self.type)):
            whole = Typed(b.type(written))
        keys: list[str | Expr] = []
        values: list[Expr] = []
        element = b.element(whole) if whole else None
        for item in find_all(node, self.items):
            if isinstance(b.row_of.get(item.type), (Pair, Spread)):
                key, value = _entry(b, item, whole, element)
            else:
                key, value = "", b.given(item, element) if element else b.visit(item)
            keys.append(key)
            values.append(value)
        if self.of:
            # Anything may be added later, so the items are never wholly known.
            first = zip(keys[:_SAMPLE], values, strict=False)
            held = either([*[plain(value) for key, value in first if key != SPREAD], None])
            whole = Builtin(self.of, (None, held) if self.keyed else (held,))
        return items(whole, values, keys)


def items(whole: Expr, values: Iterable[Expr], keys: Iterable[str | Expr] = ()) -> Items:
    """A collection that is `whole` to the resolver."""
    kept = tuple(keys)[:MAX_ITEMS]
    return Items(whole, tuple(values)[:MAX_ITEMS], kept if kept.count("") < len(kept) else ())


def as_key(value: Expr) -> str | Expr:
    """The text of a literal with no holes, or else the expression itself."""
    if isinstance(value, Text) and len(value.parts) == 1 and isinstance(value.parts[0], str):
        return value.parts[0]
    return value


def joined(pieces: Iterable[str | Expr]) -> tuple[str | Expr, ...]:
    """The parts of a `Text`, with those of the texts among them spliced in."""
    found: list[str | Expr] = []
    for piece in pieces:
        for part in piece.parts if isinstance(piece, Text) else (piece,):
            if isinstance(part, str) and found and isinstance(last := found[-1], str):
                found[-1] = (last + part)[:_MAX_CHARACTERS]
            else:
                found.append(part[:_MAX_CHARACTERS] if isinstance(part, str) else part)
    return tuple(found) if len(found) <= _MAX_PARTS else (*found[: _MAX_PARTS - 1], None)


def _entry(b: Extractor, item: Node, whole: Expr, wanted: Expr) -> tuple[str | Expr, Expr]:
    key: str | Expr = ""
    if isinstance(row := b.row_of.get(item.type), Pair):
        if place := find(item, row.key):
            key = row.read_key(b, place)
            if row.names == "member" and isinstance(key, str):
                wanted = b.refer(key, place, Member(whole, key, b.spaces.fields), "assigned").expr
        if (inner := find(item, row.value)) is None:
            return key, None
        item, row = inner, b.row_of.get(inner.type)
    if isinstance(row, Spread):
        return SPREAD, b.at(item, row.value)
    return key, b.given(item, wanted)


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text)
