"""The real server on bare pipes, and each way that it is told to end."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import psutil

from tests.model_server import Hang, ModelServer

ENDINGS = {
    "ctrl-c": lambda served: served.server.send_signal(signal.SIGINT),
    "shutdown": lambda served: served.send(id="last", method="shutdown"),
    "end of input": lambda served: served.server.stdin.close(),
    "editor's death": lambda served: served.editor.kill(),
}


class Served(ExitStack):
    """Its model never answers, unless there is a `script`."""

    def __init__(self, root, script=None, **settings):
        super().__init__()
        self.asked = threading.Event()
        model = self.enter_context(ModelServer(script or (lambda _: self.asked.set() or Hang())))
        settings |= {"model": "openai-chat:scripted", "base_url": model.url}
        environment = os.environ | {f"OUTRIDER_{k.upper()}": str(v) for k, v in settings.items()}
        self.editor = self._start("-S", "-c", "input()")
        self.server = self._start("-m", "outrider", "serve", env=environment)
        params = {"capabilities": {}, "rootUri": root.as_uri(), "processId": self.editor.pid}
        self.send(id=1, method="initialize", params=params)
        assert self.reply(1)["result"]
        self.send(method="initialized", params={})

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def reply(self, number):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            while self.server.stdout.readline().strip():
                pass
            message = json.loads(self.server.stdout.read(length))
            if message.get("id") == number and "method" not in message:
                return message

    def busy(self):
        """Starts a child, and returns the server and its workers once the model has been asked."""
        params = {"command": "outrider.explore", "arguments": [{"prompts": ["cart total"]}]}
        self.send(id="run", method="workspace/executeCommand", params=params)
        assert self.asked.wait(60)
        server = psutil.Process(self.server.pid)
        return [server, *server.children(recursive=True)]

    def _start(self, *arguments, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen([sys.executable, *arguments], **pipes, **options)
        self.enter_context(process)
        self.callback(process.kill)
        return process


def survivors(processes):
    """Polls, since only its parent can wait for a process."""
    deadline = time.monotonic() + 20
    while (alive := list(filter(_is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.01)
    return alive


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
