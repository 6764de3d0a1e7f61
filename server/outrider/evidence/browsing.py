"""Reading, listing and searching files for a model, in bounded pieces that say what is left."""

from __future__ import annotations

import asyncio
from collections import Counter

from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.evidence.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.search.roles import is_generated, is_test
from outrider.workspace import matching
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text

READ_LINES, GLOB_PATHS, GREP_MATCHES, GREP_AROUND = 300, 100, 60, 10
RESULT_CHARACTERS = 14_000


async def read(
    workspace: Workspace, shown: Shown, name: str, start: int | None, end: int | None
) -> str:
    text = await asyncio.to_thread(lambda: workspace.read(workspace.find(name)))
    total, first = len(text.lines), max(start or 1, 1)
    wanted = min(end, total) if end and end > 0 else total
    if first > wanted:
        raise OutriderError(f"Nothing in that range: {text.path} has lines 1 to {total}.")
    last, size = first - 1, 0
    while last < min(wanted, first + READ_LINES - 1) and size < RESULT_CHARACTERS:
        last += 1
        size += min(len(text.line(last)), MAX_LINE_CHARACTERS)
    more = f"\n[Read on with start={last + 1}.]" if last < wanted else ""
    return f"{text.path}:{first}-{last} (of {total})\n{shown.numbered(text, first, last)}{more}"


def glob(workspace: Workspace, pattern: str) -> str:
    paths = _source_first(matching.glob(workspace, pattern))
    if not paths:
        return f"No file matches {pattern!r} among {counted(len(workspace.paths()), 'file')}."
    folders = Counter("/".join(path.split("/")[:-1][:2]) or "." for path in paths[GLOB_PATHS:])
    return "\n".join(paths[:GLOB_PATHS]) + _rest(folders, "file")


async def grep(
    workspace: Workspace, shown: Shown, pattern: str, scope: str, ignore_case: bool, around: int
) -> str:
    def search() -> tuple[int, list[tuple[Text, list[int]]], Counter[str]]:
        paths = _source_first(matching.glob(workspace, scope))
        first: list[tuple[Text, list[int]]] = []
        counts: Counter[str] = Counter()
        for text, numbers in matching.grep(workspace, pattern, paths, ignore_case=ignore_case):
            counts[text.path] = len(numbers)
            if len(first) < GREP_MATCHES:
                first.append((text, numbers))
        return len(paths), first, counts

    searched, found, left = await asyncio.to_thread(search)
    if not found:
        where = f" matching {scope!r}" if scope else ""
        return f"No match for {pattern!r} in {counted(searched, 'file')}{where}."
    around = min(max(around, 0), GREP_AROUND)
    each = max(3, GREP_MATCHES // len(found))
    matches = [(text, number) for text, numbers in found for number in numbers[:each]]
    rows: dict[str, str] = {}
    for text, number in matches[:GREP_MATCHES]:
        if sum(map(len, rows.values())) > RESULT_CHARACTERS:
            break
        first = max(1, number - around)
        for at, line in enumerate(shown.lines(text, first, number + around), first):
            rows[f"{text.path}:{at}"] = f"{text.path}:{at}: {line if around else line.strip()}"
        left[text.path] -= 1
    return "\n".join(rows.values()) + _rest(+left, "match", "matches")


def _source_first(paths: list[str]) -> list[str]:
    return sorted(paths, key=lambda path: (is_generated(path), is_test(path)))


def _rest(counts: Counter[str], one: str, many: str = "") -> str:
    if not counts:
        return ""
    places = ", ".join(f"{place} ({count})" for place, count in counts.most_common(12))
    return f"\n[{counted(counts.total(), one, many)} not shown, most in {places}. Narrow it down.]"
