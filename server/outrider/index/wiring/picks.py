"""Picks: how a row says where, at a call or declaration, a name, path or handler is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from outrider.index import facts
from outrider.index.wiring.declarations import ancestors, declarations, holder_of
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry, functions, items, trace

Pick = Callable[[Term], list[Term]]
"""Any such function will do, so a framework can write its own."""


def nothing(_site: Term) -> list[Term]:
    return []


def itself(site: Term) -> list[Term]:
    return [site]


def receiver(site: Term) -> list[Term]:
    """The `router` of `router.get(…)`."""
    return [site.receiver] if site.receiver else []


def own_name(site: Term) -> list[Term]:
    """The name of the callee or declaration, as a string."""
    return [site.literal(site.name)]


def decorated(site: Term) -> list[Term]:
    """What a decorator stands on, also when the project's own decorator returns it."""
    calls = site, *site.bound.values()
    return [found for call in calls if (found := call.decorated)][:1]


def decorated_function(site: Term) -> list[Term]:
    return [found for found in decorated(site) if found.is_function]


def decorated_class(site: Term) -> list[Term]:
    return [found for found in decorated(site) if found.is_class]


def enclosing_class(site: Term) -> list[Term]:
    """The class that the site, or what it decorates, is written in."""
    inner = site.decorated or site
    holders = (one if one.is_class else holder_of(one) for one in inner.around)
    return [holder for holder in holders if holder][:1]


def block(site: Term) -> list[Term]:
    """The function or block that the site is written in, or else its file."""
    return [next(one for one in site.around if one.is_function or one.is_module)]


def fixed(*texts: str) -> Pick:
    return lambda site: list(map(site.literal, texts))


def argument(position: int | None, *keywords: str) -> Pick:
    """The argument with one of these keywords, or else at a position. -1 is the last."""

    def pick(site: Term) -> list[Term]:
        call = site.call or facts.CallSite(None)
        pairs = zip(
            call.keywords, call.arguments[len(call.arguments) - len(call.keywords) :], strict=True
        )
        named = [site.at(value) for key, value in pairs if key in keywords]
        found = named or ([] if position is None else site.arguments[position:][:1])
        return [term for term in found if term.expr or not site.decorated]

    return pick


def keyword(*names: str) -> Pick:
    """A keyword argument, or that key of an object or map that is passed or spread.

    If the call makes an instance of a subclass, what its constructor passes on counts too.
    """

    def pick(site: Term) -> list[Term]:
        rest = site.call.rest.values if site.call and site.call.rest else ()
        maps = [at for at in site.arguments if not isinstance(at.expr, facts.Text)]
        maps += map(site.at, rest)
        found = argument(None, *names)(site)
        found = found or [value for at in maps for name in names for value in entry(at, name)]
        return found or _from(_base_constructions(site), pick)

    return pick


def arguments(start: int = 0, stop: int | None = None) -> Pick:
    """A slice of the positional arguments. One with no end has what is spread into them too."""

    def pick(site: Term) -> list[Term]:
        spread = [site.at(site.call.rest)] if site.call and site.call.rest and not stop else []
        return [*(given for given in site.arguments[start:stop] if given.expr), *spread]

    return pick


def type_argument(position: int = 0) -> Pick:
    """The `T` of `call<T>()` or of `Base<T>`."""

    def pick(site: Term) -> list[Term]:
        applied = site.expr.arguments if isinstance(site.expr, facts.Apply) else ()
        given = site.call.type_arguments if site.call else applied
        return list(map(site.at, given[position:][:1]))

    return pick


def chained(names: str, pick: Pick) -> Pick:
    """Picks from the calls of these names that follow the site, as `.name("home")` does."""
    return lambda site: _from((call for call in site.chain if call.name in names.split()), pick)


def decorator(names: str, pick: Pick = itself) -> Pick:
    """Picks from the decorators of these names on a declaration, or beside a decorator."""

    def picked(site: Term) -> list[Term]:
        every = (site.decorated or site).decorators
        return _from((call for call in every if call.name in names.split()), pick)

    return picked


def inherited(pick: Pick) -> Pick:
    """Picks from a class, or else from the nearest of its bases that gives anything."""
    return lambda site: next(filter(None, map(pick, ancestors(site))), [])


def member(name: str) -> Pick:
    """A member that a class, file or object has in the workspace."""
    return lambda site: declarations(site.member(name))


def then(pick: Pick, *others: Pick) -> Pick:
    """Picks again from what was picked."""
    return (lambda site: _from(pick(site), then(*others))) if others else pick


def first(*picks: Pick) -> Pick:
    """The first of these that gives anything."""
    return lambda site: next(filter(None, (pick(site) for pick in picks)), [])


def each(*picks: Pick) -> Pick:
    """All that these give."""
    return lambda site: [term for pick in picks for term in pick(site)]


def listed(pick: Pick) -> Pick:
    """The items of the lists that are picked."""
    return then(pick, items)


def edited(pick: Pick, edit: Callable[[str], str | None]) -> Pick:
    """The picked strings after an edit. Those for which it gives None are left out."""

    def picked(site: Term) -> list[Term]:
        return [site.literal(t) for t in map(edit, texts_of(pick(site))) if t is not None]

    return picked


def class_name(pick: Pick) -> Pick:
    """The name of the class that is picked, or that the picked value is an instance of."""

    def names(term: Term) -> list[Term]:
        found = []
        for one in trace(term, lambda at: bool(at.decl and at.is_variable and at.decl.type)):
            kind = one.decl.type if one.decl and one.is_variable else one.expr
            kind = kind.value if isinstance(kind, facts.Items) else kind
            made = one.receiver if one.call and one.name == "new" else None
            found.append((made or one.at(kind)).name)
        return [term.literal(name) for name in dict.fromkeys(found) if name[:1].isupper()]

    return then(pick, names)


def _from(terms: Iterable[Term], pick: Pick) -> list[Term]:
    return [found for term in terms for found in pick(term)]


def _base_constructions(site: Term) -> Iterator[Term]:
    """The calls by which the constructor that a site calls passes on to that of its base."""
    name = site.file.language.constructor
    made = [one for one in functions(site) if one.is_class] if site.call and name else []
    for constructor in (found for one in made for found in declarations(one.member(name))):
        for call in constructor.binding(constructor, site).calls_within():
            if call.name == name and call.receiver and isinstance(call.receiver.expr, facts.Super):
                yield call
