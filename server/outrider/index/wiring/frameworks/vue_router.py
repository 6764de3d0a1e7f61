"""Screens of Vue Router."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring.file_routes import projects
from outrider.index.wiring.frameworks.express import PATHS
from outrider.index.wiring.guards import layer
from outrider.index.wiring.model import Wire
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.screens import (
    Screen,
    linked,
    modules_with,
    place_of,
    records,
    screen_routes,
    value_of,
    views_of,
)
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "vue-router"):
        modules = modules_with(project, "beforeEach", r"\.beforeEach\(")
        calls = (call for module in modules for call in module.calls("beforeEach"))
        first = [guard for call in calls for guard in layer(call, call.arguments[:1]).guards]
        screens = linked(map(_screen, records(project, "component components")))
        yield from screen_routes(screens, project, PATHS, first)


def _screen(record: Term) -> Screen:
    named = (view for at in value_of(record, "components") for view in entry(at, "default"))
    views = views_of([*value_of(record, "component"), *named])
    paths = texts_of([*value_of(record, "path"), *value_of(record, "alias")])
    names = [name for name in texts_of(value_of(record, "name")) if HOLE not in name]
    checks, is_shown = value_of(record, "beforeEnter"), not value_of(record, "redirect")
    return Screen(record, place_of(record), paths, views, checks, names, is_shown=is_shown)


VUE_ROUTER = Framework("Vue Router", JAVASCRIPT, ("vue-router",), (RouteFinder(_routes),))
