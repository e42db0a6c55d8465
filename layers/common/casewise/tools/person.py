"""Tools on the people of a case."""

from casewise.analysis import questions
from casewise.db.scope import CaseScope
from casewise.domain.facts import Table
from casewise.domain.types import words
from casewise.tools.paging import Paged
from casewise.tools.registry import tool


class People(Paged, questions.People):
    pass


@tool(
    "person",
    words(
        "本案持有其本方记录的号码和账户，以及记录覆盖的月份。",
        "The numbers and accounts whose own records the case holds, and the months that those cover.",
    ),
)
def list_subjects(case: CaseScope, args: Paged) -> Table:
    from casewise.analysis.people import coverage

    return coverage(case, questions.Everything(), args.part)


@tool(
    "person",
    words(
        "这些代号所属人员的全部号码和账户，附标签和记录条数。",
        "All numbers and accounts of the people behind these handles, with tags and record counts.",
    ),
)
def get_person_profile(case: CaseScope, args: People) -> Table:
    from casewise.analysis.people import holdings

    return holdings(case, args, args.part)


@tool(
    "person",
    words(
        "这些人员已登记的关系，如配偶、同事。", "The declared relations of these people, such as spouse or colleague."
    ),
)
def get_person_relations(case: CaseScope, args: People) -> Table:
    from casewise.analysis.graph import neighbours
    from casewise.analysis.tables import without

    table = neighbours(case, questions.Network(parties=args.parties, via=["relations"]), args.part)
    table.note = None
    return without(table, *{column.name for column in table.columns} - {"subject", "other", "relation"})
