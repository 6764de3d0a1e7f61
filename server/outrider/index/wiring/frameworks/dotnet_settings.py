""".NET's configuration: `appsettings.json`, keys that are read, and classes of options."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring import picks
from outrider.index.wiring.config_files import contents, keys, leaves
from outrider.index.wiring.declarations import classes, declarations
from outrider.index.wiring.messages import named_classes
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.rows import CSHARP, Calls, Finder, Framework
from outrider.index.wiring.setting_uses import bound, read
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace

_FILES = r"(?i)(?:^|/)appsettings[\w.-]*\.json$"
_SECTIONS = ("GetSection", "GetRequiredSection")
_TYPES = ("IConfiguration", "IConfigurationRoot", "ConfigurationManager")
_WORDS = "Configuration IConfiguration IConfigurationSection configuration"
_BINDING = Calls(
    "Configure Bind BindConfiguration Get", any_origin=True, beside=_WORDS + " BindConfiguration"
)
_MAX_DEPTH = 4


def _section(term: Term | None, depth: int = 0) -> str | None:
    """What comes before the keys that are read from a term. None if it is no configuration."""
    if not term or depth > _MAX_DEPTH or _is_projects_own(term):
        return None
    for one in trace(term, lambda at: at.name in _SECTIONS):
        if one.call and one.name in _SECTIONS:
            above = _section(one.receiver, depth + 1) or ""
            return f"{above}{''.join(texts_of(one.arguments[:1])[:1])}:"
        kind = one.at(one.decl.type).name if one.decl else one.name
        if kind in (*_TYPES, "Configuration"):
            return ""
    return "" if term.name.lower().lstrip("_") == "configuration" else None


def _is_projects_own(term: Term) -> bool:
    """Whether a value's type is the workspace's own, and only named like a configuration."""
    own = classes(term)
    if not own and term.receiver and not term.call and not declarations(term):
        return bool(classes(term.receiver))  # the `Configuration` of a host is on no class of ours
    bases = {origin.rpartition(".")[2] for one in own for origin in origins(one)}
    return bool(own) and bases.isdisjoint(_TYPES)


def _takes_key(call: Term) -> bool:
    """Any getter of a configuration counts, since projects add their own: `GetRequiredValue`.

    Other receivers are ruled out here, before their values are sought among the callers.
    """
    if not (call.arguments and call.receiver) or call.name in _SECTIONS:
        return False
    kinds = (one.at(one.decl.type).name for one in declarations(call.receiver) if one.decl)
    return (
        call.name == "GetConnectionString"
        or "IConfigurationSection" in kinds
        or _section(call.receiver) is not None
    )


def _key(call: Term) -> list[Term]:
    section = (
        "ConnectionStrings:" if call.name == "GetConnectionString" else _section(call.receiver)
    )
    if section is None:
        return []
    return picks.edited(picks.argument(0), lambda key: section + key)(call)


def _in_files(reading: Reading) -> Iterator[Found]:
    for path, content in contents(reading, _FILES):
        for key in leaves(keys(path, content)):
            end = End("declares", path, key.line)
            yield Found("setting", ":".join(key.names), end, key.names[1:][-1:])


def _options(reading: Reading) -> Iterator[Found]:
    for call in Search(reading, DOTNET, in_tests=False).sites(_BINDING):
        sections = [_section(one) for one in (call.receiver, *call.arguments)]
        if call.name == "BindConfiguration":
            sections = [f"{text}:" for text in texts_of(call.arguments[:1])]
        typed = picks.then(lambda one: [one, *one.earlier], picks.type_argument())(call)
        holders = [one for given in typed or call.arguments[-1:] for one in named_classes(given)]
        for section in [one for one in sections if one is not None][:1]:
            for holder in holders[:1]:
                yield from bound(holder, _below, section)


def _below(section: str, field: Term) -> str:
    return f"{section.rstrip(':')}:{field.name}".lstrip(":")


DOTNET = Framework(
    ".NET",
    CSHARP,
    (),
    (
        Finder("setting", _in_files),
        Finder("setting", _options),
        read(Calls("[] Get*", any_origin=True, beside=_WORDS, when=_takes_key), _key),
    ),
    signs=("IConfiguration", "Configuration"),
    sign_files=_FILES,
)
