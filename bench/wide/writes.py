"""The tools that change a case. Each is timed from the question, through its approval, to the end of the turn."""

import json
import re
from collections.abc import Iterator
from functools import partial

from bench.wide.records import CASE, undo_last_decision
from bench.wide.stopwatch import Script, Stopwatch
from tests.support.scripted import Step, call, say


def scripts() -> Iterator[Script]:
    yield from (partial(script, code) for code, script in WRITING.items())


def _approved(watch: Stopwatch, code: str, *steps: Step) -> None:
    case = {"caseId": watch.case.ids["caseId"]}
    session = watch.api.post("/chat/sessions", **case, agentId=watch.case.ids["writer"])["sessionId"]
    asked = case | {"sessionId": session}
    watch.model.script(*steps, say("Done."))
    with watch.timing(f"Tool `{code}`, with its turn and approval"):
        paused = watch.modelled.raw("POST", "/chat/stream", asked | {"message": "Do it."}).decode()
        approval = re.search("event: approval\ndata: (.*)", paused)
        assert approval, paused
        watch.modelled.post(f"/chat/sessions/{session}/approvals/{json.loads(approval[1])['id']}", **case, approve=True)
        events = watch.modelled.raw("POST", "/chat/stream", asked)
    assert b'"ok":true' in events, events
    watch.api.raw("DELETE", f"/chat/sessions/{session}", **case)


def _add_event(code: str, watch: Stopwatch) -> None:
    _approved(watch, code, call(code, day="2024-05-07", label="The award"))
    watch.call(f"DELETE {CASE}/dates/{{day}}", day="2024-05-07")


def _tag_parties(code: str, watch: Stopwatch) -> None:
    _approved(watch, code, call(code, parties=[watch.case.ids["one"]], tag="family"))
    undo_last_decision(watch)


def _join_parties(code: str, watch: Stopwatch) -> None:
    _approved(watch, code, call(code, parties=[watch.case.ids["one"], watch.case.ids["another"]]))
    undo_last_decision(watch)


def _keep_lead(code: str, watch: Stopwatch) -> None:
    """The lead stays, as none can be deleted."""
    _approved(watch, code, call("get_call_records"), call(code, title="Two calls", rows=["T1", "T2"]))


WRITING = {"add_event": _add_event, "tag_parties": _tag_parties, "join_parties": _join_parties, "keep_lead": _keep_lead}
