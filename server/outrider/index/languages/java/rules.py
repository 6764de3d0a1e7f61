"""How Java finds a member, and picks an overload."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from outrider.index import facts
from outrider.index.facts import CallSite
from outrider.index.resolve.arguments import Site
from outrider.index.resolve.lookups import Accessors, InheritedOverloads
from outrider.index.resolve.overloads import ByType
from outrider.index.resolve.values import (
    NO_CONTEXT,
    Context,
    Entity,
    Function,
    Instance,
    Outside,
    Value,
)

_CONVERTED = "$converted"
"""The prelude's method from a primitive to its box, and back."""


class JavaLookup(Accessors, InheritedOverloads):
    """It sees the properties of the platform's other languages as getters and setters."""


class JvmOverloads(ByType):
    """What the languages of the platform share."""

    def conversions(self, given: Instance) -> Sequence[Instance]:
        return [v for v in self.recursion.operate(given, _CONVERTED) if isinstance(v, Instance)]

    def same_parameters(self, one: Entity, other: Entity, context: Context = NO_CONTEXT) -> bool:
        """Two languages name built-in types differently, so there each must take the other's."""
        if one.file.language is other.file.language:
            return super().same_parameters(one, other, context)
        instances, ours, theirs = self.types.instances, one.file, other.file
        return len(one.decl.parameters) == len(other.decl.parameters) and all(
            self._are_alike(a, b)
            for n, m in zip(one.decl.parameters, other.decl.parameters, strict=True)
            for a in instances(ours, ours.facts.decls[n].type)
            for b in instances(theirs, theirs.facts.decls[m].type, context)
        )

    def _are_alike(self, one: Value, other: Value) -> bool:
        if isinstance(one, Outside) and isinstance(other, Outside):
            return one.type == other.type
        steps = self.distance(one, other), self.distance(other, one)
        are_built_in = all(isinstance(v, Instance) and v.of.file.is_prelude for v in (one, other))
        return None not in steps or (are_built_in and 0 in steps)


class JavaOverloads(JvmOverloads):
    def is_result(self, callee: Value, site: Site) -> bool:
        """Only a method is called, so a field there stands for its accessor."""
        is_value = isinstance(callee, Instance) or (isinstance(callee, Outside) and not callee.name)
        return is_value and not site.call.constructs

    def may_reach(self, call: CallSite, function: Entity, *, bound: bool) -> bool:
        return super().may_reach(_past_receiver(call, function), function, bound=bound)

    def score(self, function: Function, entity: Entity, site: Site) -> tuple[float, ...]:
        return super().score(
            function, entity, site._replace(call=_past_receiver(site.call, entity))
        )


def _past_receiver(call: CallSite, function: Entity) -> CallSite:
    """Java passes the receiver of Kotlin's extension as its first argument."""
    is_extension = function.decl.flags & facts.EXTENDS
    return replace(call, arguments=call.arguments[1:]) if is_extension else call
