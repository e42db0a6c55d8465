"""Other ways to ask, for a refusal that names its cause."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from casewise.domain.errors import RunFailure
from casewise.model import failures
from casewise.model.endpoint import Dialect, Endpoint

_NOT_SERVED = (404, 405, 501)
_UNKNOWN_FIELD = r"unsupported|not supported|unrecogni[sz]ed|unknown|unexpected|not permitted|not allowed|extra_forbid"
_NO_TOOLS = r"enable-auto-tool-choice|--jinja|does not support tools"
_LESS_THINKING_ROOM = (4096, 0)


class Refusal:
    def __init__(self, status: int, body: Any, endpoint: Endpoint, *, trying_responses: bool) -> None:
        """`trying_responses` says that this was the Responses API, and that it has not worked here yet."""
        self._status, self._body, self._endpoint = status, body, endpoint
        self._said = str(body)
        self._trying_responses = trying_responses

    def _names(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._said, re.IGNORECASE))

    @property
    def only_says_not_served(self) -> bool:
        """Then the refusal that led to the Responses API is the one that explains the failure."""
        return self._trying_responses and self._status not in (400, 413, 422)

    def other_ways(self) -> Iterator[Dialect]:
        """The best first. Some may have been tried already."""
        dialect = self._endpoint.dialect
        if self._status in (400, 404, 422):
            yield from (replace(dialect, **change) for change in self._changes())
        if dialect.responses and not self._names(failures.OVERFLOW):
            if self._trying_responses:
                yield replace(dialect, responses=False, effort_none=True)
            elif self._status in _NOT_SERVED:
                yield replace(dialect, responses=False)

    def _changes(self) -> Iterator[dict[str, Any]]:
        dialect = self._endpoint.dialect
        if dialect.responses:
            if self._names(r"encrypted[ _]content|\binclude\b|'rs_"):
                yield {"encrypted_reasoning": False}
        elif self._names(r"reasoning_effort|/responses|responses api"):
            yield {"responses": True, "effort_none": False}
            yield {"effort_none": True}
        if self._names(r"max_(completion_)?tokens") and self._names(_UNKNOWN_FIELD):
            yield {"max_tokens_field": "max_completion_tokens"}
            yield {"max_tokens_field": "max_tokens"}
        elif dialect.thinking_room and self._names(rf"max_(completion_|output_|new_)?tokens|{failures.OVERFLOW}"):
            yield from ({"thinking_room": room} for room in _LESS_THINKING_ROOM if room < dialect.thinking_room)
        if self._names("stream_options|include_usage"):
            yield {"stream_options": False}
        if self._names(r"reasoning_content|\.reasoning\b"):
            if self._names(_UNKNOWN_FIELD):
                yield {"replay_reasoning": False}
            else:
                yield {"replay_reasoning": True}
                yield {"replay_reasoning": True, "unsigned_calls": False}
        if self._names("thought[_ ]?signature"):
            yield {"unsigned_calls": False}
        if self._names(r"toolConfig|without .?tools"):
            yield {"calls_without_tools": False}

    def failure(self) -> RunFailure:
        if self._status == 400 and self._names(_NO_TOOLS):
            return failures.tools_off(self._body, self._endpoint)
        if self._status == 400 and self._names("reasoning_effort") and self._endpoint.dialect.effort_none:
            return failures.needs_responses(self._body, self._endpoint)
        return failures.refused(self._status, self._body, self._endpoint)
