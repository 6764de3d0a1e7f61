"""The languages that are parsed. Importing this loads no grammar."""

from outrider.index.languages import go, java, outlined, python, rust, typescript
from outrider.index.languages.language import Language

LANGUAGES = (
    *python.LANGUAGES,
    *typescript.LANGUAGES,
    *go.LANGUAGES,
    *java.LANGUAGES,
    *rust.LANGUAGES,
    *outlined.LANGUAGES,
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    """By the suffix, in any case. `.C` and `.H` are C++, as compilers have it."""
    suffix = path[path.rfind(".") :]
    return _BY_SUFFIX.get(".cpp" if suffix in (".C", ".H") else suffix.lower())
