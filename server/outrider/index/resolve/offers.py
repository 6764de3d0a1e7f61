"""Picks the files of a package that have something for other files.

A large package does not fit in memory, so opening all of it for each name would unpack it each
time. What a file offers is small, and is kept until any file changes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from outrider.index.resolve.values import TYPE_KINDS
from outrider.index.storage.store import File, Store


class _Offer(NamedTuple):
    names: frozenset[str]
    """Those that it exports or shares."""
    passes_on: bool
    """Whether it also exports names that it does not spell."""
    types: frozenset[str]
    """The types that it declares at its top level, other than aliases."""
    aliases: frozenset[str]
    """The other names that it gives to types, by declaring or by importing them."""
    extended: frozenset[str]
    """The types that it adds members to, as it spells them."""


def naming(store: Store, paths: Sequence[str], name: str) -> Sequence[str]:
    """Those of the files that may export or share a name."""
    return _fitting(store, paths, lambda offer: offer.passes_on or name in offer.names)


def passing_on(store: Store, paths: Sequence[str]) -> Sequence[str]:
    """Those of the files that may export what they do not name."""
    return _fitting(store, paths, lambda offer: offer.passes_on)


def extending(store: Store, paths: Sequence[str], name: str) -> Sequence[str]:
    """Those of the files that may add members to a type, under its own name or an alias."""
    if len(paths) < 2:
        return paths
    known: dict[tuple[str, ...], Sequence[str]] = store.searches.setdefault("extending", {})
    if (key := (name, *paths)) not in known:
        offers = [*_offers(store, paths).values()]
        names = {name}.union(*(offer.aliases for offer in offers))
        declared = names.union(*(offer.types for offer in offers))
        if not all(offer.extended <= declared for offer in offers):
            others = _offers(store, [*paths, *store.words.holding(name)]).values()
            names = names.union(*(offer.aliases for offer in others))
        known[key] = _fitting(store, paths, lambda offer: not offer.extended.isdisjoint(names))
    return known[key]


def _fitting(store: Store, paths: Sequence[str], fits: Callable[[_Offer], bool]) -> Sequence[str]:
    known = _offers(store, paths)
    return [path for path in paths if path not in known or fits(known[path])]


def _offers(store: Store, paths: Sequence[str]) -> dict[str, _Offer]:
    """Nothing for a single file, which is as quick to open."""
    if len(paths) < 2:
        return {}
    known: dict[str, _Offer] = store.searches.setdefault("offers", {})
    if new := [path for path in paths if path not in known]:
        known |= {file.path: _offer(file) for file in store.files(new)}
    return {path: known[path] for path in paths if path in known}


def _offer(file: File) -> _Offer:
    facts = file.facts
    exports = facts.scopes[facts.exports]
    shared = facts.scopes[facts.shared].names if facts.shared >= 0 else ()
    names = frozenset((*exports.names, *shared))
    declared = (facts.decls[n] for numbers in exports.names.values() for n in numbers)
    types = frozenset(decl.name for decl in declared if decl.kind in TYPE_KINDS and decl.body >= 0)
    aliases = frozenset(
        decl.name
        for decl in facts.decls
        if (decl.kind == "type" and decl.body < 0)
        or (decl.kind == "alias" and getattr(decl.value, "name", "") != decl.name)
    )
    extended = frozenset(facts.decls[number].name for number in facts.extensions)
    return _Offer(names, bool(exports.stars or facts.whole), types, aliases, extended)
