"""What the resolver can know of an expression: the values that it may hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from outrider.index import facts
from outrider.index.facts import Decl
from outrider.index.languages.language import Language, Module
from outrider.index.storage.store import File

TYPE_KINDS = ("class", "interface", "enum", "type", "type parameter")
FUNCTION_KINDS = ("function", "method")
VARIABLE_KINDS = ("variable", "field", "parameter")
A_TYPE = 1
"""The space of a type's name, in a language that has no `facts.SPACES`."""
_MAX_VALUES = 12
_MAX_NESTED_VALUES = 60


class _Value(Struct, frozen=True, gc=False):
    pass


Place = tuple[str, int, int, str]
"""A declaration's path, line, column and name."""


class Entity(_Value, frozen=True):
    """A declaration in a file."""

    file: File
    number: int

    @property
    def decl(self) -> Decl:
        return self.file.facts.decls[self.number]

    @property
    def owner(self) -> Entity | None:
        """The declaration that it is written in."""
        owner = self.file.facts.scopes[self.decl.scope].owner
        return Entity(self.file, owner) if owner >= 0 else None

    @property
    def place(self) -> Place:
        """Tells it from others after its file has left memory, which its number may not."""
        decl = self.decl
        return self.file.path, decl.line, decl.column, decl.name

    @property
    def parameters(self) -> tuple[int, ...]:
        """The numbers of a function's parameters, which may have been left for later."""
        if self.decl.body < 0 and self.decl.kind in FUNCTION_KINDS:
            self.file.facts.extract([self.number])
        return self.decl.parameters

    @property
    def is_member(self) -> bool:
        return self.file.facts.scopes[self.decl.scope].kind == "class"

    @property
    def namespace(self) -> str | None:
        """The `Scope.namespace` that it is declared in."""
        return self.file.facts.scopes[self.decl.scope].namespace

    @property
    def own_namespace(self) -> str:
        """The full name of a class or module that `is_open`, under which its members are found."""
        return self.file.facts.scopes[self.decl.body].namespace or ""

    @property
    def is_open(self) -> bool:
        """Whether it is a class or a module of which other files may declare parts."""
        body = self.decl.body
        return body >= 0 and self.file.facts.scopes[body].namespace is not None

    @property
    def is_function(self) -> bool:
        """One that is called, which a property is not."""
        return self.decl.kind in FUNCTION_KINDS and not self.decl.flags & facts.PROPERTY

    def namesakes(self) -> list[Entity]:
        scope = self.file.facts.scopes[self.decl.scope]
        if scope.kind == "function":  # its body may assign to a parameter
            self.file.facts.extract([scope.owner])
        numbers = self.file.facts.named(self.decl.scope, self.decl.name)
        return [Entity(self.file, n) for n in numbers] if self.number in numbers else [self]

    def generated(self) -> list[Decl]:
        """The members that a tool makes from it."""
        made = (decl for decl in self.file.facts.decls if decl.flags & facts.GENERATED)
        return [decl for decl in made if decl.value == facts.Declared(self.number)]

    def canonical(self) -> Entity:
        """The one that stands for all of a variable's assignments or a function's overloads."""
        if self.decl.kind in VARIABLE_KINDS:
            known = self.file.canonicals
            if self.number not in known:
                group = [e for e in self.namesakes() if e.decl.kind in VARIABLE_KINDS]
                best = min(group, key=lambda e: (not e.decl.type, e.decl.flags & facts.DEFERRED))
                known |= {entity.number: best.number for entity in group}
            return Entity(self.file, known[self.number])
        if self.decl.flags & facts.GENERATED and isinstance(self.decl.value, facts.Declared):
            return Entity(self.file, self.decl.value.decl)
        if self.decl.flags & facts.SECONDARY:
            group = [e for e in self.namesakes() if e.decl.kind == self.decl.kind]
            return min(group, key=lambda e: e.decl.flags & facts.SECONDARY)
        return self


class Borrowed(Entity, frozen=True):
    """A method that a class inherits from outside the workspace. `number` is the class's."""

    name: str

    @property
    def decl(self) -> Decl:
        """It is placed at the name of its class, and takes any arguments."""
        of = self.file.facts.decls[self.number]
        flags = facts.WRAPPED | (facts.METHODS if of.flags & facts.SPACES else 0)
        return Decl(self.name, "method", of.body, of.line, of.column, of.first_line, of.line, flags)


class Unknown(_Value, frozen=True):
    """Could be anything, the workspace's own classes included."""


class Outside(_Value, frozen=True):
    """Declared outside the workspace, as far as can be told."""

    name: str = ""
    """Empty for an instance of an outside type."""
    exact: bool = True
    """False when it may turn out to be, or to stand in for, an object of the workspace."""
    type: str = ""
    """The name of an instance's type."""
    origin: str = ""
    """The dotted name of the unresolved import that it came by. Empty for the language's own."""
    holds: Values = ()
    """The type argument of an instance whose type takes just one."""


class Instance(_Value, frozen=True):
    of: Entity
    arguments: tuple[Values, ...] = ()
    exact: bool = False
    """Not of a subclass."""


class Class(_Value, frozen=True):
    """A class, enum or namespace itself."""

    instance: Instance


class Inherited(_Value, frozen=True):
    """`super`: the receiver, with only the members that come after `owner`'s."""

    owner: Entity
    receiver: Instance


class Namespace(_Value, frozen=True):
    module: Module
    language: Language


class Context(_Value, frozen=True):
    """What `this` and the type parameters stand for while a declaration is read."""

    receiver: Instance | None = None
    types: tuple[tuple[Entity, Values], ...] = ()


class Function(_Value, frozen=True):
    overloads: tuple[Entity, ...]
    context: Context
    bound: bool = False
    """Reached through an instance, which fills its receiver parameter."""


class Binding(_Value, frozen=True):
    """What a name leads to: the declarations, in one scope, that may reach it."""

    entities: tuple[Entity, ...]
    context: Context = Context()
    bound: bool = False
    as_property: bool = False
    """They are a getter and its setters, which the use spells as a property."""


Value: TypeAlias = Unknown | Outside | Instance | Class | Inherited | Namespace | Function
Values: TypeAlias = tuple[Value, ...]
"""Empty for null."""
Meaning: TypeAlias = Binding | Namespace | Outside | Unknown
Ancestor: TypeAlias = Instance | Outside | Unknown

UNKNOWN = Unknown()
OUTSIDE_MEMBER = Outside("?")
"""Declared outside the workspace, but it could hold anything."""
ANYTHING: Values = (UNKNOWN,)
NOTHING: Values = ()
NO_CONTEXT = Context()


def union(groups: Iterable[Iterable[Value]]) -> Values:
    values = tuple(dict.fromkeys(value for group in groups for value in group))
    return values if len(values) <= _MAX_VALUES else (*values[:_MAX_VALUES], UNKNOWN)


def bounded(arguments: Iterable[Values]) -> tuple[Values, ...]:
    """Type arguments, without any too large: a recursive generic can double at each step."""
    return tuple(values if _is_small(values) else ANYTHING for values in arguments)


def _is_small(values: Values) -> bool:
    found = list(values)
    for value in found:
        match value:
            case Instance(_, arguments):
                found += (inner for held in arguments for inner in held)
            case Outside(holds=held):
                found += held
            case Class(instance) | Inherited(_, instance):
                found.append(instance)
            case Function(_, Context(receiver, types)):
                found += (inner for _, held in types for inner in held)
                found += [receiver] if receiver else []
        if len(found) > _MAX_NESTED_VALUES:
            return False
    return True


def is_known(values: Values) -> bool:
    """Down to the type arguments."""
    return bool(values) and all(
        all(map(is_known, v.arguments)) and len(v.arguments) >= len(v.of.decl.type_parameters)
        if isinstance(v, Instance)
        else v != UNKNOWN
        for v in values
    )


def outside_instance(of: Outside, *, exact: bool, holds: Values = ()) -> Outside:
    """An instance of a type that is declared outside the workspace."""
    return Outside("", exact, of.name, of.origin, holds)


def outside_member(of: Outside, name: str) -> Outside | Unknown:
    """A member of a class, module or variable that is declared outside the workspace."""
    if of.exact or name[:1].isupper():
        return Outside(name, origin=of.origin and f"{of.origin}.{name}")
    return UNKNOWN


def as_base(value: Value) -> Ancestor:
    """What a value that a class names as its base stands for in a lineage."""
    if isinstance(value, Outside):
        return Outside(type=value.type, origin=value.origin)
    return value if isinstance(value, Instance) else UNKNOWN


def entities_of(meanings: Iterable[Meaning]) -> list[Entity]:
    return [entity for m in meanings if isinstance(m, Binding) for entity in m.entities]


def gathered(found: list[Meaning]) -> list[Meaning]:
    """The declarations of a name in several places. Overloads become one binding."""
    bindings = [meaning for meaning in found if isinstance(meaning, Binding)]
    if len(bindings) > 1 and all(e.decl.kind in FUNCTION_KINDS for e in entities_of(bindings)):
        return [merged(bindings)]
    return [*bindings] or found


def merged(bindings: list[Binding]) -> Binding:
    types = tuple(pair for binding in bindings for pair in binding.context.types)
    context = Context(bindings[0].context.receiver, types)
    return Binding(tuple(entities_of(bindings)), context, bindings[0].bound)


def space_of(ref: facts.Ref) -> int:
    named = ref.expr.space if isinstance(ref.expr, facts.Name | facts.Member) else 0
    return named or (A_TYPE if ref.is_type else 0)


def loosened(values: Values) -> Values:
    """The same values, allowing for subclasses."""
    return tuple(Instance(v.of, v.arguments) if isinstance(v, Instance) else v for v in values)
