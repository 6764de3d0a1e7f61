"""Reads values out of manifests. Strangers write them, so any value may be of any type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Table = dict[str, Any]
MAX_NESTING = 8


def parsed(parse: Callable[[str], object], text: str) -> Table:
    """A manifest's top table, which is empty if the text is malformed."""
    try:
        return table(parse(text))
    except (ValueError, RecursionError):
        return {}


def value_at(value: object, *keys: str) -> object:
    """What a chain of keys leads to, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table(value: object, *keys: str) -> Table:
    """The table that a chain of keys leads to, or an empty one."""
    found = value_at(value, *keys)
    return found if isinstance(found, dict) else {}


def tables(value: object, *keys: str) -> list[Table]:
    """The tables in the list that a chain of keys leads to."""
    found = value_at(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def strings(value: object, *keys: str) -> list[str]:
    """The strings at the end of a chain of keys: a lone one, or those in lists and tables."""
    found = [value_at(value, *keys)]
    for _ in range(MAX_NESTING):
        if not any(isinstance(item, dict | list) for item in found):
            break
        found = [inner for item in found for inner in _items(item)]
    return [item for item in found if isinstance(item, str)]


def _items(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]
