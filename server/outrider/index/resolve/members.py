"""The members of any value. Each language's `Lookup` finds those of its types."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from outrider.index import facts
from outrider.index.resolve.inheritance import Inheritance
from outrider.index.resolve.lookup import Lookup
from outrider.index.resolve.memo import Memo
from outrider.index.resolve.scopes import Scopes
from outrider.index.resolve.strategies import Strategies
from outrider.index.resolve.values import (
    OUTSIDE_MEMBER,
    UNKNOWN,
    Ancestor,
    Class,
    Entity,
    Function,
    Inherited,
    Instance,
    Meaning,
    Namespace,
    Outside,
    Value,
    outside_member,
)
from outrider.index.storage.store import File


@dataclass(eq=False)
class Members:
    _memo: Memo
    _inheritance: Inheritance
    _scopes: Scopes
    _lookups: Strategies[Lookup]

    def find(
        self, value: Value, name: str, *, space: int = 0, file: File | None = None
    ) -> list[Meaning]:
        """What a value's member leads to, where `file` uses it."""
        lookups = self._lookups
        match value:
            case Namespace():
                return self._scopes.exported(value, name, space=space, file=file)
            case Instance(of):
                return lookups[(file or of.file).language].member(value, name, space, file)
            case Class(instance):
                lookup = lookups[(file or instance.of.file).language]
                return lookup.static_member(instance, name, space, file)
            case Inherited(owner, receiver):
                found = self.declared(receiver, name, space=space & facts.SPACES, after=owner)
                return found or [lookups[owner.file.language].missing(receiver)]
            case Function(overloads):
                return self.declared(Instance(overloads[-1]), name, static=True) or [UNKNOWN]
            case Outside(own) if own:
                if file:
                    return lookups[file.language].outside_member(value, name, space, file)
                return [outside_member(value, name)]
        added = lookups[file.language].added(value, name, space, file) if file else []
        return added or [OUTSIDE_MEMBER if isinstance(value, Outside) else UNKNOWN]

    def declared(
        self,
        receiver: Instance,
        name: str,
        *,
        space: int = 0,
        static: bool = False,
        after: Entity | None = None,
    ) -> list[Meaning]:
        """The nearest declaration of a member in a type and its bases, or nothing."""
        lookup = self._lookups[receiver.of.file.language]
        key = "declared", receiver, name, space, static, after
        return [*self._memo.shortcut(key, partial(lookup.declared, *key[1:]))]

    def inherited(self, instance: Instance) -> list[Ancestor]:
        return self._lookups[instance.of.file.language].inherited(instance)

    def required(self, interface: Entity) -> set[str]:
        """The names that a type must have to satisfy a structural one."""
        inheritance = self._inheritance
        parts = [
            part for one in inheritance.ancestors(interface) for part in inheritance.parts(one)
        ]
        for part in parts:
            part.file.facts.declare()
        return {
            name
            for part in parts
            if part.decl.body >= 0
            for name, numbers in part.file.facts.scopes[part.decl.body].names.items()
            if not part.file.facts.decls[numbers[0]].flags & facts.OPTIONAL
        }

    def satisfies(self, entity: Entity, interface: Entity) -> bool:
        provides = self._lookups[interface.file.language].provides
        return bool(interface.decl.flags & facts.STRUCTURAL) and all(
            (found := self.declared(Instance(entity), name))
            and provides(found, self.declared(Instance(interface), name))
            for name in self.required(interface)
        )
