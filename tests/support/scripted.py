"""A loopback OpenAI-compatible server that plays a script, one step per request."""

import itertools
import json
import select
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
DONE = b"data: [DONE]\n\n"

_call_numbers = itertools.count(1)


@dataclass
class Step:
    """One HTTP response. A status of None sends nothing, not even headers."""

    pieces: object = ()
    status: int | None = 200
    headers: dict = field(default_factory=dict)
    pace: float = 0.0
    then: str = "end"  # or "stall", or "drop" to close the socket without ending the response


def event(payload):
    return b"data: %s\n\n" % json.dumps(payload).encode()


def delta(finish=None, **fields):
    return event({"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})


def ending(finish="stop"):
    return delta(finish) + event({"choices": [], "usage": USAGE}) + DONE


def _cut(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def say(text, *, chunk=7, pace=0.0, thinking="", finish="stop"):
    thoughts = [delta(reasoning_content=piece) for piece in _cut(thinking, chunk)]
    words = [delta(content=piece) for piece in _cut(text, chunk)]
    return Step([*thoughts, *words, ending(finish)], pace=pace)


def call(name, /, **arguments):
    return calls((name, arguments))


def calls(*named_arguments):
    """Parallel tool calls. Arguments given as a string are sent as they are."""
    pieces = []
    for index, (name, arguments) in enumerate(named_arguments):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        opening = {"id": f"call_{next(_call_numbers)}", "type": "function"}
        pieces.append(delta(tool_calls=[{"index": index, **opening, "function": {"name": name}}]))
        pieces += [
            delta(tool_calls=[{"index": index, "function": {"arguments": piece}}])
            for piece in _cut(text, max(16, len(text) // 4))
        ]
    return Step([*pieces, ending("tool_calls")])


def raw(*byte_pieces, pace=0.0):
    return Step(byte_pieces, pace=pace)


def fail(status, headers=None, *, message="scripted failure"):
    body = json.dumps({"error": {"message": message}}).encode()
    return Step([body], status, {"Content-Type": "application/json", **(headers or {})})


def stall(after=""):
    return Step([delta(content=after)] if after else [], then="stall")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        self.server.model.connections.append(self.connection)
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        model = self.server.model
        model.paths.append(self.path)
        step = model.take(self.rfile.read(int(self.headers["Content-Length"])), self.headers)
        try:
            self._play(step)
        except OSError:
            self.close_connection = True
            model.closed.set()

    def _play(self, step):
        if step.status is not None:
            self.send_response(step.status)
            for name, value in {"Content-Type": "text/event-stream", **step.headers}.items():
                self.send_header(name, value)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
        for piece in step.pieces:
            if piece:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            if step.pace and piece[-len(DONE) :] != DONE:
                self._pause(step.pace)
        if step.then == "stall":
            self._pause(None)
        elif step.then == "drop":
            self.close_connection = True
        else:
            self.wfile.write(b"0\r\n\r\n")

    def _pause(self, seconds):
        # A client sends nothing in the middle of a reply, so readable means closed.
        if select.select([self.connection], [], [], seconds)[0]:
            raise ConnectionResetError


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class ScriptedModel:
    def __init__(self, tls=None):
        self.requests = []
        self.paths = []
        self.raw = []
        self.headers = []
        self.unexpected = []
        self.connections = []
        self.closed = threading.Event()
        self._steps = deque()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def script(self, *steps):
        self._steps.extend(steps)

    def forget(self):
        """Drops the steps that were not asked for."""
        self._steps.clear()

    @property
    def unused(self):
        return list(self._steps)

    def take(self, content, headers):
        """Record a request and return the step that answers it."""
        body = json.loads(content)
        with self._lock:
            self.raw.append(content)
            self.requests.append(body)
            self.headers.append(headers)
            if not self._steps:
                self.unexpected.append(body)
                return fail(400, message="the script has no step left")
            step = self._steps.popleft()
        return step(body) if callable(step) else step
