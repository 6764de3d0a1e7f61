"""Loads a language's grammar and extractor."""

from __future__ import annotations

from functools import cache
from pkgutil import resolve_name

import tree_sitter

from outrider.index.languages import LANGUAGES
from outrider.index.languages.builder import Builder


@cache
def tools(language_name: str) -> tuple[tree_sitter.Language, type[Builder]]:
    language = next(language for language in LANGUAGES if language.name == language_name)
    return tree_sitter.Language(resolve_name(language.grammar)()), resolve_name(language.extractor)
