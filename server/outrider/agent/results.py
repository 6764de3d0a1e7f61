"""What a tool's result passes through on its way to the model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.toolsets import ToolsetTool, WrapperToolset

from outrider.agent.catalogue import ACTING, MAIN_ONLY
from outrider.agent.deps import Deps
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.citations.shown import Shown

_NO_ROOM = "The run's budget has no room for this result. Report what you have."
_TOO_LONG = "This result is too long for your context, so none of it is shown. Ask for less."
_FULL = "Your context has no room for this. Make fewer calls at once, or report what you have."
_SLACK = 1.4
"""`Deps.room` counts characters, and leaves this much over for those of several bytes."""
_NOTICE_BYTES = 300
_LEAST_ROOM = 500


@dataclass
class WithinBudget(WrapperToolset[Deps]):
    """A result counts as shown only once there is room to send it. A refusal gives its reason."""

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Deps], tool: ToolsetTool[Deps]
    ) -> Any:
        deps = ctx.deps
        trial = replace(deps, shown=Shown(), reads=deps.reads.copy())
        try:
            if name in ("agent", "sweep"):  # these fit their results to the budget
                return await super().call_tool(name, tool_args, ctx, tool)
            acts = name in ACTING | MAIN_ONLY
            result = await super().call_tool(
                name, tool_args, ctx if acts else replace(ctx, deps=trial), tool
            )
        except OutriderError as error:
            raise ToolFailed(str(error)) from None
        size = len(str(result).encode(errors="replace"))
        if not acts and size > _SLACK * deps.room + _NOTICE_BYTES:
            raise ToolFailed(_TOO_LONG if deps.room >= _LEAST_ROOM else _FULL)
        await deps.account.settled(size)
        if not deps.account.take(size):
            if acts:  # it has happened, so the model must hear how it ended
                return f"{one_line(str(result), 60)} {_NO_ROOM}"
            raise ToolFailed(_NO_ROOM)
        deps.shown.add(trial.shown)
        deps.reads.add(trial.reads)
        deps.looked.add(trial.shown)
        return result
