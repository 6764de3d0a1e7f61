"""Spans for an agent's model requests and tool calls, under the span of its run or child."""

from __future__ import annotations

from typing import Any

from pydantic_ai.capabilities import AbstractCapability, Instrumentation
from pydantic_ai.models.instrumented import InstrumentationSettings

from outrider.fanout.run import Run


def instrumentation(run: Run) -> list[AbstractCapability[Any]]:
    if run.tracing is None:
        return []
    content = run.settings.trace_content
    settings = InstrumentationSettings(
        tracer_provider=run.tracing.provider,
        include_content=content,
        include_model_request_parameters=content,
    )
    return [Instrumentation(settings=settings)]
