"""Gives each family of outlined languages its own name for `Modules`, which keeps them apart."""

from outrider.index.languages.language import Modules


def __getattr__(family: str) -> type[Modules]:
    if family.startswith("_"):
        raise AttributeError(family)
    return Modules
