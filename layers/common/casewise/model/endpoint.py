"""Where a model lives, the settings of its model card, and what it has turned out to need."""

from dataclasses import dataclass, field
from typing import Any, Literal

TokensField = Literal["max_tokens", "max_completion_tokens"]
THINKING_ROOM = 28_672
"""With the default reply it makes 32,768 tokens, which most thinking models accept as a limit."""
_SMALL_WINDOW = 16_384


@dataclass(frozen=True)
class Dialect:
    """Learned from a provider's refusals and replies. None leaves the matter to the card."""

    responses: bool = False
    """It is asked through the Responses API."""
    effort_none: bool = False
    """It takes tools only with its reasoning turned off."""
    max_tokens_field: TokensField | None = None
    replay_reasoning: bool | None = None
    stream_options: bool = True
    encrypted_reasoning: bool = True
    unsigned_calls: bool = True
    """It takes earlier tool calls that come without their reasoning or its signature."""
    calls_without_tools: bool = True
    """It takes earlier tool calls in a request that offers no tools."""
    thinking_room: int | None = None
    """Tokens that it gets on top of the reply's. None until it has been seen to think."""
    starts_thinking: bool = False
    """Its template opens `<think>` in the prompt, so that only the closing tag arrives."""


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    window: int = 32768
    max_output_tokens: int = 4096
    max_tokens_field: TokensField = "max_tokens"
    replay_reasoning: bool = False
    reads_text: bool = False
    idle_seconds: float = 120
    extra_body: dict[str, Any] = field(default_factory=dict, repr=False)
    dialect: Dialect = Dialect()

    @property
    def replays_reasoning(self) -> bool:
        learned = self.dialect.replay_reasoning
        return self.replay_reasoning if learned is None else learned

    @property
    def room(self) -> int:
        """The tokens that a request may take. Thinking gets what it leaves, so a long one must leave some."""
        thinking = min(self.dialect.thinking_room or 0, self.window // 8) if self.window >= _SMALL_WINDOW else 0
        return self.window - self.max_output_tokens - thinking
