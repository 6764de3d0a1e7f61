"""The keys under which translation files and message descriptors keep a text."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from outrider.index.search import roles
from outrider.index.search.query import words

_FOLDER = re.compile(
    r"(?i)locale|i18n|l10n|intl|translat|messages|(?:^|/)(?:lang(?:uages?|s)?/|en(?:[-_]\w\w)?[./])"
)
_PAIR = re.compile(
    r"""([ \t]*+)(?:["']([^"']++)["']|([\w.-]++))\s*+(?:=>|[:=])\s*+(.*?)[,;]?\s*$"""
)
_PAIRED = (".po", ".resx", ".xlf", ".xliff")
"""Formats in which a key has its text on a later line."""
_KEY = re.compile(r'^msgid "(.*)"|<data name="([^"]*)"|<source>(.*?)</source>')
_TEXT = re.compile(r'^msgstr\S* "(.+)"|<(?:value|target)[^<>]*>(?:<!\[CDATA\[)?(.*?)(?:\]\]>)?</')
_SECTION = re.compile(r"\[([\w.-]+)\]\s*$")
_SHARED_WORDS = 2
_DESCRIBING = ("defaultMessage", "message", "other", "one", "translation", "string")


def is_catalogue(path: str) -> bool:
    """Whether a file holds translations, or the constants that name them."""
    is_table = re.search(r"\.(?:json5?|ya?ml|properties|toml|ini|php|[cm]?[jt]s)$", path)
    return path.endswith(_PAIRED) or bool(
        is_table and _FOLDER.search(path) and not roles.is_template(path)
    )


def entries(path: str, lines: list[str]) -> Iterator[tuple[int, list[str], str]]:
    """The line, the nested keys and the text of each entry.

    Lines are read one by one, since parsers keep no line numbers. Nesting is told by indentation,
    and by the sections of INI and TOML.
    """
    above: list[tuple[int, str]] = []
    named = ""
    for number, line in enumerate(lines, 1):
        if path.endswith(_PAIRED):
            if found := _KEY.search(line):
                named = found[found.lastindex or 0]
            if named and (found := _TEXT.search(line)):
                yield number, [named], html.unescape(found[found.lastindex or 0])
        elif path.endswith((".ini", ".toml")) and (found := _SECTION.match(line)):
            above = [(-1, found[1])]
        elif found := _PAIR.match(line):
            depth, key, value = len(found[1]), found[2] or found[3], found[4]
            while above and above[-1][0] >= depth:
                above.pop()
            above.append((depth, key))
            keys = [key for _, key in above]
            if key == "id":
                named = value.strip("\"'")
            if key in _DESCRIBING and len(keys) > 1:
                keys.pop()
            elif inline := re.search(r"""(?:defaultM|\bm)essage["']?:\s*(["'])(.*?)\1""", value):
                value = inline[2]
            yield number, [named] if key == "translation" and named else keys, value.strip("\"'")


def is_english(path: str) -> bool:
    """Whether a catalogue is English, or the one that others are translated from."""
    source = r"(?<!MESSAGES)/messages\.(?!po)\w+$|[a-z]Messages\.[jt]s$"
    return bool(re.search(rf"(?<![a-z])en(?![a-z])|{source}", path))


def spellings(path: str, keys: list[str]) -> list[tuple[str, str]]:
    """The ways in which code may spell a key, the fullest first.

    A language before it is left out, a file's name may come before it, and a scope that the code
    has opened leaves only its end. An end so short that other keys may share it has that scope.
    """
    stem = path.rpartition("/")[2].partition(".")[0]
    parts = ".".join(keys).split(".") if " " not in keys[-1] else keys[-1:]
    found = [(f"{stem}{mark}{'.'.join(parts)}", "") for mark in ".:"]
    for start, scope in enumerate(["", *parts[:-1]]):
        end = ".".join(parts[start:])
        is_language = start == 1 and re.fullmatch(r"[a-z]{2}(?:[-_]\w+)?", scope)
        found.append((end, "" if is_language or len(words(end)) > _SHARED_WORDS else scope))
    return found
