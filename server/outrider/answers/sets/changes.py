"""A branch's changes as items: each changed symbol, and what else changed in each file."""

from __future__ import annotations

import asyncio
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from outrider.answers.sets.evidence import (
    WHOLE_LINES,
    Evidence,
    Listed,
    Passage,
    check_count,
    near,
)
from outrider.base.errors import OutriderError
from outrider.base.printable import listed
from outrider.index.changes.comparison import Comparison, compare
from outrider.index.changes.symbols import ChangedSymbol, Lines
from outrider.index.index import Index
from outrider.index.model import Symbol
from outrider.workspace.spelling import slashed

_AROUND = 8
_MOST_MARKED = 200
"""Lines that are quoted as removed, and as written, for one item."""


def spelled(base: str, paths: Sequence[str]) -> str:
    """The set of the changes since a base, within some paths if any are given."""
    return f"changes:{base}" + f" -- {shlex.join(paths)}" * bool(paths)


async def changed(index: Index, argument: str) -> Listed:
    """`argument` is a base, then perhaps `--` and the files or folders to keep to, as in git."""
    base, _, within = f" {argument}".partition(" -- ")
    try:
        paths = [at.removeprefix("./") for at in shlex.split(slashed(within))]
    except ValueError:
        raise OutriderError("A quote is not closed in the paths after `--`.") from None
    found = await compare(index, base.strip(), paths, check_uses=False)
    items = await asyncio.to_thread(_items, found)
    check_count(items, "Name a later commit as the base, as in changes:HEAD~5, or add -- FOLDER.")
    unseen = [
        f"{path} ({at.change.unseen})" for path, at in found.files.items() if at.change.unseen
    ]
    notes = [f"Compared with {listed(found.bases)}."] * bool(found.bases)
    notes += [f"Kept to {listed(paths)}. No other file was compared."] * bool(paths)
    notes += [f"Not among the items, as they cannot be read: {listed(unseen, 3)}."] * bool(unseen)
    covered = {item.path for item in items}
    rest = [path for path, at in found.files.items() if not (path in covered or at.change.unseen)]
    notes += [f"Only comments or blank lines changed in {listed(rest, 3)}."] * bool(rest)
    return Listed(items, notes)


def _items(found: Comparison) -> list[Evidence]:
    symbols = defaultdict(list)
    for change in found.symbols:
        if change.symbol.kind != "module":
            symbols[change.symbol.path].append(change)
    return [item for path, lines in found.files.items() for item in _in_file(lines, symbols[path])]


def _in_file(lines: Lines, symbols: list[ChangedSymbol]) -> Iterator[Evidence]:
    """Each changed line of code belongs to the innermost symbol around it, or else to the file."""
    written, gone, holes = set(lines.written), set(lines.gone), _holes(lines)
    # What was removed goes first, since the gap that it left may lie within another symbol.
    for change in sorted(symbols, key=lambda at: (at.how != "removed", _length(at.symbol))):
        symbol = change.symbol
        if change.how == "removed":
            new, old, present = set[int](), set(filter(symbol.covers, gone)), None
        else:
            new, present = set(filter(symbol.covers, written)), symbol
            old = {n for n in gone if any(map(symbol.covers, (holes[n], holes[n] + 1)))}
        written, gone = written - new, gone - old
        yield _item(lines, symbol.qualified, change.how, present, new, {n: holes[n] for n in old})
    if written or gone:
        before, after = lines.change.before, lines.change.after
        how = "added" if not before else "edited" if after else "removed"
        note = f"{how}, outside its changed symbols" if symbols else how
        yield _item(lines, lines.change.path, note, None, written, {n: holes[n] for n in gone})


def _item(
    lines: Lines, name: str, note: str, symbol: Symbol | None, new: set[int], old: dict[int, int]
) -> Evidence:
    """`old` gives, for each removed line, the present line after which it stood."""
    before, after = lines.change.before, lines.change.after
    touched = {max(line, 1) for line in (*new, *old.values())} or {1}
    line = symbol.span.line if symbol else min(touched)
    if after is None:
        passages = []
    elif symbol and _length(symbol) < WHOLE_LINES:
        passages = [Passage(after, symbol.first_line, symbol.last_line)]
    else:
        passages = near(after, {line, *touched}, _AROUND)
    removed = _marked("-", [before.line(n) for n in sorted(old)] if before else [])
    is_all_new = note.startswith("added") and not old
    added = _marked("+", [after.line(n) for n in sorted(new)] if after and not is_all_new else [])
    detail = "\n".join(["The change:", *removed, *added]) if removed or added else ""
    return Evidence(lines.change.path, line, name, tuple(passages), note, detail)


def _marked(sign: str, lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_MARKED
    rest = [f"{sign} [{more:,} more lines]"] * (more > 0)
    return [f"{sign} {line[:200]}" for line in lines[:_MOST_MARKED]] + rest


def _holes(lines: Lines) -> dict[int, int]:
    """For each old line, the present number of the nearest line at or above it that was kept."""
    found, last = {}, 0
    for number in range(1, len(lines.change.before.lines) + 1) if lines.change.before else ():
        found[number] = last = lines.kept.get(number, last)
    return found


def _length(symbol: Symbol) -> int:
    return symbol.last_line - symbol.first_line
