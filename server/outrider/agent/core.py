"""The one Agent. The main agent and each child are runs of it, with different dependencies."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from functools import cache

import pydantic_ai
from pydantic import ValidationError
from pydantic_ai import Agent, ModelRetry, RunContext, UsageLimits
from pydantic_ai.capabilities import CompactionThreshold
from pydantic_ai.exceptions import (
    ModelRequestTimeout,
    ModelTimeoutError,
    UsageLimitExceeded,
)
from pydantic_ai.messages import ModelMessagesTypeAdapter
from pydantic_ai.models import Model
from pydantic_ai_harness import ClearToolResults, WrapUpAtLimits, wrapped_up_by

from outrider.agent.deps import Deps
from outrider.agent.meter import Meter
from outrider.agent.providers.connect import provider_capabilities
from outrider.agent.providers.failures import explain, is_overflow
from outrider.agent.providers.transport import hanging_up
from outrider.agent.tools import toolset
from outrider.agent.tracing import instrumentation
from outrider.agent.watcher import Silence, follow
from outrider.base.errors import OutriderError
from outrider.base.runs import Status
from outrider.base.usage import USUAL_WINDOW
from outrider.citations.check import check, is_grounded
from outrider.fanout.budget import BudgetSpent, Price
from outrider.fanout.run import Child, Outcome
from outrider.reports.markdown import cite

_SPANS_LISTED = 12
_TRY_AGAIN = (
    "Your report cites no line that you were shown. Look at the code with your tools, then report "
    "again, citing `path:line` for each claim. If there is nothing to find, cite the search."
)


@dataclass(frozen=True)
class NamedModel:
    name: str
    model: Model
    price: Price

    @property
    def room(self) -> int:
        """The most characters that priming, or one attachment, may have."""
        return (self.model.context_window or USUAL_WINDOW) // 2


@dataclass(frozen=True)
class Turn:
    outcome: Outcome
    messages: str = ""
    """The whole history as JSON, if this is the main agent and it finished."""
    overflowed: bool = False


async def converse(
    model: NamedModel, instructions: str, prompt: str, deps: Deps, history: str, requests: int
) -> Turn:
    """Run the agent to its end, however that comes, and check what it wrote."""
    run, name = deps.node.run, model.name
    nearly_full = int(0.85 * (model.model.context_window or USUAL_WINDOW))
    stall, meter = run.settings.stall_seconds, Meter()
    deps.node.holding.callback(meter.close, deps)
    try:
        async with hanging_up():
            result = await _agent().run(
                prompt,
                model=model.model,
                instructions=instructions,
                deps=deps,
                message_history=ModelMessagesTypeAdapter.validate_json(history or "[]"),
                usage_limits=UsageLimits(request_limit=requests),
                model_settings={"first_event_timeout": stall},
                event_stream_handler=follow,
                capabilities=[
                    meter,
                    CompactionThreshold(tokens=nearly_full),
                    *instrumentation(run),
                ],
            )
    except asyncio.CancelledError:
        if deps.node.stopped is None:
            raise
        return Turn(_cut_short(deps, "cancelled", deps.node.stopped))
    except (ModelRequestTimeout, ModelTimeoutError, Silence):
        return Turn(
            _cut_short(deps, "stalled", f"{name} was silent for {stall:g} s (stall_seconds).")
        )
    except UsageLimitExceeded:
        return Turn(
            _cut_short(deps, "partial", f"It used all {requests} requests and would not sum up.")
        )
    except Exception as error:
        status: Status = "partial" if isinstance(error, BudgetSpent) and deps.looked else "failed"
        return Turn(
            _cut_short(deps, status, _cause(error, name, deps)), overflowed=is_overflow(error)
        )
    finally:
        meter.close(deps)
    if not result.output.strip():
        return Turn(_cut_short(deps, "failed", f"{name} wrote nothing. Try another model."))
    cause = None
    if result.response.finish_reason in ("length", "content_filter"):
        cause = (
            "Its output was cut off, by max_output_tokens, the run's budget or a content filter."
        )
    elif (limit := wrapped_up_by(result.new_messages())) == "request_limit":
        cause = f"It reached its limit of {requests} requests."
    elif limit:
        cause = f"It had to sum up, to keep the run within {run.budget.caps}."
    messages = result.all_messages_json().decode() if deps.node is run else ""
    return Turn(_outcome(deps, result.output, "partial" if cause else "completed", cause), messages)


def can_read(history: str) -> bool:
    """False if this pydantic-ai cannot read what another version stored."""
    try:
        ModelMessagesTypeAdapter.validate_json(history or "[]")
    except ValidationError:
        return False
    return True


@cache
def _agent() -> Agent[Deps, str]:
    pydantic_ai.BANNER_ENABLED = False  # it can check for new versions over the network
    agent = Agent(
        name="outrider",
        deps_type=Deps,
        toolsets=[toolset()],
        retries={"tools": 4, "output": 1},
        capabilities=[
            WrapUpAtLimits(),
            # Within a turn, old results make room. They can be fetched again, and reports cannot.
            ClearToolResults(keep_pairs=2, exclude_tools=frozenset({"agent"})),
            *provider_capabilities(),
        ],
    )
    agent.output_validator(_rests_on_reading)
    return agent


async def _rests_on_reading(context: RunContext[Deps], report: str) -> str:
    """A child's report with no citation that it read gets one more try, if a request is left."""
    deps = context.deps
    spent = wrapped_up_by(context.messages) is not None
    if not isinstance(deps.node, Child) or deps.actions or context.retry or spent:
        return report
    if is_grounded(check(report, deps.shown, deps.index.workspace)):
        return report
    deps.draft = report.strip()
    raise ModelRetry(_TRY_AGAIN)


def _cause(error: Exception, name: str, deps: Deps) -> str:
    if isinstance(error, OutriderError):
        return str(error)
    if explained := explain(error, name, deps.node.run.settings):
        return str(explained)
    raise error


def _cut_short(deps: Deps, status: Status, cause: str) -> Outcome:
    """Hands back what it had, and says that this is not all."""
    if deps.draft:
        return _outcome(
            deps, deps.draft, "cancelled" if status == "cancelled" else "partial", cause
        )
    # The last word may be half of a citation.
    words = deps.written.rpartition(" ")[0].strip()
    spans = sorted(deps.looked.spans(), key=lambda span: span[1] - span[2])[:_SPANS_LISTED]
    places = ", ".join(cite(text.path, first, last) for text, first, last in spans)
    parts = [
        words and f"*Unfinished:*\n\n{words} …",
        places and f"Before it ended, it had read {places}.",
    ]
    return _outcome(deps, "\n\n".join(filter(None, parts)), status, cause)


def _outcome(deps: Deps, text: str, status: Status, cause: str | None) -> Outcome:
    checked = check(text, deps.shown, deps.index.workspace)
    return Outcome(checked.markdown, checked.citations, status, cause, checked.searches)
