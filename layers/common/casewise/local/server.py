"""The HTTP server in front of the gateway."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cheroot.wsgi import Server

from casewise.domain.errors import SetupError
from casewise.local.gateway import application

THREADS = 256
"""A stream holds a thread for as long as it runs."""


@contextmanager
def listening(port: int, threads: int = THREADS) -> Iterator[str]:
    """Serves on loopback in the background, and yields the base URL. Port 0 takes a free one."""
    server = Server(("127.0.0.1", port), application, numthreads=threads, request_queue_size=512, timeout=60)
    server.keep_alive_conn_limit = 512
    server.max_request_header_size = 64 * 1024
    server.shutdown_timeout = 2
    try:
        server.prepare()
    except OSError:
        raise SetupError(f"--port: {port} is in use, or not allowed.") from None
    serving = threading.Thread(target=server.serve, name="http", daemon=True)
    serving.start()
    try:
        yield f"http://127.0.0.1:{server.bind_addr[1]}"
    finally:
        server.stop()
        serving.join()
