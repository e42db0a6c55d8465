"""Nothing gives an agent more, or sends it to another provider, unless somebody asked for that."""

from tests.catalog.desk import one_pair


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
    policy = admin.policy("*transfer*", "DENY", agent)
    assert reading("transfers") == "ungranted"
    admin.patch(f"/policies/{policy}", effect="APPROVAL")
    assert reading("transfers") == "ungranted"
