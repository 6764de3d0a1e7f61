"""Which subclass a member belongs to, when a base class makes one for each of its objects."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.wiring.declarations import ancestors, classes, declarations, holder_of
from outrider.index.wiring.picks import enclosing_class
from outrider.index.wiring.terms import Term


def heirs(member: Term, site: Term) -> list[Term]:
    """The classes that inherit `this.router` or `users.router`, as it is used at a site.

    Within a method of the base, that is the class from which the method was called.
    """
    if not (base := _declarer(member)) or not member.receiver:
        return []
    if isinstance(member.receiver.expr, facts.This):
        calls = [call for call in (site, *site.bound.values()) if call.call]
        found = [holder for call in calls for holder in enclosing_class(call)]
    else:
        found = classes(member.receiver)
    return [one for one in found if base.key in {above.key for above in ancestors(one)[1:]}]


def extended_base(member: Term) -> list[Term]:
    """The class that declares a member, if another class extends it."""
    if not (base := _declarer(member)) or not base.name:
        return []
    store, extends = member.reading.store, re.compile(rf"\bextends {re.escape(base.name)}\b")
    texts = (store.read(path).content for path in store.words.holding(base.name))
    is_extended = member.reading.once(
        ("extended", base.key), lambda: any(map(extends.search, texts)), False
    )
    return [base] * is_extended


def _declarer(member: Term) -> Term | None:
    is_member = isinstance(member.expr, facts.Member)
    holders = map(holder_of, declarations(member) if is_member else ())
    return next((one for one in holders if one and one.is_class), None)
