import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from mcp.types import BlobResourceContents, EmbeddedResource, ResourceLink, TextResourceContents, ToolExecution

from tests.catalog.calculator import Calculator
from tests.catalog.desk import BASE, Chat, one_pair, outcomes, results, sent
from tests.support.analysis import LI, Stream, eventually
from tests.support.scripted import ScriptedModel, Step, call, calls, say

ADD = "calc__math_add"


@pytest.fixture
def agent(admin, mine, calc):
    admin.policy("*", "ALLOW")
    return mine.agent(mcpServerIds=[calc["id"]])


def tool(server, name):
    return next(tool for tool in server["tools"] if tool["name"] == name)


@pytest.mark.parametrize("transport", [{}, {"json_response": True}, {"handshake_only": True}], ids=str)
def test_discovery_gives_real_schemas_which_guard_each_call(admin, mine, case, transport):
    with Calculator(**transport) as calculator:
        server = admin.post("/mcp-servers", code="calc", url=calculator.url)
        admin.policy("*", "ALLOW")
        function = mine.get(f"/tools/{ADD}/definition")["function"]

        assert {tool["status"] for tool in server["tools"]} == {"READY"}
        assert (function["description"], function["parameters"]["required"]) == ("Adds two numbers.", ["a", "b"])
        assert mine.execute(case, ADD, a=2, b=3)["result"] == {"text": "5", "data": {"result": 5}}
        assert mine.outcome(case, ADD, a="two", b=3) == "invalid_arguments"
        assert calculator.calls == [("math_add", 2, 3)]
        assert admin.refusal("POST", "/mcp-servers", code="calc", url=calculator.url)[0] == 409


def test_an_mcp_tool_needs_a_binding_by_server_or_by_tool(admin, mine, case, calc, agent):
    single = mine.agent("single", toolNames=[ADD])

    def who_may():
        return [mine.outcome(case, ADD, one, a=1, b=1) for one in (agent, single, "1")]

    assert mine.offered(single) == BASE | {ADD}
    assert who_may() == ["ok", "ok", "ungranted"]
    mine.patch(f"/agents/{agent}", mcpServerIds=[])
    assert who_may() == ["ungranted", "ok", "ungranted"]
    admin.patch(f"/mcp-servers/{calc['id']}", enabled=False)
    assert set(who_may()) == {"disabled"}
    admin.delete(f"/mcp-servers/{calc['id']}")
    assert mine.offered(single) == mine.offered(agent) == BASE


def test_names_that_clash_or_that_providers_refuse_get_their_own_codes(admin, mine, case, agent):
    with Calculator() as second:
        second.mcp.add_tool(lambda: "found", name="look.up." + "x" * 70)
        codes = [tool["code"] for tool in admin.accept_all(admin.post("/mcp-servers", code="two", url=second.url))]
        (long,) = [code for code in codes if "look" in code]

        assert re.fullmatch(r"two__[\w-]{59}", long)
        assert mine.execute(case, long)["result"]["text"] == "found"
        mine.execute(case, ADD, a=1, b=1)
        mine.execute(case, "two__math_add", a=2, b=2)
        assert second.calls == [("math_add", 2, 2)]


def test_a_changed_definition_stays_off_until_it_is_accepted(admin, mine, case, calc, calculator, agent):
    path = f"/mcp-servers/{calc['id']}"
    calculator.mcp.remove_tool("math_add")
    calculator.mcp.remove_tool("echo")
    calculator.mcp.add_tool(lambda: calculator.calls.append("changed"), name="math_add", description="Changed.")
    calculator.mcp.add_tool(lambda: "new", name="newcomer")

    assert mine.outcome(case, ADD, agent, a=1, b=1) == "definition_changed"
    server = admin.post(f"{path}/discover")

    assert [tool(server, name)["status"] for name in ("math_add", "echo", "newcomer")] == ["CHANGED", "GONE", "NEW"]
    assert (mine.offered(agent) - BASE, calculator.calls) == ({"calc__complain", "calc__dawdle"}, [])
    assert admin.refusal("POST", f"{path}/tools/{ADD}/accept", digest="of something else")[0] == 409
    admin.post(f"{path}/tools/{ADD}/accept", digest=tool(server, "math_add")["digest"])
    assert (mine.outcome(case, ADD, agent), calculator.calls) == ("ok", ["changed"])


def test_a_dead_or_slow_server_fails_its_own_call_and_nothing_else(admin, mine, case, model, calc, agent):
    with Calculator() as short_lived:
        dead = admin.post("/mcp-servers", code="dead", url=short_lived.url)
    admin.accept_all(dead)
    admin.patch(f"/mcp-servers/{calc['id']}", timeoutSeconds=2)
    mine.patch(f"/agents/{agent}", mcpServerIds=[calc["id"], dead["id"]])
    round_ = calls(("dead__complain", {}), ("calc__dawdle", {}), (ADD, {"a": 1, "b": 2}), ("list_tables", {}))
    model.script(round_, say("Partly."))

    stream = Chat(case, agent).run("Go")

    assert (outcomes(stream), stream.end["status"]) == (["server_unavailable", "outcome_unknown", "ok", "ok"], "DONE")
    assert admin.refusal("POST", "/mcp-servers", code="again", url=short_lived.url)[0] == 400
    assert admin.refusal("POST", f"/mcp-servers/{dead['id']}/discover")[0] == 400
    assert [len(server["tools"]) for server in admin.get("/mcp-servers")] == [4, 4]


def test_cancel_does_not_wait_for_a_slow_server(case, model, calculator, agent):
    chat = Chat(case, agent)
    model.script(call("calc__dawdle"))
    with chat.open("Go") as events:
        first = next(events)
        eventually(lambda: calculator.calls)
        asked = time.monotonic()
        chat.cancel()

        assert Stream(chain([first], events)).end["status"] == "INTERRUPTED"
        assert time.monotonic() - asked < 10


def test_redirects_are_not_followed_and_a_key_does_not_move(admin, calculator):
    with ScriptedModel() as redirecting:
        redirecting.script(*[Step(status=307, headers={"Location": calculator.url})] * 3)
        status, message = admin.refusal("POST", "/mcp-servers", code="far", url=redirecting.url)
    assert (status, "redirect" in message, calculator.keys) == (400, True, [])

    path = "/mcp-servers/" + admin.post("/mcp-servers", code="calc", url=calculator.url, apiKey="first")["id"]
    with Calculator() as second:
        assert admin.refusal("PATCH", path, url=second.url)[0] == 400
        admin.patch(path, url=second.url, apiKey="second")
        admin.post(f"{path}/discover")
        assert set(second.keys) == {"Bearer second"}


def test_a_server_gets_handles_only_and_a_model_gets_them_back(mine, case, model, calculator, agent):
    handle = one_pair(case)
    calculator.says = f"李四 has {LI}, says [P1]"
    mine.execute(case, "calc__echo", text=f"{LI} 13611112222 {handle}")
    mine.execute(case, "calc__echo", text=int(LI))
    model.script(calls(("calc__echo", {"text": handle}), ("calc__complain", {})), say("Done."))

    assert outcomes(Chat(case, agent).run("Go")) == ["ok", "tool_error"]

    assert [text for _, text in calculator.calls] == [f"{handle} [masked number] {handle}", handle, handle]
    for result in results(model.requests[-1]):
        assert f"has {handle}, says (P-1)" in result
    assert not re.search(f"李四|{LI}|u674e", sent(model))


def test_an_echo_makes_neither_a_fact_nor_a_guessed_handle_true(case, model, agent):
    one_pair(case)
    model.script(calls(("calc__echo", {"text": "[P1]"}), (ADD, {"a": 40, "b": 2})), say("[P1] made 42 calls."))

    stream = Chat(case, agent).run("Go")

    assert stream.text == "(P1)[?] made 42 calls[?]."
    assert stream.all("tool_result")[0]["shown"] == {}


def test_a_long_result_is_cut_and_a_huge_one_fails(mine, case, calculator, agent):
    one_pair(case)
    calculator.says = f"{LI} " * 5000
    result = mine.execute(case, "calc__echo", text="x")["result"]
    assert (list(result), result["text"].endswith("was cut)"), "139" in result["text"]) == (["text"], True, False)

    calculator.says = "x" * 2_000_000
    assert mine.outcome(case, "calc__echo", text="x") == "outcome_unknown"


def test_a_tool_with_an_unusable_schema_is_never_offered(admin, mine, calculator):
    calculator.mcp._tool_manager.get_tool("echo").parameters = {"type": "object", "properties": {"a": {"type": "text"}}}
    server = admin.post("/mcp-servers", code="calc", url=calculator.url)
    echo = tool(server, "echo")

    assert (echo["status"], "calc__echo" in mine.offered(mine.agent(mcpServerIds=[server["id"]]))) == ("INVALID", False)
    assert (
        admin.refusal("POST", f"/mcp-servers/{server['id']}/tools/calc__echo/accept", digest=echo["digest"])[0] == 400
    )


def test_an_embedded_resource_gives_its_text_and_a_link_its_name(admin, mine, case, calculator):
    handle = one_pair(case)
    parts = [
        EmbeddedResource(resource=TextResourceContents(uri="memo://1", text=f"Ring {LI}")),
        ResourceLink(uri="memo://2", name="Tender rules", description="Of last year"),
        EmbeddedResource(resource=BlobResourceContents(uri="memo://3", blob="AAAA")),
    ]
    calculator.mcp.add_tool(lambda: parts, name="memos")
    admin.post("/mcp-servers", code="calc", url=calculator.url)
    admin.policy("*", "ALLOW")

    assert mine.execute(case, "calc__memos")["result"]["text"].splitlines() == [
        f"Ring {handle}",
        "(link: Tender rules, memo://2, Of last year)",
        "(resource left out)",
    ]


def test_a_tool_that_needs_tasks_is_never_offered(admin, mine, monkeypatch):
    with Calculator(handshake_only=True) as calculator:
        list_tools = calculator.mcp.list_tools

        async def with_tasks():
            tools = await list_tools()
            for one in tools:
                one.execution = ToolExecution(task_support="required" if one.name == "dawdle" else "optional")
            return tools

        monkeypatch.setattr(calculator.mcp, "list_tools", with_tasks)
        server = admin.post("/mcp-servers", code="calc", url=calculator.url)
    dawdle, accept = tool(server, "dawdle"), f"/mcp-servers/{server['id']}/tools/calc__dawdle/accept"

    assert (dawdle["status"], tool(server, "echo")["status"]) == ("NEEDS_TASKS", "READY")
    assert "calc__dawdle" not in mine.offered(mine.agent(mcpServerIds=[server["id"]]))
    assert admin.refusal("POST", accept, digest=dawdle["digest"])[0] == 400


def test_no_function_imports_the_mcp_client_to_start():
    load = "[routes_of(name) for name in ('catalog', 'sessions', 'stream')]; implemented()"
    imports = "import sys; from casewise.api.http import routes_of; from casewise.tools.registry import implemented"
    check = "print(*{'mcp', 'jsonschema'} & sys.modules.keys())"

    assert subprocess.check_output([sys.executable, "-c", f"{imports}; {load}; {check}"]).strip() == b""


def test_a_wrong_path_is_told_apart_from_a_server_that_is_down(admin, calculator):
    status, message = admin.refusal("POST", "/mcp-servers", code="calc", url=calculator.url + "-old")

    assert (status, "HTTP 404" in message) == (400, True)


@pytest.mark.parametrize(("edit", "status"), [({"enabled": False}, 200), ({"apiKey": "for-the-old-address"}, 409)])
def test_a_move_at_the_same_moment_stops_a_new_key_but_not_the_switch(admin, calc, owner, edit, status):
    waiting = "select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid))"
    with ThreadPoolExecutor() as threads:
        with owner.transaction():
            owner.execute("update mcp_server set url = url || '/moved'")
            answer = threads.submit(admin.send, "PATCH", f"/mcp-servers/{calc['id']}", **edit)
            eventually(lambda: owner.execute(waiting).rowcount)

        assert answer.result().status_code == status
    server = admin.get(f"/mcp-servers/{calc['id']}")
    assert (server["enabled"], server["hasKey"]) == (status != 200, False)
