"""Properties of Spring, MicroProfile and Quarkus: their files, placeholders and bound classes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from outrider.index.wiring import picks
from outrider.index.wiring.config_files import contents, keys, leaves
from outrider.index.wiring.mentions import numbered
from outrider.index.wiring.messages import named_classes
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.picks import argument
from outrider.index.wiring.rows import JVM, Calls, Finder, Framework
from outrider.index.wiring.setting_uses import bound, read
from outrider.index.wiring.sites import Search
from outrider.index.wiring.terms import Reading, Term
from outrider.index.wiring.texts import texts_of

_FILES = r"(?:^|/)(?:application|bootstrap|microprofile-config)[\w-]*\.(?:properties|ya?ml)$"
_BINDING = Calls("ConfigurationProperties ConfigMapping")
_PLACEHOLDER = r"\$\{([A-Za-z][\w.-]*)"


def _canonical(name: str) -> str:
    """Spring takes `maxSize` and `max_size` for `max-size`. A variable's name stays as it is."""
    return name if name.isupper() else re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", name).lower()


def _variables(key: str) -> tuple[str, ...]:
    """The environment variables that set a key: `MAIL_MAX_SIZE` and `MAIL_MAXSIZE`."""
    dotted = key.upper().replace(".", "_")
    return dotted.replace("-", "_"), dotted.replace("-", "")


def _in_files(reading: Reading) -> Iterator[Found]:
    for path, content in contents(reading, _FILES):
        for key in leaves(keys(path, content)):
            name = ".".join(key.names)
            yield Found("setting", _canonical(name), End("declares", path, key.line), (name,))
        for line, found in numbered(re.sub(r"(?m)^[ \t]*#.*", "", content), _PLACEHOLDER):
            yield Found("setting", _canonical(found[1]), End("reads", path, line))


def _placeholders(call: Term) -> list[Term]:
    texts = texts_of([*call.arguments, *call.keywords.values()])
    return [call.literal(_canonical(n)) for text in texts for n in re.findall(_PLACEHOLDER, text)]


def _condition(call: Term) -> list[Term]:
    prefix = "".join(f"{text.rstrip('.')}." for text in texts_of(argument(None, "prefix")(call)))
    return picks.edited(argument(0, "name", "value"), lambda name: _canonical(prefix + name))(call)


def _classes(reading: Reading) -> Iterator[Found]:
    for call in Search(reading, SPRING, in_tests=False).sites(_BINDING):
        if (held := call.decorated) and held.decl:
            holders = [held] if held.is_class else named_classes(held.at(held.decl.type))
            for prefix in texts_of(argument(0, "prefix", "value")(call)):
                for found in (one for holder in holders for one in bound(holder, _below, prefix)):
                    yield replace(found, aliases=(*found.aliases, *_variables(found.name)))


def _below(section: str, field: Term) -> str:
    return _canonical(f"{section}.{field.name}")


SPRING = Framework(
    "Spring",
    JVM,
    (
        "org.springframework",
        "org.eclipse.microprofile.config",
        "io.smallrye.config",
    ),
    (
        Finder("setting", _in_files),
        Finder("setting", _classes),
        read(Calls("Value Scheduled KafkaListener RabbitListener FeignClient"), _placeholders),
        read(Calls("ConditionalOnProperty"), _condition),
        read(Calls("ConfigProperty"), picks.edited(argument(None, "name"), _canonical)),
        read(
            Calls("getProperty getRequiredProperty containsProperty"),
            picks.edited(argument(0), _canonical),
        ),
    ),
)
