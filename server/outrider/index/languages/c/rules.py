"""How C and C++ find a member, and pick an overload."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from outrider.index import facts
from outrider.index.facts import Apply, Builtin, CallSite, Expr, Member, Name, Ref, TypeOf
from outrider.index.languages.c import ARGUMENT_LIST, CONST, CONSTRUCTOR, MOVED, POINTER, REFERENCE
from outrider.index.resolve.arguments import Site
from outrider.index.resolve.lookups import ImplicitThis
from outrider.index.resolve.overloads import CONVERTED, ByType
from outrider.index.resolve.values import (
    NO_CONTEXT,
    UNKNOWN,
    Binding,
    Context,
    Entity,
    Function,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Value,
    entities_of,
)
from outrider.index.storage.store import File

_MAX_STORING_FILES = 20
"""If more files name a function, only its own is searched for the fields that it is stored in."""
_ONE_ARGUMENT = CallSite(None, (None,))


class CLookup(ImplicitThis):
    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        """A function that is defined as `outer::name` sees the names of a namespace `outer`."""
        owner = file.facts.decls[file.facts.scopes[number].owner]
        if (found := super().in_class(file, number, name, space)) or owner.kind != "extension":
            return found
        return [
            meaning
            for outer in self.recursion.value(file, owner.value)
            if isinstance(outer, Namespace)
            for meaning in self.scopes.exported(outer, name.name, space=space, file=file)
            if meaning != UNKNOWN
        ] or self._around(file, owner.value, name, space)

    def _around(self, file: File, written: Expr, name: Name, space: int) -> list[Meaning]:
        """What a name means in the classes and namespaces that hold the class `written`."""
        for inner in entities_of(self.recursion.meanings(file, written))[:1]:
            if inner.owner and not inner.file.is_prelude:
                is_member = inner.is_member
                if is_member and (
                    found := self.in_class(inner.file, inner.decl.scope, name, space)
                ):
                    return found
                if not is_member and inner.namespace:
                    return self.scopes.in_namespace(file, inner.namespace, name.name, space)
        return []

    def declared(
        self, receiver: Instance, name: str, space: int, static: bool, after: Entity | None
    ) -> list[Meaning]:
        """A number is the position of a field, as in an initializer."""
        if not name.isdigit():
            return super().declared(receiver, name, space, static, after)
        file, body = receiver.of.file, receiver.of.decl.body
        numbers = sorted(n for group in file.facts.scopes[body].names.values() for n in group)
        fields = [n for n in numbers if file.facts.decls[n].kind == "field"]
        return [Binding((Entity(file, n),)) for n in fields[int(name) : int(name) + 1]]

    def only_assigns(self, entity: Entity) -> bool:
        return False

    def other_names(self, entity: Entity) -> Iterable[str]:
        if not entity.file.language.shares_names(self.language):
            return ()
        return {field.decl.name for field in self.holders(entity)}

    def spelling(self, other_name: str) -> list[str]:
        """The files that call a field of this name."""
        if (key := ("calling a field", other_name)) not in self.store.searches:
            word = re.escape(other_name)
            called = re.compile(rf"{word}(?<=[.>]{word})\)?\s*\(").search
            paths = self.store.work.through("Looking for calls", super().spelling(other_name))
            self.store.searches[key] = [path for path in paths if called(self.store.content(path))]
        return list(self.store.searches[key])

    def holders(self, function: Entity) -> set[Entity]:
        """The fields that a function's address is stored in."""
        name, holding = function.decl.name, self.store.words.holding
        is_stored = function.decl.kind == "function" and not function.decl.flags & facts.MACROS
        if not (is_stored and self.seeks_possible):
            return set()

        def search() -> set[Entity]:
            paths = [] if function.decl.flags & facts.PRIVATE else holding(name)
            paths = paths if 0 < len(paths) <= _MAX_STORING_FILES else [function.file.path]
            found: set[Entity] = set()
            for file in self.store.files(paths):
                if any(ref.use == "read" for ref in file.facts.refs(name)):
                    for call in map(file.facts.call, range(len(file.facts.calls))):
                        match call:
                            case CallSite(Member(field, facts.ASSIGN), [Name(stored)]) if (
                                stored == name
                            ):
                                found.update(entities_of(self.recursion.meanings(file, field)))
            return found

        return self.memo.once(("holders", function), search, circular=set(), too_deep=set())


class COverloads(ByType):
    """C has no overloads: its namesakes are variants, of which a build takes one."""

    def reached(self, file: File, ref: Ref, binding: Binding) -> Sequence[Entity]:
        entities = binding.entities
        if any(e.decl.flags & facts.MACROS for e in entities) or _is_c(file):
            return entities
        functions = tuple(e for e in entities if e.is_function)
        if functions and ref.call >= 0:
            site = Site(file, file.facts.call(ref.call))
            return self.choose(Function(functions, binding.context, binding.bound), site)
        return super().reached(file, ref, binding) or entities

    def may_reach(self, call: CallSite, function: Entity, *, bound: bool) -> bool:
        """A macro among the arguments may stand for several, so only a method is ruled out."""
        owner = function.owner  # one that is defined outside its class does not repeat the defaults
        is_in_class = function.is_member and owner and owner.decl.kind == "class"
        return not is_in_class or super().may_reach(call, function, bound=bound)

    def same_parameters(self, one: Entity, other: Entity, context: Context = NO_CONTEXT) -> bool:
        if _is_c(one.file) or _is_c(other.file):
            return True
        (shape, names), (other_shape, other_names) = _signature(one), _signature(other)
        if shape != other_shape:
            return False
        if names == other_names:
            return True
        types = (one.file.facts.decls[number].type for number in one.decl.parameters)
        renamed = (t for t, a, b in zip(types, names, other_names, strict=True) if a != b)
        are_known = all(UNKNOWN not in self.types.instances(one.file, t) for t in renamed)
        return are_known and super().same_parameters(one, other, context)

    def distance(self, given: Value, wanted: Value) -> int | None:
        """A class's constructor of one argument may convert anything."""
        if isinstance(wanted, Outside) and wanted.type == ARGUMENT_LIST:
            return 0 if given == wanted else None
        found = super().distance(given, wanted)
        if found is None and isinstance(wanted, Instance):
            constructors = entities_of(self.members.declared(wanted, CONSTRUCTOR))
            if any(self.may_reach(_ONE_ARGUMENT, one, bound=True) for one in constructors):
                return CONVERTED
        return found


def _is_c(file: File) -> bool:
    return file.language.name == "c"


def _signature(function: Entity) -> tuple[list[int], list[str]]:
    """The flags that tell a function from its overloads, and the names of its parameters' types."""
    parameters = [function.file.facts.decls[number] for number in function.decl.parameters]
    shape = [
        parameter.flags & (POINTER | REFERENCE | MOVED | facts.REST) for parameter in parameters
    ]
    return [function.decl.flags & CONST, *shape], [_spelled(p.type) for p in parameters]


def _spelled(written: Expr) -> str:
    match written:
        case Name(name) | Member(_, name) | TypeOf(Builtin(name)):
            return name
        case Apply(base, arguments):
            return " ".join(map(_spelled, (base, *arguments)))
    return ""
