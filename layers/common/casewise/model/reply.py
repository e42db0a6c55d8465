"""What one round of the model produced."""

from dataclasses import dataclass, field
from typing import Any

from jiter import from_json

from casewise.model.cleaning import as_utf8
from casewise.model.names import wire_name

Message = dict[str, Any]

REASONING_FIELDS = ("reasoning_content", "reasoning")
RESPONSES_FIELD = "responses"
"""Where a stored message keeps what only the Responses API wants back."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON text as the model wrote it, which may be cut off or invalid."""
    extras: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
            self.total_tokens + other.total_tokens,
        )


@dataclass(frozen=True)
class Reply:
    text: str = ""
    thinking: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    usage: Usage = Usage()
    reasoning_field: str = REASONING_FIELDS[0]
    extras: dict[str, Any] = field(default_factory=dict)

    @property
    def message(self) -> Message:
        """The assistant message to store, and to send in later requests."""
        message: Message = {"role": "assistant", "content": self.text, **self.extras}
        if self.thinking:
            message[self.reasoning_field] = self.thinking
        if self.tool_calls:
            message["content"] = self.text or None
            message["tool_calls"] = [_replayable(call) for call in self.tool_calls]
        return message


def is_json_object(text: str) -> bool:
    try:
        return isinstance(from_json(as_utf8(text), allow_inf_nan=False), dict)
    except ValueError:
        return False


def _replayable(call: ToolCall) -> dict[str, Any]:
    # Providers validate history, so one broken call would fail every later request of the session.
    arguments = call.arguments if is_json_object(call.arguments) else "{}"
    function = {"name": wire_name(call.name), "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function, **call.extras}
