"""One tiny request, to see that a model can be reached and can call a tool."""

from __future__ import annotations

import pydantic_ai
from pydantic_ai import Agent, DeferredToolRequests, ExternalToolset, ToolDefinition

from outrider.agent.providers.connect import connect, provider_capabilities
from outrider.agent.providers.failures import explain
from outrider.agent.providers.stalls import Stalls
from outrider.base.remedy import model_error
from outrider.base.settings import Settings

_READ = ToolDefinition(
    name="read",
    description="Read a file.",
    parameters_json_schema={
        "type": "object",
        "properties": {"path": {"type": "string"}},
        "required": ["path"],
    },
)


async def probe(name: str, settings: Settings) -> int | None:
    """The model's window, if it is known. Sends no code. Raises `OutriderError` with what to do."""
    pydantic_ai.BANNER_ENABLED = False
    stalls = Stalls(name, settings.stall_seconds)
    try:
        async with connect(name, settings) as model, stalls.watching():
            agent = Agent[None, str | DeferredToolRequests](
                model, output_type=[str, DeferredToolRequests]
            )
            result = await agent.run(
                "Use the `read` tool to read the file notes.txt.",
                toolsets=[ExternalToolset([_READ])],
                capabilities=[*provider_capabilities(), stalls],
            )
    except Exception as error:
        raise explain(error, name, settings) or error from None
    if isinstance(result.output, str):
        raise model_error(
            f"{name} answered, but did not call the tool that it was asked to. "
            "Choose a model that can call tools, and check that its server lets it."
        )
    return model.context_window
