"""Finds the tables, grids and lists that a user interface draws."""

from __future__ import annotations

import re
from itertools import islice

from outrider.index.model import Span
from outrider.index.queries.symbols import role_of
from outrider.index.search.query import stems
from outrider.index.search.roles import is_template, is_test
from outrider.index.snapshot import Snapshot

_HITS, _FILES = 20, 60
_TABLE = re.compile(r"<(?:(?:[\w-]+-)?(?:table|data-grid)|[\w.]*(?:Table|DataGrid))(?![\w-])")
_DRAWN = re.compile(r"\.(?:[jt]sx|vue|svelte|astro)$|\.component\.ts$")


def screen_tables(snapshot: Snapshot, name: str) -> list[Span]:
    """The tables in the files whose path has a word, or else components that are named as one."""
    drawn = (at for at in snapshot.workspace.paths() if _is_drawn(at) and not is_test(at))
    named = [path for path in drawn if _has(path, name)]
    named.sort(key=lambda path: not _has(path.rpartition("/")[2], name))
    tags = [
        Span(text.path, line, 0, 0)
        for text in snapshot.scan(named[:_FILES])
        for line in [n for n, source in enumerate(text.lines, 1) if _TABLE.search(source)][:1]
    ]
    components = (
        at.span
        for noun in ("table", "grid", "list")
        for at in (hit.symbol for hit in snapshot.search(f"{name} {noun}", _HITS))
        if _is_drawn(at.path) and not any(role_of(at)) and _has(at.name, f"{name} {noun}")
    )
    return tags or list(islice(components, 1))


def _has(text: str, sought: str) -> bool:
    """Whether a name or a path has some form of each word."""
    return stems(sought) <= stems(text)


def _is_drawn(path: str) -> bool:
    return bool(_DRAWN.search(path)) or is_template(path)
