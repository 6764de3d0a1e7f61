"""Which rows of a long listing are shown, and what is said of the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from outrider.answers.answer import Code, Listing, Row, names, short_name
from outrider.base.printable import counted
from outrider.index.queries.symbols import role, role_of

PAGE_ROWS = 45
_FOLDERS, _NAMES, _NEARLY_ALL = 5, 6, 0.75

Item = tuple[int, Row]
"""A row to print, and how deep it is nested."""


def brief(listing: Listing) -> list[Item]:
    """A short list whole. Of a long one, the first rows, and counts of the rest."""
    rows, limit = listing.rows, listing.limit
    if not limit and rows:
        files = names((row.path for row in rows), _NAMES)
        return [(0, Row(None, label=(counted(len(rows), "line"), ", in ", files)))]
    if len(rows) <= limit or not listing.is_grouped:
        return [(0, row) for row in [*rows[:limit], *_rest(rows[limit:], rows[:limit])]]
    best = [row for row in rows if role_in_words(row) == role_in_words(rows[0])]
    folders = by_folder(best)[:_FOLDERS] if len(best) > limit >= _FOLDERS else []
    items = [(0, row) for row in best[:limit]]
    if len(folders) > 1:
        spare = limit - len(folders)
        items = [
            item
            for folder, group in folders
            for item in _under(folder, group, 1 + spare * len(group) // len(best))
        ]
    listed = [row for _, row in items if row.quote]
    told = set(map(id, listed))
    return items + [(0, row) for row in _rest([r for r in rows if id(r) not in told], listed)]


def whole(listing: Listing) -> list[Item]:
    """Every row. Uses go by folder, the fullest first, with tests and copies after the source."""
    if len(listing.rows) <= listing.limit or not listing.is_grouped:
        return [(0, row) for row in listing.rows]
    return [
        item
        for rows in _grouped(listing.rows, role_in_words).values()
        for folder, group in by_folder(rows)
        for item in _under(folder, sorted(group, key=_place), len(group))
    ]


def page(listings: list[Listing], skip: int, most: int | None = None) -> tuple[set[int], str]:
    """The ids of the rows on one page of a section, and a sentence on how to get the next.

    Listings share a page in proportion to their limits, so that a long one buries no other.
    """
    turns = [(at / (each.limit or 1), row) for each in listings for at, row in enumerate(each.rows)]
    rows = [row for _, row in sorted(turns, key=lambda pair: pair[0])]
    end = max(skip, 0) + (most or max([PAGE_ROWS, *(listing.limit for listing in listings)]))
    rest = rows[end:]
    folders = ", ".join(f"{folder} ({len(group)})" for folder, group in by_folder(rest)[:_FOLDERS])
    more = f"[{len(rest):,} more, most in {folders}. Go on with skip={end}.]" if rest else ""
    return set(map(id, rows[max(skip, 0) : end])), more


def by_folder(rows: list[Row], few: int = _FOLDERS) -> list[tuple[str, list[Row]]]:
    """Rows by folder, the fullest first.

    Folders are split for as long as they stay `few`, or one of them holds nearly all of the rows.
    """
    groups = {"": rows}
    for depth in range(1, max((row.path.count("/") for row in rows), default=0) + 2):
        finer = _grouped(rows, partial(_folder, depth))
        if len(finer) > few and max(map(len, groups.values())) <= _NEARLY_ALL * len(rows):
            break
        groups = finer
    return sorted(groups.items(), key=lambda pair: -len(pair[1]))


def role_in_words(row: Row) -> str:
    """Where a row lies, as the end of a phrase. Empty in the project's own code."""
    is_copy, in_tests = role_of(row.symbol) if row.symbol else role(row.path)
    return " in generated or vendored files" if is_copy else " in tests" if in_tests else ""


def _under(folder: str, group: list[Row], count: int) -> Iterator[Item]:
    yield 0, Row(None, label=(Code(folder), f" ({len(group):,})"))
    yield from ((1, row) for row in group[:count])


def _rest(rest: list[Row], listed: list[Row]) -> Iterator[Row]:
    """A row for each role among those that are left out, with some of their holders' names."""
    name = _namer([*listed, *rest])
    known = {"", *map(name, listed)}
    for where, rows in _grouped(rest, role_in_words).items():
        is_more = where == role_in_words(listed[0])
        new = names((at for at in map(name, rows) if at not in known), _NAMES, "other name")
        label = f"{len(rows):,}{' more' * is_more}{where}", (": ", new) if new and is_more else ""
        yield Row(None, label=label)


def _grouped(rows: list[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def _folder(depth: int, row: Row) -> str:
    return f"{'/'.join(row.path.split('/')[:-1][:depth]) or '.'}/"


def _namer(rows: list[Row]) -> Callable[[Row], str]:
    """What to call each row if it is left out: the name that labels it, or else its holder.

    Holders that share a name, as handlers called `GET` do, are told apart by their files.
    """
    homes = Counter(name for name, _ in {(short_name(at.symbol, ""), at.path) for at in rows})

    def name(row: Row) -> str:
        holder = short_name(row.symbol, "")
        own = holder if holder and homes[holder] == 1 else row.path
        return row.label.text if isinstance(row.label, Code) else own

    return name


def _place(row: Row) -> tuple[str, int]:
    return row.path, row.quote.span.line if row.quote else 0
