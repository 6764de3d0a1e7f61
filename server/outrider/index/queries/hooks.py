"""Signs that a framework or the language may call a symbol, with no call in the workspace."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from outrider.index import facts
from outrider.index.model import Hook, Span
from outrider.index.queries.aliases import base_name
from outrider.index.queries.kinship import known_ancestors
from outrider.index.queries.symbols import span_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Entity, Instance

_DECORATOR = re.compile(rb"(?:^\s*(?:#?\[|(?=@))|(?<=\s)(?=@))@?(\w[\w.:\\]*)")
"""`@app.get`, `#[test]` or `[HttpGet]`."""
_INERT = frozenset((
    "staticmethod", "classmethod", "property", "cached_property", "abstractmethod", "overload",
    "setter", "final", "wraps", "cache", "lru_cache", "contextmanager", "asynccontextmanager",
    "dataclass", "Override", "override", "Deprecated", "deprecated", "Obsolete", "SuppressWarnings",
    "Suppress", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull", "JvmStatic", "throws",
    "interface", "inline", "derive", "allow", "cfg", "must_use", "doc", "discardableResult",
    "JvmOverloads", "JvmField", "JvmName", "Throws", "OptIn", "Volatile", "Synchronized",
))  # fmt: skip
"""The languages' own decorators, which hand nothing to a framework."""
PLAIN_BASES = ("object", "Object", "ABC", "Generic", "Protocol")
"""They call nothing that a subtype declares."""
_COMMENT = re.compile(rb"\s*(?://|/?\*|#(?!\[))")
_OVERRIDE = re.compile(rb"\b[Oo]verride\b")
_SPECIAL = re.compile(
    r"__\w+|[Mm]ain|init|deinit|initialize|constructor|subscript|operator\b.*|\w+=|method_missing"
    r"|to_s|toString|toJSON|String|Error|ServeHTTP|(?:Unm|M)arshal(?:JSON|XML|Text|YAML)"
)
"""Functions that syntax or a standard library calls without naming them."""


def hooks(resolver: Resolver, target: Entity) -> list[Hook]:
    """The signs for one declaration, strongest first."""
    holder, decl = resolver.inheritance.holder(target), target.decl
    found = [Hook("decorated", name, span) for name, span in decorators(resolver, target)]
    is_plain_method = decl.name != target.file.language.constructor and target.is_function
    is_operator = any(
        re.search(rb"\boperator .*\bfun ", line) for _, line in _head(resolver, target)
    )
    if is_plain_method and (is_operator or _SPECIAL.fullmatch(decl.name)):
        found.append(Hook("special", decl.name, span_of(target)))
    is_marked = any(_OVERRIDE.search(line) for _, line in _head(resolver, target))
    bases = _outside_bases(resolver, holder or target)
    if is_marked and holder and not _overrides_own(resolver, holder, decl.name):
        found += [Hook("overrides", *base) for base in islice(bases, 1)]
    elif not (is_marked or (holder and decl.flags & facts.STATIC)):
        calling = (base for base in bases if base[0] not in PLAIN_BASES)
        found += [Hook("inherits", *base) for base in islice(calling, 1)]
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
    """The numbered lines of a declaration up to its name, with Rust's attributes above it."""
    text, decl = resolver.store.workspace.read(entity.file.path), entity.decl
    first = decl.first_line
    while text.line(first - 1).lstrip().startswith(("#[", "///")):
        first -= 1
    lines = [(n, text.line(n).encode(errors="replace")) for n in range(first, decl.line + 1)]
    lines[-1] = decl.line, lines[-1][1][: decl.column]
    return [(number, line) for number, line in lines if not _COMMENT.match(line)]


def _overrides_own(resolver: Resolver, holder: Entity, name: str) -> bool:
    """Whether a base that the workspace declares has a member of this name."""
    return any(
        name in base.file.facts.scopes[base.decl.body].names
        for base in known_ancestors(resolver, holder)[1:]
    )


def _outside_bases(resolver: Resolver, entity: Entity) -> Iterator[tuple[str, Span]]:
    """The bases that the workspace does not declare, nearest first, each with what names it."""
    ancestors = known_ancestors(resolver, entity)
    for ancestor in ancestors:
        for part in resolver.inheritance.parts(ancestor):
            for base in filter(base_name, part.decl.bases):
                values = resolver.types.instances(part.file, base)
                own = [v.of for v in values if isinstance(v, Instance)]
                if part.file.language.outlined:
                    own = [a for a in ancestors if a != ancestor and a.decl.name == base_name(base)]
                if all(other.file.is_prelude for other in own):
                    yield base_name(base), span_of(part)
