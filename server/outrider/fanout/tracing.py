"""Optional OpenTelemetry export: a span for each run, and one under it for each child."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from outrider.base.errors import OutriderError
from outrider.base.runs import ChildState, RunState
from outrider.base.settings import Settings

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_EXPORT_SECONDS = 5


class Tracing:
    """For one run. Making it imports the SDK, and closing it sends what is left, so both block."""

    def __init__(self, settings: Settings) -> None:
        try:
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor
        except ImportError:
            raise OutriderError(
                "trace_url needs Outrider's `tracing` extra. Install that, or unset trace_url."
            ) from None
        resource = Resource({"service.name": "outrider"})
        self.provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        exporter = OTLPSpanExporter(settings.trace_url, timeout=_EXPORT_SECONDS)
        self.provider.add_span_processor(BatchSpanProcessor(exporter))
        self._content = settings.trace_content
        self._spans: dict[int | None, Span] = {}

    @contextmanager
    def span(self, state: RunState | ChildState) -> Iterator[None]:
        from opentelemetry import trace

        is_child = isinstance(state, ChildState)
        above = self._spans[state.parent] if isinstance(state, ChildState) else trace.INVALID_SPAN
        tracer = self.provider.get_tracer("outrider")
        name = "outrider.child" if is_child else "outrider.run"
        with tracer.start_as_current_span(name, trace.set_span_in_context(above)) as span:
            self._spans[state.id if isinstance(state, ChildState) else None] = span
            yield
            prompt = state.prompt if isinstance(state, ChildState) else state.title
            attributes = {
                "id": state.id if isinstance(state, ChildState) else state.run,
                "status": state.status,
                "model": state.model,
                "prompt": prompt if self._content else None,
                **asdict(state.usage),
            }
            span.set_attributes(
                {f"outrider.{k}": v for k, v in attributes.items() if v is not None}
            )
            if state.status in ("failed", "stalled"):
                span.set_status(trace.StatusCode.ERROR)

    def close(self) -> None:
        self.provider.shutdown()
