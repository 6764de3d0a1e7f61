"""Parsing Markdown from a model, and writing it back with nothing active left in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdformat.plugins import PARSER_EXTENSIONS
from mdformat.renderer import MDRenderer, RenderTreeNode

from outrider.base.printable import printable


def parse(markdown: str) -> list[Token]:
    """Tokens in which HTML is text, and a link or image is its text and then its target as code."""
    tokens = _markdown().parse(printable(markdown))
    for token in tokens:
        if token.type == "fence":
            token.info = re.split(r"[^\w+#-]", token.info.strip())[0]
        if token.children:
            token.children = list(_unlinked(token.children))
    return tokens


def render(tokens: list[Token]) -> str:
    return MDRenderer().render(tokens, _markdown().options, {}).rstrip("\n")


def text_token(content: str) -> Token:
    return Token("text", "", 0, content=content)


def code_token(content: str) -> Token:
    return Token("code_inline", "code", 0, content=content, markup="`")


def _unlinked(tokens: list[Token]) -> Iterator[Token]:
    opened = 0
    for at, token in enumerate(tokens):
        if token.type == "link_open":
            opened = at
        elif token.type == "link_close":
            label = "".join(inner.content for inner in tokens[opened:at])
            target = _markdown().normalizeLinkText(str(tokens[opened].attrs["href"]))
            if target != label and not re.search(r":\d", label):
                yield from _target(target)
        elif token.type == "image":
            yield text_token(" ".join(token.content.split()))
            yield from _target(str(token.attrs["src"]))
        else:
            token.content = printable(token.content)  # an entity can spell a control character
            yield token


def _target(target: str) -> list[Token]:
    return [text_token(" ("), code_token(printable(target)), text_token(")")] if target else []


class _Escaping:
    """mdformat escapes as little as it can, and leaves some `<` and `[` that are still active."""

    @staticmethod
    def text(written: str, *_: object) -> str:
        written = written.replace("\\`", "&#96;")  # parsers disagree on an escaped one by a span
        return re.sub(r"(\\.)|<(?! )|[\[\]]", lambda at: at[1] or f"\\{at[0]}", written)

    @staticmethod
    def code(written: str, node: RenderTreeNode, _: object) -> str:
        """Two spans that touched would run together, and turn what follows inside out."""
        touching = node.next_sibling and node.next_sibling.type == "code_inline"
        return f"{written} " if touching else written

    RENDERERS: ClassVar[dict[str, object]] = {}
    POSTPROCESSORS: ClassVar[dict[str, object]] = {"text": text, "code_inline": code}


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False})
    tables = PARSER_EXTENSIONS["tables"]
    parser.options["mdformat"] = {"number": True, "compact_tables": True}
    parser.options["parser_extension"] = [tables, _Escaping]
    tables.update_mdit(parser)
    parser.parse("a")  # the first use compiles its rules, which is not safe among threads
    return parser
