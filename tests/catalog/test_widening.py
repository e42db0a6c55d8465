"""Nothing gives an agent more, or sends it to another provider, unless somebody asked for that."""

import pytest

from casewise.catalog.install import install
from casewise.tools.registry import implemented
from tests.catalog.desk import BASE, one_pair

ADD = "calc__math_add"


def test_sql_reads_only_the_records_of_the_agents_groups(admin, mine, case):
    one_pair(case)
    agent = mine.agent(toolGroups=["call"])

    def reading(view):
        return mine.outcome(case, "execute_sql", agent, sql=f"select count(*) from {view}")

    assert (reading("calls"), reading("transfers"), reading("relations")) == ("ok", "ungranted", "ungranted")
    for code in ("list_tables", "search_table_schema"):
        tables = {table["name"] for table in mine.execute(case, code, agent)["result"]["tables"]}
        assert tables == {"calls", "phones", "people"}
    mine.patch(f"/agents/{agent}", toolGroups=["trans"])
    assert (reading("calls"), reading("transfers")) == ("ungranted", "ok")
    policies = [admin.policy(tool["code"], "DENY", agent) for tool in mine.get("/tools") if tool["group"] == "trans"]
    assert reading("transfers") == "ungranted"
    for policy in policies:
        admin.patch(f"/policies/{policy}", effect="APPROVAL")
    assert reading("transfers") == "ungranted"


def test_a_tool_that_an_upgrade_adds_to_a_closed_group_is_closed_too(admin, mine, case, database, owner):
    one_pair(case)
    earlier = ["stat_transfer_totals", "get_transfer_records", "get_person_profile"]
    owner.execute("delete from agent_tool where tool_group in ('trans', 'person') and code <> all(%s)", [earlier])
    denied, free = mine.agent("denied"), mine.agent("free")
    admin.policy("*transfer*", "DENY", denied)
    admin.patch("/tools/get_person_profile", enabled=False)

    install(database, implemented())

    assert [mine.outcome(case, "find_split_cash", agent) for agent in (denied, free)] == ["denied", "ok"]
    assert mine.outcome(case, "execute_sql", denied, sql="select count(*) from transfers") == "ungranted"
    assert mine.outcome(case, "list_subjects", free) == "disabled"


def test_the_default_card_cannot_be_deleted_and_the_refusal_names_who_relies_on_it(admin, mine, model):
    first, second = (admin.post("/model-cards", name=name, baseUrl=model.url, model=name)["id"] for name in "ab")
    admin.patch(f"/model-cards/{first}", isDefault=True)
    relying = mine.agent("relying")
    mine.agent("apart", modelCardId=second)

    status, message = admin.refusal("DELETE", f"/model-cards/{first}")

    assert (status, "relying" in message, "数刃" in message, "apart" in message) == (409, True, True, False)
    assert mine.get(f"/agents/{relying}/assembly")["modelCard"]["id"] == first
    assert "apart" in admin.refusal("DELETE", f"/model-cards/{second}")[1]
    admin.patch(f"/model-cards/{second}", isDefault=True)
    admin.delete(f"/model-cards/{first}")


@pytest.mark.parametrize("by_admin", [False, True])
def test_a_copy_keeps_what_restricts_it_and_only_an_administrators_keeps_what_allows(admin, mine, by_admin):
    copier = admin if by_admin else mine
    original = copier.get(f"/agents/{copier.agent(toolGroups=['call'], tokenBudget=9000, systemPrompt='Be brief.')}")
    policies = {"get_call_records": "DENY", "stat_call_*": "APPROVAL", "execute_sql": "ALLOW"}
    for tool, effect in policies.items():
        admin.policy(tool, effect, original["id"])

    copy = copier.post(f"/agents/{original['id']}/copy", code="copy", name="Copy")

    assert copy == original | {"id": copy["id"], "code": "copy", "name": "Copy"}
    copied = {policy["tool"]: policy["effect"] for policy in copier.get("/policies", agentId=copy["id"])}
    assert copied == {tool: effect for tool, effect in policies.items() if by_admin or effect != "ALLOW"}
    assert copier.refusal("POST", f"/agents/{original['id']}/copy", code="copy", name="Again")[0] == 409
    assert (mine if by_admin else admin).refusal("POST", f"/agents/{copy['id']}/copy", code="x", name="x")[0] == 404


def test_a_copy_of_an_agent_with_nothing_left_has_nothing_either(mine):
    copy = mine.post(f"/agents/{mine.agent(allTools=False)}/copy", code="copy", name="Copy")

    assert mine.offered(copy["id"]) == BASE


def test_an_allow_goes_with_its_server_and_a_deny_stays(admin, mine, case, calc, calculator):
    for tool in ("calc__*", "calc*", "*__math_add", "calc__later_*", "stat_*"):
        admin.policy(tool, "ALLOW")
    admin.policy(ADD, "ALLOW", mine.agent())
    admin.policy("calc__echo", "DENY")

    admin.delete(f"/mcp-servers/{calc['id']}")
    admin.post("/mcp-servers", code="calc", url=calculator.url)

    assert [policy["tool"] for policy in admin.get("/policies")] == ["stat_*", "calc__echo"]
    assert mine.outcome(case, ADD, a=1, b=1) == "needs_approval"
    assert mine.outcome(case, "calc__echo", text="a") == "denied"


@pytest.mark.parametrize("review", [False, True])
def test_a_new_servers_tools_never_run_unseen(admin, mine, case, calculator, review):
    admin.policy("*_add", "ALLOW")
    server = admin.post("/mcp-servers", code="calc", url=calculator.url, review=review)

    assert mine.outcome(case, ADD, a=1, b=1) == "definition_changed"
    assert mine.outcome(case, "calc__echo", text="a") == ("definition_changed" if review else "needs_approval")
    assert admin.patch(f"/tools/{ADD}", enabled=True)["obstacle"] == "definition_changed"
    admin.accept_all(server)
    assert (mine.outcome(case, ADD, a=1, b=1), calculator.calls) == ("ok", [("math_add", 1, 1)])


def test_accepting_another_definition_drops_the_rewording_of_the_earlier_one(admin, calc, calculator):
    admin.patch(f"/tools/{ADD}", description="Adds.")
    calculator.mcp.remove_tool("math_add")
    calculator.mcp.add_tool(lambda: 0, name="math_add", description="Subtracts.")
    server = admin.post(f"/mcp-servers/{calc['id']}/discover")
    assert [tool["code"] for tool in server["tools"] if tool["reworded"]] == [ADD]

    admin.accept_all(server)
    assert admin.get(f"/tools/{ADD}/definition")["function"]["description"] == "Subtracts."

    admin.patch(f"/tools/{ADD}", description="Takes away.")
    admin.accept_all(server)
    assert admin.get(f"/tools/{ADD}")["description"] == "Takes away."
