"""Times every route, tool, command and page, at the usual size and far above it: `python -m bench.wide`."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import psycopg

from bench import pages, provider, rig
from casewise.api.openapi import document
from casewise.db import cases, messages
from casewise.db.messages import Draft
from casewise.db.scope import CaseScope
from casewise.db.sessions import INSIGHT, SessionRef
from casewise.imports.run import import_path
from casewise.local.fiction.cases import imagine, load, write_call_file
from casewise.local.fiction.patterns import PATTERNS
from casewise.model.history import estimate_tokens
from tests.catalog.calculator import Calculator

Timed = Iterator[tuple[str, Callable[[], object]]]
SESSIONS, CATALOG = "/insight/continuous/sessions", "/api/ai/v1"
SIZES = {
    "usual": {"subjects": 8, "sessions": 5, "messages": 20, "result": 3_000, "tools": 0, "cases": 0},
    "large": {"subjects": 400, "sessions": 480, "messages": 2000, "result": 300_000, "tools": 200, "cases": 1000},
}
SEED = 4242


def build(api: rig.Api, owner_url: str, size: dict[str, int]) -> tuple[CaseScope, dict[str, str]]:
    """A case with every kind of record, and the ids that routes ask for."""
    case = cases.create(rig.USER, "Wide", language="en", fictional=True)
    load(case, imagine(SEED, PATTERNS, subjects=size["subjects"]), "A note on the tender.\n\n" * 50 * size["subjects"])
    untidy = rig.TOOLS / "untidy.csv"
    untidy.write_text(
        "本方号码,对方号码,起始时间\n13800000001,10086,2024-01-05 10:00:00\n13800000001,10086,never\n", "utf-8"
    )
    receipt = import_path(case, untidy)
    for _ in range(size["cases"]):
        cases.create(rig.USER, "Another")
    asked = {"caseId": str(case.id)}
    session = api.post(SESSIONS, **asked)["sessionId"]
    api.raw("POST", "/insight/continuous/stream", asked | {"sessionId": session})
    report = api.get(f"{SESSIONS}/{session}/messages", **asked)["records"][0]["id"]
    with psycopg.connect(owner_url, autocommit=True) as owner:
        _copy_session(owner, session, size["sessions"])
    event = {
        "id": "1",
        "name": "execute_sql",
        "input": {},
        "ok": True,
        "result": {"rows": "x" * size["result"]},
        "shown": {},
    }
    for n in range(size["messages"]):
        role, text = "assistant" if n % 2 else "user", "A sentence about the calls. " * 20
        draft = Draft(role, text, "followup", [{"role": role, "content": text}], tool_events=[event] * (n % 20 == 19))
        case.batch(messages.append(SessionRef(case, INSIGHT, int(session)), draft))
    pair = api.get(f"/cases/{case.id}/continuous")["records"][0]
    return case, {
        "case_id": str(case.id),
        "session_id": session,
        "message_id": str(draft.id),
        "report": report,
        "lead_id": api.post("/insight/leads", **asked, messageId=report, clueId="C1")["id"],
        "import_id": str(receipt.id),
        "handle": pair["ownParty"],
        "other": pair["otherParty"],
        "agent_id": _agent(api, size["tools"]),
        "pack_id": "1",
        "code": "get_call_records",
    }


def _copy_session(owner: psycopg.Connection[Any], session: str, copies: int) -> None:
    """With its report, which is quicker than analysing hundreds of times."""
    for table, key in (("agent_insight_session", "id"), ("agent_insight_message", "session_id")):
        columns = [
            c.name for c in owner.execute(f"select * from {table} limit 0").description or () if c.name != "clue_levels"
        ]
        values = [f"{name} + n" if name in ("id", "session_id") else name for name in columns]
        owner.execute(
            f"insert into {table} ({', '.join(columns)}) select {', '.join(values)}"
            f" from {table}, generate_series(1, {copies}) n where {key} = {session}"
        )


def _agent(api: rig.Api, tools: int) -> str:
    with Calculator() as server:
        for number in range(tools):
            server.mcp.add_tool(lambda text: text, f"tool_{number}", description="Looks something up in a register.")
        servers = [api.post(f"{CATALOG}/mcp-servers", code="wide", url=server.url)["id"]] if tools else []
    return str(
        api.post(f"{CATALOG}/agents", code=f"wide{tools}", name="Wide", packIds=[*"123456"], mcpServerIds=servers)["id"]
    )


def reads(api: rig.Api, ids: dict[str, str]) -> Timed:
    """Every GET whose path can be filled in."""
    own, other = ids["handle"], ids["other"]
    needed = {
        "caseId": ids["case_id"],
        "subject": own,
        "other": other,
        "source": own,
        "target": other,
        "parties": own,
        "query": "tender",
    }
    for path, operations in document()["paths"].items():
        parts = re.findall(r"\{(\w+)\}", path)
        if "get" in operations and set(parts) <= ids.keys() and not (parts and path.startswith("/chat")):
            query = {
                p["name"]: needed[p["name"]]
                for p in operations["get"]["parameters"]
                if p["in"] == "query" and p["required"]
            }
            if path.endswith(("/neighbours", "/meetings/times")):
                query |= {"parties": own, "subjects": own}
                known = {p["name"] for p in operations["get"]["parameters"]}
                query = {name: value for name, value in query.items() if name in known}
            yield f"GET {path}", partial(api.raw, "GET", path.format(**ids), **query)


def writes(api: rig.Api, ids: dict[str, str]) -> Timed:
    case, asked = f"/cases/{ids['case_id']}", {"caseId": ids["case_id"]}
    session = f"{SESSIONS}/{ids['session_id']}"
    source = api.get("/insight/continuous/clues", **asked)["records"][0]["sources"][0]["source"]

    def made_and_deleted(path: str, key: str, **body: object) -> None:
        api.raw("DELETE", f"{path}/{api.post(path, **body)[key]}", caseId=body.get("caseId"))

    yield "Create and delete a case", partial(made_and_deleted, "/cases", "id", name="Brief")
    yield "Create and delete a session", partial(made_and_deleted, SESSIONS, "sessionId", **asked)
    yield (
        "Create and delete a chat",
        partial(made_and_deleted, "/chat/sessions", "sessionId", **asked, agentId=ids["agent_id"]),
    )
    yield (
        "Create and delete a pack",
        partial(made_and_deleted, f"{CATALOG}/packs", "id", name="Brief", toolNames=[ids["code"]]),
    )
    yield "Create and delete an agent", partial(made_and_deleted, f"{CATALOG}/agents", "id", code="brief", name="Brief")
    yield "Create and delete a policy", partial(made_and_deleted, f"{CATALOG}/policies", "id", tool="x*", effect="DENY")
    yield "Rename a session", partial(api.raw, "PATCH", session, asked | {"title": "Renamed"})
    yield "Cancel", partial(api.post, f"{session}/cancel", **asked)
    yield "Tag a party", partial(api.raw, "PATCH", f"{case}/parties/{ids['other']}", {"tag": "family"})
    yield "Add to a lead", partial(api.post, f"/insight/leads/{ids['lead_id']}/history", **asked, note="Seen")
    yield "Open evidence", partial(api.post, f"{case}/evidence", source=source)
    yield "Export a report", partial(api.post, "/insight/exports", **asked, messageId=ids["report"])
    yield "Export the summary", partial(api.post, f"{case}/exports/table", table="continuous", query={})


def tools(api: rig.Api, ids: dict[str, str]) -> Timed:
    own, other = ids["handle"], ids["other"]
    needed: dict[str, object] = {
        "subject": own,
        "other": other,
        "source": own,
        "target": other,
        "parties": [own],
        "party": own,
    }
    needed |= {"query": "tender", "sql": "select count(*) from calls"}

    def execute(code: str, given: dict[str, object]) -> None:
        answer = api.post(f"{CATALOG}/tools/{code}/execute", caseId=ids["case_id"], input=given)
        assert answer["ok"], (code, answer)

    for tool in api.get(f"{CATALOG}/tools"):
        required = tool["inputSchema"].get("required", [])
        # The others draw on a session's rows, or belong to an agent.
        if (
            set(required) <= needed.keys()
            and tool["group"] not in ("mcp", "skill", "knowledge")
            and "knowledge" not in tool["code"]
        ):
            yield f"Tool `{tool['code']}`", partial(execute, tool["code"], {name: needed[name] for name in required})


def turns(api: rig.Api, ids: dict[str, str]) -> Timed:
    asked = {"caseId": ids["case_id"], "message": provider.question(200, 0, "stat_call_top_contacts")}
    chat = api.post("/chat/sessions", caseId=ids["case_id"], agentId=ids["agent_id"])["sessionId"]

    def turn(prefix: str, session: str) -> None:
        assert b'"status":"DONE"' in api.raw("POST", f"{prefix}/stream", asked | {"sessionId": session})

    yield "A follow-up with one tool call", partial(turn, "/insight/continuous", ids["session_id"])
    yield "A chat turn with one tool call", partial(turn, "/chat", chat)


def commands(data: Path, rows: int) -> Timed:
    def run(*arguments: object) -> None:
        subprocess.run(
            [Path(sys.executable).with_name("casewise"), *map(str, arguments)], check=True, capture_output=True
        )

    def serve() -> None:
        with rig.serving(data):
            pass

    write_call_file(data / "wide.csv", rows, SEED)
    yield "`casewise token`", partial(run, "token", "--data", data, "--user", "ann")
    yield "`casewise serve`, until ready and stopped", serve
    yield "`casewise analyse`", partial(run, "analyse", data / "wide.csv")


def measure(data: Path, api: rig.Api, modelled: rig.Api, ids: dict[str, str], rows: int) -> dict[str, float]:
    groups = [reads(api, ids), writes(api, ids), tools(api, ids), turns(modelled, ids), commands(data, rows)]
    times = {}
    for name, work in chain(*groups):
        (times[name],) = rig.medians(work, runs=1 if name.startswith(("`", "Export")) else 3)
    return times | pages.timed(api.url, ids["case_id"])


def prompt_size(api: rig.Api, case: CaseScope) -> list[object]:
    prompt = case.value("select sys_prompt from agent_insight_session where case_id = %(case_id)s limit 1")
    offered = json.dumps(api.get(f"{CATALOG}/agents/2/tools"), separators=(",", ":"))
    return [f"{number:,}" for text in (prompt, offered) for number in (len(text), estimate_tokens(text))]


def main() -> None:
    with rig.installed() as (data, owner_url), provider.running() as url, rig.serving(data) as api:
        os.environ["OPENAI_BASE_URL"] = url
        with rig.serving(data, CASEWISE_MODEL="scripted", CASEWISE_MODEL_WINDOW="128000") as modelled:
            small, small_ids = build(api, owner_url, SIZES["usual"])
            alone = measure(data, api, modelled, small_ids, 20_000)
            large, large_ids = build(api, owner_url, SIZES["large"])
            beside = measure(data, api, modelled, small_ids, 20_000)
            tenfold = measure(data, api, modelled, large_ids, 200_000)
        records = [case.value("select sum(stored) from import_file") for case in (small, large)]
        titles = [
            "Median ms",
            f"Usual, {records[0]:,} records",
            "Usual, beside the large",
            f"Large, {records[1]:,} records",
        ]
        rig.print_table(
            titles,
            [[name, alone[name], beside[name], tenfold[name]] for name in sorted(alone, key=tenfold.__getitem__)],
        )
        sizes = [[name, *prompt_size(api, case)] for name, case in (("Usual", small), ("Large", large))]
        rig.print_table(["Case", "Prompt characters", "Estimated tokens", "Tool characters", "Estimated tokens"], sizes)


if __name__ == "__main__":
    main()
