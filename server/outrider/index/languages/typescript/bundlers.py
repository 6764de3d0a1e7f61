"""The import aliases that bundlers, frameworks and test runners are configured with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import join

from tree_sitter import Node

from outrider.index.languages.manifests import strings, table, tables
from outrider.index.languages.typescript.aliases import Alias, by_prefix, by_regex
from outrider.index.languages.typescript.constants import (
    TOP,
    Constants,
    Regex,
    Scope,
    descendants,
    parts,
    text,
)

_ALIASES = ("alias", "aliases", "resolveAlias", "extraNodeModules", "_moduleAliases")
_ROOTS = ("modulePaths", "root")
"""Settings that list folders in which any name is looked for."""
_BESIDE_INSTALLED = ("modules", "moduleDirectories")
"""The same, if they list `node_modules`. Nuxt's `modules` means something else."""
_SETTINGS = (*_ALIASES, *_ROOTS, *_BESIDE_INSTALLED, "moduleNameMapper", "srcDir", "files")
_MENTION = re.compile("|".join(_SETTINGS))


def in_script(path: str, source: str, home: str, constants: Constants) -> list[Alias]:
    """The aliases that a JavaScript or TypeScript config sets, wherever in it they stand."""
    if not _MENTION.search(source):
        return []
    names = descendants(
        constants.syntax(path), "property_identifier", "shorthand_property_identifier", "string"
    )
    return [
        alias
        for node in names
        if (setting := text(node).strip("\"'")) in _SETTINGS
        for value in _values(node, Scope(path, {}), constants)
        for alias in _aliases(setting, value, home)
    ]


def in_json(value: object, home: str) -> list[Alias]:
    """The aliases anywhere in a JSON config, such as `.babelrc`."""
    found: list[Alias] = []
    pending = [value]
    while pending:
        if isinstance(item := pending.pop(), list):
            pending += item
        for setting, inner in table(item).items():
            found += _aliases(setting, inner, home)
            pending.append(inner)
    return found


def _values(name: Node, scope: Scope, constants: Constants) -> Iterator[object]:
    """What is given to the setting that a node names."""
    if name.type == "shorthand_property_identifier":
        yield constants.value(name, scope)
    elif name.parent and name.parent.child_by_field_name("key") == name:
        yield constants.value(name.parent.child_by_field_name("value"), scope)
    elif name.parent and name.parent.child_by_field_name("property") == name:
        node, key = name.parent, None
        while outer := node.parent:
            field = outer.child_by_field_name
            if field("object") == node:
                key = constants.key(field("property") or field("index"), scope)
            elif field("left") == node:  # `alias = {…}`, `alias["@"] = …`
                value = constants.value(field("right"), scope)
                yield {key: value} if isinstance(key, str) else value
            elif field("function") == node:  # `alias({…})`, `alias.set("@", …).set(…)`
                given = [constants.value(part, scope) for part in parts(field("arguments"))]
                if key == "set" and len(given) > 1 and isinstance(given[0], str):
                    yield {given[0]: given[1]}
                else:
                    yield given if key in ("push", "unshift") else next(iter(given), None)
            else:
                return
            node = outer


def _aliases(setting: str, value: object, home: str) -> Iterator[Alias]:
    if setting in _ALIASES:
        listed = [(entry.get("find"), entry.get("replacement")) for entry in tables(value)]
        for key, targets in [*table(value).items(), *listed]:
            for target in strings(targets):
                if isinstance(key, Regex):
                    yield by_regex(key.source, _anchored(target, home))
                elif isinstance(key, str) and key.startswith("^"):  # Babel's form of a regex
                    yield by_regex(f"{key}.*", _anchored(target.replace("\\", "$"), home))
                elif isinstance(key, str):
                    yield by_prefix(key, _anchored(target, home))
                    # SvelteKit and module-alias write a path with no `./`.
                    yield by_prefix(key, _anchored(f"./{target}", home))
    elif setting == "moduleNameMapper":
        for key, targets in table(value).items():
            for target in strings(targets):
                yield by_regex(f"^.*?(?:{key}).*", _anchored(target, home))
    elif setting == "srcDir":  # Nuxt's
        for folder in strings(value):
            yield from (by_prefix(key, _folder(folder, home)) for key in "~@")
    elif setting == "files":  # SvelteKit's
        yield from (by_prefix("$lib", _folder(folder, home)) for folder in strings(value, "lib"))
    elif setting in (*_ROOTS, *_BESIDE_INSTALLED) and isinstance(value, list):
        own = [folder for folder in strings(value) if "node_modules" not in folder]
        if setting in _ROOTS or len(own) < len(value):
            yield from (by_prefix("*", _folder(folder, home) + "/*") for folder in own)


def _anchored(target: str, home: str) -> str:
    """An alias's target: a path from the top of the workspace, or else a package's name."""
    is_path = target.startswith((".", "/", "<rootDir>"))
    return _folder(target, home) if is_path else target


def _folder(path: str, home: str) -> str:
    """Vite takes `/src` to be in the project, as the others do `./src`."""
    if path.startswith(TOP):
        return path.removeprefix(TOP) or "/"
    return join("/", home, path.removeprefix("<rootDir>").lstrip("/"))
