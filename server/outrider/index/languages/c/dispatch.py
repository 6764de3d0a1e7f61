"""Whether a use runs a function of C or C++, of which a tree may hold several variants."""

from __future__ import annotations

from functools import cached_property

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.languages.c.modules import Includes
from outrider.index.languages.c.rules import CLookup
from outrider.index.queries.certainty import CONFIRMED, EXCLUDED, Verdict, possible
from outrider.index.queries.dispatch import Virtual
from outrider.index.resolve.values import Binding, Entity, Namespace
from outrider.index.storage.store import File


class Linked(Virtual):
    _file: File
    """That of the use that is being judged."""

    def may_name(self, file: File, ref: Ref) -> bool:
        """A bare name is not the field that holds the target, and only a call of that runs it."""
        self._file = file
        if isinstance(ref.expr, facts.Member) and ref.use != "called":
            return all(field.decl.name != ref.expr.name for field in self._holders) or (
                ref.expr.name == self.target.decl.name
            )
        if isinstance(ref.expr, facts.Name) and ref.expr.name != self.target.decl.name:
            return self.is_constructor or not self._holders
        return True

    def is_bare_member(self, file: File) -> bool:
        """The class around a name may be unknown, as it is in a macro."""
        return file.language.name == "cpp"

    def resolved(self, meaning: Binding | Namespace, entities: list[Entity], ref: Ref) -> Verdict:
        if self._holders.intersection(entities):
            return possible("variable") if ref.use == "called" else EXCLUDED
        if self.places.intersection(entities) and all(map(self._is_variant, entities)):
            return CONFIRMED
        if (found := super().resolved(meaning, entities, ref)) != EXCLUDED or self._is_member:
            return found
        # Another build may take the target in the place of what is seen, unless that is the file's.
        is_own = any(e.file is self._file and not e.decl.flags & facts.PROTOTYPE for e in entities)
        if is_own or not (any(map(self._is_variant, entities)) and self._is_within_reach()):
            return EXCLUDED
        defined = (d for e in entities for d in self.resolver.places.defined(e, self._file))
        return CONFIRMED if self.places.intersection(defined) else possible("import")

    def _is_variant(self, other: Entity) -> bool:
        """Whether a declaration is the target, or may stand in its place in some build."""
        target = self.target
        if other in self.places:
            return True
        if other.decl.name != target.decl.name or other.namespace != target.namespace:
            return False
        if (other.decl.flags | target.decl.flags) & facts.MACROS:
            return other.namespace is not None
        if not (other.is_function and target.is_function):
            return other.namespace is not None and other.decl.kind == target.decl.kind
        return self.resolver.overloads[self._file.language].same_parameters(other, target) or (
            self._file.language.name == "c"
        )

    def _is_within_reach(self) -> bool:
        """Whether the file may link to the target, or include it."""
        return any(
            not place.decl.flags & facts.PRIVATE
            or self._includes.may_include(self._file.path, place.file.path)
            for place in self.places
        )

    @cached_property
    def _is_member(self) -> bool:
        """Not so for a function that is defined as `space::name`."""
        return self.holder is not None and self.holder.decl.kind != "extension"

    @cached_property
    def _includes(self) -> Includes:
        modules = self.resolver.store.modules(self.target.file.language)
        assert isinstance(modules, Includes)
        return modules

    @cached_property
    def _holders(self) -> set[Entity]:
        lookup = self.resolver.lookups[self.target.file.language]
        assert isinstance(lookup, CLookup)
        return lookup.holders(self.target)
