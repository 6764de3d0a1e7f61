"""Libraries for settings in Go, JavaScript, Rust, PHP and Ruby."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from outrider.index.wiring import picks
from outrider.index.wiring.config_files import content_of, contents, keys, leaves
from outrider.index.wiring.declarations import classes
from outrider.index.wiring.mentions import (
    declared,
    end_at,
    matches,
    modules_with,
    numbered,
    on_line,
)
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.patterns import HOLE
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import (
    GO,
    JAVASCRIPT,
    PHP,
    RUBY,
    RUST,
    Calls,
    Finder,
    Framework,
    Wired,
)
from outrider.index.wiring.setting_uses import FIRST, bound, held_by, read
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of
from outrider.index.wiring.tracing import entries, results

_TAG = r'`[^`\n]*\b(?:env|envconfig):"(\w+)'
_ENV_PREFIX = (
    r'(?:PrefixLookuper\(|envconfig\.(?:Must)?Process\(|env\.Options\{\s*Prefix: *)"(\w+)"'
)
_LARAVEL_FILES = r"(?:^|/)[Cc]onfig/([\w-]+)\.php$"
_DATA_FILES = (
    r"(?:^|/)(?:config/(?:default|production|development)|config)"
    r"(?:\.example)?\.(?:json|ya?ml|toml)$"
)
_PHP_TOKEN = r"""//.*|#.*|/\*[\s\S]*?\*/|('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(\s*=>)?|[\[\]]"""
_MAX_DEPTH = 8


def _tagged(reading: Reading) -> Iterator[Found]:
    """Fields of Go with a tag such as `env:"PORT"`, after the prefix that their file gives."""
    for module in modules_with(reading, GO, "env envconfig", _TAG):
        fields = {one.line: one for one in declared(module) if one.is_variable}
        given = (found[1].upper().rstrip("_") for _, found in matches(module, _ENV_PREFIX))
        prefix = next((f"{one}_" for one in given), "")
        for line, found in matches(module, _TAG):
            if line in fields:
                yield from held_by(prefix + found[1], fields[line], *[found[1]] * bool(prefix))


def _unmarshalled(library: Callable[[], Framework], reading: Reading) -> Iterator[Found]:
    """The fields of the structs that Viper or koanf fills, from all keys or those below one."""
    for call in Search(reading, library(), in_tests=False).sites(_UNMARSHAL):
        is_below = call.name == "UnmarshalKey" or library() is KOANF
        for above in texts_of(call.arguments[:1]) if is_below else [""]:
            # Such a call with no key is mostly on one item of a list, whose key is not known.
            is_known = HOLE not in above and (above or call.name == "Unmarshal")
            given = call.arguments[is_below:][:1] if is_known else []
            for holder in (one for at in given for one in classes(at)):
                yield from bound(holder, _tagged_key, above)


def _tagged_key(above: str, field: Term) -> str:
    """The tag of a struct that is written in place follows its last line."""
    last = field.decl.last_line if field.decl else field.line
    line = content_of(field.reading, field.file.path).split("\n")[last - 1]
    tag = re.search(r'(?:mapstructure|koanf):"([\w.-]+)', line)
    name = tag[1] if tag else field.name
    return "" if name == "-" else f"{above}.{name}".lstrip(".").lower()


def _in_data(reading: Reading) -> Iterator[Found]:
    """Such a file may be any tool's, so only the keys that are read count."""
    for path, content in contents(reading, _DATA_FILES):
        for key in leaves(keys(path, content)):
            yield Found(
                "setting", ".".join(key.names), End("declares", path, key.line), only_joins=True
            )


def _laravel_files(reading: Reading) -> Iterator[Found]:
    """The dotted keys of `config/*.php`, read as text, since a file's result is not indexed."""
    for path, content in contents(reading, _LARAVEL_FILES):
        opened, key = [[path.rpartition("/")[2].removesuffix(".php")]], ""
        for line, token in numbered(content, _PHP_TOKEN):
            if token[0] == "[":
                opened, key = [*opened, [*opened[-1], *[key] * bool(key)][:_MAX_DEPTH]], ""
            elif token[0] == "]" and len(opened) > 1:
                opened, key = opened[:-1], ""
            elif token[2]:
                key = token[1][1:-1]
                end = End("declares", path, line)
                yield Found("setting", ".".join([*opened[-1], key]), end, only_joins=True)


def _is_config(call: Term) -> bool:
    return call.receiver.name == "Config" if call.receiver else call.name == "config"


def _rails(reading: Reading) -> Iterator[Found]:
    """`config.x.name` and credentials, which are set and read as chains of calls."""
    chain = (
        r"(?m)^[^#\n]*?\b(?:(?:config|configuration)\.(x(?:\.\w+)+)"
        r"|application\.(credentials(?:\.\w+)+))( =[^=~])?"
    )
    for module in modules_with(reading, RUBY, "config configuration credentials", chain):
        for line, found in matches(module, chain):
            name = re.sub(r"\.(?:present|blank|nil|dig|fetch|to_\w+)\b.*", "", found[1] or found[2])
            yield Found(
                "setting", name, end_at("declares" if found[3] else "reads", on_line(module, line))
            )


def _registered(call: Term) -> list[Term]:
    """The dotted keys of NestJS's `registerAs("mail", () => ({host: …}))`, each at its field."""
    values = [value for one in call.arguments[1:2] for value in results(one)]
    return [key for name in texts_of(call.arguments[:1]) for v in values for key in _keys(name, v)]


def _keys(prefix: str, value: Term) -> Iterator[Term]:
    for key, inner in entries(value) if prefix.count(".") < _MAX_DEPTH else ():
        name = f"{prefix}.{key.name}"
        yield from list(_keys(name, inner)) or [inner.literal(name)]


_GETTERS = (
    "Get GetString GetBool GetInt GetInt64 GetUint GetFloat64 GetDuration GetTime GetStringSlice "
    "GetStringMap GetStringMapString IsSet"
)
_KOANF = "String Strings Bool Int Int64 Float64 Duration MustString MustInt MustDuration Exists"
_ANY_CASE = picks.edited(FIRST, str.lower)
_UNMARSHAL = Calls("Unmarshal UnmarshalKey UnmarshalWithConf", beside="viper koanf ko")
VIPER: Framework = Framework(
    "Viper",
    GO,
    ("github.com/spf13/viper",),
    (
        read(Calls(_GETTERS, beside="viper"), _ANY_CASE),
        Wired(Calls("SetDefault BindEnv BindPFlag"), "setting", "declares", _ANY_CASE),
        Finder("setting", partial(_unmarshalled, lambda: VIPER)),
        Finder("setting", _in_data),
    ),
)
KOANF: Framework = Framework(
    "koanf",
    GO,
    ("github.com/knadh/koanf",),
    (
        read(Calls(_KOANF, beside="koanf ko"), FIRST),
        Finder("setting", partial(_unmarshalled, lambda: KOANF)),
        Finder("setting", _in_data),
    ),
)
LIBRARIES = (
    Framework("environment", GO, (), (Finder("setting", _tagged),), signs=("env", "envconfig")),
    Framework(
        "config",
        JAVASCRIPT,
        ("@nestjs/config", "config", "nconf", "convict"),
        (
            read(Calls("get getOrThrow has", beside="config ConfigService nconf"), FIRST),
            Wired(Calls("registerAs"), "setting", "declares", _registered),
            Finder("setting", _in_data),
        ),
        signs=("ConfigService", "config.get", "nconf", "convict"),
    ),
    Framework(
        "clap",
        RUST,
        ("clap", "structopt"),
        (read(Calls("arg clap structopt", any_origin=True, beside="env"), argument(None, "env")),),
    ),
    Framework(
        "Laravel",
        PHP,
        ("Illuminate",),
        (
            Finder("setting", _laravel_files),
            read(
                Calls("config get", any_origin=True, beside="config Config", when=_is_config),
                argument(0),
            ),
        ),
    ),
    Framework("Rails", RUBY, (), (Finder("setting", _rails),), signs=("Rails",)),
)
