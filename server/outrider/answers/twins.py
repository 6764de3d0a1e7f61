"""The other things that a question's words may mean, in brief, so that a model can choose."""

from __future__ import annotations

import re
from itertools import islice, pairwise

from outrider.answers import intent, target
from outrider.answers.answer import Listing, Pending, Row, declarations, quote
from outrider.answers.aspects import is_content
from outrider.index.model import Span
from outrider.index.queries.symbols import role_of
from outrider.index.search.query import stems
from outrider.index.search.roles import is_template, is_test
from outrider.index.snapshot import Snapshot

_FEW, _HITS, _FILES, _LONGEST = 3, 20, 60, 600
_TABLE = re.compile(r"<(?:(?:[\w-]+-)?(?:table|data-grid)|[\w.]*(?:Table|DataGrid))(?![\w-])")
_DRAWN = re.compile(r"\.(?:[jt]sx|vue|svelte|astro)$|\.component\.ts$")


def namesakes(snapshot: Snapshot, asked: intent.Explore, question: str) -> list[Pending]:
    """The project's other declarations of a name that the question gives with no owner."""
    symbol = target.find(snapshot, asked.target)
    if not re.search(rf"(?<![\w.:#]){re.escape(symbol.name)}(?!\w)", question):
        return []
    others = [
        at
        for at in snapshot.lookup(symbol.name)
        if at.path != symbol.path and at.kind != "field" and not any(role_of(at))
    ]
    rows = declarations(snapshot, "", others, _FEW).rows
    return _listed("Others of that name, which this is not about", rows)


def on_screen(snapshot: Snapshot, asked: intent.Follow) -> list[Pending]:
    """The screen's table that a question about the database's may mean. Nothing writes to one."""
    if asked.wires[0].kind != "table" or asked.role == "writes" or "table" not in asked.words:
        return []
    named = [*tables(" ".join(asked.words)), asked.wires[0].name]
    return _listed("If a table on the screen was meant", _drawing(snapshot, named[0]))


def tables(question: str) -> list[str]:
    """Each word that stands before "table", and may be its name."""
    said = re.findall(r"\w+", question.lower()) if len(question) <= _LONGEST else []
    return [name for name, after in pairwise(said) if after == "table" and is_content(name)]


def _drawing(snapshot: Snapshot, name: str) -> list[Row]:
    """The tables in the files whose path has a word, or else components that are named as one."""
    drawn = (at for at in snapshot.workspace.paths() if _is_drawn(at) and not is_test(at))
    named = [path for path in drawn if _has(path, name)]
    named.sort(key=lambda path: not _has(path.rpartition("/")[2], name))
    tags = [
        Row(quote(snapshot, Span(text.path, line, 0, 0)), snapshot.enclosing(text.path, line))
        for text in snapshot.scan(named[:_FILES])
        for line in [n for n, source in enumerate(text.lines, 1) if _TABLE.search(source)][:1]
    ]
    components = (
        at
        for noun in ("table", "grid", "list")
        for at in (hit.symbol for hit in snapshot.search(f"{name} {noun}", _HITS))
        if _is_drawn(at.path) and not any(role_of(at)) and _has(at.name, f"{name} {noun}")
    )
    return tags or declarations(snapshot, "", islice(components, 1), 1).rows


def _has(text: str, sought: str) -> bool:
    """Whether a name or a path has some form of each word."""
    return stems(sought) <= stems(text)


def _is_drawn(path: str) -> bool:
    return bool(_DRAWN.search(path)) or is_template(path)


def _listed(title: str, rows: list[Row]) -> list[Pending]:
    return [Pending.of("declarations", title, Listing("", rows, _FEW))] if rows else []
