"""What can be asked of the index. Commands and tools build an intent; free text is read as one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from outrider.base.requests import Cursor
from outrider.index.model import Symbol

if TYPE_CHECKING:
    from outrider.answers.folders import Folder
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
DiffPlace = Literal["early", "late"] | None
"""Where the changed lines stand in the report on a branch, if they are wanted."""


class _Asked(Struct, frozen=True, kw_only=True):
    in_full: bool = False
    """Whether long lists are wanted whole."""
    unread: tuple[Omission, ...] = ()
    """The paths that the question names and that are not read, such as ignored ones."""
    unknown: tuple[tuple[WireKind | None, str], ...] = ()
    """What it names that was not found, each with its kind of wire, or None for a symbol."""
    folder: Folder | None = None
    """The folder that the question names, whose matches and uses come first."""
    then: Intent | None = None
    """What else the question may have meant. Its answer follows."""


class Explore(_Asked, frozen=True):
    """Some aspects of a symbol. With none, its whole report."""

    target: Target
    aspects: tuple[Aspect, ...] = ()


class ExploreEach(_Asked, frozen=True):
    """Some aspects of each symbol that was named, or that a shared name may mean."""

    symbols: tuple[Symbol, ...]
    aspects: tuple[Aspect, ...]


class Uses(_Asked, frozen=True):
    """The uses of a symbol, or if nothing declares the name, the lines that hold it."""

    name: str


class Undeclared(_Asked, frozen=True):
    """Where a name is written that nothing declares, such as a setting."""

    name: str


class CallPath(_Asked, frozen=True):
    start: str
    end: str
    question: str = ""
    """The words that asked for it. With them, the code along the path is wanted too."""
    seconds: float = 15
    """How long to search for."""


class Search(_Asked, frozen=True):
    words: str
    limit: int


class About(_Asked, frozen=True):
    """Words that name no one thing: a topic, a printed message or a stack trace."""

    words: str


class Overview(_Asked, frozen=True):
    """What the project is, and what it is made of."""


class History(_Asked, frozen=True):
    """The latest commits to a symbol, or to `path:first-last`."""

    target: str


class Introduction(_Asked, frozen=True):
    """The commits that first put some exact text in the files that hold it."""

    text: str


class Follow(_Asked, frozen=True):
    """The whole picture of some wires."""

    wires: tuple[Wire, ...]
    role: Role | None = None
    """The ends that are wanted most."""
    words: tuple[str, ...] = ()
    """The rest of the question. A table or a job that it names is shown first."""
    is_guess: bool = False
    """Whether the wires only share words with the question."""
    lacks_prefix: bool = False
    """Whether the routes only end in the URL that was given."""


class Press(_Asked, frozen=True):
    """What happens behind the buttons, links and forms with some label. With none, a guess."""

    controls: tuple[Control, ...]
    words: tuple[str, ...] = ()
    """The rest of the question, which may say where on the screen."""
    unfound: str = ""
    """A label that was asked for, and that no control was found to have."""


class Inventory(_Asked, frozen=True):
    """The wires of a kind with one line for each, or the lines that register them."""

    kind: WireKind
    which: Literal["all", "scheduled", "registrations"] = "all"
    words: tuple[str, ...] = ()
    """Wires that have these in their names come first."""


class Wiring(_Asked, frozen=True):
    """What a tool asks of wires: a URL, a name, a label or a kind, or with nothing, the entries."""

    target: str


class Impact(_Asked, frozen=True):
    """What the changes since a base affect. It waits for git, so `plan` cannot take it."""

    base: str = ""
    """With none, the trunk that this branch left."""
    section: str | None = None
    """The kind of the one section that is wanted, if not all are."""
    within: tuple[str, ...] = ()
    """The files and folders to keep to."""
    diff: DiffPlace = None


class Unclear(_Asked, frozen=True):
    """A question about "it", with nothing attached."""


Intent = (
    Explore | ExploreEach | Uses | Undeclared | CallPath | Search | About | Overview
    | History | Introduction | Follow | Press | Inventory | Wiring | Unclear
)  # fmt: skip
