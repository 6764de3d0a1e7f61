"""Gives a verdict to every line of the workspace that holds a symbol's name.

`uses.py` judges what the parsers recorded. Whatever that leaves is judged here, by its text.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, get_args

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

Extent = Literal["calls", "uses", "text"]
"""How much is judged: only calls, all uses in code, or every line. Less is quicker."""

_MENTION_ORDER = get_args(MentionKind)
_LOOKING = "Looking through text"


def account(resolver: Resolver, target: Entity, extent: Extent = "text") -> Accounting:
    """The uses of a declaration, and the files that could not be looked into.

    Callers, references, impact and tests all take what leads to a symbol from here. Mentions and
    counts of lines are given only for the extent `text`.
    """
    uses, only_code = Uses(resolver, target, only_calls=extent == "calls"), extent != "text"
    store = resolver.store
    if target.decl.kind == "method" and (holder := resolver.inheritance.holder(target)):
        # Its subtypes will be looked for. In a tree with no index yet, one pass finds both names.
        store.words.holding_each(
            {uses.name, holder.decl.name} - {""}, "code" if only_code else "text"
        )
    paths = store.holding(uses.name, only_code=only_code)
    lines: dict[tuple[str, int], Mention | None] = {}
    for page in _pages(store, _after_parsers(uses, paths)):
        only_calls = uses.only_calls or (only_code and page.is_parsed)
        for line in occurrences(page.text, uses.name, only_calls=only_calls):
            left = [at for at in line if not uses.has_judged(at.span)]
            told = [
                mention
                for at in left
                if not only_code or page.kind_at(at) == "code"
                if (mention := _judge_text(uses, page, at))
            ]
            lines[page.text.path, line[0].span.line] = min(told, key=_rank, default=None)
    gaps = _gaps(store, paths, only_code=only_code)
    if only_code:
        return Accounting(uses.ranked(), excluded_calls=uses.excluded_calls, gaps=gaps)
    verdicts = {
        line: uses.verdict_of_line(*line) or ("mention" if mention else "excluded")
        for line, mention in lines.items()
    }
    mentioned = [at for line, at in lines.items() if at and verdicts[line] == "mention"]
    counts = Counter(verdicts.values())
    renamed = uses.count_lines() - counts["confirmed"] - counts["possible"]
    return Accounting(
        uses.ranked(),
        sorted(uses.declarations),
        sorted(mentioned, key=_rank),
        LineCounts(**counts, renamed=renamed),
        uses.excluded_calls,
        gaps,
    )


def references(resolver: Resolver, target: Entity) -> list[Reference]:
    """The `references` of `account`, found without looking for mentions."""
    return account(resolver, target, "uses").references


def callers(resolver: Resolver, target: Entity) -> Callers:
    """The `callers` of `account`, found without judging anything but calls."""
    return account(resolver, target, "calls").callers


def callers_to_confirm(resolver: Resolver, target: Entity) -> Callers:
    """The `callers`, without the searches that can only give possible ones."""
    resolver.lookups[target.file.language].seeks_possible = False
    return callers(resolver, target)


def mentions(store: Store, name: str) -> list[Mention]:
    """Each line that holds a name, for a name that nothing in the workspace declares."""
    found = (
        min((page.mention(at) for at in line), key=_rank)
        for page in _pages(store, store.work.through(_LOOKING, store.holding(name)))
        for line in occurrences(page.text, name)
    )
    return sorted(found, key=_rank)


class _Page:
    """One file's text. Ask about its occurrences in order."""

    def __init__(self, store: Store, text: Text) -> None:
        self.text = text
        is_parsed = bool(store.language(text.path)) and text.path not in store.state.skipped
        self.is_parsed = is_parsed
        # With `self` in it, the page would be a cycle, and its file would stay in memory for long.
        self._enclosing = Enclosing(lambda: store.file(text.path) if is_parsed else None)
        self.kind_at = Surroundings(text).kind

    def mention(self, at: Occurrence) -> Mention:
        within = self._enclosing.at(at.span.line, at.span.column)
        return Mention(at.span, within, self.kind_at(at))


def _after_parsers(uses: Uses, paths: list[str]) -> Iterator[str]:
    """Yields each path once its parsed uses are judged, while its facts are still in memory."""
    left = set(paths)
    for path in uses.judge():
        if path in left:
            left.remove(path)
            yield path
    yield from uses.store.work.through(_LOOKING, sorted(left))


def _judge_text(uses: Uses, page: _Page, at: Occurrence) -> Mention | None:
    """Judges a name that no parser recorded. Code that may use the symbol is added to `uses`."""
    if not uses.is_visible_at(at.span):
        return None
    mention = page.mention(at)
    if mention.kind != "code" or (page.is_parsed and not at.is_called):
        return mention
    doubt: Doubt = "syntax" if page.is_parsed else "unparsed"
    uses.add_possible(Reference(at.span, mention.within, at.use, False, None, doubt, at.is_called))
    return None


def _rank(mention: Mention) -> tuple[object, ...]:
    return role(mention.span.path), _MENTION_ORDER.index(mention.kind), mention.span


def _pages(store: Store, paths: Iterable[str]) -> Iterator[_Page]:
    for path in paths:
        store.work.give_way()
        with suppress(Unreadable):  # it went a moment ago, and the next query will know
            yield _Page(store, store.workspace.read(path))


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
