"""Where a name is only text: in strings and configuration, which no resolver follows."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from functools import partial

from outrider.answers.scanning import SCANNED, holding, span_of
from outrider.answers.sources import CALLABLE
from outrider.index.index import Index
from outrider.index.model import Reference, Span, Symbol
from outrider.index.queries.symbols import module_names
from outrider.index.search.query import words
from outrider.index.search.roles import is_data, is_document, is_generated, is_source, is_test
from outrider.workspace.text import Text

_COMMENT = re.compile(r"\s*(?:#(?![\w\[])|//|/?\*|<!--)")


async def in_strings(index: Index, symbol: Symbol) -> list[Reference]:
    """Strings that are its name or a dotted path to it, and its name in a configuration file.

    A name of one word is in too many strings, and counts only after that of what holds it.
    """
    modules = module_names(symbol.path)
    *outer, name = modules if symbol.kind == "module" else [*modules, *symbol.qualified.split(".")]
    is_distinct = len(words(name)) > 1 and symbol.kind != "module"
    if not (is_distinct or outer):
        return []
    written = ("" if is_distinct else rf"{re.escape(outer[-1])}[.:#]+") + f"({re.escape(name)})"
    quoted = re.compile(rf"""["'](?:[\w$]++[.:#]++)*{written}(?:[.:#]++[\w$]++)*["']""")
    bare = re.compile(rf"(?<![\w$]){written}(?![\w$])")

    def find(text: Text, number: int) -> re.Match[str] | None:
        line = text.line(number)[:SCANNED]
        match = (quoted if is_source(text.path) else bare).search(line)
        return match if match and not (_COMMENT.match(line) or _is_export(text, number)) else None

    found = await _references(index, name, find)
    return [reference for reference in found if reference.span != symbol.span]


async def anywhere(index: Index, name: str) -> list[Reference]:
    """Each line that holds a name as a word, in code or configuration. Comments come last."""
    word = re.compile(rf"(?<![\w$])({re.escape(name)})(?![\w$])")
    comments = set()

    def find(text: Text, number: int) -> re.Match[str] | None:
        if _COMMENT.match(text.line(number)):
            comments.add((text.path, number))
        return word.search(text.line(number))

    found = await _references(index, name, find)
    return sorted(found, key=lambda at: (at.span.path, at.span.line) in comments)


async def _references(
    index: Index, name: str, find: Callable[[Text, int], re.Match[str] | None]
) -> list[Reference]:
    texts = await holding(index, name, _is_code_or_configuration)

    def spans() -> list[Span]:
        return [
            span_of(text, number, *match.span(1))
            for text in texts
            for number, line in enumerate(text.lines, 1)
            if name in line and (match := find(text, number))
        ]

    async def placed(found: list[Span]) -> list[Reference]:
        outlines = {path: await index.outline(path) for path in {span.path for span in found}}
        return [
            Reference(at, _within(outlines[at.path], at), "read", confirmed=False) for at in found
        ]

    return await index.in_one_go(partial(placed, await asyncio.to_thread(spans)))


def _within(outline: list[Symbol], span: Span) -> Symbol | None:
    """The function around it, or else the declaration, such as the table that it is a row of."""
    around = [s for s in outline if s.covers(span.line)]
    return max(reversed(around), key=lambda symbol: symbol.kind in CALLABLE, default=None)


def _is_code_or_configuration(path: str) -> bool:
    if is_source(path):
        return not is_generated(path)
    return not (is_generated(path) or is_document(path) or is_data(path) or is_test(path))


def _is_export(text: Text, number: int) -> bool:
    """Whether the line is a part of Python's `__all__`."""
    above = (text.line(at) for at in range(number, max(number - 1_000, 0), -1))
    return next((line for line in above if line[:1].strip()), "").startswith("__all__")
