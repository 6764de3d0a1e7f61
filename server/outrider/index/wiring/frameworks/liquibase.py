"""The tables that Liquibase's changelogs declare, in XML or YAML."""

from __future__ import annotations

from collections.abc import Iterator

from outrider.index.wiring.config_files import contents
from outrider.index.wiring.mentions import numbered
from outrider.index.wiring.model import End, Found
from outrider.index.wiring.rows import Finder, Framework
from outrider.index.wiring.terms import Reading

_CHANGELOGS = r"(?i:(?:liquibase|changelog)[\w./-]*\.(?:xml|ya?ml)$)"
_CHANGE = r"""\b(?:createTable|addColumn|dropColumn)\b[^<>-]{0,200}?\btableName[=:] *["']?(\w+)"""


def _changes(reading: Reading) -> Iterator[Found]:
    for path, content in contents(reading, _CHANGELOGS):
        for line, found in numbered(content, _CHANGE):
            yield Found("table", found[1], End("declares", path, line, note="migration"))


LIQUIBASE = Framework("Liquibase", "", (), (Finder("table", _changes),), sign_files=_CHANGELOGS)
