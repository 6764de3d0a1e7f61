"""Making a section fit a model's room: fewer rows, shorter excerpts, and nothing said twice."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate

from outrider.answers.answer import Block, Excerpt, Listing, Row, Section
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.model import Symbol
from outrider.index.queries.symbols import role, role_of

_WHOLE, _FOLDERS, _QUOTES, _NAMES = 14, 7, 3, 40
_OF_USES = "uses", "impact", "wiring"


def within(section: Section, room: float) -> Section:
    """The section with each of its excerpts cut to `room` characters."""
    blocks = list(section.blocks)
    for at, block in enumerate(blocks):
        if isinstance(block, Excerpt):
            sizes = accumulate(len(block.text.line(n)[:MAX_LINE_CHARACTERS]) for n in block.lines)
            blocks[at] = replace(block, lines=block.lines[: sum(size <= room for size in sizes)])
    return replace(section, blocks=blocks)


def merged(sections: list[Section]) -> list[Section]:
    """The sections with all excerpts of one symbol made into one, where the first of them was."""
    excerpts = [block for at in sections for block in at.blocks if isinstance(block, Excerpt)]
    lines: dict[Symbol, set[int]] = defaultdict(set)
    for excerpt in excerpts:
        lines[excerpt.symbol].update(excerpt.lines)

    def once(block: Block) -> Block:
        if not isinstance(block, Excerpt):
            return block
        every = lines.pop(block.symbol, None)
        return "" if every is None else replace(block, lines=sorted(every))

    return [replace(at, blocks=list(map(once, at.blocks))) for at in sections]


def scaled(section: Section, scale: float, told: Shown, shown: Shown) -> Section:
    """The section with a share of each list's rows. At full size, its main list tells of all.

    `told` is what came before it. Lines that it says are the same as a quoted one go in `shown`.
    """
    listings = [at for at in section.blocks if isinstance(at, Listing) and at.rows and at.limit]
    main = max(listings, key=lambda at: at.limit, default=None)

    def sized(block: Block) -> Block:
        if not isinstance(block, Listing):
            return block
        if block is main and scale == 1 and section.kind in _OF_USES:
            return _accounted(block, told, shown, by_folder=section.kind != "impact")
        return replace(block, limit=math.ceil(block.limit * scale))

    return replace(section, blocks=list(map(sized, section.blocks)))


def without(section: Section, told: Shown) -> Section:
    """The section without the excerpts and search matches whose lines have all been shown."""
    blocks: list[Block] = []
    for block in section.blocks:
        if isinstance(block, Listing) and section.kind == "matches":
            block = replace(block, rows=[row for row in block.rows if not _is_told(row, told)])
        if not isinstance(block, Excerpt) or not all(
            told.text_of(block.text.path, n, n) for n in block.lines if block.text.line(n).strip()
        ):
            blocks.append(block)
    return replace(section, blocks=blocks)


def _is_told(row: Row, told: Shown) -> bool:
    span = row.quote and row.quote.span
    return bool(span and told.text_of(span.path, span.line, span.line))


def _accounted(listing: Listing, told: Shown, shown: Shown, *, by_folder: bool) -> Listing:
    """All of the project's own rows if they are few. Else each folder's, a few of them quoted.

    A ranking is not told `by_folder`, since the list of uses that follows it is.
    """
    if len(listing.rows) <= listing.limit or not all(row.quote for row in listing.rows):
        return listing
    own = [row for row in listing.rows if _is_own(row)]
    others = [row for row in listing.rows if not _is_own(row)]
    if len(own) <= max(_WHOLE, listing.limit):
        limit = max(len(own), listing.limit)
        return replace(listing, rows=own + others, limit=limit, is_grouped=False)
    if not by_folder:
        return listing
    groups, rows = _in_few_folders(own), list[Row]()
    for folder, group in groups[:_FOLDERS]:
        # A line that was quoted before gives its turn to another.
        turns = sorted(group, key=lambda row: _is_told(row, told))
        count = len(group) if len(group) <= _QUOTES else _QUOTES - 1
        quoted, rest = turns[:count], turns[count:]
        source = _source(quoted[-1], Shown())
        same = [row for row in rest[:_NAMES] if _source(row, Shown()) == source]
        for row in same:
            _source(row, shown)
        rows += [*quoted, *_others("with that same line, in ", folder, same)]
        rows += _others("in ", folder, [row for row in rest if row not in same])
    rows += _others("elsewhere", "", [row for _, group in groups[_FOLDERS:] for row in group])
    return replace(listing, rows=rows + others, limit=len(rows), is_grouped=False)


def _others(where: str, folder: str, rows: list[Row]) -> list[Row]:
    """One row with the files and line numbers of some that are not quoted."""
    spans, lines = sorted(row.quote.span for row in rows if row.quote), defaultdict(list)
    for span in spans[:_NAMES]:
        lines[span.path.removeprefix(folder)].append(str(span.line))
    places = ", ".join(f"{file}:{','.join(numbers)}" for file, numbers in lines.items())
    rest = f" and {len(spans) - _NAMES:,} others" if spans[_NAMES:] else ""
    return [Row(None, label=f"{len(rows):,} more {where}{folder}: {places}{rest}")] if rows else []


def _source(row: Row, shown: Shown) -> str:
    return shown.line(row.quote.source.text(), row.quote.span.line) if row.quote else ""


def _in_few_folders(rows: list[Row]) -> list[tuple[str, list[Row]]]:
    """Rows by folder, the fullest first, as deep as it goes without their being too many."""
    folders = [_path(row).split("/")[:-1] for row in rows]
    found: dict[str, list[Row]] = {}
    for depth in range(1, max(map(len, folders)) + 2):
        groups = defaultdict(list)
        for folder, row in zip(folders, rows, strict=True):
            groups[f"{'/'.join(folder[:depth]) or '.'}/"].append(row)
        if found and len(groups) > _FOLDERS:
            break
        found = groups
    return sorted(found.items(), key=lambda pair: -len(pair[1]))


def _is_own(row: Row) -> bool:
    return not any(role_of(row.symbol) if row.symbol else role(_path(row)))


def _path(row: Row) -> str:
    return row.quote.span.path if row.quote else ""
