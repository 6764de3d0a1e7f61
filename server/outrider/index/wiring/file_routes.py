"""What the JavaScript frameworks share that name routes by the paths of files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from outrider.index import facts
from outrider.index.queries.symbols import role
from outrider.index.wiring.declarations import declarations, written
from outrider.index.wiring.model import METHODS
from outrider.index.wiring.patterns import CLOSE, HOLE, OPEN, SLASH, Pattern
from outrider.index.wiring.syntaxes import Form, parameter
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entry
from outrider.workspace.text import Unreadable

SCRIPT = r"\.[cm]?[jt]sx?"


def _bracketed(found: re.Match[str]) -> Pattern:
    is_rest = bool(found["dots"] or found["plus"])
    pieces = *[SLASH] * bool(found["slash"]), parameter(found["name"], is_rest=is_rest)
    return (OPEN, *pieces, CLOSE) if found["twice"] else pieces


BRACKETS: Form = (
    r"(?P<slash>/)?\[(?P<twice>\[)?(?P<dots>\.\.\.)?(?P<name>[\w-]*)(?:=\w+)?\]\]?(?P<plus>\+)?",
    _bracketed,
)
"""`[id]`, `[id=matcher]` and `[...rest]`. Doubled brackets make one optional."""
GROUP: Form = r"/\([^/()]*\)(?=/|$)", lambda _: ()
"""A folder such as `(admin)`, which is no part of the URL."""


@dataclass
class Project:
    """The folder of one application. Paths are given from there."""

    reading: Reading
    root: str
    """Empty, or with a final slash."""
    config: str
    """The name of its configuration file, without the suffix."""
    inner: tuple[str, ...] = ()
    """The roots of the other applications within it."""

    def owns(self, path: str) -> bool:
        """Whether a path of the workspace is part of it."""
        return path.startswith(self.root) and not path.startswith(self.inner)

    @cached_property
    def paths(self) -> list[str]:
        every = self.reading.store.paths
        return sorted(path[len(self.root) :] for path in every if self.owns(path))

    def folder(self, *names: str) -> str:
        """The first of some folders that holds anything, or else the last."""
        held = (name for name in names if any(path.startswith(name) for path in self.paths))
        return next(held, names[-1])

    def matching(self, folder: str, pattern: str) -> Iterator[tuple[re.Match[str], Term]]:
        """The parsed files whose paths below a folder match, from the slash on."""
        fits = re.compile(pattern).fullmatch
        below = {self.root + p: "/" + p[len(folder) :] for p in self.paths if p.startswith(folder)}
        matches = {path: found for path, rest in below.items() if (found := fits(rest))}
        for file in self.reading.store.files(list(matches)):
            yield matches[file.path], self.reading.module(file)

    def modules(self, folder: str, pattern: str) -> list[Term]:
        return [module for _, module in self.matching(folder, pattern)]

    def option(self, name: str) -> list[Term]:
        """The values of a key in the configuration, whatever plugins wrap its object."""
        found = []
        for module in self.modules("", f"/{re.escape(self.config)}{SCRIPT}"):
            module.file.facts.extract_naming(name)
            objects = (one for one in written(module) if isinstance(one.expr, facts.Items))
            found += [value for one in objects for value in entry(one, name)]
            found += value_of(component(module), name)
        return list({value.key: value for value in found}.values())

    def text(self, name: str) -> str:
        """An option's text, if it is known."""
        return next((text for text in texts_of(self.option(name)) if HOLE not in text), "")


def projects(reading: Reading, package: str, config: str = "") -> list[Project]:
    """The folders, outside tests, that have a configuration file or else depend on a package.

    The package's name is a regular expression.
    """
    store, roots = reading.store, set()
    marker = re.compile(rf"(.*/)?(?:(package\.json)|{re.escape(config)}{SCRIPT})")
    for found in filter(None, map(marker.fullmatch, store.paths)):
        if not any(role(found[1] or "")):
            with suppress(Unreadable):
                listed = store.read(found[0]).content if found[2] else ""
                if not found[2] or re.search(rf'"{package}"\s*:', listed):
                    roots.add(found[1] or "")
    return [
        Project(reading, root, config, tuple(at for at in roots - {root} if at.startswith(root)))
        for root in sorted(roots)
    ]


def exported(module: Term, name: str) -> list[Term]:
    """What a file exports under a name, or the export itself if that leads to a library."""
    known = module.file.facts
    own = known.scopes[known.exports].names.get(name, ())
    if not (own or known.scopes[known.exports].stars):
        return []
    return declarations(module.member(name))[-1:] or [module.at(facts.Declared(n)) for n in own[:1]]


def component(module: Term) -> Term:
    """The component that a file is, or exports by default."""
    return next(iter(exported(module, facts.DEFAULT_EXPORT)), module)


def value_of(record: Term, key: str) -> list[Term]:
    """An object's entry. One that is exported by default has only its declarations."""
    if isinstance(record.expr, facts.Items):
        return entry(record, key)
    found = declarations(record.member(key)) if record.decl else []
    return [one.at(one.decl.value) if one.decl and one.is_variable else one for one in found]


def by_exported_method(module: Term) -> list[tuple[str, Term]]:
    """The handlers of a file that exports them as `GET`, `POST` and so on."""
    return [(method, handler) for method in METHODS for handler in exported(module, method)]


def folders_down_to(folder: str) -> list[str]:
    """Such as "", "/a" and "/a/b", for "/a/b"."""
    names = folder.split("/")
    return ["/".join(names[: count + 1]) for count in range(len(names))]
