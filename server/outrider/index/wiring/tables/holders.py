"""Guesses what writes a table where no rule tells, from the class that stands for it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from outrider.index import facts
from outrider.index.queries.layout import is_migration
from outrider.index.queries.symbols import role
from outrider.index.wiring.config_files import content_of
from outrider.index.wiring.declarations import classes, declarations, holder_of
from outrider.index.wiring.mentions import declared, end_at, numbered
from outrider.index.wiring.model import End, Place, Wire
from outrider.index.wiring.tables.names import declared_type, singular
from outrider.index.wiring.terms import Reading, Term, name_of

_MOST_FILES = 60
_NAMING = re.compile(r"(?i)table|storage|entity|collection")
_STORING = "insert|upsert|save|persist|store"
_CHANGING = "add|create|put|update|delete|remove"
_WRITE = re.compile(rf"(?i:{_STORING}|{_CHANGING})(?![a-z])")
_TO_A_STORE = (
    rf"\b(?=(?i:{_STORING})(?![a-z]))(\w+)\("
    rf"|(?i:repo|repository|store|storage|dao|db|database|mapper)\.(?=(?i:{_CHANGING}))(\w+)\("
)


def guessed_ends(reading: Reading, table: Wire) -> list[End]:
    """The class that holds a table's name, and the calls that seem to write it through that.

    If no code is known to write the table, its model or a class of its name counts too, and
    with no such calls, the places that make its objects are given.
    """
    is_written = any(end.symbol and not is_migration(end.path) for end in table.having("writes"))
    holders = {} if table.aliases else dict(_holding(reading, table.name))
    ends = []
    for place, holder in (holders or dict(() if is_written else _named(reading, table))).items():
        ends.append(End("declares", place.path, place.line, holder.symbol, False, note="its class"))
        calls = [*_own_writes(holder), *_given_to_stores(holder)]
        ends += [end_at("writes", call, confirmed=False) for call in calls]
        for call in () if calls or is_written else _making(holder):
            ends.append(replace(end_at("writes", call, confirmed=False), note="makes an object"))
    return ends


def _holding(reading: Reading, table: str) -> Iterator[tuple[Place, Term]]:
    """The classes with a table's name in a decorator or a field, such as `tableName`."""
    quoted = rf"""["']{re.escape(table)}["']"""
    for module in _modules(reading, reading.store.words.holding(table, "text"), quoted):
        path = module.file.path
        for line, _ in numbered(content_of(reading, path), quoted):
            for holder in _holders_at(module, line):
                yield Place(path, line), holder


def _holders_at(module: Term, line: int) -> Iterator[Term]:
    for call in (one for one in module.calls_within() if one.line == line):
        if call.decorated and call.decorated.is_class and _NAMING.search(call.name):
            yield call.decorated
        field = call.receiver if call.name == facts.ASSIGN else None
        if field and field.receiver and re.search("(?i)table", field.name):
            yield from classes(field.receiver)[:1]
    for member in declared(module):
        is_naming = re.fullmatch(r"(?i)\W*_*table_?(?:name)?_*", member.name)
        if is_naming and member.line == line and (holder := holder_of(member)):
            yield holder


def _named(reading: Reading, table: Wire) -> Iterator[tuple[Place, Term]]:
    """The one class that has the name of a table's model, or else the table's or its singular."""
    spelled = (one.title().replace("_", "") for one in (table.name, singular(table.name)))
    words, names = reading.store.words, table.aliases or tuple(spelled)
    paths = {path for name in names for path in words.holding(name)}
    heading = rf"\b(?:class|type|struct|record)\s+(?:{'|'.join(map(re.escape, names))})\b"
    every = (one for module in _modules(reading, paths, heading) for one in declared(module))
    found = [one for one in every if one.is_class and one.name in names]
    return ((one.place, one) for one in found if len(found) == 1)


def _own_writes(holder: Term) -> Iterator[Term]:
    """The calls in a repository's methods that are given its table, or that it inherits."""
    module = holder.reading.module(holder.file)
    own = {one.name for one in declared(module) if one.is_function}
    for call in module.calls_within():
        if not _WRITE.match(call.name):
            continue
        named = [one.receiver for one in call.arguments[:1] if re.search("(?i)table", one.name)]
        subjects = named or [call.receiver] * (call.name not in own)
        if any(at.key == holder.key for one in subjects if one for at in classes(one)):
            yield call


def _given_to_stores(holder: Term) -> Iterator[Term]:
    """The calls such as `save` and `storage.add` that are given a class or its objects."""
    reading = holder.reading
    for module in _modules(reading, reading.store.words.holding(holder.name), _TO_A_STORE):
        text = content_of(reading, module.file.path)
        for name in sorted({"".join(found) for found in re.findall(_TO_A_STORE, text)}):
            for call in module.calls(name):
                given = (one for one in call.arguments[:2] if _is_one(one, holder))
                if _is_to_a_store(call) and any(given):
                    yield call


def _is_to_a_store(call: Term) -> bool:
    return bool(
        re.search(_TO_A_STORE, f"{call.receiver.name if call.receiver else ''}.{call.name}(")
    )


def _is_one(term: Term, holder: Term) -> bool:
    """Whether a term is a class, an object of it or a list of those."""
    if isinstance(term.expr, facts.Builtin):  # as `Order.class` is
        return any(name_of(one) == holder.name for one in term.expr.holds)
    named = declarations(term)
    kinds = (kind.expr for one in named for kind in declared_type(one))
    listed = (at for kind in kinds if isinstance(kind, facts.Apply) for at in kind.arguments)
    is_list = any(name_of(one) == holder.name for one in listed)
    return is_list or any(one.key == holder.key for one in (*classes(term), *named))


def _making(holder: Term) -> Iterator[Term]:
    reading, name = holder.reading, holder.name
    for module in _modules(reading, reading.store.words.holding(name), rf"\b{name}\s*[({{]"):
        yield from (call for call in module.calls(name) if _is_one(call, holder))


def _modules(reading: Reading, paths: Iterable[str], pattern: str) -> Iterator[Term]:
    own = (path for path in sorted(paths) if not (any(role(path)) or is_migration(path)))
    holding = (path for path in own if re.search(pattern, content_of(reading, path)))
    return map(reading.module, reading.store.files(list(islice(holding, _MOST_FILES))))
