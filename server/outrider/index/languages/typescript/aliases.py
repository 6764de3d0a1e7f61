"""An alias: a rule that rewrites an import's name. Every tool's way of writing one becomes this."""

from __future__ import annotations

import re
from collections.abc import Callable

from outrider.index.languages.manifests import strings, table

Alias = Callable[[str], str | None]
"""Gives a path from the top of the workspace, which starts with `/`, or another import's name.

Gives None for a name that it does not apply to.
"""


def by_prefix(key: str, target: str) -> Alias:
    """Replaces a name's first steps. A key may instead have a `*`, or end in `$` to be exact."""

    def rewrite(name: str) -> str | None:
        if "*" in key:
            return next(iter(mapped({key: target}, name)), None)
        if name in (key, key.removesuffix("$")):
            return target
        start = key.removesuffix("/") + "/"
        return f"{target.rstrip('/')}/{name[len(start) :]}" if name.startswith(start) else None

    return rewrite


def by_regex(pattern: str, target: str) -> Alias:
    """Replaces the first match, as JavaScript's `replace` does. RE2 keeps any pattern quick."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(pattern, options)
    except re2.error:
        return lambda _: None

    def rewrite(name: str) -> str | None:
        if not (found := compiled.search(name)):
            return None
        groups = {f"${number}": group for number, group in enumerate(found.groups(), 1)}
        filled = re.sub(r"\$\d", lambda mark: groups.get(mark[0]) or "", target)
        return f"{name[: found.start()]}{filled}{name[found.end() :]}"

    return rewrite


def mapped(patterns: object, name: str) -> list[str]:
    """The targets of the patterns, each with at most one `*`, that match. The longest first."""
    found = strings(patterns, name)
    for pattern in sorted(table(patterns), key=lambda pattern: -pattern.find("*")):
        start, star, end = pattern.partition("*")
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            matched = name[len(start) : len(name) - len(end)]
            found += [target.replace("*", matched) for target in strings(patterns, pattern)]
    return found
