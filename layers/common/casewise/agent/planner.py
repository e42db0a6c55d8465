"""Carries out a plan. Its steps become ordinary tool calls, so they are checked, approved and saved like any other.

The model did not make those calls, so it is sent them as text: see model/narration.py.
"""

from collections.abc import Callable
from typing import Any

from pydantic_core import to_json

from casewise.agent import plans
from casewise.agent.approvals import Paused
from casewise.agent.events import Plan
from casewise.agent.toolbox import Toolbox
from casewise.catalog.executor import Outcome
from casewise.domain.phrases import Phrase, phrase_of
from casewise.model.narration import servers_call_id
from casewise.model.reply import Reply, ToolCall


class Planner:
    def __init__(self, toolbox: Toolbox, wording: Callable[[str], str]) -> None:
        """`wording` checks the model's text for the analyst."""
        self.toolbox, self.run, self.wording = toolbox, toolbox.run, wording

    def adopt(self, fenced: str) -> None:
        steps = plans.parse(fenced, self.toolbox.usable())
        self.run.turn.plans.append([step.model_dump() | {"title": self.wording(step.title)} for step in steps])

    def carry_out(self, resumed: str | None = None) -> None:
        """Runs the newest plan's remaining steps, side by side where none needs another.

        `resumed` is the call that a run paused for, which need not be a step of any plan.
        """
        turn = self.run.turn
        steps = turn.plans[-1] if turn.plans else []
        if resumed and all(step.get("callId") != resumed for step in steps):
            return
        while waiting := [step for step in steps if "callId" not in step]:
            events = {event["id"]: event for event in turn.events}
            ended = {step["id"]: events[step["callId"]] for step in steps if step.get("callId") in events}
            ready = [step for step in waiting if ended.keys() >= set(step["dependsOn"])]
            assert ready, "a checked plan has no cycle"
            skipped: dict[str, Outcome] = {}
            calls = [self._call(step, ended, skipped) for step in ready]
            message = Reply(tool_calls=calls).message
            # The first calls join the plan's message, so that history never keeps one without the other.
            if turn.transcript[-1]["role"] == "assistant":
                turn.transcript[-1]["tool_calls"] = message["tool_calls"]
            else:
                turn.transcript.append(message)
            self.run.save()
            self._show()
            try:
                self.toolbox.answer(calls, skipped)
            except Paused:
                self._show()
                raise
        self._show()

    def _call(self, step: dict[str, Any], ended: dict[str, Any], skipped: dict[str, Outcome]) -> ToolCall:
        step["callId"], arguments = servers_call_id(), step["input"]
        try:
            if failed := [other for other in step["dependsOn"] if not ended[other]["ok"]]:
                raise plans.BadPlan(Phrase("plans.no_result", step=failed[0]))
            arguments = plans.filled(arguments, {other: ended[other]["result"] for other in step["dependsOn"]})
        except plans.BadPlan as problem:
            skipped[step["callId"]] = self.toolbox.refused(
                "skipped", Phrase("plans.skipped", step=step["id"], why=phrase_of(problem))
            )
        return ToolCall(step["callId"], step["tool"], to_json(arguments).decode())

    def _show(self) -> None:
        self.run.sink.send(Plan.model_validate(self.run.turn.shown_plans()[-1]))
