"""What `grep` prints: matching lines, grouped by file and by the symbol that they are in."""

from __future__ import annotations

import asyncio
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from outrider.answers.answer import short_name
from outrider.base.citation import Search
from outrider.base.printable import counted
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.index.search.roles import is_minified, named_by_locale, says_generated
from outrider.index.snapshot import Snapshot
from outrider.reports.browsing import RESULT_CHARACTERS, is_last, left_out, source_first
from outrider.reports.markdown import code
from outrider.workspace import matching
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text, Unreadable

PAGE_MATCHES = 60
_LOOKED_INTO = 300
"""How many matching files are read again, for signs that they are generated."""
_TURN = 3
"""How many matches of one file come before the next file's."""


@dataclass(frozen=True)
class Grep:
    pattern: str
    scope: str = ""
    ignore_case: bool = False
    around: int = 0
    skip: int = 0
    whole: bool = False
    """Whether to show all of the symbol that a match is in."""

    @property
    def cited(self) -> tuple[str, str]:
        """Its pattern and scope, as a citation of the search gives them."""
        return "(?i)" * self.ignore_case + self.pattern, self.scope or "**"


@dataclass(frozen=True)
class _Match:
    text: Text
    line: int
    symbol: Symbol | None

    def wanted(self, asked: Grep) -> range:
        """The lines that were asked for with it."""
        first, last = self.line - max(asked.around, 0), self.line + max(asked.around, 0)
        if asked.whole and self.symbol:
            first, last = min(first, self.symbol.first_line), max(last, self.symbol.last_line)
        return range(max(first, 1), min(last, len(self.text.lines)) + 1)

    def heading(self) -> str:
        at = self.symbol
        return f"[in {short_name(at, '')}, {at.first_line}-{at.last_line}]" if at else "[top level]"


async def grep(index: Index, shown: Shown, asked: Grep, room: int = RESULT_CHARACTERS) -> str:
    """One page of matching lines. Each file's first matches come before any file's later ones."""
    searched = await asyncio.to_thread(matching.glob, index.workspace, asked.scope)
    places = await _search(index, asked, searched)
    (pattern, scope), skip = asked.cited, max(asked.skip, 0)
    if not searched:
        advice = "Nothing was searched. Leave out `path` to search everywhere."
        return f"No match: no readable file is called {scope!r}. {advice}"
    shown.searches[pattern, scope] = len(places)
    label = code(Search(pattern=pattern, scope=scope, count=len(places)).label)
    files = counted(len(searched), "file")
    title = f"{'Searched' if places else 'No match in'} {files}. Cite as {label}."
    page = await index.query(partial(_matches, places[skip : skip + PAGE_MATCHES]), is_quick=True)
    windows = _fitting(page, asked, min(room * 3 // 4, RESULT_CHARACTERS))
    cuts = [
        f"[There is room only for lines {lines[0]}-{lines[-1]} of the {whole[0]}-{whole[-1]} that "
        "you asked for. Use `read` for the rest.]"
        for match, lines in windows.items()
        if lines != (whole := match.wanted(asked))
    ]
    end = skip + len(windows)
    rest = left_out(Counter(path for path, _ in places[end:]), "line", end)
    return "\n".join([title, *_rows(windows, shown), *cuts, *rest])


async def _search(index: Index, asked: Grep, searched: list[str]) -> list[tuple[str, int]]:
    """The path and line of every match, in the order of the pages."""

    def search(paths: list[str]) -> list[tuple[str, int]]:
        if len(searched) <= 1:  # "no match" would be false of a path that is not read
            workspace.check_read(searched[0] if searched else asked.scope)
        translations = named_by_locale(searched)
        wanted = takewhile(lambda _: not ended.is_set(), source_first(paths, translations))
        found = matching.grep(workspace, asked.pattern, wanted, ignore_case=asked.ignore_case)
        turns: dict[tuple[bool, int], list[tuple[str, int]]] = defaultdict(list)
        for rank, (path, lines) in enumerate(found):
            late = is_last(path, translations) or (
                rank < _LOOKED_INTO and _is_built(workspace, path)
            )
            for at, line in enumerate(lines):
                turns[late, at // _TURN].append((path, line))
        return [place for turn in sorted(turns) for place in turns[turn]]

    workspace, ended = index.workspace, threading.Event()
    try:
        return await asyncio.to_thread(search, await index.may_match(asked.pattern, searched))
    finally:
        ended.set()  # cancelling would leave the thread to read the rest of the tree


def _is_built(workspace: Workspace, path: str) -> bool:
    """Whether a file says that it is generated, or is minified."""
    with suppress(Unreadable):
        content = workspace.read(path).content
        return says_generated(content) or is_minified(path, content)
    return False


def _matches(places: list[tuple[str, int]], snapshot: Snapshot) -> list[_Match]:
    return [_Match(snapshot.read(path), n, snapshot.enclosing(path, n)) for path, n in places]


def _fitting(page: list[_Match], asked: Grep, room: int) -> dict[_Match, range]:
    """The lines to show for as many matches as fit. The first is narrowed if it alone does not."""
    windows: dict[_Match, range] = {}
    taken: dict[str, set[int]] = defaultdict(set)
    for match in page:
        lines, path = match.wanted(asked), match.text.path
        headings = len(match.heading()) + len(path) * (not taken[path])
        sizes = {
            n: len(f"{n}: {match.text.line(n)[:MAX_LINE_CHARACTERS]}\n")
            for n in lines
            if n not in taken[path]
        }
        if (size := headings + sum(sizes.values())) > room:
            return windows or {match: _nearest(match.line, sizes, room - headings)}
        windows[match], room = lines, room - size
        taken[path].update(lines)
    return windows


def _nearest(line: int, sizes: dict[int, int], room: int) -> range:
    """A line, and as many on both sides of it as fit."""
    kept = [line]
    for number in sorted(sizes, key=lambda number: abs(number - line)):
        if (room := room - sizes[number]) < 0:
            break
        kept.append(number)
    return range(min(kept), max(kept) + 1)


def _rows(windows: dict[_Match, range], shown: Shown) -> Iterator[str]:
    """Each file's path, then its lines. A colon follows the number of one that matches."""
    files: dict[Text, list[_Match]] = defaultdict(list)
    for match in windows:
        files[match.text].append(match)
    is_bare = all(len(lines) == 1 for lines in windows.values())
    for text, matches in files.items():
        yield text.path
        matching_lines, symbol, done = {match.line for match in matches}, None, 0
        for match in sorted(matches, key=lambda match: match.line):
            if not (lines := [n for n in windows[match] if n > done]):
                continue
            if match.symbol != symbol:
                yield match.heading()
            elif done and lines[0] > done + 1 and not is_bare:
                yield "⋮"
            for n in lines:
                source = shown.line(text, n) if is_bare else "".join(shown.lines(text, n, n))
                yield f"{n}{':' if n in matching_lines else '-'} {source}".rstrip()
            symbol, done = match.symbol, lines[-1]
