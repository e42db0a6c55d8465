"""Tools on where subjects were."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Together(Paged, questions.OfPairs):
    pass


@tool("track")
def stat_co_location(case: CaseScope, args: Together) -> Table:
    """Ranks pairs of subjects by days on the same cell at the same time, against chance. Busy cells do not count."""
    from casewise.analysis.meetings import co_located

    return co_located(case, args, args.part)


@tool("track")
def get_meetings(case: CaseScope, args: Together) -> Table:
    """When, and on which cell, two subjects coincided. Sharing a cell does not prove that they met."""
    from casewise.analysis.meetings import single_meetings

    return single_meetings(case, args, args.part)
