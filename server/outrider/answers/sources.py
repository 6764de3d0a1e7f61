"""Small questions about source text and outlines, which do not hold up the event loop."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.passages import module
from outrider.workspace.text import Text

Texts = dict[str, Text]
CALLABLE = ("function", "method")
CONSTRUCTORS = ("__init__", "constructor")


async def read(index: Index, path: str) -> Text:
    return await index.offload(partial(index.workspace.read, path))


async def read_all(index: Index, paths: Iterable[str]) -> Texts:
    unique = set(paths)
    return await index.offload(lambda: {path: index.workspace.read(path) for path in unique})


def whole_file(text: Text) -> Symbol:
    return module(text.path, 1, len(text.lines))


async def members(index: Index, holder: Symbol) -> list[Symbol]:
    """What a class or a module declares directly."""
    prefix = "" if holder.kind == "module" else holder.qualified + "."
    return [s for s in await index.outline(holder.path) if s.qualified == prefix + s.name]


async def constructor(index: Index, symbol: Symbol) -> Symbol | None:
    """Of a class. The last of several overloads has the body."""
    inside = await members(index, symbol) if symbol.kind == "class" else []
    return next((member for member in reversed(inside) if member.name in CONSTRUCTORS), None)


async def owner(index: Index, member: Symbol) -> Symbol | None:
    """What declares it, which need not lie around it: Go and Rust keep methods outside the type."""
    name = member.qualified.rpartition(".")[0]
    named = [s for s in await index.outline(member.path) if s.qualified == name] if name else []
    return min(named, key=lambda s: not s.covers(member.span.line), default=None)
