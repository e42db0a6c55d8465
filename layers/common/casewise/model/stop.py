"""The signal that ends a run from another thread."""

import threading


class Stopped(Exception):
    """The work was given up. `Stop.reason` says why."""


class Stop:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._event = threading.Event()
        self._reason: str | None = None

    @property
    def reason(self) -> str | None:
        return self._reason

    def set(self, reason: str) -> None:
        """The first reason wins."""
        with self._lock:
            if self._reason is None:
                self._reason = reason
        self._event.set()

    def wait(self, seconds: float) -> bool:
        """Sleep, but wake and return True as soon as the stop is set."""
        return self._event.wait(seconds)
