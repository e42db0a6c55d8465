"""SQL over the case's views, for a question that no other tool answers."""

import re
from typing import Protocol

from pydantic import Field

from casewise.db.agent_sql import gate
from casewise.db.agent_sql.views import VIEWS, View
from casewise.db.scope import CaseScope
from casewise.domain.facts import Plain
from casewise.domain.types import Input
from casewise.tools.registry import tool


class SqlContext(Protocol):
    def sql_groups(self) -> list[str]:
        """The tool groups whose records the calling agent may read at this moment."""


def _readable(run: SqlContext) -> dict[str, View]:
    names = gate.views_of(run.sql_groups())
    return {name: view for name, view in VIEWS.items() if name in names}


class Nothing(Input):
    pass


class Keywords(Input):
    query: str = Field(default="", max_length=200, description="Table names or keywords")


class Query(Input):
    sql: str = Field(min_length=1, max_length=8000)


@tool("base")
def list_tables(case: CaseScope, args: Nothing, run: SqlContext) -> Plain:
    """The tables that execute_sql can read."""
    tables = [{"name": name, "about": v.about, "columns": list(v.columns)} for name, v in _readable(run).items()]
    return Plain(data={"tables": tables})


@tool("base")
def search_table_schema(case: CaseScope, args: Keywords, run: SqlContext) -> Plain:
    """Column types and meanings of the tables that match, or of all."""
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


@tool("base")
def execute_sql(case: CaseScope, args: Query, run: SqlContext) -> Plain:
    """Runs one PostgreSQL SELECT on this case's tables (see list_tables). Its result cannot be cited as evidence."""
    from casewise.db.agent_sql import parser

    return Plain(data=vars(gate.run(case, run.sql_groups(), parser.checked(args.sql))))
