"""Signs that a framework or the language may call a symbol, with no call in the workspace."""

from __future__ import annotations

import re

from outrider.index import facts
from outrider.index.model import Hook, Span
from outrider.index.queries.symbols import span_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Entity, Instance, Outside

_DECORATOR = re.compile(rb"(?:^\s*(?:#?\[|(?=@))|(?<=\s)(?=@))@?(\w[\w.:\\]*)")
"""`@app.get`, `#[test]` or `[HttpGet]`."""
_INERT = frozenset((
    "staticmethod", "classmethod", "property", "cached_property", "abstractmethod", "overload",
    "setter", "final", "wraps", "cache", "lru_cache", "contextmanager", "asynccontextmanager",
    "dataclass", "Override", "override", "Deprecated", "deprecated", "Obsolete", "SuppressWarnings",
    "Suppress", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull", "JvmStatic", "throws",
    "interface", "inline", "derive", "allow", "cfg", "must_use", "doc", "discardableResult",
))  # fmt: skip
"""The languages' own decorators, which hand nothing to a framework."""
_OVERRIDE = re.compile(rb"\b[Oo]verride\b")
_SPECIAL = re.compile(r"__\w+|main|Main|init")


def hooks(resolver: Resolver, target: Entity) -> list[Hook]:
    """The signs for one declaration, strongest first."""
    holder, decl = resolver.inheritance.holder(target), target.decl
    found = [Hook("decorated", name, span) for name, span in decorators(resolver, target)]
    is_plain_method = decl.name != target.file.language.constructor and target.is_function
    if is_plain_method and _SPECIAL.fullmatch(decl.name):
        found.append(Hook("special", decl.name, span_of(target)))
    if base := _outside_base(resolver, holder or target):
        is_marked = any(_OVERRIDE.search(line) for _, line in _head(resolver, target))
        inherited = holder and resolver.members.declared(Instance(holder), decl.name, after=holder)
        if not (is_marked and inherited) and not (holder and decl.flags & facts.STATIC):
            found.append(Hook("overrides" if is_marked else "inherits", *base))
    if holder:
        found += [Hook("in decorated type", *each) for each in decorators(resolver, holder)]
    return found


def decorators(resolver: Resolver, entity: Entity) -> list[tuple[str, Span]]:
    """The decorators, annotations or attributes on a declaration that may register it."""
    return [
        (name, Span(entity.file.path, number, *match.span(1)))
        for number, line in _head(resolver, entity)
        for match in _DECORATOR.finditer(line)
        if (name := match[1].decode().rstrip(".:")).rpartition(".")[2] not in _INERT
    ]


def _head(resolver: Resolver, entity: Entity) -> list[tuple[int, bytes]]:
    """The numbered lines of a declaration, up to its name."""
    text, decl = resolver.store.workspace.read(entity.file.path), entity.decl
    lines = [(n, text.line(n).encode(errors="replace")) for n in range(decl.first_line, decl.line)]
    return [*lines, (decl.line, text.line(decl.line).encode(errors="replace")[: decl.column])]


def _outside_base(resolver: Resolver, entity: Entity) -> tuple[str, Span] | None:
    """The name of the nearest base that the workspace does not declare, and what has that base."""
    for ancestor in resolver.inheritance.ancestors(entity):
        for part in resolver.inheritance.parts(ancestor) if not ancestor.file.is_prelude else ():
            for expr in part.decl.bases:
                named = expr.base if isinstance(expr, facts.Apply) else expr
                if isinstance(named, facts.Name | facts.Member) and any(
                    isinstance(base, Outside)
                    or not isinstance(base, Instance)
                    or base.of.file.is_prelude
                    for base in resolver.types.instances(part.file, expr)
                ):
                    return named.name, span_of(part)
    return None
