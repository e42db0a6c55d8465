"""Tools on the links between parties."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import words
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class Neighbours(Paged, questions.Network):
    pass


class Paths(Paged, questions.Paths):
    pass


@tool(
    "graph",
    words(
        "通过通话、转账或已知关系与指定对象相关联的人。",
        "Who is linked to the parties by calls, transfers or known relations.",
    ),
)
def get_neighbours(case: CaseScope, args: Neighbours) -> Table:
    from casewise.analysis.graph import neighbours

    return neighbours(case, args, args.part)


@tool(
    "graph",
    words(
        "两个对象之间由通话、转账和已知关系构成的最短路径，每一步一行。",
        "The shortest chains of calls, transfers and known relations between two parties, one row a step.",
    ),
)
def find_paths(case: CaseScope, args: Paths) -> Table:
    from casewise.analysis.graph import paths

    return paths(case, args, args.part)
