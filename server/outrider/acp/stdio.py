"""Serving on stdin and stdout. The SDK's own transport reads a line of any length."""

from __future__ import annotations

import asyncio
import json
import signal
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from acp import RequestError

from outrider.acp.agent import Agent
from outrider.base.message_limit import Oversized, lines
from outrider.base.settings import merge, sources
from outrider.base.streams import take_streams


async def serve(flags: Mapping[str, object]) -> int:
    """Returns when the input ends or a signal comes, once the live runs are stopped and stored."""
    loop, transport = asyncio.get_running_loop(), LineTransport(*take_streams())
    serving = asyncio.create_task(Agent(lambda: merge(sources(flags))).serve(transport))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(serving.cancel))
    await serving
    return 0


class LineTransport:
    """One JSON message to a line. Each direction has a thread, so neither can stall the loop."""

    def __init__(self, stdin: BinaryIO, stdout: BinaryIO) -> None:
        self._lines, self._stdout = lines(stdin), stdout
        self._reader, self._writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def receive(self) -> dict[str, Any] | None:
        """The next message, or None at the end. What is no message is answered with an error."""
        while line := await asyncio.wrap_future(self._reader.submit(next, self._lines, b"")):
            if isinstance(line, Oversized):
                await self._refuse(
                    line.id, RequestError(RequestError.invalid_request().code, str(line))
                )
                continue
            try:
                if isinstance(message := json.loads(line), dict):
                    return message
                await self._refuse(None, RequestError.invalid_request())
            except (ValueError, RecursionError):
                await self._refuse(None, RequestError.parse_error())
        return None

    async def send(self, message: dict[str, Any]) -> None:
        await asyncio.wrap_future(self._writer.submit(self._write, message))

    async def close(self) -> None:
        self._reader.shutdown(wait=False)

    async def _refuse(self, request: int | str | None, error: RequestError) -> None:
        await self.send({"jsonrpc": "2.0", "id": request, "error": error.to_error_obj()})

    def _write(self, message: dict[str, Any]) -> None:
        self._stdout.write(json.dumps(message).encode() + b"\n")
        self._stdout.flush()
