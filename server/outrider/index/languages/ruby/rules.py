"""How Ruby finds a constant or a method, and what a call may run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from outrider.index import facts
from outrider.index.facts import CallSite, Decl, Name, Ref
from outrider.index.languages.ruby import (
    BARE,
    CLASS_METHODS,
    IN_BLOCK,
    INITIALIZE,
    MAIN,
    NEW,
    rails,
)
from outrider.index.queries.certainty import EXCLUDED, POSSIBLE, Verdict, possible, surest
from outrider.index.queries.dispatch import Ducks
from outrider.index.resolve.lookups import Mixins
from outrider.index.resolve.overloads import Overloads
from outrider.index.resolve.values import (
    NO_CONTEXT,
    OUTSIDE_MEMBER,
    UNKNOWN,
    Binding,
    Class,
    Entity,
    Instance,
    Meaning,
    Outside,
    Value,
    entities_of,
)
from outrider.index.search.roles import is_test
from outrider.index.storage.store import File

_EVERYWHERE = ("Object", "Kernel")


class RubyLookup(Mixins):
    def in_class(self, file: File, number: int, name: Name, space: int) -> list[Meaning]:
        """A constant of a class around the code, or failing those, an inherited one."""
        if not space & facts.TYPES:
            return []
        scopes, at, classes = file.facts.scopes, name.scope, []
        while at >= 0:
            classes += [at] if scopes[at].kind == "class" else []
            at = scopes[at].parent
        namespace, found = scopes[number].namespace, []
        if namespace and (name.name not in namespace.split(".") or self._has_own_file(name.name)):
            found = self.scopes.in_namespace(file, namespace, name.name, space)
        if not found and (own := scopes[number].names.get(name.name)):
            found = self.scopes.declared(file, own, NO_CONTEXT, space=space)
        if found or number != classes[-1] or not self._is_nested_somewhere(name.name):
            return found
        inner = Entity(file, scopes[classes[0]].owner)
        heirs: Iterable[Value] = [Instance(inner)]
        if _is_mixin(file, name):  # the class's own ancestors are being worked out
            heirs = (v for base in inner.decl.bases for v in self.types.instances(file, base))
        return [
            meaning
            for heir in heirs
            if isinstance(heir, Instance)
            for meaning in self.recursion.declared(heir, name.name, space=space)
        ]

    def _is_nested_somewhere(self, name: str) -> bool:
        """Whether any class or module declares a constant, so that it can be inherited."""
        if (key := ("nested constant", name)) not in self.store.searches:
            named = self.namespaces.named(self.language, name, facts.TYPES)
            self.store.searches[key] = any(one.decl.scope for one in named)
        return bool(self.store.searches[key])

    def _has_own_file(self, name: str) -> bool:
        """Whether a module may hold its namesake, as with `parser/parser.rb`.

        To be sure would take a parse of each of the module's files, and a library has thousands.
        """

        def search() -> bool:
            stem, paths = name.lower(), self.store.words.holding(name)
            plain = (f"/{path}".replace("_", "").lower() for path in paths)
            return any(f"/{stem}/" in path and path.endswith(f"/{stem}.rb") for path in plain)

        return self.memo.once(("nests", name), search, circular=True, too_deep=True)

    def static_member(
        self, of: Instance, name: str, space: int, file: File | None
    ) -> list[Meaning]:
        if space & facts.TYPES:
            namespace = of.of.own_namespace
            return (
                (file and namespace and self.scopes.in_namespace(file, namespace, name, space))
                or self.recursion.declared(of, name, space=space, static=True)
                or [Outside(name, origin=f"{namespace}.{name}")]  # a library's module, reopened
            )
        found = self.recursion.declared(of, name, space=space, static=True)
        if name == NEW and not found:
            return self.recursion.declared(of, INITIALIZE, space=space) or [OUTSIDE_MEMBER]
        if not found and rails.forwards_to_instance(self, of):
            found = self.recursion.declared(of, name, space=space)
        return found or self.added(Class(of), name, space, file) or [self._unfound(of, static=True)]

    def added(self, receiver: Value, name: str, space: int, file: File | None) -> list[Meaning]:
        """What the workspace adds to a library's class, to every object, or to views."""
        library = receiver.type if isinstance(receiver, Outside) else ""
        if file and library == MAIN and space == facts.FIELDS:
            return rails.assigned(self, file, name)
        if not (file and space & facts.METHODS) or receiver == UNKNOWN:
            return []
        if isinstance(receiver, Instance) and (supplied := self._supplied(receiver.of, name)):
            return supplied
        for reopened in filter(None, (library, *_EVERYWHERE)):
            for one in self.namespaces.declared(self.language, "", reopened, facts.TYPES):
                if one.is_open and (
                    found := self.recursion.declared(Instance(one), name, space=space)
                ):
                    return found
        is_bare = space & BARE == BARE
        if is_bare and rails.is_view(file) and (helpers := rails.helpers(self, name)):
            return [Binding(tuple(helpers))]
        own = file.facts.scopes[0].names.get(name, ()) if is_bare else ()
        if found := self.scopes.declared(file, own, NO_CONTEXT, space=facts.METHODS):
            return found
        functions = self.namespaces.declared(self.language, "", name, facts.METHODS)
        public = [one for one in functions if not one.decl.flags & facts.PRIVATE]
        if is_bare and public and self._is_plain(receiver, space, file):
            return [Binding(tuple(public))]
        is_open = space == IN_BLOCK or library == MAIN
        return [UNKNOWN] if is_open or (functions and (is_bare or functions != public)) else []

    def _is_plain(self, receiver: Value, space: int, file: File) -> bool:
        """Whether no library can have given `self` a method that hides a top-level one."""
        of = receiver.instance if isinstance(receiver, Class) else receiver
        if not isinstance(of, Instance):
            return space != IN_BLOCK and not rails.is_view(file)
        return all(isinstance(ancestor, Instance) for ancestor in self.inheritance.lineage(of))

    def _supplied(self, module: Entity, name: str) -> list[Meaning]:
        """A method that a module lacks, if every class that includes the module has one."""
        if module.decl.kind != "module":
            return []

        def search() -> list[Entity]:
            return [
                includer
                for file in self.store.files(self.store.words.holding(module.decl.name))
                for mixin in (Entity(file, number) for number in file.facts.extensions)
                if not mixin.decl.flags & facts.STATIC and not is_test(file.path)
                for base in mixin.decl.bases
                if Instance(module) in self.types.instances(file, base)
                for includer in self.inheritance.extended(mixin)
            ]

        includers: list[Entity] = self.memo.once(
            ("includers", module), search, circular=[], too_deep=[]
        )
        found = [
            self.recursion.declared(Instance(one), name, space=facts.METHODS) for one in includers
        ]
        methods = dict.fromkeys(entities_of(meaning for each in found for meaning in each))
        if not (found and all(found)):
            return []
        return [*(Binding((method,)) for method in methods), UNKNOWN]

    def missing(self, receiver: Instance) -> Meaning:
        return self._unfound(receiver, static=False)

    def _unfound(self, of: Instance, *, static: bool) -> Meaning:
        """Every object has methods from outside. A module's `self` may be of any class."""
        is_open = (
            (of.of.decl.kind == "module" and not static)
            or UNKNOWN in self.inheritance.lineage(of)
            or self.recursion.declared(of, "method_missing", space=facts.METHODS, static=static)
        )
        return UNKNOWN if is_open else OUTSIDE_MEMBER

    def searched(self, receiver: Instance, static: bool) -> Iterable[tuple[Instance, bool]]:
        """A class also has the `ClassMethods` of its modules, and a module its own functions."""
        yield from super().searched(receiver, static)
        if not static:
            return
        if receiver.of.decl.kind == "module":
            parts = self.namespaces.parts(receiver.of)
            if any(part.decl.flags & facts.STATIC for part in parts):
                yield from super().searched(receiver, False)
        for module in self.inheritance.ancestors(receiver.of)[1:]:
            for part in self.namespaces.parts(module) if module.decl.kind == "module" else ():
                for number in part.file.facts.scopes[part.decl.body].names.get(CLASS_METHODS, ()):
                    yield Instance(Entity(part.file, number)), False
                if "included" in part.file.facts.names:  # its block declares on the includer
                    yield Instance(module), True

    def on_side(
        self, decls: list[Decl], numbers: Sequence[int], space: int, static: bool
    ) -> Sequence[int]:
        """Of several methods of one name, a `def` replaces the one that a macro made."""
        shared = facts.TYPES | facts.OPTIONAL
        found = [
            n
            for n in numbers
            if decls[n].flags & shared or bool(decls[n].flags & facts.STATIC) == static
        ]
        return [n for n in found if not decls[n].flags & facts.WRAPPED] or found

    def other_names(self, entity: Entity) -> Iterable[str]:
        return (NEW,) if entity.decl.name == INITIALIZE else super().other_names(entity)


class RubyOverloads(Overloads):
    def may_reach(self, call: CallSite, function: Entity, *, bound: bool) -> bool:
        """Keywords may make one last argument, and a block is no argument."""
        if function.decl.flags & facts.WRAPPED or call.spread:
            return True
        flags = [function.file.facts.decls[n].flags for n in function.decl.parameters]
        ordered = [one for one in flags if not one & (facts.KEYWORD_ONLY | facts.KEYWORD_REST)]
        given = call.arguments[: len(call.arguments) - len(call.keywords)]
        least = sum(not isinstance(one, facts.Declared | facts.Items) for one in given)
        required = sum(not one & (facts.OPTIONAL | facts.REST) for one in ordered)
        takes_all = least <= len(ordered) or any(one & facts.REST for one in ordered)
        return takes_all and required <= len(given) + bool(call.keywords)

    def overrides(self, method: Entity, other: Entity) -> bool:
        return not (method.decl.flags ^ other.decl.flags) & facts.STATIC


class RubyDispatch(Ducks):
    def constructs(self, value: Value) -> bool:
        """Only `new` runs a constructor, and that is a use of its own."""
        return False

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        """A module may be mixed into anything at run time, but the two sides stay apart."""
        is_static = bool(self.target.decl.flags & facts.STATIC)
        is_mixed = bool(self.holder and self.holder.decl.kind == "module" and not is_static)
        is_either = is_mixed or self.target.decl.flags & facts.OPTIONAL
        if not is_either and isinstance(receiver, Class) != is_static:
            return EXCLUDED
        verdict = super().through(receiver, meanings, file, ref)
        if verdict == EXCLUDED and isinstance(receiver, Instance) and entities_of(meanings):
            ancestors = self.resolver.inheritance.ancestors(receiver.of)
            if self.holder in ancestors:  # another of its mixins comes first, and may call `super`
                return possible("override")
        is_lacking = isinstance(receiver, Class | Instance) and not entities_of(meanings)
        return surest(verdict, POSSIBLE) if is_mixed and is_lacking else verdict


def _is_mixin(file: File, name: Name) -> bool:
    """Whether a constant starts the argument of an `include` or its like."""
    found = [base for number in file.facts.extensions for base in file.facts.decls[number].bases]
    for base in found:
        found += [base.receiver] if isinstance(base, facts.Member) else []
    return name in found
