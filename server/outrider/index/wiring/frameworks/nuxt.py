"""Routes of Nuxt: its server's handlers and its pages, with their middleware and layouts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import normpath

from outrider.index.wiring.file_routes import (
    BRACKETS,
    GROUP,
    SCRIPT,
    Project,
    component,
    folders_down_to,
    projects,
)
from outrider.index.wiring.found_routes import guards_at, route
from outrider.index.wiring.guards import layer
from outrider.index.wiring.model import ANY, METHODS, SCREEN_NOTE, Guard, Place, Wire
from outrider.index.wiring.patterns import HOLE, SLASH, Piece
from outrider.index.wiring.picks import keyword
from outrider.index.wiring.rows import JAVASCRIPT, Framework, RouteFinder
from outrider.index.wiring.syntaxes import COLON, GLOB, syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries, entry, items, trace

_HANDLER = r"(?!.*\.(?:d|test|spec)\.\w+$)(?:/routes|(?=/api/))(?P<path>.*?)(?:/index)?"
_HANDLER += rf"(?:\.(?P<method>{'|'.join(METHODS).lower()}))?(?:\.(?:dev|prod|prerender))?{SCRIPT}"
_PAGE = r"(?!.*/-|.*\.(?:d|test|spec)\.\w+$)(.*?)(?:\.(?:client|server))?\.(?:vue|[jt]sx)"
_FILES = syntax(BRACKETS, GROUP)
_NUXT_2_PAGES = syntax(
    (r"/_(\w*)", lambda found: [SLASH, Piece("blank" if found[1] else "rest", found[1])])
)


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "nuxt", "nuxt.config"):
        source = project.text("srcDir")
        sources = [f"{normpath(source)}/".removeprefix("./")] if source else ["app/", ""]
        server = project.folder(*(f"{at}server/" for at in (*sources, "")))
        pages = project.folder(*(f"{at}pages/" for at in sources))
        first = project.modules(f"{server}middleware/", f".*{SCRIPT}")
        guards = [guard for module in first for guard in _named_for_file(module)]
        yield from _handlers(project, server, guards)
        yield from _pages(project, pages.removesuffix("pages/"), guards)
        yield from _forwarded(project)


def _forwarded(project: Project) -> Iterator[Wire]:
    """The paths that `routeRules` redirect or proxy."""
    for path, rule in (pair for rules in project.option("routeRules") for pair in entries(rules)):
        for key, verb in (("redirect", "redirects"), ("proxy", "is passed on")):
            for given in entry(rule, key):
                target = (entry(given, "to") or [given])[0]
                note = f"{verb} to {texts(target)[0].replace(HOLE, '…')}"
                place = Place(path.file.path, target.line or path.line or 1)
                pattern = syntax(COLON, GLOB)(texts(path)[0])
                yield route(ANY, pattern, place, None, application=project.root, note=note)


def _handlers(project: Project, server: str, guards: list[Guard]) -> Iterator[Wire]:
    for found, module in project.matching(server, _HANDLER):
        method, pattern = (found["method"] or ANY).upper(), _FILES(found["path"])
        handler = component(module)
        given = _arguments(handler)
        hooks = [hook for one in given for hook in entry(one, "onRequest")]
        handler = next((own for one in given for own in entry(one, "handler")), handler)
        every = [*guards, *layer(module, hooks).guards]
        yield route(method, pattern, module.place, handler, every, application=project.root)


def _pages(project: Project, source: str, guards: list[Guard]) -> Iterator[Wire]:
    """A page such as `users.vue` is also around the pages of the folder `users`."""
    pages = {found[1]: module for found, module in project.matching(f"{source}pages/", _PAGE)}
    middleware = project.matching(f"{source}middleware/", f"/(.*){SCRIPT}")
    named = {_kebab(found[1]): module for found, module in middleware}
    layouts = {
        _kebab(at[1]): one for at, one in project.matching(f"{source}layouts/", r"/(.*)\.vue")
    }
    always = [g for name, at in named.items() if ".global" in name for g in _named_for_file(at)]
    every = "".join(pages)
    read = _NUXT_2_PAGES if "/_" in every and "[" not in every else _FILES
    for path, module in pages.items():
        if f"{path}/index" in pages:
            continue
        nest = [pages[above] for above in folders_down_to(path) if above in pages]
        own = [*guards, *always]
        for item in (
            item for page in nest for at in _meta(page, "middleware") for item in items(at)
        ):
            file = named.get(_kebab(texts(item)[0]))
            own += _named_for_file(file) if file else layer(module, [item]).guards
        chosen = texts_of(one for page in nest for one in _meta(page, "layout")) or ["default"]
        around = [*filter(None, [layouts.get(_kebab(chosen[-1]))]), *nest[:-1]]
        own += guards_at(map(component, around))
        plain = re.sub(r"/index(?=/|$)", "", path)
        name = "-".join(re.findall(r"\w[\w-]*", re.sub(GROUP[0], "", plain))) or "index"
        moved, others = (
            [syntax(COLON)(at) for at in texts_of(_meta(module, key)) if at.startswith("/")]
            for key in ("path", "alias")
        )
        names = [at for at in texts_of(_meta(module, "name")) if HOLE not in at] or [name]
        for pattern in (*(moved or [read(plain)]), *others):
            yield route(
                "GET", pattern, module.place, component(module), own,
                application=project.root, note=SCREEN_NOTE, aliases=names,
            )  # fmt: skip


def _meta(page: Term, key: str) -> list[Term]:
    return [value for call in page.calls("definePageMeta") for value in keyword(key)(call)]


def _arguments(handler: Term) -> list[Term]:
    return [given for one in trace(handler, lambda at: bool(at.call)) for given in one.arguments]


def _named_for_file(module: Term) -> Iterator[Guard]:
    return guards_at([component(module)], module.file.path.rpartition("/")[2].rpartition(".")[0])


def _kebab(name: str) -> str:
    return re.sub(r"\B(?=[A-Z])|/", "-", name).lower()


NUXT = Framework(
    "Nuxt",
    JAVASCRIPT,
    ("nuxt",),
    (RouteFinder(_routes),),
    signs=(),
    sign_files=rf"(?:^|/)nuxt\.config{SCRIPT}$",
)
