"""Tools on bank transfers."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Totals(Paged, questions.TransferTotals):
    pass


class Records(Paged, questions.Transfers):
    pass


@tool("trans")
def stat_transfer_totals(case: CaseScope, args: Totals) -> Table:
    """Money that each subject's account received and paid, by counterparty or month. Takes people or accounts."""
    from casewise.analysis.money import totals

    return totals(case, args, args.part)


@tool("trans")
def get_transfer_records(case: CaseScope, args: Records) -> Table:
    """Single transfers with their memos, oldest first. Takes people or accounts."""
    from casewise.analysis.evidence import single_records
    from casewise.analysis.tables import without

    return without(single_records(case, args, args.part), "file", "sheet", "row")
