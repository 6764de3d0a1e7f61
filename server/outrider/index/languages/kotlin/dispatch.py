"""Which of Kotlin's declarations a use may run."""

from __future__ import annotations

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.queries.certainty import Verdict
from outrider.index.queries.dispatch import Virtual
from outrider.index.resolve.values import Binding, Inherited, Meaning, Value
from outrider.index.storage.store import File


class KotlinDispatch(Virtual):
    """Properties are overridden as methods are, and some are called."""

    def through(self, receiver: Value, meanings: list[Meaning], file: File, ref: Ref) -> Verdict:
        decl = self.target.decl
        is_property = decl.kind == "field" and not decl.flags & facts.PRIVATE
        if self.holder and is_property and not isinstance(receiver, Inherited):
            return self.dispatched(receiver, meanings, self.holder)
        return super().through(receiver, meanings, file, ref)

    def is_called(self) -> bool:
        """A property is if it holds a function, and from Java if it is named like `isOpen`."""
        if self.target.decl.kind != "field":
            return False
        values = self.resolver.evaluator.read(Binding((self.target,)))
        return self.target.decl.name.startswith("is") or any(
            map(self.resolver.signatures.of, values)
        )
