"""The tree of screens that a router in the browser is given, and the routes that it makes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from outrider.index import facts
from outrider.index.queries.symbols import role
from outrider.index.wiring.declarations import declarations, written
from outrider.index.wiring.file_routes import Project, component, exported, value_of
from outrider.index.wiring.found_routes import guards_at, route
from outrider.index.wiring.guards import layer
from outrider.index.wiring.handlers import handlers
from outrider.index.wiring.model import SCREEN, SCREEN_NOTE, Guard, Place, Wire
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.syntaxes import Syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, items, results, trace
from outrider.workspace.text import Unreadable

_MAX_DEPTH = 12
_CODE = re.compile(r"\.(?:[cm]?[jt]sx?|vue)$")


@dataclass(eq=False)
class Screen:
    """One entry of the tree. One with no path is a layout, and an index has the empty path."""

    site: Term
    place: Place
    paths: list[str]
    views: list[Term]
    """The component, after any that are wrapped around it."""
    checks: list[Term] = field(default_factory=list)
    """What runs before it is shown."""
    names: list[str] = field(default_factory=list)
    children: list[Screen] = field(default_factory=list)
    is_shown: bool = True
    """False if its own path leads elsewhere, or it may be no screen at all."""


def screen_routes(
    screens: list[Screen],
    project: Project,
    syntax: Syntax,
    first: Iterable[Guard] = (),
    bases: Sequence[Term] = (),
) -> Iterator[Wire]:
    """The routes below those screens that are no other's children.

    `first` guard them all. Of `bases`, the paths that routers start at, one in the same file
    counts, or else the only one.
    """

    def below(screen: Screen, base: str, above: list[Guard], depth: int) -> Iterator[Wire]:
        guards = [*above, *layer(screen.site, screen.checks).guards]
        around = [*guards, *guards_at(screen.views)]
        is_shown = screen.is_shown and (screen.views or not screen.children)
        has_index = any("" in child.paths for child in screen.children)
        for path in screen.paths or [""]:
            is_whole = path.startswith("/") or (path.startswith(HOLE) and not depth)
            whole = (
                path if is_whole else f"{base}/{path.lstrip(HOLE + '/') if '/' in path else path}"
            )
            if screen.paths and is_shown and not has_index:
                pattern = syntax(re.sub("//+", "/", start + whole))
                yield route(
                    SCREEN,
                    pattern,
                    screen.place,
                    screen.views[-1] if screen.views else None,
                    [*guards, *guards_at(screen.views[:-1])],
                    application=f"screens of {project.root}",
                    note=SCREEN_NOTE,
                    aliases=screen.names,
                )
            for child in screen.children if depth < _MAX_DEPTH else ():
                yield from below(child, whole.rstrip("/*"), around, depth + 1)

    held = {child for screen in screens for child in screen.children}
    for root in (screen for screen in screens if screen not in held):
        own = [base for base in bases if base.file is root.site.file] or bases
        known = [text for text in texts_of(own) if text.startswith("/") and HOLE not in text]
        start = known[0] if len(known) == 1 else ""
        yield from below(root, "", list(first), 0)


def modules_with(project: Project, word: str, *patterns: str) -> Iterator[Term]:
    """The project's source files that hold a word, and in whose text each pattern is found."""
    store, paths = project.reading.store, []
    for path in sorted(store.words.holding(word)):
        if project.owns(path) and _CODE.search(path) and not any(role(path)):
            with suppress(Unreadable):
                text = store.read(path).content
                paths += [path] * all(re.search(pattern, text) for pattern in patterns)
    return map(project.reading.module, store.files(paths))


def calls_of(project: Project, *names: str) -> list[Term]:
    """The calls of some names in the project's source files."""
    return [
        c for name in names for module in modules_with(project, name) for c in module.calls(name)
    ]


def records(project: Project, view_keys: str) -> Iterator[Term]:
    """The objects that are written with a `path` or `children`, and a view or `children`.

    They are found by their shape, since applications filter them and add them as they run.
    """
    keys = {*view_keys.split(), "children"}
    for module in modules_with(project, "path", r"\bpath\s*:", rf"\b(?:{'|'.join(keys)})\s*[:(]"):
        module.file.facts.extract_naming("path")
        for one in (*written(module), *exported(module, facts.DEFAULT_EXPORT)):
            if is_object(one) and one.file is module.file:
                own = {key for key in (*keys, "path", "index") if value_of(one, key)}
                if own & keys and len(own) > 1:
                    yield one


def is_object(term: Term) -> bool:
    decl = declared(term).decl
    return bool(decl and decl.kind == "object")


def declared(record: Term) -> Term:
    """The declaration that an object's literal makes."""
    return record.at(record.expr.value) if isinstance(record.expr, facts.Items) else record


def linked(screens: Iterable[Screen]) -> list[Screen]:
    """Screens that were made from objects, each with those that its `children` hold."""
    known = {declared(screen.site).key: screen for screen in screens}
    for screen in known.values():
        given = (item for at in value_of(screen.site, "children") for item in items(at))
        held = (declared(one).key for item in given for one in trace(item))
        screen.children += [known[key] for key in dict.fromkeys(held) if key in known]
    return sorted(known.values(), key=lambda screen: screen.place)


def place_of(record: Term) -> Place:
    """The line of an object's path."""
    own = declared(record)
    lines = (one.line for one in (*value_of(record, "path"), own) if one.file is record.file)
    return Place(record.file.path, next(filter(None, lines), 1))


def views_of(given: Iterable[Term], depth: int = 0) -> list[Term]:
    """The components that some terms are, or load when they are first shown."""
    found = []
    for term in given:
        loaded = [one for at in trace(term) for one in _loaded(at, depth)] if depth < 3 else []
        values = trace(term, lambda at: bool(at.call))
        is_made = any(one.call for one in values) and bool(declarations(term) or handlers(term))
        is_own = is_made or any(one.is_function or one.is_class or is_object(one) for one in values)
        found += loaded[:1] or [term] * is_own
    return found


def _loaded(term: Term, depth: int) -> Iterator[Term]:
    if term.is_module:
        yield next(iter(exported(term, "Component")), component(term))
    elif term.call and term.name == "then" and term.receiver:
        yield from views_of([term.receiver], depth + 1)
    for result in (one for value in results(term) for one in trace(value)):
        yield from views_of(entry(result, "Component"), depth + 1)
        if result.is_module or result.name == "then":
            yield from _loaded(result, depth)
