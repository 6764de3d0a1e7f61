"""What a sweep is likely to cost, and asking the user when the budget does not cover that."""

from __future__ import annotations

import math

from outrider.base.printable import counted
from outrider.base.user import Prompt
from outrider.fanout.prices import Amount, Price
from outrider.fanout.run import Run
from outrider.fanout.sweep.batches import Batch, size

GO_ON, STOP = "Go as far as the budget allows", "Do not start"
_CHARACTERS_PER_TOKEN = 3
_INSTRUCTION_TOKENS, _VERDICT_TOKENS = 1_100, 50
_REQUESTS_PER_BATCH = 1.5
"""Some children look something up, and some items are asked about twice."""


def estimate(batches: list[Batch], price: Price, notes: int) -> Amount:
    """`notes` counts the characters of the project's notes, which every child is given."""
    code = sum(size(list(batch.items.values())) + notes for batch in batches)
    sent = code / _CHARACTERS_PER_TOKEN + _INSTRUCTION_TOKENS * len(batches)
    return price.of(
        input=round(sent * _REQUESTS_PER_BATCH),
        output=_VERDICT_TOKENS * sum(len(batch.items) for batch in batches),
        requests=math.ceil(len(batches) * _REQUESTS_PER_BATCH),
    )


def in_words(likely: Amount) -> str:
    parts = [
        f"about {float(f'{likely.tokens:.2g}'):,.0f} tokens",
        f"${max(likely.cost, 0.01):,.2f}" if likely.cost else "",
        counted(round(likely.requests), "editor request") if likely.requests else "",
    ]
    return ", ".join(filter(None, parts))


def shortfall(run: Run, likely: Amount) -> str:
    """A sentence on the cap that the sweep is likely to reach. Empty if it fits."""
    left = run.budget.left
    caps = {
        f"{left.tokens:,.0f} tokens (max_run_tokens)": likely.tokens > left.tokens,
        f"${left.cost:,.2f} (max_run_cost)": likely.cost > left.cost,
        f"{left.requests:.0f} editor requests (max_editor_requests)": (
            likely.requests > left.requests
        ),
    }
    short = " and ".join(cap for cap, is_short in caps.items() if is_short)
    return short and f"That will not fit the run's budget of {short}."


async def is_wanted(run: Run, plan: str) -> bool:
    """Asks whether to start what will not fit. With nobody to ask, the budget alone decides."""
    note = f"{plan} Finished verdicts are kept, and Resume does the rest."
    prompt = Prompt(kind="question", title="Start this sweep?", note=note, options=[GO_ON, STOP])
    if not run.prompter.can_ask:
        return True
    return (await run.prompter.ask(prompt) or "").lower() in (GO_ON.lower(), "y", "yes")
