"""Makes the strategy that a language names, when a query first needs it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any, TypeVar

from outrider.index.languages.language import Language

T = TypeVar("T")
load: Callable[[str], Any] = cache(resolve_name)


class Strategies(dict[Language, T]):
    """Each language's strategy of one kind."""

    def __init__(self, make: Callable[[Language], T]) -> None:
        self._make = make

    def __missing__(self, language: Language) -> T:
        return self.setdefault(language, self._make(language))
