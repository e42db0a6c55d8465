"""SQL over the case's views, for a question that no other tool answers."""

import re

from pydantic import Field

from casewise.db.agent_sql import gate
from casewise.db.agent_sql.views import View
from casewise.db.scope import CaseScope
from casewise.domain.facts import Plain
from casewise.domain.types import Input, words
from casewise.records.kinds import sql_views
from casewise.tools.registry import RunContext, tool


def _readable(run: RunContext) -> dict[str, View]:
    names = gate.views_of(run.sql_groups())
    return {name: view for name, view in sql_views().items() if name in names}


class Nothing(Input):
    pass


class Keywords(Input):
    query: str = Field(default="", max_length=200)


class Query(Input):
    sql: str = Field(min_length=1, max_length=8000)


@tool("base", words("execute_sql 可以读取的表。", "The tables that execute_sql can read."))
def list_tables(case: CaseScope, args: Nothing, run: RunContext) -> Plain:
    tables = [{"name": name, "about": v.about, "columns": list(v.columns)} for name, v in _readable(run).items()]
    return Plain(data={"tables": tables})


@tool(
    "base",
    words("匹配的表（或全部表）中各列的类型和含义。", "Column types and meanings of the tables that match, or of all."),
)
def search_table_schema(case: CaseScope, args: Keywords, run: RunContext) -> Plain:
    query, views = args.query.casefold(), _readable(run)
    asked = re.findall(r"[a-z_]{3,}", query)
    matching = {
        name: view
        for name, view in views.items()
        if any(word in query for word in view.keywords.split())
        or any(word in " ".join([name, *view.columns]) for word in asked)
    }
    tables = [{"name": name, "about": v.about, "columns": v.columns} for name, v in (matching or views).items()]
    return Plain(data={"tables": tables})


@tool(
    "base",
    words(
        f"在本案的表（见 list_tables）上执行一条 PostgreSQL SELECT 语句，限 {gate.SECONDS:g} 秒、{gate.MOST_ROWS} 行。"
        "其结果不能作为线索的证据。",
        f"Runs one PostgreSQL SELECT on this case's tables (see list_tables), within {gate.SECONDS:g} s and"
        f" {gate.MOST_ROWS} rows. Its result is no evidence for a clue.",
    ),
)
def execute_sql(case: CaseScope, args: Query, run: RunContext) -> Plain:
    from casewise.db.agent_sql import parser

    return Plain(data=vars(gate.run(case, run.sql_groups(), parser.checked(args.sql, sql_views()))))
