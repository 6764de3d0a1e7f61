"""Writes `catalogue.jsonl`. Run this module after adding a framework or changing its signs."""

from __future__ import annotations

from importlib import import_module
from pkgutil import walk_packages

import msgspec

from outrider.index.wiring import frameworks
from outrider.index.wiring.catalogue import FILE, Entry
from outrider.index.wiring.model import KINDS
from outrider.index.wiring.rows import Framework, Route, RouteFinder


def every_framework() -> dict[Framework, str]:
    """All that the modules of `frameworks/` hold, by name, each with its `Entry.home`."""
    prefix, homes = f"{frameworks.__name__}.", dict[Framework, str]()
    for module in (found.name for found in walk_packages(frameworks.__path__, prefix)):
        for name, value in vars(import_module(module)).items():
            home = f"{module.removeprefix(prefix)}:{name}"
            for position, one in enumerate(value) if type(value) is tuple else [("", value)]:
                if isinstance(one, Framework):
                    homes.setdefault(one, f"{home} {position}".strip())
    return dict(sorted(homes.items(), key=lambda pair: pair[0].name))


def entry_of(one: Framework, home: str) -> Entry:
    only_sends = one.rows and not any(isinstance(row, Route | RouteFinder) for row in one.rows)
    kinds = (kind for kind in KINDS if one.has_rules(kind) and not (kind == "route" and only_sends))
    return Entry(
        one.name,
        home,
        tuple(kinds),
        one.languages,
        one.packages if one.signs is None else one.signs,
        one.signs is None,
        one.sign_files,
        one.sign_text,
        bool(one.proxies),
    )


if __name__ == "__main__":
    every = [entry_of(*pair) for pair in every_framework().items()]
    FILE.write_bytes(msgspec.json.Encoder().encode_lines(every))
