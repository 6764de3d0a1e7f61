"""What a module imports and what imports it. Text finds the statements, and the index decides."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from outrider.answers.scanning import SCANNED, holding, span_of
from outrider.answers.sources import read
from outrider.index.index import Index
from outrider.index.model import Reference, Span, Symbol
from outrider.index.queries.symbols import module_names
from outrider.index.search.roles import is_source
from outrider.workspace.text import Text

_STATEMENT = re.compile(
    r"^[ \t]*(?:import\b(?! ?\(['\"])|from \S+ import\b|(?:pub\S* )?(?:use |mod \w+;)"
    r"|export (?:type )?[{*]|(?:const|let|var) [^=\n]{1,200}= require\()"
)
_NAME = re.compile(r"[\w$]+")
_QUALIFIES = re.compile(r"[./]|::| import (?!\*)")
_STATEMENT_LINES = 200


async def imported(index: Index, path: str) -> dict[str, list[tuple[Span, Symbol]]]:
    """For each file of the workspace that it imports from, what it takes and where."""

    async def find() -> dict[str, list[tuple[Span, Symbol]]]:
        text, found = await read(index, path), dict[str, list[tuple[Span, Symbol]]]()
        for lines in _statements(text):
            for span, following in _names(text, lines):
                if not _QUALIFIES.match(following):
                    for symbol in (await index.definitions(path, span.line, span.column))[:1]:
                        found.setdefault(symbol.path, []).append((span, symbol))
        found.pop(path, None)
        return found

    return await index.in_one_go(find)


async def importers(index: Index, path: str) -> list[Reference]:
    """One for each file whose import names the module. A re-export elsewhere is not followed."""
    # Go imports a folder, whichever of its files declares a name.
    folder = PurePosixPath(path).parent if path.endswith(".go") else None
    name = folder.name if folder else module_names(path)[-1]
    spelled = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    texts = await holding(index, name, lambda other: other != path and is_source(other))

    def candidates() -> list[tuple[Span, list[Span]]]:
        """Where an import spells the name, with all the words of that import."""
        found = []
        for text in texts:
            for lines in _statements(text):
                for number in lines:
                    if match := spelled.search(text.line(number)):
                        words = [span for span, _ in _names(text, lines)]
                        found.append((span_of(text, number, *match.span()), words))
                        break
        return found

    async def leads_there(words: list[Span]) -> bool:
        for span in words:
            for symbol in await index.definitions(span.path, span.line, span.column):
                if symbol.path == path or PurePosixPath(symbol.path).parent == folder:
                    return True
        return False

    found: dict[str, Reference] = {}
    for span, words in await asyncio.to_thread(candidates):
        if span.path not in found and await index.in_one_go(partial(leads_there, words)):
            found[span.path] = Reference(span, None, "imported", True)
    return list(found.values())


def as_imported(path: str) -> str:
    """What an import that leads to a file names. In Go that is its folder."""
    return f"{PurePosixPath(path).parent}/" if path.endswith(".go") else path


def _statements(text: Text) -> Iterator[range]:
    for first, line in enumerate(text.lines, 1):
        if _STATEMENT.match(line):
            last, depth = first, 0
            for last in range(first, min(first + _STATEMENT_LINES, len(text.lines)) + 1):
                source = text.line(last)
                depth += sum(map(source.count, "({")) - sum(map(source.count, ")}"))
                if depth <= 0:
                    break
            yield range(first, last + 1)


def _names(text: Text, lines: range) -> Iterator[tuple[Span, str]]:
    """Each word, with the rest of its line."""
    for number in lines:
        line = text.line(number)[:SCANNED]
        for word in _NAME.finditer(line):
            yield span_of(text, number, *word.span()), line[word.end() :]
