"""The one Agent. The main agent and each child are runs of it, with different dependencies."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field
from functools import cache

import pydantic_ai
from pydantic import ValidationError
from pydantic_ai import Agent, AgentRunResult, ModelRetry, RunContext, UsageLimits
from pydantic_ai.exceptions import UsageLimitExceeded
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings
from pydantic_ai_harness import WrapUpAtLimits, wrapped_up_by

from outrider.agent.deps import Deps
from outrider.agent.meter import Meter
from outrider.agent.providers.connect import provider_capabilities
from outrider.agent.providers.failures import explain, is_overflow
from outrider.agent.providers.stalls import Activity, Stalled, Stalls
from outrider.agent.providers.transport import hanging_up
from outrider.agent.recovery import Recovery
from outrider.agent.tools import toolset
from outrider.agent.tracing import instrumentation
from outrider.agent.watcher import follow
from outrider.agent.window import Window
from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.base.remedy import Remedy, model_error, setting_error
from outrider.base.runs import Status
from outrider.base.usage import USUAL_WINDOW
from outrider.citations.check import check, is_grounded
from outrider.fanout.budget import BudgetSpent
from outrider.fanout.prices import Price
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
    activity: Activity = field(default_factory=Activity)

    @property
    def room(self) -> int:
        """The most characters that priming, or one attachment, may have."""
        return (self.model.context_window or USUAL_WINDOW) // 2


@dataclass(frozen=True)
class Turn:
    outcome: Outcome
    messages: str = ""
    """The whole history as JSON, if this is the main agent and a later turn can build on it."""
    overflowed: bool = False
    is_answered: bool = False


async def converse(
    model: NamedModel, instructions: str, prompt: str, deps: Deps, history: str, requests: int
) -> Turn:
    """Run the agent to its end, however that comes, and check what it wrote."""
    earlier = ModelMessagesTypeAdapter.validate_json(history or "[]")
    recovery, window = Recovery(earlier), Window()
    try:
        result = await _run(model, instructions, prompt, deps, requests, recovery, window)
    except asyncio.CancelledError:
        if deps.node.stopped is None:
            raise
        return Turn(_cut_short(deps, "cancelled", OutriderError(deps.node.stopped)))
    except Exception as error:
        outcome = _cut_short(deps, _status(error, deps), _cause(error, model.name, deps, requests))
        if is_overflow(error):
            return Turn(outcome, overflowed=True)
        # What it has read is kept, so that resuming does not have to read it again.
        return Turn(outcome, _stored(recovery.history, deps) if deps.looked else "")
    if not result.output.strip():
        nothing = model_error(f"{model.name} wrote nothing. Try another model.")
        return Turn(_cut_short(deps, "failed", nothing))
    cause = _shortfall(result, model.name, deps, requests, window)
    outcome = _outcome(deps, result.output, "partial" if cause else "completed", cause)
    return Turn(outcome, _stored(result.all_messages(), deps), is_answered=True)


async def _run(
    model: NamedModel,
    instructions: str,
    prompt: str,
    deps: Deps,
    requests: int,
    recovery: Recovery,
    window: Window,
) -> AgentRunResult[str]:
    """Run the agent, and run it on from its last request for as long as `recovery` allows."""
    run, meter, before = deps.node.run, Meter(), _responses(recovery.history)
    stalls = Stalls(model.name, run.settings.stall_seconds, model.activity)
    deps.node.holding.callback(meter.close, deps)
    unsent: str | None = prompt
    try:
        while True:
            made = _responses(recovery.history) - before
            try:
                async with hanging_up(), stalls.watching():
                    return await _agent().run(
                        unsent,
                        model=model.model,
                        model_settings=_fixed_front(model.model),
                        instructions=instructions,
                        deps=deps,
                        message_history=recovery.history,
                        usage_limits=UsageLimits(request_limit=requests - made),
                        event_stream_handler=follow,
                        # Each narrows the output limit that the one before it set. Responses
                        # pass them in reverse, so they are paid for before they are judged.
                        capabilities=[
                            recovery,
                            window,
                            *provider_capabilities(),
                            meter,
                            stalls,
                            *instrumentation(run),
                        ],
                    )
            except Exception as error:
                meter.interrupted(deps)
                await recovery.mend(error)
                unsent = None
    finally:
        meter.close(deps)


def _fixed_front(model: Model) -> ModelSettings:
    """Settings under which the system prompt stays the same, so that providers can cache it.

    For a model with no system role, pydantic-ai would put a paragraph on its `<system>` blocks in
    front at the first retry or wrap-up. The common rules say that in a sentence, from the start.
    """
    is_appended = model.profile.get("supports_inline_system_prompts")
    is_constant = model.profile.get("default_framing_announcement") == "always"
    return {} if is_appended or is_constant else {"framing_announcement": "never"}


def _responses(messages: list[ModelMessage]) -> int:
    return sum(isinstance(message, ModelResponse) for message in messages)


def _stored(messages: list[ModelMessage], deps: Deps) -> str:
    is_main = deps.node is deps.node.run
    return ModelMessagesTypeAdapter.dump_json(messages).decode() if is_main else ""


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
        capabilities=[WrapUpAtLimits()],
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


def _shortfall(
    result: AgentRunResult[str], name: str, deps: Deps, requests: int, window: Window
) -> OutriderError | None:
    """Why an answer that the agent did write may not be whole."""
    if window.cut_at:
        return setting_error(
            "context_window",
            f"The server dropped part of what {name} was sent: it read {window.cut_at:,} tokens.",
            "Give the server a larger context, or set context_window to its size.",
        )
    if result.response.finish_reason == "content_filter":
        return OutriderError("Its output was cut off by a content filter.")
    if result.response.finish_reason == "length":
        advice = "Raise max_output_tokens, or the run's budget if that is nearly spent."
        return setting_error("max_output_tokens", "Its output was cut off.", advice)
    if (limit := wrapped_up_by(result.new_messages())) == "request_limit":
        return _out_of_requests(f"It reached its limit of {requests} requests.", deps)
    if limit:
        cap, problem = deps.node.run.budget.nearest_cap, "It had to sum up, to keep the run within"
        return OutriderError(f"{problem} {cap}.", cap.remedy(f"{problem} {cap.words}."))
    return None


def _out_of_requests(problem: str, deps: Deps) -> OutriderError:
    remedy = Remedy(kind="setting", name="max_child_requests", problem=problem)
    return OutriderError(problem, remedy if deps.node.depth else None)


def _status(error: Exception, deps: Deps) -> Status:
    if isinstance(error, Stalled):
        return "stalled"
    is_spent = isinstance(error, BudgetSpent) and (deps.looked or _reports(deps))
    return "partial" if is_spent or isinstance(error, UsageLimitExceeded) else "failed"


def _reports(deps: Deps) -> int:
    """How many of this agent's own children have reported."""
    children = deps.node.run.state.children
    return sum(child.parent == deps.node.child_id and bool(child.report) for child in children)


def _cause(error: Exception, name: str, deps: Deps, requests: int) -> OutriderError:
    if isinstance(error, UsageLimitExceeded):
        return _out_of_requests(f"It used all {requests} requests and would not sum up.", deps)
    if isinstance(error, OutriderError):
        return error
    if explained := explain(error, name, deps.node.run.settings):
        return explained
    raise error


def _cut_short(deps: Deps, status: Status, cause: OutriderError) -> Outcome:
    """Hands back what it had, and says that this is not all."""
    if deps.draft:
        return _outcome(
            deps, deps.draft, "cancelled" if status == "cancelled" else "partial", cause
        )
    # The last word may be half of a citation.
    words = deps.written.rpartition(" ")[0].strip()
    spans = sorted(deps.looked.spans(), key=lambda span: span[1] - span[2])[:_SPANS_LISTED]
    places = ", ".join(cite(text.path, first, last) for text, first, last in spans)
    reports = _reports(deps)
    parts = [
        words and f"*Unfinished:*\n\n{words} …",
        places and f"Before it ended, it had read {places}.",
        f"See what {counted(reports, 'child', 'children')} reported." if reports else "",
    ]
    return _outcome(deps, "\n\n".join(filter(None, parts)), status, cause)


def _outcome(deps: Deps, text: str, status: Status, cause: OutriderError | None) -> Outcome:
    checked = check(text, deps.shown, deps.index.workspace)
    return Outcome(
        checked.markdown,
        checked.citations,
        status,
        str(cause) if cause else None,
        checked.searches,
        remedy=cause.remedy if cause else None,
    )
