"""The symbols and places that a question names."""

from __future__ import annotations

import re
from functools import partial

from outrider.answers.naming import MAX_NAME_CHARACTERS, declared
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.query import parse


async def written_names(index: Index, question: str) -> list[str]:
    """The path or place in a question, or else what it writes like names in code."""
    words = (word.strip("`'\"?,.()") for word in question[:MAX_NAME_CHARACTERS].split())
    if places := [word for word in words if re.search(r"[/\\].*\.\w|\.\w+:\d", word)]:
        return places
    return await _code_names(index, question)


async def named_symbol(index: Index, question: str) -> Symbol | None:
    """The symbol of a question that writes just one name as code, if that name is clear."""
    written = await _code_names(index, question)
    found = await declared(index, *written) if len(written) == 1 else []
    return found[0] if len(found) == 1 else None


async def _code_names(index: Index, question: str) -> list[str]:
    return [name for name in (await index.offload(partial(parse, question))).names if name != "I"]
