"""Tools on a case's documents."""

from pydantic import Field

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import words
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Search(Paged, questions.Search):
    limit: int | None = Field(default=5, ge=1)


@tool(
    "file",
    words(
        "在案卷中检索段落，最相关的在前，并给出每段提及的代号。要查找某个人或号码，请在查询中写入其代号。"
        "即使你看不到段落原文，办案人员也看得到。",
        "Finds passages in the case's documents, best first, and the handles that each mentions."
        " To find a person or number, put its handle in the query. The analyst sees each passage, even if you do not.",
    ),
)
def search_documents(case: CaseScope, args: Search) -> Table:
    from casewise.analysis.search import documents

    return documents(case, args, args.part, for_model=True)
