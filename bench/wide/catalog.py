"""The catalog's writes, and the tools that can be called by hand."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import psycopg

from bench.wide.case import CATALOG, NOTE, text_file
from bench.wide.sessions import IN_A_TURN
from bench.wide.stopwatch import Script, Stopwatch
from bench.wide.writes import WRITING
from casewise.tools.registry import Tool, implemented
from tests.support.scripted import say

PLAIN = {
    "agents/{agent_id}": ({"code": "brief", "name": "Brief"}, {"packIds": ["1"]}),
    "packs/{pack_id}": ({"name": "Brief", "toolNames": ["get_call_records"]}, {"toolNames": ["get_meetings"]}),
    "policies/{policy_id}": ({"tool": "x*", "effect": "DENY"}, {"effect": "ALLOW"}),
    "skills/{skill_id}": ({"name": "Brief", "description": "Brief", "instructions": NOTE}, {"name": "Briefer"}),
    "knowledge-bases/{base_id}": ({"name": "Brief"}, {"name": "Briefer"}),
}
"""What each is created with, and changed to."""


def scripts() -> Iterator[Script]:
    yield from (partial(_plain, path, *bodies) for path, bodies in PLAIN.items())
    yield from (_a_copy, _a_document, _a_card, _a_server, _a_persona, _the_tool_centre)
    yield from (partial(_by_hand, tool) for code, tool in implemented().items() if code not in {*IN_A_TURN, *WRITING})


def _plain(path: str, new: dict[str, Any], change: dict[str, Any], watch: Stopwatch) -> None:
    listed, key = path.split("/")
    its = {key.strip("{}"): watch.call(f"POST {CATALOG}/{listed}", **new)["id"]}
    watch.call(f"PATCH {CATALOG}/{path}", **its, **change)
    watch.call(f"DELETE {CATALOG}/{path}", **its)


def _a_copy(watch: Stopwatch) -> None:
    path = f"{CATALOG}/agents/{{agent_id}}"
    copy = watch.call(f"POST {path}/copy", agent_id="1", code="copy", name="Copy")
    watch.call(f"DELETE {path}", agent_id=copy["id"])


def _a_document(watch: Stopwatch) -> None:
    path = f"{CATALOG}/knowledge-bases/{{base_id}}/documents"
    added = watch.call(f"POST {path}", **text_file(NOTE * 20))
    watch.call(f"DELETE {path}/{{document_id}}", document_id=added["id"])


def _a_card(watch: Stopwatch) -> None:
    path = f"{CATALOG}/model-cards/{{card_id}}"
    card = watch.call(f"POST {CATALOG}/model-cards", name="Brief", baseUrl=watch.model.url, model="scripted")["id"]
    watch.call(f"GET {path}", card_id=card)
    watch.call(f"PATCH {path}", card_id=card, name="Briefer")
    watch.model.script(say("OK"))
    assert watch.call(f"POST {path}/test", card_id=card)["ok"]
    watch.call(f"DELETE {path}", card_id=card)


def _a_server(watch: Stopwatch) -> None:
    path = f"{CATALOG}/mcp-servers/{{server_id}}"
    server = watch.call(f"POST {CATALOG}/mcp-servers", code="brief", url=watch.mcp.url)["id"]
    watch.call(f"PATCH {path}", server_id=server, description="Brief")
    watch.mcp.mcp.add_tool(lambda text: text, "newcomer")
    (new,) = (tool for tool in watch.call(f"POST {path}/discover", server_id=server)["tools"] if tool["digest"])
    watch.call(f"POST {path}/tools/{{code}}/accept", server_id=server, code=new["code"], digest=new["digest"])
    watch.mcp.mcp.remove_tool("newcomer")
    watch.call(f"DELETE {path}", server_id=server)


def _a_persona(watch: Stopwatch) -> None:
    watch.call(f"PUT {CATALOG}/personas/{{language}}", language="en", text="Be brief.")
    watch.call(f"DELETE {CATALOG}/personas/{{language}}", language="en")


def _the_tool_centre(watch: Stopwatch) -> None:
    # Only a tool without a row can be registered, and only a row without a tool deleted.
    with psycopg.connect(watch.owner_url) as owner:
        owner.execute("update agent_tool set code = 'retired', declared = null where code = 'list_tables'")
    watch.call(f"POST {CATALOG}/tools", code="list_tables")
    watch.call(f"DELETE {CATALOG}/tools/{{code}}", code="retired")
    watch.call(f"PATCH {CATALOG}/tools/{{code}}", enabled=True)
    watch.call(f"POST {CATALOG}/tools/{{code}}/execute, without work", code="list_tables")


def _by_hand(tool: Tool, watch: Stopwatch) -> None:
    known = watch.case.ids | {"sql": "select count(*), sum(duration) from calls"}
    body = {
        "caseId": known["caseId"],
        "input": {name: known[name] for name in tool.input_schemas["en"].get("required", ())},
    }
    with watch.timing(f"Tool `{tool.code}`"):
        answer = watch.api.post(f"{CATALOG}/tools/{tool.code}/execute", **body)
    assert answer["ok"], (tool.code, answer)
