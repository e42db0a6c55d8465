"""Builds a reply from a response's chunks, and releases its text on the way."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from casewise.domain.phrases import Phrase
from casewise.model import failures
from casewise.model.calls import CallCollector, merge_opaque, opaque_fields
from casewise.model.cleaning import TextCleaner
from casewise.model.endpoint import THINKING_ROOM, Dialect, Endpoint
from casewise.model.reply import REASONING_FIELDS, Reply, Usage
from casewise.model.sse import DONE
from casewise.model.think import ThinkSplitter, closes_unopened

MAX_CHARACTERS = 1_000_000
MAX_OPAQUE_CHARACTERS = 8_000_000

_SUCCESSES = {"stop", "tool_calls", "function_call", "tool_use", "end_turn", "stop_sequence", "eos", "eos_token"}
_PLAIN_FIELDS = {"role", "content"}


class ReplyBuilder:
    def __init__(self, endpoint: Endpoint, on_text: Callable[[str], None], on_thinking: Callable[[str], None]) -> None:
        self._endpoint, self._on_text, self._on_thinking = endpoint, on_text, on_thinking
        self._splitter, self._calls = ThinkSplitter(endpoint.dialect.starts_thinking), CallCollector()
        self._text_cleaner, self._thinking_cleaner = TextCleaner(), TextCleaner()
        self._new_text: list[str] = []
        self._new_thinking: list[str] = []
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._reasoning_field = REASONING_FIELDS[0]
        self._extras: dict[str, Any] = {}
        self._usage: dict[str, Any] = {}
        self._size = self._opaque_size = 0
        self._finish = ""
        self._closing_chunk_seen = self._thinks_apart = False
        self.done = False

    @property
    def has_released(self) -> bool:
        return bool(self._text or self._thinking)

    @property
    def is_whole(self) -> bool:
        """Whether losing the connection now loses none of the answer.

        A finish reason beside text proves nothing, since some servers put one on every chunk.
        """
        return self.done or self._closing_chunk_seen

    @property
    def usage(self) -> Usage:
        return _usage(self._usage)

    @property
    def only_thought(self) -> bool:
        """Whether the model used up its limit before its answer began. Some think without showing it."""
        return self._finish in failures.OUT_OF_ROOM and not self._text and not self._calls.calls()

    def dialect(self) -> Dialect:
        """The endpoint's, with what this reply has shown of how the model thinks."""
        dialect, details = self._endpoint.dialect, self._usage.get("completion_tokens_details")
        text = "".join(self._text)
        unopened = self._splitter.closed_unopened or (not self._thinking and closes_unopened(text))
        if (text or self._thinking) and unopened != dialect.starts_thinking:
            dialect = replace(dialect, starts_thinking=unopened)
        unseen = self.only_thought or (isinstance(details, dict) and details.get("reasoning_tokens"))
        if dialect.thinking_room is None and (self._thinking or unopened or unseen):
            dialect = replace(dialect, thinking_room=THINKING_ROOM)
        return dialect

    def feed(self, chunks: Iterable[Any]) -> None:
        try:
            for chunk in chunks:
                if chunk is DONE:
                    self.done = True
                else:
                    self._take(chunk)
        except (AttributeError, TypeError):
            raise failures.malformed(Phrase("models.wrong_field_type")) from None
        finally:
            # Text that came before a failure in the same read is still the partial text.
            self._release(last=False)

    def finish(self, limit: int = 0) -> Reply:
        """`limit` is the request's, where it was more than the endpoint's."""
        self._release(last=True)
        if not self._finish:
            raise failures.ended_early()
        limit = limit or self._endpoint.max_output_tokens
        if self.only_thought:
            raise failures.only_thought(limit)
        if self._finish not in _SUCCESSES:
            raise failures.unfinished(self._finish, limit, self._endpoint)
        text, thinking = "".join(self._text), "".join(self._thinking)
        return Reply(text, thinking, self._calls.calls(), self.usage, self._reasoning_field, self._extras)

    def _take(self, chunk: dict[str, Any]) -> None:
        if chunk.get("error") or chunk.get("object") == "error":
            raise failures.reported(chunk, self._endpoint)
        choices = chunk.get("choices")
        if choices is None and chunk.get("message") and "usage" not in chunk:
            raise failures.reported(chunk, self._endpoint)
        for choice in choices or ():
            self._take_choice(choice)
        if usage := chunk.get("usage"):
            self._usage = {**usage}

    def _take_choice(self, choice: dict[str, Any]) -> None:
        before = self._size
        delta = choice.get("delta")
        if delta is None and not before:
            delta = choice.get("message")  # from a server that ignores `stream`
        if delta:
            if content := delta.get("content"):
                self._take_content(content, self._new_text)
            if not _PLAIN_FIELDS.issuperset(delta):
                self._take_other_fields(delta)
            if self._size > MAX_CHARACTERS:
                raise failures.too_large(Phrase("models.limit_characters", n=MAX_CHARACTERS))
        if choice.get("error"):
            raise failures.reported(choice, self._endpoint)
        if usage := choice.get("usage"):
            self._usage = {**usage}
        reason = choice.get("finish_reason")
        if self._size > before:
            self._closing_chunk_seen = False
        elif reason and (before or not delta):
            self._closing_chunk_seen = True
        if reason and (not self._finish or self._finish in _SUCCESSES):
            self._finish = reason.lower()

    def _take_content(self, content: Any, pieces: list[str]) -> None:
        if isinstance(content, str):
            pieces.append(content)
            self._size += len(content)
            return
        for part in content:
            self._take_content(part.get("text") or "", pieces)
            self._take_content(part.get("thinking") or "", self._new_thinking)

    def _take_other_fields(self, delta: dict[str, Any]) -> None:
        # Some servers send both fields, with the same text.
        if name := next((name for name in REASONING_FIELDS if delta.get(name)), None):
            self._reasoning_field, self._thinks_apart = name, True
            self._take_content(delta[name], self._new_thinking)
        self._take_content(delta.get("refusal") or "", self._new_text)
        for fragment in delta.get("tool_calls") or ():
            self._size += self._calls.add(fragment)
        self._opaque_size += merge_opaque(self._extras, opaque_fields(delta))
        if self._opaque_size > MAX_OPAQUE_CHARACTERS:
            raise failures.too_large(Phrase("models.limit_reasoning", n=MAX_OPAQUE_CHARACTERS))

    def _release(self, *, last: bool) -> None:
        thinking, text = self._splitter.feed(
            self._text_cleaner.feed("".join(self._new_text), last=last),
            last=last,
            thinks_apart=self._thinks_apart,
            cut_off=self._finish in failures.OUT_OF_ROOM,
        )
        self._new_text.clear()
        if self._new_thinking or last:
            thinking = self._thinking_cleaner.feed("".join(self._new_thinking), last=last) + thinking
            self._new_thinking.clear()
        if thinking:
            self._thinking.append(thinking)
            self._on_thinking(thinking)
        if text:
            self._text.append(text)
            self._on_text(text)


def _usage(reported: dict[str, Any]) -> Usage:
    def count(name: str) -> int:
        value = reported.get(name)
        return int(value) if isinstance(value, int | float) and 0 < value < 10**8 else 0

    prompt, completion = count("prompt_tokens"), count("completion_tokens")
    return Usage(prompt, completion, count("total_tokens") or prompt + completion)
