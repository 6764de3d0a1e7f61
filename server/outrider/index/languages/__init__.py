"""The languages that are parsed. Importing this loads no grammar."""

from outrider.index.languages import (
    c,
    csharp,
    embedded,
    go,
    java,
    kotlin,
    outlined,
    php,
    python,
    ruby,
    rust,
    typescript,
)
from outrider.index.languages.interpreters import (
    language_of_name,
    language_of_script,
    may_be_script,
)
from outrider.index.languages.language import Language

_PLAIN = (
    *python.LANGUAGES,
    *typescript.LANGUAGES,
    *go.LANGUAGES,
    *java.LANGUAGES,
    *kotlin.LANGUAGES,
    *rust.LANGUAGES,
    *c.LANGUAGES,
    *ruby.LANGUAGES,
    *php.LANGUAGES,
    *csharp.LANGUAGES,
    *outlined.LANGUAGES,
)
LANGUAGES = (
    *_PLAIN,
    *(
        host.around(inner)
        for host in embedded.HOSTS
        for inner in _PLAIN
        if host.language in ("", inner.name)
    ),
)
BY_NAME = {language.name: language for language in LANGUAGES}
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    """By the suffix, in any case. `.C` and `.H` are C++, as compilers have it."""
    suffix = path[path.rfind(".") :]
    return _BY_SUFFIX.get(".cpp" if suffix in (".C", ".H") else suffix.lower())


def is_told_by_text(path: str) -> bool:
    """Whether it takes `language_in` to tell a file's language: a notebook's, or a script's."""
    return may_be_script(path) or path[-6:].lower() == embedded.NOTEBOOK.suffix


def may_be_parsed(path: str) -> bool:
    return language_of(path) is not None or is_told_by_text(path)


def language_in(path: str, text: str) -> Language | None:
    """By the suffix, or else by a script's first line or a notebook's kernel."""
    if not is_told_by_text(path):
        return language_of(path)
    if may_be_script(path):
        return BY_NAME.get(language_of_name(path) or language_of_script(text))
    from outrider.index.languages.embedded.notebook import language_of_kernel

    return BY_NAME.get(f"{language_of_kernel(text)} {embedded.NOTEBOOK.name}")
