"""Reading from a regular expression which letters a text must hold to match it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

_TOKEN = re.compile(
    r"""
      (?P<letter> \w )
    | (?P<repeat> [*+?] | \{ \d+ (?:,\d*)? \} )
    | (?P<flags>  \( \? [-\w]* \) )
    | (?P<open>   \( (?: \?P?<[^>]*> | \?[-\w]*: )? )
    | \[ \^?+ \]?+ (?: \\. | [^\]\\] )*+ \]
    | \\ (?: [pPx]\{[^}]*\} | [pP]. | x.. | \d+ | . )
    | .
    """,
    re.VERBOSE | re.ASCII | re.DOTALL,
)


def required(pattern: str) -> set[str]:
    """Runs of ASCII word characters, one of which is in each match of an RE2 pattern, in any case.

    The empty string is among them if a match may hold none.
    """
    if "\\Q" in pattern or "[:" in pattern or pattern.count("(") > 50:  # rare, so not worked out
        return {""}
    return _alternatives(_TOKEN.finditer(pattern))


def _alternatives(tokens: Iterator[re.Match[str]]) -> set[str]:
    """Takes the tokens up to the end of a group."""
    branches: list[list[str | set[str]]] = [[]]
    for token in tokens:
        if token[0] == ")":
            break
        if token[0] == "|":
            branches.append([])
        elif token["repeat"]:
            branches[-1][-1:] = [{""}]
        elif token["open"]:
            branches[-1].append(_alternatives(tokens))
        elif not token["flags"]:
            branches[-1].append(token["letter"] or {""})
    return set[str]().union(*map(_most_telling, branches))


def _most_telling(branch: list[str | set[str]]) -> set[str]:
    """Of a branch's runs of letters and its groups, the one whose shortest choice is longest."""
    parts = [part for part in branch if isinstance(part, set)]
    for is_run, run in groupby(branch, lambda part: isinstance(part, str)):
        if is_run:
            parts.append({"".join(map(str, run))})
    return max(parts, key=lambda choices: min(map(len, choices)), default={""})
