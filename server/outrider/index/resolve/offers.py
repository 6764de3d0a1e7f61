"""Picks the files of a package that have something for other files.

A large package does not fit in memory, so opening all of it for each name would unpack it each
time. What a file offers is small, and is kept until any file changes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from outrider.index.facts import LISTED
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
    """The type aliases of its outline."""
    renamed: frozenset[str]
    """Any other names that it gives to types, as by importing them `as` those."""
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
        names = {name}.union(*(offer.aliases | offer.renamed for offer in offers))
        unknown = set[str]().union(*(offer.extended for offer in offers)) - names
        if unknown := unknown.difference(*(offer.types for offer in offers)):
            names |= _aliases_among(store, unknown, name)
        known[key] = _fitting(store, paths, lambda offer: not offer.extended.isdisjoint(names))
    return known[key]


def _aliases_among(store: Store, names: set[str], of: str) -> set[str]:
    """Those of some names that a file which holds a type's name declares as type aliases."""
    holders = set(store.words.holding(of))
    seen, declaring = store.searches.setdefault("declaring types", (set(), defaultdict(list)))
    for path in holders - seen:
        if (outline := store.declared_names(path)) is None:
            outline = "\n".join(
                n for offer in _noted(store, [path]).values() for n in offer.aliases
            )
        for name in filterfalse(str.islower, outline.split()):  # functions would be too many
            declaring[name].append(path)
        seen.add(path)
    paths = sorted(holders.intersection(p for name in names for p in declaring.get(name, ())))
    return names & {name for offer in _noted(store, paths).values() for name in offer.aliases}


def _fitting(store: Store, paths: Sequence[str], fits: Callable[[_Offer], bool]) -> Sequence[str]:
    known = _offers(store, paths)
    return [path for path in paths if path not in known or fits(known[path])]


def _offers(store: Store, paths: Sequence[str]) -> dict[str, _Offer]:
    """Nothing for a single file, which is as quick to open."""
    return _noted(store, paths) if len(paths) > 1 else {}


def _noted(store: Store, paths: Sequence[str]) -> dict[str, _Offer]:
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
    plain = [decl for decl in facts.decls if decl.kind == "type" and decl.body < 0]
    aliases = frozenset(decl.name for decl in plain if decl.flags & LISTED)
    imports = (decl for decl in facts.decls if decl.kind == "alias")
    others = [*plain, *(at for at in imports if getattr(at.value, "name", "") != at.name)]
    renamed = frozenset(decl.name for decl in others) - aliases
    extended = frozenset(facts.decls[number].name for number in facts.extensions)
    return _Offer(names, bool(exports.stars or facts.whole), types, aliases, renamed, extended)
