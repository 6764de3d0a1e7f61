"""The names that components go by, and the imports that Nuxt and its like add by themselves."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from functools import cached_property
from posixpath import dirname, join

from outrider.index.facts import DEFAULT_EXPORT, END, LISTED, Expr, Imported, Name
from outrider.index.file_facts import Facts
from outrider.index.languages.embedded import COMPONENTS
from outrider.index.languages.folders import above

COMPONENT = "$$component"
"""What facts call a file's component. Its name comes from its path, which facts do not know."""
_SUFFIXES = tuple(host.suffix for host in COMPONENTS)
_PAGE = r"(?:^|/)(?:(?:pages/|layouts/(?=.*\.vue$))(?:[^/]+/)*[^A-Z/]|\+)[^/]*$"
_NUXT_CONFIG = r"(?:^|/)nuxt\.config\.[cm]?[jt]s$"
_NUXT_FOLDERS = r"(?:(?:app|src|shared|server)/)?(?:composables|utils|stores%s)/.+\.[cm]?[jt]s"
_CONFIGURED = r"\bimports:\s*\{[^{}]*?\bdirs:\s*\[([^\]]*)"
_REGISTRATION = (
    r"""\.component\(\s*["'](?P<tag>[\w-]+)["']\s*,\s*"""
    r"""(?:(?P<name>[\w$]+)\s*,?\s*\)|[^"';]{0,80}?\b(?:import|require)\(\s*["'](?P<from>[^"']+))"""
)


def camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def pascal_case(name: str) -> str:
    return name[:1].upper() + camel_case(name)[1:]


def component_name(path: str) -> str:
    """The name of a component's file, or of the folder that it is the index of. A page has none."""
    *folders, stem = re.sub(r"\.[^/]*$", "", path).split("/")
    name = pascal_case(folders[-1] if stem == "index" and folders else stem)
    is_page = "components" not in folders and re.search(_PAGE, path)
    return name if name.isidentifier() and not is_page else ""


def name_component(path: str, facts: Facts) -> None:
    """Gives a file's component its name. One that has none is imported as the whole file."""
    is_host = path.lower().endswith(_SUFFIXES)
    for number in facts.scopes[0].names.get(COMPONENT, ()) if is_host else ():
        decl = facts.decls[number]
        decl.name = component_name(path)
        if decl.name:
            decl.flags |= LISTED
        else:
            del facts.scopes[facts.exports].names[DEFAULT_EXPORT]


def is_component(facts: Facts, number: int) -> bool:
    """Whether a declaration stands for its whole file, which does not spell its name."""
    return number in facts.scopes[0].names.get(COMPONENT, ())


class Registry:
    """For one state of the workspace."""

    def __init__(
        self, paths: Set[str], read: Callable[[str], str], holding: Callable[[str], list[str]]
    ) -> None:
        self._paths, self._read, self._holding = paths, read, holding

    def components(self, name: str) -> list[str]:
        """The files of the components that have a name."""
        return self._components.get(name, [])

    def implied(self, path: str, name: str) -> list[tuple[str, Expr]]:
        """What a name may mean that a file neither declares nor imports, each with its file."""
        if not self._is_vue_code(path):
            return []
        found: list[tuple[str, Expr]] = [
            (other, Imported("", DEFAULT_EXPORT)) for other in self._automatic.get(name, ())
        ]
        if self._nuxt_modules:
            holders = self._nuxt_modules.intersection(self._holding(name))
            found += [(other, Imported("", name)) for other in sorted(holders - {path})]
        if path.endswith(".vue"):
            found += [(at, value) for tag, at, value in self._registrations if tag == name]
        application = self._application(path)
        return [pair for pair in found if self._application(pair[0]) == application]

    def spellings(self, path: str, name: str) -> Iterator[tuple[str, str]]:
        """The files that may use a declaration with no import, each with the name that it uses."""
        if not self._is_vue_code(path):
            return
        names = {name} if name != name.lower() else set()
        if name == DEFAULT_EXPORT:
            names |= {other for other, paths in self._automatic.items() if path in paths}
        for tag, _, value in self._registrations:
            stem = path.rpartition("/")[2].partition(".")[0]
            is_file = isinstance(value, Imported) and stem in value.module
            names |= {tag} if (isinstance(value, Name) and value.name == name) or is_file else set()
        for one in sorted(names):
            kebab = re.sub(r"\B(?=[A-Z])", "-", one).lower()
            tagged = self._vue_files.intersection(self._holding(kebab))
            yield from ((other, one) for other in (*self._holding(one), *tagged))

    def _is_vue_code(self, path: str) -> bool:
        return bool(self._vue_files and re.search(r"\.(?:vue|[cm]?[jt]sx?)$", path))

    def _application(self, path: str) -> str:
        """The folder of the outermost Nuxt project around a file, or else of its package."""
        folders = above(path)
        packages = (at for at in folders if join(at, "package.json") in self._paths)
        return next((at for at in reversed(folders) if at in self._nuxt), next(packages, ""))

    @cached_property
    def _components(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in sorted(path for path in self._paths if path.endswith(_SUFFIXES)):
            found[component_name(path)].append(path)
        return found

    @cached_property
    def _vue_files(self) -> set[str]:
        return {p for paths in self._components.values() for p in paths if p.endswith(".vue")}

    @cached_property
    def _nuxt(self) -> dict[str, str]:
        """Each Nuxt project's config, by its folder."""
        configs = (p for p in self._paths if "nuxt.config" in p and re.search(_NUXT_CONFIG, p))
        return {dirname(path): self._read(path) for path in configs}

    @cached_property
    def _nuxt_modules(self) -> set[str]:
        """The files whose exports Nuxt imports wherever they are named."""
        found: set[str] = set()
        for root, config in self._nuxt.items():
            listed = "".join(re.findall(_CONFIGURED, config))
            folders = re.findall(r"""["'][~@./]*([\w-]+(?:/[\w-]+)*)""", listed)
            pattern = _NUXT_FOLDERS % "".join(f"|{folder}" for folder in folders)
            found.update(
                filter(re.compile(re.escape(join(root, "")) + pattern).fullmatch, self._paths)
            )
        return found

    @cached_property
    def _automatic(self) -> dict[str, list[str]]:
        """The files whose default export is imported wherever a name is written, by that name."""
        found = defaultdict(list)
        for path in sorted(self._nuxt_modules):
            found[camel_case(path.rpartition("/")[2].partition(".")[0])].append(path)
        for path in sorted(self._vue_files):
            for name in self._tags(path):
                found[name].append(path)
        return found

    def _tags(self, path: str) -> set[str]:
        root = next((at for at in above(path) if at in self._nuxt), None)
        inside = re.search(r"(?:^|/)components/(?:global/)?([^.]+)", path[len(root or "") :])
        if not inside:
            return set()
        if root is None:
            manifest = join(self._application(path), "package.json")
            return {component_name(path)} if "unplugin-vue-comp" in self._read(manifest) else set()
        names = {_with_folders(inside[1])}
        if re.search(r"pathPrefix:\s*false", self._nuxt[root]):
            names.add(component_name(path))
        return names | {f"Lazy{name}" for name in names}

    @cached_property
    def _registrations(self) -> list[tuple[str, str, Expr]]:
        """The tag, the file and the value of each `app.component("tag", value)`."""
        return [
            (
                pascal_case(found["tag"]),
                path,
                Name(found["name"], 0, END)
                if found["name"]
                else Imported(found["from"], "default"),
            )
            for path in self._holding("component")
            if re.search(r"\.[cm]?[jt]s$", path)
            for found in re.finditer(_REGISTRATION, self._read(path))
        ]


def _with_folders(path: str) -> str:
    """Nuxt's name for a component: `base/form/FormInput` is `BaseFormInput`."""
    *folders, stem = path.removesuffix("/index").split("/")
    prefix, name = "".join(map(pascal_case, folders)), pascal_case(stem)
    starts = [found.start() for found in re.finditer(r"[A-Z]", prefix)]
    repeated = (at for at in starts if re.match(f"{re.escape(prefix[at:])}(?![a-z])", name))
    return prefix[: next(repeated, None)] + name
