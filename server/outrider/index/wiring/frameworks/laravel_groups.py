"""What the groups around a Laravel route, and the calls chained to it, add to it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from outrider.index.wiring.frameworks.laravel_controllers import MiddlewareTable
from outrider.index.wiring.frameworks.laravel_resources import Settings
from outrider.index.wiring.model import Guard, Place
from outrider.index.wiring.patterns import HOLE, Pattern
from outrider.index.wiring.syntaxes import BRACES, syntax
from outrider.index.wiring.terms import Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries

_SYNTAX = syntax(BRACES)
_CONSTRAINTS = {
    "whereNumber": "[0-9]+",
    "whereAlpha": "[a-zA-Z]+",
    "whereAlphaNumeric": "[a-zA-Z0-9]+",
    "whereUuid": "[0-9a-fA-F-]{36}",
    "whereUlid": "[0-9a-zA-Z]{26}",
}


@dataclass(frozen=True)
class Group:
    root: str
    """The application's folder."""
    middleware: MiddlewareTable
    path: str = ""
    name: str = ""
    namespace: str = ""
    domain: str = ""
    controller: Term | None = None
    guards: tuple[Guard, ...] = ()
    removed: tuple[str, ...] = ()
    """The names of the guards that are taken away, wherever they are added."""
    constraints: Mapping[str, str] = field(default_factory=dict)
    via: tuple[Place, ...] = ()

    def having(self, site: Term, settings: Settings) -> Group:
        group = self
        for key, given in settings:
            group = group._having(site, key, given) if given else group
        return group

    def pattern(self, path: str) -> Pattern:
        """The field of `{post:slug}` is no constraint."""
        whole = re.sub(r"\{(\w+):\w+", r"{\1", f"{self.path}/{path}").rstrip("/")
        return tuple(
            piece._replace(regex=own, kind="rest" if own in (".*", ".+") else "blank")
            if piece.kind == "blank" and HOLE not in (own := self.constraints.get(piece.text, ""))
            else piece
            for piece in _SYNTAX(re.sub("//+", "/", whole))
        )

    def _having(self, site: Term, key: str, given: list[Term]) -> Group:
        text = texts(given[0])[0]
        match key:
            case "prefix":
                return replace(self, path=f"{self.path}/{text}")
            case "name" | "as":
                return replace(self, name=self.name + text)
            case "namespace":
                whole = text if text.startswith("\\") else f"{self.namespace}\\{text}"
                return replace(self, namespace=whole)
            case "domain":
                written = texts_of(given[0].arguments[:1])  # such as `config("app.domain")`
                return replace(self, domain=written[0] if text == HOLE and written else text)
            case "controller":
                return replace(self, controller=given[0])
            case "middleware":
                return replace(self, guards=(*self.guards, *self.middleware.guards(site, given)))
            case "can":
                return replace(self, guards=(*self.guards, Guard(f"can:{text}", site.place)))
            case "withoutMiddleware" | "excluded_middleware":
                names = (guard.name for guard in self.middleware.guards(site, given))
                return replace(self, removed=(*self.removed, *names))
        return replace(self, constraints={**self.constraints, **constraints_of(key, given)})


def constraints_of(key: str, given: list[Term]) -> dict[str, str]:
    """The regular expressions that a call such as `where` sets for parameters."""
    if key in _CONSTRAINTS:
        return dict.fromkeys(texts_of(given), _CONSTRAINTS[key])
    if key == "whereIn":
        return dict.fromkeys(texts_of(given[:1]), "|".join(texts_of(given[1:])))
    if key not in ("where", "pattern", "patterns") or not given:
        return {}
    pairs = entries(given[0]) or [(given[0], given[-1])]
    return {texts(name)[0]: texts(value)[0].strip("^$") for name, value in pairs}


def options_in(given: list[Term]) -> Settings:
    """The settings in arrays such as `["prefix" => "admin"]`."""
    return [(key.name, [value]) for one in given for key, value in entries(one)]
