"""One streamed round with an OpenAI-compatible provider."""

import random
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

import httpx2
import openai

from casewise.domain.errors import RunFailure
from casewise.domain.phrases import Phrase
from casewise.model import failures
from casewise.model.cleaning import as_json
from casewise.model.endpoint import Endpoint
from casewise.model.history import as_sent
from casewise.model.reply import Message, Reply
from casewise.model.reply_builder import ReplyBuilder
from casewise.model.sse import CutOff, values_in
from casewise.model.stop import Stop
from casewise.model.transport import CONNECTION_ERRORS, SILENCES, Watch, WatchedTransport, watching

BACKOFF_SECONDS = (0.5, 1.0, 2.0)
LONGEST_RETRY_AFTER = 60.0

# Reading past [DONE] to the end of the body keeps the connection reusable, but is not worth a long wait.
_DRAIN_SECONDS = 0.2
# Waking for each word costs more than all else in a turn, and nobody reads faster than a screen redraws.
_FRAME_SECONDS = 0.03
_TAKE_CHUNKS = 200


class _Transient(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, failure: RunFailure, retry_after: float = 0.0) -> None:
        self.failure, self.retry_after = failure, retry_after


class _Drained(Exception):
    """The server kept sending after [DONE]."""


def complete(
    endpoint: Endpoint,
    messages: list[Message],
    tools: list[dict[str, Any]],
    *,
    on_text: Callable[[str], None],
    on_thinking: Callable[[str], None],
    deadline: float,
    stop: Stop,
) -> Reply:
    """Raises `Stopped` once `stop` is set or `deadline` (monotonic) passes, and `RunFailure` if the provider fails."""
    provider = _provider(endpoint.base_url, endpoint.api_key.strip())
    body = _request_body(endpoint, messages, tools)
    backoffs = iter(BACKOFF_SECONDS)
    while True:
        watch = Watch(stop, deadline, endpoint.idle_seconds)
        watch.check()
        try:
            with watching(watch):
                return _attempt(provider, body, endpoint, ReplyBuilder(endpoint, on_text, on_thinking), watch)
        except _Transient as transient:
            watch.check()
            backoff = next(backoffs, None)
            if backoff is None:
                raise transient.failure from None
            pause = max(transient.retry_after, backoff * random.uniform(0.5, 1))
            if pause > min(LONGEST_RETRY_AFTER, deadline - time.monotonic()):
                raise transient.failure from None
        stop.wait(pause)


def _attempt(provider: "_Provider", body: bytes, endpoint: Endpoint, builder: ReplyBuilder, watch: Watch) -> Reply:
    try:
        stream = provider.open_stream(body)
    except openai.APIStatusError as error:
        status = error.status_code
        failure = failures.refused(status, error.body, endpoint)
        if status in (408, 429) or status >= 500:
            raise _Transient(failure, _retry_after(error.response.headers.get("retry-after", ""))) from None
        raise failure from None
    except SILENCES:
        raise failures.silent(endpoint) from None
    except CONNECTION_ERRORS as error:
        raise _Transient(failures.unreachable(error)) from None
    try:
        with stream:
            _read(stream.response, builder, watch)
    except (*SILENCES, _Drained):
        if not builder.is_whole:
            raise failures.silent(endpoint) from None
    except (*CONNECTION_ERRORS, CutOff):
        if not builder.is_whole:
            raise failures.ended_early() if builder.has_released else _Transient(failures.ended_early()) from None
    reply = builder.finish()
    watch.check()
    return reply


def _read(response: httpx2.Response, builder: ReplyBuilder, watch: Watch) -> None:
    """Whatever has arrived is taken together, just before waiting for more."""
    chunks: list[Any] = []
    drain_until, next_frame = float("inf"), 0.0

    def take() -> None:
        if chunks:
            taken = chunks.copy()
            chunks.clear()
            builder.feed(taken)

    def before_read(will_wait: bool) -> None:
        nonlocal drain_until, next_frame
        if will_wait or time.monotonic() > next_frame or len(chunks) > _TAKE_CHUNKS:
            take()
        if will_wait and builder.has_released and not builder.done:
            time.sleep(max(0.0, next_frame - time.monotonic()))
            next_frame = time.monotonic() + _FRAME_SECONDS
        if builder.done:
            watch.idle_seconds = _DRAIN_SECONDS
            drain_until = min(drain_until, time.monotonic() + _DRAIN_SECONDS)
            if time.monotonic() > drain_until:
                raise _Drained

    watch.before_read = before_read
    waiting_for_first = True
    try:
        for chunk in values_in(response.iter_raw()):
            chunks.append(chunk)
            if waiting_for_first:
                take()
                waiting_for_first = not builder.has_released
    finally:
        # It refers to the watch, and the cycle would keep the whole run until the collector came.
        watch.before_read = Watch.before_read
        take()


def _request_body(endpoint: Endpoint, messages: list[Message], tools: list[dict[str, Any]]) -> bytes:
    body = {
        "model": endpoint.model,
        "messages": [as_sent(message, endpoint) for message in messages],
        **({"tools": tools} if tools else {}),
        endpoint.max_tokens_field: endpoint.max_output_tokens,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    return as_json(body)


def _retry_after(header: str) -> float:
    """The header holds either seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return 0.0


class _Provider(openai.OpenAI):
    def __init__(self, url: httpx2.URL, api_key: str) -> None:
        transport = WatchedTransport(url)
        super().__init__(
            # A local server needs no key, but the package insists on one.
            api_key=api_key or "none",
            base_url=url,
            max_retries=0,
            http_client=httpx2.Client(transport=transport, follow_redirects=False, trust_env=False),
        )
        self._completions_url = str(url.copy_with(path=url.path.rstrip("/") + "/chat/completions"))
        weakref.finalize(self, transport.close)

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Replaces the package's, which include the organisation, project and headers of OPENAI_* variables."""
        return {
            "Authorization": f"Bearer {self.api_key}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "Accept-Encoding": "identity",
            "User-Agent": self.user_agent,
        }

    def open_stream(self, body: bytes) -> openai.Stream[object]:
        # Typed chunks would double the CPU of a turn, and they reject shapes that real servers send.
        return self.post(
            self._completions_url, content=body, cast_to=object, stream=True, stream_cls=openai.Stream[object]
        )


@lru_cache(maxsize=32)
def _provider(base_url: str, api_key: str) -> _Provider:
    if not (api_key.isascii() and api_key.isprintable()):
        raise failures.misconfigured(Phrase("models.bad_key_characters"))
    try:
        url = httpx2.URL(base_url.strip())
        url.raw_host.decode().encode("idna")  # as the name look-up will
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise failures.misconfigured(Phrase("models.bad_base_url"))
    return _Provider(url, api_key)
