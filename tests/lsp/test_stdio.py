import json
import signal
import subprocess
import sys

import pytest


def exchange(server, message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()
    length = int(server.stdout.readline().split(b":")[1])
    while server.stdout.readline().strip():
        pass
    return json.loads(server.stdout.read(length))


@pytest.mark.parametrize(
    "end",
    [lambda s: s.stdin.close(), lambda s: s.send_signal(signal.SIGINT)],
    ids=["eof", "ctrl-c"],
)
def test_answers_a_malformed_request_and_ends_when_told(shop, end):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "outrider", "serve"], **pipes) as server:
        params = {"capabilities": {}, "rootUri": shop.as_uri()}
        assert exchange(server, {"id": 1, "method": "initialize", "params": params})["result"]
        reply = exchange(server, {"id": 2, "method": "workspace/executeCommand", "params": {}})
        assert (reply["id"], reply["error"]["code"]) == (2, -32602)
        end(server)
        assert (server.wait(), server.stderr.read()) == (1, b"")
