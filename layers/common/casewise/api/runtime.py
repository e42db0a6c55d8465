"""A Lambda runtime that streams responses, which the managed Python runtime cannot: `python -m casewise.api.runtime`.

A handler is `handler(event, context, begin)`. `begin(status, headers)` starts the response and returns `write(bytes)`.
"""

import base64
import gc
import importlib
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from typing import Any

from casewise.infra.logs import log_failure, logger

API = "/2018-06-01/runtime"
ERROR_TYPE, ERROR_BODY = "Lambda-Runtime-Function-Error-Type", "Lambda-Runtime-Function-Error-Body"
INVOCATION_ID = "Lambda-Runtime-Invocation-Id"
STREAMING = {
    "Lambda-Runtime-Function-Response-Mode": "streaming",
    "Transfer-Encoding": "chunked",
    "Content-Type": "application/vnd.awslambda.http-integration-response",
    "Trailer": f"{ERROR_TYPE}, {ERROR_BODY}",
}

Begin = Callable[[int, dict[str, str]], Callable[[bytes], object]]
Handler = Callable[[dict[str, Any], "Invocation", Begin], object]


@dataclass(frozen=True)
class Invocation:
    aws_request_id: str
    deadline_ms: int

    def get_remaining_time_in_millis(self) -> int:
        return max(0, self.deadline_ms - int(time.time() * 1000))


class _Response:
    """On a connection of its own, so that a write which comes late cannot reach the next caller."""

    def __init__(self, address: str, path: str, headers: dict[str, str]) -> None:
        self.connection, self.path, self.headers = HTTPConnection(address), path, headers
        self.connection.auto_open = 0
        self.lock = threading.Lock()
        self.begun = self.has_body = self.ended = False

    def begin(self, status: int, headers: dict[str, str]) -> Callable[[bytes], None]:
        self.connection.connect()
        self.connection.putrequest("POST", f"{self.path}/response")
        for name, value in (STREAMING | self.headers).items():
            self.connection.putheader(name, value)
        self.connection.endheaders()
        self.begun = True
        self._chunk(json.dumps({"statusCode": status, "headers": headers, "cookies": []}).encode() + bytes(8))
        return self.write

    def write(self, data: bytes) -> None:
        with self.lock:
            if self.ended:
                raise BrokenPipeError("The response has ended.")
            # A chunk of no bytes would end the response.
            if data:
                self.has_body = True
                self._chunk(data)

    def end(self, error: Exception | None) -> None:
        with self.lock, closing(self.connection):
            self.ended = True
            if not self.begun:
                _report(self.connection, f"{self.path}/error", error or RuntimeError(), self.headers)
                return
            # A Function URL hangs on an empty body.
            if not self.has_body:
                self._chunk(b"\n")
            trailers = ""
            if error:
                kind, body = _described(error)
                trailers = f"{ERROR_TYPE}: {kind}\r\n{ERROR_BODY}: {base64.b64encode(body).decode()}\r\n"
            self.connection.send(f"0\r\n{trailers}\r\n".encode())
            _acknowledged(self.connection)

    def _chunk(self, data: bytes) -> None:
        self.connection.send(b"%x\r\n%s\r\n" % (len(data), data))


def _described(error: Exception) -> tuple[str, bytes]:
    # Without the exception's text, which can quote a record.
    kind = f"Runtime.{type(error).__name__}"
    return kind, json.dumps({"errorType": kind, "errorMessage": "See the function's log."}).encode()


def _report(connection: HTTPConnection, path: str, error: Exception, headers: dict[str, str]) -> None:
    kind, body = _described(error)
    connection.connect()
    connection.request("POST", path, body, {ERROR_TYPE: kind, **headers})
    _acknowledged(connection)


def _acknowledged(connection: HTTPConnection) -> None:
    with connection.getresponse() as answer:
        answer.read()
    # Such as 410, when the invocation has timed out. The next one is still served.
    if answer.status >= 300:
        logger().warning("response refused", answer=answer.status)


def _serve_next(address: str, handler: Handler) -> None:
    with closing(HTTPConnection(address)) as connection:
        connection.request("GET", f"{API}/invocation/next")
        answer = connection.getresponse()
        payload, headers = answer.read(), answer.headers
    if answer.status != 200:
        sys.exit(f"The Runtime API answered {answer.status}.")
    invocation = Invocation(headers["Lambda-Runtime-Aws-Request-Id"], int(headers["Lambda-Runtime-Deadline-Ms"]))
    os.environ["_X_AMZN_TRACE_ID"] = headers.get("Lambda-Runtime-Trace-Id", "")
    logger().append_keys(request_id=invocation.aws_request_id)
    echoed = {INVOCATION_ID: headers[INVOCATION_ID]} if INVOCATION_ID in headers else {}
    response = _Response(address, f"{API}/invocation/{invocation.aws_request_id}", echoed)
    failure = None
    try:
        handler(json.loads(payload), invocation, response.begin)
    except Exception as error:
        log_failure(error)
        failure = error
    try:
        response.end(failure)
    except (OSError, HTTPException) as error:
        logger().warning("response lost", kind=type(error).__name__)


def load(path: str) -> Handler:
    module, _, name = path.rpartition(".")
    # Start-up makes almost no garbage, and what it builds lives as long as the process.
    gc.disable()
    handler: Handler = getattr(importlib.import_module(module), name)
    gc.freeze()
    gc.enable()
    return handler


def main() -> None:
    address = os.environ["AWS_LAMBDA_RUNTIME_API"]
    try:
        handler = load(os.environ["_HANDLER"])
    except Exception as error:
        with closing(HTTPConnection(address)) as connection:
            _report(connection, f"{API}/init/error", error, {})
        # No request has been read yet, so the whole traceback is safe to log.
        raise
    while True:
        _serve_next(address, handler)


if __name__ == "__main__":
    main()
