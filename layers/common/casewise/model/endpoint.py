"""Where a model lives, and the settings of its model card."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    window: int = 32768
    max_output_tokens: int = 4096
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    replay_reasoning: bool = False
    reads_text: bool = False
    idle_seconds: float = 120
