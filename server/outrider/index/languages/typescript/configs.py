"""The workspace's packages, and what the configs of each folder make of an import's name."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from posixpath import basename, dirname, join

from outrider.index.languages.folders import above, joined
from outrider.index.languages.language import Tree
from outrider.index.languages.manifests import MAX_NESTING, Table, parsed, strings, table, value_at
from outrider.index.languages.typescript.aliases import Alias, by_prefix, mapped

_CONFIG = re.compile(
    r"""/(?:
      (?P<package> package\.json )
    | (?P<compiler> [jt]sconfig(?:\.[\w.-]+)?\.json )
    | (?P<deno> deno\.jsonc? | jsr\.json | import[_-]?map\.json )
    | (?P<tests> (?:vitest|jest|karma)[\w.-]*\.(?:conf|config|workspace)\b[\w.-]* )
    | (?P<bundler> \.babelrc(?:\.\w+)? | config-overrides\.js
        | (?:vite|webpack|rspack)\.[\w.-]*[jt]s | webpack/[\w.-]+\.[cm]?[jt]s
        | (?:astro|babel|craco|electron\.vite|metro|next|nuxt|quasar|rsbuild|svelte|vue)
          \.config\.\w+ )
    )\Z""",
    re.VERBOSE,
)
_NUXT = {
    **dict.fromkeys("~@", ("app", ".")),
    **dict.fromkeys(("~~", "@@"), (".",)),
    "#shared": ("shared",),
    "#server": ("server",),
}
_FRAMEWORKS: dict[tuple[str, str], dict[str, tuple[str, ...]]] = {
    ("nuxt", "nuxt.config"): _NUXT,
    ("@sveltejs/kit", "svelte.config"): {"$lib": ("src/lib",)},
    ("@vue/cli-service", "vue.config"): {"@": ("src",)},
    ("@docusaurus/core", "docusaurus.config"): {"@site": (".",)},
    ("vite", "vite.config"): {"/": (".",)},
}
"""The aliases that come with a framework, which is known by its package or its config's name."""
_DEPENDENCIES = ("dependencies", "devDependencies")
_LINKED = re.compile(r"(?:file:|link:|portal:|workspace:(?=\.))(.+)")
_FROM_JSR = re.compile(r"\Ajsr:/?(@[^@/]+/[^@/]+)(?:@[^/]*)?")


class Configs:
    """A config is read when a file that it governs first imports something."""

    def __init__(self, tree: Tree, find: Callable[[str, str], str | None]) -> None:
        """`find` gives the file of a relative import."""
        self._tree, self._find = tree, find
        self.json = cache(self._json)
        self._aliases = cache(self._read_aliases)
        self._option = cache(self._read_option)
        self._kinds: defaultdict[str, defaultdict[str, list[str]]]
        self._kinds = defaultdict(lambda: defaultdict(list))
        """The configs of each kind, by the folder that they govern."""
        found = [(path, match) for path in tree.paths if (match := _CONFIG.search(f"/{path}"))]
        for path, match in sorted(found, key=lambda pair: (len(pair[0]), pair[0])):
            kind, folders = match.lastgroup or "", {dirname(path)}
            if kind in ("bundler", "tests"):  # often kept in a folder such as `build/`
                folders.add(self._home(path))
            for folder in folders:
                self._kinds[kind][folder].append(path)

    def rewritten(self, folder: str, name: str) -> Iterator[str]:
        """What a folder's configs make of a name, best first. Each is as an `Alias` gives it."""
        for config in self._kinds["compiler"].get(folder, ()):
            yield from self._compiled(config, name)
        yield from self._applied(folder, name, "deno", "bundler")
        manifest = self.json(join(folder, "package.json"))
        for target in mapped(manifest.get("imports"), name):
            yield _anchored(folder, target)
        yield from self._applied(folder, name, "package")
        needed = {package for kind in _DEPENDENCIES for package in table(manifest, kind)}
        own = [path for path in self._kinds["bundler"].get(folder, ()) if dirname(path) == folder]
        for (package, config), aliases in _FRAMEWORKS.items():
            if package in needed or any(basename(path).startswith(config) for path in own):
                for key, targets in aliases.items():
                    rules = (by_prefix(key, join("/", folder, target)) for target in targets)
                    yield from filter(None, (rule(name) for rule in rules))

    def rewritten_for_tests(self, folder: str, name: str) -> Iterator[str]:
        return self._applied(folder, name, "tests")

    def merged(self, place: str) -> Iterator[str]:
        """The same path in the other folders that `rootDirs` makes one with its own."""
        for folder in above(place):
            for config in self._kinds["compiler"].get(folder, ()):
                origin, listed = self._option(config, "rootDirs")
                roots = [join(_from_config(config, origin, root), "") for root in strings(listed)]
                for own in filter(place.startswith, roots):
                    yield from (root + place.removeprefix(own) for root in roots)

    def scoped(self, importer: str, name: str) -> Iterator[str]:
        """What the `scopes` of import maps make of a name in one file."""
        for folder in above(importer):
            for config in map(self._map_file, self._kinds["deno"].get(folder, ())):
                scopes = table(self.json(config), "scopes")
                for scope in sorted(scopes, key=len, reverse=True):
                    if joined(dirname(config), scope) in (importer, *above(importer)):
                        aliases = _import_map(config, table(scopes, scope))
                        yield from filter(None, (alias(name) for alias in aliases))

    def sources(self, folder: str, built: str) -> Iterator[str]:
        """Where the compiler configs of a package's folder would have built a path from."""
        for config in self._kinds["compiler"].get(folder, ()):
            included = [glob.partition("*")[0] for glob in strings(self.json(config), "include")]
            roots = self._folders(config, "rootDir") or [joined(folder, at) for at in included]
            for output in self._folders(config, "outDir") + self._folders(config, "declarationDir"):
                if built.startswith(f"{output}/"):
                    yield from (joined(root, built[len(output) + 1 :]) for root in [*roots, folder])

    def manifest(self, folder: str) -> Table:
        """A package's description. Deno's outranks npm's."""
        for path in self._kinds["deno"].get(folder, ()):
            if "exports" in self.json(path):
                return self.json(path)
        return self.json(join(folder, "package.json"))

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """The folders of the workspace's packages by name, the shallowest first."""
        found: dict[str, list[str]] = {}
        configs = [*self._kinds["package"].values(), *self._kinds["deno"].values()]
        paths = (path for paths in configs for path in paths)
        for path in sorted(paths, key=lambda path: (path.count("/"), path)):
            if isinstance(name := self.json(path).get("name"), str):
                found.setdefault(name, []).append(dirname(path))
        return found

    def _compiled(self, config: str, name: str) -> Iterator[str]:
        """What `paths` and `baseUrl` make of a name."""
        bases = self._folders(config, "baseUrl")
        origin, paths = self._option(config, "paths")
        for target in mapped(paths, name):
            yield "/" + _from_config(config, bases[0] if bases else origin, target)
        yield from (join("/", base, name) for base in bases)

    def _folders(self, config: str, option: str) -> list[str]:
        """At most one: the folder that a compiler option names."""
        origin, value = self._option(config, option)
        return [_from_config(config, origin, value)] if isinstance(value, str) else []

    def _read_option(self, config: str, name: str) -> tuple[str, object]:
        """A compiler option, with the folder of the config that sets it."""
        pending = [config]
        for _ in range(MAX_NESTING):
            if not pending:
                break
            path = pending.pop()
            if name in (options := table(self.json(path), "compilerOptions")):
                return dirname(path), options[name]
            for parent in strings(self.json(path), "extends"):
                pending += [at for at in self._extended(path, parent) if at in self._tree.paths][:1]
        return "", None

    def _extended(self, config: str, name: str) -> Iterator[str]:
        """The files that `extends` may name: by a path, or in one of the workspace's packages."""
        places = [joined(dirname(config), name)]
        package, inner = split_package(name)
        for folder in () if name.startswith(".") else self.packages.get(package, ()):
            exported = mapped(value_at(self.manifest(folder), "exports"), inner)
            places += [joined(folder, target) for target in (*exported, inner)]
        for place in places:
            yield from (place, f"{place}.json", join(place, "tsconfig.json"))

    def _applied(self, folder: str, name: str, *kinds: str) -> Iterator[str]:
        for kind in kinds:
            for config in self._kinds[kind].get(folder, ()):
                yield from filter(None, (alias(name) for alias in self._aliases(kind, config)))

    def _read_aliases(self, kind: str, config: str) -> list[Alias]:
        if kind == "deno":
            config = self._map_file(config)
            return _import_map(config, table(self.json(config), "imports"))
        from outrider.index.languages.typescript import bundlers, constants

        home = self._home(config)
        if kind == "package":
            manifest = self.json(config)
            settings = {
                key: manifest.get(key) for key in ("alias", "_moduleAliases", "babel", "jest")
            }
            return bundlers.in_json(settings, home) + [
                by_prefix(package, join("/", home, linked[1]))
                for listed in _DEPENDENCIES
                for package, version in table(manifest, listed).items()
                if (linked := _LINKED.match(str(version)))
            ]
        if config.endswith((".json", ".babelrc")):
            return bundlers.in_json(self.json(config), home)
        if basename(config).startswith(("vite", "nuxt", "svelte", "jest")):
            home = dirname(config)  # these take their own folder for the project's
        values = constants.Constants(home, self._tree.read, self._find)
        return bundlers.in_script(config, self._tree.read(config), home, values)

    def _map_file(self, config: str) -> str:
        """The file that holds a Deno config's import map."""
        other = self.json(config).get("importMap")
        return joined(dirname(config), other) if isinstance(other, str) else config

    def _home(self, config: str) -> str:
        """The folder of the package that a config is in, or else its own."""
        homes = (at for at in above(config) if join(at, "package.json") in self._tree.paths)
        return next(homes, dirname(config))

    def _json(self, path: str) -> Table:
        return (
            parsed(_json_with_comments, self._tree.read(path)) if path in self._tree.paths else {}
        )


def split_package(name: str) -> tuple[str, str]:
    """An import's package, and the rest as `exports` spells it: `@a/b/c` is `@a/b` and `./c`."""
    steps = _FROM_JSR.sub(r"\1", name).split("/")
    cut = 2 if steps[0].startswith("@") else 1
    return "/".join(steps[:cut]), "/".join([".", *steps[cut:]])


def _import_map(config: str, imports: Table) -> list[Alias]:
    """The longest key comes first."""
    return [
        by_prefix(key, _anchored(dirname(config), target))
        for key in sorted(imports, key=len, reverse=True)
        for target in strings(imports, key)
    ]


def _anchored(folder: str, target: str) -> str:
    """A target in a folder's manifest, as an `Alias` gives it."""
    return join("/", folder, target) if target.startswith(".") else target


def _from_config(config: str, origin: str, path: str) -> str:
    """`${configDir}` is the folder of the config in use, whichever config it is written in."""
    if path.startswith("${configDir}"):
        return joined(dirname(config), path.replace("${configDir}", ".", 1))
    return joined(origin, path)


def _json_with_comments(text: str) -> object:
    """Most files are plain JSON, whose parser is hundreds of times quicker."""
    with suppress(ValueError):
        return json.loads(text)
    import json5

    return json5.loads(text)
