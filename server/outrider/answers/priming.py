"""What the index already knows of a prompt, so that a model need not start by searching."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from outrider.answers import dispatch, intent, survey, target
from outrider.answers.answer import Pending
from outrider.answers.pasted import pasted
from outrider.answers.question import interpret
from outrider.base.requests import Attachment
from outrider.index.queries.symbols import role_of
from outrider.index.search.query import MAX_QUERY_CHARACTERS
from outrider.index.snapshot import CALLABLE, Snapshot

_LINES, _QUOTED, _PATH_SECONDS = 22, 4, 4


def priming(prompt: str, attachments: Sequence[Attachment], snapshot: Snapshot) -> list[Pending]:
    """The sections that answer the prompt with no model, then the source of the best matches.

    They come most useful first, since there is room for only some.
    """
    prompt = prompt[:MAX_QUERY_CHARACTERS]
    asked = interpret(snapshot, prompt, attachments)
    if isinstance(asked, intent.Overview | intent.Unclear):
        return dispatch.plan(asked, snapshot) if isinstance(asked, intent.Overview) else []
    words = asked.words[:MAX_QUERY_CHARACTERS] if isinstance(asked, intent.About) else prompt
    hits = snapshot.search(words, survey.HITS)
    if isinstance(asked, intent.Explore):  # the prompt's own words may only say "this file"
        symbol = target.find(snapshot, asked.target)
        lead: intent.Aspect = "source" if symbol.kind in CALLABLE else "definition"
        aspects = dict.fromkeys(
            [lead, *(at for at in asked.aspects if at != "definition"), "source"]
        )
        first = dispatch.plan(intent.Explore(symbol, tuple(aspects)), snapshot)
        hits = [] if attachments else hits
    elif isinstance(asked, intent.CallPath):
        first = dispatch.plan(replace(asked, question="", seconds=_PATH_SECONDS), snapshot)
    elif isinstance(asked, intent.About):
        first = [at for at in pasted(snapshot, words, hits) if at.kind != "matches"]
    elif isinstance(asked, intent.Follow | intent.Press | intent.Inventory):
        is_search = isinstance(asked.then, intent.About)  # which follows anyway
        first = dispatch.plan(replace(asked, then=None) if is_search else asked, snapshot)
    else:
        first = [at for at in dispatch.plan(asked, snapshot) if at.kind != "note"]
    found = survey.survey(snapshot, words, hits)
    leads = dict.fromkeys(found.leads)
    rest = [at for at in dict.fromkeys([*found.chosen, *found.others]) if at not in leads]
    # A model that is shown only a match's first line guesses at the rest.
    quoted = [at for at in rest if at in found.chosen or not role_of(at)[1]][:_QUOTED]
    code = [Pending.of("code", "", found.excerpt(snapshot, at, _LINES)) for at in [*leads, *quoted]]
    calls = [] if isinstance(asked, intent.CallPath) else found.calls(snapshot)
    others = survey.other_matches(snapshot, rest)
    return [*first, *code[: len(leads)], *calls, *others, *code[len(leads) :]]
