"""The languages that are parsed. Importing this loads no grammar."""

from outrider.index.languages import go, outlined, python, typescript
from outrider.index.languages.language import Language

LANGUAGES = (*python.LANGUAGES, *typescript.LANGUAGES, *go.LANGUAGES, *outlined.LANGUAGES)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])
