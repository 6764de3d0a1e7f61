"""Finding the line that writes a message, from the message as it was printed."""

from __future__ import annotations

import re

from outrider.index.model import Span
from outrider.index.queries.excerpts import SCANNED, STRING
from outrider.index.search.roles import is_data, is_document, is_generated, is_source, is_test
from outrider.index.snapshot import Snapshot

_PLACES = 3
_MOST_OF_IT, _NEARLY_AS_GOOD = 0.75, 0.75
_QUOTATION = re.compile(r"""(?<!\w)(?:"([^"]+)"|`([^`]+)`|'(.+?)'(?!\w)|“([^”]+)”)""")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#.\d]*[a-zA-Z]+|[$#]?\{[^{}]*\}\w*|\$\w+|\\.")
_NO_MESSAGE = re.compile(r"""\s*(?:#|//|/?\*|r?\"\"\"|r?''')""")


def message_places(snapshot: Snapshot, paths: list[str], question: str, fewest: int) -> list[Span]:
    """The project's strings with `fewest` or more fixed words in the question, fullest first."""
    asked = _plain(question)
    quotations = [_plain("".join(found)) for found in _QUOTATION.findall(question[:2_000])]
    quotations = [words for words in quotations if len(words.split()) > 1]
    scores = {
        Span(text.path, number, 0, 0): score
        for text in snapshot.scan(filter(_is_own, paths))
        for number, line in enumerate(text.lines, 1)
        if (score := _score(line[:SCANNED], asked, quotations, fewest, is_source(text.path)))
    }
    best = sorted(scores, key=lambda span: -scores[span])[:_PLACES]
    return [span for span in best if scores[span] >= _NEARLY_AS_GOOD * scores[best[0]]]


def _score(line: str, asked: str, quotations: list[str], fewest: int, is_code: bool) -> int:
    """How many words of the line's strings were asked about, or none if that may be chance."""
    if _NO_MESSAGE.match(line):
        return 0
    strings = [found[2] for found in STRING.finditer(line)]
    # A line of plain words with a placeholder lies inside a string of several lines.
    if not strings and (not is_code or (_PLACEHOLDER.search(line) and not set(line) & set("=;"))):
        strings = [line]
    if not any(re.search(r"\w \w", string) for string in strings):
        return 0
    parts = (part for string in strings for part in _PLACEHOLDER.split(string))
    pieces = [piece for piece in map(_plain, parts) if piece.strip()]
    held = [len(piece.split()) for piece in pieces if piece in asked]
    whole = sum(len(piece.split()) for piece in pieces)
    is_most = sum(held) >= max(fewest, _MOST_OF_IT * whole) and max(held) > 1
    is_long = max(held, default=0) > fewest
    quoted = [len(words.split()) for words in quotations if any(words in p for p in pieces)]
    return max([sum(held) if is_most or is_long else 0, *quoted])


def _plain(text: str) -> str:
    """Its words, with a space on both sides of each."""
    return " ".join(["", *re.findall(r"\w+(?:'\w+)?", text.lower()), ""])


def _is_own(path: str) -> bool:
    return not (is_test(path) or is_generated(path) or is_document(path) or is_data(path))
