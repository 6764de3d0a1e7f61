"""Screens of Vue Router."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring.file_routes import projects, value_of
from outrider.index.wiring.frameworks.express import PATHS
from outrider.index.wiring.guards import layer
from outrider.index.wiring.model import Wire
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.screens import (
    Screen,
    calls_of,
    linked,
    place_of,
    records,
    screen_routes,
    views_of,
)
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "vue-router"):
        calls = (call for call in calls_of(project, "beforeEach") if call.receiver)
        bases = [at for call in calls_of(project, "createWebHistory") for at in call.arguments]
        bases += (at for c in calls_of(project, "VueRouter", "Router") for at in keyword("base")(c))
        first = [guard for call in calls for guard in layer(call, call.arguments[:1]).guards]
        screens = linked(map(_screen, records(project, "component components")))
        held = {child for screen in screens for child in screen.children}
        for screen in set(screens) - held:  # a relative one is added to some parent at run time
            screen.paths = [p if p[:1] in ("/", "*", HOLE) else f"{HOLE}/{p}" for p in screen.paths]
        yield from screen_routes(screens, project, PATHS, first, bases)


def _screen(record: Term) -> Screen:
    named = (view for at in value_of(record, "components") for view in entry(at, "default"))
    views = views_of([*value_of(record, "component"), *named])
    paths = texts_of([*value_of(record, "path"), *value_of(record, "alias")])
    names = [name for name in texts_of(value_of(record, "name")) if HOLE not in name]
    checks = value_of(record, "beforeEnter")
    is_shown = bool(views and not value_of(record, "redirect"))
    return Screen(record, place_of(record), paths, views, checks, names, is_shown=is_shown)


VUE_ROUTER = Framework("Vue Router", JAVASCRIPT, ("vue-router",), (RouteFinder(_routes),))
