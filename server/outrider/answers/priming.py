"""What the index already knows of a prompt, so that a model can often answer with no tool."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from msgspec.structs import replace

from outrider.answers import (
    dispatch,
    intent,
    onward,
    target,
    twins,
    wire_names,
    wire_report,
)
from outrider.answers.answer import ASIDE, Listing, Pending, gist, holder
from outrider.answers.aspects import is_content
from outrider.answers.question import interpret
from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment
from outrider.index.index import Index
from outrider.index.queries.onward import follow
from outrider.index.search.query import MAX_QUERY_CHARACTERS
from outrider.index.snapshot import CALLABLE, Snapshot

_LEAD_LINES, _LINES, _STEPS, _PATH_SECONDS = 30, 18, 3, 4
_FROM_OUTSIDE = {"uses", "impact", "tests", "history", "implementations", "wires"}


async def priming(index: Index, prompt: str, attachments: Sequence[Attachment]) -> list[Pending]:
    """The sections that answer the prompt with no model, and the code that they lead to.

    They come most useful first. Search matches follow only if the prompt asks for more than that.
    """
    prompt = prompt[: MAX_QUERY_CHARACTERS // 2]  # the names of attachments are added
    asked = await index.query(lambda at: interpret(at, prompt, attachments))
    if not isinstance(asked, intent.Impact):
        return await index.query(partial(_known, asked, prompt))
    try:
        return await dispatch.sections(index, asked)
    except OutriderError as error:
        return [Pending.of("changes", "Changes", f"They could not be compared. {error}")]


def _known(asked: intent.Intent, prompt: str, snapshot: Snapshot) -> list[Pending]:
    caveats = dispatch.caveats(asked, snapshot)
    told = _answer(snapshot, replace(asked, unread=(), unknown=(), then=None))
    if asked.then:
        is_aside = not prompt.lower().startswith(("how", "why"))
        told += [
            replace(at, kind=ASIDE) if is_aside else at for at in _answer(snapshot, asked.then)
        ]
    # The other meaning of a word comes early, since the answer may be about the wrong one.
    return [*caveats, *told[:1], *_other_meanings(snapshot, asked, prompt), *told[1:]]


def _other_meanings(snapshot: Snapshot, asked: intent.Intent, prompt: str) -> list[Pending]:
    """A symbol's namesakes, or the database's table beside what a search finds for one."""
    if isinstance(asked, intent.Explore):
        return twins.namesakes(snapshot, asked, prompt)
    named = twins.tables(prompt) if isinstance(asked, intent.About) else []
    spelled = (wire_names.spelled(snapshot, [at], ["table"]) for at in named)
    return [wire_report.ends_section(wires[0]) for wires in spelled if wires][:1]


def _answer(snapshot: Snapshot, asked: intent.Intent) -> list[Pending]:
    """The sections of the typed answer, with more code and without notes for people."""
    match asked:
        case intent.About() if not any(map(is_content, re.findall(r"\w+", asked.words))):
            return []  # "what should I do?" names nothing to search for
        case intent.Explore():
            return _on_symbol(snapshot, asked)
        case intent.ExploreEach():  # one namesake's uses must not crowd out another's definition
            return sorted(dispatch.plan(asked, snapshot), key=lambda at: at.kind != "definition")
        case intent.CallPath():
            return dispatch.plan(replace(asked, seconds=_PATH_SECONDS), snapshot)
        case intent.Press():
            return _with_steps(snapshot, dispatch.plan(asked, snapshot))
    return [at for at in dispatch.plan(asked, snapshot) if at.kind != "note"]


def _on_symbol(snapshot: Snapshot, asked: intent.Explore) -> list[Pending]:
    """A symbol's code and what was asked of it. A question about its inside gets more code."""
    symbol = target.find(snapshot, asked.target)
    wanted = [aspect for aspect in asked.aspects if aspect != "definition"]
    is_inward = not wanted or not _FROM_OUTSIDE.issuperset(wanted)
    is_short = symbol.last_line - symbol.first_line < _LEAD_LINES
    source: list[intent.Aspect] = ["source"]
    lead: list[intent.Aspect] = source if symbol.kind in CALLABLE or is_short else ["definition"]
    aspects = tuple(dict.fromkeys([*lead, *wanted, *(source if is_inward else ())]))
    first, *rest = dispatch.plan(replace(asked, aspects=aspects), snapshot)
    if lead == source and not is_inward:
        first = Pending.of(first.kind, first.title, gist(snapshot, symbol, _LEAD_LINES))
    if is_inward and symbol.kind in CALLABLE:
        rest.append(Pending("code", "", lambda at: onward.hops(at, follow(at, symbol))))
    return [first, *rest]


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
