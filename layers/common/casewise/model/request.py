"""The request for one round, in the dialect of its endpoint."""

from dataclasses import dataclass, field
from typing import Any

from casewise.model.cleaning import as_json
from casewise.model.endpoint import Endpoint
from casewise.model.history import as_sent, request_tokens
from casewise.model.narration import is_servers, narrated
from casewise.model.reply import REASONING_FIELDS, Message

CHAT, RESPONSES = "/chat/completions", "/responses"
_SIGNATURES = (*REASONING_FIELDS, "extra_content", "reasoning_details")


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes
    limit: int = field(compare=False)
    """The most tokens that the model may write, thinking included."""


def request_for(endpoint: Endpoint, messages: list[Message], tools: list[dict[str, Any]]) -> Request:
    dialect = endpoint.dialect

    def is_retold(message: Message) -> bool:
        return (
            is_servers(message)
            or not (tools or dialect.calls_without_tools)
            or not (dialect.unsigned_calls or _is_signed(message))
        )

    messages, limit = narrated(messages, is_retold), endpoint.max_output_tokens
    if dialect.thinking_room:
        spare = endpoint.window - limit - request_tokens(messages, tools, endpoint)
        limit += max(0, min(dialect.thinking_room, spare))
    if dialect.responses:
        from casewise.model import responses

        return Request(RESPONSES, as_json(responses.body(endpoint, messages, tools, limit)), limit)
    body = {
        "model": endpoint.model,
        "messages": [as_sent(message, endpoint) for message in messages],
        **({"tools": tools} if tools else {}),
        **({"reasoning_effort": "none"} if tools and dialect.effort_none else {}),
        dialect.max_tokens_field or endpoint.max_tokens_field: limit,
        "stream": True,
        **({"stream_options": {"include_usage": True}} if dialect.stream_options else {}),
        **endpoint.extra_body,
    }
    return Request(CHAT, as_json(body), limit)


def _is_signed(message: Message) -> bool:
    return any(part.get(name) for part in (message, *message["tool_calls"]) for name in _SIGNATURES)
