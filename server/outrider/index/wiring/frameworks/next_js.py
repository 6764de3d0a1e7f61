"""Routes of Next.js: the app and pages routers, middleware, rewrites and redirects."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from outrider.index.wiring import patterns
from outrider.index.wiring.choosing import RouteTable
from outrider.index.wiring.file_routes import (
    BRACKETS,
    GROUP,
    SCRIPT,
    Project,
    by_exported_method,
    component,
    exported,
    folders_down_to,
    projects,
)
from outrider.index.wiring.found_routes import guards_at, route
from outrider.index.wiring.model import ANY, SCREEN_NOTE, End, Guard, Place, Wire
from outrider.index.wiring.patterns import HOLE, Pattern
from outrider.index.wiring.rows import JAVASCRIPT, Calls, Framework, RouteFinder, Unseen
from outrider.index.wiring.syntaxes import COLON, syntax
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries, entry, items, results, trace

_FOLDERS = syntax(
    BRACKETS, GROUP, (r"/@[^/]*", lambda _: ()), ("%5F", lambda _: [patterns.Piece("text", "_")])
)
_SOURCES = syntax(COLON, (r"\(\.[*+]\)", lambda _: [patterns.Piece("rest")]))
_METADATA = {"sitemap": "/sitemap.xml", "robots": "/robots.txt"}
_METADATA |= {"manifest": "/manifest.webmanifest"}
_METADATA |= {
    name: f"/{name}" for name in ("icon", "apple-icon", "opengraph-image", "twitter-image")
}
_LOADERS = "getServerSideProps", "getStaticProps"
_LOOKAHEAD = re.compile(r"\(\?!((?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*)\)")


def _routes(reading: Reading) -> Iterator[Wire]:
    for project in projects(reading, "next", "next.config"):
        endings = texts_of(project.option("pageExtensions"))
        is_known = endings and HOLE not in "".join(endings)
        suffix = rf"\.(?:{'|'.join(map(re.escape, endings))})" if is_known else SCRIPT
        own = [*_app_router(project, suffix), *_pages_router(project, suffix)]
        middleware, base = list(_middleware(project)), _FOLDERS(project.text("basePath"))
        for wire in (*own, *_rewrites(project, own)):
            assert wire.address
            path = re.sub(r"\{.*?\}", "0", re.sub(r"\(.*?\)", "", wire.name.partition(" ")[2]))
            first = [guard for guard, matchers in middleware if _is_matched(path or "/", matchers)]
            yield _moved(wire, (*base, *wire.address.pattern), project, first)


def _moved(wire: Wire, pattern: Pattern, project: Project, guards: list[Guard]) -> Wire:
    """A route at another path, and behind more guards."""
    assert wire.address
    address = replace(wire.address, pattern=patterns.joined([pattern]), application=project.root)
    name = f"{address.method} {patterns.spelled(address.pattern)}"
    return replace(wire, name=name, address=address, guards=(*guards, *wire.guards))


def _app_router(project: Project, suffix: str) -> Iterator[Wire]:
    """Pages in slots and intercepting pages come after the page that their URL leads to."""
    names = "|".join(["route", "page", "layout", "template", *_METADATA])
    files = project.matching(project.folder("app/", "src/app/"), f"(.*)/({names}){suffix}")
    layouts = defaultdict[str, list[Guard]](list)
    ordered = sorted(files, key=lambda at: (at[0][2] in ("page", "route"), _is_overlay(at[0][1])))
    for found, module in ordered:
        folder, kind = found.groups()
        if "/_" in folder:
            continue
        path = _intercepted(folder)
        if kind == "route":
            for method, handler in by_exported_method(module):
                yield route(method, _FOLDERS(path), module.place, handler)
        elif kind == "page":
            around = [guard for above in folders_down_to(folder) for guard in layouts[above]]
            page = component(module)
            yield route("GET", _FOLDERS(path), module.place, page, around, note=SCREEN_NOTE)
        elif kind not in _METADATA:
            layouts[folder] += guards_at([component(module)])
        elif not folder or kind not in ("robots", "manifest"):
            yield route("GET", _FOLDERS(path + _METADATA[kind]), module.place, component(module))


def _is_overlay(folder: str) -> bool:
    return "/@" in folder or "/(." in folder


def _intercepted(folder: str) -> str:
    """The folder whose URL one such as `feed/@modal/(..)photo` answers to."""
    if not (found := re.fullmatch(r"(.*?)/((?:\(\.{1,3}\))+)(.*)", folder)):
        return folder
    above = [name for name in found[1].split("/")[1:] if name[0] not in "(@"]
    kept = 0 if "..." in found[2] else max(0, len(above) - found[2].count("(..)"))
    return "/".join(["", *above[:kept], found[3]])


def _pages_router(project: Project, suffix: str) -> Iterator[Wire]:
    folder = project.folder("pages/", "src/pages/")
    shell = list(guards_at(map(component, project.modules(folder, f"/_app{suffix}"))))
    skipped = r"(?!/_(?:app|document|error)\.|.*\.(?:d|test|spec)\.\w+$)"
    for found, module in project.matching(folder, f"{skipped}(.*?)(?:/index)?{suffix}"):
        pattern, handler = syntax(BRACKETS)(found[1]), component(module)
        if handler.is_module:
            continue
        if f"{found[1]}/".startswith("/api/"):
            yield route(ANY, pattern, module.place, handler)
        else:
            loaders = guards_at(one for name in _LOADERS for one in exported(module, name))
            yield route("GET", pattern, module.place, handler, [*loaders, *shell], note=SCREEN_NOTE)


def _middleware(project: Project) -> Iterator[tuple[Guard, list[str]]]:
    """The function that runs before all routes, with the patterns that limit it."""
    for found, module in project.matching("", rf"(?:/src)?/(middleware|proxy)(?:\.\w+)?{SCRIPT}"):
        given = [one for at in exported(module, "config") for one in entry(at, "matcher")]
        sources = (entry(item, "source") or [item] for one in given for item in items(one))
        matchers = texts_of(source for some in sources for source in some)
        for guard in guards_at(exported(module, found[1]) or exported(module, "default"), found[1]):
            yield guard, matchers


def _is_matched(path: str, matchers: list[str]) -> bool:
    """Whether middleware runs for a path. RE2 has no look-ahead, so that is tried by itself."""
    import re2

    options = re2.Options()
    options.log_errors = False
    for matcher in matchers:
        text = re.sub(r"/:\w+\*", "(?:/.*)?", re.sub(r"(?<!\?):\w+(?=\()", "", matcher))
        text = re.sub(r"/:\w+\?", "(?:/[^/]+)?", re.sub(r":\w+\+", ".+", text))
        text = re.sub(r"(?<!\?):\w+", "[^/]+", text).replace(HOLE, ".*")
        heads = (
            (_LOOKAHEAD.sub("", text[: at.start()]), at[1]) for at in _LOOKAHEAD.finditer(text)
        )
        refused = [f"{h}(?:{ahead})" + ")" * (h.count("(") - h.count(")")) for h, ahead in heads]
        try:
            is_taken = re2.compile(f"(?:{_LOOKAHEAD.sub('', text)})/?", options).fullmatch(path)
            if is_taken and not any(re2.compile(one, options).match(path) for one in refused):
                return True
        except re2.error:
            continue
    return not matchers


def _rewrites(project: Project, own: list[Wire]) -> Iterator[Wire]:
    """A rewrite is another path to the routes that it leads to, or else a route with a note."""
    table = RouteTable(own)
    for option, verb in (("redirects", "redirects"), ("rewrites", "is rewritten")):
        for place, source, target in _rules(project.option(option)):
            pattern, note = _SOURCES(source), f"{verb} to {target.replace(HOLE, '…')}"
            reached = list(_reached(source, target, own, table)) if option == "rewrites" else []
            for path, wire in reached:
                ends = *wire.having("handles"), End("declares", place.path, place.line, note=note)
                yield _moved(replace(wire, ends=ends), path, project, [])
            if not reached:
                wire = route(ANY, pattern, place, None, note=note)
                rest = re.fullmatch(r"/:\w+[*+]", target) and source.endswith(target)
                if wire.address and option == "rewrites" and rest:
                    address = replace(wire.address, forwards_to=project.text("basePath"))
                    wire = replace(wire, address=address)
                yield wire


def _rules(options: list[Term]) -> Iterator[tuple[Place, str, str]]:
    """The place, source and destination of each rule that some functions return."""
    returned = [value for option in options for one in trace(option) for value in results(one)]
    phases = [value for one in returned for _, value in entries(one)]
    for rule in (item for one in (*returned, *phases) for item in items(one)):
        for source in entry(rule, "source"):
            line = source.line or next((one.line for one in trace(source) if one.line), 1)
            for path in texts_of([source]):
                if path.startswith("/") and HOLE not in path:
                    target = next(iter(texts_of(entry(rule, "destination"))), HOLE)
                    yield Place(source.file.path, line), path, target


def _reached(
    source: str, target: str, own: list[Wire], table: RouteTable
) -> Iterator[tuple[Pattern, Wire]]:
    """The routes that a rewrite leads to, each with the path that does so.

    One that passes on to the whole application would list every route twice. It gives none,
    and is followed when a URL is looked up.
    """
    before, after = (re.fullmatch(r"(.*)/:\w+[*+]", text) for text in (source, target))
    if not target.startswith("/") or HOLE in target:
        return
    if not (before and after):
        found = table.reached(target, "")[0]
        yield from ((_SOURCES(source), wire) for wire in found)
    elif after[1]:
        for wire in own:
            assert wire.address
            first, *rest = wire.address.pattern
            if first.text.startswith(f"{after[1]}/"):
                kept = first._replace(text=first.text.removeprefix(after[1]))
                yield (*_SOURCES(before[1]), kept, *rest), wire


NEXT = Framework(
    "Next.js",
    JAVASCRIPT,
    ("next",),
    (RouteFinder(_routes),),
    unseen=(Unseen(Calls("rewrite", of="NextResponse"), "route", "rewritten"),),
    signs=(),
    sign_files=rf"(?:^|/)(?:next\.config|app/(?:.*/)?(?:page|route)|pages/(?:_app|index|api/.*))"
    rf"{SCRIPT}$",
)
