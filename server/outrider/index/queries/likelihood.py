"""Orders the uses whose receiver is unknown, by how much it looks like the declaration's class."""

from __future__ import annotations

from posixpath import commonpath, dirname

from outrider.index import facts
from outrider.index.facts import Ref
from outrider.index.queries.aliases import links
from outrider.index.queries.symbols import module_names
from outrider.index.resolve.resolver import Resolver
from outrider.index.resolve.values import Entity, Instance
from outrider.index.search.fulltext import stem
from outrider.index.search.query import words
from outrider.index.storage.store import File

_FOREIGN = 10
"""Taken off in a language that can reach the declaration only through some bridge."""


class Likelihood:
    def __init__(self, resolver: Resolver, target: Entity) -> None:
        self._resolver, self._target = resolver, target
        self._holder = resolver.inheritance.holder(target)
        name = self._holder.decl.name if self._holder else module_names(target.file.path)[-1]
        self._words = words(name)
        self._mentioning = set(resolver.store.words.holding(name))
        self._near: dict[str, float] = {}

    def of(self, file: File, ref: Ref) -> float:
        """Higher is likelier. Only the order means anything."""
        score = (file.path in self._mentioning) + self._nearness(dirname(file.path))
        language, own = file.language, self._target.file.language
        if not (own.shares_names(language) or own.shares_platform(language)):
            return score - _FOREIGN
        if not isinstance(ref.expr, facts.Member) or ref.expr.receiver is None:
            return score
        receiver = ref.expr.receiver
        if any(isinstance(v, Instance) for v in self._resolver.evaluator.value(file, receiver)):
            score -= 2  # something is known of it, and that is another class
        for distance, (link, called) in enumerate(links(self._resolver, file, receiver)):
            if self._resembles(link.name):
                score += 4 / (distance + 1)
            elif called and self._holder:
                shared = self._resolver.members.declared(Instance(self._holder), link.name)
                score += 3 / (distance + 1) if shared else 0
        return score

    def _nearness(self, folder: str) -> float:
        if folder not in self._near:
            shared = commonpath([folder, dirname(self._target.file.path)])
            self._near[folder] = min(len(shared), 50) / 100
        return self._near[folder]

    def _resembles(self, name: str) -> bool:
        """Like `user_store`, `userstore`, `store` or `us` for `UserStore`."""
        stems = [stem(word) for word in words(name)]
        if not (stems and self._words):
            return False
        initials = "".join(word[0] for word in self._words)
        return (
            "".join(self._words) in name.lower().replace("_", "")
            or stems[-1] == stem(self._words[-1])
            or (len(initials) > 1 and initials in words(name))
        )
