"""Environment variables, as each language's own library reads them and as files declare them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from outrider.index import facts
from outrider.index.wiring import picks
from outrider.index.wiring.config_files import contents
from outrider.index.wiring.declarations import written
from outrider.index.wiring.mentions import (
    end_at,
    matches,
    members_read,
    modules_with,
    numbered,
    on_line,
)
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.origins import origins
from outrider.index.wiring.rows import (
    CSHARP,
    GO,
    JAVASCRIPT,
    JVM,
    PHP,
    PYTHON,
    RUBY,
    RUST,
    Calls,
    Finder,
    Framework,
    Row,
)
from outrider.index.wiring.setting_uses import FIRST, names_given, onward, read, read_at
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_NAME = r"[A-Z][A-Z0-9_]+"
_CAPITALS = picks.edited(FIRST, lambda name: name if name.isupper() else None)
_COMPUTED_KEY = (
    r"""\[(?:f?["`](?P<before>\w*)[$#]?\{)?(?P<name>\w+)(?:\}(?P<after>\w*)["`])?\](?! *=[^=])"""
)
"""A variable in brackets, perhaps within a template, that is not assigned to."""
_HOLDERS = "env envService environmentService config configService configurationService"
"""Usual names for a project's own object that hands out variables."""
_TEMPLATES = r"(?:^|/)\.?env[.\w-]*[.-](?:example|sample|template|dist)$"
_DEPLOYMENTS = (
    r"(?:^|/)(?:(?:docker-)?compose[\w.-]*\.ya?ml|[\w.-]*Dockerfile[\w.-]*|app\.ya?ml|fly\.toml)$"
    r"|(?:^|/)(?:k8s|kubernetes|deploy\w*|helm|charts|manifests)/.*\.ya?ml$"
)
_INTERPOLATING = (
    r"(?:^|/)(?:config/[\w/-]+\.yml|[\w.-]+\.prisma|(?:docker-)?compose[\w.-]*\.ya?ml)$"
)


def _on(*names: str, calls: str = "[] get fetch") -> Calls:
    """Calls on a receiver of one of these names."""
    return Calls(
        calls,
        any_origin=True,
        beside=" ".join(names),
        when=lambda call: call.receiver and call.receiver.name in names,
    )


def _is_on_holder(call: Term) -> bool:
    return bool(call.receiver and call.receiver.name in _HOLDERS.split())


def _properties(reading: Reading) -> Iterator[Found]:
    """`process.env.NAME`, `import.meta.env.NAME`, and the `env` of SvelteKit or a schema."""
    for module in modules_with(reading, JAVASCRIPT, "env", r"\benv\b\s*[?!]?\.|= *[\w.]*\benv\b"):
        for term, place in members_read(module, "env"):
            assert term.receiver
            is_sure = "process.env" in " ".join(origins(term.receiver))
            if is_sure or re.fullmatch(_NAME, term.name):
                yield from read_at(term.name, place)
    for module in modules_with(reading, JAVASCRIPT, "env", r"\$env/static/"):
        for decl in list(module.file.facts.decls):
            if isinstance(decl.value, facts.Imported) and "$env/static/" in decl.value.module:
                for ref in module.file.facts.refs(decl.name):
                    if ref.use != "imported":
                        yield from read_at(decl.value.name, on_line(module, ref.line))


def _by_variable(languages: str, holder: str, reading: Reading) -> Iterator[Found]:
    """`holder[name]`, which facts hold no call for. In a helper, each of its calls is a read."""
    pattern = rf"\b{re.escape(holder)}{_COMPUTED_KEY}"
    for module in modules_with(reading, languages, holder, pattern):
        for line, found in matches(module, pattern):
            site = on_line(module, line)
            refs = (ref for ref in module.file.facts.refs(found["name"]) if ref.line == line)
            for name, call in (one for ref in refs for one in names_given(module.at(ref.expr))):
                whole = f"{found['before'] or ''}{name}{found['after'] or ''}"
                for place in (call or site, *onward(call or site)) if whole.isupper() else ():
                    yield Found("setting", whole, end_at("reads", place, via=[call or site, site]))


def _own_table(reading: Reading) -> Iterator[Found]:
    """A package that goes through the whole environment, and keeps it in a map by name."""
    takers = modules_with(reading, GO, "Environ", r"\bos\.Environ\(\)")
    folders = {one.file.path.rpartition("/")[0] for one in takers}
    paths = [path for path in reading.store.paths if path.rpartition("/")[0] in folders]
    paths = [path for path in paths if path.endswith(".go") and not path.endswith("_test.go")]
    for module in map(reading.module, reading.store.files(sorted(paths))):
        lookups = [call for call in module.calls_within() if call.name == facts.SUBSCRIPT]
        named = [(name, call) for call in lookups for name in texts_of(call.arguments[:1])]
        named = [(name, call) for name, call in named if re.fullmatch(_NAME, name)]
        maps = (one.expr for one in written(module) if isinstance(one.expr, facts.Items))
        listed = {key for one in maps for key in one.keys if isinstance(key, str)} if named else ()
        for name, call in named:
            if name in listed:
                yield from read_at(name, call)
        content = reading.store.read(module.file.path).content if named else ""
        for line, found in numbered(content, rf'(?m)^\s*"({_NAME})":'):
            end = end_at("declares", on_line(module, line))
            yield Found("setting", found[1], end, only_joins=True)


def _in_files(reading: Reading) -> Iterator[Found]:
    """Only names are taken. A deployment also sets the variables of other programs."""
    for path, content in contents(reading, _TEMPLATES):
        for line, found in numbered(content, rf"(?m)^[# \t]*(?:export +)?({_NAME})="):
            yield Found("setting", found[1], End("declares", path, line))
    setting = rf"""(?m)^[ \t-]*(?:(?:ENV|ARG|name:) +["']?({_NAME})\b|["']?({_NAME}) *[=:])"""
    for path, content in contents(reading, _DEPLOYMENTS):
        for line, found in numbered(content, setting):
            end = End("declares", path, line)
            yield Found("setting", found[1] or found[2], end, only_joins=True)
    reading_one = rf"""(?m)^[^#\n]*?(?:\bENV(?:\[|\.fetch[( ])["']|\benv\("?|\$\{{)({_NAME})\b"""
    for path, content in contents(reading, _INTERPOLATING):
        for line, found in numbered(content, reading_one):
            yield Found("setting", found[1], End("reads", path, line))


def _language(languages: str, signs: str, *rows: Row, packages: str = "") -> Framework:
    return Framework(
        "environment", languages, tuple(packages.split()), rows, signs=tuple(signs.split())
    )


ENVIRONMENT = (
    _language(
        PYTHON,
        "environ getenv environs decouple",
        read(Calls("getenv"), FIRST),
        read(Calls("[] get pop", of="environ", beside="environ"), FIRST),
        Finder("setting", partial(_by_variable, PYTHON, "environ")),
        read(Calls("env config", of="Env decouple Config"), FIRST),
        read(Calls("str bool int float list dict json url path db", of="Env", beside="env"), FIRST),
        packages="os environ environs decouple starlette.config",
    ),
    _language(
        JAVASCRIPT,
        "process.env meta.env Deno.env Bun.env env/static env/dynamic",
        Finder("setting", _properties),
        Finder("setting", partial(_by_variable, JAVASCRIPT, "process.env")),
        read(_on("env", calls="[]"), _CAPITALS),
        read(
            Calls("get getOrThrow", any_origin=True, beside=_HOLDERS, when=_is_on_holder), _CAPITALS
        ),
    ),
    _language(
        GO,
        "Getenv LookupEnv Environ",
        read(Calls("Getenv LookupEnv"), FIRST),
        Finder("setting", _own_table),
        packages="os syscall",
    ),
    _language(
        JVM, "getenv System.getProperty", read(_on("System", calls="getenv getProperty"), FIRST)
    ),
    _language(
        CSHARP,
        "GetEnvironmentVariable",
        read(Calls("GetEnvironmentVariable", any_origin=True), FIRST),
    ),
    _language(
        RUBY,
        "ENV",
        read(_on("ENV", calls="[] fetch key? include?"), FIRST),
        Finder("setting", partial(_by_variable, RUBY, "ENV")),
    ),
    _language(
        PHP,
        "env getenv _ENV",
        read(Calls("env getenv", any_origin=True, when=lambda call: not call.receiver), FIRST),
        read(_on("_ENV", calls="[]"), FIRST),
    ),
    _language(
        RUST,
        "env option_env dotenvy",
        read(_on("env", "dotenv", "dotenvy", calls="var var_os"), FIRST),
        read(Calls("env option_env", any_origin=True, when=lambda call: not call.receiver), FIRST),
    ),
    _language(
        "c cpp",
        "getenv secure_getenv",
        read(Calls("getenv secure_getenv", any_origin=True), FIRST),
    ),
    Framework(
        "environment",
        "",
        (),
        (Finder("setting", _in_files),),
        sign_files=f"{_TEMPLATES}|{_DEPLOYMENTS}|{_INTERPOLATING}",
    ),
)
