"""What the resolver and the word index know of a term: its declaration, its callers, its bases."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from outrider.index import facts
from outrider.index.facts import Declared, Expr, Imported, Items, Member, Name
from outrider.index.queries.symbols import module_names, role
from outrider.index.resolve.values import Binding, Entity, Instance, Meaning, Namespace
from outrider.index.storage.store import File
from outrider.index.wiring.terms import MODULE, Term

_MAX_FILES = 200
"""A name in more files than this is looked for only in those that also name what holds it."""
_BUNDLE_CHARACTERS = 100_000
"""A longer file is taken to be a bundle, whose closures no other file calls by their names."""
_COMPOUND = {Member, facts.Operation, facts.Item, Items, facts.Text, facts.Either, facts.Known}


def meanings(term: Term) -> list[Meaning]:
    """What the resolver takes a name, member or import to mean."""
    resolve = term.reading.resolver.meanings
    return term.reading.once(("meanings", term.key), lambda: resolve(term.file, term.expr), [])


def declarations(term: Term) -> list[Term]:
    """The declarations and files of the workspace that a name, member or import leads to."""
    reading = term.reading
    if (places := reading.declared.get(term.key)) is None:
        imported = import_path(term)
        if proxy := reading.proxies.get(imported.rpartition(".")[0]):
            holders: list[Term] = reading.once(("proxy", proxy), lambda: proxy(reading), [])
            return [one for holder in holders for one in declarations(holder.member(term.name))]
        is_ruled = is_under(imported, reading.packages)
        places = [] if is_ruled else _places(term)
        if is_ruled or reading.knows(("meanings", term.key)):
            reading.declared[term.key] = places
    return [Term(reading, file, expr, term.bound) for file, expr in places]


def _places(term: Term) -> list[tuple[File, Expr]]:
    found: list[tuple[File, Expr]] = []
    for meaning in meanings(term):
        if isinstance(meaning, Binding):
            found += [(entity.file, Declared(entity.number)) for entity in meaning.entities]
        elif isinstance(meaning, Namespace):
            found += [(file, MODULE) for file in term.reading.store.files(meaning.module.paths[:1])]
    return [(file, expr) for file, expr in found if is_own(term, file)]


def is_own(term: Term, file: File) -> bool:
    """Whether a file is the workspace's own, and not a built-in's or an installed library's."""
    return not (file.is_prelude or term.reading.store.workspace.is_installed(file.path))


def import_path(term: Term) -> str:
    """The dotted name that a term has by its file's imports. Empty if it starts with no import."""
    expr, names, known = term.expr, list[str](), term.file.facts
    is_imported = False
    for _ in range(32):
        match expr:
            case Member(receiver, name):
                expr, names = receiver, [name, *names]
            case Imported(module, name):
                own = [name] if name not in ("", facts.DEFAULT_EXPORT) else []
                return ".".join([dotted(module), *own, *names])
            case Name(name, scope) if scope >= 0:
                while scope >= 0 and not known.named(scope, name):
                    scope = known.scopes[scope].parent
                decl = known.decls[known.scopes[scope].names[name][0]] if scope >= 0 else None
                if decl is None:  # an import may start with a bare name, as Rust's do
                    return ".".join([name, *names]) if is_imported else ""
                if decl.kind != "alias":
                    break
                expr, is_imported = decl.value, True
            case _:
                break
    return ""


def dotted(module: str) -> str:
    """A module's name with dots between its parts, whichever language wrote it."""
    return re.sub(r"/|::|\\", ".", module.removeprefix("node:").lstrip("\\"))


def is_under(name: str, packages: tuple[str, ...]) -> bool:
    """Whether a dotted name lies in one of some dotted packages."""
    return name.startswith(packages) and any(
        name.startswith(package) and name[len(package) :][:1] in ("", ".", "(")
        for package in packages
    )


def ancestors(holder: Term) -> list[Term]:
    """A class and those of its bases that the workspace declares, nearest first."""
    if not (holder.entity and holder.is_class):
        return []
    inheritance = holder.reading.resolver.inheritance
    lineage = inheritance.lineage(Instance(holder.entity))
    parts = [p for one in lineage if isinstance(one, Instance) for p in inheritance.parts(one.of)]
    return [_term(holder, part) for part in parts if is_own(holder, part.file)]


def classes(term: Term) -> list[Term]:
    """The classes of the workspace that a term may be an instance of."""
    values = term.reading.resolver.value(term.file, term.expr)
    found = [value.of for value in values if isinstance(value, Instance)]
    return [_term(term, entity) for entity in found if is_own(term, entity.file)]


def holder_of(member: Term) -> Term | None:
    """The class that a method or field belongs to, wherever it is written."""
    found = member.entity and member.reading.resolver.inheritance.holder(member.entity)
    return _term(member, found) if found else None


def callers(function: Term, reached: Callable[[Term], list[Term]]) -> list[Term]:
    """The calls of a function outside tests. `reached` gives the functions that a call reaches."""
    holder = holder_of(function)
    bases = {base.key for base in ancestors(holder)} if holder else set()

    def is_meant(other: Term) -> bool:
        if other.key == function.key or (is_constructor and other.key == named.key):
            return True
        above = holder_of(other) if holder and other.name == function.name else None
        if not (above and above.entity and holder and holder.entity):
            return False
        satisfies = function.reading.resolver.members.satisfies
        return above.key in bases or satisfies(holder.entity, above.entity)

    def search() -> list[Term]:
        is_private = not is_default and _stays_local(named, name)
        found = (
            call
            for module in ([named.at(MODULE)] if is_private else modules_using(named, name))
            for call in (module.calls_within() if is_default else module.calls(name))
            if not is_default or isinstance(call.callee.expr, Name | Imported)
        )
        return [call for call in found if any(map(is_meant, reached(call)))]

    constructors = ("__init__", "constructor", "__construct", "initialize")
    is_constructor = bool(holder and holder.name and function.name in (*constructors, holder.name))
    named = holder if holder and is_constructor else function
    is_default = _is_default_export(function)
    name = module_names(function.file.path)[-1] if is_default else named.name or _variable(named)
    if not name:  # it may be called where it is written, as in `(function ($) {…})(jQuery)`
        near = [] if function.taker else function.calls_within()
        return [call for call in near if call.callee.key == function.key]
    return function.reading.once(("callers", function.key), search, [])


def assignments(member: Term) -> list[Term]:
    """The values that a field or variable is given outside its declaration, in literals too."""

    def search() -> Iterator[Term]:
        is_local = next(member.around).is_function and not (
            member.entity and member.entity.is_member
        )
        for module in [member.at(MODULE)] if is_local else modules_using(member, member.name):
            if not any(ref.use == "assigned" for ref in module.file.facts.refs(member.name)):
                continue
            for target, value in _assigned(module, member.name):
                if any(one.key == member.key for one in declarations(target)):
                    yield value

    key = "assignments", member.key
    return member.reading.once(key, lambda: list(search()), [])


def written(module: Term) -> Iterator[Term]:
    """The strings, lists and maps that are written out in the parsed part of a file."""
    return map(module.at, _literals(module))


def _literals(module: Term) -> list[Items | facts.Text]:
    """They are remembered until another body of the file is extracted."""
    known, layout = module.file.facts, module.reading.layout(module.file)

    def gather() -> Iterator[Items | facts.Text]:
        pending: list[Expr | str] = [decl.value for decl in known.decls]
        for call in map(layout.complete().call, range(len(known.calls))):
            pending += (call.callee, *call.arguments)
        while pending:
            if type(expr := pending.pop()) not in _COMPOUND:  # `match` is slow to rule out a type
                continue
            match expr:
                case Member(one) | facts.Operation(one) | facts.Item(one):
                    pending.append(one)
                case Items(_, inner) | facts.Text(_, inner):
                    yield expr
                    pending += inner
                case facts.Either(inner) | facts.Known(inner):
                    pending += inner

    key = "literals", module.file, len(known.bodies)
    return module.reading.once(key, lambda: list(gather()), [])


def _assigned(module: Term, name: str) -> Iterator[tuple[Term, Term]]:
    for number in module.reading.layout(module.file).complete().named.get(facts.ASSIGN, ()):
        call = module.at(facts.Result(number))
        if call.receiver and call.receiver.name == name:
            yield from ((call.receiver, value) for value in call.arguments)
    for literal in _literals(module):
        if isinstance(literal, Items) and name in literal.keys:
            value = literal.values[literal.keys.index(name)]
            yield module.at(Member(literal.value, name)), module.at(value)


def modules_using(term: Term, name: str) -> Iterator[Term]:
    """The files that may use a declaration by a name."""
    store, own = term.reading.store, term.file.path
    paths = [
        path
        for path in store.words.holding(name)
        if role(path)[1] <= role(own)[1]
        if (language := store.language(path)) and language.shares_names(term.file.language)
    ]
    if len(paths) > _MAX_FILES:
        holder, folder = holder_of(term), own.rpartition("/")[0]
        names = [holder.name] if holder and holder.name else module_names(own)[-2:]
        near = {path for word in names for path in store.words.holding(word)}
        paths = [p for p in paths if p in near or p.rpartition("/")[0] == folder][:_MAX_FILES]
    return map(term.reading.module, store.files(paths))


def _stays_local(function: Term, name: str) -> bool:
    """Whether it is inside a function, and is only called there or lies in a library's bundle."""
    file, entity, reading = function.file, function.entity, function.reading
    if not (entity and any(outer.is_function for outer in function.around)):
        return False
    size = reading.once(("size", file.path), lambda: len(reading.store.content(file.path)), 0)
    if size > _BUNDLE_CHARACTERS or entity.is_member:
        return size > _BUNDLE_CHARACTERS
    known = file.facts
    bound = (Declared(n) for n in known.scopes[entity.decl.scope].names.get(name, ()))
    is_named = any(function.expr in (one, known.decls[one.decl].value) for one in bound)
    uses = (ref.use for ref in known.refs(name) if isinstance(ref.expr, Name))
    return is_named and all(use == "called" for use in uses)


def _is_default_export(function: Term) -> bool:
    known = function.file.facts
    defaults = known.scopes[known.exports].names.get(facts.DEFAULT_EXPORT, ())
    exported = [known.whole, *(known.decls[number].value for number in defaults)]
    return function.name == facts.DEFAULT_EXPORT or any(
        expr == function.expr or (isinstance(expr, Name) and expr.name == function.name)
        for expr in exported
    )


def _variable(function: Term) -> str:
    """The name of the variable that a nameless function is assigned to."""
    value = (function.taker or function).expr  # a library may wrap it first
    return next((d.name for d in function.file.facts.decls if d.value == value), "")


def _term(beside: Term, entity: Entity) -> Term:
    return Term(beside.reading, entity.file, Declared(entity.number), beside.bound)
