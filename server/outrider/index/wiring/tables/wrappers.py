"""The methods by which a base or a mixin of models reads or writes the table of any heir.

`saveWithAudit() { this.save() }` names no table. Each call of it on a model is a write of that one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from outrider.index import facts
from outrider.index.wiring.declarations import declarations, holder_of
from outrider.index.wiring.model import Place, Role
from outrider.index.wiring.rows import Calls
from outrider.index.wiring.sites import Search
from outrider.index.wiring.tables.names import own, source
from outrider.index.wiring.tables.rows import Access, Orm
from outrider.index.wiring.tables.schema import Lead, Schema, is_among
from outrider.index.wiring.terms import Term


class _Wrapper(NamedTuple):
    method: Term
    holder: Term
    row: Access
    inner: Place


class Wrappers:
    def __init__(self, schema: Schema, orm: Orm, search: Search) -> None:
        self._schema, self._orm, self._search = schema, orm, search
        self._found: list[_Wrapper] = []
        self._seen: set[object] = set()

    def note(self, row: Access, call: Term, subject: Term, inner: Place | None = None) -> None:
        """Takes a call whose subject leads to no table, which may be a wrapper's own object."""
        method = next((one for one in call.around if one.is_function and one.name), None)
        holder = holder_of(method) if method else None
        if not (method and holder and holder.key in self._bases):
            return
        if not _is_self(self._start(subject), method):
            return
        if row.role == "reads" and self._may_write(method):
            row = replace(row, role="writes", confirmed=False)
        if (key := (holder.key, method.name, row.role, row.on, row.confirmed)) not in self._seen:
            self._seen.add(key)
            self._found.append(_Wrapper(method, holder, row, inner or call.place))

    def calls(self) -> Iterator[tuple[Access, Term, Term, Lead, tuple[Place, ...]]]:
        """Each call of a wrapper: the row, the call, its receiver, its table and the inner call.

        It is only possible on a model that overrides the wrapper.
        """
        for method, holder, row, inner in self._found:  # it grows, as one calls another
            for call in self._search.sites(Calls(method.name, any_origin=True)):
                if not (subject := call.receiver):
                    continue
                if not (leads := self._schema.leads(subject)):
                    self.note(row, call, subject, inner)
                for lead in (one for one in leads if one.suits(row)):
                    lineage = self._schema.lineage(lead.table)
                    having = [one.key for one in lineage if own(one, method.name)]
                    if holder.key in having:
                        is_sure = lead.is_sure and having[0] == holder.key
                        yield row, call, subject, lead._replace(is_sure=is_sure), (inner,)

    def _may_write(self, method: Term) -> bool:
        """Whether it writes a query that could not be followed, which may be the one it began."""
        names = self._names("writes")
        return any(
            call.receiver and call.receiver.call and not self._schema.leads(call.receiver)
            for call in method.calls_within()
            if is_among(call.name, names)
        )

    def _start(self, subject: Term) -> Term:
        """What a query on one table starts from, as the `cls` of `cls.objects.filter(…)`."""
        while subject.receiver and (
            is_among(subject.name, self._orm.managers)
            or (subject.call and is_among(subject.name, self._names("reads")))
        ):
            subject = subject.receiver
        return subject

    def _names(self, role: Role) -> str:
        """The library's calls that read, or that write, the table of their receiver."""
        rows = (row for row in self._orm.rows if isinstance(row, Access) and row.role == role)
        return " ".join(row.at for row in rows if isinstance(row.at, str) and not row.of_join)

    @cached_property
    def _bases(self) -> set[object]:
        tables = set(self._schema.models.values())
        return {base.key for table in tables for base in self._schema.lineage(table)[1:]}


def _is_self(term: Term, method: Term) -> bool:
    """Whether it is the object or the class that a method is called on."""
    plain = term.expr.value if isinstance(term.expr, facts.TypeOf) else term.expr
    if isinstance(plain, facts.This):
        return True
    if isinstance(plain, facts.Typed):  # in TypeScript, a method may declare the type of `this`
        return bool(re.search(rf"\(\s*this\s*:\s*{re.escape(term.name)}", source(method)))
    named = declarations(term) if term.name in ("self", "cls") else []
    return any(one.decl and one.decl.kind == "parameter" for one in named)
