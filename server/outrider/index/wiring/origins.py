"""Which library a term comes from, as a dotted name such as `fastapi.APIRouter().get`."""

from __future__ import annotations

from collections.abc import Iterable

from outrider.index import facts
from outrider.index.facts import Declared, Expr, Imported, Member, Name, Result
from outrider.index.resolve.values import Outside
from outrider.index.wiring.declarations import (
    ancestors,
    declarations,
    dotted,
    import_path,
    is_under,
    meanings,
)
from outrider.index.wiring.terms import Term
from outrider.index.wiring.tracing import functions, step

_MAX_ORIGINS, _MAX_NAMES, _MAX_CALLERS = 24, 12, 8
_STRIDE = 8
_NONE: frozenset[str] = frozenset()


def origins(term: Term) -> frozenset[str]:
    """The names outside the workspace that a term may be, or be made from.

    A call or an instance adds `()`. A class of the workspace has the origins of its bases. A name
    that nothing declares or imports is its own origin, and also lies under each star import.
    """

    def find() -> frozenset[str]:
        plain = Term(term.reading, term.file, term.expr)
        _each(plain.earlier[_STRIDE::_STRIDE])  # so that a long chain needs no deep recursion
        found = _origins(plain)
        return frozenset(sorted(set(found))[:_MAX_ORIGINS])

    return term.reading.once(("origins", term.key), find, _NONE)


def _origins(term: Term) -> Iterable[str]:
    match term.expr:
        case Name() | Imported():
            return _each(declared) if (declared := declarations(term)) else _outside(term)
        case Member(receiver, name):
            if declared := declarations(term):
                return _each(declared)
            inherited = [_shortened(f"{origin}.{name}") for origin in origins(term.at(receiver))]
            return inherited or _each(step(term))
        case Result():
            found = [f"{origin}()" for origin in origins(term.callee)]
            for function in functions(term):
                if function.is_function and function.decl:
                    found += _instances(function, function.decl.type)
            return found or _each(step(term))
        case Declared() if term.is_class:
            parts = ancestors(term)
            bases = [part.at(base) for part in parts if part.decl for base in part.decl.bases]
            named = [term.at(term.decl.value)] if term.decl and term.decl.kind == "type" else []
            return _each([*bases, *named]) + reopened(term)
        case Declared() if term.decl and not term.is_function:
            return _variable(term)
        case facts.This(owner) | facts.Super(owner):
            return _instances(term, Declared(owner))
        case facts.Typed(annotation):
            return _instances(term, annotation)
        case facts.Apply(base, arguments):  # the argument counts too, as in `Arc<Router>`
            return _each(map(term.at, (base, *arguments[:1])))
        case facts.Items(kind):
            return origins(term.at(kind))
        case facts.Operation(whole) | facts.Item(whole):
            return _each(step(term)) or origins(term.at(whole))
    return _each(step(term))


def reopened(holder: Term) -> list[str]:
    """A framework's own class or module stays the framework's when Ruby code adds to it."""
    name = dotted(holder.symbol.qualified) if holder.symbol else ""
    is_ruby = holder.file.path.endswith((".rb", ".rake"))
    return [name] if is_ruby and is_under(name, holder.reading.packages) else []


def _variable(term: Term) -> list[str]:
    assert term.decl
    found = _instances(term, term.decl.type)
    if found and term.decl.kind == "parameter":
        return found
    found += _each(step(term, to_callers=not term.decl.type)[:_MAX_CALLERS])
    if not found and term.decl.kind == "parameter" and (taker := next(term.around).taker):
        return list(origins(taker))  # a library hands its own objects to a callback
    return found


def _outside(term: Term) -> list[str]:
    if imported := import_path(term):
        passed_on = [one.origin for one in meanings(term) if isinstance(one, Outside)]
        found = [imported, *filter(None, passed_on)]
        if imported != term.name:
            return found
    known, scope, found = term.file.facts, getattr(term.expr, "scope", -1), [term.name]
    while scope >= 0:
        stars = (import_path(term.at(star)) for star in known.scopes[scope].stars)
        found += [f"{dotted(star)}.{term.name}" for star in stars if star]
        scope = known.scopes[scope].parent
    return found + [one.origin for one in meanings(term) if isinstance(one, Outside) and one.origin]


def _instances(term: Term, annotation: Expr) -> list[str]:
    found = origins(term.at(annotation)) if annotation else ()
    return [origin.removesuffix("()") + "()" for origin in found]


def _each(terms: Iterable[Term]) -> list[str]:
    return [origin for term in terms for origin in origins(term)]


def _shortened(origin: str) -> str:
    """The middle of a long chain of calls tells nothing."""
    names = origin.split(".")
    return ".".join(names[: _MAX_NAMES - 2] + names[-2:]) if len(names) > _MAX_NAMES else origin
