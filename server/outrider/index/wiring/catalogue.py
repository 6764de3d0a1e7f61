"""The frameworks that have rules, and which of them a workspace uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from outrider.index.queries.symbols import role
from outrider.index.storage.store import Store
from outrider.index.wiring import frameworks
from outrider.index.wiring.declarations import dotted, import_path, is_under
from outrider.index.wiring.model import Place
from outrider.index.wiring.rows import Framework
from outrider.index.wiring.sites import is_in, languages_of
from outrider.index.wiring.terms import Reading

_FEW_PATHS = 2000


@cache
def every_framework() -> list[Framework]:
    """All that the modules of `frameworks/` hold, by name."""
    names = (found.name for found in walk_packages(frameworks.__path__, f"{frameworks.__name__}."))
    values = (value for name in names for value in vars(import_module(name)).values())
    held = (one for value in values for one in (value if type(value) is tuple else (value,)))
    found = dict.fromkeys(one for one in held if isinstance(one, Framework))
    return sorted(found, key=lambda framework: framework.name)


def in_use(store: Store) -> dict[Framework, list[str]]:
    """The frameworks of which the workspace shows signs, each with the files that do.

    Nothing is parsed, and the word index is asked once for all kinds of wire.
    """
    if (key := ("frameworks",)) in store.searches:
        return dict(store.searches[key])
    samples = {path[path.rfind(".") :]: path for path in store.paths}.values()
    present = set[str]().union(*map(languages_of, samples))
    every = every_framework()
    likely = [one for one in every if not one.languages or present & set(one.languages.split())]
    named = _may_match([one.sign_files for one in likely if one.sign_files], store.paths)
    holding = store.words.holding_each({sign for one in likely for sign in _signs(one)})
    found = store.searches[key] = {}
    for one in likely:
        paths = [path for sign in _signs(one) for path in holding[sign] if is_in(one, path)]
        paths += filter(re.compile(one.sign_files).search, named) if one.sign_files else ()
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


def _may_match(patterns: list[str], paths: Set[str]) -> Set[str]:
    """Sifts paths for all the patterns in one pass, since `re` takes seconds over a huge tree."""
    if len(paths) < _FEW_PATHS:
        return paths
    import re2

    options = re2.Options()
    options.encoding, options.never_nl = re2.Options.Encoding.LATIN1, True
    # To RE2, `\w` is ASCII alone, so any other path passes.
    any_of = "|".join(f"(?:{pattern})" for pattern in (*patterns, r"[^\x00-\x7f]"))
    lines = re2.compile(f"(?m)^.*(?:{any_of}).*".encode(), options)
    listing = "\n".join(paths).encode(errors="surrogatepass")
    return {found[0].decode(errors="surrogatepass") for found in lines.finditer(listing)} & paths


def _signs(framework: Framework) -> tuple[str, ...]:
    return framework.packages if framework.signs is None else framework.signs
