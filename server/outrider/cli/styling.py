"""An answer's Markdown, laid out so that source stays readable in a narrow terminal."""

from __future__ import annotations

import re

from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Markdown
from rich.syntax import Syntax
from rich.text import Text
from rich.theme import Theme

_BULLET, _HANG = 3, 4


def show(answer: str) -> None:
    # The terminal's own colours, so that light and dark ones both work.
    console = Console(theme=Theme({"markdown.code": "cyan"}))
    markdown = _Answer(answer, code_theme="ansi_dark", hyperlinks=False)
    for token in markdown.parsed:
        _set_off_quote(token.children or [], console.width - _BULLET)
    console.print(markdown)


class _Listing(CodeBlock):
    """A long line goes on under its own start, and not under the line numbers."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        source = str(self.text).rstrip().expandtabs(4)
        highlighted = Syntax("", self.lexer_name, theme=self.theme).highlight(source)
        for line in highlighted.split():
            if line.cell_len <= options.max_width:
                yield line
                continue
            start = len(line) - len(re.sub(r"^ *\d* *", "", line.plain))
            start = min(start, options.max_width // 2)
            first, *rest = line[start:].wrap(console, max(options.max_width - start - _HANG, 1))
            yield line[:start] + first
            yield from (Text(" " * (start + _HANG)) + row for row in rest)


class _Answer(Markdown):
    elements = Markdown.elements | {"fence": _Listing}


def _set_off_quote(row: list[Token], width: int) -> None:
    """The source line after a citation is plain, and starts a line if the row would wrap."""
    is_long = sum(len(token.content) for token in row) > width
    for place, colon, quote in zip(row, row[1:], row[2:], strict=False):
        is_place = place.type == quote.type == "code_inline" and re.search(r":\d+$", place.content)
        if is_place and colon.content == ": ":
            quote.type, quote.tag = "text", ""
            colon.content = ":\n" if is_long else ": "
