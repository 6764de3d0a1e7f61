"""The frameworks that have rules, and which of them a workspace uses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from outrider.index.languages import language_of
from outrider.index.queries.symbols import role
from outrider.index.storage.store import Store
from outrider.index.wiring import frameworks
from outrider.index.wiring.declarations import dotted, import_path, is_under
from outrider.index.wiring.model import Place, WireKind
from outrider.index.wiring.rows import Finder, Framework, Wired
from outrider.index.wiring.sites import is_in
from outrider.index.wiring.terms import Reading


@cache
def every_framework() -> list[Framework]:
    """All that the modules of `frameworks/` hold, by name."""
    names = (found.name for found in walk_packages(frameworks.__path__, f"{frameworks.__name__}."))
    values = (value for name in names for value in vars(import_module(name)).values())
    held = (one for value in values for one in (value if type(value) is tuple else (value,)))
    found = dict.fromkeys(one for one in held if isinstance(one, Framework))
    return sorted(found, key=lambda framework: framework.name)


def having(kind: WireKind) -> list[Framework]:
    """The frameworks with rules for a kind of wire."""
    return [
        framework
        for framework in every_framework()
        if kind
        in {row.kind if isinstance(row, Wired | Finder) else "route" for row in framework.rows}
    ]


def in_use(store: Store, candidates: Iterable[Framework]) -> dict[Framework, list[str]]:
    """Those of which the workspace shows signs, each with the files that do. Nothing is parsed."""
    samples = {language_of(path): path for path in store.paths}.values()
    likely = [one for one in candidates if not one.languages or any(is_in(one, p) for p in samples)]
    holding = store.words.holding_each({sign for one in likely for sign in _signs(one)})
    found = {}
    for one in likely:
        paths = [path for sign in _signs(one) for path in holding[sign] if is_in(one, path)]
        paths += filter(re.compile(one.sign_files).search, store.paths) if one.sign_files else ()
        if paths or not (_signs(one) or one.sign_files):
            found[one] = sorted(set(paths))
    return found


def imports(reading: Reading, framework: Framework, paths: list[str]) -> Iterator[Place]:
    """Where those of some files that are no tests import a framework."""
    packages = tuple(map(dotted, framework.packages))
    for file in reading.store.files([path for path in paths if not any(role(path))]):
        module = reading.module(file)
        for ref in file.facts.imports():
            if is_under(import_path(module.at(ref.expr)), packages):
                yield Place(file.path, ref.line)
                break


def _signs(framework: Framework) -> tuple[str, ...]:
    return framework.packages if framework.signs is None else framework.signs
