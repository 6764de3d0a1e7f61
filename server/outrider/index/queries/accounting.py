"""Gives a verdict to every line of the workspace that holds a symbol's name.

`uses.py` judges what the parsers recorded. Whatever that leaves is judged here, by its text.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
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
from outrider.index.storage.words import Scope
from outrider.workspace.text import BINARY, Text, Unreadable

Extent = Literal["calls", "uses", "text"]
"""How much is judged: only calls, all uses in code, or every line. Less is quicker."""

_Read = Callable[[str], Text]
_MENTION_ORDER = get_args(MentionKind)
_LOOKING, _LOOKING_FOR_USES = "Looking through text", "Looking through code"


def account(resolver: Resolver, target: Entity, extent: Extent = "text") -> Accounting:
    """The uses of a declaration, and the files that could not be looked into.

    Callers, references, impact and tests all take what leads to a symbol from here. Mentions and
    counts of lines are given only for the extent `text`.
    """
    return account_each(resolver, [target], extent)[0]


def account_each(
    resolver: Resolver, targets: Sequence[Entity], extent: Extent = "text"
) -> list[Accounting]:
    """`account` for several declarations, in one pass over the files.

    Their searches take turns in the order of paths, so a file that many of them need is unpacked,
    parsed and resolved once.
    """
    store = resolver.store
    scope: Scope = "text" if extent == "text" else "code"
    holders = [resolver.inheritance.holder(at) for at in targets if at.decl.kind == "method"]
    # Their subtypes will be looked for. In a tree with no index yet, one pass finds all names.
    store.words.holding_each({at.decl.name for at in (*targets, *holders) if at} - {""}, scope)
    read = lru_cache(1)(store.workspace.read)
    searches = [_Search(resolver, target, extent, read) for target in targets]
    turns = heapq.merge(*(_in_laps(search.run()) for search in searches))
    expected = range(sum(len(search.paths) for search in searches))
    for _ in zip_longest(store.work.through(_LOOKING_FOR_USES, expected), turns):
        pass
    return [search.result() for search in searches]


def references(resolver: Resolver, target: Entity) -> list[Reference]:
    """The `references` of `account`, found without looking for mentions."""
    return account(resolver, target, "uses").references


def callers(resolver: Resolver, target: Entity) -> Callers:
    """The `callers` of `account`, found without judging anything but calls."""
    return account(resolver, target, "calls").callers


def callers_to_confirm(resolver: Resolver, target: Entity) -> Callers:
    """The confirmed `callers`, without the work that can only give possible ones."""
    [found] = confirmed_each(resolver, [target], "calls")
    return found.callers


def confirmed_each(
    resolver: Resolver, targets: Sequence[Entity], extent: Extent = "uses"
) -> list[Accounting]:
    """`account_each` for less work. Only the confirmed references are sure to be all there."""
    for target in targets:
        resolver.lookups[target.file.language].seeks_possible = False
    return account_each(resolver, targets, extent)


def mentions(store: Store, name: str) -> list[Mention]:
    """Each line that holds a name, for a name that nothing in the workspace declares."""
    found = (
        min((page.mention(at) for at in line), key=_rank)
        for path in store.work.through(_LOOKING, store.holding(name))
        if (page := _page(store, store.workspace.read, path))
        for line in occurrences(page.text, name)
    )
    return sorted(found, key=_rank)


class _Search:
    """The search for one declaration's uses."""

    def __init__(self, resolver: Resolver, target: Entity, extent: Extent, read: _Read) -> None:
        self._uses = Uses(resolver, target, only_calls=extent == "calls")
        self._store, self._read, self._only_code = resolver.store, read, extent != "text"
        self.paths = self._store.holding(self._uses.name, only_code=self._only_code)
        self._lines: dict[tuple[str, int], Mention | None] = {}

    def run(self) -> Iterator[str]:
        """Judges one file after another, and yields each one's path before it does.

        A file's text is judged right after its parsed uses, while its facts are still in memory.
        """
        uses = self._uses
        left = set(self.paths if uses.seeks_possible else ())
        for file, name in uses.places():
            yield file.path
            uses.judge_file(file, name)
            if name == uses.name and file.path in left:
                left.remove(file.path)
                self._judge_text_of(file.path)
        for path in sorted(left):
            yield path
            self._judge_text_of(path)

    def result(self) -> Accounting:
        uses, lines = self._uses, self._lines
        gaps = _gaps(self._store, self.paths, only_code=self._only_code)
        if self._only_code:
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

    def _judge_text_of(self, path: str) -> None:
        if not (page := _page(self._store, self._read, path)):
            return
        uses, only_code = self._uses, self._only_code
        only_calls = uses.only_calls or (only_code and page.is_parsed)
        for line in occurrences(page.text, uses.name, only_calls=only_calls):
            left = [at for at in line if not uses.has_judged(at.span)]
            told = [
                mention
                for at in left
                if not only_code or page.kind_at(at) == "code"
                if (mention := _judge_text(uses, page, at))
            ]
            self._lines[path, line[0].span.line] = min(told, key=_rank, default=None)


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


def _in_laps(paths: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Makes paths ascend: each comes with how often they have started again from an earlier one."""
    lap, previous = 0, ""
    for path in paths:
        lap, previous = lap + (path < previous), path
        yield lap, path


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


def _page(store: Store, read: _Read, path: str) -> _Page | None:
    store.work.give_way()
    try:
        return _Page(store, read(path))
    except Unreadable:  # it went a moment ago, and the next query will know
        return None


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
