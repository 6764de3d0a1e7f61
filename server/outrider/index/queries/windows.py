"""Cuts a file into short windows of code, and notes what kind of code each one holds."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from msgspec import Struct

from outrider.index.model import Symbol
from outrider.index.queries.layout import is_migration
from outrider.index.search import roles
from outrider.index.search.passages import Passage, module, passages
from outrider.index.search.query import Term
from outrider.index.snapshot import Snapshot
from outrider.workspace.text import Text

VALUES = "field", "variable"
_WHOLE, _CUTS, _COMMENT_LINES, _TINY, _CHARACTERS, _TAGS = 22, slice(8, 17), 12, 4, 200, 5
_DECISION = (
    r"\b(?:if|unless|switch|case|when|WHERE|AND)\b"
    r"| (?:[<>]=?|[=!]==?|&&|\|\||and|or|[-+*/?]) (?!nil)"
)
_AMOUNT = r"(?<![\w.$#-])(?![2-5]0\d\b)(?:[2-9]|\d\d)"
"""A number that somebody chose: not 0, 1 or a status of HTTP."""
_CHOSEN_VALUE = re.compile(rf"""[=:].*?(?:{_AMOUNT}|["'].*[|,]|[\[{{].*,)""")
_COMMENT = r"(?m)^\s*(?:#|//|/?\*|-- |<!--).*"
_IMPORT = r"(?m)^\s*(?:import|from|use|using|require)\b|\brequire\("
_LOGIC = r"(?i)service|models?/|lib/|core|manager|util|helper|queries"
_SCREEN = r"\.(?:vue|svelte|[jt]sx)$|(?:^|/)(?:frontend|client|ui|static|assets|components?|js)/"


class Window(Struct, eq=False):
    """A short declaration, or a few paragraphs of a long one or of a file."""

    symbol: Symbol
    lines: range
    content: str
    signs: dict[str, float]
    """What speaks for it or against it. `best_matches` says what each sign means."""
    words: set[Term] = set()
    """Which of a question's words its declaration has, with its name and path."""
    share: float = 0
    """Its chance of being the one that is wanted. Those of one question add up to 1."""


def windows_of(snapshot: Snapshot, path: str) -> Iterator[Window]:
    """A file's windows, each with the signs that do not depend on any question."""
    text, asides = snapshot.read(path), (roles.is_translation, roles.is_generated, roles.is_example)
    of_file = {
        "file_length": math.log1p(len(text.lines)),
        "logic": bool(re.search(_LOGIC, path)),
        "screen": bool(re.search(_SCREEN, path)),
        "migration": is_migration(path),
        "aside": not roles.is_source(path) or any(is_aside(path) for is_aside in asides),
    }
    outline = [at for at in snapshot.outline(path) if _stands_alone(text, at)]
    for passage in passages(text, outline):
        symbol = passage.symbol
        for lines in _cut(text, passage):
            content = "\n".join(text.line(line)[:_CHARACTERS] for line in lines)
            code = re.sub(_COMMENT, "", content)
            signs = of_file | {
                "decisions": math.log1p(len(re.findall(_DECISION, code))),
                "type": symbol.kind in ("class", "interface"),
                "imports": bool(re.search(_IMPORT, code)),
                "markup": min(len(re.findall(r"(?<!\w)<\w|</", code)) / _TAGS, 1),
                "amount": bool(re.search(_AMOUNT, code)),
            }
            if re.search(r"\w", code if "Copyright" in content else content):
                is_loose = outline and symbol.kind == "module"
                holder = module(path, lines[0], lines[-1]) if is_loose else symbol
                yield Window(holder, lines, content, signs)


def _stands_alone(text: Text, symbol: Symbol) -> bool:
    """A short field is best read among its neighbours, unless it holds an amount or a list."""
    is_short = symbol.kind in VALUES and symbol.last_line - symbol.first_line < _TINY
    return not is_short or bool(_CHOSEN_VALUE.search(text.line(symbol.span.line)[:_CHARACTERS]))


def _cut(text: Text, passage: Passage) -> Iterator[range]:
    """Each unbroken run of a passage's lines. A long one is cut at blank lines, if it can be."""

    def awkwardness(cut: int) -> tuple[bool, int]:
        line = text.line(cut)
        return bool(text.line(cut - 1).strip()) or not line.strip(), len(line) - len(line.lstrip())

    first = passage.symbol.first_line
    edges = sorted({*passage.lines} ^ {n + 1 for n in passage.lines})
    for rest in map(range, edges[::2], edges[1::2]):
        while rest:
            code = range(first, rest.stop) if first in rest[:_COMMENT_LINES] else rest
            end = min(code[_CUTS], key=awkwardness) if len(code) > _WHOLE else rest.stop
            yield range(rest.start, end)
            rest = range(end, rest.stop)
