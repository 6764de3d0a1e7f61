"""Where a name is declared, and what a function calls."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.languages.language import PRELUDE
from outrider.index.model import Call, Span, Symbol
from outrider.index.queries.symbols import entity_of, listed, module_names, role, symbol_of
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    FUNCTION_KINDS,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Class,
    Entity,
    Function,
    Inherited,
    Meaning,
    Namespace,
    space_of,
)
from outrider.index.search.passages import module
from outrider.index.storage.store import File

_MAX_GUESSES = 3
_MAX_GUESS_FILES = 40
"""A name in more files than this is too common to guess at."""


def definitions(resolver: Resolver, file: File, line: int, column: int) -> list[Symbol]:
    """A cursor just past a name counts as on it, unless another name starts there."""
    here = [
        (ref.end_column == column, ref)
        for _, ref in file.facts.refs_on(line, line)
        if ref.column <= column <= ref.end_column
    ]
    for number, decl in enumerate(file.facts.decls):
        if decl.line == line and decl.name and decl.kind not in ("extension", "object"):
            symbol = symbol_of(entity := Entity(file, number))
            if not decl.column <= column <= symbol.span.end_column:
                continue
            if decl.kind == "alias" and not here:
                return meant(resolver, file, Ref(line, column, column, "imported", decl.value))
            if decl.kind != "alias" and all(ref.use == "assigned" for _, ref in here):
                if decl.kind == "parameter" and (
                    given := resolver.lookups[file.language].injected(entity)
                ):
                    return [symbol_of(given)]
                own = entity.canonical() if decl.kind in VARIABLE_KINDS else entity
                return [symbol_of(place) for place in resolver.places.defined(own, file)]
    return meant(resolver, file, min(here, key=lambda pair: pair[0])[1]) if here else []


def targets(resolver: Resolver, file: File, ref: Ref, meaning: Meaning) -> list[Entity]:
    """The declarations that one meaning of a use resolves to, with overloads told apart."""
    if not isinstance(meaning, Binding):
        values = resolver.evaluator.read(meaning) if isinstance(meaning, Namespace) else ()
        whole = [
            v.overloads[0] if isinstance(v, Function) else v.instance.of
            for v in values
            if isinstance(v, Function | Class)
        ]
        return [entity.canonical() for entity in whole if entity.decl.name]
    if meaning.as_property:
        getter, *setters = meaning.entities
        return setters if setters and ref.use == "assigned" else [getter]
    reached = resolver.overloads[file.language].reached(file, ref, meaning)
    return list(dict.fromkeys(entity.canonical() for entity in reached))


def distinct(resolver: Resolver, symbols: list[Symbol]) -> list[Symbol]:
    """Each symbol once: a prototype gives way to its definition, and a class's parts to one."""
    found: list[Symbol] = []
    for symbol in symbols:
        entity = entity_of(resolver.store, symbol)
        if entity and (entity.is_open or entity.decl.flags & facts.PROTOTYPE):
            primary = resolver.namespaces.primary(entity)
            found += map(symbol_of, resolver.places.defined(primary, entity.file))
        else:
            found.append(symbol)
    return list(dict.fromkeys(found))


def callees(resolver: Resolver, function: Entity) -> list[Call]:
    file, decl = function.file, function.decl
    calls, unsure = [], []
    refs = file.facts.refs_on(decl.first_line, decl.last_line)
    if resolver.store.modules(file.language).has_headers:  # any file may hold each definition
        resolver.store.words.holding_each({name for name, ref in refs if ref.use == "called"})
    for name, ref in refs:
        if ref.use == "called" and decl.covers(ref.line, ref.column):
            span = Span(file.path, ref.line, ref.column, ref.end_column)
            found = meant(resolver, file, ref)
            if not found and UNKNOWN in resolver.names.meanings(file, ref.expr):
                unsure.append((span, name, ref))
            else:
                calls.append(Call(span, name, found, confirmed=True))
    holding = resolver.store.words.holding_each({name for _, name, _ in unsure})
    for span, name, ref in unsure:
        guesses = _guesses(resolver, file, ref, name, holding[name])
        calls.append(Call(span, name, guesses, confirmed=False))
    return sorted(calls, key=lambda call: call.span)


def meant(resolver: Resolver, file: File, ref: Ref) -> list[Symbol]:
    """The declarations that one use of a name resolves to."""
    found: list[Symbol] = []
    if isinstance(ref.expr, facts.Super):
        for value in resolver.evaluator.value(file, ref.expr):
            if isinstance(value, Inherited):
                constructors = [f.overloads[0].canonical() for f in resolver.signatures.of(value)]
                entities = constructors or resolver.inheritance.ancestors(value.owner)[1:2]
                found += [symbol_of(entity) for entity in entities]
    for meaning in resolver.names.meanings(file, ref.expr, space=space_of(ref)):
        entities = targets(resolver, file, ref, meaning)
        found += (
            symbol_of(e) for entity in entities for e in resolver.places.defined(entity, file)
        )
        if isinstance(meaning, Namespace) and not entities:
            found += (module(p, 1, 1, module_names(p)[-1]) for p in meaning.module.paths[:1])
    return [symbol for symbol in dict.fromkeys(found) if symbol.path != PRELUDE]


def _guesses(resolver: Resolver, file: File, ref: Ref, name: str, paths: list[str]) -> list[Symbol]:
    """The methods of this name that the call fits, if they are few."""
    paths = [path for path in paths if role(path) <= role(file.path)]
    if not isinstance(ref.expr, facts.Member) or len(paths) > _MAX_GUESS_FILES:
        return []
    # An outlined language does not tell a call of a function from one of a method.
    kinds = FUNCTION_KINDS if file.language.outlined else ("method",)
    call = file.facts.call(ref.call)
    found = {
        symbol_of(entity.canonical())
        for other in resolver.store.declaring(name, paths)
        if other.language.shares_names(file.language)
        for entity in listed(other, name)
        if entity.decl.kind in kinds
        if resolver.overloads[other.language].may_reach(call, entity, bound=True)
    }
    return sorted(found, key=lambda symbol: symbol.span) if len(found) <= _MAX_GUESSES else []
