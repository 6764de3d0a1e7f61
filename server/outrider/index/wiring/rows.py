"""The vocabulary in which a framework is described. `docs/extending.md` shows how to use it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from outrider.index.wiring.model import Found, Gap, Guard, Reason, Role, Wire, WireKind
from outrider.index.wiring.picks import Pick, itself, nothing, receiver
from outrider.index.wiring.syntaxes import BRACES, Syntax, syntax
from outrider.index.wiring.terms import Reading, Term

PYTHON, GO, RUST, RUBY, PHP, CSHARP = "python", "go", "rust", "ruby", "php", "csharp"
JVM = "java kotlin"
JAVASCRIPT = "typescript javascript"


@dataclass(frozen=True, eq=False)
class Sites:
    """Where a row applies."""

    names: str = ""
    """With spaces between them. `*` stands for any letters."""
    _: KW_ONLY
    files: str = ""
    """A regular expression, which a file's path must hold."""
    beside: str = ""
    """Words with spaces between them. A file that has none of them is not read."""
    holding: str = ""
    """A regular expression, which a file's text must hold. It spares parsing the others."""
    when: Callable[[Term], object] = bool


@dataclass(frozen=True, eq=False, kw_only=True)
class _Imported(Sites):
    of: str = ""
    """One of these names must be part of the origin, as `Flask` is of `flask.Flask().get`."""
    any_origin: bool = False
    """Whether the name is enough, though nothing shows it to come from the framework."""


class Calls(_Imported):
    """Calls, decorators and elements of these names, which come from the framework's packages."""


class Subclasses(_Imported):
    """Classes that derive, however indirectly, from the framework's classes of these names."""


class Declarations(Sites):
    """Functions, classes and variables of these names."""


class Strings(Sites):
    """Strings that hold one of these words."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Files(Sites):
    """The parsed files whose paths match `files`."""

    among: Callable[[Reading], Iterable[str]] = lambda reading: reading.store.paths


@dataclass(frozen=True)
class Endpoint:
    """One of the routes that a resource or a class of views stands for."""

    handler: Term | None
    methods: str = ""
    """With spaces between them. If empty, those of the row."""
    path: str = ""
    """What follows the row's own path."""
    name: str = ""
    guards: tuple[Term, ...] = ()
    holder: Term | None = None
    """The class that is routed to, which may inherit the handler."""


def by_library(methods: str = "", path: str = "") -> Callable[..., list[Endpoint]]:
    """The `endpoints` of a route that the library answers itself, as with files or a redirect."""
    return lambda _site, _above: [Endpoint(None, methods, path)]


@dataclass(frozen=True, eq=False)
class Route:
    """A site that makes a route, a router or a mount. Together these form trees.

    With a `handler` or `endpoints` it is a route, and with routers in `holds` a mount: calls on
    the result of those go to the receiver. With neither it is a router, which others can be `on`.
    """

    at: Sites
    _: KW_ONLY
    on: Pick = receiver
    """The routers, classes, blocks or files that it is added to."""
    path: Pick = nothing
    methods: Pick = nothing
    """Strings or names with HTTP methods in them, such as `GetMapping`. Routes below inherit it."""
    handler: Pick = nothing
    endpoints: Callable[[Term, tuple[Term, ...]], Iterable[Endpoint]] | None = None
    """Given the site, and the sites above it from the outermost on."""
    holds: Pick = nothing
    """The routers, routes, lists of them, classes, blocks or files that it puts below itself."""
    guards: Pick = nothing
    name: Pick = nothing
    """The route's name, or for a router or a mount, what comes before the names below it."""
    syntax: Syntax | None = None
    prefix: Callable[[Term, tuple[Term, ...]], list[Term]] | None = None
    """Takes the place of `path` for what is below it. It is given the sites above as well."""
    is_router: bool = False
    """It is a router of its own, though it `holds` something."""
    unmounted: Literal["served", "partial", "ignored"] = "served"
    """What it is when nothing is above it. A partial one is listed with an unknown prefix."""

    @property
    def gives_receiver(self) -> bool:
        """Whether the next call of a chain goes to the same router, and not below this one."""
        adds = self.handler is not nothing or self.holds is not nothing or self.endpoints
        return bool(adds and self.on is receiver and not self.is_router)


@dataclass(frozen=True, eq=False)
class Middleware:
    """A site that guards the routes below a router, or those that a class or function handles."""

    at: Sites
    guards: Pick
    _: KW_ONLY
    on: Pick = receiver
    covers: Literal["all", "later", "later routes", "earlier"] = "all"
    """Which routes of that router, by where they or their groups are added to it.

    With `later routes`, a route counts by its own place, though its group was made earlier.
    """
    path: Pick = nothing
    """It covers only the routes below this path."""
    needs_star: bool = False
    """A path covers what is below it only if it ends in `*`."""
    only: Pick = nothing
    """The names of the handlers that it covers, if not all."""
    skips: Pick = nothing
    """The names of the handlers that it does not cover."""
    removes: bool = False
    """It takes away the guards of these names that were attached before it."""


@dataclass(frozen=True, eq=False)
class Wired:
    """A site that is one end of a wire: any end but the declaration or handler of a route."""

    at: Sites
    kind: WireKind
    role: Role
    name: Pick
    """The wire's name or an alias of it. For a route, a URL or the route's name."""
    _: KW_ONLY
    aliases: Pick = nothing
    bases: Pick = nothing
    """See `Found.bases`."""
    place: Pick = itself
    """Where the end is. For the role `handles`, the handler, which is followed to its function."""
    method: Pick = nothing
    note: Pick = nothing
    confirmed: bool = True
    only_joins: bool = False
    """It makes no wire by itself, and counts only if another end has the name."""


@dataclass(frozen=True, eq=False)
class Finder:
    """Code that finds ends where no other row can, as in templates or migrations."""

    kind: WireKind
    find: Callable[[Reading], Iterable[Found]]


@dataclass(frozen=True, eq=False)
class RouteFinder:
    """Code that finds routes where no router is called, and makes them with `found_routes`."""

    find: Callable[[Reading], Iterable[Wire | Gap]]


@dataclass(frozen=True, eq=False)
class Unseen:
    """A site whose effect no row follows. Answers about wires of its kind point to it."""

    at: Sites
    kind: WireKind
    reason: Reason


Row = Route | Middleware | Wired | Finder | RouteFinder


@dataclass(frozen=True, eq=False)
class Framework:
    """What is known of one library. A module of `frameworks/` holds one or a few."""

    name: str
    languages: str
    """With spaces between them. If empty, any."""
    packages: tuple[str, ...]
    """As they are imported. The framework is looked at only if a source file names one."""
    rows: tuple[Row, ...]
    _: KW_ONLY
    signs: tuple[str, ...] | None = None
    """Words that show its use, in place of the packages. With none, it is always looked at."""
    sign_files: str = ""
    """A regular expression for paths that show its use as well."""
    sign_text: str = ""
    """A regular expression, which the text of such a file must hold to count."""
    syntax: Syntax = syntax(BRACES)  # noqa: RUF009 (a function)
    chooses: Literal["first", "most specific"] = "most specific"
    """Of the routes that match a request."""
    ignores_case: bool = False
    """Whether a URL matches in any case."""
    adds_slashes: bool = True
    """Whether a slash is put between a prefix and a path that has none."""
    handler_method: str = ""
    """The method that runs when an object is given as a handler."""
    proxies: tuple[tuple[str, Callable[[Reading], list[Term]]], ...] = ()
    """Its objects whose members the project declares: a dotted name, and what finds the holders."""
    guards: Callable[[Term, Term | None], list[Term]] = lambda _handler, _holder: []
    """More guards, from a route's handler and its class: their other decorators, for one."""
    default_guards: Callable[[Term, Term, Term | None], Iterable[Guard]] | None = None
    """The guards that settings give a route, from its site, its handler and the handler's class."""
    url_rules: Callable[[Reading, list[Wire]], tuple[list[Wire], list[Gap]]] | None = None
    """Adds the guards that go by a route's URL, and says which it could not work out."""
    unseen: tuple[Unseen, ...] = ()

    hides: WireKind = "route"
    """For one with no rows, the kind of wire that may be missing where it is imported."""

    def has_rules(self, kind: WireKind) -> bool:
        """Whether it bears on a kind of wire."""
        kinds = {row.kind if isinstance(row, Wired | Finder) else "route" for row in self.rows}
        return kind in (kinds or {self.hides})
