"""How C# finds a member, and picks an overload."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from outrider.index import facts
from outrider.index.facts import EXTENDS, METHODS, TYPES, Name, Ref
from outrider.index.languages.csharp import CONVERTED
from outrider.index.languages.csharp.declarations import EXPLICIT
from outrider.index.languages.csharp.modules import Projects
from outrider.index.resolve.arguments import Site
from outrider.index.resolve.lookups import ExtensionFunctions, InheritedOverloads
from outrider.index.resolve.overloads import ByType
from outrider.index.resolve.values import (
    ANYTHING,
    UNKNOWN,
    Binding,
    Context,
    Entity,
    Function,
    Instance,
    Meaning,
    Outside,
    Value,
    Values,
    entities_of,
)
from outrider.index.storage.store import File

_SUFFIXES = ".cs", ".razor", ".cshtml"


class CSharpLookup(ExtensionFunctions, InheritedOverloads):
    def member(self, receiver: Instance, name: str, space: int, file: File | None) -> list[Meaning]:
        """A call may reach an extension though the type has the name, if no member fits it."""
        found = super().member(receiver, name, space, file)
        own, first = entities_of(found), found[0]
        if not (space & METHODS and isinstance(first, Binding)) or own[0].decl.flags & EXTENDS:
            return found
        extensions = entities_of(self.added(receiver, name, space, file))
        methods = [e for e in own if e.is_function and not e.decl.flags & facts.STATIC]
        context = Context(receiver, first.context.types)
        return [Binding((*methods, *extensions), context, True)] if extensions else found

    def visible(
        self, receiver: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        """An explicit implementation gives way to the type's ordinary members."""
        found = super().visible(receiver, name, space, file)
        ordinary = tuple(e for e in entities_of(found) if not e.decl.flags & EXPLICIT)
        if ordinary and len(found) == 1 and isinstance(first := found[0], Binding):
            return [Binding(ordinary, first.context, first.bound)]
        return found

    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        """An extension that is called by its bare name is passed its receiver."""
        found = super().in_class(file, number, name, space)
        if not any(entity.decl.flags & EXTENDS for entity in entities_of(found)):
            return found
        return [Binding(m.entities, m.context) if isinstance(m, Binding) else m for m in found]

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        """A value of unknown type has the extensions of library types, if no class has the name.

        Most values that a library gives are of unknown type: `builder.Services.AddShop()`.
        """
        if not space & METHODS and space != facts.VALUES:
            return []
        if receiver != UNKNOWN:
            fitting = super().added(receiver, name, METHODS, file)
            if not fitting and _is_a_sequence(receiver) and self.extensions(name, METHODS, file):
                return self.added(UNKNOWN, name, space, file) or [UNKNOWN]
        else:
            found = [e for e in self.extensions(name, METHODS, file) if self._extends_a_library(e)]
            is_free = found and not self._is_a_method(name)
            fitting = [Binding(tuple(found), bound=True)] if is_free else []
        if not fitting and self._all_extensions(name) and not self.extensions(name, METHODS, file):
            return [UNKNOWN]  # the build may bring it into scope in a way that is not read
        own = [entity for entity in entities_of(fitting) if not entity.file.is_prelude]
        if not own or isinstance(receiver, Instance):
            return fitting
        # A library's type is likely to have its own method of a one-word name, such as `Add`.
        is_typed = isinstance(receiver, Outside) and receiver.type
        is_sure = not name[1:].islower() or (is_typed and self.distance(receiver, own[0]) == 0)
        return fitting if is_sure and own == entities_of(fitting) else [UNKNOWN]

    def extensions(self, name: str, space: int, file: File | None) -> list[Entity]:
        """The prelude's, and those whose namespace or class a file has in scope."""
        prelude = self.store.prelude(self.language)
        found = self._all_extensions(name)
        if file and found:
            paths = dict.fromkeys((entity.file.path for entity in found), False)
            seen = self.store.modules(self.language).seen(file.path, paths)
            reach = self._reach(file)
            found = [e for e in found if e.file.path in seen and _homes(e) & reach]
        decls = enumerate(prelude.facts.decls if prelude else ())
        return found + [
            Entity(prelude, n) for n, d in decls if prelude and d.name == name and d.flags & EXTENDS
        ]

    def _all_extensions(self, name: str) -> list[Entity]:
        def search() -> list[Entity]:
            named = self.namespaces.named(self.language, name, METHODS)
            return [entity for entity in named if entity.decl.flags & EXTENDS]

        return self.memo.once(("C# extensions", name), search, circular=[], too_deep=[])

    def _reach(self, file: File) -> set[str | None]:
        """Adds the `using`s of the whole project, and the last names of the `using static`s."""
        modules = self.store.modules(self.language)
        assert isinstance(modules, Projects)
        files = [file, *self.store.files(modules.sharing_usings(file.path))]
        stars = [star for one in files for scope in one.facts.scopes for star in scope.stars]
        return {
            *super()._reach(file),
            *modules.usings(file.path),
            *(star.module for star in stars if isinstance(star, facts.Imported)),
            *(star.name for star in stars if isinstance(star, Name | facts.Member)),
        }

    def outside_member(self, of: Outside, name: str, space: int, file: File) -> list[Meaning]:
        """A capital does not mark a class: `Model.Total` may be a library's property's member."""
        if space & TYPES:
            return super().outside_member(of, name, space, file)
        return self.added(UNKNOWN, name, space, file) or [UNKNOWN]

    def other_names(self, entity: Entity) -> Iterable[str]:
        short = entity.decl.name.removesuffix("Attribute")
        return [short] if short and short != entity.decl.name else []

    def _extends_a_library(self, extension: Entity) -> bool:
        extended = extension.file.facts.decls[extension.decl.parameters[0]].type
        values = self.types.instances(extension.file, extended)
        return not any(isinstance(v, Instance) and not v.of.file.is_prelude for v in values)

    def _is_a_method(self, name: str) -> bool:
        """Whether a type of the workspace has an instance method of this name."""

        def search() -> bool:
            paths = [path for path in self.store.words.holding(name) if path.endswith(_SUFFIXES)]
            return any(
                decl.name == name
                and decl.kind == "method"
                and not decl.flags & (EXTENDS | facts.STATIC)
                for file in self.store.declaring(name, paths)
                for decl in file.facts.decls
            )

        return self.memo.once(("is a method", name), search, circular=True, too_deep=True)


class CSharpOverloads(ByType):
    @staticmethod
    def outside_result(callee: Outside) -> Values:
        """Methods have capitals too, and only `new` constructs."""
        return ANYTHING

    def reached(self, file: File, ref: Ref, binding: Binding) -> Sequence[Entity]:
        """A primary constructor is one symbol with its class."""
        return [
            (e.owner or e) if e.decl.kind == "method" and not e.decl.flags & facts.LISTED else e
            for e in super().reached(file, ref, binding)
        ]

    def score(self, function: Function, entity: Entity, site: Site) -> tuple[float, ...]:
        """A member outranks an extension. Ties go to fewer defaults and type parameters.

        A member of the prelude that takes anything says nothing of what really fits.
        """
        fits, clashes, *nearness = super().score(function, entity, site)
        decl, given = entity.decl, len(site.call.type_arguments)
        if not fits or (given not in (0, len(decl.type_parameters)) and not site.call.constructs):
            return (False,)
        # Between `Action` and `Func<T>`, what a lambda returns decides, so they stay tied.
        has_lambda = any(isinstance(argument, facts.Declared) for argument in site.call.arguments)
        simplicity = -len(decl.parameters), 0 if has_lambda else -len(decl.type_parameters)
        decls = entity.file.facts.decls
        is_vague = entity.file.is_prelude and any(
            decls[n].flags & facts.REST for n in decl.parameters
        )
        return fits, clashes, not (decl.flags & EXTENDS or is_vague), *nearness, *simplicity

    def overrides(self, method: Entity, other: Entity) -> bool:
        generics = len(method.decl.type_parameters), len(other.decl.type_parameters)
        return generics[0] == generics[1] and super().overrides(method, other)

    def distance(self, given: Value, wanted: Value) -> int | None:
        """A `List<Cart>` is no `IEnumerable<Door>`."""
        if isinstance(given, Instance) and isinstance(wanted, Instance) and wanted.arguments:
            for ancestor in self.inheritance.lineage(given):
                held = (
                    ancestor.arguments
                    if isinstance(ancestor, Instance) and ancestor.of == wanted.of
                    else ()
                )
                if any(map(self._are_unrelated, held, wanted.arguments)):
                    return None
        return super().distance(given, wanted)

    def _are_unrelated(self, some: Values, others: Values) -> bool:
        """Whether two type arguments are known, and neither derives from the other."""
        match some, others:
            case [Instance(one)], [Instance(other)]:
                ancestors = self.inheritance.ancestors
                is_ours = not (one.file.is_prelude and other.file.is_prelude)
                return is_ours and one not in ancestors(other) and other not in ancestors(one)
        return False

    def conversions(self, given: Instance) -> Sequence[Instance]:
        return [v for v in self.recursion.operate(given, CONVERTED) if isinstance(v, Instance)]


def _is_a_sequence(value: Value) -> bool:
    """The prelude's LINQ gives an `IEnumerable` where the real one may give an `IQueryable`."""
    of = value.of if isinstance(value, Instance) else None
    return bool(of and of.file.is_prelude and of.decl.name == "IEnumerable")


def _homes(extension: Entity) -> set[str | None]:
    """What brings an extension into scope: its namespace, or the name of its class."""
    holder = extension.owner
    return {holder.namespace, holder.decl.name} if holder else set()
