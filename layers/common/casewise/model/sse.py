"""Turns the bytes of a response into the JSON values that they hold."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jiter import from_json

from casewise.model import failures

MAX_EVENT_BYTES = 4 * 2**20
MAX_STREAM_BYTES = 64 * 2**20
MAX_NESTING = 200

_BOM = b"\xef\xbb\xbf"
_SKIPPED = (b":", b"event:", b"id:", b"retry:")


class EventReader:
    def __init__(self) -> None:
        self.done = False
        self._received = 0
        self._after_cr = False
        self._line = bytearray()
        self._event = bytearray()  # data that spans several lines
        self._plain = bytearray()  # a body that is not an event stream
        self._streamed = False

    def feed(self, block: bytes) -> Iterator[Any]:
        self._received += len(block)
        if self._received > MAX_STREAM_BYTES:
            raise failures.too_large(f"{MAX_STREAM_BYTES >> 20} MiB")
        if self._after_cr:
            block = block.removeprefix(b"\n")
        self._after_cr = block.endswith(b"\r")
        # Unlike str.splitlines, this splits on CR and LF only, so a raw U+2028 stays inside its JSON.
        lines = block.splitlines()
        unfinished = lines.pop() if lines and not block.endswith((b"\n", b"\r")) else b""
        if lines and self._line:
            lines[0] = bytes(self._line) + lines[0]
            self._line.clear()
        self._line += unfinished
        for line in lines:
            if (line or self._event) and not self.done and (value := self._read(line)) is not None:
                yield value
        if len(self._line) + len(self._event) + len(self._plain) > MAX_EVENT_BYTES:
            raise failures.too_large(f"{MAX_EVENT_BYTES >> 20} MiB for one event")

    def finish(self) -> Iterator[Any]:
        """What remains when the body ends: a last line without its line break, or a plain JSON body."""
        yield from self.feed(b"\n")
        if self.done:
            return
        if self._event:
            if (value := _parse(bytes(self._event))) is None:
                raise failures.ended_early()
            yield value
        elif self._plain:
            if (value := _parse(bytes(self._plain))) is not None:
                yield value
            elif not self._streamed:
                raise failures.malformed("is neither an event stream nor JSON")

    def _read(self, line: bytes) -> Any:
        line = line.removeprefix(_BOM)
        if line.startswith(b"data:"):
            return self._read_data(line[5:].strip())
        if line.startswith(b"error:"):
            return {"error": _parse(line[6:]) or line[6:].decode(errors="replace").strip() or "no details"}
        if line:
            if not line.startswith(_SKIPPED):
                self._plain += line + b"\n"
            return None
        return self._end_event()

    def _read_data(self, data: bytes) -> Any:
        self._streamed = True
        if data == b"[DONE]":
            self.done = True
            return self._end_event()
        if not data:
            return None
        if not self._event and (value := _parse(data)) is not None:
            return value
        self._event += data + b"\n"
        return None

    def _end_event(self) -> Any:
        value = _parse(bytes(self._event))
        if value is None and self._event:
            # Skipping it would silently drop words from the answer.
            raise failures.malformed("holds an event that is not JSON")
        self._event.clear()
        return value


def _parse(data: bytes) -> Any:
    with suppress(ValueError):
        return from_json(data, cache_mode="keys")
    # jiter refuses deep nesting, and also lone surrogates and broken UTF-8, which are cleaned further on.
    try:
        value = json.loads(data.decode(errors="replace"), strict=False)
        if _is_within(value, MAX_NESTING):
            return value
    except ValueError:
        return None
    except RecursionError:
        pass
    raise failures.too_large(f"{MAX_NESTING} levels of nesting")


def _is_within(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_within(item, levels - 1) for item in inner)
