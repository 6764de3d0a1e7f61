"""The one Agent. The main agent and each child are runs of it, with different dependencies."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import pydantic_ai
from pydantic_ai import Agent, ModelRetry, RunContext, UsageLimits
from pydantic_ai.exceptions import (
    ModelRequestTimeout,
    ModelTimeoutError,
    UsageLimitExceeded,
)
from pydantic_ai.messages import ModelMessage
from pydantic_ai.models import Model
from pydantic_ai_harness import WrapUpAtLimits, wrapped_up_by

from outrider.agent.deps import Deps
from outrider.agent.providers.connect import provider_capabilities
from outrider.agent.providers.failures import explain
from outrider.agent.tools import toolset
from outrider.agent.watcher import Watcher, follow
from outrider.base.errors import OutriderError
from outrider.base.runs import Status
from outrider.evidence.citations import check, is_grounded
from outrider.fanout.run import Child, Outcome

_TRY_AGAIN = (
    "Your report cites no line that you were shown. Look at the code with your tools, then report "
    "again, citing `path:line` for each claim. If there is nothing to find, cite the search."
)


@dataclass(frozen=True)
class NamedModel:
    name: str
    model: Model


async def converse(
    model: NamedModel,
    instructions: str,
    prompt: str,
    deps: Deps,
    history: list[ModelMessage],
    requests: int,
) -> Outcome:
    """Run the agent to its end and check what it wrote. A whole turn is added to `history`."""
    settings = deps.node.run.settings
    deps.node.doing("thinking")
    try:
        result = await _agent().run(
            prompt,
            model=model.model,
            instructions=instructions,
            deps=deps,
            message_history=history,
            usage_limits=UsageLimits(request_limit=requests),
            model_settings={"first_event_timeout": settings.stall_seconds},
            event_stream_handler=follow,
        )
    except (ModelRequestTimeout, ModelTimeoutError):
        silence = f"{model.name} was silent for {settings.stall_seconds:g} s (stall_seconds)."
        return _cut_short(deps, "stalled", silence)
    except UsageLimitExceeded:
        return _cut_short(deps, "partial", f"It used all {requests} requests and would not sum up.")
    except Exception as error:
        return _cut_short(deps, "failed", _cause(error, model.name, deps))
    history[:] = result.all_messages()
    if not result.output.strip():
        return _cut_short(deps, "failed", f"{model.name} wrote nothing. Try another model.")
    if result.response.finish_reason in ("length", "content_filter"):
        return _outcome(deps, result.output, "partial", "The model's output was cut off.")
    if wrapped_up_by(result.new_messages()):
        return _outcome(
            deps, result.output, "partial", f"It reached its limit of {requests} requests."
        )
    return _outcome(deps, result.output, "completed", None)


@cache
def _agent() -> Agent[Deps, str]:
    pydantic_ai.BANNER_ENABLED = False  # it can check for new versions over the network
    agent = Agent(
        name="outrider",
        deps_type=Deps,
        toolsets=[toolset()],
        retries={"tools": 4, "output": 1},
        capabilities=[Watcher(), WrapUpAtLimits(), *provider_capabilities()],
    )
    agent.output_validator(_rests_on_reading)
    return agent


async def _rests_on_reading(context: RunContext[Deps], report: str) -> str:
    """A child's report with no citation that it read gets one more try, if a request is left."""
    deps = context.deps
    spent = context.usage.requests >= deps.node.run.settings.max_child_requests
    if not isinstance(deps.node, Child) or context.retry or spent:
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
    return _outcome(deps, deps.draft, "partial" if deps.draft else status, cause)


def _outcome(deps: Deps, text: str, status: Status, cause: str | None) -> Outcome:
    checked = check(text, deps.shown, deps.index.workspace)
    return Outcome(checked.markdown, checked.citations, status, cause, checked.searches)
