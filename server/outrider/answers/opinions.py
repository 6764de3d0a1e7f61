"""What a model is asked to add to the report on a symbol, and the findings that it starts from."""

from __future__ import annotations

from outrider.answers import excerpts
from outrider.answers.listings import rows
from outrider.answers.sources import read, read_all
from outrider.answers.subject import Subject
from outrider.answers.symbol import sections
from outrider.answers.wording import is_own, varied
from outrider.citations.shown import Shown
from outrider.index.model import Reference

EXPLANATION = "Explanation (written by the model)"
JUDGEMENT = "Possible callers (the model's judgement)"
_JUDGED, _LINES_BEFORE = 8, 12
_SOURCE_LINES = 60


def explaining(subject: Subject) -> str:
    return (
        f"Explain {_named(subject)} to an engineer who is new to this code, in at most five "
        "sentences: what it is for, how it works, and what is easy to get wrong. The reader also "
        "gets lists of its callers, tests and history, so do not list those."
    )


def judging(subject: Subject) -> str:
    return (
        f"The findings list possible callers of {_named(subject)}. The name matches, but the index "
        "does not know what it is called on. Find out for each, reading more where you must. Write "
        "one bullet for each: **Real**, **Not real** or **Unclear**, its citation, and the reason "
        "in a few words."
    )


async def likeliest_callers(subject: Subject) -> list[Reference]:
    """The possible callers that are most worth judging."""
    possible = (await subject.callers()).possible if subject.is_callable else []
    return varied([call for call in possible if is_own(call)] or possible)[:_JUDGED]


async def briefing(subject: Subject, shown: Shown) -> str:
    """The report's first sections, and more of the source than the report shows."""
    symbol, text = subject.symbol, await read(subject.index, subject.symbol.path)
    parts = [f"## {at.title}\n{await at.run(shown)}" for at in sections(subject)[:2]]
    lines = excerpts.gist(text, symbol, _SOURCE_LINES)
    if not all(shown.text_of(text.path, line, line) for line in lines):
        parts.append(f"## Source, from {text.path}\n{excerpts.block(shown, text, symbol, lines)}")
    return "\n\n".join(parts)


async def doubts(subject: Subject, shown: Shown) -> str:
    """The likeliest possible callers, with the lines that lead up to each."""
    calls, parts = await likeliest_callers(subject), []
    texts = await read_all(subject.index, (call.span.path for call in calls))
    for call, row in zip(calls, await rows(subject.index, calls, shown), strict=True):
        first = max(call.within.first_line if call.within else 1, call.span.line - _LINES_BEFORE)
        parts.append(f"{row}\n{shown.numbered(texts[call.span.path], first, call.span.line)}")
    return "\n\n".join(parts)


def _named(subject: Subject) -> str:
    symbol = subject.symbol
    return f"the {symbol.kind} `{symbol.qualified}` ({symbol.path}:{symbol.span.line})"
