"""Model requests that go to the editor's own model."""

from __future__ import annotations

import asyncio
import uuid
from collections.abc import AsyncGenerator
from typing import Any

from lsprotocol import types as lsp
from pydantic import TypeAdapter, ValidationError
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound
from pygls.protocol import JsonRPCProtocol

from outrider.base.editor_model import Call, Reply, Request, Text
from outrider.base.errors import OutriderError, invalid_fields
from outrider.base.printable import one_line

REQUEST, PART = "outrider/model", "outrider/modelPart"


class ModelRelay:
    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self._protocol = protocol
        self._streams: dict[str, asyncio.Queue[object]] = {}

    def receive(self, params: Any) -> None:
        """A piece that comes after its request was cancelled is dropped."""
        if isinstance(params, dict) and (stream := self._streams.get(str(params.get("id")))):
            stream.put_nowait(params.get("part") or {})

    async def __call__(self, request: Request, /) -> AsyncGenerator[Text | Call | Reply]:
        key, pieces = uuid.uuid4().hex, TypeAdapter[Text | Call](Text | Call)
        stream = self._streams[key] = asyncio.Queue()
        reply = self._protocol.send_request(REQUEST, {"id": key, **request.wire()}, msg_id=key)
        reply.add_done_callback(lambda _: stream.put_nowait(None))
        try:
            while (piece := await stream.get()) is not None:
                yield pieces.validate_python(piece)
            yield Reply.model_validate(reply.result())
        except JsonRpcMethodNotFound:
            raise OutriderError("This editor offers no model of its own. Name another.") from None
        except JsonRpcException as error:
            raise OutriderError(one_line(str(error.message), 400)) from None
        except ValidationError as error:
            raise OutriderError(
                f"The editor's model sent a bad reply: {invalid_fields(error)}"
            ) from None
        finally:
            del self._streams[key]
            if reply.cancel():
                self._protocol.notify(lsp.CANCEL_REQUEST, lsp.CancelParams(key))
