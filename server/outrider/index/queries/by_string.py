"""Places that only a string or a template joins, where no rule knows of a wire."""

from __future__ import annotations

import re

from outrider.index.languages.php import eloquent
from outrider.index.model import Mention, Symbol
from outrider.index.queries.accounting import mentions
from outrider.index.queries.excerpts import is_among_words
from outrider.index.snapshot import Snapshot

_ACCESSOR = re.compile(r"(?:get|set|is)([A-Z]\w*)")
_GIVES_ATTRIBUTE = re.compile(r"\(\)\s*:\s*[\w\\]*\bAttribute\b")
_WITH_BEANS = (".java", ".kt", ".groovy", ".php")
_MOST_FILES = 200


def property_name(symbol: Symbol) -> str:
    """What templates and data binders call an accessor: `size` for `getSize`. Empty for others."""
    if symbol.path.endswith(".php") and (found := eloquent.ACCESSOR.fullmatch(symbol.name)):
        return eloquent.snake(found[2])
    found = _ACCESSOR.fullmatch(symbol.name)
    if not (found and symbol.kind == "method" and symbol.path.endswith(_WITH_BEANS)):
        return ""
    return (
        found[1] if found[1][:2].isupper() and found[1][1:] else found[1][0].lower() + found[1][1:]
    )


def attribute_name(snapshot: Snapshot, symbol: Symbol) -> str:
    """The key that a Laravel accessor of either style has in templates and JSON. Else empty."""
    if symbol.kind != "method" or not symbol.path.endswith(".php"):
        return ""
    if eloquent.ACCESSOR.fullmatch(symbol.name):
        return property_name(symbol)
    head = snapshot.read(symbol.path).line(symbol.span.line)
    return eloquent.snake(symbol.name) if _GIVES_ATTRIBUTE.search(head) else ""


def as_property(snapshot: Snapshot, symbol: Symbol) -> list[Mention]:
    """Where a template, or a string in a file that names the class, has an accessor's property."""
    name, owner = property_name(symbol), snapshot.owner(symbol)
    if not (name and owner) or len(snapshot.store.holding(name)) > _MOST_FILES:
        return []
    knowing = set(snapshot.store.holding(owner.name))
    return [
        at
        for at in mentions(snapshot.store, name)
        if at.kind == "template" or (at.kind == "string" and at.span.path in knowing)
        if not (at.kind == "string" and is_among_words(snapshot.read(at.span.path), at.span))
    ]
