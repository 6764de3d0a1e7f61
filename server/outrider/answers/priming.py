"""What the index already knows of a prompt, so that a model can often answer with no tool."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from outrider.answers import (
    dispatch,
    folders,
    intent,
    onward,
    survey,
    target,
    twins,
    unseen,
)
from outrider.answers.answer import (
    ASIDE,
    Block,
    Listing,
    Pending,
    gist,
    holder,
)
from outrider.answers.aspects import cues, is_content
from outrider.answers.pasted import pasted
from outrider.answers.question import interpret
from outrider.answers.uses import called_by
from outrider.base.requests import Attachment
from outrider.index.model import Symbol
from outrider.index.search.query import MAX_QUERY_CHARACTERS
from outrider.index.snapshot import CALLABLE, Snapshot
from outrider.index.wiring import links
from outrider.workspace.spelling import lies_in

_LEAD_LINES, _LINES, _HOP_LINES, _PATH_SECONDS = 30, 18, 22, 4
_HOPS, _STEPS, _SEARCHED_IN_A_FOLDER = 2, 3, 200
_WORTH_A_HOP = 6
"""The least `Onward.worth` of a call: it changes something, or has some 60 lines behind it."""
_FROM_OUTSIDE = {"uses", "impact", "tests", "history", "implementations", "wires"}
_WIRED = intent.Follow, intent.Press, intent.Inventory
_NAME, _LIKE_CODE = r"[\w$]+(?:(?:\.|::|#)[\w$]+)*", r"[_.:#]|[a-z][A-Z]|^[A-Z]{3,}$"
_HANDLING = r"(?i)^(how (?:does|do) (?:\S+ ){1,4}?)(?:handle|deal with) "
"""A verb that only frames a question, though many functions have it in their names."""


def priming(prompt: str, attachments: Sequence[Attachment], snapshot: Snapshot) -> list[Pending]:
    """The sections that answer the prompt with no model, and the code that they lead to.

    They come most useful first. Search matches follow only if the prompt asks for more than that.
    """
    prompt = prompt[:MAX_QUERY_CHARACTERS]
    asked = interpret(snapshot, prompt, attachments)
    told = _sections(snapshot, replace(asked, unread=()), prompt, attachments)
    return [*unseen.named_paths(asked.unread), *told]


def _sections(
    snapshot: Snapshot, asked: intent.Intent, prompt: str, attachments: Sequence[Attachment]
) -> list[Pending]:
    if function := _sole_function(snapshot, asked, prompt):
        callers = Pending(ASIDE, f"Uses of {function.name}", partial(called_by, symbol=function))
        namesakes = twins.other_meanings(snapshot, intent.Explore(function), prompt)
        return [*_on_symbol(snapshot, function, ()), callers, *namesakes]
    if (folder := folders.named_in(snapshot, prompt)) and not isinstance(asked, _WIRED):
        rest = replace(interpret(snapshot, folder.rest, attachments), unread=())
        asked = folder.narrow(snapshot, asked, rest)
    told = _answer(snapshot, asked)
    if folder:
        told = [folder.first_in(section) for section in told]
    if topic := _topic(asked, prompt):
        hits = snapshot.search(topic, _SEARCHED_IN_A_FOLDER if folder else survey.HITS)
        hits = folder.favour(hits)[: survey.HITS] if folder else hits
        if isinstance(asked, intent.About):
            told = [at for at in pasted(snapshot, topic, hits) if at.kind != "matches"]
            told += survey.keys(snapshot, topic)
        is_aside = isinstance(asked, _WIRED) and not prompt.lower().startswith(("how", "why"))
        found = [at for at in survey.sections(snapshot, topic, hits) if at.kind != "note"]
        told += [replace(at, kind=ASIDE) for at in found] if is_aside else found
    # The other meaning of a word comes early, since the answer may be about the wrong one.
    return [*told[:1], *twins.other_meanings(snapshot, asked, prompt), *told[1:]]


def _sole_function(snapshot: Snapshot, asked: intent.Intent, prompt: str) -> Symbol | None:
    """The function of a question that only asks what it does, and perhaps says where it is.

    A plain word with no place may be a topic, as in "how does search work?".
    """
    if isinstance(asked, _WIRED):
        return None
    readings = [(at.rest, at.name) for at in folders.places(prompt) if at.is_sure or "." in at.name]
    for question, place in [*readings, (prompt, "")]:
        said = [word for word in re.findall(_NAME, question) if is_content(word) or cues([word])]
        written = [word for word in said if re.search(_LIKE_CODE, word)]
        if place and len(said) == 2 and len(written) == 1 and isinstance(asked, intent.About):
            said = written  # the other is its verb: "what does X in api/ check?"
        if len(said) == 1 and (place or written):
            meant = snapshot.lookup(said[0]) if place else target.declared(snapshot, said[0])
            meant = [at for at in meant if not place or lies_in(at.path, place)]
            if len(meant) == 1 and meant[0].kind in CALLABLE:
                return meant[0]
    return None


def _answer(snapshot: Snapshot, asked: intent.Intent) -> list[Pending]:
    """The sections of the typed answer, without the search that may follow it."""
    match asked:
        case intent.About() | intent.Unclear():
            return []
        case intent.Explore():
            return _on_symbol(snapshot, target.find(snapshot, asked.target), asked.aspects)
        case intent.CallPath():
            return dispatch.plan(replace(asked, seconds=_PATH_SECONDS), snapshot)
        case intent.Follow() | intent.Press() | intent.Inventory():
            is_search = isinstance(asked.then, intent.About)
            told = dispatch.plan(replace(asked, then=None) if is_search else asked, snapshot)
            if isinstance(asked, intent.Press):
                return _with_steps(snapshot, told)
            return told + _beyond_handler(snapshot, asked)
    return [at for at in dispatch.plan(asked, snapshot) if at.kind != "note"]


def _topic(asked: intent.Intent, prompt: str) -> str:
    """The words to search for, if the typed answer may not be all that was asked."""
    match asked:
        case intent.About(words=topic):  # "what did I change?" names nothing to search for
            topic = re.sub(_HANDLING, r"\1", topic[:MAX_QUERY_CHARACTERS])
            return topic if any(map(is_content, re.findall(r"\w+", topic))) else ""
        case intent.Follow() | intent.Press() | intent.Inventory():
            return prompt if isinstance(asked.then, intent.About) else ""
    return prompt if isinstance(asked, intent.Undeclared) else ""


def _on_symbol(
    snapshot: Snapshot, symbol: Symbol, asked: tuple[intent.Aspect, ...]
) -> list[Pending]:
    """A symbol's code and what was asked of it. A question about its inside gets more code."""
    wanted = [aspect for aspect in asked if aspect != "definition"]
    is_inward = not wanted or not _FROM_OUTSIDE.issuperset(wanted)
    is_short = symbol.last_line - symbol.first_line < _LEAD_LINES
    source: list[intent.Aspect] = ["source"]
    lead: list[intent.Aspect] = source if symbol.kind in CALLABLE or is_short else ["definition"]
    aspects = tuple(dict.fromkeys([*lead, *wanted, *(source if is_inward else ())]))
    first, *rest = dispatch.plan(intent.Explore(symbol, aspects), snapshot)
    if lead == source and not is_inward:
        first = Pending.of(first.kind, first.title, gist(snapshot, symbol, _LEAD_LINES))
    return [first, *rest, *(_next_hop(symbol) if is_inward and symbol.kind in CALLABLE else [])]


def _beyond_handler(snapshot: Snapshot, asked: intent.Intent) -> list[Pending]:
    """The next hop from a wire's handler, if the question is about what that one handler does."""
    if not isinstance(asked, intent.Follow) or asked.role == "sends" or asked.wires[1:]:
        return []
    ends = asked.wires[0].having("handles")
    return _next_hop(links.handler(snapshot, asked.wires[0], ends[0])) if len(ends) == 1 else []


def _with_steps(snapshot: Snapshot, sections: list[Pending]) -> list[Pending]:
    """Adds the code around the first steps from a control, where it may do more than was traced."""
    first, *rest = sections
    blocks = cast(Any, first.work)(snapshot)
    chains = [block for block in blocks if isinstance(block, Listing) and block.is_numbered]
    spans = [row.quote.span for chain in chains[:1] for row in chain.rows if row.quote]
    steps = {
        symbol: span.line for span in spans if (symbol := holder(snapshot, span)).kind in CALLABLE
    }
    code = [gist(snapshot, at, _LINES, {steps[at]: 1}) for at in list(steps)[:_STEPS]]
    asides = [Pending.of(ASIDE, "", excerpt) for excerpt in code]
    return [Pending.of(first.kind, first.title, *blocks), *rest, *asides]


def _next_hop(caller: Symbol) -> list[Pending]:
    """The code to which a function leaves most of its work, then its helpers in the same file."""

    def code(rank: int, snapshot: Snapshot) -> list[Block]:
        found = onward.follow(snapshot, caller)
        edges = sorted(found.edges, key=lambda edge: -found.worth(edge))
        is_thin = caller.last_line - caller.first_line < _LINES
        callees = dict.fromkeys(
            edge.target
            for edge in edges
            if edge.target.kind in CALLABLE and not edge.guessed
            if found.worth(edge) >= _WORTH_A_HOP
            or (is_thin and edge == edges[0])
            or (edge.target.path == caller.path and not caller.covers(edge.target.span.line))
        )
        return [
            onward.code(snapshot, onward.follow(snapshot, callee), _HOP_LINES)
            for callee in list(callees)[rank : rank + 1]
        ]

    return [Pending(ASIDE if rank else "code", "", partial(code, rank)) for rank in range(_HOPS)]
