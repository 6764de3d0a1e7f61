import io
import json

import pytest

from outrider.base.message_limit import MAX_MESSAGE_BYTES, Oversized
from outrider.lsp.framing import messages
from tests.lsp.endings import Served


def framed(*bodies):
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('{"jsonrpc": "2.0", "id": 7, "method": "m", "params": %s}', 7),
        ('{"params": %s, "id": "a-1", "method": "m"}', "a-1"),
        ('{"method": "m", "params": %s}', None),
        ('{"id": 7, "result": %s}', None),
    ],
)
def test_an_oversized_message_is_skipped_and_the_next_is_read(shape, expected):
    body = (shape % json.dumps({"text": "x" * MAX_MESSAGE_BYTES, "id": 99})).encode()
    assert list(messages(io.BytesIO(framed(body, b"{}")))) == [Oversized(len(body), expected), {}]


def test_what_is_not_json_is_passed_over():
    assert list(messages(io.BytesIO(framed(b"{", b"[" * 100_000, b"\xff", b"[1]")))) == [[1]]


def test_the_server_refuses_an_oversized_request_and_answers_the_next(shop):
    with Served(shop) as served:
        ask = {"command": "outrider.ask", "arguments": ["x" * MAX_MESSAGE_BYTES]}
        served.send(id=2, method="workspace/executeCommand", params=ask)
        error = served.reply(2)["error"]
        assert (error["code"], "the limit is 16,000,000" in error["message"]) == (-32600, True)
        served.send(id=3, method="workspace/executeCommand", params={"command": "outrider.status"})
        assert served.reply(3)["result"]["runs"] == []
