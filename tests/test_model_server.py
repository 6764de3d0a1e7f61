"""The scripted model service, where other tests rely on what it noticed."""

import json
import socket
import threading
from urllib.parse import urlsplit

from tests.model_server import Hang, ModelServer


def test_a_client_that_hangs_up_before_all_is_written_is_noticed():
    hang, gone = Hang("Half of an answer."), threading.Event()
    body = json.dumps({"model": "m", "messages": [{"role": "user", "content": "Why?"}]})
    request = f"POST /v1/chat/completions HTTP/1.1\r\ncontent-length: {len(body)}\r\n\r\n{body}"
    with ModelServer(lambda _: gone.wait(30) and hang) as server:
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as client:
            client.sendall(request.encode())
        gone.set()
        assert hang.closed.wait(30)
