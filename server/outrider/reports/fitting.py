"""Making a section fit a model's room: fewer rows, shorter excerpts, and nothing said twice."""

from __future__ import annotations

import math
from collections import defaultdict
from itertools import accumulate

from msgspec.structs import replace

from outrider.answers.answer import ASIDE, Block, Diff, Excerpt, Listing, Row, Section
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.model import Symbol
from outrider.reports.rows import by_folder, role_in_words

_WHOLE, _FOLDERS, _QUOTES, _NAMES, _MARGIN = 14, 7, 3, 40, 6
_OF_USES = "uses", "impact", "wiring"


def within(section: Section, room: float) -> Section:
    """The section with each of its excerpts and diffs cut to `room` characters."""

    def cut(excerpt: Excerpt) -> Excerpt:
        sizes = accumulate(len(excerpt.text.line(n)[:MAX_LINE_CHARACTERS]) for n in excerpt.lines)
        return replace(excerpt, lines=excerpt.lines[: sum(size <= room for size in sizes)])

    def cut_diff(diff: Diff) -> Diff:
        sizes = accumulate(
            len(at.after.line(row.line) if at.after and row.sign in "+ " else row.removed) + _MARGIN
            for at, row in diff.rows
        )
        rows = diff.rows[: sum(size <= room for size in sizes)]
        return replace(diff, rows=rows, is_cut=diff.is_cut or len(rows) < len(diff.rows))

    return section.edited(Excerpt, cut).edited(Diff, cut_diff)


def with_asides(section: Section) -> list[Section]:
    """Splits off, as asides, the excerpts that follow a list or another excerpt."""
    main, asides = list[Block](), list[Section]()
    for block in section.blocks:
        if isinstance(block, Excerpt) and any(isinstance(at, Listing | Excerpt) for at in main):
            asides.append(Section(ASIDE, "", [block]))
        else:
            main.append(block)
    return [replace(section, blocks=main), *asides]


def merged(sections: list[Section]) -> list[Section]:
    """The sections with all excerpts of one symbol made into one, where the first of them was."""
    lines: dict[Symbol, set[int]] = defaultdict(set)
    for excerpt in (excerpt for at in sections for excerpt in at.having(Excerpt)):
        lines[excerpt.symbol].update(excerpt.lines)

    def once(excerpt: Excerpt) -> Block:
        every = lines.pop(excerpt.symbol, None)
        return "" if every is None else replace(excerpt, lines=sorted(every))

    return [at.edited(Excerpt, once) for at in sections]


def scaled(section: Section, scale: float, told: Shown, shown: Shown) -> Section:
    """The section with a share of each list's rows. At full size, its main list tells of all.

    `told` is what came before it. Lines that it says are the same as a quoted one go in `shown`.
    """
    listings = [at for at in section.having(Listing) if at.rows and at.limit]
    main = max(listings, key=lambda at: at.limit, default=None)

    def sized(listing: Listing) -> Listing:
        if listing is main and scale == 1 and section.kind in _OF_USES:
            return _accounted(listing, told, shown, is_ranking=section.kind == "impact")
        return replace(listing, limit=math.ceil(listing.limit * scale))

    return section.edited(Listing, sized)


def without(section: Section, told: Shown) -> Section:
    """The section without the excerpts and search matches whose lines have all been shown."""

    def if_new(excerpt: Excerpt) -> Block:
        lines = (n for n in excerpt.lines if excerpt.text.line(n).strip())
        return "" if all(told.text_of(excerpt.text.path, n, n) for n in lines) else excerpt

    def new_rows(listing: Listing) -> Listing:
        return replace(listing, rows=[row for row in listing.rows if not _is_told(row, told)])

    section = section.edited(Excerpt, if_new)
    return section.edited(Listing, new_rows) if section.kind == "matches" else section


def _is_told(row: Row, told: Shown) -> bool:
    span = row.quote and row.quote.span
    return bool(span and told.text_of(span.path, span.line, span.line))


def _accounted(listing: Listing, told: Shown, shown: Shown, *, is_ranking: bool) -> Listing:
    """All of the project's own rows if they are few. Else each folder's, a few of them quoted.

    A ranking is not told by folder, since the list of uses that follows it is.
    """
    if len(listing.rows) <= listing.limit or not all(row.quote for row in listing.rows):
        return listing
    own = [row for row in listing.rows if not role_in_words(row)]
    others = [row for row in listing.rows if role_in_words(row)]
    if len(own) <= max(_WHOLE, listing.limit):
        limit = max(len(own), listing.limit)
        return replace(listing, rows=own + others, limit=limit, is_grouped=False)
    if is_ranking:
        return listing
    groups, rows = by_folder(own, _FOLDERS), list[Row]()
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
