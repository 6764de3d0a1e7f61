"""Small phrases that every finding uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from outrider.citations.shown import Shown
from outrider.index.model import Reference, Span, Symbol
from outrider.index.search.query import words
from outrider.index.search.roles import is_generated, is_test
from outrider.reports.markdown import cite, code
from outrider.workspace.text import Text

_MAX_QUOTE = 120


def names(items: Iterable[str], limit: int) -> str:
    """Each once, as code, with the number of those that are left out."""
    unique = list(dict.fromkeys(items))
    listed = ", ".join(map(code, unique[:limit]))
    return f"{listed} and {len(unique) - limit:,} more" if len(unique) > limit else listed


def quote(shown: Shown, text: Text, line: int) -> str:
    """One line, short enough for a list."""
    source = shown.line(text, line)
    return source if len(source) <= _MAX_QUOTE else f"{source[:_MAX_QUOTE]} […]"


def place(shown: Shown, text: Text, span: Span) -> str:
    """A citation and its line."""
    return f"{cite(span.path, span.line)}: {code(quote(shown, text, span.line))}"


def user(reference: Reference) -> str:
    """Who makes a reference: a declaration, or else the file."""
    within = reference.within
    return ".".join(within.qualified.split(".")[-2:]) if within else reference.span.path


def in_test(reference: Reference) -> bool:
    return is_test_code(reference.within) if reference.within else is_test(reference.span.path)


def is_test_code(symbol: Symbol) -> bool:
    return symbol.is_inline_test or is_test(symbol.path)


def is_own(reference: Reference) -> bool:
    """Neither in a test, nor in a built or vendored copy."""
    return not in_test(reference) and not is_generated(reference.span.path)


def is_common_name(symbol: Symbol) -> bool:
    """A public member or type of one word may have namesakes that take seconds to rule out."""
    return symbol.kind != "function" and len(words(symbol.name)) < 2 and symbol.name[0] != "_"


def varied(references: list[Reference]) -> list[Reference]:
    """One for each line. Source, then tests, then copies; each file gets a turn before any two."""
    turns: Counter[str] = Counter()
    keys: dict[tuple[str, int], tuple[tuple[bool, bool, int], Reference]] = {}
    for reference in references:
        path, line = reference.span.path, reference.span.line
        turns[path] += 1
        keys.setdefault((path, line), ((is_generated(path), is_test(path), turns[path]), reference))
    return [reference for _, reference in sorted(keys.values(), key=lambda pair: pair[0])]
