"""All that the index needs to be told about a language."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from outrider.index.facts import TYPES, Decl
from outrider.index.file_facts import Facts

PRELUDE = "\0prelude"
"""Stands for a language's prelude among a module's paths. No file can have this name."""
AFTER_A_DOT = r"[\w)\]\s]\."
"""The `before_call` of a language in which no declared name follows a dot."""
_LOOK_BACK = 40


class Language(Struct, frozen=True, eq=False):
    """Code is named as `module:attribute`, so that nothing is imported until it is needed."""

    name: str
    """As LSP and Markdown fences spell it."""
    suffixes: tuple[str, ...]
    grammar: str
    extractor: str
    """A `Builder` subclass. Changing any file in its folder invalidates cached facts."""
    modules: str = "outrider.index.languages.language:Modules"
    """A `Modules` subclass. Languages that share one can refer to each other's names."""
    lookup: str = "outrider.index.resolve.lookup:Lookup"
    """A `Lookup` subclass: which declaration a member's name leads to."""
    overloads: str = "outrider.index.resolve.overloads:Overloads"
    """An `Overloads` subclass: which of the functions of one name a call reaches."""
    dispatch: str = "outrider.index.queries.dispatch:Dynamic"
    """A `Dispatch` subclass: which other functions that call may run."""
    prelude: Path | None = None
    """Declarations, in the language itself, of the built-in types that carry others."""
    constructor: str = ""
    """The name that constructors are filed under."""
    call_method: str = ""
    """The member that makes an instance callable."""
    subscript_method: str = ""
    outlined: bool = False
    """Its names are not resolved."""
    platform: str = ""
    """Languages of one platform can extend each other's types."""
    before_call: str = ""
    """A pattern for the text before `name(` which proves that it is a call."""
    parent: Language | None = None
    """The language that this is a dialect of, whose prelude it shares."""

    def shares_names(self, other: Language) -> bool:
        """Whether a name in one of the languages can resolve to a declaration in the other."""
        return self.modules == other.modules

    def shares_platform(self, other: Language) -> bool:
        return bool(self.platform) and self.platform == other.platform

    def only_calls(self, name: str, content: str) -> bool:
        """Whether each place where a text has the name is plainly a call. It needs no parse."""
        if not (self.before_call and name.isidentifier()):  # `~Cart()` declares a destructor
            return False
        before, word = re.compile(rf"(?:{self.before_call})\Z"), re.escape(name)
        return all(
            found[1] and before.search(content, max(found.start() - _LOOK_BACK, 0), found.start())
            for found in re.finditer(rf"{word}(?<!\w{word})(?!\w)(\()?", content)
        )

    def dialect(self, name: str, suffixes: tuple[str, ...], grammar: str) -> Language:
        return replace(self, name=name, suffixes=suffixes, grammar=grammar, parent=self)


class Module(NamedTuple):
    place: str
    """Identifies it to the `Modules` that found it."""
    paths: tuple[str, ...]
    namespace: str | None = None
    """If set, it also has what any file declares in the `Scope.namespace` of this name.

    If that is its `place` too, it is taken to be in the workspace only once some file declares it.
    """


class Libraries(NamedTuple):
    """Installed dependencies, if the user opted in. `Tree.paths` then holds their files too."""

    sites: list[str]
    """Python's site-packages folders."""
    real: Callable[[str], str | None]
    """Where a path leads, after links."""


class Tree(NamedTuple):
    """What `Modules` may know of the workspace."""

    paths: frozenset[str]
    roots: dict[str, str]
    """Each workspace folder's name, by its path. A lone folder's path is empty."""
    read: Callable[[str], str]
    """A manifest's text, or nothing."""
    holding: Callable[[str], list[str]]
    """The source files in which a word occurs, sorted."""
    libraries: Libraries | None = None


class Modules:
    """How files find each other. Kept until a path comes or goes, or a manifest it read changes."""

    namespace_words: tuple[str, ...] = ()
    """Words that every file holds which declares a namespace. They spare a look into the others."""
    has_headers = False
    """Files share names by including others: see `is_header` and `included`."""
    imports_by_use = False
    """Imports name only namespaces, so the first use of a type counts as importing its file."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def find(self, importer: str, name: str) -> Module | None:
        """The module that an import names. None when it is not in the workspace."""
        return None

    def child(self, module: Module, name: str) -> Module | None:
        return None

    def declaring(self, module: Module, name: str) -> Sequence[str]:
        """The files of a module that may export a name."""
        return module.paths

    def declaration(self, name: str, space: int) -> str:
        """A pattern that a text matches if it declares a name in a namespace. Empty if any may.

        It spares the parse of files that only use the name. `space` is as in `facts.Name`.
        """
        return ""

    def seen(self, path: str, declaring: Mapping[str, bool]) -> Collection[str]:
        """Those of the files that declare a name in a namespace which a use in `path` can mean.

        Each comes with whether all its declarations of the name are `PRIVATE`.
        """
        return [other for other, is_private in declaring.items() if other == path or not is_private]

    def is_header(self, path: str) -> bool:
        return False

    def included(self, path: str) -> Collection[str]:
        """The headers whose declarations `seen` prefers to any other's, for a use in `path`."""
        return ()

    def takes(self, decl: Decl, space: int) -> bool:
        """Whether a name that is looked for in this space can mean a namespace's type or value."""
        return True

    def joins(self, path: str, other: str) -> bool:
        """Whether open classes of one full name in two files are parts of one type."""
        return True

    def place(self, path: str, found: Facts) -> None:
        """Adds to a file's facts what follows from its path, as the name of a Razor class does."""

    def unspelled(self, name: str) -> Sequence[str]:
        """The files in which `place` declares a name."""
        return ()

    def implies(self, namespace: str) -> bool:
        """Whether `place` declares a namespace in some file."""
        return False

    def is_root(self, path: str, name: str) -> bool:
        """Whether a qualified name in `path` can start with this module, with no import."""
        return False

    def adding(self, name: str) -> Sequence[str]:
        """Files that may declare a trait that adds this method to types declared elsewhere."""
        return ()

    def usings(self, path: str) -> Sequence[str]:
        """The namespaces that a file's project imports for all its code."""
        return ()

    def sharing(self, path: str, name: str) -> Sequence[str]:
        """Files whose shared scope may give `path` this name with no import, as in a package."""
        return ()

    def extending(self, path: str, name: str) -> Sequence[str]:
        """Files that may add members to the type of this name declared in `path`."""
        return (path,)

    def is_outside(self, name: str) -> bool:
        """Whether an import that was not found has the form of a dependency's name."""
        return not name.startswith(".")

    def is_standard(self, name: str) -> bool:
        """Whether a module comes with the language."""
        return False

    def holds_built_ins(self, path: str) -> bool:
        """Whether a file is the source of what the prelude stands in for, as the JDK's own are."""
        return False

    def is_builtin(self, name: str) -> bool:
        """Whether the language itself provides this name, if nothing else does."""
        return False


class Namespaced(Modules):
    """For a language whose imports name namespaces, with dots, and say nothing of files."""

    keywords = "namespace|class|interface|enum"
    """A pattern for the words that declare a namespace or a type, just before its full name."""

    def find(self, importer: str, name: str) -> Module | None:
        return Module(name, (), namespace=name)

    def declaration(self, name: str, space: int) -> str:
        if space != TYPES:
            return ""
        return rf"\b(?:{self.keywords})\s+[\w.:\\]*?\b{re.escape(name)}\b"
