"""Tools on the people of a case."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class People(Paged, questions.People):
    pass


@tool("person")
def list_subjects(case: CaseScope, args: Paged) -> Table:
    """The numbers and accounts whose own records the case holds, and the months that those cover."""
    from casewise.analysis.people import coverage

    return coverage(case, questions.Everything(), args.part)


@tool("person")
def get_person_profile(case: CaseScope, args: People) -> Table:
    """All numbers and accounts of the people behind these handles, with tags and record counts."""
    from casewise.analysis.people import holdings

    return holdings(case, args, args.part)


@tool("person")
def get_person_relations(case: CaseScope, args: People) -> Table:
    """The declared relations of these people, such as spouse or colleague."""
    from casewise.analysis.graph import neighbours
    from casewise.analysis.tables import without

    table = neighbours(case, questions.Network(parties=args.parties, via=["relations"]), args.part)
    table.note = None
    return without(table, *{column.name for column in table.columns} - {"subject", "other", "relation"})
