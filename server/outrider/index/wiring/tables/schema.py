"""The models of one ORM, and which of their tables an expression leads to."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from fnmatch import translate
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from outrider.index import facts
from outrider.index.wiring.declarations import ancestors, classes, declarations
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.tables.names import squashed
from outrider.index.wiring.tables.rows import Access, Opens, Orm
from outrider.index.wiring.tables.statements import CATALOGUE
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts
from outrider.index.wiring.tracing import functions, results, step, trace

_LOOPS = "each find_each each_with_index map flat_map forEach select tap then"
"""Calls that hand the rows of their receiver to a block."""
_UNWRAPS = "get orElse orElseThrow unwrap expect clone first last reload"
"""Calls on a row, or on what holds rows, that give a row."""
_CONTEXT = re.compile(r"(?i)^_?db|db$|(?<!http)(?:context|ctx)")


class Lead(NamedTuple):
    """A table that an expression leads to."""

    table: str
    is_row: bool = False
    """The expression holds rows that were made or fetched, and not a query."""
    is_sure: bool = True
    join: str = ""
    """The join table that a query on a relation goes through."""

    def suits(self, row: Access) -> bool:
        """Whether it is what a row's subject must be."""
        return row.on == "any" or self.is_row == (row.on == "row")


class Link(NamedTuple):
    """Where a relation leads."""

    table: str
    join: str = ""


def is_among(name: str, names: str) -> bool:
    """Whether a name is one of some with spaces between them, in which `*` is any letters."""
    return bool(names and _pattern(names).match(name))


class Schema:
    def __init__(self, orm: Orm) -> None:
        self._orm = orm
        self._opens = [row for row in orm.rows if isinstance(row, Opens)]
        self.models: dict[Hashable, str] = {}
        """The table of each class or call that is a model, by its key."""
        self._holders: dict[str, Term] = {}
        self._named = defaultdict[str, set[str]](set)
        self._related = defaultdict[tuple[str, str], set[Link]](set)
        self._shared = defaultdict[str, list[tuple[Hashable, Link]]](list)
        """By name, the relations that mixins and abstract bases give: the owner and the target."""
        self._fields = defaultdict[str, list[Term]](list)
        """By name, the models of the fields that a context holds its tables in."""
        self._version = 0

    def add_model(self, holder: Term, table: str, names: Iterable[str]) -> None:
        self.models[holder.key] = table
        self._holders.setdefault(table, holder)
        self.add_names(table, names)

    def add_names(self, table: str, names: Iterable[str]) -> None:
        for name in names:
            self._named[squashed(name)].add(table)

    def add_field(self, name: str, model: Term) -> None:
        self._fields[name].append(model)

    def add_shared(self, owners: list[Term], name: str, links: list[Link]) -> None:
        """Takes a relation whose owner has no table, and hands it down to the models."""
        self._shared[name] += [(one.key, at) for one in owners if one.is_class for at in links]

    def add_relations(self, relations: Iterable[tuple[str, str, Link]]) -> None:
        """Takes the owner's table, the member's name and the target of each."""
        for owner, name, target in relations:
            self._related[owner, name].add(target)
        self._version += 1  # what was worked out before did not know of them

    def joining(self) -> list[str]:
        """The names of the relations that go through a join table."""
        own = {name for (_, name), links in self._related.items() for at in links if at.join}
        shared = {name for name, pairs in self._shared.items() for _, at in pairs if at.join}
        return sorted(own | shared)

    def heirs(self, bases: list[Term]) -> list[tuple[str, Term]]:
        """The table and the class of each model that has one of these bases or mixins."""
        keys = {base.key for base in bases}
        return [
            (table, model)
            for table, model in self._holders.items()
            if any(base.key in keys for base in ancestors(model))
        ]

    def lineage(self, table: str) -> list[Term]:
        """The class of a table's model, and then its bases."""
        return ancestors(self._holders[table]) if table in self._holders else []

    def leads(self, term: Term) -> list[Lead]:
        """The tables that an expression or declaration is a query on, or holds rows of."""
        if term.expr is None:
            return []

        def find() -> list[Lead]:
            found = self._leads(term) or self.meant(self._orm.loose(term)) or self._guessed(term)
            return sorted(set(found))

        return term.reading.once((self, self._version, term.key), find, [])

    def meant(self, terms: Iterable[Term]) -> list[Lead]:
        """Queries on the models that some terms are, or name in strings such as `shop.Item`."""
        found: list[Lead] = []
        for term in terms:
            if isinstance(term.expr, facts.Text):
                found += self._by_name(re.split(r"[.:\\]", term.name)[-1])
            else:
                found += self.leads(term) or self._of_type(term)
        return [lead._replace(is_row=False) for lead in found]

    def _leads(self, term: Term) -> list[Lead]:
        if table := self.models.get(term.key):
            return [Lead(table)]
        match term.expr:
            case facts.Name() | facts.Imported():
                return self._each(declarations(term)) or self._typed(term)
            case facts.Member(receiver, name):
                above = self.leads(term.at(receiver))
                found = self._through(above, name) or self._inherited(term, above)
                return found or self._each(declarations(term)) or self._of_context(term)
            case facts.Result():
                return self._called(term)
            case facts.Declared():
                return self._declared(term)
            case facts.This(owner):
                return self._of_type(term.at(facts.Declared(owner))) or self._typed(term)
            case facts.TypeOf(inner):
                return [lead._replace(is_row=False) for lead in self.leads(term.at(inner))]
            case facts.Typed(annotation):
                return self._of_type(term.at(annotation))
            case facts.Items(kind, values, keys):
                listed = () if any(keys) else values[:3]
                return self.leads(term.at(kind)) or _rows(self._each(map(term.at, listed)))
            case facts.Operation(inner, _, True):
                return self.leads(term.at(inner))
            case facts.Operation(inner) | facts.Item(inner, 0) | facts.Apply(inner):
                return _rows(self.leads(term.at(inner)))
            case facts.Either(options) | facts.Known(options) | facts.Builtin(_, options):
                return self._each(map(term.at, options))
        return []

    def _declared(self, term: Term) -> list[Lead]:
        if not (decl := term.decl):
            return self._each(step(term))
        if term.is_class:
            return self._of_class(term)
        if term.is_function and not decl.flags & facts.PROPERTY:
            return []
        if decl.type and (found := self._of_type(term.at(decl.type))):
            return found
        if decl.kind != "parameter":
            is_open = not decl.type or decl.value
            return self._each(step(term)) if is_open else []
        taker = next(term.around).taker
        if taker and taker.receiver and is_among(taker.name, _LOOPS) and term.is_first_parameter:
            return _rows(self.leads(taker.receiver))
        return []

    def _of_class(self, term: Term) -> list[Lead]:
        """A subclass of a model or of a repository has the same table."""
        lineage = ancestors(term)
        for one in lineage:
            if table := self.models.get(one.key):
                return [Lead(table)]
        bases = [one.at(base) for one in lineage if one.decl for base in one.decl.bases]
        if not any(is_among(base.name, self._orm.stores) for base in bases):
            return []
        given = (base.at(a) for base in bases for a in getattr(base.expr, "arguments", ()))
        return self.meant(given)[:1]

    def _of_type(self, kind: Term) -> list[Lead]:
        """What a value of a type leads to."""
        match kind.expr:
            case facts.Apply(_, arguments):
                is_store = is_among(kind.name, self._orm.stores)
                given = map(kind.at, arguments if is_store else arguments[:1])
                held: list[Lead] = next(filter(None, map(self._of_type, given)), [])
                return [lead._replace(is_row=False) for lead in held] if is_store else held
            case facts.Either(options):
                return [lead for one in options for lead in self._of_type(kind.at(one))]
            case facts.TypeOf():
                return self.leads(kind)
            case facts.Name() | facts.Member() | facts.Imported() | facts.Declared():
                found: list[Lead] = []
                for one in [kind] if kind.decl else declarations(kind):
                    is_model = any(base.key in self.models for base in ancestors(one))
                    found += _rows(self.leads(one)) if is_model else self.leads(one)
                return found or self.meant(self._orm.loose(kind))
        return []

    def _called(self, call: Term) -> list[Lead]:
        name = call.name
        for row in self._opens:
            if is_among(name, row.names) and row.when(call):
                given = row.model(call)
                if found := self.meant_or_named(given) if row.by_name else self.meant(given):
                    return found
        if call.call and (call.call.constructs or (name[:1].isupper() and not call.receiver)):
            is_class = any(one.is_class for one in declarations(call.callee))
            if made := self._of_type(call.callee) if is_class else _rows(self.leads(call.callee)):
                return made
        above = self.leads(call.receiver) if call.receiver else []
        if found := self._through(above, name) or self._inherited(call, above):
            return found
        queries = [lead for lead in above if not lead.is_row]
        if is_among(name, self._orm.scalars):
            return []
        if queries and is_among(name, self._orm.fetches):
            return _rows(queries)
        reached = functions(call)
        if queries and any(is_among(one.name, self._orm.scopes) for one in reached):
            return queries
        if found := [lead for one in reached for lead in self._returned(one)]:
            return found
        if any(one.decl and one.decl.type for one in reached):
            return []
        return queries or (above if is_among(name, _UNWRAPS) else [])

    def meant_or_named(self, terms: list[Term]) -> list[Lead]:
        """Queries on the tables that some terms name, as `public.users as u` does, or are."""
        written = (text for term in terms for text in texts(term) if HOLE not in text)
        own = filterfalse(CATALOGUE.search, written)
        names = (re.fullmatch(r"(?i)(?:\w+\.)?(\w+)(?: (?:as )?\w+)?", text) for text in own)
        return [Lead(found[1]) for found in names if found] or self.meant(terms)

    def _returned(self, function: Term) -> list[Lead]:
        if function.is_class:
            return self._of_type(function)
        kind = function.decl.type if function.decl else None
        return self._of_type(function.at(kind)) or self._each(results(function))

    def _through(self, above: list[Lead], name: str) -> list[Lead]:
        """What a manager or a relation of these tables leads to."""
        if is_among(name, self._orm.managers):
            return [lead._replace(is_row=False) for lead in above]
        related = ((lead, self._related.get((lead.table, name), ())) for lead in above)
        return [
            Lead(link.table, is_sure=lead.is_sure and len(links) == 1, join=link.join)
            for lead, links in related
            for link in links
        ]

    def _inherited(self, member: Term, above: list[Lead]) -> list[Lead]:
        """What a relation of a mixin or an abstract base leads to.

        On a variable whose class is unknown or an interface, it is a guess from the name.
        """
        if not ((shared := self._shared.get(member.name)) and (receiver := member.receiver)):
            return []
        models = [self._holders[at.table] for at in above if at.table in self._holders]
        holders = classes(receiver) or models
        lineage = {base.key for one in holders for base in ancestors(one)}
        if found := [link for owner, link in shared if owner in lineage]:
            is_sure = all(lead.is_sure for lead in above)
            return [Lead(found[0].table, is_sure=is_sure, join=found[0].join)]
        is_open = all(one.decl and one.decl.kind == "interface" for one in holders)
        is_variable = isinstance(receiver.expr, facts.Name) and not receiver.name[:1].isupper()
        links = {link for _, link in shared}
        is_guessed = is_open and is_variable and not above and len(links) == 1
        return [Lead(at.table, is_sure=False, join=at.join) for at in links if is_guessed]

    def _of_context(self, member: Term) -> list[Lead]:
        """A field of a value of unknown type, which is named as a context is, may be a table's."""
        models, receiver = self._fields.get(member.name), member.receiver
        if not (models and receiver) or declarations(member) or classes(receiver):
            return []
        if any(one.decl and one.decl.type for one in declarations(receiver)):
            return []
        if not any(_CONTEXT.search(one.name) for one in (receiver, *trace(receiver))):
            return []
        return [lead._replace(is_sure=False) for lead in self.meant(models)]

    def _typed(self, term: Term) -> list[Lead]:
        return [lead for one in classes(term) for lead in self._of_type(one)]

    def _guessed(self, term: Term) -> list[Lead]:
        """A variable of unknown type that is named after a model may hold one of its rows."""
        is_read = term.receiver and not term.arguments  # a field, or a call that is like one
        is_variable = (is_read or isinstance(term.expr, facts.Name)) and not term.name[:1].isupper()
        named = self._by_name(term.name) if is_variable else []
        if not named or classes(term):
            return []
        for one in declarations(term.callee if term.call else term):
            if (
                not one.decl
                or one.decl.type
                or isinstance(one.decl.value, facts.Text | facts.Items)
            ):
                return []
        return [Lead(lead.table, is_row=True, is_sure=False) for lead in named]

    def _by_name(self, name: str) -> list[Lead]:
        tables = self._named.get(squashed(name), ())
        return [Lead(table, is_sure=len(tables) == 1) for table in tables]

    def _each(self, terms: Iterable[Term]) -> list[Lead]:
        return [lead for term in terms for lead in self.leads(term)]


def _rows(leads: list[Lead]) -> list[Lead]:
    return [lead._replace(is_row=True, join="") for lead in leads]


@cache
def _pattern(names: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, names.split())))
