"""One tiny request, to see that a model can be reached."""

from __future__ import annotations

import asyncio

from pydantic_ai import ModelRequest
from pydantic_ai.direct import model_request_stream

from outrider.agent.providers.connect import connect
from outrider.agent.providers.failures import explain
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings


async def probe(name: str, settings: Settings) -> None:
    """Sends no code. Raises `OutriderError` with what to do."""
    request = ModelRequest.user_text_prompt("Reply with the word OK.")
    try:
        async with (
            connect(name, settings) as model,
            asyncio.timeout(settings.stall_seconds),
            model_request_stream(model, [request]) as stream,
        ):
            async for _ in stream:
                pass
    except TimeoutError:
        raise OutriderError(f"{name} was silent for {settings.stall_seconds:g} s.") from None
    except Exception as error:
        raise explain(error, name, settings) or error from None
