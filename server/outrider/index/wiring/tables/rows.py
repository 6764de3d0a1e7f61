"""The vocabulary in which an ORM is described. `docs/extending.md` shows how to use it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from outrider.index.wiring.model import Role
from outrider.index.wiring.picks import Pick, enclosing_class, itself, nothing, receiver
from outrider.index.wiring.rows import Sites
from outrider.index.wiring.terms import Term


class Typed(Sites):
    """Fields whose declared type has one of these names."""


class Referred(Sites):
    """Methods of these names that are passed on and not called, as in `map(items::save)`."""


class Linked(Sites):
    """Reads, with no call, of the relations that go through a join table."""


class Made(Sites):
    """Calls that make an object of a model, which their function hands on to be added or saved."""


@dataclass(frozen=True, eq=False)
class Model:
    """A site that maps a class, or the result of a call, to a table. The first such row wins."""

    at: Sites
    table: Callable[[Term], str]
    """Given the site. Empty if it has no table, as an abstract class has none."""
    _: KW_ONLY
    holder: Pick = itself
    """The class or call that stands for the table."""
    by_holder: bool = False
    """Whether `table` is given the holder instead."""
    aliases: Pick = nothing
    """The model's names, if not that of its class or variable."""


@dataclass(frozen=True, eq=False)
class Relation:
    """A site that gives a model a member which leads to the rows of another."""

    at: Sites
    name: Pick
    target: Pick
    """A model, a type that holds one, or a model's name."""
    _: KW_ONLY
    owner: Pick = enclosing_class
    cascades: Callable[[Term], str] = lambda _site: ""
    """The names of the owner's writes that also write the target."""
    join: Callable[[Term, Term], list[Term]] = lambda _site, _owner: []
    """Given the site and the owner: the table between the two, by its name or its model."""


@dataclass(frozen=True, eq=False)
class Opens:
    """Calls that give a query on the model that they are passed, as `select(User)` does."""

    names: str
    model: Pick
    _: KW_ONLY
    by_name: bool = False
    """A string is the name of a table, and not of a model."""
    when: Callable[[Term], object] = bool


@dataclass(frozen=True, eq=False)
class Access:
    """Calls that read or write the table which their subject leads to."""

    role: Role
    at: str | Sites
    """Names of calls, with spaces between them, in which `*` is any letters. Or other sites."""
    subject: Pick = receiver
    _: KW_ONLY
    on: Literal["query", "row", "any"] = "query"
    """What the subject must be. A model's class, a repository and a relation count as queries."""
    confirmed: bool = True
    """If not, it is left out of a function that is known to write the table."""
    when: Callable[[Term], object] = bool
    note: str = ""
    of_join: bool = False
    """The table is the `join` of the relation that the subject came by."""


MAKING = Access("writes", Made(), itself, on="row", confirmed=False, note="makes a row")
"""For an ORM whose new objects are also saved through a relation or a wrapper."""


@dataclass(frozen=True, eq=False)
class Orm:
    """How one library names tables, and how its queries lead to them."""

    rows: tuple[Model | Relation | Opens | Access, ...]
    _: KW_ONLY
    stores: str = ""
    """The generic types that query their argument, as `Repository<User>` does."""
    managers: str = ""
    """The members of a model or query that query the same table, as `objects` does."""
    scopes: str = ""
    """The project's methods that give the query which they are called on, whatever they declare."""
    fetches: str = ""
    """The calls on a query that give rows. Any other gives a query, unless it is in `scalars`."""
    scalars: str = ""
    """The calls on a query that give neither, as `count` does."""
    loose: Callable[[Term], list[Term]] = nothing
    """For an expression that leads nowhere by itself, the models or model names that it means."""
