"""Reads the files that configure an application: their keys, each with its line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from outrider.index.queries.symbols import role
from outrider.index.wiring.terms import Reading
from outrider.workspace.text import Unreadable

_JSON_TOKEN = re.compile(r'//.*|/\*[\s\S]*?\*/|"((?:[^"\\\n]|\\.)*)"(\s*:)?|[{}\[\]]')
_ASSIGNMENT = re.compile(r"""\s*(?:export\s+)?["']?([A-Za-z_][\w.-]*)["']?\s*[=:]\s*(.*)""")
_SECTION = re.compile(r"\s*\[+([\w.-]+)\]+\s*(?:#.*)?")
_MAX_DEPTH = 32


class Key(NamedTuple):
    names: tuple[str, ...]
    """From the outermost on. An item of a list adds none."""
    line: int
    value: str = ""
    """For reading schedules and placeholders. That of a setting must never be shown."""


def contents(reading: Reading, pattern: str) -> Iterator[tuple[str, str]]:
    """The paths that match, each with its text. Tests, copies and secret files are left out."""
    for path in sorted(filter(re.compile(pattern).search, reading.store.paths)):
        if not any(role(path)):
            yield path, content_of(reading, path)


def content_of(reading: Reading, path: str) -> str:
    """A file's text, which is empty if it may not be read."""
    try:
        return reading.store.read(path).content
    except Unreadable:
        return ""


def keys(path: str, content: str) -> list[Key]:
    """The keys of YAML, of JSON, or of lines such as `a.b = 1`. A broken file gives some."""
    if re.search(r"\.ya?ml\b", path):
        return list(_yaml_keys(content))
    return list(_json_keys(content) if path.endswith(".json") else _assigned_keys(content))


def leaves(found: list[Key]) -> list[Key]:
    """The keys that have no others below them."""
    parents = {key.names[:-1] for key in found}
    return [key for key in found if key.names not in parents]


def _yaml_keys(content: str) -> Iterator[Key]:
    """Reads the parser's events, so that no tag is run and no alias is expanded."""
    import yaml

    text = re.sub(r"<%[\s\S]*?%>", lambda code: "\n" * code[0].count("\n"), content)
    opened: list[tuple[bool, tuple[str, ...]]] = []
    key: Key | None = None
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            is_map, names = opened[-1] if opened else (False, ())
            if isinstance(event, yaml.CollectionEndEvent):
                opened.pop()
            elif isinstance(event, yaml.NodeEvent):
                value = getattr(event, "value", "")
                is_collection = isinstance(event, yaml.CollectionStartEvent)
                if is_map and not key and not is_collection:
                    line = event.start_mark.line + 1 if event.start_mark else 1
                    key = Key((*names, value), line)
                    continue
                if key:
                    yield key._replace(value=value)
                if is_collection:
                    below = key.names[:_MAX_DEPTH] if key else names
                    opened.append((isinstance(event, yaml.MappingStartEvent), below))
                key = None
    except yaml.YAMLError:
        return


def _json_keys(content: str) -> Iterator[Key]:
    """No JSON library gives lines, and these files may have comments."""
    opened: list[tuple[str, ...]] = [()]
    names: tuple[str, ...] = ()
    line, read = 1, 0
    for token in _JSON_TOKEN.finditer(content):
        if token[0] in "{[":
            opened.append(names[:_MAX_DEPTH])
        elif token[0] in "}]" and len(opened) > 1:
            names = opened.pop()
        elif token[2]:
            line, read = line + content.count("\n", read, token.start()), token.start()
            names = (*opened[-1], token[1])
            yield Key(names, line)


def _assigned_keys(content: str) -> Iterator[Key]:
    section: tuple[str, ...] = ()
    is_continued = False
    for number, line in enumerate(content.split("\n"), 1):
        if heading := _SECTION.fullmatch(line):
            section = tuple(heading[1].split("."))
        elif not is_continued and (found := _ASSIGNMENT.match(line)):
            yield Key((*section, found[1]), number, found[2])
        is_continued = line.rstrip().endswith("\\")
