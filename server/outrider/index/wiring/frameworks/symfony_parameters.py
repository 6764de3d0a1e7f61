"""Symfony's parameters and variables: its YAML, and the arguments of services that they fill."""

from __future__ import annotations

import re
from collections.abc import Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.config_files import Key, contents, keys
from outrider.index.wiring.mentions import declared, modules_with, numbered
from outrider.index.wiring.model import End, Found, Place
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import PHP, Calls, Finder, Framework
from outrider.index.wiring.setting_uses import FIRST, read, uses_of
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_FILES = (
    r"(?:^|/)config/(?:packages/(?:\w+/)?[\w.-]+|(?:services|parameters|config)[\w.-]*)\.ya?ml$"
)
_PLACEHOLDER = r"%(?:env\((?:[\w.]*:)*(\w+)\)|(?!kernel\.)([a-z_][\w.]+))%"


def _names(text: str) -> list[str]:
    return [variable or parameter for variable, parameter in re.findall(_PLACEHOLDER, text)]


def _in_files(reading: Reading) -> Iterator[Found]:
    for path, content in contents(reading, _FILES):
        for line, found in numbered(re.sub(r"(?m)^[ \t]*#.*", "", content), _PLACEHOLDER):
            end = End("reads", path, line)
            yield Found("setting", found[1] or found[2], end, only_joins=not found[1])
        for key in keys(path, content):
            if key.names[:-1] == ("parameters",):
                name = key.names[1].removeprefix("env(").removesuffix(")")
                yield Found("setting", name, End("declares", path, key.line))
            for name in _names(key.value) if key.names[-1].rpartition(" ")[2][:1] == "$" else ():
                for use in _injected(reading, key):
                    end = End("reads", *use.position[:2], use.symbol, via=(Place(path, key.line),))
                    yield Found("setting", name, end, only_joins=True)


def _injected(reading: Reading, key: Key) -> Iterator[Term]:
    """The uses of the constructors' parameters that a key such as `$limit` fills.

    Under a service it fills only that class's, and under `_defaults` any.
    """
    name = key.names[-1].rpartition("$")[2]
    service = key.names[-3].rpartition("\\")[2] if len(key.names) > 3 else "_defaults"
    for module in modules_with(reading, PHP, name, r"function __construct"):
        every = declared(module)
        for made in (one for one in every if one.name == "__construct"):
            if made.decl and service in (next(made.around).name, "_defaults", ""):
                lines = range(made.line, made.decl.last_line + 1)  # it may declare a field too
                given = [one for one in every if one.name == name and one.line in lines]
                yield from (use for one in given if one.is_variable for use in uses_of(one))


def _autowired(attribute: Term) -> list[Term]:
    written = (name for text in texts_of(argument(0, "value")(attribute)) for name in _names(text))
    named = picks.edited(argument(None, "env", "param"), lambda name: name.rpartition(":")[2])
    return [*named(attribute), *map(attribute.literal, written)]


SYMFONY = Framework(
    "Symfony",
    PHP,
    ("Symfony\\Component\\DependencyInjection",),
    (
        Finder("setting", _in_files),
        read(Calls("getParameter", any_origin=True), FIRST),
        read(Calls("Autowire"), _autowired),
    ),
    signs=("getParameter", "Autowire", "FrameworkBundle"),
)
