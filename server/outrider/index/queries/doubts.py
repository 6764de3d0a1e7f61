"""Uses that the resolver cannot follow to a declaration, but that may still be of it."""

from __future__ import annotations

from functools import cached_property

from outrider.index import facts
from outrider.index.facts import Expr, Ref
from outrider.index.model import Doubt
from outrider.index.queries.aliases import base_name, imported
from outrider.index.queries.hooks import decorators
from outrider.index.queries.kinship import Kinship, is_unresolved
from outrider.index.resolve.lookups import ImplicitThis
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import (
    OUTSIDE_MEMBER,
    UNKNOWN,
    Binding,
    Class,
    Entity,
    Inherited,
    Instance,
    Meaning,
    Outside,
    Value,
    space_of,
)
from outrider.index.storage.store import File

_STUBS = (".pyi", ".d.ts")


class Doubts:
    """Each method gives the reason why something may mean the target, or None if it cannot."""

    def __init__(self, resolver: Resolver, target: Entity, kin: Kinship) -> None:
        self._resolver, self._target, self._kin = resolver, target, kin
        self._holder = kin.family.root
        self._is_of_a_type = bool(
            self._holder and self._holder.decl.kind not in ("module", "object")
        )

    def in_another_language(self, file: File, ref: Ref) -> Doubt | None:
        """Only what resolves within its own language is ruled out."""
        is_bare = isinstance(ref.expr, facts.Name) and not self._sees_members(file)
        if is_bare and self._is_of_a_type and not imported(file, ref.expr):
            return None
        meanings = self._resolver.names.meanings(file, ref.expr, space=space_of(ref)) or [UNKNOWN]
        return "language" if any(self._may_cross(file, meaning) for meaning in meanings) else None

    def behind_an_import(self, file: File, ref: Ref) -> Doubt | None:
        """For a use that leads outside the workspace, though only by an unresolved import."""
        if isinstance(ref.expr, facts.Keyword | facts.Super):
            return None
        names, expr = self._resolver.names, ref.expr
        meanings = names.meanings(file, expr, space=space_of(ref))
        origins = [m.origin for m in meanings if isinstance(m, Outside) and m.origin]
        if not self._is_of_a_type:
            return "import" if origins else None
        if self._target.decl.name == file.language.constructor and ref.use != "called":
            return None
        if isinstance(expr, facts.Member) and OUTSIDE_MEMBER in meanings:
            receivers = self._resolver.evaluator.value(file, expr.receiver)
            origins += [origin for receiver in receivers for origin in self._origins(receiver)]
        elif self._sees_members(file) and not any(isinstance(m, Binding) for m in meanings):
            origins += _written_bases(file, expr)  # it may be inherited
        words = (word for origin in origins for word in origin.split("."))
        return "import" if any(w[:1].isupper() and self._kin.includes(w) for w in words) else None

    def of_declaration(self, other: Entity) -> Doubt | None:
        """Another declaration of the name may be a prototype, a part, a stub or an override."""
        own, holder = self._target.file.language, self._resolver.inheritance.holder(other)
        is_foreign = not other.file.language.shares_names(own)
        if other.decl.kind == "parameter":
            is_filled = self._resolver.lookups[other.file.language].injected
            is_open = not is_foreign and self._is_fixture and not is_filled(other)
            return "injected" if is_open else None
        doubt: Doubt = "language" if is_foreign else "outlined" if own.outlined else "import"
        if holder and self._holder and self._may_be_kin(holder, by_name=doubt != "import"):
            return doubt
        is_free = not (other.owner and other.owner.decl.kind != "module") and not self._is_of_a_type
        is_alike = is_free and other.is_function == self._target.is_function
        return doubt if is_alike and (doubt == "outlined" or _is_stub(other)) else None

    def _sees_members(self, file: File) -> bool:
        """Whether a bare name in a file can be a member of the class around it."""
        return isinstance(self._resolver.lookups[file.language], ImplicitThis)

    def _may_be_kin(self, other: Entity, *, by_name: bool) -> bool:
        if by_name and other.decl.name:
            return self._kin.includes(other.decl.name)
        is_open = any(map(is_unresolved, self._lineage(other)))
        return is_open and other in self._kin.possible_subtypes

    def _may_cross(self, file: File, meaning: Meaning) -> bool:
        if isinstance(meaning, Outside):
            return bool(meaning.origin) or meaning == OUTSIDE_MEMBER
        if not isinstance(meaning, Binding):
            return meaning == UNKNOWN
        declared = meaning.entities[0]
        holder = self._resolver.inheritance.holder(declared)
        # A method of one language can override that of another only on a platform that they share.
        if holder and file.language.shares_platform(self._target.file.language):
            return self._kin.includes(holder.decl.name)
        return _is_stub(declared)

    def _origins(self, receiver: Value) -> list[str]:
        """The unresolved imports that a value's type, or one of its bases, came by."""
        match receiver:
            case Outside():
                return [receiver.origin]
            case Instance(of) | Class(Instance(of)) | Inherited(of):
                return [base.origin for base in self._lineage(of) if isinstance(base, Outside)]
        return []

    @cached_property
    def _is_fixture(self) -> bool:
        """A test framework passes a fixture to each parameter of its name."""
        found = decorators(self._resolver, self._target)
        return any(name.endswith("fixture") for name, _ in found)

    def _lineage(self, entity: Entity) -> list[Value]:
        return [*self._resolver.inheritance.lineage(Instance(entity))]


def _written_bases(file: File, expr: Expr) -> list[str]:
    """The names of the bases of the types around a bare name, and of what is imported whole."""
    found: list[Expr] = []
    number = expr.scope if isinstance(expr, facts.Name) else -1
    while number >= 0:
        scope = file.facts.scopes[number]
        found += file.facts.decls[scope.owner].bases if scope.kind == "class" else scope.stars
        number = scope.parent
    return list(map(base_name, found))


def _is_stub(entity: Entity) -> bool:
    """Whether a declaration stands for code written elsewhere, maybe in another language."""
    return entity.file.path.endswith(_STUBS) or bool(entity.decl.flags & facts.FOREIGN)
