"""Which frameworks a workspace shows signs of. Only the rules of those are ever imported.

The signs are read from `catalogue.jsonl`, which `write_catalogue.py` makes from `frameworks/`.
"""

from __future__ import annotations

import re
from collections.abc import Set
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import msgspec

from outrider.index.languages import language_of
from outrider.index.queries.symbols import role
from outrider.index.storage.store import Store
from outrider.index.wiring.model import WireKind

if TYPE_CHECKING:
    from outrider.index.wiring.rows import Framework

FILE = Path(__file__).with_suffix(".jsonl")
_FEW_PATHS = 2000
_PYTHON_IMPORT = r"""(?m)(?:^|[;:"])[ \t]*(?:from|import(?:[\w. \t]++,[\s\\]*+)*)[ \t]*"""
"""What comes before a package's name in an import. In a notebook, a quote starts each line."""


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is known of a framework before its rules are loaded. Most fields are `Framework`'s."""

    name: str
    home: str
    """The `module:name` that holds it. For one in a tuple, its position follows a space."""
    kinds: tuple[WireKind, ...]
    """The kinds of wire that it can make or hide. Sending requests makes no route."""
    languages: str = ""
    signs: tuple[str, ...] = ()
    are_packages: bool = False
    """Whether the signs are the names that it is imported by."""
    sign_files: str = ""
    sign_text: str = ""
    has_proxies: bool = False


@cache
def entries() -> list[Entry]:
    """One for each framework, by name."""
    return msgspec.json.Decoder(Entry).decode_lines(FILE.read_bytes())


def load(entry: Entry) -> Framework:
    name, _, position = entry.home.partition(" ")
    held = resolve_name(f"{__package__}.frameworks.{name}")
    framework: Framework = held[int(position)] if position else held
    return framework


def in_use(store: Store, kind: WireKind | None = None) -> dict[Framework, list[str]]:
    """The frameworks in `signed`, or those of them that make or hide one kind of wire."""
    return {load(one): paths for one, paths in signed(store).items() if kind in (None, *one.kinds)}


def signed(store: Store) -> dict[Entry, list[str]]:
    """The frameworks of which the workspace shows signs, each with the files that do.

    Nothing is parsed, and the word index is asked once for all kinds of wire.
    """
    if (key := ("frameworks",)) in store.searches:
        return dict(store.searches[key])
    samples = {path[path.rfind(".") :]: path for path in store.paths}.values()
    present = set[str]().union(*map(languages_of, samples))
    likely = [one for one in entries() if not one.languages or present & set(one.languages.split())]
    named = _may_match([one.sign_files for one in likely if one.sign_files], store.paths)
    holding = store.words.holding_each({sign for one in likely for sign in one.signs})
    found = {}
    for one in likely:
        paths = [path for sign in one.signs for path in holding[sign] if is_in(one, path)]
        paths = _if_imported(store, paths, one) if one.are_packages else paths
        for path in filter(re.compile(one.sign_files).search, named) if one.sign_files else ():
            if not one.sign_text or re.search(one.sign_text, store.content(path)):
                paths.append(path)
        if paths or not (one.signs or one.sign_files):
            found[one] = sorted(set(paths))
    store.searches[key] = found
    return dict(found)


def is_in(framework: Framework | Entry, path: str) -> bool:
    """Whether a file is parsed, in one of a framework's languages or a dialect of it."""
    return is_for(framework, languages_of(path))


def is_for(framework: Framework | Entry, languages: Set[str]) -> bool:
    """Whether a framework applies to one of some languages."""
    return bool(languages & set(framework.languages.split()) if framework.languages else languages)


def languages_of(path: str) -> set[str]:
    """The name of a file's language, and of the one that it is a dialect of."""
    language = language_of(path)
    return {language.name, (language.parent or language).name} if language else set()


def _if_imported(store: Store, paths: list[str], entry: Entry) -> list[str]:
    """The files that name some packages. Only the tests, or none, if no others import them."""
    if any(_may_import(store, path, entry) for path in paths if not role(path)[1]):
        return paths
    tests = [path for path in paths if role(path)[1]]
    return tests if any(_may_import(store, path, entry) for path in tests) else []


def _may_import(store: Store, path: str, entry: Entry) -> bool:
    """False if the text shows that a file only mentions the packages, as `flask` in a comment."""
    if entry.languages == "python":
        tops = "|".join(re.escape(sign.partition(".")[0]) for sign in entry.signs)
        return bool(re.search(rf"{_PYTHON_IMPORT}(?:{tops})\b", store.content(path)))
    if entry.languages in ("go", "java kotlin"):
        return any(map(store.content(path).__contains__, entry.signs))
    if entry.languages == "rust":
        tops = "|".join(re.escape(sign.partition(":")[0]) for sign in entry.signs)
        return bool(
            re.search(rf"\b(?:(?:{tops})::|(?:use|crate) (?:{tops})\b)", store.content(path))
        )
    if "javascript" in entry.languages:  # a plugin or a migration is handed it, and imports nothing
        names = "|".join(map(re.escape, entry.signs))
        return bool(re.search(rf"(?<![\w\\])(?:{names})[\"'`/.(),-]", store.content(path)))
    return True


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
