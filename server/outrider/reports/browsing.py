"""Reading, listing and searching files for a model, in bounded pieces that say what is left."""

from __future__ import annotations

import asyncio
import threading
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, groupby, takewhile

from outrider.base.citation import Search
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.index.search.roles import is_generated, is_test
from outrider.reports.markdown import code
from outrider.workspace import matching
from outrider.workspace.files import Workspace

READ_LINES, GLOB_PATHS, GREP_MATCHES, GREP_AROUND = 300, 100, 60, 10
RESULT_CHARACTERS = 14_000
_WORTH_SKIPPING = 10


async def read(
    workspace: Workspace,
    shown: Shown,
    name: str,
    start: int | None,
    end: int | None,
    earlier: Shown | None = None,
    room: int = RESULT_CHARACTERS,
) -> str:
    """Numbered lines of a file. Those in `earlier`, this reader's own reads, are not resent."""
    text = await asyncio.to_thread(lambda: workspace.read(workspace.find(name)))
    earlier = Shown() if earlier is None else earlier
    total, first = len(text.lines), max(start or 1, 1)
    wanted = min(end, total) if end and end > 0 else total
    if first > wanted:
        raise OutriderError(f"Nothing in that range: {text.path} has lines 1 to {total}.")
    numbers = range(first, min(wanted, first + READ_LINES - 1) + 1)
    last = (
        first - 1 + _fitting((f"{n} {text.line(n)[:MAX_LINE_CHARACTERS]}" for n in numbers), room)
    )
    package = await asyncio.to_thread(workspace.package, text.path)
    parts = [f"{text.path}:{first}-{last} (of {total}{f', in {package}' if package else ''})"]
    for seen, group in groupby(
        range(first, last + 1), lambda n: earlier.text_of(text.path, n, n) == text
    ):
        run = list(group)
        if seen and len(run) >= _WORTH_SKIPPING:
            parts.append(f"[Lines {run[0]}-{run[-1]} are unchanged: see your earlier read.]")
        else:
            parts.append(shown.numbered(text, run[0], run[-1]))
    earlier.lines(text, first, last)
    return "\n".join(parts + [f"[Read on with start={last + 1}.]"] * (last < wanted))


def glob(workspace: Workspace, pattern: str, skip: int = 0, room: int = RESULT_CHARACTERS) -> str:
    paths = _source_first(matching.glob(workspace, pattern))
    if not paths:
        workspace.check_read(pattern)
        return f"No file matches {pattern!r} among {counted(len(workspace.paths()), 'file')}."
    skip = max(skip, 0)
    end = skip + _fitting(paths[skip : skip + GLOB_PATHS], room)
    folders = Counter("/".join(path.split("/")[:-1][:2]) or "." for path in paths[end:])
    return "\n".join([*paths[skip:end], *_rest(folders, "file", end)]) or "No more."


@dataclass(frozen=True)
class Grep:
    pattern: str
    scope: str = ""
    ignore_case: bool = False
    around: int = 0
    skip: int = 0

    @property
    def cited(self) -> tuple[str, str]:
        """Its pattern and scope, as a citation of the search gives them."""
        return "(?i)" * self.ignore_case + self.pattern, self.scope or "**"


async def grep(index: Index, shown: Shown, asked: Grep, room: int = RESULT_CHARACTERS) -> str:
    """One page of matching lines. Each file's first matches come before any file's later ones."""

    def search(paths: list[str]) -> list[tuple[int, str, int]]:
        if len(searched) <= 1:  # "no match" would be false of a path that is not read
            workspace.check_read(searched[0] if searched else asked.scope)
        wanted = takewhile(lambda _: not ended.is_set(), _source_first(paths))
        found = matching.grep(workspace, asked.pattern, wanted, ignore_case=asked.ignore_case)
        matches = [(at // 3, path, line) for path, lines in found for at, line in enumerate(lines)]
        return sorted(matches, key=lambda match: match[0])

    workspace, ended = index.workspace, threading.Event()
    searched = await asyncio.to_thread(matching.glob, workspace, asked.scope)
    try:
        matches = await asyncio.to_thread(search, await index.may_match(asked.pattern, searched))
    finally:
        ended.set()  # cancelling would leave the thread to read the rest of the tree
    (pattern, scope), skip = asked.cited, max(asked.skip, 0)
    if not searched:
        advice = "Nothing was searched. Leave out `path` to search everywhere."
        return f"No match: no readable file is called {scope!r}. {advice}"
    shown.searches[pattern, scope] = len(matches)
    label = code(Search(pattern=pattern, scope=scope, count=len(matches)).label)
    files = counted(len(searched), "file")
    title = f"{'Searched' if matches else 'No match in'} {files}. Cite as {label}."
    page = [match[1:] for match in matches[skip : skip + GREP_MATCHES]]
    texts = await asyncio.to_thread(lambda: {path: workspace.read(path) for path in dict(page)})
    around = min(max(asked.around, 0), GREP_AROUND)
    rows: dict[tuple[int, int], str] = {}
    for path, number in page:
        if sum(map(len, rows.values())) > min(room * 3 // 4, RESULT_CHARACTERS):
            break
        first, skip = max(1, number - around), skip + 1
        for at, line in enumerate(shown.lines(texts[path], first, number + around), first):
            rows[list(texts).index(path), at] = f"{path}:{at}: {line if around else line.strip()}"
    left = Counter(path for _, path, _ in matches[skip:])
    return "\n".join([title, *(rows[key] for key in sorted(rows)), *_rest(left, "line", skip)])


def _fitting(lines: Iterable[str], room: int) -> int:
    """How many of `lines` fit in one result. One always does, so that paging gets on."""
    sizes = accumulate(len(line) + 1 for line in lines)
    return max(1, sum(size <= min(room, RESULT_CHARACTERS) for size in sizes))


def _source_first(paths: list[str]) -> list[str]:
    return sorted(paths, key=lambda path: (is_generated(path), is_test(path)))


def _rest(counts: Counter[str], noun: str, skip: int) -> list[str]:
    places = ", ".join(f"{place} ({count})" for place, count in counts.most_common(12))
    more = (
        f"[{counted(counts.total(), noun)} not shown, most in {places}. Narrow it, or skip={skip}.]"
    )
    return [more] if counts else []
