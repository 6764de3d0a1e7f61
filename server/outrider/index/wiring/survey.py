"""Works out all wires of one kind, by applying the rules of each framework that is in use."""

from __future__ import annotations

from itertools import islice

from outrider.index.queries.symbols import role
from outrider.index.resolve.resolver import Resolver
from outrider.index.wiring import catalogue, ends
from outrider.index.wiring.declarations import dotted
from outrider.index.wiring.model import Found, Gap, Place, Wire, WireKind, Wiring
from outrider.index.wiring.routes import routes
from outrider.index.wiring.rows import Framework, Route, RouteFinder
from outrider.index.wiring.senders import with_senders
from outrider.index.wiring.setting_uses import passed_on, unfollowed
from outrider.index.wiring.tables.joining import joined_tables
from outrider.index.wiring.terms import Reading


def survey(resolver: Resolver, kind: WireKind) -> Wiring:
    store = resolver.store
    used = {one: paths for one, paths in catalogue.in_use(store).items() if one.has_rules(kind)}
    ruled = [framework for framework in used if framework.rows]
    reading = Reading(resolver, tuple(dotted(name) for one in ruled for name in one.packages))
    reading.proxies = dict(pair for one in catalogue.every_framework() for pair in one.proxies)
    found = ((one.name, end) for one in ruled for end in ends.found_by(reading, one, kind))
    wires: list[Wire] = []
    gaps: list[Gap] = []
    strays: list[Found] = []
    if kind == "route":
        used = {one: paths for one, paths in used.items() if _routes(one) or not one.rows}
        for framework in filter(_routes, ruled):
            own, lacking = routes(reading, framework)
            wires, gaps = wires + own, gaps + lacking
        if wires:  # with nothing to reach, senders are not looked for
            wires, strays = with_senders(reading, wires, (end for _, end in found))
        names = {wire.framework for wire in wires}
    else:
        every = list(found)
        wires = joined_tables(every) if kind == "table" else ends.joined(kind, every)
        if kind == "setting":
            wires, gaps = passed_on(wires), unfollowed(reading, wires)
        names = {name for name, _ in every}
    skipped = store.skipped()
    for framework, paths in used.items():
        if framework.rows:
            unparsed = (path for path in paths if path in skipped and not role(path)[0])
            gaps += [Gap("not parsed", Place(path, 1), framework.name) for path in unparsed]
        else:
            places = islice(catalogue.imports(reading, framework, paths), 1)
            gaps += [Gap("unknown framework", place, framework.name) for place in places]
    return Wiring(wires, sorted(names), gaps, strays)


def _routes(framework: Framework) -> bool:
    return any(isinstance(row, Route | RouteFinder) for row in framework.rows)
