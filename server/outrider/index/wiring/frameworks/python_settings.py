"""Settings of Django, Flask and Pydantic."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import filterfalse

from outrider.index.search.roles import is_test
from outrider.index.wiring import picks
from outrider.index.wiring.declarations import ancestors, declarations, import_path
from outrider.index.wiring.mentions import end_at, members_read, modules_with
from outrider.index.wiring.model import Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.picks import Pick
from outrider.index.wiring.rows import PYTHON, Calls, Finder, Framework, Subclasses
from outrider.index.wiring.setting_uses import FIRST, fields, held_by, read, read_at
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import trace

_PROXY = "django.conf.settings"
_CONFIG = r"(?:get_)?config(?:\(\))?"
_CALL_LINES = 5
_FLASK_FILES = re.compile(r"(?:configs?|settings)(?:/\w+)?\.py$")


def _django(reading: Reading) -> Iterator[Found]:
    for module in modules_with(reading, PYTHON, "django.conf", r"\bsettings\.[A-Z]"):
        for term, place in members_read(module, "settings"):
            if term.name.isupper() and import_path(term).startswith(_PROXY):
                yield from read_at(term.name, place)
    roots = reading.proxies[_PROXY](reading)
    paths = {one.file.path for one in roots}
    folders = {folder for path in paths if "settings" in (folder := path.rpartition("/")[0])[-12:]}
    paths |= {p for p in reading.store.paths if p.rpartition("/")[0] in folders and p[-3:] == ".py"}
    for module in map(reading.module, reading.store.files(sorted(paths))):
        for one in module.members:
            if one.is_variable and one.name.isupper() and not one.name.startswith("_"):
                yield Found("setting", one.name, end_at("declares", one))


def _dynamic(reading: Reading) -> Iterator[Found]:
    """`config.NAME` on an object that declares no such member may read the setting of that name."""
    for module in modules_with(reading, PYTHON, "config get_config", rf"\b{_CONFIG}\.[A-Z]"):
        for term, place in members_read(module, _CONFIG):
            if term.name.isupper() and not declarations(term):
                end = end_at("reads", place, confirmed=False)
                yield Found("setting", term.name, end, only_joins=True)


def configured(given: Pick) -> Pick:
    """Picks an argument, or if that is `app.config["KEY"]`, the key's defaults."""

    def pick(site: Term) -> list[Term]:
        own = given(site)
        reads = site.calls("[]") if [one.name for one in own] == ["config"] else []
        near = [at for at in reads if 0 <= at.line - site.line < _CALL_LINES and _is_of_flask(at)]
        keys = texts_of(key for call in near[:1] for key in FIRST(call))
        return [one for key in keys for one in _flask_keys(site.reading) if one.name == key] or own

    return pick


def _flask_keys(reading: Reading) -> Iterator[Term]:
    """The capitals of the modules and classes that are usually given to `from_object`."""
    paths = (path for path in reading.store.paths if _FLASK_FILES.search(path))
    for module in map(reading.module, reading.store.files(sorted(filterfalse(is_test, paths)))):
        holders = module, *(one for one in module.members if one.is_class)
        members = (one for holder in holders for one in holder.members)
        yield from (one for one in members if one.is_variable and one.name.isupper())


def _flask_defaults(reading: Reading) -> Iterator[Found]:
    for one in _flask_keys(reading):
        yield Found("setting", one.name, end_at("declares", one), only_joins=True)


def _pydantic(reading: Reading) -> Iterator[Found]:
    for holder in Search(reading, PYDANTIC, in_tests=False).sites(Subclasses("BaseSettings")):
        prefix = "".join(texts_of(picks.inherited(_prefix)(holder))[:1])
        for field in fields(holder):
            if field.decl and field.decl.type and field.name != "model_config":
                made = [one for one in trace(field) if one.name == "Field" and one.call]
                given = texts_of(v for one in made for v in _ALIAS(one))
                name = next(filter(str.isidentifier, given), (prefix + field.name).upper())
                yield from held_by(name, field, field.name)


def _prefix(holder: Term) -> list[Term]:
    for one in ancestors(holder)[0].members if ancestors(holder) else ():
        if one.name == "Config":
            return picks.member("env_prefix")(one)
        if one.name == "model_config":
            return picks.then(trace, picks.keyword("env_prefix"))(one)
    return []


def _is_of_django(call: Term) -> bool:
    return any(import_path(one) == _PROXY for one in call.arguments[:1])


def _is_of_flask(call: Term) -> bool:
    holder = call.receiver
    if not (holder and holder.name == "config" and holder.receiver):
        return False
    return holder.receiver.name.endswith("app") or "flask" in " ".join(origins(holder))


_ALIAS = picks.argument(None, "validation_alias", "alias", "env")
DJANGO_SETTINGS = Framework(
    "Django",
    PYTHON,
    ("django.conf",),
    (
        Finder("setting", _django),
        Finder("setting", _dynamic),
        read(
            Calls("getattr hasattr", any_origin=True, beside="settings", when=_is_of_django),
            picks.argument(1),
        ),
    ),
    signs=("django.conf", "INSTALLED_APPS"),
)
FLASK_SETTINGS = Framework(
    "Flask",
    PYTHON,
    ("flask", "quart"),
    (
        read(Calls("[] get", any_origin=True, beside="config", when=_is_of_flask), FIRST),
        Finder("setting", _flask_defaults),
    ),
)
PYDANTIC = Framework(
    "Pydantic",
    PYTHON,
    ("pydantic_settings", "pydantic"),
    (Finder("setting", _pydantic),),
    signs=("BaseSettings",),
)
