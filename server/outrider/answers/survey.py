"""The answer to an open question: the code that best matches it, and the calls that may join it."""

from __future__ import annotations

import re
from collections import defaultdict

from outrider.answers import unseen
from outrider.answers.answer import (
    Block,
    Excerpt,
    Pending,
    declarations,
)
from outrider.answers.call_path import hops
from outrider.answers.folders import Folder, search
from outrider.answers.match_strength import judge
from outrider.answers.uses import called_by_each
from outrider.index.model import Hit, Symbol
from outrider.index.queries.best_matches import best_matches, is_telling
from outrider.index.queries.joining_calls import best_route
from outrider.index.queries.windows import Window
from outrider.index.search.query import parse
from outrider.index.search.roles import is_document
from outrider.index.snapshot import CALLABLE, Snapshot

HITS = 100
_ROOM, _HEADING, _LINE_NUMBER = 5_200, 110, 10
"""Characters for all code, and what a declaration's heading and a line's number take of them."""
_LEAST_SHARE = 0.004
_OTHERS, _DOCUMENT_RANK, _STARTED = 4, 5, 2
_WHAT_STARTS = r"(?i)\b(?:what|who|where)\b.* (?:kick|start|trigger|call|run|schedul)"
_CLAUSES, _LONGEST, _CLAUSE_HITS = 4, 600, 30
_ASKING = r"(?i:how|where|what|when|which|who|why)\b"
_BETWEEN_CLAUSES = rf"(?:[,;:.]\s+(?:and\s+)?|\s+and\s+)(?={_ASKING})|\?\s+"
_A_GUESS = (
    "This route is a guess: these calls were picked for sharing words with the question, and "
    "other calls may matter more."
)


def sections(
    snapshot: Snapshot, topic: str, hits: list[Hit], folder: Folder | None
) -> list[Pending]:
    """The code of the best matches by file, the calls that may join them, and a few more.

    If the matches lack the question's telling words, that is said first, and little is quoted.
    """
    found = best_matches(snapshot, topic, hits)
    where = folder if folder and folder.is_sure else None
    if not (found or where):
        none = unseen.nothing(snapshot, "matches the question")
        return [Pending.of("note", "Search", (none, " Try words that the code itself uses."))]
    strength, warning = judge(snapshot, topic, found, where)
    lead = [Pending.of("matches", "Search", warning)] if warning else []
    if strength == "none":
        unread = unseen.not_read(snapshot, where.name if where else "")
        return [Pending.of("matches", "Search", warning, unread)]
    documents = {hit.symbol for hit in hits[:_DOCUMENT_RANK] if is_document(hit.symbol.path)}
    promised = _best_of_each_clause(snapshot, topic, folder)
    promised += [at for at in found if at.symbol in documents][:1]
    room = _ROOM if strength == "good" else _ROOM // 4
    route = best_route(snapshot, found, list(_chosen(found, promised, room)))
    promised += [at for at in found if route and at.symbol == route[-1].target][:1]
    chosen = _chosen(found, promised, room)
    started = [at for at in chosen if at.kind in CALLABLE][:_STARTED]
    starters = (
        called_by_each(snapshot, started) if re.search(_WHAT_STARTS, topic[:_LONGEST]) else []
    )
    calls = [_A_GUESS, *hops(snapshot, route)] if route else []
    rest = dict.fromkeys(at.symbol for at in found if at.words and at.symbol not in chosen)
    # What is left of a file outside its declarations is mostly imports.
    others = [at for at in rest if at.kind != "module" or not snapshot.outline(at.path)]
    by_file = defaultdict[str, list[Block]](list)
    for symbol, lines in chosen.items():
        excerpt = Excerpt(snapshot.read(symbol.path), symbol, sorted(lines), symbol.span.line)
        by_file[symbol.path].append(excerpt)
    return [
        *lead,
        *(Pending.of("code", path, *excerpts) for path, excerpts in by_file.items()),
        *([Pending.of("uses", "Callers", *starters)] if starters else []),
        *([Pending.of("calls", "How the calls may run", *calls)] if calls else []),
        *other_matches(snapshot, others[:_OTHERS]),
    ]


def worth_reading(snapshot: Snapshot, topic: str) -> list[Symbol]:
    """The symbols that best match a topic, best first."""
    found = best_matches(snapshot, topic, snapshot.search(topic, HITS))
    return list(_chosen(found, [], _ROOM)) if found else []


def other_matches(snapshot: Snapshot, symbols: list[Symbol]) -> list[Pending]:
    listed = declarations(snapshot, "", symbols, len(symbols))
    return [Pending.of("matches", "Other matches", listed)] if symbols else []


def _chosen(found: list[Window], promised: list[Window], room: int) -> dict[Symbol, set[int]]:
    """The lines to quote, best first: what is promised, then what gives most for its size."""
    likely = [
        at
        for at in found
        if is_telling(at) and (at.share >= _LEAST_SHARE or at.signs["named"] == 1)
    ]
    # Tests and documents are only listed, unless they are the best that there is.
    likely = [at for at in likely if at.signs["aside"] <= found[0].signs["aside"]]
    likely.sort(key=lambda at: -at.share / (_size(at) + _HEADING))
    taken = list[Window]()
    for at in [found[0], *promised, *likely]:
        is_new = all(other.symbol != at.symbol for other in taken)
        size = _size(at) + is_new * (_HEADING + len(at.symbol.path))
        # The best of a clause comes from another ranking, so it is known by its place.
        is_taken = any((o.symbol, o.lines) == (at.symbol, at.lines) for o in taken)
        if (size <= room or not taken) and not is_taken:
            taken.append(at)
            room -= size
    lines = defaultdict[Symbol, set[int]](set)
    for at in [found[0], *sorted(taken, key=lambda at: -at.share)]:
        lines[at.symbol].update(at.lines)
    return lines


def _size(window: Window) -> int:
    return sum(len(line.strip()) + _LINE_NUMBER for line in window.content.split("\n"))


def _best_of_each_clause(snapshot: Snapshot, question: str, folder: Folder | None) -> list[Window]:
    """The best two matches of each part of a question. One search finds only its loudest part."""
    pieces = re.split(_BETWEEN_CLAUSES, question) if len(question) <= _LONGEST else []
    asking = [piece for piece in pieces if re.search(rf"\b{_ASKING}", piece)]
    # One with too few words of its own, like "and why is that", leans on the one before.
    clauses = [piece for piece in asking if sum(term.central for term in parse(piece).terms) > 1]
    best = [
        best_matches(snapshot, clause, search(snapshot, clause, _CLAUSE_HITS, folder))
        for clause in (clauses[:_CLAUSES] if len(clauses) > 1 else [])
    ]
    return [found[rank] for rank in range(2) for found in best if rank < len(found)]
