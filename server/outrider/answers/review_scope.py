"""Which files and folders a request for a review is limited to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from outrider.answers import target
from outrider.base.errors import OutriderError
from outrider.base.requests import Request
from outrider.index.search.query import words
from outrider.index.snapshot import Snapshot
from outrider.workspace.spelling import lies_in, slashed

_LONGEST, _MOST_NAMESAKES = 2_000, 3
_NAME = r"[^\s`'\",;:!?]+"
_NO_LIMIT = (
    r"(?i)\b(?:especially|particular\w*|attention|including|start\w* (?:with|from|at)|except"
    r"|exclud\w+|ignor\w+|skip\w*|apart from|but not|everything|whole (?:branch|diff|change))\b"
)
"""After these words, a name says what to stress or leave out, and the rest is still wanted."""
_A_PLACE = r"(?i)\b(?:review|changes?(?: in| to| under)?|changed in|only|just|under) (?:the )?$"
_A_FOLDER = r"(?i) (?:folder|directory|dir|package|module)\b"
_THE_WHOLE = r"(?i)\b(?:branch|diff|changes|commits?|pull request|PR|uncommitted)\b"


def asked_about(request: Request, bases: Sequence[str], snapshot: Snapshot) -> list[str]:
    """The paths that a request names, or else those that it points at. Empty for the whole diff.

    A symbol stands for its file. The name of a base is no folder's.
    """
    text = " ".join(request.prompts)[:_LONGEST]
    limiting = re.split(_NO_LIMIT, text)[0]
    if named := list(dict.fromkeys(_named(snapshot, limiting, bases))):
        return named
    is_pointed_at = re.search(r"(?i)\b(?:this|these|current|open) files?\b", limiting)
    found = []
    for at in request.attachments:
        if is_pointed_at or (at.lines and not re.search(_THE_WHOLE, text)):
            with suppress(OutriderError):
                found.append(snapshot.workspace.find(str(at.file)))
    return list(dict.fromkeys(found))


def _named(snapshot: Snapshot, text: str, bases: Sequence[str]) -> Iterator[str]:
    """A plain word, such as "tests", is a folder only where the sentence uses it as one."""
    for found in re.finditer(_NAME, text):
        name = slashed(found[0]).rstrip(".").removeprefix("@").removeprefix("./")
        name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
        before, after = text[: found.start()], text[found.end() :]
        is_code = before.endswith("`") or len(words(name)) > 1 or "/" in name
        is_a_place = re.search(_A_PLACE, before) or re.match(_A_FOLDER, after)
        if name in bases or not name.strip("/") or not (is_code or is_a_place):
            continue
        with suppress(OutriderError):
            name = snapshot.workspace.find(name)
        if any(lies_in(path, name) for path in snapshot.workspace.paths()):
            yield name
        elif is_code:
            paths = {at.path for at in target.declared(snapshot, name.removesuffix("()"))}
            yield from sorted(paths) if len(paths) <= _MOST_NAMESAKES else ()
