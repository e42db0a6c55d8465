"""A provider that costs as little as it can: `python -m bench.provider` prints its URL and serves on loopback.

The question says what to send, as in `chunks=1000 gap=0.001 tool=lookup_0`. The first reply calls that tool, and
the second streams that many words, the first at once and the others in one burst or `gap` seconds apart.
"""

import itertools
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ORDER = re.compile(r"chunks=(\d+) gap=([\d.]+) tool=(\w+)")
TEXT = "they spoke in the evening more often than before and the records show short calls on most working days"
USAGE = {"prompt_tokens": 100, "completion_tokens": 100, "total_tokens": 200}
_serial = itertools.count()


def question(chunks: int, gap: float, tool: str) -> str:
    return f"Who is called most? chunks={chunks} gap={gap} tool={tool}"


def answer(chunks: int) -> list[str]:
    return [f"{word} " for word in random.Random(chunks).choices(TEXT.split(), k=chunks)]


def _event(choices: list[object], **more: object) -> bytes:
    chunk = {"id": "reply-########", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    return _framed(json.dumps(chunk | {"choices": choices} | more, separators=(",", ":")))


def _framed(data: str) -> bytes:
    event = f"data: {data}\n\n".encode()
    return b"%x\r\n%s\r\n" % (len(event), event)


def _delta(finish: str | None = None, **delta: object) -> bytes:
    return _event([{"index": 0, "delta": delta, "finish_reason": finish}])


def _end(reason: str) -> bytes:
    return _delta(reason) + _event([], usage=USAGE) + _framed("[DONE]") + b"0\r\n\r\n"


@cache
def _call(tool: str) -> list[bytes]:
    function = {"name": tool, "arguments": '{"limit":8}'}
    call = {"index": 0, "id": "call_########", "type": "function", "function": function}
    return [_delta(role="assistant", tool_calls=[call]) + _end("tool_calls")]


@cache
def _words(chunks: int, burst: bool) -> list[bytes]:
    first, *rest = [*(_delta(content=word) for word in answer(chunks)), _end("stop")]
    return [_delta(role="assistant", content="") + first, *([b"".join(rest)] if burst else rest)]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        since = next(at for at in reversed(range(len(messages))) if ORDER.search(str(messages[at].get("content"))))
        chunks, gap, tool = ORDER.findall(str(messages[since]["content"]))[0]
        called = any(message["role"] == "tool" for message in messages[since:])
        serial = b"%08d" % next(_serial)
        with suppress(OSError):
            self.wfile.write(
                b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
            )
            for piece in _words(int(chunks), not float(gap)) if called else _call(tool):
                self.wfile.write(piece.replace(b"########", serial))
                time.sleep(float(gap))


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, *_: object) -> None:
        """A client that was killed is no news."""


@contextmanager
def running() -> Iterator[str]:
    with subprocess.Popen([sys.executable, "-m", "bench.provider"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


if __name__ == "__main__":
    with _Server(("127.0.0.1", 0), _Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
        server.serve_forever()
