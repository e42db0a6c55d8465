import copy

from casewise.catalog.install import install
from casewise.insight.toolset import every_tool
from tests.catalog.desk import BASE, Catalog, Chat, names, one_pair, outcomes
from tests.support.analysis import Session
from tests.support.scripted import call, calls, say

RECORDS = "get_call_records"


def test_a_tool_disabled_between_two_rounds_is_refused_and_logged(admin, mine, case, model):
    def disable_then_call(_):
        admin.patch(f"/tools/{RECORDS}", enabled=False)
        return call(RECORDS)

    model.script(call(RECORDS), disable_then_call, say("It is off."), say("Still off."))
    chat = Chat(case)

    assert outcomes(chat.run("Who calls?")) == ["ok", "disabled"]
    assert mine.outcome(case, RECORDS) == "disabled"
    assert mine.log(case) == [(RECORDS, "ok"), (RECORDS, "disabled"), (RECORDS, "disabled")]
    chat.run("And now?")
    assert RECORDS not in names(model.requests[-1]["tools"]) | names(mine.get("/tool-pool"))


def test_ungranted_denied_and_made_up_tools_are_refused_for_a_model_and_for_a_person(admin, mine, case, model):
    agent = mine.agent(toolGroups=["call"])
    admin.policy(RECORDS, "DENY", agent)
    refused = [("list_subjects", "ungranted"), (RECORDS, "denied"), ("wipe_case", "unknown")]
    model.script(calls(*((code, {}) for code, _ in refused)), say("None ran."))

    assert outcomes(Chat(case, agent).run("Try")) == [reason for _, reason in refused]
    assert [(code, mine.outcome(case, code, agent)) for code, _ in refused] == refused
    assert sorted(mine.log(case)) == sorted(refused * 2)


def test_the_preview_is_what_the_provider_receives_with_edited_wording(admin, mine, case, model, calc):
    agent = mine.agent(packIds=["1"], mcpServerIds=[calc["id"]])
    chat, insight = Chat(case, agent), Session(case)
    schema = admin.get(f"/tools/{RECORDS}")["inputSchema"]
    schema["properties"]["hours"]["description"] = "Local hours"
    admin.patch(f"/tools/{RECORDS}", description="Single calls.", inputSchema=schema, sort=-1)
    model.script(say("Hello."), say("Hello."))

    chat.run("Hi")
    insight.run("Hi")

    assert [request["tools"] for request in model.requests] == [mine.get(f"/agents/{a}/tools") for a in (agent, 2)]
    first = model.requests[0]["tools"][0]
    assert first["function"] == {"name": RECORDS, "description": "Single calls.", "parameters": schema}
    assert first == mine.get(f"/tools/{RECORDS}/definition")


def test_each_fault_in_a_schema_has_its_own_message(admin):
    original = admin.get("/tools/execute_sql")["inputSchema"]
    retyped = copy.deepcopy(original)
    retyped["properties"]["sql"]["type"] = "integer"
    faults = {
        "not valid JSON": "{",
        "top level": "[]",
        "inputSchema.type": {"type": "array"},
        "properties: must be an object": {"type": "object", "properties": []},
        "exactly: sql": {"type": "object", "properties": {"query": {}}},
        "only the descriptions": original | {"required": []},
        "properties.sql: only its description": retyped,
    }

    for words, schema in faults.items():
        status, message = admin.refusal("PATCH", "/tools/execute_sql", inputSchema=schema, enabled=False)
        assert (status, words in message) == (400, True), message
    assert admin.get("/tools/execute_sql")["enabled"]


def test_codes_are_implemented_trimmed_unique_and_fixed(admin, owner):
    status, message = admin.refusal("POST", "/tools", code="invented")
    assert (status, RECORDS in message) == (400, True)
    assert admin.refusal("POST", "/tools", code=f" {RECORDS} ")[0] == 409
    assert admin.refusal("PATCH", f"/tools/{RECORDS}", code="other")[0] == 400
    assert admin.refusal("DELETE", f"/tools/{RECORDS}")[0] == 409

    owner.execute("delete from agent_tool where code = %s", [RECORDS])
    assert admin.post("/tools", code=f" {RECORDS} ", sort=3)["code"] == RECORDS


def test_a_row_whose_code_has_gone_is_flagged_and_never_offered(admin, mine, case, owner):
    pack = mine.post("/packs", name="Old", toolNames=[RECORDS])["id"]
    owner.execute("insert into agent_tool (code, tool_group) values ('retired', 'call')")
    owner.execute("insert into agent_tool_pack_item values (%s, 'retired')", [int(pack)])

    assert [tool["code"] for tool in mine.get("/tools") if not tool["implemented"]] == ["retired"]
    assert mine.offered(mine.agent(packIds=[pack])) == BASE | {RECORDS}
    assert mine.outcome(case, "retired") == "unknown"
    assert mine.patch(f"/packs/{pack}", toolNames=["retired"])["toolNames"] == ["retired"]
    admin.delete("/tools/retired")
    assert mine.get(f"/packs/{pack}")["toolNames"] == []


def test_a_deployment_adds_tools_and_keeps_edits(admin, owner, database):
    original = admin.get(f"/tools/{RECORDS}")
    edited = admin.patch(f"/tools/{RECORDS}", enabled=False, description="Ours", sort=7)
    owner.execute("delete from agent_tool where code = 'find_paths'")

    install(database, every_tool())

    assert admin.get(f"/tools/{RECORDS}") == edited != original
    assert "find_paths" in admin.offered(1)
    assert admin.patch(f"/tools/{RECORDS}", enabled=True, description=None, sort=0) == original


def test_a_tool_that_a_release_moves_leaves_its_former_built_in_pack(mine, owner, database):
    agent, own = mine.agent(packIds=["1"]), mine.post("/packs", name="Mine", toolNames=["find_paths"])
    owner.execute("insert into agent_tool_pack_item values (1, 'find_paths')")

    install(database, every_tool())

    assert (RECORDS in mine.offered(agent), "find_paths" in mine.offered(agent)) == (True, False)
    assert mine.get(f"/packs/{own['id']}") == own


def test_a_manual_call_gives_what_a_model_would_get(mine, case):
    handle = one_pair(case)

    answer = mine.execute(case, "stat_call_continuous_summary")

    (row,) = answer["result"]["rows"]
    assert (row["id"], row["cells"]["otherPhone"], row["cells"]["pairTotalCalls"]) == ("T1", handle, 3)
    assert handle in answer["text"]
    assert "李四" not in str([answer["result"], answer["text"]])
    assert mine.outcome(case, "stat_call_continuous_summary", monthVal="many") == "invalid_arguments"


def test_a_manual_call_says_whom_its_handles_stand_for(mine, case):
    handle = one_pair(case)

    table = mine.execute(case, "stat_call_continuous_summary")
    plain = mine.execute(case, "execute_sql", sql=f"select '{handle}', '[P999]'")

    assert table["shown"][table["result"]["rows"][0]["cells"]["otherName"]] == "李四"
    assert plain["shown"] == {handle: f"139****5678 {handle}"}


def test_the_log_is_for_members_and_rates_across_cases_hold_nothing_of_them(admin, mine, case, sign_in):
    other = Catalog(sign_in("bob"))
    other.execute(other.client.new_case(), RECORDS)
    for code, arguments in [(RECORDS, {}), (RECORDS, {"hours": [99]}), ("张三", {})]:
        mine.execute(case, code, **arguments)
    admin.patch(f"/tools/{RECORDS}", enabled=False)
    mine.execute(case, RECORDS)

    for stranger in (other, admin):
        assert stranger.refusal("GET", "/tool-calls", caseId=case.id)[0] == 403
        assert stranger.refusal("GET", "/tool-rates", caseId=case.id)[0] == 403
        assert stranger.refusal("POST", f"/tools/{RECORDS}/execute", caseId=case.id)[0] == 403
    (failed,) = mine.get("/tool-calls", caseId=case.id, code=RECORDS, ok=False, limit=1, page=2)["records"]
    assert (failed["input"], failed["outcome"], failed["userId"]) == ('{"hours":[99]}', "invalid_arguments", "ann")
    rates = mine.get("/tool-rates", caseId=case.id) + admin.get("/tool-rates/all")
    assert [(r["code"], r["calls"], r["refused"], r["successRate"]) for r in rates] == [
        (RECORDS, 3, 1, 1 / 2),
        (RECORDS, 4, 1, 2 / 3),
    ]
    assert mine.refusal("GET", "/tool-rates/all")[0] == 403
