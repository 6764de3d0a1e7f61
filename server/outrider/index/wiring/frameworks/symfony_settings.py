"""Symfony's settings for routes and access, alike from YAML, attributes and annotations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from outrider.index.wiring import patterns
from outrider.index.wiring.declarations import import_path
from outrider.index.wiring.listing import lines_of
from outrider.index.wiring.model import Guard, Place
from outrider.index.wiring.patterns import HOLE, Pattern
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts, texts_of
from outrider.index.wiring.tracing import entries, items

_CHECKS = "IsGranted", "Security", "IsCsrfTokenValid", "IsSignatureValid"
_ANNOTATION = re.compile(r'@(?:\w+\\)?(Route|IsGranted|Security)\(((?:"[^"]*"|[^")])*)\)')
_ARGUMENT = re.compile(r'(?:(\w+)\s*=\s*)?(\{(?:"[^"]*"|[^"}])*\}|"[^"]*"|-?\w+)')
_ITEM = re.compile(r'(?:"([^"]*)"\s*[=:]\s*)?(?:"([^"]*)"|(-?\w+))')
_REQUIREMENTS = {"DIGITS": "[0-9]+", "POSITIVE_INT": "[1-9][0-9]*", "CATCH_ALL": ".+"}
"""Constants of Symfony's `Requirement`."""
_SECURITY_FILES = (
    "config/packages/security.yaml",
    "config/packages/security.yml",
    "app/config/security.yml",
)
_FIREWALL_PATHS = {
    # For each feature of a firewall: the setting of a path, its default, and the method.
    "form_login": (("login_path", "/login", "GET"), ("check_path", "/login_check", "POST")),
    "json_login": (("check_path", "/login_check", "POST"),),
    "logout": (("path", "/logout", ""),),
}


class Entry(NamedTuple):
    """The settings of one route, import or rule. Each holds texts, which may have keys."""

    key: str
    place: Place
    settings: dict[str, list[tuple[str, str]]]

    def texts(self, name: str) -> list[str]:
        return [text for _, text in self.settings.get(name, ())]

    def pairs(self, name: str) -> dict[str, str]:
        return dict(self.settings.get(name, ()))


def read_yaml(reading: Reading, path: str, *keys: str) -> list[Entry] | None:
    """The entries under some keys of a file, or None if it is no valid YAML.

    Those for one environment, under `when@dev`, count as well.
    """
    import yaml

    def children(node: yaml.Node | None) -> list[tuple[str, yaml.Node, yaml.Node]]:
        if isinstance(node, yaml.MappingNode):
            return [(text(key), key, value) for key, value in node.value]
        return [("", one, one) for one in node.value] if isinstance(node, yaml.SequenceNode) else []

    def text(node: yaml.Node) -> str:
        return str(node.value) if isinstance(node, yaml.ScalarNode) else ""

    def entry(name: str, key: yaml.Node, node: yaml.Node) -> Entry:
        settings = {
            setting: [(at, text(one)) for at, _, one in children(value)] or [("", text(value))]
            for setting, _, value in children(node)
        }
        return Entry(name, Place(path, key.start_mark.line + 1), settings)

    def read() -> list[Entry] | None:
        with suppress(yaml.YAMLError, RecursionError):
            top = children(yaml.compose("\n".join(lines_of(reading, path)), yaml.SafeLoader))
            found = [at for one in top for at in (children(one[2]) if "@" in one[0] else [one])]
            for key in keys:
                found = [at for name, _, node in found if name == key for at in children(node)]
            return [entry(*one) for one in found]
        return None

    return (
        reading.once(("YAML", path, keys), read, None) if path.endswith((".yaml", ".yml")) else None
    )


def attributes(holder: Term) -> list[Entry]:
    """The `Route` attributes or annotations of a class or method."""
    found = [entry for entry in _annotations(holder) if entry.key == "Route"]
    for mark in holder.decorators:
        if re.match(r"(Symfony|Sensio|FOS)\..*\bRoute$", import_path(mark.callee)):
            given = dict(zip(("path", "name"), mark.arguments, strict=False)) | mark.keywords
            found.append(Entry("Route", mark.place, {k: _texts(at) for k, at in given.items()}))
    return found


def checks(holder: Term) -> Iterator[Guard]:
    """The attributes and annotations that guard a class or method, with what they ask for."""
    for mark in holder.decorators:
        if mark.name in _CHECKS:
            asked = texts_of(mark.arguments[:1])
            label = mark.name + f"({asked[0]})" if asked and HOLE not in asked[0] else mark.name
            yield Guard(label, mark.place)
    for entry in _annotations(holder):
        if entry.key in _CHECKS:
            yield Guard(f"{entry.key}({''.join(entry.texts('path'))})", entry.place)


def access_rules(
    reading: Reading, root: str, pattern: Pattern, methods: tuple[str, ...]
) -> tuple[Guard, ...]:
    """The rules of `access_control` that a route may meet, up to the first that it must."""
    import re2

    options = re2.Options()
    options.log_errors = False
    url = re.sub("[()]", "", patterns.spelled(patterns.joined([pattern])))
    found = []
    for rule in _security(reading, root, "access_control"):
        limited = rule.texts("methods")
        if methods and limited and not set(methods) & set(limited):
            continue
        with suppress(re2.error):  # the expression is the workspace's, so RE2 runs it
            wanted = re.sub(r"%[\w.]+%", "[^/]+", "".join(rule.texts("path")))
            if re2.search(wanted.encode(errors="replace"), url.encode(errors="replace"), options):
                asked = ", ".join(rule.texts("roles") + rule.texts("role") + rule.texts("allow_if"))
                found.append(Guard(f"access_control({asked})", rule.place))
                if not {"methods", "ip", "ips", "host", "port", "route"} & set(rule.settings):
                    break
    return tuple(found)


def firewall_paths(reading: Reading, root: str) -> Iterator[Entry]:
    """The paths at which firewalls log users in and out, each as a route under its feature's name.

    One that is given as a route's name is left out, since that route is declared elsewhere.
    """
    for firewall in _security(reading, root, "firewalls"):
        for feature in _security(reading, root, "firewalls", firewall.key):
            for setting, default, method in _FIREWALL_PATHS.get(feature.key, ()):
                if (path := (feature.texts(setting) or [default])[0]).startswith("/"):
                    settings = {"path": [("", path)], "methods": [("", method)]}
                    yield feature._replace(settings=settings)


def _security(reading: Reading, root: str, *keys: str) -> list[Entry]:
    paths = [root + name for name in _SECURITY_FILES if root + name in reading.store.paths]
    return [at for path in paths for at in read_yaml(reading, path, "security", *keys) or ()]


def _texts(given: Term) -> list[tuple[str, str]]:
    """A constant of a library stands for itself, as `Request::METHOD_GET` does."""

    def text(one: Term, default: str) -> str:
        return default if (own := texts(one)[0]) == HOLE else own

    pairs = [(key.name, text(at, _REQUIREMENTS.get(at.name, HOLE))) for key, at in entries(given)]
    named = ((one, one.name if one.name.startswith("METHOD_") else HOLE) for one in items(given))
    return pairs or [("", text(one, default)) for one, default in named]


def _annotations(holder: Term) -> Iterator[Entry]:
    """Those in the comment above a declaration."""
    lines = lines_of(holder.reading, holder.file.path)
    first = last = holder.decl.first_line - 1 if holder.decl else 0
    while 0 < first <= len(lines) and lines[first - 1].lstrip().startswith(("*", "/**")):
        first -= 1
    comment = "\n".join(line.lstrip(" \t*") for line in lines[first:last])
    for found in _ANNOTATION.finditer(comment):
        settings = {
            key or "path": [(name, quoted or word) for name, quoted, word in _ITEM.findall(value)]
            for key, value in _ARGUMENT.findall(found[2])
        }
        line = first + 1 + comment.count("\n", 0, found.start())
        yield Entry(found[1], Place(holder.file.path, line), settings)
