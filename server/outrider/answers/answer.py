"""What an answer is made of. It holds no markup, and `reports/` decides how much of it is shown."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Iterable, Mapping
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from outrider.base.printable import counted
from outrider.index.index import Index
from outrider.index.kept import Kept
from outrider.index.model import Accounting, Span, Symbol
from outrider.index.queries import excerpts
from outrider.index.snapshot import Snapshot
from outrider.workspace.text import Text

if TYPE_CHECKING:
    from outrider.workspace.changes import Change, DiffRow

B = TypeVar("B")
ASIDE = "aside"
"""The kind of a section that is given only if the others are short."""
_BEFORE, _AFTER = 8, 3


class Code(Struct, frozen=True):
    """A name or a path within a phrase."""

    text: str


class Names(Struct, frozen=True):
    """A series within a phrase, whose strings are code. A brief report gives the first `limit`."""

    items: tuple[Phrase, ...]
    limit: int
    noun: str = ""
    """What to count the others as, where "more" could be taken for another count."""

    def phrase(self, *, in_full: bool = False) -> Phrase:
        shown = self.items if in_full else self.items[: self.limit]
        rest = len(self.items) - len(shown)
        others = counted(rest, self.noun) if self.noun else f"{rest:,} more"
        parts = (Code(item) if isinstance(item, str) else item for item in shown)
        return joined(parts, ", "), f" and {others}" if rest else ""


class Quote(Struct, frozen=True):
    """A place with its source. A call that goes on over a few lines is quoted to its end."""

    source: Kept
    span: Span


Phrase: TypeAlias = "str | Code | Names | Span | Quote | tuple[Phrase, ...]"
"""Plain words and what stands among them. A bare span cites a line that an excerpt shows."""


class Row(Struct, frozen=True):
    """One entry of a listing: usually a quoted line."""

    quote: Quote | None
    symbol: Symbol | None = None
    """What the quoted line declares, or lies in."""
    label: Phrase = ""
    """Stands before the quote, in place of the symbol's name."""
    note: Phrase = ""

    @property
    def path(self) -> str:
        return self.quote.span.path if self.quote else ""


class Listing(Struct, frozen=True):
    """A list in an answer. It has every row, most useful first, however few are printed."""

    title: Phrase
    rows: list[Row]
    limit: int
    """How many rows a brief report shows. With 0, it only names their files."""
    is_numbered: bool = False
    is_grouped: bool = False
    """Whether the rows are uses, which a long list sorts by folder and sets apart if in tests."""


class Excerpt(Struct, frozen=True):
    """Chosen lines of a declaration."""

    text: Text
    symbol: Symbol
    lines: list[int]
    cited: int | None = None
    """The line that its heading cites. With none, it has no heading."""


class Diff(Struct, frozen=True):
    """The first rows of what differs in some files."""

    rows: list[tuple[Change, DiffRow]]
    files: int
    """How many files differ in all."""
    is_cut: bool


class Tally(Struct, frozen=True):
    """The verdicts on a symbol's name."""

    symbol: Symbol
    accounting: Accounting


class Node(Struct, frozen=True):
    """A symbol or a file in a neighbourhood."""

    name: str
    quote: Quote
    beyond: tuple[Node, ...] = ()


class Neighbourhood(Struct, frozen=True):
    centre: Node
    inward: dict[str, list[Node]]
    """What leads to the centre, by the name of the relation."""
    outward: dict[str, list[Node]]


Block: TypeAlias = "Phrase | Listing | Excerpt | Diff | Tally | Neighbourhood"


class Section(Struct, frozen=True):
    kind: str
    """What it holds: an aspect of a symbol, or such as "calls", "code" or "matches"."""
    title: str
    blocks: list[Block]

    def having(self, kind: type[B]) -> list[B]:
        return [at for at in self.blocks if isinstance(at, kind)]

    def edited(self, kind: type[B], edit: Callable[[B], Block]) -> Section:
        """The section with each block of one kind replaced."""
        return replace(self, blocks=[edit(b) if isinstance(b, kind) else b for b in self.blocks])


class Pending(Struct, frozen=True):
    """A section that is not worked out yet, so that each can be shown when it is ready."""

    kind: str
    title: str
    work: Callable[[Snapshot], list[Block]] | Callable[[Index], Coroutine[Any, Any, list[Block]]]
    """Only work that waits for git is asynchronous: it must not hold up the index's thread."""

    @classmethod
    def of(cls, kind: str, title: str, *blocks: Block) -> Pending:
        """A pending section whose blocks are known already."""
        return cls(kind, title, lambda _: list(blocks))

    async def section(self, index: Index) -> Section:
        work = cast(Any, self.work)
        blocks = await (work(index) if iscoroutinefunction(work) else index.query(work))
        return Section(self.kind, self.title, blocks)


def names(items: Iterable[Phrase], limit: int, noun: str = "") -> Phrase:
    """Some names, each once. Empty if there are none."""
    return Names(unique, limit, noun) if (unique := tuple(dict.fromkeys(items))) else ""


def sentence(lead: Phrase, items: Iterable[Phrase], limit: int, end: str = ".") -> Phrase:
    """Some words and then some names. Empty if there are no names."""
    return (lead, named, end) if (named := names(items, limit)) else ""


def joined(phrases: Iterable[Phrase], between: str) -> Phrase:
    return tuple(part for phrase in phrases for part in (between, phrase))[1:]


def plain(phrase: Phrase) -> str:
    """A phrase as text, for the message of an error. A quote gives only its place."""
    if isinstance(phrase, Quote):
        return f"{phrase.span.path}:{phrase.span.line}"
    if isinstance(phrase, Names):
        return plain(phrase.phrase())
    if isinstance(phrase, tuple):
        return "".join(map(plain, phrase))
    return phrase.text if isinstance(phrase, Code) else str(phrase)


def quote(snapshot: Snapshot, span: Span) -> Quote:
    return Quote(snapshot.keep(span.path), span)


def holder(snapshot: Snapshot, span: Span) -> Symbol:
    """The innermost declaration around a place, or else its file."""
    return snapshot.enclosing(span.path, span.line) or snapshot.whole_file(span.path)


def gist(
    snapshot: Snapshot, symbol: Symbol, room: int, interest: Mapping[int, float] | None = None
) -> Excerpt:
    """About `room` lines of a symbol: its opening, then the parts around the lines of interest."""
    text = snapshot.read(symbol.path)
    return Excerpt(text, symbol, excerpts.gist(text, symbol, room, interest), symbol.span.line)


def lead_up(snapshot: Snapshot, span: Span) -> Excerpt:
    """The lines that lead up to a place, since those decide whether and on what it runs."""
    symbol = holder(snapshot, span)
    first, last = max(span.line - _BEFORE, symbol.first_line), span.line + _AFTER
    lines = [symbol.span.line] * (symbol.kind != "module")
    lines += range(first, min(last, symbol.last_line) + 1)
    return Excerpt(snapshot.read(span.path), symbol, lines, span.line)


def declarations(
    snapshot: Snapshot, title: Phrase, symbols: Iterable[Symbol], limit: int
) -> Listing:
    return Listing(title, [Row(quote(snapshot, at.span), at) for at in symbols], limit)


def short_name(symbol: Symbol | None, path: str) -> str:
    """What to call the holder of a place: a declaration with its class, or else the file."""
    if not symbol or symbol.qualified == symbol.name:  # a file's or a wire's name may have dots
        return symbol.name if symbol else path
    return ".".join(symbol.qualified.split(".")[-2:])
