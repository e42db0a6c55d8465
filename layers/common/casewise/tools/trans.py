"""Tools on bank transfers."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import words
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Totals(Paged, questions.TransferTotals):
    pass


class Records(Paged, questions.Transfers):
    pass


@tool(
    "trans",
    words(
        "调查对象各账户的收入和支出，按交易对手或月份汇总。可指定人员或账户。",
        "Money that each subject's account received and paid, by counterparty or month. Takes people or accounts.",
    ),
)
def stat_transfer_totals(case: CaseScope, args: Totals) -> Table:
    from casewise.analysis.money import totals

    return totals(case, args, args.part)


@tool(
    "trans",
    words(
        "逐笔列出转账及其摘要的类别，从早到晚。可指定人员或账户。",
        "Single transfers with the category of their memos, oldest first. Takes people or accounts.",
    ),
)
def get_transfer_records(case: CaseScope, args: Records) -> Table:
    from casewise.analysis.evidence import single_records
    from casewise.analysis.tables import without

    return without(single_records(case, args, args.part), "file", "sheet", "row")
