"""Outrider as its users run it: a command, or a server of LSP, MCP or ACP."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil


class Failed(Exception):
    pass


class Program:
    """`outrider ARGUMENTS`. The CPU time and memory of it and its workers are sampled."""

    def __init__(self, arguments, root, cache):
        homes = {
            f"XDG_{kind}_HOME": str(cache.parent / kind) for kind in ("CONFIG", "DATA", "STATE")
        }
        unset = {name: "" for name in os.environ if name.startswith("OUTRIDER_")}
        self.started, self.seconds = time.perf_counter(), None
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "outrider", *arguments],
            cwd=root,
            env=os.environ | homes | unset | {"XDG_CACHE_HOME": str(cache)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._cpu, self.megabytes = {}, 0
        self._ids = itertools.count()

    @property
    def cpu(self):
        return sum(self._cpu.values())

    @contextmanager
    def running(self):
        sampler = threading.Thread(target=self._sample)
        sampler.start()
        with suppress(BrokenPipeError), self.process:
            yield self
        sampler.join()

    @contextmanager
    def within(self, seconds):
        """Ends the program if what is done meanwhile takes longer."""
        timer = threading.Timer(seconds, self.process.kill)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def finish(self):
        with self.running():
            self.process.communicate()
            self.seconds = time.perf_counter() - self.started
        if self.process.returncode:
            raise Failed(f"`outrider {' '.join(self.process.args[4:])}` failed")
        return self

    def request(self, method, **params):
        """A client library's own work would be timed too, so messages are framed here."""
        self.notify(method, params, id=next(self._ids))
        while "method" in (reply := self._receive()):
            pass
        if "error" in reply:
            raise Failed(f"{method} failed: {reply['error']['message']}")
        return reply.get("result")

    def notify(self, method, params, **fields):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
        self.process.stdin.write(self._framed(json.dumps(message).encode()))
        self.process.stdin.flush()

    def _line(self):
        if not (line := self.process.stdout.readline()):
            raise Failed("the server ended")
        return line

    def _sample(self):
        while self.process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(self.process.pid)
                for process in (parent, *parent.children()):
                    self._cpu[process.pid] = sum(process.cpu_times()[:2])
                    self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
            time.sleep(0.05)


class LanguageServer(Program):
    def command(self, name, **argument):
        return self.request(
            "workspace/executeCommand", command=f"outrider.{name}", arguments=[argument]
        )

    def _framed(self, body):
        return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)

    def _receive(self):
        headers = dict(line.split(b":") for line in iter(self._line, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))


class LineServer(Program):
    """MCP and ACP both put each message on a line."""

    def _framed(self, body):
        return body + b"\n"

    def _receive(self):
        return json.loads(self._line())


class McpServer(LineServer):
    def call(self, tool, **arguments):
        if self.request("tools/call", name=tool, arguments=arguments).get("isError"):
            raise Failed(f"{tool} failed")


class AcpServer(LineServer):
    def prompt(self, text):
        self.request("session/prompt", **self.session, prompt=[{"type": "text", "text": text}])


@contextmanager
def language_server(root, cache, *flags):
    with LanguageServer(["serve", *flags], root, cache).running() as server:
        capabilities = {"general": {"positionEncodings": ["utf-8"]}}
        server.request("initialize", rootUri=root.as_uri(), capabilities=capabilities)
        server.notify("initialized", {})
        yield server


@contextmanager
def mcp_server(root, cache):
    with McpServer(["mcp"], root, cache).running() as server:
        client = {"name": "benchmark", "version": "1"}
        server.request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        server.notify("notifications/initialized", {})
        yield server


@contextmanager
def acp_server(root, cache):
    with AcpServer(["acp"], root, cache).running() as server:
        server.request("initialize", protocolVersion=1)
        session = server.request("session/new", cwd=str(root), mcpServers=[])
        server.session = {"sessionId": session["sessionId"]}
        yield server


def place_of(root, symbol):
    position = {"line": symbol.span.line - 1, "character": symbol.span.column}
    return {"uri": (root / symbol.path).as_uri(), "position": position}


def code_actions(server, place):
    span = {"start": place["position"], "end": place["position"]}
    document, context = {"uri": place["uri"]}, {"diagnostics": []}
    server.request("textDocument/codeAction", textDocument=document, range=span, context=context)
