"""Infers the class of a receiver that nothing gives a type, from how the code uses it.

Only the workspace's own families of classes can be told this way. So it takes two signs, since
the receiver could as well be a library's object that has a method of the same name.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from posixpath import dirname

from outrider.index import facts
from outrider.index.facts import Expr, Member, Name, Ref
from outrider.index.queries.aliases import imported, links
from outrider.index.queries.hooks import PLAIN_BASES
from outrider.index.queries.symbols import listed, role
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import FUNCTION_KINDS, Entity, Instance, Outside
from outrider.index.search.query import words
from outrider.index.storage.store import File

_SIGNS = 2


class Usage:
    """For the uses of one method's name."""

    def __init__(self, resolver: Resolver, target: Entity) -> None:
        self._resolver, self._target, self._name = resolver, target, target.decl.name
        self._used: dict[tuple[str, int], dict[str, set[str]]] = {}

    def class_of(self, file: File, ref: Ref) -> Entity | None:
        """The class whose method an unknown receiver's member is, if the signs single one out.

        It is the only one with such a method, or the only one that the receiver is named after.
        Each word of the method's name past the first is a sign, as is the receiver's name, and
        that the class has the other members that are used on the receiver.
        """
        if not isinstance(ref.expr, Member) or ref.expr.receiver is None or not self._methods:
            return None
        receiver, call = ref.expr.receiver, file.facts.call(ref.call) if ref.call >= 0 else None
        may_reach = self._resolver.overloads[file.language].may_reach
        roots = {
            root
            for method, tops in self._methods.items()
            if role(method.file.path) <= role(file.path)
            if not any(role(method.file.path)) or dirname(method.file.path) == dirname(file.path)
            if not call or method.decl.flags & facts.WRAPPED or may_reach(call, method, bound=True)
            for root in tops
        }
        called = words(_name_of(file, receiver))
        endings = {"".join(called[start:]) for start in range(len(called))}
        named = {root for root in roots if endings & self._nouns[root]}
        match [*(named or roots)]:
            case [root] if root in self._methods[self._target] and self._is_own(root):
                signs = len(words(self._name)) - 1 + bool(named)
                if signs == _SIGNS - 1:
                    signs += self._has_others(root, file, receiver)
                if signs >= _SIGNS and not self._is_from_outside(file, receiver):
                    return root
        return None

    @cached_property
    def _methods(self) -> dict[Entity, list[Entity]]:
        """Each member of the name, with the topmost classes that declare it above it.

        Empty if a built-in type has the name too.
        """
        resolver, name, language = self._resolver, self._name, self._target.file.language
        store, inheritance = resolver.store, resolver.inheritance
        prelude = store.prelude(language)
        if name.startswith("__") or (prelude and any(d.name == name for d in prelude.facts.decls)):
            return {}
        holders = {
            entity.canonical(): holder
            for file in store.declaring(name, store.words.holding(name))
            if file.language.shares_names(language)
            for entity in listed(file, name)
            if (holder := inheritance.holder(entity))
        }
        declaring = set(holders.values())
        above = {holder: declaring & {*inheritance.ancestors(holder)} for holder in declaring}
        found = {m: [a for a in above[h] if len(above[a]) == 1] for m, h in holders.items()}
        return found if self._target in found else {}

    @cached_property
    def _nouns(self) -> dict[Entity, set[str]]:
        """For each topmost class, what a variable is called that holds it or an overriding one.

        The last words of a class's name will do, unless the method's is a single word: any
        `stream` has a `flush`.
        """
        found, is_short = defaultdict[Entity, set[str]](set), len(words(self._name)) == 1
        for method, roots in self._methods.items():
            for root in roots:
                for holder in filter(None, (root, method.owner)):
                    name = [w for w in words(holder.decl.name) if w not in ("base", "abstract")]
                    starts = range(1 if is_short else len(name))
                    found[root] |= {"".join(name[start:]) for start in starts}
        return found

    def _is_own(self, root: Entity) -> bool:
        """Whether no library's base can have brought the method's name with it."""
        lineage = self._resolver.inheritance.lineage(Instance(root))
        return not any(
            isinstance(base, Outside) and base.type not in PLAIN_BASES for base in lineage
        )

    def _is_from_outside(self, file: File, receiver: Expr) -> bool:
        """Whether the receiver is, or is made from, something that a library gave."""
        sources = (imported(file, link) for link, _ in links(self._resolver, file, receiver))
        meanings = self._resolver.names.meanings
        return any(isinstance(m, Outside) for one in sources if one for m in meanings(file, one))

    def _has_others(self, root: Entity, file: File, receiver: Expr) -> bool:
        """Whether its function uses other members of a variable, and the class has them all."""
        if not isinstance(receiver, Name):
            return False
        number = file.facts.scopes[receiver.scope].owner
        function = file.facts.decls[number]
        if number < 0 or function.kind not in FUNCTION_KINDS:
            return False
        if (key := (file.path, number)) not in self._used:
            self._used[key] = used = defaultdict[str, set[str]](set)
            for name, other in file.facts.refs_on(function.first_line, function.last_line):
                if isinstance(other.expr, Member) and isinstance(other.expr.receiver, Name):
                    used[other.expr.receiver.name].add(name)
        others = self._used[key][receiver.name] - {self._name}
        declared = self._resolver.members.declared
        return bool(others) and all(declared(Instance(root), name) for name in others)


def _name_of(file: File, expr: Expr) -> str:
    """The name that a value goes by: a variable's, a field's, or that of the function called."""
    named = file.facts.call(expr.call).callee if isinstance(expr, facts.Result) else expr
    return named.name if isinstance(named, Name | Member) else ""
