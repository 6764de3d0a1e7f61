import asyncio

import pytest
from mcp import Client, MCPError

from outrider.base.message_limit import MAX_MESSAGE_BYTES
from outrider.mcp.server import build
from tests.mcp.client import call, connect
from tests.scripted import scripted


@pytest.mark.parametrize(
    ("tool", "arguments"), [("callers", {"symbol": "total"}), ("explore", {"prompts": ["total"]})]
)
async def test_a_call_with_no_news_still_sends_progress(shop, monkeypatch, tool, arguments):
    notices, enough = [], asyncio.Event()

    async def hear(progress, total, message):
        notices.append((progress, message))
        if [text for _, text in notices[-3:]] == [message] * 3:
            enough.set()

    async def slow_model(request):
        await enough.wait()
        return "It sums."

    async def slow_query(intent):
        await enough.wait()
        return await query(intent)

    monkeypatch.setattr("outrider.mcp.progress.QUIET_SECONDS", 0.01)
    async with scripted(shop, slow_model) as session, Client(build(session.service)) as client:
        query, session.service.query = session.service.query, slow_query
        result = await client.call_tool(tool, arguments, progress_callback=hear)
    assert not result.is_error
    assert [number for number, _ in notices] == list(range(1, len(notices) + 1))
    assert notices[-1][1]


@pytest.mark.slow
async def test_an_oversized_request_is_refused_and_the_server_goes_on(shop):
    async with connect(shop) as client:
        with pytest.raises(MCPError, match="the limit is 16,000,000"):
            await call(client, "search", query="x" * MAX_MESSAGE_BYTES)
        assert "1 confirmed" in await call(client, "callers", symbol="Cart.total")
