"""The files that may mention a declaration, and the names that they would use for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from outrider.index import facts
from outrider.index.facts import DEFAULT_EXPORT, Decl
from outrider.index.queries.symbols import module_names
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    FUNCTION_KINDS,
    VARIABLE_KINDS,
    Binding,
    Class,
    Entity,
    Function,
    Namespace,
    Value,
)
from outrider.index.storage.store import File


def spellings(resolver: Resolver, entities: Sequence[Entity]) -> Iterator[tuple[File, str]]:
    """Each file and name once: the entities' own names, then those given by imports and such."""
    store, wanted = resolver.store, set(entities)
    family = entities[0].file.language.modules
    seen: set[tuple[str, str]] = set()
    pending = list(entities)
    while pending:
        names: defaultdict[str, set[str]] = defaultdict(set)
        for name, paths in {(e.decl.name, _reach(resolver, e)): None for e in pending}:
            for path in paths:
                if (path, name) not in seen:
                    seen.add((path, name))
                    names[path].add(name)
        pending = []
        for file in store.files(sorted(names)):
            if file.language.modules != family:
                continue
            here = names[file.path]
            yield from ((file, name) for name in sorted(here))
            for number, decl in enumerate(file.facts.decls):
                source = _source(file, decl)
                # A plain import is in a file that holds the name, so it reaches no further.
                plain = decl.name == source and isinstance(decl.value, facts.Imported)
                if (
                    source in here
                    and not plain
                    and _leads_to(resolver, Entity(file, number), wanted)
                ):
                    pending.append(Entity(file, number))


def denoted(value: Value) -> list[Entity]:
    """The function or class that a value is."""
    if isinstance(value, Function):
        return [entity.canonical() for entity in value.overloads]
    return [value.instance.of] if isinstance(value, Class) else []


def _reach(resolver: Resolver, entity: Entity) -> tuple[str, ...]:
    """The files in which this declaration's name could stand for it."""
    file, decl, words = entity.file, entity.decl, resolver.store.words
    if decl.name == DEFAULT_EXPORT:
        folder = file.path.rpartition("/")[0]
        module = module_names(file.path)
        # `import name from ".."` spells no part of the module's name.
        below = (
            [p for p in resolver.store.paths if p.startswith(folder)]
            if "/".join(module) in (folder, "index")
            else []
        )
        return (file.path, *words.holding(module[-1]), *sorted(below))
    owner = entity.owner
    local = owner and owner.decl.kind in FUNCTION_KINDS
    hidden = decl.kind == "alias" and decl.scope != file.facts.exports and not entity.is_member
    return (
        (file.path,) if local or hidden or not decl.name else (file.path, *words.holding(decl.name))
    )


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
    for meaning in resolver.names.meanings(alias.file, alias.decl.value):
        named = meaning.entities if isinstance(meaning, Binding) else ()
        if alias.decl.kind == "alias" and any(entity.canonical() in wanted for entity in named):
            return True
        if isinstance(meaning, Binding | Namespace):
            values = resolver.evaluator.read(meaning)
            if any(entity in wanted for value in values for entity in denoted(value)):
                return True
    return False
