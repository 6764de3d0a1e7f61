"""The files that may mention a declaration, and the names that they would use for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from outrider.index import facts
from outrider.index.facts import DEFAULT_EXPORT, Decl, Expr
from outrider.index.languages import LANGUAGES, language_of
from outrider.index.languages.language import Language
from outrider.index.queries.symbols import module_names
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    FUNCTION_KINDS,
    UNKNOWN,
    VARIABLE_KINDS,
    Binding,
    Class,
    Entity,
    Function,
    Namespace,
    Outside,
    Value,
    entities_of,
)
from outrider.index.search.roles import FOLDER_FILES
from outrider.index.storage.store import File, Store

_NAMING = frozenset((facts.Name, facts.Member, facts.Declared, facts.Imported))
_MAX_LINKS = 12
_FOREIGN_AHEAD = 24


def spellings(
    resolver: Resolver,
    entities: Sequence[Entity],
    is_wanted: Callable[[str, str], bool] = lambda _path, _name: True,
) -> Iterator[tuple[File, str]]:
    """Each file and name once: the entities' own names, then those given by imports and such.

    Variables in a body that was left for later count only if the caller asks for the name's uses.
    A file is not opened for a name unless `is_wanted` holds of its path and that name.
    """
    store = resolver.store
    wanted = {*entities, *(place for e in entities[:1] for place in resolver.places.of(e))}
    language = entities[0].file.language
    seen: set[tuple[str, str]] = set()
    pending = list(entities)

    def is_foreign(path: str) -> bool:
        return bool((other := store.language(path)) and not other.shares_names(language))

    while pending:
        names: defaultdict[str, set[str]] = defaultdict(set)
        for path, name in _reach(resolver, pending) - seen:
            seen.add((path, name))
            if is_wanted(path, name):
                names[path].add(name)
        pending = []
        store.words.note(foreign := set(filter(is_foreign, names)))  # a script may change language
        # They are judged later, so workers parse some while the others are looked into here.
        saved = sorted(filter(store.workspace.stamp, foreign))
        parses = store.start(saved[:_FOREIGN_AHEAD], urgent=True)
        for file in forgetting(resolver, store.files(sorted(names.keys() - foreign))):
            if not file.language.shares_names(language):
                continue
            here = names[file.path]
            likely = here | {""}
            yield from ((file, name) for name in sorted(here))
            for number, decl in enumerate(file.facts.decls):
                # This loop is hot, so most of a file is passed over at a glance.
                value = decl.value
                if type(value) not in _NAMING or getattr(value, "name", "") not in likely:
                    continue
                source = _source(file, decl)
                # A plain import is in a file that holds the name, so it reaches no further.
                plain = decl.name == source and isinstance(decl.value, facts.Imported)
                if (
                    source in here
                    and not plain
                    and _leads_to(resolver, Entity(file, number), wanted)
                ):
                    pending.append(Entity(file, number))
        store.finish(parses)


def renamed(file: File) -> set[str]:
    """The names for which `spellings` may find another in a file."""
    return {
        source
        for decl in file.facts.decls
        if type(decl.value) in _NAMING and (source := _source(file, decl))
        if not (decl.name == source and isinstance(decl.value, facts.Imported))
    }


def forgetting(resolver: Resolver, files: Iterable[File]) -> Iterator[File]:
    """Goes through files, and now and then has the resolver let go of those it is done with."""
    for file in files:
        resolver.turn_to(file.path)
        yield file


def other_names(resolver: Resolver, entity: Entity) -> list[tuple[Language, str]]:
    """The names besides its own that a declaration goes by, each with the language that has it."""
    store, own = resolver.store, entity.file.language
    if (key := ("sharing names", own.name)) not in store.searches:
        store.searches[key] = [own] + [
            other
            for other in LANGUAGES
            if other.shares_names(own) and other.lookup != own.lookup
            if any(path.endswith(other.suffixes) for path in store.paths)
        ]
    return [
        (language, name)
        for language in store.searches[key]
        for name in resolver.lookups[language].other_names(entity)
    ]


def denoted(value: Value) -> list[Entity]:
    """The function or class that a value is."""
    if isinstance(value, Function):
        return [entity.canonical() for entity in value.overloads]
    return [value.instance.of] if isinstance(value, Class) else []


def imported(file: File, expr: Expr) -> Expr:
    """The import that an expression starts with, such as that of `a` in `a.b.c`, or None."""
    while isinstance(expr, facts.Member):
        expr = expr.receiver
    if not isinstance(expr, facts.Name):
        return expr if isinstance(expr, facts.Imported) else None
    scope, known = expr.scope, file.facts
    while scope >= 0 and not known.named(scope, expr.name):
        scope = known.scopes[scope].parent
    decls = (known.decls[n] for n in (known.named(scope, expr.name) if scope >= 0 else ()))
    return next((decl.value for decl in decls if decl.kind == "alias"), None)


def links(
    resolver: Resolver, file: File, expr: Expr
) -> Iterator[tuple[facts.Name | facts.Member, bool]]:
    """The names that a value came by, nearest first, and whether each was a method call."""
    called = False
    for _ in range(_MAX_LINKS):
        match expr:
            case facts.Result(number):
                expr, called = file.facts.call(number).callee, True
            case facts.Member(receiver):
                yield expr, called
                expr, called = receiver, False
            case facts.Name():
                yield expr, False
                variables = entities_of(resolver.names.meanings(file, expr))[-1:]
                values = [
                    v.decl.value
                    for v in variables
                    if v.file is file and v.decl.kind in VARIABLE_KINDS
                ]
                expr, called = next(iter(values), None), False


def base_name(base: Expr) -> str:
    """The last word of a base's name, as it is written."""
    named = base.base if isinstance(base, facts.Apply) else base
    return named.name if isinstance(named, facts.Name | facts.Member) else ""


def original_name(file: File, expr: Expr) -> str:
    """The name that a bare name was imported from, as `a` for `import a as b`. Else empty."""
    source = imported(file, expr) if isinstance(expr, facts.Name) else None
    return source.name if isinstance(source, facts.Imported | facts.Member) else ""


def _reach(resolver: Resolver, entities: list[Entity]) -> set[tuple[str, str]]:
    """The paths in which each declaration's name could stand for it."""
    store, found = resolver.store, {(entity.file.path, entity.decl.name) for entity in entities}
    public = set()
    for entity in entities:
        file, decl, owner = entity.file, entity.decl, entity.owner
        local = owner and owner.decl.kind in FUNCTION_KINDS
        imported = (
            decl.kind == "alias" and decl.scope != file.facts.exports and not entity.is_member
        )
        if not local:
            found.update(store.registry().spellings(file.path, decl.name))
        if decl.name == DEFAULT_EXPORT:
            found |= {(path, decl.name) for path in _importers(store, file.path)}
        elif decl.name and not (local or imported):
            public.add(decl.name)
            for language, name in other_names(resolver, entity):
                paths = resolver.lookups[language].spelling(name)
                found |= {
                    (p, name)
                    for p in paths
                    if (language_of(p) or language).lookup == language.lookup
                }
    holding = store.words.holding_each(public)
    return found | {(path, name) for name, paths in holding.items() for path in paths}


def _importers(store: Store, path: str) -> list[str]:
    """An import spells the module's name, unless it is like `..` and so lies below it."""
    folder, _, name = path.rpartition("/")
    stands_for_folder = name.partition(".")[0] in FOLDER_FILES
    below = [other for other in store.paths if stands_for_folder and other.startswith(folder)]
    return store.words.holding(module_names(path)[-1]) + below


def _source(file: File, decl: Decl) -> str | None:
    """The name that a declaration may be another name for."""
    if decl.kind == "alias" or decl.kind in VARIABLE_KINDS:
        match decl.value:
            case facts.Name(name) | facts.Member(_, name):
                return name
            case facts.Declared(number):
                return file.facts.decls[number].name
            case facts.Imported(_, name):
                return name or DEFAULT_EXPORT
    return None


def _leads_to(resolver: Resolver, alias: Entity, wanted: set[Entity]) -> bool:
    """Whether it is another name for one of the declarations, or may be if an import resolved."""
    source = _source(alias.file, alias.decl)
    renames = alias.decl.kind == "alias" and source != alias.decl.name
    for meaning in resolver.names.meanings(alias.file, alias.decl.value):
        is_unresolved = meaning.origin if isinstance(meaning, Outside) else meaning == UNKNOWN
        if renames and is_unresolved and any(entity.decl.name == source for entity in wanted):
            return True
        named = meaning.entities if isinstance(meaning, Binding) else ()
        if alias.decl.kind == "alias" and any(entity.canonical() in wanted for entity in named):
            return True
        if isinstance(meaning, Binding | Namespace):
            values = resolver.evaluator.read(meaning)
            if any(entity in wanted for value in values for entity in denoted(value)):
                return True
    return False
