"""Serving on stdin and stdout. The SDK by itself would read a line of any length."""

from __future__ import annotations

import asyncio
import io
import logging
from collections.abc import AsyncIterator
from typing import cast

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import INVALID_REQUEST, ErrorData, JSONRPCError

from outrider.base.message_limit import Oversized, lines
from outrider.base.streams import take_streams

logger = logging.getLogger(__name__)


async def serve_on_stdio(server: Server[None]) -> None:
    """Serve until the input ends. An oversized message is refused, and the server goes on."""
    stdin, stdout = take_streams()

    async def within_limit() -> AsyncIterator[str]:
        messages = lines(stdin)
        while line := await asyncio.to_thread(lambda: next(messages, None)):
            if not isinstance(line, Oversized):
                yield line.decode(errors="replace")
            elif line.id is None:
                logger.warning("%s", line)
            else:
                error = ErrorData(code=INVALID_REQUEST, message=str(line))
                reply = JSONRPCError(jsonrpc="2.0", id=line.id, error=error)
                await outgoing.send(SessionMessage(reply))

    source = cast("anyio.AsyncFile[str]", within_limit())  # the SDK only iterates over it
    sink = anyio.wrap_file(io.TextIOWrapper(stdout, encoding="utf-8", newline="\n"))
    async with stdio_server(source, sink) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
