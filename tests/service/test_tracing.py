import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.agent.test_team import fanning
from tests.scripted import scripted


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("content", [False, True])
async def test_each_child_is_a_span_under_its_run_with_no_text_unless_asked(
    shop, collector, content
):
    url = f"http://127.0.0.1:{collector.server_port}/v1/traces"
    async with scripted(
        shop, fanning(["zebra one", "zebra two"]), trace_url=url, trace_content=content
    ) as session:
        run = await session.ask("Why a giraffe?")
    batches = [ExportTraceServiceRequest.FromString(body) for body in collector.bodies]
    spans = [
        span
        for batch in batches
        for at in batch.resource_spans
        for scope in at.scope_spans
        for span in scope.spans
    ]
    (top,) = [span for span in spans if span.name == "outrider.run"]
    children = [span for span in spans if span.name == "outrider.child"]
    assert [span.parent_span_id for span in children] == [top.span_id] * 2
    tokens = [
        at.value.int_value
        for span in children
        for at in span.attributes
        if at.key == "outrider.input_tokens"
    ]
    assert sorted(tokens) == sorted(child.usage.input_tokens for child in run.children)
    for text in [b"zebra", b"giraffe", b"only a reader sees", b"It charges", b"You are Outrider"]:
        assert any(text in body for body in collector.bodies) == content, text
