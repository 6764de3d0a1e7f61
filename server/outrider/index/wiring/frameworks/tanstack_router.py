"""Screens of TanStack Router, declared by files or in code."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring.file_routes import GROUP, Project, projects
from outrider.index.wiring.model import Wire
from outrider.index.wiring.patterns import CLOSE, OPEN, SLASH, Piece
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.screens import Screen, calls_of, screen_routes, views_of
from outrider.index.wiring.syntaxes import syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import results, trace

_PATHS = syntax(
    GROUP,
    (r"/_[^/]*|_(?=/|$)|/$", lambda _: ()),
    (r"/\{-\$(\w+)\}", lambda found: [OPEN, SLASH, Piece("blank", found[1]), CLOSE]),
    (r"\{?\$(\w*)\}?", lambda found: [Piece("blank" if found[1] else "rest", found[1])]),
)


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "@tanstack/(?:react|solid|vue)-router"):
        made = calls_of(project, "createRootRoute", "createRootRouteWithContext")
        roots = [_screen(call, []) for call in made]
        bases = [
            at for call in calls_of(project, "createRouter") for at in keyword("basepath")(call)
        ]
        by_file, in_code = _by_file(project), _in_code(project, roots)
        held = {child for screen in by_file for child in screen.children}
        for root in roots[:1]:
            root.children += [screen for screen in by_file if screen not in held]
        yield from screen_routes([*roots, *by_file, *in_code], project, _PATHS, bases=bases)


def _by_file(project: Project) -> list[Screen]:
    """An id is a whole path. A lazy file adds the component to the route of the same id."""
    known: dict[str, Screen] = {}
    for call in calls_of(project, "createFileRoute", "createLazyFileRoute"):
        for name in texts_of(call.arguments[:1]):
            is_layout = name.rpartition("/")[2].startswith(("_", "("))
            screen = _screen(call, [] if is_layout else [name])
            first = known.setdefault(name, screen)
            first.views = screen.views or first.views
    for name, screen in known.items():
        above = [other for other in known if name.startswith(f"{other}/")]
        if above:
            parent = known[max(above, key=len)]
            parent.children.append(screen)
            parent.is_shown &= name != f"{max(above, key=len)}/"
    return list(known.values())


def _in_code(project: Project, roots: list[Screen]) -> list[Screen]:
    """A path is below that of the parent, though it starts with a slash."""
    screens = [
        _screen(call, [path.strip("/") for path in texts_of(keyword("path")(call))])
        for call in calls_of(project, "createRoute")
        if keyword("getParentRoute")(call)
    ]
    known = {screen.site.key: screen for screen in (*roots, *screens)}
    for screen in screens:
        getters = (one for at in keyword("getParentRoute")(screen.site) for one in trace(at))
        for parent in (one for getter in getters for at in results(getter) for one in trace(at)):
            if parent.key in known:
                known[parent.key].children.append(screen)
    return screens


def _screen(call: Term, paths: list[str]) -> Screen:
    """The options are given to the call, or to what it returns."""
    every = call.reading.module(call.file).calls_within()
    site = next((outer for outer in every if outer.callee.expr == call.expr), call)
    checks = [*keyword("beforeLoad")(site), *keyword("loader")(site)]
    return Screen(site, call.place, paths, views_of(keyword("component")(site)), checks)


TANSTACK_ROUTER = Framework(
    "TanStack Router",
    JAVASCRIPT,
    ("@tanstack/react-router", "@tanstack/solid-router", "@tanstack/vue-router"),
    (RouteFinder(_routes),),
)
