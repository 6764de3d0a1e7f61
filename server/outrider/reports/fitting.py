"""Making a section fit a model's room: fewer rows, shorter excerpts, and nothing said twice."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import accumulate

from outrider.answers.answer import Block, Excerpt, Listing, Row, Section, names, short_name
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.queries.symbols import role, role_of

_WHOLE, _FOLDERS, _NAMES = 14, 7, 10
_OF_USES = "uses", "impact", "wiring"


def within(section: Section, room: float) -> Section:
    """The section with each of its excerpts cut to `room` characters."""
    blocks = list(section.blocks)
    for at, block in enumerate(blocks):
        if isinstance(block, Excerpt):
            sizes = accumulate(len(block.text.line(n)[:MAX_LINE_CHARACTERS]) for n in block.lines)
            blocks[at] = replace(block, lines=block.lines[: sum(size <= room for size in sizes)])
    return replace(section, blocks=blocks)


def scaled(section: Section, scale: float) -> Section:
    """The section with a share of each list's rows. At full size, its main list tells of all."""
    listings = [at for at in section.blocks if isinstance(at, Listing) and at.rows and at.limit]
    main = max(listings, key=lambda at: at.limit, default=None)

    def sized(block: Block) -> Block:
        if not isinstance(block, Listing):
            return block
        if block is main and scale == 1 and section.kind in _OF_USES:
            return _accounted(block)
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


def _accounted(listing: Listing) -> Listing:
    """All of the project's own rows if they are few. Else the first, then the others by folder."""
    if len(listing.rows) <= listing.limit or not all(row.quote for row in listing.rows):
        return listing
    own = [row for row in listing.rows if _is_own(row)]
    others = [row for row in listing.rows if not _is_own(row)]
    if len(own) <= max(_WHOLE, listing.limit):
        limit = max(len(own), listing.limit)
        return replace(listing, rows=own + others, limit=limit, is_grouped=False)
    groups = _in_few_folders(own[listing.limit :])
    told = [
        Row(None, label=(f"{len(rows):,} more in {folder}: ", names(_places(folder, rows), _NAMES)))
        for folder, rows in groups[:_FOLDERS]
    ]
    if rest := sum(len(rows) for _, rows in groups[_FOLDERS:]):
        told.append(Row(None, label=f"{rest:,} more in other folders"))
    rows = own[: listing.limit] + told
    return replace(listing, rows=rows + others, limit=len(rows), is_grouped=False)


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


def _places(folder: str, rows: list[Row]) -> list[str]:
    """The files of some rows, with counts. If they share one file, the symbols that hold them."""
    files = Counter(_path(row).removeprefix(folder) for row in rows)
    if len(files) == 1 < len(rows):
        holders = dict.fromkeys(short_name(row.symbol, "") for row in rows if row.symbol)
        return [f"{file}:{name}" for file in files for name in holders] or [*files]
    return [f"{file} ({count})" if count > 1 else file for file, count in files.most_common()]
