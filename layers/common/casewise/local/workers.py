"""Several server processes on one port. A worker is `python -m casewise.local.workers HOST PORT`."""

import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from casewise.domain.errors import SetupError
from casewise.domain.phrases import Phrase
from casewise.local.server import listening, tune_process, unusable

STOP_SECONDS = 10


@contextmanager
def reserved(host: str, port: int) -> Iterator[int]:
    """Holds a port for the workers, having made sure that nobody else is serving on it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            port = probe.getsockname()[1]
    except OSError:
        raise unusable(host, port) from None
    with socket.socket(family) as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        holder.bind((host, port))
        yield port


class Workers:
    def __init__(self, host: str, port: int, count: int) -> None:
        self.command = [sys.executable, "-m", "casewise.local.workers", host, str(port)]
        self.count = count
        self.running: list[subprocess.Popen[bytes]] = []

    def replenish(self) -> None:
        """Starts the workers that are missing, and waits until they listen."""
        for dead in [worker for worker in self.running if worker.poll() is not None]:
            dead.communicate()
            self.running.remove(dead)
        pipe = subprocess.PIPE
        new = [subprocess.Popen(self.command, stdin=pipe, stdout=pipe) for _ in range(self.count - len(self.running))]
        self.running += new
        if not all(worker.stdout and worker.stdout.readline() for worker in new):
            raise SetupError(Phrase("command.worker_not_started"))

    def stop(self) -> None:
        for worker in self.running:
            with suppress(subprocess.TimeoutExpired):
                worker.communicate(timeout=STOP_SECONDS)
            worker.kill()
            worker.wait()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()
    with listening(int(sys.argv[2]), host=sys.argv[1], shared=True):
        print("listening", flush=True)
        # The pipe closes when the parent ends, however it ends.
        sys.stdin.read()
