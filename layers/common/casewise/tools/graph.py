"""Tools on the links between parties."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Neighbours(Paged, questions.Network):
    pass


class Paths(Paged, questions.Paths):
    pass


@tool("graph")
def get_neighbours(case: CaseScope, args: Neighbours) -> Table:
    """Who is linked to the parties by calls, transfers or known relations."""
    from casewise.analysis.graph import neighbours

    return neighbours(case, args, args.part)


@tool("graph")
def find_paths(case: CaseScope, args: Paths) -> Table:
    """The shortest chains of calls, transfers and known relations between two parties, one row a step."""
    from casewise.analysis.graph import paths

    return paths(case, args, args.part)
