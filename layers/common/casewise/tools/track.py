"""Tools on where subjects were."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import words
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Together(Paged, questions.OfPairs):
    pass


@tool(
    "track",
    words(
        "按同时出现在同一基站的天数给调查对象两两排序，并与偶然重合相比较。繁忙基站不计。",
        "Ranks pairs of subjects by days on the same cell at the same time, against chance. Busy cells do not count.",
    ),
)
def stat_co_location(case: CaseScope, args: Together) -> Table:
    from casewise.analysis.meetings import co_located

    return co_located(case, args, args.part)


@tool(
    "track",
    words(
        "两个调查对象何时、在哪个基站同时出现。同一基站不能证明两人见过面。",
        "When, and on which cell, two subjects coincided. Sharing a cell does not prove that they met.",
    ),
)
def get_meetings(case: CaseScope, args: Together) -> Table:
    from casewise.analysis.meetings import single_meetings

    return single_meetings(case, args, args.part)
