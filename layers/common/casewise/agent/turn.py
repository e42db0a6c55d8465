"""What one run has done so far. It is saved as it grows, and becomes the assistant's message."""

from dataclasses import asdict, dataclass, field
from typing import Any

from casewise.db.messages import Draft, MessageType, Status
from casewise.model.reply import Usage


@dataclass
class Turn:
    message_type: MessageType
    reply_to: int | None
    model: str | None
    transcript: list[dict[str, Any]] = field(default_factory=list)
    """Rounds and tool results as the model has them."""
    events: list[dict[str, Any]] = field(default_factory=list)
    thinking: str = ""
    report: dict[str, Any] | None = None
    tokens: dict[str, int] = field(default_factory=lambda: asdict(Usage()))

    def count(self, usage: Usage) -> None:
        self.tokens = asdict(Usage(**self.tokens) + usage)

    @property
    def usage(self) -> dict[str, int]:
        return {name.replace("_t", "T"): count for name, count in self.tokens.items()}

    def as_message(self, content: str, unfinished: str, status: Status, ended_by: str | None) -> Draft:
        """`unfinished` is the model's text of a round that did not complete."""
        tail = [{"role": "assistant", "content": unfinished}] if unfinished else []
        return Draft(
            "assistant",
            content,
            self.message_type,
            self.transcript + tail,
            reply_to=self.reply_to,
            status=status,
            tokens=self.tokens["total_tokens"],
            metadata={"thinking": self.thinking, "model": self.model, "usage": self.usage, "endedBy": ended_by},
            tool_events=self.events,
            report=self.report,
        )
