"""How TypeScript finds a member."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.values import Entity


class ClassFields(Lookup):
    def only_assigns(self, entity: Entity) -> bool:
        """A field in a class body is a new declaration, even if only a base's has a type."""
        owner = entity.owner
        is_declared = (
            owner and owner.decl.kind == "class" and not entity.decl.flags & facts.DEFERRED
        )
        return not is_declared and super().only_assigns(entity)
