"""Sessions of both kinds, their turns, and what is made of a report."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from bench import provider
from bench.wide.case import CATALOG, SESSIONS
from bench.wide.stopwatch import Script, Stopwatch
from tests.support.scripted import Step, call, say

PREFIXES = {"insight": "/insight/continuous", "chat": "/chat"}
IN_A_TURN: dict[str, dict[str, Any]] = {
    "render_chart": {"rows": ["R1", "R2"], "label": "otherPhone", "values": ["pairTotalCalls"]},
    "render_graph": {"rows": ["R1", "R2"]},
    "reset_equipped_tools": {"groups": ["call"]},
}
"""The tools that need a session."""
TOOL, DONE = "stat_call_top_contacts", '"status":"DONE"'
ANSWER = "".join(provider.answer(200))


def scripts() -> Iterator[Script]:
    for kind in PREFIXES:
        yield from (partial(script, kind) for script in (_a_session, _a_turn, _an_approval))
    yield from (partial(_in_a_turn, code) for code in IN_A_TURN)
    yield from (_a_report, _a_chat, _a_report_export, _a_pulse)


def _a_session(kind: str, watch: Stopwatch) -> None:
    session, message = f"{PREFIXES[kind]}/sessions/{{session_id}}", f"{PREFIXES[kind]}/messages/{{message_id}}"
    session_id, message_id = watch.case.ids[f"{kind}_session"], watch.case.ids[f"{kind}_message"]
    for operation in (f"GET {session}", f"GET {session}/messages", f"POST {session}/cancel"):
        watch.call(operation, session_id=session_id)
    watch.call(f"PATCH {session}", session_id=session_id, title="Renamed")
    watch.call(f"GET {message}/trace", message_id=message_id)
    watch.call(f"PATCH {message}", message_id=message_id, starred=True)


def _ask(watch: Stopwatch, kind: str, about: str, *steps: Step, message: str | None = "Who calls most?") -> str:
    watch.model.script(*steps)
    session = watch.case.ids[f"{kind}_session"]
    return str(watch.call(f"POST {PREFIXES[kind]}/stream, {about}", sessionId=session, message=message))


def _a_turn(kind: str, watch: Stopwatch) -> None:
    assert DONE in _ask(watch, kind, "a turn with one tool call", call(TOOL, limit=8), say(ANSWER))


def _an_approval(kind: str, watch: Stopwatch) -> None:
    policy = watch.api.post(f"{CATALOG}/policies", tool="list_tables", effect="APPROVAL")["id"]
    (approval,) = re.findall("event: approval\ndata: (.*)", _ask(watch, kind, "until a pause", call("list_tables")))
    ids = {"session_id": watch.case.ids[f"{kind}_session"], "approval_id": json.loads(approval)["id"]}
    watch.call(f"POST {PREFIXES[kind]}/sessions/{{session_id}}/approvals/{{approval_id}}", **ids, approve=True)
    assert DONE in _ask(watch, kind, "after an approval", say(ANSWER), message=None)
    watch.api.raw("DELETE", f"{CATALOG}/policies/{policy}")


def _in_a_turn(code: str, watch: Stopwatch) -> None:
    watch.model.script(call(code, **IN_A_TURN[code]), say("Done."))
    body = {"caseId": watch.case.ids["caseId"], "sessionId": watch.case.ids["insight_session"], "message": "Do it."}
    with watch.timing(f"Tool `{code}`, with its turn"):
        events = watch.modelled.raw("POST", "/insight/continuous/stream", body)
    assert b'"ok":true' in events, events


def _a_report(watch: Stopwatch) -> None:
    session = watch.call(f"POST {SESSIONS}")["sessionId"]
    assert "event: insight" in watch.call("POST /insight/continuous/stream, a rule-based report", sessionId=session)
    report = watch.api.get(f"{SESSIONS}/{session}/messages", caseId=watch.case.ids["caseId"])["records"][0]["id"]
    watch.call("POST /insight/leads", messageId=report, clueId="C1")
    watch.call("POST /insight/leads/{lead_id}/history", note="Seen")
    watch.call("POST /insight/leads/{lead_id}/position", position=1)
    watch.call(f"DELETE {SESSIONS}/{{session_id}}", session_id=session)


def _a_chat(watch: Stopwatch) -> None:
    session = watch.call("POST /chat/sessions", agentId=watch.case.ids["agent_id"])["sessionId"]
    watch.call("DELETE /chat/sessions/{session_id}", session_id=session)


def _a_report_export(watch: Stopwatch) -> None:
    watch.call("POST /insight/exports", messageId=watch.case.ids["report"])


def _a_pulse(watch: Stopwatch) -> None:
    assert DONE in watch.call("POST /insight/pulse/stream, which pauses on purpose")
