import re

from casewise.api.http import routes_of
from tests.catalog.desk import BASE, Catalog, Chat, names, one_pair, sent
from tests.support.analysis import LI, Session
from tests.support.client import Case
from tests.support.scripted import call, say


def group(catalog, name):
    return {tool["code"] for tool in catalog.get("/tools") if tool["group"] == name}


def test_built_ins_are_seen_by_all_and_changed_by_none(admin, mine):
    default = mine.get("/agents/1")

    assert [pack["id"] for pack in mine.get("/packs")] == default["packIds"] == list("123456")
    assert default["name"] == "数刃"
    assert mine.offered(1) == {tool["code"] for tool in mine.get("/tools") if tool["group"] != "write"}
    assert mine.offered(2) == BASE | group(mine, "call")
    for path in ("/packs/1", "/agents/1", "/agents/2"):
        assert {user.refusal(method, path)[0] for user in (admin, mine) for method in ("PATCH", "DELETE")} == {403}


def test_every_other_write_is_for_administrators(mine):
    writes = [route for route in routes_of("catalog") if route.method != "GET"]
    paths = [(route.method, re.sub(r"\{\w+\}", "1", route.path.removeprefix("/api/ai/v1"))) for route in writes]
    others = [(method, path) for method, path in paths if not re.match(r"/packs|/agents|.*/execute", path)]

    assert len(others) > 20
    assert {mine.refusal(method, path)[0] for method, path in others} == {403}


def test_grants_are_groups_packs_and_single_tools_with_the_base(mine):
    pack = mine.post("/packs", name="Links", toolNames=["find_paths"])["id"]
    agent = mine.agent(toolGroups=["trans"], packIds=[pack], toolNames=["list_subjects"])
    assert mine.offered(agent) == BASE | group(mine, "trans") | {"find_paths", "list_subjects"}

    mine.patch(f"/packs/{pack}", toolNames=["get_meetings"])
    mine.patch(f"/agents/{agent}", toolGroups=[])
    assert mine.offered(agent) == BASE | {"get_meetings", "list_subjects"}


def test_deleting_an_agents_only_pack_leaves_it_no_business_tools(mine, case):
    pack = mine.post("/packs", name="Only", toolNames=["get_call_records"])["id"]
    agent = mine.agent(packIds=[pack])

    mine.delete(f"/packs/{pack}")

    assert mine.patch(f"/agents/{agent}", name="Saved again", packIds=[])["allTools"] is False
    assert mine.offered(agent) == BASE
    assert mine.outcome(case, "get_call_records", agent) == "ungranted"


def test_an_empty_agent_has_every_built_in_tool_until_some_are_chosen(mine, calc):
    agent = mine.agent()
    assembly = mine.get(f"/agents/{agent}/assembly")

    assert (assembly["agent"]["allTools"], assembly["agent"]["reasoningMode"]) == (True, "plan_execute")
    assert names(assembly["definitions"]) == mine.offered(1)
    empty = ("modelCard", "packs", "skills", "mcpServers", "mcpTools", "policies", "knowledgeBases")
    assert not any(assembly[part] for part in empty)
    mine.patch(f"/agents/{agent}", toolGroups=["file"])
    assert mine.offered(agent) == BASE | group(mine, "file")


def test_the_assembly_has_all_that_an_agent_is_made_of(admin, mine, calc):
    card = admin.post("/model-cards", name="Card", baseUrl="http://127.0.0.1:9/v1", model="m")["id"]
    skill = admin.post("/skills", name="S", description="d", instructions="i", toolNames=["find_paths"])["id"]
    base = admin.post("/knowledge-bases", name="K")["id"]
    parts = {"packIds": ["1"], "mcpServerIds": [calc["id"]], "skillIds": [skill], "knowledgeBaseIds": [base]}
    agent = mine.agent(modelCardId=card, **parts)
    policies = [admin.policy("calc__*", "ALLOW", agent), admin.policy("execute_sql", "DENY")]
    admin.policy("*", "DENY", "1")

    assembly = mine.get(f"/agents/{agent}/assembly")

    listed = [[one["id"] for one in assembly[part]] for part in ("packs", "mcpServers", "skills", "knowledgeBases")]
    assert listed == list(parts.values())
    assert (assembly["modelCard"]["id"], assembly["modelName"]) == (card, "m")
    assert [policy["id"] for policy in assembly["policies"]] == policies
    assert assembly["skills"][0]["missingTools"] == ["find_paths"]
    allowed = {t["code"] for t in assembly["tools"] + assembly["mcpTools"] if t["decision"]["outcome"] == "allowed"}
    assert allowed == names(assembly["definitions"]) == mine.offered(agent)


def test_a_save_with_a_bad_reference_stores_nothing(mine, sign_in, calc):
    for code in ("invented", "execute_sql", "calc__echo"):
        assert mine.refusal("POST", "/packs", name="P", toolNames=[code])[0] == 400
    for field in ("packIds", "mcpServerIds", "skillIds", "knowledgeBaseIds", "toolNames", "toolGroups"):
        status, message = mine.refusal("POST", "/agents", code="a", name="A", **{field: ["99"]})
        assert (status in (400, 404), message.startswith(field)) == (True, True)
    assert (len(mine.get("/packs")), len(mine.get("/agents"))) == (6, 2)

    mine.post("/packs", name="P", toolNames=[])
    assert mine.refusal("POST", "/packs", name=" P ", toolNames=[])[0] == 409
    Catalog(sign_in("bob")).post("/packs", name="P", toolNames=[])


def test_another_users_pack_and_agent_are_out_of_reach(admin, mine, case, sign_in):
    pack, agent = mine.post("/packs", name="P", toolNames=[])["id"], mine.agent()
    chat, bob = Chat(case, agent), Catalog(sign_in("bob"))
    admin.policy("*", "DENY", agent)

    for other in (bob, admin):
        case.post("/members", userId=other.client.user.id)
        paths = [f"/packs/{pack}", f"/agents/{agent}"]
        tries = [other.refusal(method, path) for path in paths for method in ("GET", "PATCH", "DELETE")]
        tries += [other.refusal("GET", f"/agents/{agent}/{part}") for part in ("tools", "assembly")]
        tries.append(other.refusal("POST", "/agents", code="b", name="B", packIds=[pack]))
        tries.append(other.refusal("POST", "/tools/list_tables/execute", caseId=case.id, agentId=agent))
        assert {status for status, _ in tries} == {404}
        assert (len(other.get("/packs")), len(other.get("/agents"))) == (6, 2)
        assert other.client.post("/chat/sessions", json={"caseId": case.id, "agentId": agent}).status_code == 404
        chat.client, chat.case = other.client, Case(other.client, case.id)
        assert chat.refusal("Hi")[0] == 403
    assert bob.get("/policies") == []
    assert bob.refusal("GET", "/tools/list_tables/decision", agentId=agent)[0] == 404


def test_a_session_whose_agent_is_gone_says_so_and_stays_readable(mine, case, model):
    agent = mine.agent()
    chat = Chat(case, agent)
    model.script(say("Hello."))
    chat.run("Hi")

    mine.delete(f"/agents/{agent}")

    assert chat.refusal("Again")[1]["code"] == "AGENT_GONE"
    assert (chat.get()["agentGone"], len(chat.messages())) == (True, 2)


def test_tools_change_on_the_next_run_and_a_prompt_in_new_sessions(mine, case, model):
    handle = one_pair(case)
    agent = mine.agent(systemPrompt=f"First wording, about 李四 on {LI}.", toolGroups=["call"])
    old = Chat(case, agent)
    mine.patch(f"/agents/{agent}", systemPrompt="Second wording.", toolGroups=["file"])
    model.script(say("Old."), say("New."))

    old.run("Hi")
    Chat(case, agent).run("Hi")

    before, after = (request["messages"][0]["content"] for request in model.requests)
    assert re.match(rf"First wording, about \[P\d\] on {re.escape(handle)}", before)
    assert after.startswith("Second wording.")
    assert names(model.requests[0]["tools"]) == BASE | group(mine, "file")


def test_a_persona_override_reaches_new_sessions_of_its_language(admin, ann, case, model):
    one_pair(case)
    sessions = [Session(case)]
    assert admin.send("PUT", "/personas/zh", text="Be terse about 李四.").status_code == 200
    sessions += [Session(case), Session(ann.new_case(language="en"))]
    admin.delete("/personas/zh")
    sessions.append(Session(case))

    for session in sessions:
        model.script(say("Yes."))
        session.run("Hi")

    assert [r["messages"][0]["content"].startswith("Be terse") for r in model.requests] == [False, True, False, False]
    assert "李四" not in sent(model)


def test_a_chat_answers_with_facts_and_names_and_keeps_to_its_own_tables(case, model, owner):
    one_pair(case)
    chat = Chat(case)
    model.script(call("stat_call_continuous_summary"), say("{T1.otherName}: {T1.pairTotalCalls}"))

    assert re.fullmatch(r"李四: 3 ?次", chat.run("张三 calls whom?").text)
    assert [(m["role"], m["messageType"]) for m in chat.messages()] == [("assistant", "chat"), ("user", "chat")]
    assert not owner.execute("select from agent_insight_message").fetchall()
    assert "张三" not in sent(model)
    assert chat.refusal()[0] == 409


def test_the_budget_is_checked_before_each_model_call(mine, case, model, configure):
    tight = Chat(case, mine.agent(tokenBudget=50))
    assert (tight.run("Hi").end["code"], model.requests) == ("TOKEN_BUDGET", [])

    costly = call("list_tables")
    costly.pieces[-1] = costly.pieces[-1].replace(b"110", b"49900")
    model.script(costly)
    configure(run_tokens=50_000)
    chat = Chat(case, mine.agent("generous", tokenBudget=1_000_000))

    assert chat.run("Hi").end["code"] == "TOKEN_BUDGET"
    assert (len(model.requests), chat.messages()[0]["status"]) == (1, "INTERRUPTED")
