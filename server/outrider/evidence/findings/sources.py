"""Reading source text without holding up the event loop."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.passages import module
from outrider.workspace.text import Text

Texts = dict[str, Text]


async def read(index: Index, path: str) -> Text:
    return await index.offload(partial(index.workspace.read, path))


async def read_all(index: Index, paths: Iterable[str]) -> Texts:
    unique = set(paths)
    return await index.offload(lambda: {path: index.workspace.read(path) for path in unique})


def whole_file(text: Text) -> Symbol:
    return module(text.path, 1, len(text.lines))


async def members(index: Index, owner: Symbol) -> list[Symbol]:
    """What a class or a module declares directly."""
    prefix = "" if owner.kind == "module" else owner.qualified + "."
    return [s for s in await index.outline(owner.path) if s.qualified == prefix + s.name]
