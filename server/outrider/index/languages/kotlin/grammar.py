"""Works around the faults of Kotlin's grammar. No position moves, and names keep their spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser, Range, Tree

from outrider.index.facts import TYPES, Expr, Member, Name, Ref
from outrider.index.languages import base
from outrider.index.languages.base.bodies import advanced

_RESPELLED = (
    # It wants a line to end after a class's last member. Rows do not count a carriage return.
    (re.compile(rb" (?<=\S )(?=\})"), b"\r"),
    (re.compile(rb"\$(?=[A-Za-z_])"), b"_"),
    (re.compile(rb'\$(?<![\w"$]\$)\$(?=")'), b"  "),  # `$$"…"`, a string in which one `$` is text
    (re.compile(rb"(val \w+: [^\n=]*\n\s+)field(?= =)"), rb"\1     "),  # an explicit backing field
    # It takes the type after this annotation for its arguments.
    (re.compile(rb"@Composable(?= \((?:\w+\.)?\()"), b" " * len("@Composable")),
    (re.compile(rb"@Synchronized(?= [gs]et\()"), b" " * len("@Synchronized")),
    # It takes these names, or their starts, for keywords.
    (re.compile(rb"dynamic\b"), b"dynami_"),
    (re.compile(rb"open(?=\(| =)"), b"ope_"),
    (re.compile(rb" set(?= =|\(\w+,)"), b" se_"),
    (re.compile(rb" private(?= =)"), b" privat_"),
    (re.compile(rb" in(?=[\d_])"), b" i_"),
)
_PLAIN = rb"""[^()"]++|"{3}(?s:.*?)"{3}|"(?:[^"\\\n]|\\.)*+\""""
_GROUP = rb"\((?:%b|\((?:%b|\((?:%b|\([^()]*+\))*+\))*+\))*+\)" % ((_PLAIN,) * 3)
_ANNOTATIONS = re.compile(rb"(?m)^(?:@(?!file:)[\w.:]++(?:%b|(?![(<\[]))\s*+)+" % _GROUP)
"""Those of the top level, where it would take them and their declaration for an expression."""
_CLASS_HEAD = re.compile(
    rb" class \w++(?:<[^\n{(]*>)?(?:\s++(?:@[\w.]++(?:%b)?|private|internal|protected|public))*+"
    rb"\s++constructor\b" % _GROUP
)
"""In another class, a line break before a primary constructor would end the declaration."""
_BREAK = re.compile(rb"\r?\n(?=[ \t])")
_TYPE_ARGUMENT = re.compile(rb"<(?<=\w<)([A-Z][\w.]*+)>(?= ?[({])")


class Grammar(base.Extractor):
    @staticmethod
    def prepare(source: bytes) -> bytes:
        if not source[-1:].isspace():  # it never returns from an annotation that ends a text
            source += b"\n"
        return _ANNOTATIONS.sub(lambda found: re.sub(rb".", b" ", found[0]), _respelled(source))

    @staticmethod
    def parse(parser: Parser, source: bytes) -> Tree:
        """Hides the `<T>` of each `f<T>(x)` that is taken for two comparisons."""
        parser.included_ranges = list(_without_breaks_in_heads(parser.included_ranges, source))
        tree = parser.parse(source)

        def hidden(found: re.Match[bytes]) -> bytes:
            sign = tree.root_node.descendant_for_byte_range(found.start(), found.start() + 1)
            around = sign.parent if sign and sign.type == "<" else None
            return (
                b" " * len(found[0]) if around and around.type == "binary_expression" else found[0]
            )

        mended = _TYPE_ARGUMENT.sub(hidden, source)
        return tree if mended == source else parser.parse(mended)

    def hidden_annotations(self, start: int, before: Node) -> list[Node]:
        """Parses what `prepare` hid between an offset and a node of the top level."""
        if (start := self.source.find(b"@", start, before.start_byte)) < 0:
            return []
        text = _respelled(self.source[start : before.start_byte]) + b" val a: A"
        row = before.start_point[0] - text.count(b"\n")
        column = start - self.source.rfind(b"\n", 0, start) - 1
        span = Range((row, column), (before.start_point[0] + 1, 0), start, start + len(text))
        tree = Parser(self.tree.language, included_ranges=[span]).parse(bytes(start) + text)
        return base.find_all(tree.root_node, "*/.modifiers/.annotation")

    def hidden_type_arguments(self, callee: Node) -> tuple[Expr, ...]:
        """Reads what `parse` hid after a callee."""
        if not (found := _TYPE_ARGUMENT.match(self.source, callee.end_byte)):
            return ()
        expr: Expr = None
        at = found.start(1)
        for word in found[1].decode().split("."):
            expr = Member(expr, word, TYPES) if expr else Name(word, self.scope, at, TYPES)
            self.refer_at(at, word, expr, callee)
            at += len(word) + 1
        return (expr,)

    def refer_at(self, at: int, name: str, expr: Expr, near: Node) -> None:
        """Records a use that has no node, at an offset in or just after one."""
        row = near.start_point[0] + self.source.count(b"\n", near.start_byte, at)
        column = at - self.source.rfind(b"\n", 0, at) - 1
        self._refs[name].append(Ref(row + 1, column, column + len(name.encode()), "read", expr))


def _without_breaks_in_heads(ranges: list[Range], source: bytes) -> Iterator[Range]:
    """Splits the ranges that are parsed around each line break in a `_CLASS_HEAD`."""
    for whole in ranges:
        start, end = whole.start_byte, min(whole.end_byte, len(source))
        point: tuple[int, int] = whole.start_point
        for head in _CLASS_HEAD.finditer(source, start, end):
            for found in _BREAK.finditer(source, *head.span()):
                before = advanced(source, start, point, found.start())
                yield Range(point, before, start, found.start())
                start, point = found.end(), (before[0] + 1, 0)
        yield Range(point, whole.end_point, start, whole.end_byte)


def _respelled(source: bytes) -> bytes:
    for pattern, replacement in _RESPELLED:
        source = pattern.sub(replacement, source)
    return source
