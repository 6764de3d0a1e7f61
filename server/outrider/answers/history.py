"""What git knows of some lines. This waits for git, so it runs off the index's thread."""

from __future__ import annotations

import re
from functools import partial

from msgspec.structs import replace

from outrider.answers import target, unseen
from outrider.answers.answer import Block, Code, Listing, Phrase, Quote, Row
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.index.index import Index
from outrider.index.kept import Kept
from outrider.index.model import Span, Symbol
from outrider.index.queries.symbols import role
from outrider.index.search.roles import is_source
from outrider.index.snapshot import Snapshot
from outrider.workspace.git import NoHistory
from outrider.workspace.history import Commit, introduction, line_history

_TRACED_FILES, _MAX_STRING = 6, 400


def lines_named(snapshot: Snapshot, name: str) -> Symbol:
    """A symbol, or `path:first-last` as one."""
    if not (lines := re.fullmatch(r"(.+):(\d{1,9})-(\d{1,9})", name.strip().strip("`"))):
        return target.find(snapshot, name)
    first, last = int(lines[2]), int(lines[3])
    if last < first:
        raise OutriderError(f"Give the first line before the last, as in {last}-{first}.")
    file = snapshot.whole_file(target.find(snapshot, f"{lines[1]}:{first}").path)
    return replace(file, first_line=first, last_line=min(last, file.last_line))


async def history(symbol: Symbol, limit: int, index: Index) -> list[Block]:
    text = await index.query(lambda snapshot: snapshot.read(symbol.path))
    lines = symbol.first_line, symbol.last_line
    try:
        found = await line_history(index.workspace, text, *lines, limit + 1)
    except NoHistory as error:
        return [str(error)]
    rows = [Row(None, label=_commit(commit)) for commit in found.commits]
    rows[limit:] = [Row(None, label="and earlier commits") for _ in rows[limit:]]
    return [
        Listing("", rows, len(rows)) if rows else "These lines have not been committed.",
        found.cut,
    ]


async def introductions(string: str, index: Index) -> list[Block]:
    if not (string.strip() and len(string) <= _MAX_STRING and string.expandtabs().isprintable()):
        raise OutriderError(f"Give text from one line, in 1 to {_MAX_STRING} characters.")
    if not (holders := await index.query(partial(_holding, string))):
        none = await index.query(partial(unseen.nothing, does=("holds ", Code(string), " now")))
        return [(none, " Text that is gone is not searched.")]
    rows = []
    for kept in holders[:_TRACED_FILES]:
        text = kept.text()
        try:
            commit = await introduction(index.workspace, text, string)
            label = _commit(commit) if commit else "not committed"
        except NoHistory as error:
            label = str(error)
        line = next(n for n, source in enumerate(text.lines, 1) if string in source)
        rows.append(Row(Quote(kept, Span(text.path, line, 0, 0)), label=label))
    title = "The commit that first put ", Code(string), " in each file that holds it now"
    rest = len(holders) - len(rows)
    more = f"{counted(rest, 'more file')} left out. Give a longer string." if rest else ""
    return [Listing(title, rows, len(rows)), more]


def _holding(string: str, snapshot: Snapshot) -> list[Kept]:
    """The files with some text. A word at either end of it may be part of a longer one there."""
    inner = re.findall(r"(?<=\W)\w+(?=\W)", string)
    holding = (snapshot.store.holding(word) for word in inner if word.isascii())
    paths = min(holding, key=len, default=snapshot.workspace.paths())
    paths = sorted(paths, key=lambda path: (role(path), not is_source(path)))
    texts = snapshot.scan(snapshot.store.work.through("Looking through text", paths))
    return [Kept(text) for text in texts if string in text.content]


def _commit(commit: Commit) -> Phrase:
    return Code(commit.id), f" {commit.date}, {commit.author[:60]}: {commit.subject[:200]}"
