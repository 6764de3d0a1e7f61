"""The answer to a short question about one symbol: only the sections that it asks for."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import partial

from outrider.answers import spelled
from outrider.answers.asking import WHAT_IT_IS, asked_sections, asked_words, is_about_it
from outrider.answers.inquiry import Inquiry, saying
from outrider.answers.listings import declarations, titled
from outrider.answers.named import written_names
from outrider.answers.naming import (
    declared,
    find_symbol,
    modules,
    near_misses,
)
from outrider.answers.sources import CALLABLE
from outrider.answers.symbol import symbol_inquiries
from outrider.answers.wording import is_test_code
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.index.model import Reference, Symbol
from outrider.reports.markdown import code

_NAMESAKES, _ROWS = 4, 12
_LONGEST_NAME_WORDS = 4


async def aspect_inquiries(index: Index, question: str) -> list[Inquiry]:
    """None if the question is of another kind, or what it is about is not clear."""
    if not (asked := asked_sections(question)):
        return []
    if is_about_it(question):
        return [saying("Search", "Name the symbol. With no model, each question stands alone.")]
    written = await written_names(index, question)
    symbols = await _meanings(index, question, written)
    if asked == WHAT_IT_IS and any(symbol.kind in CALLABLE for symbol in symbols):
        return []  # a function is better told by its body and its calls
    if len(symbols) > _NAMESAKES:
        return [Inquiry("Declarations", partial(_namesakes, index, symbols))]
    if len(symbols) == 1:
        return _sections(index, symbols[0], (*asked, "Definition"))
    if not symbols:
        return await _undeclared(index, written[0], asked) if len(written) == 1 else []
    return [
        Inquiry(f"{first.title}: {symbol.qualified} in {symbol.path}", first.run)
        for symbol in symbols
        for first in _sections(index, symbol, asked)[:1]
    ]


def _sections(index: Index, symbol: Symbol, titles: tuple[str, ...]) -> list[Inquiry]:
    report = {inquiry.title: inquiry for inquiry in symbol_inquiries(index, symbol)}
    return [report[title] for title in dict.fromkeys(titles) if title in report]


async def _meanings(index: Index, question: str, written: list[str]) -> list[Symbol]:
    """What the one name in it may mean: one written as code, a file, or else its plain words."""
    known = [found for name in written if (found := await declared(index, name))]
    if len(known) == 1:
        return known[0]
    if len(written) == 1:
        # Not `saved.send`, whose text tells more than the calls of every signal's `send` do.
        if re.search(r"[/\\]|\.\w+:", written[0]):
            with suppress(OutriderError):
                return [await find_symbol(index, *written)]
        if files := await modules(index, *written):
            return files
    plain = asked_words(question)
    if known or not 0 < len(plain) <= _LONGEST_NAME_WORDS:
        return []
    joined = "".join(word[0].upper() + word[1:] for word in plain)
    spellings = dict.fromkeys(["_".join(plain), plain[0] + joined[len(plain[0]) :], joined])
    # Almost any noun is the name of some field, variable or test.
    vague = ("field", "variable") if len(plain) == 1 else ("field",)
    meant = [
        [s for s in await declared(index, name) if s.kind not in vague and not is_test_code(s)]
        for name in spellings
    ]
    # One word that is declared as it is written needs no other spelling.
    return meant[0] if len(plain) == 1 and meant[0] else [s for found in meant for s in found]


async def _undeclared(index: Index, name: str, asked: tuple[str, ...]) -> list[Inquiry]:
    """It may be a setting, a key or a dependency's name, or else a slip of the pen."""
    if found := await spelled.anywhere(index, name):
        return [Inquiry("Where it is written", partial(_written, index, name, found))]
    if near := await near_misses(index, name):
        return [Inquiry("Search", partial(_near, index, name, near))]
    # A search for its words may tell what it is, but not what uses it.
    if asked != WHAT_IT_IS and re.fullmatch(r"[\w$]+(?:(?:\.|::)[\w$]+)+", name):
        return [saying("Search", f"No code in this workspace declares or writes {code(name)}.")]
    return []


async def _namesakes(index: Index, symbols: list[Symbol], shown: Shown) -> str:
    lead = f"{len(symbols):,} symbols have that name. For the report on one, ask with its place."
    return f"{lead}\n\n{await declarations(index, symbols, _ROWS, shown)}"


async def _written(index: Index, name: str, found: list[Reference], shown: Shown) -> str:
    lead = f"Nothing in this workspace declares {code(name)}, so these are matches of its text."
    return "\n\n".join(
        [lead, *await titled(index, counted(len(found), "line"), found, _ROWS, shown)]
    )


async def _near(index: Index, name: str, near: list[Symbol], shown: Shown) -> str:
    lead = f"No symbol is named {code(name)}. Did you mean one of these?"
    return f"{lead}\n\n{await declarations(index, near, _ROWS, shown)}"
