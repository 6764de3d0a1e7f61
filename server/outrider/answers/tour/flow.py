"""The tour of one flow: what sends a request, its handler, the calls that matter, and the data."""

from __future__ import annotations

import re
from itertools import islice, pairwise
from posixpath import basename

from outrider.answers import survey, target, unseen, wire_names
from outrider.answers.answer import Code, names, plain
from outrider.answers.aspects import is_content, is_grammar
from outrider.answers.tour.actions import routes_for
from outrider.answers.tour.parts import (
    Part,
    Parts,
    certain,
    changes,
    is_constructor,
    name_beside,
    name_of,
    own,
    senders,
    size,
    traffic,
)
from outrider.answers.tour.tables import table
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.index.model import Symbol
from outrider.index.queries.call_graph import Edge, Route
from outrider.index.queries.layout import is_migration
from outrider.index.queries.onward import Effect, Onward
from outrider.index.queries.symbols import role, role_of
from outrider.index.search.fulltext import stem
from outrider.index.search.query import MAX_QUERY_CHARACTERS, words
from outrider.index.search.roles import is_code
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.index.wiring.model import ANY, METHODS, SCREEN, End, Wire

_CALLS, _TABLES, _WEIGHED, _ENOUGH, _CALLERS, _BUSY = 7, 2, 12, 4, 20, 3
_RIVALS = 3
_SHORT, _LONG = 4, 15
"""Lines that a function needs for a step, and that must lie behind one that writes nothing."""
_UNDOING = r"un(?!i|der)\w{3,}|(?:delet|destroy|remov|revok|cancel|disabl)\w*"
_FAILING = r"(?i)fail|invalid|missing|error|wrong|denied|forbid|unauth|not(?!e|if)|without|reject"
_MAKING = ("add", "create", "new")
_USUAL_PATHS = {
    "login": ("signin", "sign in", "session", "authenticate", "auth token"),
    "signin": ("login", "log in", "session", "authenticate", "auth token"),
    "signout": ("logout", "log out"),
    "logout": ("signout", "sign out"),
    "register": ("signup", "sign up", "registration"),
    "signup": ("sign up", "register", "registration"),
}
"""What routes are often called that do what a topic says."""
_SOMEONE = r"(?i) (?:as )?(?:an?|the) (?:new )?(?:user|account)$"
_SEARCHED = "Search found this for the topic."


def of_topic(parts: Parts, topic: str) -> list[Part]:
    """Starts at the wire or symbol that a topic names, and else at what search finds for it."""
    snapshot, topic = parts.snapshot, topic[:MAX_QUERY_CHARACTERS]
    if "".join(words(bare := re.sub(_SOMEONE, "", topic))) in _USUAL_PATHS:
        topic = bare
    exact = wire_names.called(snapshot, topic)
    # A page that is called "login" is only the way to the request that logs in.
    is_a_page = topic.isalpha() and not any(map(_takes_changes, exact))
    if not is_a_page and (found := _of_any_wire(parts, exact, topic)):
        return found
    is_a_name = " " not in topic and len(words(topic)) > 1
    if is_a_name and (symbols := target.declared(snapshot, topic)):
        return _through(parts, symbols[0], topic, "")
    if routes := routes_for(parts, topic):
        return _of_action(parts, routes, topic)
    found = _of_any_wire(parts, *_named_by(snapshot, topic))
    if len(found) < _ENOUGH and not any(at.kind == "table" for at in found):
        matched = survey.worth_reading(snapshot, topic)
        code = [at for at in matched if is_code(at.path) and not any(role_of(at))]
        code = [at for at in code if not is_migration(at.path)]
        code = [at for at in code if not _only_undoes(snapshot, at, topic)] or code
        if code and not found:
            found = _through(parts, code[0], topic, _SEARCHED)
        others = [at for at in code if all(at != part.symbol for part in found)]
        others = [at for at in others if size(at) >= _SHORT and not is_constructor(at)]
        found += [parts.code(at, _SEARCHED) for at in others[: max(_ENOUGH - len(found), 0)]]
    if not found:
        nothing = plain(unseen.nothing(snapshot, f"matches {one_line(topic)!r}"))
        raise OutriderError(f"{nothing} Try words that the code itself uses, or a URL.")
    return found


def _of_action(parts: Parts, routes: list[Wire], topic: str) -> list[Part]:
    """The flow of the first route, whose step names the others, and the table of its object."""
    chosen, handler = routes[0], parts.handler_of(routes[0])
    found = _of_route(parts, chosen, *_named_by(parts.snapshot, topic))
    if rivals := [at.name for at in routes if parts.handler_of(at) != handler]:
        step = next(at for at in found if at.kind == "route" and at.wires == [chosen])
        step.blocks.append(("The topic may also mean ", names(rivals, _RIVALS), "."))
    said = _stems(" ".join(words(topic)[1:])) | (_stems(topic) & _stems(chosen.name))
    said -= {word for at in found if at.kind == "table" for word in _stems(at.name)}
    meant = [at for at in parts.wires("table") if _is_about(at, said)]
    tables = [part for at in sorted(meant, key=traffic)[-1:] if (part := table(parts, at))]
    return sorted([*found, *tables], key=lambda at: at.kind == "test")


def _named_by(snapshot: Snapshot, topic: str) -> tuple[list[Wire], str]:
    """The wires that have a topic's words, and those words."""

    def holding(text: str) -> list[Wire]:
        said = words(text)
        return [at for kind in links.RUNNING for at in wire_names.holding(snapshot, said, kind)]

    said = [word for word in words(topic) if not is_grammar(word)]
    if said[1:] and said[0].lower() in _MAKING:  # the method often says so, and the path does not
        found = holding(text := " ".join(said[1:]))
        if any(at.name.startswith(("POST ", "ANY ")) and _shared(at, text) for at in found):
            return [at for at in found if not at.name.startswith(("PUT ", "PATCH "))], text
    found = holding(text := " ".join(said))
    if not any(_shared(wire, text) and _takes_changes(wire) for wire in found):
        for other in _USUAL_PATHS.get("".join(words(topic)).lower(), ()):
            ending = rf"(?i)/{other.replace(' ', '[-_/]?')}s?/?$"
            named = [at for at in holding(other) if re.search(ending, at.name)]
            if any(map(_takes_changes, named)):
                return [*named, *found], f"{other} {text}"
    # Some words are both a way of asking and a route's name, such as "import".
    verbs = [word for word in said[:1] if not is_content(word)]
    ends_so = [at for verb in verbs for at in holding(verb) if at.name.endswith(f"/{verb}")]
    return found or ends_so or holding(" ".join(filter(is_content, said))), text


def of_wire(parts: Parts, wire: Wire, calls: int = _CALLS, tables: int = _TABLES) -> list[Part]:
    """A sender, the handler, and some functions behind it with the tables that they write."""
    if not (symbol := parts.handler_of(wire)):
        return []
    function, entered = parts.main_function(symbol), _entered(parts, wire, symbol)
    is_a_change = wire.address and wire.address.method not in (ANY, "GET", SCREEN)
    member = function if function != symbol and is_a_change else None
    if member and not any(map(changes, parts.follow(member).effects)):
        return entered  # the class inherits what handles it, and its own members would mislead
    return [*entered, *_behind(parts, symbol, calls, tables)]


def tested(parts: Parts, wire: Wire) -> list[Part]:
    """A test that sends on a wire, if there is one."""
    tests = [end for end in wire.having("sends") if end.confirmed and role(end.path)[1]]

    def oddness(end: End) -> tuple[bool, bool, int]:
        """Least for a test that is no helper, expects success, and is named after the route."""
        name = end.symbol.name if end.symbol else ""
        named = _stems(wire.name) & _stems(f"{basename(end.path)} {name}")
        return "test" not in name.lower(), bool(re.search(_FAILING, name)), -len(named)

    return [parts.sender(wire, end) for end in sorted(tests, key=oddness)[:1]]


def richness(parts: Parts, wire: Wire) -> int:
    """How much of the project a wire's flow shows. With no handler, it is 0."""
    handler = parts.handler_of(wire)
    function = handler and parts.main_function(handler)
    return parts.richness(function) + 2 * bool(senders(wire)) if function else 0


def _entered(parts: Parts, wire: Wire, handler: Symbol) -> list[Part]:
    before = [
        parts.sender(wire, end)
        for end in senders(wire)[:1]
        if end.confirmed and not _is_a_link(wire, end)
    ]
    return [*before, parts.handler(wire, handler)]


def _is_a_link(wire: Wire, end: End) -> bool:
    """Whether a sender only leads to a page. One of many links or redirects explains nothing."""
    is_page = not wire.address or wire.address.method in (ANY, "GET", SCREEN)
    return end.note == "link" or (end.note == "named" and is_page)


def _through(parts: Parts, symbol: Symbol, topic: str, lead: str) -> list[Part]:
    """The way from a wire to a symbol, if there is one, and on from there."""
    ways = _ways_in(parts.snapshot, symbol)
    after = _behind(parts, symbol, _CALLS // 2 if ways else _CALLS, _TABLES)
    if not ways:
        return [parts.code(symbol, lead or (Code(name_of(symbol)), " is what you named.")), *after]
    wire, way = max(ways, key=lambda at: (_shared(at[0], topic), not _undoes(at[0], topic)))
    calls = [_called(parts, *pair) for pair in pairwise(way)]
    calls = calls if _takes_changes(wire) else calls[-2:]  # a screen nests many components
    return [*_entered(parts, wire, way[0]), *calls, *after, *tested(parts, wire)]


def _shared(wire: Wire, topic: str) -> float:
    """How many of a topic's words a wire's name has. One that only ends a word counts half."""
    named = _stems(re.sub(r"{.*?}", "", wire.name))
    return sum(
        1 if word in named else any(at.endswith(word) for at in named) / 2 for word in _stems(topic)
    )


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if not is_grammar(word)}


def _takes_changes(wire: Wire) -> bool:
    return not wire.address or wire.address.method not in ("GET", "HEAD", SCREEN)


def _distance(wire: Wire, topic: str) -> float:
    """How far a wire's name, or else its handler's, is from saying a topic and nothing more."""
    said, path = _stems(topic), re.sub(r"^[A-Z]+ |/(?:api|v\d+|auth|local)\b", "", wire.name)
    extra = _stems(re.sub(r"{.*?}", "", path)) - said - _stems(" ".join(_MAKING))
    by_name = len(extra) + path.count("{") / 2 + ("admin" in extra) - 3 * _shared(wire, topic)
    is_namesake = any(at.symbol and _stems(at.symbol.name) == said for at in own(wire, "handles"))
    return min(by_name, 1 - 3 * len(said) + by_name / 10) if is_namesake else by_name


def _undoes(wire: Wire, topic: str) -> bool:
    """Whether a wire takes something back, as `unfollow` and DELETE do, and the topic does not."""
    is_named, is_asked = (
        any(re.fullmatch(_UNDOING, word.lower()) for word in words(text))
        for text in (wire.name, topic)
    )
    return is_named and not is_asked


def _only_undoes(snapshot: Snapshot, symbol: Symbol, topic: str) -> bool:
    wires = [wire for wire, _ in links.handled_by(snapshot, symbol)]
    return bool(wires) and all(_undoes(wire, topic) for wire in wires)


def _ways_in(snapshot: Snapshot, symbol: Symbol) -> list[tuple[Wire, list[Symbol]]]:
    """Wires whose handlers lead to a function, nearest first, each with the functions between."""
    ways, found = [[symbol]], list[tuple[Wire, list[Symbol]]]()
    for way in islice(ways, _CALLERS):
        handled = links.handled_by(snapshot, way[0])
        found += [(wire, way) for wire, end in handled if end.confirmed]
        if not handled and way[0].kind in CALLABLE:
            callers = {use.within: None for use in snapshot.confirmed_callers(way[0])}
            seen = {known[0] for known in ways}
            ways += [[at, *way] for at in callers if at and at not in seen and not any(role_of(at))]
    return found


def _of_any_wire(parts: Parts, wires: list[Wire], topic: str) -> list[Part]:
    """The flow of the wire that best fits a topic, after its screen and before a test."""
    if wires and wires[0].kind not in links.RUNNING:
        return _of_data(parts, wires[0])
    wires = [wire for wire in wires if not _undoes(wire, topic)] or wires
    wires = sorted(wires, key=lambda wire: _distance(wire, topic))
    handled = list(filter(parts.handler_of, wires))
    if not any(at.kind == "route" for at in handled) and (found := _of_a_library(parts, wires)):
        return [*found, *(part for at in handled[:1] for part in of_wire(parts, at))]
    wires = handled

    def fitness(wire: Wire) -> float:
        return richness(parts, wire) / 4 + 3 * _takes_changes(wire) - _distance(wire, topic)

    if not (chosen := max(wires[:_WEIGHED], key=fitness, default=None)):
        return []
    return _of_route(parts, chosen, wires, topic)


def _of_route(parts: Parts, chosen: Wire, wires: list[Wire], topic: str) -> list[Part]:
    """A wire's flow, after the page among `wires` that is nearest a topic, and before a test."""
    wires = sorted(wires, key=lambda wire: _distance(wire, topic))
    pages = [at for at in wires if not _takes_changes(at) and "/api/" not in at.name]
    pages = list(filter(parts.handler_of, pages))
    before = [
        parts.handler(wire, symbol)
        for wire in pages[: _takes_changes(chosen)]
        if _shared(wire, topic) and _distance(wire, topic) <= _distance(chosen, topic) + 1
        if (symbol := parts.handler_of(wire)) and symbol != parts.handler_of(chosen)
    ]
    return [*before, *of_wire(parts, chosen), *tested(parts, chosen)]


def _of_a_library(parts: Parts, wires: list[Wire]) -> list[Part]:
    """Where the first route that changes something is declared, when no handler was found."""
    for wire in (at for at in wires if at.kind == "route" and _takes_changes(at)):
        for end in own(wire, "declares"):
            lead = Code(wire.name), " is declared here. The index found no handler in this project."
            part = parts.code(parts.snapshot.whole_file(end.path), lead, "route", wire.name)
            part.name, part.wires, part.blocks = wire.name, [wire], [lead]
            part.lines = parts.paragraph(end.path, end.line)
            return [*(parts.sender(wire, at) for at in senders(wire)[:1] if at.confirmed), part]
    return []


def _of_data(parts: Parts, wire: Wire) -> list[Part]:
    """A table or a setting, then the functions that use it."""
    model = table(parts, wire) if wire.kind == "table" else None
    users: dict[Symbol, End] = {}
    for end in own(wire, "writes", "reads"):
        if end.confirmed and end.symbol and len(users) < _CALLS:
            users.setdefault(end.symbol, end)
    found = [model] if model else []
    for symbol, end in users.items():
        lead = (
            Code(name_of(symbol)),
            f" {end.role} ",
            Code(wire.name),
            " at ",
            links.span_of(end),
            ".",
        )
        found.append(part := parts.code(symbol, lead))
        part.lines = parts.lines_of(symbol, end.line)
    return found


def _behind(parts: Parts, start: Symbol, calls: int, tables: int) -> list[Part]:
    """What a symbol leads to: its main calls, then the tables that they write or else read."""
    if not (function := parts.main_function(start)):
        return []
    found = parts.follow(function)
    effects = list(filter(changes, certain(found))) or certain(found)
    said = _stems(f"{start.qualified} {function.name}")
    effects.sort(key=lambda at: (not _is_about(at.wire, said), len(at.route), -traffic(at.wire)))
    used = {at.wire.name: at.wire for at in effects if at.wire.kind == "table"}
    edges = _main_calls(found, effects, calls)
    lead = Code(name_of(function)), " does the most in ", Code(name_of(start)), "."
    way = [parts.code(function, lead)] if function != start else []
    way += [_called(parts, edge.caller, edge.target, edge.wire) for edge in edges]
    is_minor = all(traffic(wire) < _BUSY for wire in used.values())
    if is_minor and (handlers := [edge.target for edge in edges if edge.wire]):
        # The data lies further on than calls are followed at once, as in another service.
        way += _behind(parts, max(handlers, key=parts.richness), calls // 2, tables)
        if way[-1].kind == "table":
            return way
    return way + [part for wire in [*used.values()][:tables] if (part := table(parts, wire))]


def _is_about(wire: Wire, said: set[str]) -> bool:
    return any(_stems(name) <= said for name in (wire.name, *wire.aliases))


def _main_calls(found: Onward, effects: list[Effect], most: int) -> list[Edge]:
    """The calls on the way to what is written or sent, then those that do most, in running order.

    The only guess among them is that a handler gets what is sent. The map dashes that arrow.
    """
    sure = [way for way in found.routes.values() if way and not any(at.guessed for at in way[:-1])]
    changing = list(filter(changes, found.effects))
    sent = {at.wire.name for at in changing}
    ways = [way for way in sure if way[-1].wire in sent]
    ways += [at.route for at in effects if changes(at)]
    if len({edge.target for way in ways for edge in way}) < _ENOUGH:
        said = _stems(found.start.name)

        def work(way: Route) -> int:
            """The lines that lie behind a call. Twice that if it is named like the start."""
            behind = sum(size(at) for at, route in found.routes.items() if route[: len(way)] == way)
            return behind * (2 if said & _stems(way[-1].target.name) else 1)

        near = [way for way in sure if len(way) <= 2 and not way[-1].guessed]
        near = [way for way in near if _is_worth_a_step(way[-1]) and work(way) >= _LONG]
        ways += sorted(near, key=work, reverse=True)[:_ENOUGH]
    writers = {at.route[-1] for at in effects[:1] if at.route and changes(at)}
    chosen: list[Symbol] = []
    for way in ways:
        steps = [edge for edge in way if _is_worth_a_step(edge) or edge in writers]
        new = [edge.target for edge in steps if edge.target not in chosen]
        if not chosen or len(chosen) + len(new) <= most:  # half of a way leads nowhere
            chosen += new[:most]
    routes = [found.routes[symbol] for symbol in chosen]
    return [way[-1] for way in sorted(routes, key=lambda way: [edge.span.line for edge in way])]


def _is_worth_a_step(edge: Edge) -> bool:
    """False for a tiny function, a short constructor, and one that is declared in its caller."""
    is_inner = edge.target.path == edge.caller.path and edge.caller.covers(edge.target.first_line)
    is_plain = is_inner or (is_constructor(edge.target) and size(edge.target) < 2 * _LONG)
    return bool(edge.wire) or (size(edge.target) >= _SHORT and not is_plain)


def _called(parts: Parts, caller: Symbol, symbol: Symbol, over: str = "") -> Part:
    """A function that another calls, by its name or `over` a wire."""
    for wire, _ in links.handled_by(parts.snapshot, symbol) if over else []:
        if wire.name == over:
            return parts.handler(wire, symbol)
    name, by = name_of(symbol), name_beside(caller, symbol)
    where = (" in ", Code(caller.path)) if name == by or by in METHODS else ""
    return parts.code(symbol, (Code(name), " is called by ", Code(by), where, "."))
