"""How Java finds a member, and picks an overload."""

from __future__ import annotations

from collections.abc import Sequence

from outrider.index.resolve.arguments import Site
from outrider.index.resolve.lookups import Accessors, InheritedOverloads
from outrider.index.resolve.overloads import ByType
from outrider.index.resolve.values import Instance, Outside, Value

_CONVERTED = "$converted"
"""The prelude's method from a primitive to its box, and back."""


class JavaLookup(Accessors, InheritedOverloads):
    """It sees the properties of the platform's other languages as getters and setters."""


class JavaOverloads(ByType):
    def is_result(self, callee: Value, site: Site) -> bool:
        """Only a method is called, so a field there stands for its accessor."""
        return isinstance(callee, Instance | Outside) and not site.call.constructs

    def conversions(self, given: Instance) -> Sequence[Instance]:
        return [v for v in self.recursion.operate(given, _CONVERTED) if isinstance(v, Instance)]
