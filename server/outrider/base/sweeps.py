"""A sweep as users see it: one question, and a verdict for each item of a set."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import field

from outrider.base.citation import Citation, Search
from outrider.base.data import Data
from outrider.base.errors import OutriderError
from outrider.base.printable import counted, one_line

Answer = Literal["yes", "no", "unclear"]
NOT_EXAMINED = "not examined"
MAX_ITEMS = 2_000
SETS = (
    "callers:SYMBOL, implementations:SYMBOL, routes, changes[:BASE [-- PATH…]], files:GLOB or "
    "matches:REGEX"
)


class ItemSet(NamedTuple):
    """What a sweep goes over."""

    kind: str
    argument: str

    @classmethod
    def parse(cls, over: str) -> ItemSet:
        kind, _, argument = over.lstrip().partition(":")
        kind, argument = kind.strip(), argument if kind == "matches" else argument.strip()
        takes_one = kind in ("callers", "implementations", "files", "matches")
        if not (argument if takes_one else kind == "changes" or (kind, argument) == ("routes", "")):
            raise OutriderError(f"Cannot sweep over {one_line(over)!r}. Give {SETS}.")
        return cls(kind, argument)


class Sweep(Data):
    id: int
    """Counts from 1 within its run."""
    question: str
    over: str
    plan: str = ""
    """How many items there are and what they are likely to cost, as said before it began."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what may be missing from its items."""


class Basis(Data):
    """What a verdict rests on. It stands for as long as all this is unchanged."""

    model: str
    given: list[Citation]
    """Where the item's own code was. The item's key covers the text."""
    consulted: list[Citation]
    """The other lines that its child read or cited."""
    searches: list[Search]


class Item(Data):
    id: int
    """Counts from 1 within its run."""
    sweep: int
    path: str
    line: int
    name: str
    note: str = ""
    """Such as that it is only a possible caller, or how it changed."""
    place: Citation | None = None
    """Its line, to be opened. None if its file was deleted."""
    child: int | None = None
    """The last that was asked about it. None if none was, or the verdict is an earlier run's."""
    answer: Answer | None = None
    verdict: str | None = None
    """Checked Markdown: the answer, a colon and the reason. None if no child gave one."""
    citations: list[Citation] = field(default_factory=list)
    reused: bool = False
    """The verdict is an earlier run's, and its evidence has not changed."""
    unread_lines: int = 0
    """Lines of a long item that its child gave a verdict without reading."""
    key: str = ""
    """A hash of the question, the item's code and the code that it uses, without line numbers."""
    basis: Basis | None = None

    unsent = ("key", "basis")

    @property
    def outcome(self) -> str:
        return self.answer or NOT_EXAMINED


def item_citations(items: Iterable[Item]) -> list[Citation]:
    return [at for item in items for at in (item.place, *item.citations) if at]


def rarer_answer(items: list[Item]) -> Answer:
    """Whichever of yes and no fewer items got, which is taken to be the exception."""
    counts = Counter(item.answer for item in items)
    return "yes" if counts["yes"] < counts["no"] else "no"


def tally(items: list[Item]) -> str:
    """Accounts for every item, as in `140 items: 9 no, 128 yes, 3 not examined`."""
    counts = Counter(item.outcome for item in items)
    order = dict.fromkeys([rarer_answer(items), "yes", "no", "unclear", NOT_EXAMINED])
    parts = ", ".join(f"{counts[name]:,} {name}" for name in order if counts[name])
    return counted(len(items), "item") + (parts and f": {parts}")


def progress(items: list[Item]) -> str:
    done = sum(item.answer is not None for item in items)
    return f"{done:,} of {counted(len(items), 'item')}"
