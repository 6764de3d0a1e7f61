"""Follows a setting from where it is read, through constants, fields and getters, to its uses."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import (
    ancestors,
    classes,
    declarations,
    holder_of,
    modules_using,
)
from outrider.index.wiring.ends import ordered
from outrider.index.wiring.mentions import end_at, on_line
from outrider.index.wiring.model import HUGE_TREE, Found, Gap, Place, Wire
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import Pick
from outrider.index.wiring.rows import Sites, Wired
from outrider.index.wiring.sites import variants
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts

FIRST = picks.argument(0, "key", "name", "var")
"""Where most libraries take the name of a setting."""
_MAX_HOPS, _MAX_NESTING, _GETTER_LINES = 3, 4, 3
_GROUPS = ("class", "interface")
_CONVERSION = re.compile(
    r"(?i)\W*|int|float|bool(ean)?|str(ing)?|number|list|set|tuple|path|url|atoi|loads|value_?of"
    r"|(try)?parse\w*|to_?\w+|as_\w+|is_?\w+|\w*(env|config|setting)\w*|get(value|int|bool|string)?"
    r"|r?split|[lr]?strip|trim\w*|lower|upper|fetch|freeze|presen\w+\??|unwrap\w*|expect|ok|var"
    r"|timedelta|duration|from\w+|getproperty|equals\w*|or_?else\w*|ofnullable"
)
"""Calls whose result is still the setting, and not something that was built with it."""


def read(at: Sites, name: Pick) -> Wired:
    """The row for a call or decorator that reads a setting. It also gives the value's uses."""

    def places(site: Term) -> list[Term]:
        *inner, outermost = site, *(call for call in site.bound.values() if call.call)
        if inner and _only_describes(outermost, inner[-1]):
            return [on_line(inner[-1], inner[-1].line)]
        held = site.decorated
        return [site, *(uses_of(held) if held and held.is_variable else onward(outermost))]

    def names(site: Term) -> list[Term]:
        """In a huge tree, a name that is a parameter is not looked for among the callers."""
        choices = site.reading.choices
        start, found = len(choices), picks.edited(name, str)(site)
        if _is_huge(site.reading):
            del choices[start:]
        return found

    return Wired(at, "setting", "reads", names, place=places)


def read_at(name: str, place: Term) -> Iterator[Found]:
    """The ends for a line that reads a setting: itself, and the uses of the value."""
    for one in (place, *onward(place)):
        yield Found("setting", name, end_at("reads", one, via=[place]))


def names_given(key: Term) -> Iterator[tuple[str, Term | None]]:
    """The names that a variable may hold, each with the outermost call that passes it, if any."""

    def known(one: Term) -> list[str]:
        return [name for name in texts(one) if HOLE not in name]

    for one in [key] if _is_huge(key.reading) else variants(key, lambda at: bool(known(at))):
        calls = [call for call in one.bound.values() if call.call]
        yield from ((name, calls[-1] if calls else None) for name in known(one))


def held_by(name: str, holder: Term, *aliases: str) -> Iterator[Found]:
    """The ends for a field or variable that a library fills with a setting."""
    yield Found("setting", name, end_at("declares", holder), aliases)
    for use in uses_of(holder):
        yield Found("setting", name, end_at("reads", use))


def passed_on(wires: list[Wire]) -> list[Wire]:
    """Gives a setting the uses of the keys that it fills, as `URL` fills `db.url=${URL}`."""
    declared = defaultdict[Place, list[Wire]](list)
    for wire in wires:
        for end in wire.having("declares"):
            declared[Place(end.path, end.line)].append(wire)

    def whole(wire: Wire) -> Wire:
        places = [Place(end.path, end.line) for end in wire.having("reads")]
        filled = [(at, declared[at][0]) for at in places if len(declared.get(at, ())) == 1]
        more = [replace(end, via=(at,)) for at, key in filled for end in key.having("reads")]
        return replace(wire, ends=ordered([*wire.ends, *more])) if more else wire

    return list(map(whole, wires))


def unfollowed(reading: Reading, wires: list[Wire]) -> list[Gap]:
    """Says so if uses in other files were not looked for."""
    places = [Place(end.path, end.line) for wire in wires for end in wire.having("reads")]
    return [Gap("huge tree", place) for place in places[:1] if _is_huge(reading)]


def fields(holder: Term) -> list[Term]:
    """The fields and properties of a class that a library could fill."""
    named = {one.name: one for one in reversed(holder.members) if not one.name.startswith("_")}
    return [
        one
        for one in named.values()
        if one.decl and one.is_variable and not one.decl.flags & (facts.STATIC | facts.GENERATED)
    ]


def bound(
    holder: Term, key: Callable[[str, Term], str], above: str = "", depth: int = _MAX_NESTING
) -> Iterator[Found]:
    """The ends for a class that a library fills. `key` names a field, given the key above it.

    An interface has methods in place of fields. A field to which `key` gives no name is not filled.
    """
    for field in _filled(holder):
        declared = field.at(field.decl.type) if field.decl and field.decl.type else None
        kinds = (declarations(declared) or [declared]) if declared else classes(field)
        groups = [one for one in kinds if one.decl and one.decl.kind in _GROUPS and _filled(one)]
        if not (name := key(above, field)):
            continue
        if groups and depth:
            yield from bound(groups[0], key, name, depth - 1)
        else:
            yield from held_by(name, field, field.name)


def _only_describes(call: Term, reader: Term) -> bool:
    """Whether a call makes a record with a setting's name, which code outside its class reads."""
    made = [one for one in declarations(call.callee) if one.is_class]
    lineage = {base.key for one in made for base in ancestors(one)}
    holders = (holder_of(one) or one for one in reader.around)
    return bool(made) and lineage.isdisjoint(one.key for one in holders)


def _filled(holder: Term) -> list[Term]:
    is_interface = holder.decl and holder.decl.kind == "interface"
    getters = [one for one in holder.members if one.is_function and not one.parameters]
    return getters if is_interface else fields(holder)


def onward(place: Term, hops: int = _MAX_HOPS) -> list[Term]:
    """The uses of whatever keeps the value that is read at a place."""
    return [use for keeper in _keepers(place) for use in uses_of(keeper, hops)] if hops else []


def uses_of(keeper: Term, hops: int = _MAX_HOPS) -> list[Term]:
    """The lines that use a variable, field or getter, and those that its value goes on to."""

    def search() -> list[Term]:
        direct = list(_direct_uses(keeper))
        return [*direct, *(use for one in direct for use in onward(one, hops - 1))]

    plain = Term(keeper.reading, keeper.file, keeper.expr)
    return keeper.reading.once(("setting uses", plain.key, hops), search, [])


def _direct_uses(keeper: Term) -> Iterator[Term]:
    holder = holder_of(keeper)
    own = holder.members if holder else []
    made = [one for one in own if one.decl and one.decl.flags & facts.GENERATED]
    for one in (keeper, *(one for one in made if one.decl and one.decl.value == keeper.expr)):
        for module in _users(one):
            for ref in module.file.facts.refs(one.name):
                if ref.use in ("assigned", "imported"):
                    continue
                if any(found.key == one.key for found in declarations(module.at(ref.expr))):
                    yield Term(module.reading, module.file, on_line(module, ref.line).expr)


def _users(keeper: Term) -> Iterable[Term]:
    """The files to look for uses in. In a huge tree, following every setting would parse most."""
    if keeper.is_function and re.match("set[A-Z]", keeper.name):
        return []
    if _is_huge(keeper.reading):
        return [keeper.reading.module(keeper.file)]
    return modules_using(keeper, keeper.name)


def _is_huge(reading: Reading) -> bool:
    return len(reading.store.paths) > HUGE_TREE


def _keepers(place: Term) -> list[Term]:
    """The field or constant that a line gives its value to, or the getter that returns it."""
    known, line = place.file.facts, place.line
    refs = known.refs_on(line, line)
    around = [
        place.at(facts.Declared(number))
        for number, decl in enumerate(known.decls)
        if decl.name and decl.kind != "parameter" and decl.first_line <= line <= decl.last_line
    ]
    around = [one for one in around if one.is_function or _is_shared(one)]
    inner = max(around, key=lambda one: one.position, default=None)
    set_here = (ref for _, ref in refs if ref.use == "assigned")
    given = [one for ref in set_here for one in declarations(place.at(ref.expr)) if _is_shared(one)]
    given = [one for one in given if _is_for_settings(one, place)]
    if len(given) == 1 and not (inner and inner.is_variable):
        return given if _only_converts(place, line, line) else []
    if not (inner and (decl := inner.decl)):
        return []
    if inner.is_function and not _is_getter(inner):
        return []
    return [inner] if _only_converts(place, decl.line, line) else []


def _is_shared(variable: Term) -> bool:
    """Whether it is a field or a file's variable. The uses of a local one lie beside the read."""
    is_member = bool(variable.entity and variable.entity.is_member)
    is_own = variable.is_variable and not variable.is_parameter
    return is_own and (is_member or not next(variable.around).is_function)


def _is_for_settings(variable: Term, place: Term) -> bool:
    """Whether a field is no part of a record that holds other values at other times."""
    holder = holder_of(variable)
    if not (holder and holder.decl):
        return True
    is_inside = holder.file is place.file and holder.decl.covers(place.line, 0)
    return is_inside or bool(re.search(r"(?i)conf|cfg|setting|opt|env|propert", holder.name))


def _is_getter(function: Term) -> bool:
    decl = function.decl
    is_short = decl and decl.last_line - decl.line <= _GETTER_LINES
    gives = decl and decl.value != facts.Either() and (decl.value or decl.type)
    return bool(is_short and gives and not function.parameters)


def _only_converts(place: Term, first: int, last: int) -> bool:
    """Whether the calls on some lines leave a value what it is, as its own plain methods do."""
    refs = place.file.facts.refs_on(first, last)
    own = {place.name, *(call.name for call in place.chain if not call.arguments)}
    called = {name for name, ref in refs if ref.use == "called"} - own
    return all(map(_CONVERSION.fullmatch, called))
