"""What a model is asked to add to the report on a symbol, and the facts that it starts from."""

from __future__ import annotations

from outrider.answers.answer import Pending, lead_up
from outrider.answers.subject import Subject
from outrider.answers.uses import listing
from outrider.index.model import Symbol
from outrider.index.queries.dependents import is_own
from outrider.index.snapshot import Snapshot

EXPLANATION = "Explanation (written by the model)"
JUDGEMENT = "Possible callers (the model's judgement)"
_JUDGED = 8


def explanation_prompt(symbol: Symbol) -> str:
    return (
        f"Explain {_described(symbol)} to an engineer who is new to this code, in at most five "
        "sentences: what it is for, how it works, and what is easy to get wrong. The reader also "
        "gets lists of its callers, tests and history, so do not list those."
    )


def judgement_prompt(symbol: Symbol) -> str:
    return (
        f"The index lists possible callers of {_described(symbol)}. The name matches, but the "
        "index does not know what it is called on. Find out for each, reading more where you must. "
        "Write one bullet for each: **Real**, **Not real** or **Unclear**, its citation, and the "
        "reason in a few words."
    )


def doubts(subject: Subject, snapshot: Snapshot) -> list[Pending]:
    """The possible callers that are most worth judging, with the lines that lead up to each."""
    possible = subject.accounting(snapshot).callers.possible if subject.is_callable else []
    calls = listing(snapshot, "", list(filter(is_own, possible)) or possible, _JUDGED)
    spans = [row.quote.span for row in calls.rows[:_JUDGED] if row.quote]
    return [
        Pending.of("uses", f"Possible call at {at.path}:{at.line}", lead_up(snapshot, at))
        for at in spans
    ]


def _described(symbol: Symbol) -> str:
    return f"the {symbol.kind} `{symbol.qualified}` ({symbol.path}:{symbol.span.line})"
