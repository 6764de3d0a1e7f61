"""Which rows of a long listing are shown, and what is said of the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from outrider.answers.answer import Code, Listing, Phrase, Row, names, short_name
from outrider.base.printable import counted
from outrider.index.queries.symbols import role, role_of

PAGE_ROWS = 45
_FOLDERS, _NAMES = 5, 6

Item = tuple[int, Row]
"""A row to print, and how deep it is nested."""


def brief(listing: Listing) -> list[Item]:
    """A short list whole. Of a long one, the first rows, and counts of the rest."""
    rows, limit = listing.rows, listing.limit
    if not limit and rows:
        files = names((_place(row)[0] for row in rows), _NAMES)
        return [(0, Row(None, label=(counted(len(rows), "line"), ", in ", files)))]
    if len(rows) <= limit or not listing.is_grouped:
        return [(0, row) for row in [*rows[:limit], *_rest(rows[limit:], rows[:limit])]]
    best = [row for row in rows if _role(row) == _role(rows[0])]
    folders = _by_folder(best)[:_FOLDERS] if len(best) > limit >= _FOLDERS else []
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
    roles: dict[str, list[Row]] = defaultdict(list)
    for row in listing.rows:
        roles[_role(row)].append(row)
    return [
        item
        for rows in roles.values()
        for folder, group in _by_folder(rows)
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
    folders = ", ".join(f"{folder} ({len(group)})" for folder, group in _by_folder(rest)[:_FOLDERS])
    more = f"[{len(rest):,} more, most in {folders}. Go on with skip={end}.]" if rest else ""
    return set(map(id, rows[max(skip, 0) : end])), more


def _under(folder: str, group: list[Row], count: int) -> Iterator[Item]:
    yield 0, Row(None, label=(Code(folder), f" ({len(group):,})"))
    yield from ((1, row) for row in group[:count])


def _rest(rest: list[Row], listed: list[Row]) -> list[Row]:
    """A row for each role among those that are left out, with some of their holders' names."""
    known, summaries = set(map(_name, listed)), []
    for where, number in Counter(map(_role, rest)).items():
        holders = (_name(row) for row in rest if _role(row) == where)
        new = [name for name in holders if name and name not in known]
        is_more = where == _role(listed[0])
        label: Phrase = f"{number:,}{' more' * is_more}{where}"
        if new and is_more:
            label = label, ": ", names(new, _NAMES, "other name")
        summaries.append(Row(None, label=label))
    return summaries


def _by_folder(rows: list[Row]) -> list[tuple[str, list[Row]]]:
    """Folders at the first depth where none holds nearly all of the rows, the fullest first."""
    folders = [_place(row)[0].split("/")[:-1] for row in rows]
    groups: dict[str, list[Row]] = {}
    for depth in range(1, max(map(len, folders), default=0) + 2):
        groups = defaultdict(list)
        for folder, row in zip(folders, rows, strict=True):
            groups[f"{'/'.join(folder[:depth]) or '.'}/"].append(row)
        if all(len(group) <= 0.75 * len(rows) for group in groups.values()):
            break
    return sorted(groups.items(), key=lambda pair: -len(pair[1]))


def _name(row: Row) -> str:
    """What to call a row that is left out: the name that labels it, or else its holder."""
    return row.label.text if isinstance(row.label, Code) else short_name(row.symbol, _place(row)[0])


def _place(row: Row) -> tuple[str, int]:
    return (row.quote.span.path, row.quote.span.line) if row.quote else ("", 0)


def _role(row: Row) -> str:
    is_copy, in_tests = role_of(row.symbol) if row.symbol else role(_place(row)[0])
    return " in generated or vendored files" if is_copy else " in tests" if in_tests else ""
