"""Reading and listing files for a model, in bounded pieces that say what is left."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, groupby

from outrider.answers import target
from outrider.answers.places import ending_in, path_of
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.index import Index
from outrider.index.search.passages import comment_start
from outrider.index.search.roles import (
    is_bulk,
    is_document,
    is_fixture,
    is_test,
    is_translation,
    named_by_locale,
)
from outrider.index.snapshot import Snapshot
from outrider.workspace import matching
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text

READ_LINES, GLOB_PATHS = 300, 100
RESULT_CHARACTERS = 14_000
NO_FILE = "No file matches"
_WORTH_SKIPPING, _NAMESAKES = 10, 3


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
    if workspace.ask_editor:
        await workspace.ask_editor(name)
    text = await asyncio.to_thread(_file, workspace, name)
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


async def read_symbol(
    index: Index, shown: Shown, name: str, earlier: Shown, room: int = RESULT_CHARACTERS
) -> str:
    """The lines of a symbol, or of each of a few that share its name."""

    def lines(snapshot: Snapshot) -> list[tuple[str, int, int]]:
        return [
            (at.path, comment_start(snapshot.read(at.path), at.first_line), at.last_line)
            for at in target.candidates(snapshot, name, _NAMESAKES)
        ]

    spans = await index.query(lines)
    share = min(room, RESULT_CHARACTERS) // len(spans)
    return "\n\n".join([await read(index.workspace, shown, *at, earlier, share) for at in spans])


def glob(workspace: Workspace, pattern: str, skip: int = 0, room: int = RESULT_CHARACTERS) -> str:
    found = matching.glob(workspace, pattern)
    paths = source_first(found, named_by_locale(found))
    if not paths:
        workspace.check_read(pattern)
        return f"{NO_FILE} {pattern!r} among {counted(len(workspace.paths()), 'file')}."
    skip = max(skip, 0)
    end = skip + _fitting(paths[skip : skip + GLOB_PATHS], room)
    folders = Counter("/".join(path.split("/")[:-1][:2]) or "." for path in paths[end:])
    return "\n".join([*paths[skip:end], *left_out(folders, "file", end)]) or "No more."


def source_first(paths: list[str], translations: set[str]) -> list[str]:
    """The project's own code, then its documents, its tests, and what `is_last`."""
    return sorted(paths, key=lambda at: (is_last(at, translations), is_test(at), is_document(at)))


def is_last(path: str, translations: set[str]) -> bool:
    """Whether a file holds translations, fixtures, data or generated text."""
    return path in translations or is_bulk(path) or is_translation(path) or is_fixture(path)


def left_out(counts: Counter[str], noun: str, skip: int) -> list[str]:
    """A line on where the results past this page are, if there are any."""
    places = ", ".join(f"{place} ({count})" for place, count in counts.most_common(12))
    more = (
        f"[{counted(counts.total(), noun)} not shown, most in {places}. Narrow it, or skip={skip}.]"
    )
    return [more] if counts else []


def _file(workspace: Workspace, name: str) -> Text:
    """The file with that path, or with a path that ends in it."""
    is_ending = name not in workspace and ending_in(workspace.paths(), name)
    return workspace.read(path_of(workspace, name) if is_ending else workspace.find(name))


def _fitting(lines: Iterable[str], room: int) -> int:
    """How many of `lines` fit in one result. One always does, so that paging gets on."""
    sizes = accumulate(len(line) + 1 for line in lines)
    return max(1, sum(size <= min(room, RESULT_CHARACTERS) for size in sizes))
