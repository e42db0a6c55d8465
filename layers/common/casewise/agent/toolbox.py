"""A run's tools: which are offered, and what the model and the analyst see of each call."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic_core import from_json, to_json

from casewise.agent.run import Run
from casewise.catalog.assembler import Assembly
from casewise.catalog.executor import Caller, Outcome, execute
from casewise.domain.facts import Column, Row, Table
from casewise.domain.handles import handles_in
from casewise.model.reply import ToolCall, is_json_object

AT_ONCE = 4


class Toolbox(Caller):
    def __init__(self, run: Run, assembly: Assembly) -> None:
        super().__init__(run.lease.ref.case, assembly, run.lease.ref.id, run.facts.guests)
        self.run = run

    def definitions(self) -> list[dict[str, Any]]:
        return self.assembly.definitions(self.run.equipped)

    def row(self, row_id: str) -> tuple[list[Column], Row] | None:
        cited = self.run.facts.rows.get(row_id)
        return (cited.shown.table.columns, cited.row) if cited else None

    def equip(self, groups: list[str]) -> list[str]:
        codes = super().equip(groups)
        self.run.equipped = sorted(set(groups))
        return codes

    def stopped(self) -> bool:
        return bool(self.run.stop.reason) or time.monotonic() >= self.run.deadline

    def answer(self, calls: list[ToolCall]) -> None:
        """Runs a round's calls side by side, and saves each result in the order of the calls."""
        for call in calls:
            self.run.sink.send("tool_call", {"id": call.id, "name": call.name})
            self.run.sink.send("tool_input", {"id": call.id, "input": _input(call)})
        if len(calls) == 1:
            self._record(calls[0], self._execute(calls[0]))
            return
        with ThreadPoolExecutor(AT_ONCE) as threads:
            for call, outcome in zip(calls, threads.map(self._execute, calls), strict=True):
                self._record(call, outcome)

    def _execute(self, call: ToolCall) -> Outcome:
        self.run.check_stop()
        return execute(self, call.name, call.arguments)

    def _record(self, call: ToolCall, outcome: Outcome) -> None:
        run, result = self.run, outcome.result
        text = run.facts.add(result).as_text() if isinstance(result, Table) else to_json(result.data).decode()
        # Only what the case answered is looked up: a handle in the input alone may be a guess.
        parties = run.facts.parties(handles_in(text)) if outcome.ok else {}
        shown = {handle: party.shown() for handle, party in parties.items()}
        event = {"id": call.id, "ok": outcome.ok, "result": outcome.as_json(), "shown": shown}
        run.turn.transcript.append({"role": "tool", "tool_call_id": call.id, "content": text})
        run.turn.events.append({**event, "name": call.name, "input": _input(call)})
        run.save()
        run.sink.send("tool_result", event)


def _input(call: ToolCall) -> Any:
    return from_json(call.arguments) if is_json_object(call.arguments) else call.arguments
