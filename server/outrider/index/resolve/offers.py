"""Picks the files of a package that have something for other files.

A large package does not fit in memory, so opening all of it for each name would unpack it each
time. What a file offers is small, and is kept until any file changes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from outrider.index.storage.store import File, Store


class _Offer(NamedTuple):
    names: frozenset[str]
    """Those that it exports or shares."""
    passes_on: bool
    """Whether it also exports names that it does not spell."""
    extends: bool


def naming(store: Store, paths: Sequence[str], name: str) -> Sequence[str]:
    """Those of the files that may export or share a name."""
    return _fitting(store, paths, lambda offer: offer.passes_on or name in offer.names)


def passing_on(store: Store, paths: Sequence[str]) -> Sequence[str]:
    """Those of the files that may export what they do not name."""
    return _fitting(store, paths, lambda offer: offer.passes_on)


def extending(store: Store, paths: Sequence[str]) -> Sequence[str]:
    """Those of the files that may add members to a type."""
    return _fitting(store, paths, lambda offer: offer.extends)


def _fitting(store: Store, paths: Sequence[str], fits: Callable[[_Offer], bool]) -> Sequence[str]:
    if len(paths) < 2:
        return paths
    known: dict[str, _Offer] = store.searches.setdefault("offers", {})
    if new := [path for path in paths if path not in known]:
        known |= {file.path: _offer(file) for file in store.files(new)}
    return [path for path in paths if path not in known or fits(known[path])]


def _offer(file: File) -> _Offer:
    facts = file.facts
    exports = facts.scopes[facts.exports]
    shared = facts.scopes[facts.shared].names if facts.shared >= 0 else ()
    names = frozenset((*exports.names, *shared))
    return _Offer(names, bool(exports.stars or facts.whole), bool(facts.extensions))
