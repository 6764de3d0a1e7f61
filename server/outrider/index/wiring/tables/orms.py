"""Applies the rows of an ORM: finds its models, and the calls that read and write their tables."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from outrider.index.facts import Apply, Declared, Items
from outrider.index.search.roles import is_test
from outrider.index.wiring.declarations import ancestors, callers, declarations
from outrider.index.wiring.mentions import modules_with, on_line
from outrider.index.wiring.model import HUGE_TREE, ROLES, End, Found, Place
from outrider.index.wiring.origins import origins, reopened
from outrider.index.wiring.picks import Pick, block, edited, receiver
from outrider.index.wiring.rows import Calls, Finder, Framework, Sites, Subclasses, Wired
from outrider.index.wiring.sites import Search
from outrider.index.wiring.tables.names import assigned, declared_type
from outrider.index.wiring.tables.rows import (
    Access,
    Linked,
    Made,
    Model,
    Opens,
    Orm,
    Referred,
    Relation,
    Typed,
)
from outrider.index.wiring.tables.schema import Lead, Link, Schema, is_among
from outrider.index.wiring.tables.wrappers import Wrappers
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import functions, passed, trace

_KEEPING = "[Aa]dd* append [Ss]ave* persist Attach [Ii]nsert* [Cc]reate CreateAsync"


class _Cascade(NamedTuple):
    writes: str
    target: str
    place: Place


class _Use(NamedTuple):
    row: Access
    call: Term
    subject: Term
    lead: Lead
    via: tuple[Place, ...] = ()
    """The library's call, if `call` is that of a wrapper."""


def with_orm(framework: Framework, orm: Orm) -> Framework:
    """A framework with one more row, which finds the ends that an ORM's rows describe."""
    finder = Finder("table", lambda reading: _Survey(reading, framework, orm).ends())
    return replace(framework, rows=(finder, *framework.rows))


def migration(at: Sites, table: Pick, note: str = "migration") -> Wired:
    """A row for the calls that create or alter a table."""
    name = edited(table, lambda text: text.rpartition(".")[2])
    return Wired(at, "table", "declares", name, note=lambda site: [site.literal(note)])


class _Survey:
    def __init__(self, reading: Reading, framework: Framework, orm: Orm) -> None:
        self._reading, self._orm, self._schema = reading, orm, Schema(orm)
        self._search = Search(reading, framework, in_tests=False)
        self._languages = framework.languages
        self._cascades = defaultdict[str, list[_Cascade]](list)
        self._classes: set[str] = set()
        self._wrappers = Wrappers(self._schema, orm, self._search)

    def ends(self) -> Iterator[Found]:
        rows = self._orm.rows
        yield from (end for row in rows if isinstance(row, Model) for end in self._models(row))
        if not (self._schema.models or any(isinstance(row, Opens) and row.by_name for row in rows)):
            return  # no call can lead to a table, and names such as `find*` are in most files
        related = [one for row in rows if isinstance(row, Relation) for one in self._relations(row)]
        self._schema.add_relations(related)
        uses = [use for row in rows if isinstance(row, Access) for use in self._uses(row)]
        uses += (_Use(*one) for one in self._wrappers.calls())
        made = {(use.row.role, use.call.key, use.lead.table) for use in uses}
        sure = (use for use in uses if use.row.role == "writes" and use.row.confirmed)
        written = {(use.call.symbol, use.lead.table) for use in sure}
        for row, call, subject, lead, inner in uses:
            before = [(role, one.key, lead.table) for one in call.earlier for role in ROLES]
            after = [("writes", one.key, lead.table) for one in (call, *call.chain)]
            if row.role == "reads" and made.intersection(before + after):
                continue  # a chain is one end: its write, or else its first read
            if not row.confirmed and (call.symbol, lead.table) in written:
                continue
            is_sure = lead.is_sure and row.confirmed
            via = (*(self._begun(subject, call) if row.role == "writes" else ()), *inner)
            end = End(row.role, call.file.path, call.line, call.symbol, is_sure, via, row.note)
            yield Found("table", lead.table, end, only_joins=row.of_join)
            if row.role == "writes" and not row.note:
                yield from self._cascaded(lead.table, call.name, end)

    def _begun(self, saved: Term, call: Term) -> tuple[Place, ...]:
        """The other line of its function on which a write's chain starts, or its row is made."""
        made = (one for one in _makers(saved) if one.name in self._classes)
        own = (one for one in made if one.symbol == call.symbol)
        return tuple(one.place for one in (*call.earlier[:1], *own) if one.line != call.line)[:1]

    def _sites(self, at: Sites) -> list[Term]:
        if isinstance(at, Subclasses):
            return [one for one in self._search.sites(at) if _derives(one, at.names.split())]
        if isinstance(at, Made):
            is_huge = len(self._reading.store.paths) > HUGE_TREE
            made = Calls(" ".join(sorted(self._classes)), any_origin=True, when=_is_kept)
            return [] if is_huge else self._search.sites(made)
        if not isinstance(at, Typed):
            return self._search.sites(at)
        store, names = self._reading.store, at.names.split()
        paths = {path for name in names for path in store.words.holding(name) if not is_test(path)}
        modules = map(self._reading.module, store.files(sorted(paths)))
        every = (m.at(Declared(n)) for m in modules for n in range(len(m.file.facts.decls)))
        fields = (one for one in every if one.decl and one.decl.kind == "field")
        return [one for one in fields if any(kind.name in names for kind in declared_type(one))]

    def _models(self, row: Model) -> Iterator[Found]:
        for site in self._sites(row.at):
            for holder in row.holder(site):
                if isinstance(row.at, Typed):
                    self._schema.add_field(site.name, holder)
                if holder.key in self._schema.models or not (
                    table := row.table(holder if row.by_holder else site)
                ):
                    continue
                named = assigned(holder) if holder.call else [holder]
                names = texts_of(row.aliases(site)) or [one.name for one in named]
                self._schema.add_model(holder, table, names)
                self._classes.update([holder.name] * holder.is_class)
                via = () if row.by_holder or site.place == holder.place else (site.place,)
                place = holder.place
                end = End("declares", place.path, place.line, holder.symbol, via=via, note="model")
                yield Found("table", table, end, tuple(names))

    def _relations(self, row: Relation) -> Iterator[tuple[str, str, Link]]:
        schema = self._schema
        for site in self._sites(row.at):
            holders, names = row.owner(site), texts_of(row.name(site))
            targets = [lead.table for lead in schema.meant(row.target(site))]
            join = self._join(row, site, holders[0]) if holders else ""
            owners = [(lead.table, join) for lead in schema.meant(holders)]
            if writes := row.cascades(site):
                for owner, _ in owners:
                    self._cascades[owner] += (_Cascade(writes, at, site.place) for at in targets)
            if not owners:
                heirs = schema.heirs(holders) if join else []  # a join may be named after each
                owners = [(table, self._join(row, site, model)) for table, model in heirs]
                joins = {own for _, own in owners}
                common = joins.pop() if len(joins) == 1 else ""
                for name in names:
                    schema.add_shared(holders, name, [Link(at, common) for at in targets])
            for (owner, own), name, target in product(owners, names, targets):
                yield owner, name, Link(target, own)

    def _join(self, row: Relation, site: Term, owner: Term) -> str:
        return next((at.table for at in self._schema.meant_or_named(row.join(site, owner))), "")

    def _uses(self, row: Access) -> Iterator[_Use]:
        if row.of_join and not self._schema.joining():
            return
        at = Calls(row.at, any_origin=True, when=row.when) if isinstance(row.at, str) else row.at
        if isinstance(at, Referred):
            subjects = list(self._referred(at))
        elif isinstance(at, Linked):
            subjects = list(self._linked())
        else:
            subjects = [(site, one) for site in self._sites(at) for one in row.subject(site)]
        for site, subject in subjects:
            leads = [(site, lead) for lead in self._schema.leads(subject)]
            if row.of_join:
                leads = [(site, one._replace(table=one.join)) for _, one in leads if one.join]
            elif not leads:
                self._wrappers.note(row, site, subject)
                if row.role == "writes" and row.subject is not receiver:
                    leads = list(self._passed(subject))
            yield from (_Use(row, place, subject, one) for place, one in leads if one.suits(row))

    def _linked(self) -> Iterator[tuple[Term, Term]]:
        """The line of each member that is read under the name of a relation with a join table."""
        for name in self._schema.joining():
            read = rf"[>.]{re.escape(name)}\b(?!\()"
            for module in modules_with(self._reading, self._languages, name, read):
                for ref in module.file.facts.refs(name):
                    if ref.use not in ("called", "assigned") and module.at(ref.expr).receiver:
                        yield on_line(module, ref.line, name), module.at(ref.expr)

    def _referred(self, at: Referred) -> Iterator[tuple[Term, Term]]:
        """The line of each reference to a method, with its receiver."""
        for name in at.names.split():
            for module in modules_with(self._reading, self._languages, name, rf"::{name}\b"):
                for ref in module.file.facts.refs(name):
                    if ref.use != "called" and (subject := module.at(ref.expr).receiver):
                        yield on_line(module, ref.line, name), subject

    def _passed(self, subject: Term) -> Iterator[tuple[Term, Lead]]:
        """A helper that writes whatever it is given writes at each of its calls."""
        for parameter in (one for one in declarations(subject) if one.is_parameter):
            for call in callers(next(parameter.around), functions):
                for given in passed(parameter, call):
                    yield from ((call, lead) for lead in self._schema.leads(given))

    def _cascaded(self, table: str, write: str, end: End) -> Iterator[Found]:
        """A write may reach the tables that its own cascades to, and so on."""
        paths: dict[str, tuple[Place, ...]] = {table: ()}
        for owner in (reached := [table]):
            for writes, target, place in self._cascades.get(owner, ()):
                if target not in paths and is_among(write, writes):
                    reached.append(target)
                    paths[target] = via = (*paths[owner], place)
                    note = f"by cascade from {table}"
                    yield Found("table", target, replace(end, confirmed=False, via=via, note=note))


def _is_kept(made: Term) -> bool:
    """Whether its function gives a new object to a call such as `add` or `saveOrder`."""
    calls = (call for call in block(made)[0].calls_within() if is_among(call.name, _KEEPING))
    given = (one for call in calls for one in call.arguments)
    return any(one.key == made.key for at in given for one in _makers(at))


def _makers(value: Term) -> list[Term]:
    """The calls whose result a value is. In C#, an object's fields may be listed after one."""
    held = trace(value, lambda at: bool(at.call))
    bare = (one.at(one.expr.value) if isinstance(one.expr, Items) else one for one in held)
    return [one for one in bare if one.call]


def _is_own_class(term: Term) -> bool:
    return term.is_class and not reopened(term)


def _derives(holder: Term, names: list[str]) -> bool:
    """Whether a class has one of these bases, and not only a type argument that has."""
    bases = (one.at(base) for one in ancestors(holder) if one.decl for base in one.decl.bases)
    plain = (base.at(base.expr.base) if isinstance(base.expr, Apply) else base for base in bases)
    outside = (base for base in plain if not any(map(_is_own_class, declarations(base))))
    return any(origin.rpartition(".")[2] in names for base in outside for origin in origins(base))
