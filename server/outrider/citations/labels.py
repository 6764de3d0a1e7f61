"""Finding `path:line` in text, in the spellings that models use."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_UP_TO = r"[-‑–—]|\.\.| [-–] (?=L?\d+(?:$|[,.;)]))| through (?:line )?| to (?:line |(?=\d+$))"
_RANGE = rf"L?(\d{{1,7}})(?:(?:{_UP_TO})L?(\d{{1,7}}))?(?!\.?\d)"
_WORDED_RANGE = _RANGE.replace(_UP_TO, f"{_UP_TO}| (?:to|[-–]) ")
"""After "lines". Elsewhere the second number may be a value, as in "sets line 12 to 30"."""
_ENDS = r"(?=$|[,;)\]]|\.(?!\d))"  # after a space, a number is a line only where no words follow it
_OTHERS = rf"(?::\d+)?(?:,{_RANGE}|, {_WORDED_RANGE}{_ENDS})*"
_IN_WORDS = rf"(?:(?:[Ll]ines|(?<=[Ff]rom )line) {_WORDED_RANGE}|[Ll]ine {_RANGE})"
_LINES = re.compile(
    rf"(?:(?::|#(?=L)){_RANGE}|,? (?:at |on |from )?{_IN_WORDS}){_OTHERS}"
    rf"| \({_IN_WORDS}{_OTHERS}\)|: {_RANGE}{_ENDS}"
)
_LAST = rf"(?:{_ENDS}|(?= (?:of|in|and) ))"
_BARE = re.compile(
    rf"(?<![^\s(\[,;])"
    rf"(?::{_RANGE}{_OTHERS}(?![\w/:])|{_IN_WORDS}(?:(?:,|,? and) {_WORDED_RANGE}{_LAST})*)"
)
_OF = re.compile(r" (?:of|in) (\S*[\w\]])")
_ASCII_PATH = re.compile(r"[A-Za-z0-9_./\\@+~$-]")
_NAME = re.compile(
    r"(?:(?<!\w)[A-Za-z]:(?=[\\/]))?(?:…(?=/)|[\w./\\@+~$-]|\[[\w.]+\]|\(\w+\)(?=/))+$"
)
_FILE = re.compile(
    r"/[^/]*\.[A-Za-z]\w*$|(^|/)([A-Z][a-z]+file|README|LICENSE)$|\w\.(?:"
    r"pyi?|[cm]?[jt]sx?|go|rs|java|kts?|scala|swift|[ch](pp|xx)?|cc|cs|rb|php|lua|(ba)?sh|sql|vue"
    r"|svelte|astro|ipynb|html?|s?css|md|rst|txt|json|ya?ml|toml|ini|cfg|xml|proto|exs?|hs|dart|zig)$"
)
_HOST = re.compile(r"^//|^[\w.-]+\.(com|org|net|io|dev|local|internal)$")
_LONGEST_PATH = 400


@dataclass(frozen=True)
class Label:
    start: int
    end: int
    name: str
    """Empty where only lines are given, as in `:12-20` or "lines 12-20"."""
    ranges: list[tuple[int, int]]


def labels(text: str, is_path: Callable[[str], bool]) -> Iterator[Label]:
    """A real path is recognised whatever it holds. Any other must look like a file's name."""
    searched = 0
    for lines in _LINES.finditer(text):
        before = text[max(searched, lines.start() - _LONGEST_PATH) : lines.start()]
        if name := _name(before, is_path):
            yield Label(lines.start() - len(name), lines.end(), name, _ranges(lines[0]))
        searched = lines.end()


def with_bare_lines(text: str, is_path: Callable[[str], bool]) -> list[Label]:
    """The labels, and also the lines that follow no path. "Line 3 of the output" is neither."""
    found = list(labels(text, is_path))
    taken = {at for label in found for at in range(label.start, label.end)}
    for lines in _BARE.finditer(text):
        if lines.start() in taken:
            continue
        of = _OF.match(text, lines.end())
        if of and of.end() - 1 not in taken and _name(of[1], is_path) == of[1]:
            found.append(Label(lines.start(), of.end(), of[1], _ranges(lines[0])))
        elif not text.startswith(" of ", lines.end()):
            found.append(Label(lines.start(), lines.end(), "", _ranges(lines[0])))
    return sorted(found, key=lambda label: label.start)


def last_file(text: str, is_path: Callable[[str], bool]) -> str | None:
    """The last word of some text that is the name of a file."""
    words = (word.rstrip(".,;:!?)").lstrip("(") for word in reversed(text.split()))
    return next((word for word in words if "." in word and is_path(word)), None)


def awaits_path(text: str) -> bool:
    """Whether text ends as "lines 12-20 of " does."""
    return any(text[lines.end() :] in (" of ", " in ") for lines in _BARE.finditer(text))


def starts_with_lines(text: str) -> bool:
    return bool(_LINES.match(text))


def _ranges(lines: str) -> list[tuple[int, int]]:
    numbers = re.findall(_WORDED_RANGE, re.sub(r"(?<=\d):\d+", "", lines))
    return [(int(first), int(last or first)) for first, last in numbers]


def _name(before: str, is_path: Callable[[str], bool]) -> str | None:
    for start in range(len(before)):
        if not _ASCII_PATH.match(before[start - 1 : start]) and is_path(before[start:]):
            return before[start:]
    word = before.rpartition(" ")[2]
    name = _NAME.search(word)
    if not name or _HOST.search(name[0]):
        return None
    return name[0] if _FILE.search(name[0]) else None
