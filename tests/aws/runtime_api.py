"""A Runtime API that shows each chunk as it arrives, which the emulator does not."""

import json
import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import parse_headers
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE = 30


@dataclass
class Posted:
    path: str
    headers: object
    pieces: queue.Queue = field(default_factory=queue.Queue)
    trailers: dict | None = None

    def next(self):
        """The next chunk, or None at the end."""
        return self.pieces.get(timeout=PATIENCE)

    def prelude(self):
        head, separator, rest = self.next().partition(bytes(8))
        assert (separator, rest) == (bytes(8), b"")
        return json.loads(head)

    def rest(self):
        return b"".join(iter(self.next, None))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        assert self.path == "/2018-06-01/runtime/invocation/next"
        if invocation := self.server.waiting.get():
            self._answer(200, *invocation)

    def do_POST(self):
        posted = Posted(self.path.removeprefix("/2018-06-01/runtime"), self.headers)
        status = self.server.status
        self.server.posts.put(posted)
        if self.headers["Transfer-Encoding"] == "chunked":
            while size := int(self.rfile.readline(), 16):
                posted.pieces.put(self.rfile.read(size))
                assert self.rfile.read(2) == b"\r\n"
            posted.trailers = dict(parse_headers(self.rfile))
        else:
            posted.pieces.put(self.rfile.read(int(self.headers["Content-Length"])))
        posted.pieces.put(None)
        self._answer(status, {}, b"{}")

    def _answer(self, status, headers, body):
        self.close_connection = True
        with suppress(OSError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)


class RuntimeApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.waiting, self.posts, self.status = queue.Queue(), queue.Queue(), 202
        self.variables = {"AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{self.server_port}"}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.waiting.put(None)
        self.shutdown()
        self.server_close()

    def posted(self):
        return self.posts.get(timeout=PATIENCE)

    def invoke(self, event, seconds=600):
        headers = {
            "Lambda-Runtime-Aws-Request-Id": "request-1",
            "Lambda-Runtime-Invocation-Id": "attempt-1",
            "Lambda-Runtime-Deadline-Ms": int((time.time() + seconds) * 1000),
        }
        self.waiting.put((headers, json.dumps(event).encode()))
        return self.posted()
