"""Gives a verdict to every line of the workspace that holds a symbol's name.

`uses.py` judges what the parsers recorded. Whatever that leaves is judged here, by its text.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import get_args

from outrider.index.languages import language_of
from outrider.index.model import (
    Accounting,
    Callers,
    Doubt,
    Gap,
    LineCounts,
    Mention,
    MentionKind,
    Reference,
)
from outrider.index.queries.occurrences import Occurrence, Surroundings, occurrences
from outrider.index.queries.symbols import Enclosing, role
from outrider.index.queries.uses import Uses
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Entity
from outrider.index.search.roles import is_source
from outrider.index.storage.store import Store
from outrider.workspace.text import BINARY, Text, Unreadable

_MENTION_ORDER = get_args(MentionKind)


def account(resolver: Resolver, target: Entity) -> Accounting:
    """Every use and mention of a declaration, and the files that could not be looked into."""
    return _account(Uses(resolver, target, only_calls=False), only_code=False)


def references(resolver: Resolver, target: Entity) -> list[Reference]:
    """The `references` of `account`, found without reading the files that hold no code."""
    return _account(Uses(resolver, target, only_calls=False), only_code=True).references


def callers(resolver: Resolver, target: Entity) -> Callers:
    """The `callers` of `account`, found without judging anything but calls."""
    return _account(Uses(resolver, target, only_calls=True), only_code=True).callers


def mentions(store: Store, name: str) -> list[Mention]:
    """Each line that holds a name, for a name that nothing in the workspace declares."""
    found = []
    for text in _texts(store, store.holding(name)):
        around, enclosing = Surroundings(text), _enclosing(store, text.path)
        for line in occurrences(text, name):
            within = enclosing.at(line[0].span.line)
            found.append(min((Mention(at.span, within, around.kind(at)) for at in line), key=_rank))
    return sorted(found, key=_rank)


def _account(uses: Uses, *, only_code: bool) -> Accounting:
    store = uses.store
    paths = store.holding(uses.name, only_code=only_code)
    mentioned: list[Mention] = []
    counts: Counter[str] = Counter()
    for text in _texts(store, paths):
        around, enclosing = Surroundings(text), _enclosing(store, text.path)
        for line in occurrences(text, uses.name):
            unjudged = [at for at in line if not uses.has_judged(at.span)]
            if uses.only_calls:
                unjudged = [at for at in unjudged if at.is_called]
            told = [_by_text(uses, at, around, enclosing) for at in unjudged]
            verdict = uses.verdict_of_line(text.path, line[0].span.line)
            if not verdict and (mention := min(filter(None, told), key=_rank, default=None)):
                mentioned.append(mention)
                verdict = "mention"
            counts[verdict or "excluded"] += 1
    return Accounting(
        uses.ranked(),
        sorted(uses.declarations),
        sorted(mentioned, key=_rank),
        LineCounts(**counts, renamed=uses.count_lines() - counts["confirmed"] - counts["possible"]),
        uses.excluded_calls,
        _gaps(store, paths, only_code=only_code),
    )


def _by_text(
    uses: Uses, at: Occurrence, around: Surroundings, enclosing: Enclosing
) -> Mention | None:
    """Judges a name that no parser recorded. Code that may use the symbol is added to `uses`."""
    if not uses.is_visible_at(at.span):
        return None
    kind, is_parsed = around.kind(at), enclosing.file is not None
    within = enclosing.at(at.span.line)
    if kind != "code" or (is_parsed and not at.is_called):
        return Mention(at.span, within, kind)
    doubt: Doubt = "syntax" if is_parsed else "unparsed"
    uses.add_possible(Reference(at.span, within, at.use, False, doubt=doubt, is_call=at.is_called))
    return None


def _rank(mention: Mention) -> tuple[object, ...]:
    return role(mention.span.path), _MENTION_ORDER.index(mention.kind), mention.span


def _enclosing(store: Store, path: str) -> Enclosing:
    return Enclosing(lambda: store.file(path) if language_of(path) else None)


def _texts(store: Store, paths: list[str]) -> Iterator[Text]:
    for path in paths:
        with suppress(Unreadable):  # it went a moment ago, and the next query will know
            yield store.workspace.read(path)


def _gaps(store: Store, holding: list[str], *, only_code: bool) -> list[Gap]:
    """The files that were not read, and the source files with the name that were not parsed."""
    unread = {
        path: reason
        for path, reason in store.unreadable(only_code=only_code).items()
        if reason != BINARY or is_source(path)
    }
    skipped = store.skipped()
    gaps = [Gap(path, reason, False, is_source(path)) for path, reason in unread.items()]
    gaps += [Gap(path, skipped[path], True, True) for path in holding if path in skipped]
    return sorted(gaps, key=lambda gap: (not gap.is_code, role(gap.path), gap.path))
