"""The HTTP side: threads, recording and sending."""

import json
import select
import socket
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from tests.model_server.script import Billed, Cut, Fault, Hang, Page, Request, Reset
from tests.model_server.wires import WIRES


class ModelServer:
    """Calls `script(request)` in a thread for each request, so a script may block.

    An exception in the script is raised again when the `with` block ends.
    `pages` gives the JSON for other paths. They, and Ollama's requests to load, are not recorded.
    """

    def __init__(self, script, pages=None):
        self.requests = []
        self._listener = _Listener(script, self.requests)
        self._listener.pages = pages or {}
        self.url = f"http://127.0.0.1:{self._listener.server_address[1]}/v1"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown()
        self._listener.server_close()
        for connection in list(self._listener.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
                connection.close()
        if self._listener.errors:
            raise self._listener.errors[0]


class _Listener(ThreadingTCPServer):
    daemon_threads = True  # closing does not wait for a blocked script
    request_queue_size = 128

    def __init__(self, script, requests):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests = requests
        self.connections = []
        self.errors = []

    def process_request(self, request, client_address):
        self.connections.append(request)
        super().process_request(request, client_address)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # which is a client hanging up
            self.errors.append(sys.exception())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        page = self.server.pages.get(self.path.partition("?")[0])
        self._send(Page(json.dumps(page), 404 if page is None else 200, "application/json"))

    def do_POST(self):
        length = int(self.headers["content-length"])
        content = self.rfile.read(length)
        if len(content) < length:
            raise ConnectionResetError
        if self.path in self.server.pages:
            return self.do_GET()
        if (body := json.loads(content)).get("messages") == []:
            load = self.server.pages.get("load", lambda _: Page("{}"))
            return self._send(load(body["options"]["num_ctx"]))
        wire = next(wire for wire in WIRES if wire.route in self.path)
        request = self._request(wire, content.decode())
        self.server.requests.append(request)
        try:
            reply = self.server.script(request)
        except BaseException as error:  # pytest.fail raises no Exception
            self.server.errors.append(error)
            reply = Fault(400, f"the script raised {error!r}")
        match reply:
            case Page():
                self._send(reply)
            case Fault():
                body = json.dumps(wire.error(reply))
                self._send(Page(body, reply.status, "application/json", reply.headers))
            case Cut():
                events = list(wire.events(request.model, Billed(reply.answer)))
                self._stream(events[: len(events) // 2], end=reply.cleanly)
            case Hang():
                events = list(wire.events(request.model, Billed(reply.answer or "")))
                with suppress(OSError, ValueError):  # the client may hang up during any write
                    self._stream(events[: len(events) // 2] if reply.answer else [], end=False)
                    while not select.select([self.connection], [], [], 0.05)[0]:
                        if reply.kept_alive:
                            self._chunk(wire.idle)
                reply.closed.set()
            case Reset():
                self.close_connection = True
            case _:
                bill = reply if isinstance(reply, Billed) else Billed(reply)
                time.sleep(bill.silence)
                self._stream(list(wire.events(request.model, bill)), end=True, pause=bill.pause)
        return None

    def log_message(self, *_):
        pass

    def _request(self, wire, raw):
        body = json.loads(raw)
        turns = list(wire.turns(body))
        last = max((i for i, (role, _) in enumerate(turns) if role == "user"), default=None)
        prompt, since = ("", turns) if last is None else (turns[last][1], turns[last + 1 :])
        return Request(
            model=wire.model(self.path, body),
            system="\n\n".join(text for role, text in turns if role == "system"),
            message=prompt,
            tools=wire.tools(body),
            results=[text for role, text in since if role == "tool"],
            round=sum(role == "assistant" for role, _ in since),
            path=self.path,
            headers={name.lower(): value for name, value in self.headers.items()},
            raw=raw,
        )

    def _send(self, page):
        body = page.body.encode()
        headers = {"content-type": page.content_type, "content-length": len(body)}
        self._start(page.status, {**headers, **(page.headers or {})})
        self.wfile.write(body)

    def _stream(self, events, *, end, pause=0):
        self._start(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in events:
            if pause:
                time.sleep(pause)
            self._chunk(event)
        if end:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def _chunk(self, event):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(event.encode()), event.encode()))

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
