"""Methods that a class of the workspace inherits from a library, as symbols to ask about."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.facts import Member
from outrider.index.model import Span, Symbol
from outrider.index.queries.accounting import references
from outrider.index.queries.symbols import symbol_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Borrowed, Class, Entity, Instance, Outside


def named(resolver: Resolver, holder: Entity, name: str) -> Symbol | None:
    """The class's method of a name, if some use shows that a library's base gives it one."""
    method = _borrowed(resolver, holder, name)
    is_used = method and any(use.confirmed for use in references(resolver, method))
    return symbol_of(method) if method and is_used else None


def called_at(resolver: Resolver, span: Span) -> Symbol | None:
    """The one that a name in the code calls."""
    file = resolver.store.file(span.path)
    for name, ref in file.facts.refs_on(span.line, span.line) if file else ():
        if file and ref.column == span.column and ref.call >= 0 and isinstance(ref.expr, Member):
            match resolver.value(file, ref.expr.receiver):
                case [Instance(holder) | Class(Instance(holder))]:
                    method = _borrowed(resolver, holder, name)
                    return symbol_of(method) if method else None
    return None


def _borrowed(resolver: Resolver, holder: Entity, name: str) -> Borrowed | None:
    if holder.file.is_prelude or not holder.decl.name or holder.decl.body < 0:
        return None
    space = facts.METHODS if holder.decl.flags & facts.SPACES else 0
    lineage = resolver.inheritance.lineage(Instance(holder))
    has_library = any(isinstance(base, Outside) and base.origin for base in lineage)
    is_declared = resolver.members.declared(Instance(holder), name, space=space)
    return Borrowed(holder.file, holder.number, name) if has_library and not is_declared else None
