"""Serving on stdin and stdout, and ending promptly whatever is going on."""

from __future__ import annotations

import asyncio
import contextlib
import json
import logging
import os
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types as lsp
from pygls import io_
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer

from outrider.base.garbage import collect_soon
from outrider.base.message_limit import Oversized
from outrider.base.process import exit_now, wait_for_end
from outrider.lsp.lazy_types import converter

CLOSING_SECONDS = 1
_LAST_SECONDS = 1.4
"""After this the process ends, even if its loop is stuck or `exit` never follows `shutdown`."""
logger = logging.getLogger(__name__)


def serve(
    server: LanguageServer,
    close: Callable[[], Awaitable[None]],
    messages: Iterator[object],
    stdout: BinaryIO,
) -> NoReturn:
    logging.basicConfig(level=logging.WARNING)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_news)
    collect_soon(loop := asyncio.new_event_loop())
    loop.run_until_complete(_serve(server, close, messages, stdout))


async def _serve(
    server: LanguageServer,
    close: Callable[[], Awaitable[None]],
    messages: Iterator[object],
    stdout: BinaryIO,
) -> NoReturn:
    loop, ending = asyncio.get_running_loop(), asyncio.Event()
    server.protocol.set_writer(io_.StdoutWriter(stdout))
    status = 1

    def count_down() -> None:
        threading.Timer(_LAST_SECONDS, lambda: os._exit(status)).start()

    def end(*_: object) -> None:
        count_down()
        loop.call_soon_threadsafe(ending.set)

    def receive(message: Any) -> None:
        """On the reading thread, so that a stuck loop cannot keep the process alive."""
        nonlocal status
        method = message.get("method") if isinstance(message, dict) else None
        if method == lsp.SHUTDOWN:
            status = 0
            count_down()
        if method == lsp.INITIALIZE and isinstance(params := message.get("params"), dict):
            threading.Thread(
                target=_outlive, args=[params.get("processId"), end], daemon=True
            ).start()
        if method == lsp.EXIT:
            end()
        elif isinstance(message, Oversized):
            loop.call_soon_threadsafe(_skipped, server, message)
        else:
            loop.call_soon_threadsafe(_dispatch, server, message)

    def read() -> None:
        # pygls's own reader has no size limit, takes any object with a "jsonrpc" key for a
        # message, and leaves a malformed request unanswered.
        try:
            for message in messages:
                receive(message)
        finally:
            end()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)
    threading.Thread(target=read, daemon=True).start()
    await ending.wait()
    with contextlib.suppress(TimeoutError, OSError):
        await asyncio.wait_for(close(), CLOSING_SECONDS)
    exit_now(status)


def _outlive(editor: object, end: Callable[[], None]) -> None:
    """Something that the editor started may keep our input open after the editor has died."""
    if not isinstance(editor, int):
        return
    # From inside a container, the editor cannot be seen.
    with contextlib.suppress(ProcessLookupError, ValueError, OverflowError):
        wait_for_end(editor)
        end()


def _dispatch(server: LanguageServer, message: Any) -> None:
    protocol = server.protocol
    try:
        structured = protocol.structure_message({**message, "jsonrpc": "2.0"})
    except (JsonRpcException, TypeError):
        if isinstance(message, dict) and "id" in message and "method" in message:
            problem = f"Malformed params for {message['method']}. See the LSP specification."
            _refuse(server, message["id"], JsonRpcInvalidParams(problem))
        else:
            logger.warning("Ignored a malformed message")
    else:
        protocol.handle_message(structured)


def _skipped(server: LanguageServer, message: Oversized) -> None:
    if message.id is None:
        shown = lsp.ShowMessageParams(lsp.MessageType.Warning, f"Outrider: {message}")
        server.window_show_message(shown)
    else:
        _refuse(server, message.id, JsonRpcInvalidRequest(str(message)))


def _refuse(server: LanguageServer, request: int | str, problem: JsonRpcException) -> None:
    reply = lsp.ResponseErrorMessage(id=request, error=problem.to_response_error())
    assert server.protocol.writer
    # pygls has no public way to answer by id.
    body = json.dumps(converter().unstructure(reply)).encode()
    server.protocol.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))


def _is_news(record: logging.LogRecord) -> bool:
    """A refused request has had its reply, and a message that crossed another needs none."""
    refused = record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    routine = (
        "Unable to deserialize",
        "Server shutting down",
        "Cancel notif",
        "Received response to unknown",
    )
    return not refused and not str(record.msg).startswith(routine)
