"""What one run has done so far. It is saved as it grows, and becomes the assistant's message."""

from dataclasses import asdict, dataclass, field
from typing import Any

from pydantic_core import to_json

from casewise.db.messages import Draft, MessageType, Status
from casewise.domain.phrases import Phrase
from casewise.domain.types import Language, new_id
from casewise.model.reply import Usage

DRAWING = ("render_chart", "render_graph")


def outcome_unknown(language: Language) -> dict[str, str]:
    return {"error": "outcome_unknown", "message": Phrase("refusals.cut_off").say(language)}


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
    spent: int = 0
    """Tokens against the budget: as the provider counted them, else estimated."""
    rounds: int = 0
    plans: list[list[dict[str, Any]]] = field(default_factory=list)
    message_id: int | None = None
    """Set once a pause has stored the message."""
    approved: dict[str, Any] | None = None
    """An approved call that has no result yet. It is never started a second time."""
    approvals: list[dict[str, Any]] = field(default_factory=list)
    """The approvals that it has moved on from."""
    saw_text: bool = False
    """The model was given free text, in this turn or in its history, and so may have quoted it."""
    citations: list[dict[str, Any]] = field(default_factory=list)
    shown: str = ""
    """In an analysis, the prose and the report as the analyst got them, but still in handles."""

    def count(self, usage: Usage) -> None:
        self.tokens = asdict(Usage(**self.tokens) + usage)

    @property
    def usage(self) -> dict[str, int]:
        return {name.replace("_t", "T"): count for name, count in self.tokens.items()}

    def open_calls(self) -> list[dict[str, Any]]:
        """The calls of the last round that have no result."""
        at = max((at for at, message in enumerate(self.transcript) if message["role"] == "assistant"), default=0)
        calls = list(self.transcript[at].get("tool_calls", ())) if self.transcript else []
        for result in self.transcript[at + 1 :]:
            calls.remove(next(call for call in calls if call["id"] == result["tool_call_id"]))
        return calls

    def give_up(self, call: dict[str, Any], result: dict[str, str]) -> None:
        """Closes a call, given by its id, name and input, that will get no result of its own."""
        self.transcript.append({"role": "tool", "tool_call_id": call["id"], "content": to_json(result).decode()})
        self.events.append({**call, "ok": False, "result": result, "shown": {}})

    def shown_plans(self, *, cut_off: bool = False) -> list[dict[str, Any]]:
        events = {event["id"]: event for event in self.events}

        def status(call_id: str | None) -> str:
            if call_id not in events:
                return "interrupted" if cut_off else "running" if call_id else "waiting"
            if events[call_id]["ok"]:
                return "done"
            return "skipped" if events[call_id]["result"]["error"] == "skipped" else "failed"

        return [
            {"no": no, "steps": [{"callId": None, **step, "status": status(step.get("callId"))} for step in steps]}
            for no, steps in enumerate(self.plans, 1)
        ]

    def _history(self) -> list[dict[str, Any]]:
        """Later turns get the report that was shown in place of the drafts, so "the first clue" is the same to both."""
        calls = [m | {"content": ""} if m.get("tool_calls") else m for m in self.transcript]
        calls = [message for message in calls if message.get("tool_calls") or message["role"] == "tool"]
        return [*calls, {"role": "assistant", "content": self.shown.strip()}]

    def as_message(
        self, content: str, unfinished: str, status: Status, ended_by: str | None, language: Language
    ) -> Draft:
        """`unfinished` is the model's text of a round that did not complete."""
        if self.approved:
            self.give_up(self.approved, outcome_unknown(language))
            self.approved = None
        plans = {"plans": self.shown_plans(cut_off=status == "INTERRUPTED")} if self.plans else {}
        tail = [{"role": "assistant", "content": unfinished}] if unfinished else []
        return Draft(
            "assistant",
            content,
            self.message_type,
            self.transcript + tail,
            reply_to=self.reply_to,
            status=status,
            tokens=self.tokens["total_tokens"],
            metadata={"thinking": self.thinking, "model": self.model, "usage": self.usage, "endedBy": ended_by} | plans,
            tool_events=self.events,
            report=self.report,
            illustrated=bool(self.plans) or any(event["ok"] and event["name"] in DRAWING for event in self.events),
            approvals=self.approvals,
            saw_text=self.saw_text,
            citations=self.citations,
            history=self._history() if self.report and self.shown else None,
            id=self.message_id or new_id(),
            resumed=self.message_id is not None,
        )
