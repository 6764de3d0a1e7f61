"""The real server on stdio, behind the SDK's client."""

import os
import sys
import tempfile
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client


@asynccontextmanager
async def connect(root, model=None, **options):
    """Started inside `root`, as an agent starts it. Anything in its log fails the test."""
    flags = ["--model", "openai-chat:scripted", "--base-url", model.url] if model else []
    server = StdioServerParameters(
        command=sys.executable,
        args=["-P", "-m", "outrider", "mcp", *flags],
        env=dict(os.environ),
        cwd=root,
    )
    with tempfile.TemporaryFile("w+") as log:
        async with Client(stdio_client(server, log), **options) as client:
            yield client
        log.seek(0)
        assert log.read() == ""


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert result.is_error == content.text.startswith("Error")
    return content.text
