"""An answer as Markdown for people, or as plain text for models.

Source text is taken from a `Shown` at the moment that it is printed, so the record is true.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from outrider.answers.answer import (
    Block,
    Code,
    Diff,
    Excerpt,
    Listing,
    Names,
    Neighbourhood,
    Node,
    Phrase,
    Quote,
    Row,
    Section,
    Tally,
    short_name,
)
from outrider.base.printable import counted, printable
from outrider.base.sections import Graph, Neighbour, Relation, ReportSection
from outrider.citations.shown import MAX_LINE_CHARACTERS, Shown
from outrider.index.model import Span
from outrider.index.queries.excerpts import call_end
from outrider.index.snapshot import CALLABLE
from outrider.reports import rows
from outrider.reports.markdown import cite, code, fence, prose

_QUOTE_CHARACTERS, _NODES = 140, 3
_HOW_TO_SEE_ALL = 'For the whole list, ask with the word "all", as in "all uses of NAME".'
_MAY_BE_ASKED_IN_FULL = ("uses", "implementations", "declarations", "entry points", "wiring")


def for_people(section: Section, shown: Shown, *, in_full: bool = False) -> ReportSection:
    """A section as Markdown. Its long lists are cut, unless it is wanted `in_full`."""
    writer = _Markdown(shown, rows.whole if in_full else rows.brief, in_full)
    graphs = [_graph(at, writer.source) for at in section.having(Neighbourhood)]
    parts = [*map(writer.block, section.blocks), *map(_drawn, graphs)]
    is_cut = any((at.limit or 1) < len(at.rows) for at in section.having(Listing))
    if is_cut and not in_full and section.kind in _MAY_BE_ASKED_IN_FULL:
        parts.append(_HOW_TO_SEE_ALL)
    markdown, graph = "\n\n".join(filter(None, parts)), next(iter(graphs), None)
    return ReportSection(kind=section.kind, title=section.title, markdown=markdown, graph=graph)


def for_models(
    section: Section, shown: Shown, skip: int | None = None, most: int | None = None
) -> str:
    """One page of up to `most` rows, from `skip` on. With no `skip`, as few as people get."""
    page, more = rows.page(section.having(Listing), skip or 0, most)
    paged = _Plain(shown, lambda listing: [(0, row) for row in listing.rows if id(row) in page])
    writer = _Plain(shown, rows.brief) if skip is None else paged
    parts = [*map(writer.block, section.blocks), "" if skip is None else more]
    return "\n".join(filter(None, parts)) or ("No more." if skip else "")


@dataclass
class _Plain:
    """Writes blocks as plain text. `choose` picks the rows of each listing."""

    shown: Shown
    choose: Callable[[Listing], list[rows.Item]]
    in_full: bool = False
    before_source, before_quote = " ", ""

    def block(self, block: Block) -> str:
        match block:
            case Listing():
                items = self.choose(block)
                return self.listing(block, items) if items else ""
            case Excerpt():
                return self.excerpt(block)
            case Diff():
                return self.diff(block)
            case Tally():
                return self.tally(block)
            case Neighbourhood():
                return ""  # it is drawn for people only, and repeats what other sections say
        return self.phrase(block).strip()

    def phrase(self, phrase: Phrase) -> str:
        match phrase:
            case tuple():
                return "".join(map(self.phrase, phrase))
            case Names():
                return self.phrase(phrase.phrase(in_full=self.in_full))
            case Quote():
                return self.phrase((phrase.span, self.before_source, Code(self.source(phrase))))
            case Span():
                return self.code(f"{phrase.path}:{phrase.line}")
        return self.code(phrase.text) if isinstance(phrase, Code) else self.prose(phrase)

    def code(self, text: str) -> str:
        return text

    def prose(self, text: str) -> str:
        return text

    def source(self, quote: Quote) -> str:
        """Its lines as one, short enough for a list. Lines past the cut do not count as shown."""
        text = quote.source.text()
        source = self.shown.line(text, quote.span.line, quote.span.column)
        for number in range(quote.span.line + 1, call_end(text, quote.span) + 1):
            if len(source) + len(text.line(number).strip()) >= _QUOTE_CHARACTERS:
                return f"{source[:_QUOTE_CHARACTERS]} […]"
            source = re.sub(r"(?<=\() |,? (?=\))", "", f"{source} {self.shown.line(text, number)}")
        return source if len(source) <= _QUOTE_CHARACTERS else f"{source[:_QUOTE_CHARACTERS]} […]"

    def listing(self, listing: Listing, items: list[rows.Item]) -> str:
        title = self.phrase(listing.title)
        lead = [title if title.endswith("?") else f"{title}:"] if title else []
        return "\n".join([*lead, *self.rows(listing, items)])

    def rows(self, listing: Listing, items: list[rows.Item]) -> Iterator[str]:
        for number, (depth, row) in enumerate(items, 1):
            note = f" ({self.phrase(row.note)})" if row.note else ""
            lead = f"{number}. " if listing.is_numbered else self.before_quote
            yield f"{'  ' * depth}{lead if row.quote else '- '}{self.row(row)}{note}"

    def row(self, row: Row) -> str:
        label, symbol = self.phrase(row.label), row.symbol
        if not row.quote:
            return label
        if symbol and not label:
            short = short_name(symbol, "")
            name = "text" if symbol.kind == "module" else f"{symbol.kind} {short}"
            declares = symbol.span == row.quote.span
            label = f"{name}, to {symbol.last_line}" if declares else f"in {short}"
        return f"{self.phrase(row.quote.span)} {label and f'[{label}] '}{self.source(row.quote)}"

    def excerpt(self, excerpt: Excerpt) -> str:
        """Each unbroken stretch stands under its citation, so that no cited range spans a gap."""
        stretches, last = self.stretches(excerpt)
        lines = []
        for at, (first, end, numbered) in enumerate(stretches):
            lead = "⋮" if at else short_name(excerpt.symbol, "")
            lines += [f"{lead} {cite(excerpt.text.path, first, end)}", *numbered]
        goes_on = f"[It goes on. Read with start={last + 1}, end={excerpt.symbol.last_line}.]"
        return "\n".join([*lines, goes_on] if last else lines)

    def stretches(self, excerpt: Excerpt) -> tuple[list[tuple[int, int, list[str]]], int]:
        """Each unbroken run of numbered lines with its range, and the last line if more follows."""
        text, kept = excerpt.text, {*excerpt.lines, *filter(None, [excerpt.cited])}
        asked = {excerpt.cited, excerpt.symbol.span.line} & kept
        kept |= {n + 1 for n in kept if not text.line(n + 1).strip()}
        numbers = [
            n for n in sorted(kept) if text.line(n).strip() or {n - 1, n + 1} <= kept or n in asked
        ]
        columns = {excerpt.symbol.span.line: excerpt.symbol.span.column}
        source = "\n".join(
            "".join(self.shown.lines(text, n, n, columns.get(n, 0))) for n in numbers
        )
        lines, last = textwrap.dedent(source).split("\n"), max(numbers, default=0)
        found = []
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            places = list(run)
            numbered = [f"{n:>{len(str(last))}}  {lines[at]}".rstrip() for at, n in places]
            found.append((places[0][1], places[-1][1], numbered))
        goes_on = any(line.strip() for line in text.lines[last : excerpt.symbol.last_line])
        return found, last if goes_on else 0

    def diff(self, diff: Diff) -> str:
        """Each file's rows under its path. Numbers are lines of the new text."""
        lines = []
        for change, group in groupby(diff.rows, lambda pair: pair[0]):
            lines.append(change.path)
            for _, (sign, number, removed) in group:
                new = change.after if sign in "+ " else None
                source = self.shown.numbered(new, number, number) if new else f"\t{removed}"
                lines.append(printable(sign + source[: 2 * MAX_LINE_CHARACTERS]).rstrip())
        more = f"[The diff goes on. It has {counted(diff.files, 'file')}.]"
        return "\n".join(lines + [more] * diff.is_cut)

    def tally(self, tally: Tally) -> str:
        symbol, calls = tally.symbol, tally.accounting.callers
        title = f"{symbol.qualified} ({self.phrase(symbol.span)}):"
        counts = f"{len(calls.confirmed)} confirmed, {len(calls.possible)} possible"
        if symbol.kind not in CALLABLE:
            return f"Uses of {title}"
        return f"Calls of {title} {counts}, {calls.excluded} of that name excluded."


class _Markdown(_Plain):
    """Writes the same blocks as Markdown, in which all text from code stays text."""

    before_source, before_quote = ": ", "- "

    def code(self, text: str) -> str:
        return code(text)

    def prose(self, text: str) -> str:
        # The stops keep the spaces at its ends, which join it to its neighbours.
        return prose(f".{text}.")[1:-1]

    def listing(self, listing: Listing, items: list[rows.Item]) -> str:
        title = self.phrase(listing.title)
        return "\n".join([title and f"**{title}**\n", *self.rows(listing, items)]).strip()

    def row(self, row: Row) -> str:
        name = Code(short_name(row.symbol, "")) if row.symbol else ""
        parts = filter(None, map(self.phrase, [row.label or name, row.quote or ""]))
        return (" at " if row.label else " ").join(parts)

    def excerpt(self, excerpt: Excerpt) -> str:
        (stretches, last), path = self.stretches(excerpt), excerpt.text.path
        gap = "⋮".rjust(len(str(max((end for _, end, _ in stretches), default=0))))
        lines = [line for _, _, numbered in stretches for line in (gap, *numbered)][1:]
        lines += [f"{gap}  (to line {excerpt.symbol.last_line})"] if last else []
        name = code(short_name(excerpt.symbol, ""))
        heading = f"**{name}** {cite(path, excerpt.cited)}\n\n" if excerpt.cited else ""
        return heading + fence(lines, path)

    def diff(self, diff: Diff) -> str:
        return fence([super().diff(diff)], "changes.diff")

    def tally(self, tally: Tally) -> str:
        calls = tally.accounting.callers
        sure, possible, excluded = len(calls.confirmed), len(calls.possible), calls.excluded
        total = sure + possible + excluded if tally.symbol.kind in CALLABLE else 0
        counts = f"{sure:,} confirmed, {possible:,} possible, {excluded:,} excluded"
        name = code(tally.symbol.name)
        return f"{counted(total, 'call')} of the name {name}: {counts}." if total else ""


def _graph(found: Neighbourhood, source: Callable[[Quote], str]) -> Graph:
    """The first few nodes of each relation, for clients that can draw."""

    def neighbour(node: Node) -> Neighbour:
        name, span = printable(" ".join(node.name.split())), node.quote.span
        text, beyond = printable(source(node.quote)), list(map(neighbour, node.beyond))
        return Neighbour(name=name, path=span.path, line=span.line, source=text, beyond=beyond)

    def relation(name: str, nodes: list[Node]) -> Relation:
        kept = list(map(neighbour, nodes if len(nodes) <= _NODES + 1 else nodes[:_NODES]))
        more = len(nodes) - len(kept)
        return Relation(name=name, inward=name in found.inward, nodes=kept, more=more)

    relations = [relation(*pair) for pair in (found.inward | found.outward).items() if pair[1]]
    return Graph(centre=neighbour(found.centre), relations=relations)


def _drawn(graph: Graph) -> str:
    """A graph as a tree of text."""

    def node(at: Neighbour, *relations: list[str]) -> list[str]:
        line = f"{at.name}  {at.path}:{at.line}  {at.source}".rstrip()
        return _tree(line, [*map(node, at.beyond), *relations])

    def relation(at: Relation) -> list[str]:
        return _tree(at.name, [*map(node, at.nodes), *[[f"and {at.more:,} more"]] * bool(at.more)])

    return fence(node(graph.centre, *map(relation, graph.relations)), "tree.text")


def _tree(root: str, branches: list[list[str]]) -> list[str]:
    lines = [root]
    for number, (first, *rest) in enumerate(branches, 1):
        fork, trunk = ("└─ ", "   ") if number == len(branches) else ("├─ ", "│  ")
        lines += [fork + first, *(trunk + line for line in rest)]
    return lines
