"""Which tables some SQL declares, writes and reads.

SQL in source is mostly fragments with holes, in any dialect, which a parser refuses. So this looks
only at the names that follow the keywords which introduce a table.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from outrider.index.wiring.model import Role
from outrider.index.wiring.patterns import HOLE

_PART = rf"""[`"\[]?[\w{HOLE}]+[`"\]]?"""
_SCHEMA = rf"(?:(?:\w+\\+)+|(?:{_PART}\.){{0,2}})"
"""Or the namespace of an entity, as Doctrine's query language writes it."""
_TABLE = rf"""{_SCHEMA}[`"\[]?(?P<table>[^\W\d]\w*+)[`"\]]?+(?![.{HOLE}{{%$-])"""
_ALIAS = r"(?:\s+(?:as\s+)?\w+)?"
_CLAUSE = re.compile(
    rf"""(?ix)\b(?:
      (?P<declares>create\s+(?:or\s+replace\s+)?(?:(?:virtual|unlogged|materialized)\s+)?
          (?:table|view)|alter\s+table)(?:\s+if\s+(?:not\s+)?exists)?+
    | (?P<writes>(?:insert(?:\s+or\s+\w+|\s+ignore)?|replace|merge)\s+into|delete\s+(?:\w+\s+)?from
        |truncate\s+table|(?-i:TRUNCATE)
        |update(?:\s+(?:or\s+\w+|low_priority|ignore))?+
          (?=\s+(?:only\s+)?\S+{_ALIAS}(?:,\s*\w+{_ALIAS})*\s+(?:set|(?:\w+\s+)?join)\b))
    | (?P<reads>(?<!distinct\s)from|join)
    )\s+(?:only\s+)?+{_TABLE}"""
)
_NEXT_TABLE = re.compile(rf"(?i){_ALIAS}\s*,\s*{_TABLE}(?!\s*\()")
_RENAME = re.compile(rf"(?i)\s+rename\s+to\s+{_TABLE}")
_NOT_CODE = re.compile(
    r"(?is)--[^\n]*|/\*.*?(?:\*/|\Z)|'[^'\n]*'|\b(?:extract|substring|trim|overlay)\s*\([^()]*?\bfrom\b"
    r"|\brevoke\b[^;]*"
)
_TEMPORARY = re.compile(
    r"""(?i)\b(\w++)["`]?\s*(?:\([\w\s,]*\)\s*)?\bas\s+(?:(?:not\s+)?materialized\s*)?\("""
    r"|\btemp(?:orary)?\s+table\s+(?:if\s+not\s+exists\s+)?(\w+)|\b(?:new|old)\s+table\s+as\s+(\w+)"
)
_SYNTAX = re.compile(
    r"(?i)\bselect\s+(?:distinct\s+)?(?:\*|\w+\(|[\w.]+\s*,\s*[\w.]+\s*(?:,|from\b)|\w+\.[\w*])"
    r"|\b(?:where|set|on|and)\s+\(?[\w.\"`]+\s*(?:[=<>]|!=|in\s*\(|is\s+(?:not\s+)?null)"
    r"|\bvalues\s*\(|\b(?:order|group)\s+by\b|\b(?:table|into|exists)\s+\S+\s*\(\s*\S+[ ,]"
    r"|\btable\s+\S+\s+(?:add|drop|alter|rename)\b"
)
_RESERVED = re.compile(
    r"(?i)select|lateral|set|where|values|fetch|table|if|on|the|an?|stdin|dual|current|pg_\w+|sqlite_\w+"
)
CATALOGUE = re.compile(r"(?i)information_schema\.|pg_catalog\.")
"""The schemas in which a database describes itself."""
CLUE = re.compile(
    r"(?i)\b(?:insert\s+(?:\w+\s+){0,2}into|(?:replace|merge)\s+into|delete\s+(?:\w+\s+)?from|join\s+\S+\s"
    r"|(?:create|alter|truncate)\s+(?:\w+\s+){0,3}(?:table|view)|select\s|update\s+\S+\s+(?:\w+\s+){0,2}set"
    r"|(?-i:FROM|TRUNCATE)\s)"
)
"""Any text that has a table in SQL matches this."""


class Mention(NamedTuple):
    role: Role
    table: str
    keyword: str
    """The first word of its clause."""
    offset: int
    """That of the keyword."""


def mentions(sql: str) -> Iterator[Mention]:
    """The tables that some SQL names, in order, outside its comments and strings."""
    code = _NOT_CODE.sub(lambda found: " " * len(found[0]), sql)
    for clause in _CLAUSE.finditer(code):
        role: Role = "declares" if clause["declares"] else "writes" if clause["writes"] else "reads"
        keyword, found = clause[0].split()[0], clause
        if role == "reads" and code.startswith("(", clause.end()):
            continue  # a function
        if CATALOGUE.search(clause[0]):
            continue
        further = _NEXT_TABLE if keyword.lower() == "from" else _RENAME
        while not _RESERVED.fullmatch(found["table"]):
            is_update = keyword.lower() == "update"
            table = _unaliased(found["table"], code, found.end()) if is_update else found["table"]
            yield Mention(role, table, keyword, clause.start())
            if not (following := further.match(code, found.end())):
                break
            found = following


def temporary_names(text: str) -> set[str]:
    """The names, in lower case, of the common table expressions and temporary tables in a text."""
    return {(found[1] or found[2] or found[3]).lower() for found in _TEMPORARY.finditer(text)}


def has_syntax(text: str) -> bool:
    """Whether a text has syntax that a sentence such as "select one from the list" lacks."""
    return bool(_SYNTAX.search(text))


def _unaliased(name: str, code: str, start: int) -> str:
    """The table of `UPDATE o SET … FROM orders o`."""
    end = code.find(";", start)
    aliased = re.compile(rf"(?i)\b(?:from|join)\s+{_TABLE}\s+(?:as\s+)?{name}\b")
    found = aliased.search(code, start, end if end >= 0 else len(code))
    return found["table"] if found else name
