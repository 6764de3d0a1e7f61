"""What can be asked of the index. Commands and tools build an intent; free text is read as one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from outrider.base.requests import Cursor
from outrider.index.model import Symbol

if TYPE_CHECKING:
    from outrider.index.wiring.labels import Control
    from outrider.index.wiring.model import Role, Wire, WireKind
    from outrider.workspace.omissions import Omission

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
    "wires",
]


@dataclass(frozen=True, kw_only=True)
class _Asked:
    in_full: bool = False
    """Whether long lists are wanted whole."""
    unread: tuple[Omission, ...] = ()
    """The paths that the question names and that are not read, such as ignored ones."""


@dataclass(frozen=True)
class Explore(_Asked):
    """Some aspects of a symbol. With none, its whole report."""

    target: Target
    aspects: tuple[Aspect, ...] = ()


@dataclass(frozen=True)
class ExploreEach(_Asked):
    """Some aspects of each symbol that was named, or that a shared name may mean."""

    symbols: tuple[Symbol, ...]
    aspects: tuple[Aspect, ...]


@dataclass(frozen=True)
class Uses(_Asked):
    """The uses of a symbol, or if nothing declares the name, the lines that hold it."""

    name: str


@dataclass(frozen=True)
class Undeclared(_Asked):
    """Where a name is written that nothing declares, such as a setting."""

    name: str


@dataclass(frozen=True)
class CallPath(_Asked):
    start: str
    end: str
    question: str = ""
    """The words that asked for it. With them, the code along the path is wanted too."""
    seconds: float = 15
    """How long to search for."""


@dataclass(frozen=True)
class Search(_Asked):
    words: str
    limit: int


@dataclass(frozen=True)
class About(_Asked):
    """Words that name no one thing: a topic, a printed message or a stack trace."""

    words: str


@dataclass(frozen=True)
class Overview(_Asked):
    """What the project is, and what it is made of."""


@dataclass(frozen=True)
class History(_Asked):
    """The latest commits to a symbol, or to `path:first-last`."""

    target: str


@dataclass(frozen=True)
class Introduction(_Asked):
    """The commits that first put some exact text in the files that hold it."""

    text: str


@dataclass(frozen=True)
class Follow(_Asked):
    """The whole picture of some wires."""

    wires: tuple[Wire, ...]
    role: Role | None = None
    """The ends that are wanted most."""
    words: tuple[str, ...] = ()
    """The rest of the question. A table or a job that it names is shown first."""
    then: Intent | None = None
    """What else the question may have meant."""


@dataclass(frozen=True)
class Press(_Asked):
    """What happens behind the buttons, links and forms that have some label."""

    controls: tuple[Control, ...]
    words: tuple[str, ...] = ()
    """The rest of the question, which may say where on the screen."""
    then: Intent | None = None


@dataclass(frozen=True)
class Inventory(_Asked):
    """The wires of a kind with one line for each, or the lines that register them."""

    kind: WireKind
    which: Literal["all", "scheduled", "registrations"] = "all"
    words: tuple[str, ...] = ()
    """Wires that have these in their names come first."""
    then: Intent | None = None


@dataclass(frozen=True)
class Wiring(_Asked):
    """What a tool asks of wires: a URL, a name, a label or a kind, or with nothing, the entries."""

    target: str


@dataclass(frozen=True)
class Impact(_Asked):
    """What the changes since a base affect. It waits for git, so `plan` cannot take it."""

    base: str = ""
    """With none, the trunk that this branch left."""
    section: str | None = None
    """The kind of the one section that is wanted, if not all are."""


@dataclass(frozen=True)
class Unclear(_Asked):
    """A question about "it", with nothing attached."""


Intent = (
    Explore | ExploreEach | Uses | Undeclared | CallPath | Search | About | Overview
    | History | Introduction | Follow | Press | Inventory | Wiring | Unclear
)  # fmt: skip
