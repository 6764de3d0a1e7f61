"""Model requests that go to the editor's own model."""

from __future__ import annotations

import asyncio
import uuid
from collections.abc import AsyncGenerator
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound
from pygls.protocol import JsonRPCProtocol

from outrider.base.editor_model import Call, Failure, ModelInfo, Refused, Reply, Request, Text
from outrider.base.errors import OutriderError
from outrider.base.fields import Invalid
from outrider.base.printable import one_line
from outrider.base.remedy import model_error

REQUEST, PART = "outrider/model", "outrider/modelPart"
INFO = "outrider/modelInfo"
_INFO_SECONDS = 15


class ModelRelay:
    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self._protocol = protocol
        self._streams: dict[str, asyncio.Queue[object]] = {}

    def receive(self, params: Any) -> None:
        """A piece that comes after its request was cancelled is dropped."""
        if isinstance(params, dict) and (stream := self._streams.get(str(params.get("id")))):
            stream.put_nowait(params.get("part") or {})

    async def window(self, model: str, /) -> int | None:
        """A client that cannot say is no failure: its first response names any real fault."""
        try:
            async with asyncio.timeout(_INFO_SECONDS):
                reply = await self._protocol.send_request_async(INFO, {"model": model})
            return ModelInfo.from_wire(reply).window or None
        except (JsonRpcException, TimeoutError, Invalid):
            return None

    async def __call__(self, request: Request, /) -> AsyncGenerator[Text | Call | Reply]:
        key = uuid.uuid4().hex
        stream = self._streams[key] = asyncio.Queue()
        reply = self._protocol.send_request(REQUEST, {"id": key, **request.wire()}, msg_id=key)
        reply.add_done_callback(lambda _: stream.put_nowait(None))
        try:
            while (piece := await stream.get()) is not None:
                is_call = isinstance(piece, dict) and piece.get("kind") == "call"
                yield Call.from_wire(piece) if is_call else Text.from_wire(piece)
            yield Reply.from_wire(reply.result())
        except JsonRpcMethodNotFound:
            raise model_error("This editor offers no model of its own. Name another.") from None
        except JsonRpcException as error:
            raise _refusal(error) from None
        except Invalid as error:
            raise OutriderError(f"The editor's model sent a bad reply: {error}") from None
        finally:
            del self._streams[key]
            if reply.cancel():
                self._protocol.notify(lsp.CANCEL_REQUEST, lsp.CancelParams(key))


def _refusal(error: JsonRpcException) -> Exception:
    message = one_line(str(error.message), 400)
    try:
        return Refused(message, Failure.from_wire(error.data))
    except Invalid:
        return model_error(message)
