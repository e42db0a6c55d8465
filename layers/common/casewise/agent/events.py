"""What a run sends to the analyst. The OpenAPI document, and so the browser's type, derive from these."""

from typing import Any, ClassVar, Literal

from pydantic import Field, model_serializer

from casewise.agent.approvals import WaitingCall
from casewise.db.messages import Status
from casewise.domain.phrases import Phrase
from casewise.domain.types import Id, Model


class RunEvent(Model):
    """A frame's `event` line is the tag, and its `data` line holds the fields."""

    tag: ClassVar[str]


class TokenEvent(RunEvent):
    tag = "token"
    text: str


class ThinkingEvent(RunEvent):
    tag = "thinking"
    text: str


class ToolCallEvent(RunEvent):
    tag = "tool_call"
    id: str
    name: str


class ToolInputEvent(RunEvent):
    tag = "tool_input"
    id: str
    input: Any = Field(description="The model's own text, where that is not a JSON object")


class ToolResultEvent(RunEvent):
    tag = "tool_result"
    id: str
    ok: bool
    result: dict[str, Any]
    shown: dict[str, str] = Field(description="What the handles in the result stand for")


class PlanStep(Model):
    id: str
    title: str
    tool: str
    input: dict[str, Any]
    depends_on: list[str]
    call_id: str | None = Field(default=None, description="The id of its tool event, once it has started")
    status: Literal["waiting", "running", "done", "failed", "skipped", "interrupted"]


class Plan(RunEvent):
    """It is sent again as its steps go on."""

    tag = "plan"
    no: int
    steps: list[PlanStep]


class ApprovalEvent(RunEvent, WaitingCall):
    tag = "approval"


class InsightEvent(RunEvent):
    """Its data is the report itself, as it was stored."""

    tag = "insight"
    report: dict[str, Any]

    @model_serializer
    def _unwrapped(self) -> dict[str, Any]:
        return self.report


class TokenUsage(Model):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0


class DoneEvent(RunEvent):
    tag = "done"
    message_id: Id
    status: Status
    usage: TokenUsage


class ErrorEvent(RunEvent):
    tag = "error"
    code: str
    message: Phrase


StreamEvent = (
    TokenEvent
    | ThinkingEvent
    | ToolCallEvent
    | ToolInputEvent
    | ToolResultEvent
    | Plan
    | ApprovalEvent
    | InsightEvent
    | DoneEvent
    | ErrorEvent
)
