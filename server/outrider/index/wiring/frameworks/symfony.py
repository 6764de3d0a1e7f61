"""Routes of Symfony: those of its YAML files, and the attributes that those import."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from posixpath import dirname, normpath

from outrider.index import facts
from outrider.index.queries.symbols import role
from outrider.index.wiring.declarations import ancestors
from outrider.index.wiring.frameworks.laravel_controllers import php_class
from outrider.index.wiring.frameworks.symfony_settings import (
    Entry,
    access_rules,
    attributes,
    checks,
    firewall_paths,
    read_yaml,
)
from outrider.index.wiring.handlers import method_of
from outrider.index.wiring.listing import Listed, classes_in, folders_above, listing, modules
from outrider.index.wiring.model import METHODS, Gap, Place
from outrider.index.wiring.patterns import CLOSE, HOLE, OPEN, Pattern, Piece
from outrider.index.wiring.rows import PHP, Framework
from outrider.index.wiring.syntaxes import syntax
from outrider.index.wiring.terms import Reading, Term

_FILES = re.compile(r"((?:.*?/)??)(?:app/)?config/rout(?:es(?:/.+)?|ing)\.(ya?ml|php|xml)$")
_PARAMETER = r"\{(!?)(\w+)(?::[\w.]+)?(?:<(.*?)>)?(\?[^}]*)?\}"
_SYNTAX = syntax((_PARAMETER, lambda found: [Piece("blank", found[2], found[3] or "")]))
_MAX_DEPTH = 8


@dataclass(frozen=True)
class _Import:
    """What an import, a class or a route gives to the routes within it."""

    root: str
    paths: tuple[str, ...] = ("",)
    name: str = ""
    methods: tuple[str, ...] = ()
    defaults: frozenset[str] = frozenset()
    requirements: Mapping[str, str] = field(default_factory=dict)
    priority: int = 0
    via: tuple[Place, ...] = ()

    def having(self, entry: Entry, name: str = "") -> _Import:
        """A path or prefix may be given once for each language."""
        own = entry.texts("path") or entry.texts("prefix") or [""]
        own = [re.sub(r"%[\w.()]+%", HOLE, path) for path in own]
        words = re.findall(r"[A-Z]+", " ".join(entry.texts("methods")).upper())
        priority = "".join(entry.texts("priority"))
        return _Import(
            self.root,
            tuple(dict.fromkeys(start + path for start in self.paths for path in own))[:64],
            self.name + (name or "".join(entry.texts("name") or entry.texts("name_prefix"))),
            tuple(dict.fromkeys([*self.methods, *(word for word in words if word in METHODS)])),
            self.defaults | set(entry.pairs("defaults")),
            {**self.requirements, **entry.pairs("requirements")},
            int(priority) if re.fullmatch(r"-?\d{1,9}", priority) else self.priority,
            (*self.via, entry.place),
        )


class _Router:
    def __init__(self, reading: Reading) -> None:
        self.found: list[tuple[int, Listed | Gap]] = []
        self._reading, self._read = reading, set[str]()
        paths = (path for path in sorted(reading.store.paths) if not role(path)[1])
        files = sorted(
            filter(None, map(_FILES.match, paths)), key=lambda at: "routes/" not in at[0]
        )
        marked = (path for path in reading.store.words.holding("Route") if path.endswith(".php"))
        self._marked = sorted(marked)
        nested = {path for at in files for path in self._imported_files(at[0])}
        for at in files:
            if at[0] not in nested and "Resources/" not in at[0]:
                self._file(at[0], _Import(at[1]), Place(at[0], 1))
        for path in self._marked:
            if path not in self._read:
                self._controllers(path, _Import(next((at[1] for at in files), "")))
        for root in dict.fromkeys(at[1] for at in files):
            self._firewalls(root)

    def _firewalls(self, root: str) -> None:
        """Adds the firewalls' paths that no route has, as when a bundle declares them."""
        for entry in firewall_paths(self._reading, root):
            route = _Import(root).having(entry)
            pattern = _pattern(route.paths[0], route)
            known = (one for _, one in self.found if isinstance(one, Listed))
            if not any(one.pattern == pattern for one in known):
                self._add(route, None, None, f"the firewall's {entry.key}")

    def _imported_files(self, path: str) -> Iterator[str]:
        resources = (
            one for entry in read_yaml(self._reading, path) or () for one in entry.texts("resource")
        )
        return (found for one in resources for found in self._located(path, one))

    def _file(self, path: str, above: _Import, site: Place) -> None:
        entries = read_yaml(self._reading, path) if len(above.via) < _MAX_DEPTH else None
        if entries is None or any(place.path == path for place in above.via):
            self.found.append((0, Gap("not followed", site, path)))
            return
        for entry in entries:
            if resource := (entry.texts("resource") or [""])[0]:
                self._import(entry, resource, above.having(entry))
            elif entry.texts("path"):
                target = entry.texts("controller") or [
                    entry.pairs("defaults").get("_controller", "")
                ]
                handler, holder = self._controller(target[0])
                note = "" if handler else target[0].rpartition("\\")[2]
                self._add(above.having(entry, entry.key), handler, holder, note)

    def _import(self, entry: Entry, resource: str, inner: _Import) -> None:
        paths = self._located(entry.place.path, resource)
        if resource == "routing.controllers":  # all classes with routes
            paths = [path for path in self._marked if path.startswith(inner.root)]
        if not paths:
            self.found.append((0, Gap("not followed", entry.place, resource)))
        for path in paths:
            if path in self._marked and "config/" not in path:
                self._controllers(path, inner)
            elif path.endswith((".yaml", ".yml")) or resource.endswith((".xml", ".php")):
                self._file(path, inner, entry.place)

    def _located(self, importer: str, resource: str) -> list[str]:
        """The files that a path, a folder, a pattern or `@SomeBundle/path` stands for."""
        bundle, _, rest = resource[1:].partition("/")
        wanted = [normpath(f"{dirname(importer)}/{resource}")]
        every = self._reading.store.paths
        if resource.startswith("@"):
            own = (path for path in every if path.endswith(f"/{bundle}.php"))
            wanted = [normpath(next(folders_above(path)) + rest) for path in own]
        return sorted(
            path
            for one in wanted
            for path in every
            if path == one
            or path.startswith(f"{one}/")
            or ("*" in one and fnmatchcase(path, f"{one}*"))
        )

    def _controller(self, target: str) -> tuple[Term | None, Term | None]:
        name, _, method = target.partition("::")
        words = self._reading.store.words.holding(name.rpartition("\\")[2]) if name else []
        files = modules(self._reading, (path for path in words if path.endswith(".php")))
        holder = php_class(files[0], name) if files else None
        return (method_of(holder, method or "__invoke") if holder else None), holder

    def _controllers(self, path: str, above: _Import) -> None:
        self._read.add(path)
        for holder in (one for file in modules(self._reading, [path]) for one in classes_in(file)):
            shared = attributes(holder)
            members = {one.name: one for base in ancestors(holder)[::-1] for one in base.members}
            own = [(one, entry) for one in members.values() for entry in attributes(one)]
            inner = above.having(shared[0]) if shared and own else above
            if not own and "__invoke" in members:
                own = [(members["__invoke"], entry) for entry in shared]
            for method, entry in own:
                name = "".join(entry.texts("name")) or _default_name(holder, method)
                route = inner.having(entry, name)
                given = {one.name for one in method.parameters if _is_optional(one)}
                self._add(replace(route, defaults=route.defaults | given), method, holder)

    def _add(
        self, route: _Import, handler: Term | None, holder: Term | None, note: str = ""
    ) -> None:
        for path in route.paths:
            pattern = _pattern(path, route)
            guards = access_rules(self._reading, route.root, pattern, route.methods)
            guards += tuple(guard for one in (holder, handler) if one for guard in checks(one))
            listed = Listed(
                route.methods,
                pattern,
                route.via[-1],
                handler,
                application=f"{route.root}config",
                names=(route.name,) * bool(route.name),
                guards=guards,
                via=route.via,
                note=note,
            )
            self.found.append((route.priority, listed))


def _routes(reading: Reading) -> list[Listed | Gap]:
    """A route replaces an earlier one of its name, as an inherited one does for each subclass."""
    found = _Router(reading).found
    last = {
        (one.application, one.names, one.pattern) if isinstance(one, Listed) else one: (rank, one)
        for rank, one in found
    }
    return [one for _, one in sorted(last.values(), key=lambda pair: -pair[0])]


def _is_optional(parameter: Term) -> bool:
    return bool(parameter.decl and parameter.decl.flags & facts.OPTIONAL)


def _default_name(holder: Term, method: Term) -> str:
    """As `app_blog_show` is for `App\\Controller\\BlogController::showAction`."""
    assert holder.decl
    scopes, number = holder.file.facts.scopes, holder.decl.scope
    while scopes[number].namespace is None and scopes[number].parent >= 0:
        number = scopes[number].parent
    name = f"{scopes[number].namespace or ''}.{holder.name}.{method.name}".replace(".", "_").lower()
    name = re.sub("(bundle|controller)_", "_", name)
    return re.sub("action$", "", name).replace("__", "_").lstrip("_")


def _pattern(path: str, route: _Import) -> Pattern:
    """The last parameters are optional as far as they have defaults."""
    path = re.sub("//+", "/", f"/{path}")
    optional: Pattern = ()
    while last := [at for at in re.finditer(f"[/.]{_PARAMETER}", path) if at.end() == len(path)]:
        if last[0][1] or not (last[0][4] or last[0][2] in route.defaults):
            break
        path, optional = path[: last[0].start()], (OPEN, *_SYNTAX(last[0][0]), *optional, CLOSE)

    def constrained(piece: Piece) -> Piece:
        own = route.requirements.get(piece.text, piece.regex).strip("^$")
        is_known = HOLE not in own and "%" not in own
        return Piece("rest" if own in (".*", ".+") else "blank", piece.text, own * is_known)

    return tuple(constrained(p) if p.kind == "blank" else p for p in (*_SYNTAX(path), *optional))


SYMFONY = Framework(
    "Symfony",
    PHP,
    ("Symfony.Component.Routing",),
    (listing(_routes, is_ordered=True),),
    signs=("Symfony\\Component\\Routing", "FrameworkBundle"),
)
