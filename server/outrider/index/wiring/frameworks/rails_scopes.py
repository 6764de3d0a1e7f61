"""What the blocks around a Rails route add to it: a path, a name, a controller and constraints."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from outrider.index import facts
from outrider.index.wiring.model import Guard, Place
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries, trace

Options = Mapping[str, Term]
_INHERITED = ("controller", "action", "to", "via", "format", "shallow", "only", "except")
_UNNAMED_ACTIONS = ("index", "create", "new", "show", "update", "destroy")


@dataclass(frozen=True)
class Resource:
    path: str
    member_name: str
    collection_name: str
    parameter: str
    """Empty for a singular resource."""


@dataclass(frozen=True)
class Scope:
    root: str
    """The folder of the application or engine."""
    application: str
    path: str = ""
    name: str = ""
    module: str = ""
    shallow_path: str = ""
    shallow_name: str = ""
    level: str = ""
    """`resources` or `resource` directly within one, then `member`, `nested` and so on."""
    resource: Resource | None = None
    options: Options = field(default_factory=dict)
    """Those that routes take for their own."""
    constraints: Mapping[str, str] = field(default_factory=dict)
    path_names: Mapping[str, str] = field(default_factory=dict)
    guards: tuple[Guard, ...] = ()
    via: tuple[Place, ...] = ()

    @property
    def is_in_resource(self) -> bool:
        return self.level in ("resources", "resource")

    def entered(self, site: Term, options: Options) -> Scope:
        """The scope within `scope(options)`."""
        path, name = text(options, "path"), text(options, "as")
        is_outer = self.level != "nested"
        shallow_path = text(options, "shallow_path", path * is_outer)
        shallow_name = text(options, "shallow_prefix", name * is_outer)
        defaults = mapping(options.get("defaults"))
        own = {key: value for key, value in (defaults | dict(options)).items() if key in _INHERITED}
        replaced = ("only", "except") if {"only", "except"} & set(own) else ()
        names = mapping(options.get("path_names"))
        return replace(
            self.constrained(site, options),
            path=f"{self.path}/{path}",
            name=joined("_", self.name, name),
            module=joined("/", self.module, text(options, "module")),
            shallow_path=f"{self.shallow_path}/{shallow_path}",
            shallow_name=joined("_", self.shallow_name, shallow_name),
            options={key: at for key, at in self.options.items() if key not in replaced} | own,
            path_names={**self.path_names, **{key: text(names, key) for key in names}},
            via=(*self.via, site.place),
        )

    def constrained(self, site: Term, options: Options) -> Scope:
        """A regular expression constrains a parameter. An object or a lambda guards the route."""
        given, guards = options.get("constraints"), self.guards
        pairs = mapping(given)
        if given and not pairs:
            label = given.receiver if given.name == "new" and given.receiver else given
            is_named = label.name not in ("", "lambda", "proc")
            own = next((one.symbol for one in trace(label) if one.is_class), None)
            guards += (Guard(label.name if is_named else "constraints", site.place, own),)
        found = {
            key: texts(one)[0]
            for key, value in (dict(options) | pairs).items()
            for one in trace(value)
            if isinstance(one.expr, facts.Text) and one.expr.form == "regex"
        }
        return replace(self, constraints={**self.constraints, **found}, guards=guards)

    def on(self, level: str) -> Scope:
        """The scope within a resource's `member`, `collection`, `new`, `nested` or `root`."""
        if not (resource := self.resource):
            return self
        path, name, constraints = self.path, self.name, dict(self.constraints)
        key, is_shallow = resource.parameter, text(self.options, "shallow") == "true"
        if key and is_shallow and level in ("member", "nested"):
            path, name = self.shallow_path, self.shallow_name
        if level == "nested":
            name, key = joined("_", name, resource.member_name), f"{resource.member_name}_{key}"
            constraints[key] = constraints.get(resource.parameter, "")
        last = self.path_names.get("new", "new") if level == "new" else ""
        if resource.parameter and level in ("member", "nested"):
            last = f":{key}"
        path = f"{path}/{resource.path}/{last}"
        return replace(self, level=level, path=path, name=name, constraints=constraints)

    def spells(self, action: str) -> bool:
        """Whether an action is part of its route's path and name, as `show` is not."""
        return not (self.level in ("member", "collection", "new") and action in _UNNAMED_ACTIONS)

    def route_name(self, own: str) -> str:
        """The whole name of a route, as `edit_admin_user` is of `edit`."""
        own = re.sub("[-/]+", "_", own.strip("/"))
        resource = self.resource or Resource("", "", "", "")
        one, many = resource.member_name, resource.collection_name
        parts = {
            "nested": (self.name, own),
            "collection": (own, self.name, many),
            "new": (own, "new", self.name, one),
            "member": (own, self.name, one),
            "root": (self.name, many, own),
        }
        return joined("_", *parts.get(self.level, (self.name, one, own)))


def text(options: Options, key: str, default: str = "") -> str:
    """An option as a string. `nil` gives an empty one."""
    if key not in options:
        return default
    return "" if options[key].expr == facts.Either() else (texts_of([options[key]]) or [HOLE])[0]


def mapping(given: Term | None) -> dict[str, Term]:
    return {texts(key)[0]: value for key, value in entries(given)} if given else {}


def joined(between: str, *parts: str) -> str:
    return between.join(filter(None, parts))
