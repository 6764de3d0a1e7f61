"""What a verdict rests on, and whether an earlier one still stands."""

from __future__ import annotations

import asyncio
import hashlib
import re
from collections import Counter
from functools import cache

from msgspec.structs import replace

from outrider.answers.sets.evidence import Evidence, Passage
from outrider.base.citation import Citation, Search
from outrider.base.errors import OutriderError
from outrider.base.sweeps import Basis, Item
from outrider.citations import drift
from outrider.citations.fingerprint import fingerprint
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.workspace import matching
from outrider.workspace.files import Workspace


def keys(question: str, items: list[Evidence], reaches: list[str]) -> list[str]:
    """A key for each item, which lasts as long as the question, its code and what that uses."""
    seen, found = Counter[str](), []
    for digest in (_digest(question, *pair) for pair in zip(items, reaches, strict=True)):
        seen[digest] += 1
        found.append(f"{digest}.{seen[digest]}")
    return found


def _digest(question: str, item: Evidence, reach: str) -> str:
    code = [
        (at.text.path, at.lines, item.line - at.first if at.first <= item.line <= at.last else None)
        if at.text.path == item.path
        else (at.text.path, at.lines)
        for at in item.passages
    ]
    parts = question.split(), item.path, item.name, item.note, item.detail, code, reach
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def looked_up(shown: Shown, given: Shown, model: str) -> Basis:
    """What a child was shown beyond the code that it was `given`. All its verdicts rest on that."""
    spans = [at for at in shown.spans() if not given.text_of(at[0].path, *at[1:])]
    consulted = [_place(Passage(*at), fingerprint(*at)) for at in spans]
    searches = [Search(pattern=p, scope=s, count=n) for (p, s), n in shown.searches.items()]
    return Basis(model=model, given=[], consulted=consulted, searches=searches)


def basis(item: Evidence, citations: list[Citation], shared: Basis) -> Basis:
    given = [_place(passage) for passage in item.passages]
    outside = [at for at in citations if at.verified and not any(_holds(p, at) for p in given)]
    return replace(shared, given=given, consulted=[*shared.consulted, *outside])


async def standing(
    index: Index, earlier: list[Item], items: dict[str, Evidence]
) -> dict[str, Item]:
    """For each key, the latest of the `earlier` verdicts that still stands, on today's lines."""
    bases = [item.basis for item in earlier if item.basis]
    searches = {(at.pattern, at.scope) for basis in bases for at in basis.searches}
    counts = {search: await _count(index, *search) for search in searches}

    def follow() -> dict[str, Item]:
        drift.update(index.workspace, [at for basis in bases for at in basis.consulted])
        found = {
            item.key: item
            for item in earlier
            if item.basis
            and not any(at.stale for at in item.basis.consulted)
            and all(counts[at.pattern, at.scope] == at.count for at in item.basis.searches)
        }
        _renumber(index.workspace, [(item, items[key]) for key, item in found.items()])
        return found

    return await asyncio.to_thread(follow)


def _renumber(workspace: Workspace, pairs: list[tuple[Item, Evidence]]) -> None:
    """Rewrites each verdict and its basis to cite their lines where they are now."""
    read = cache(workspace.read)
    for item, evidence in pairs:
        assert item.basis
        for place, passage in zip(item.basis.given, evidence.passages, strict=True):
            place.moved = passage.first - place.line
        places, labels = [*item.basis.given, *item.basis.consulted], {}
        cited = [at for at in item.citations if at.verified]
        for at in cited:
            at.moved = next(place.moved for place in places if _holds(place, at))
        for at in (*cited, *places):
            old, at.line, at.end_line = at.label, at.line + at.moved, at.end_line + at.moved
            labels[f"`{old}`"], at.moved, at.stale = f"`{at.label}`", 0, False
            at.fingerprint = at.fingerprint and fingerprint(read(at.path), at.line, at.end_line)
        pieces = re.split(f"({'|'.join(map(re.escape, labels)) or '$^'})", item.verdict or "")
        item.verdict = "".join(labels.get(piece, piece) for piece in pieces)


async def _count(index: Index, pattern: str, scope: str) -> int | None:
    """How many lines a search matches now."""
    workspace = index.workspace
    try:
        paths = await asyncio.to_thread(matching.glob, workspace, scope)
        paths = await index.may_match(pattern, paths)
        found = matching.grep(workspace, pattern, paths, ignore_case=False)
        return await asyncio.to_thread(sum, (len(lines) for _, lines in found))
    except OutriderError:
        return None


def _place(passage: Passage, mark: str | None = None) -> Citation:
    text, first, last = passage
    return Citation(path=text.path, line=first, end_line=last, verified=True, fingerprint=mark)


def _holds(place: Citation, cited: Citation) -> bool:
    return place.path == cited.path and place.line <= cited.line <= cited.end_line <= place.end_line
