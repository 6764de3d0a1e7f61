"""What can be asked of the index. Commands and tools build an intent; free text is read as one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from outrider.base.requests import Cursor
from outrider.index.model import Symbol

Target = str | Cursor | Symbol
"""A symbol or a file: as `target.find` takes its name, under a cursor, or already found."""
Aspect = Literal[
    "definition",
    "uses",
    "impact",
    "tests",
    "callees",
    "implementations",
    "neighbourhood",
    "history",
    "source",
    "outline",
]


@dataclass(frozen=True)
class Explore:
    """Some aspects of a symbol. With none, its whole report."""

    target: Target
    aspects: tuple[Aspect, ...] = ()
    in_full: bool = False
    """Whether long lists are wanted whole."""


@dataclass(frozen=True)
class Namesakes:
    """Some aspects of each symbol that one name may mean."""

    symbols: tuple[Symbol, ...]
    aspects: tuple[Aspect, ...]


@dataclass(frozen=True)
class Undeclared:
    """Where a name is written that nothing declares, such as a setting."""

    name: str
    in_full: bool = False


@dataclass(frozen=True)
class CallPath:
    start: str
    end: str
    question: str = ""
    """The words that asked for it. With them, the code along the path is wanted too."""


@dataclass(frozen=True)
class Search:
    words: str
    limit: int


@dataclass(frozen=True)
class About:
    """Words that name no one thing: a topic, a printed message or a stack trace."""

    words: str


@dataclass(frozen=True)
class Overview:
    pass


@dataclass(frozen=True)
class History:
    """The latest commits to a symbol, or to `path:first-last`."""

    target: str


@dataclass(frozen=True)
class Introduction:
    """The commits that first put some exact text in the files that hold it."""

    text: str


@dataclass(frozen=True)
class Unclear:
    """A question about "it", with nothing attached."""


Intent = (
    Explore | Namesakes | Undeclared | CallPath | Search | About | Overview | History
    | Introduction | Unclear
)  # fmt: skip
